//! Prints a line of hashes for each pipeline that `scripts/cross-check` builds into it.

use stagelink::ir::Shader;
use stagelink::link::LinkOptions;
use stagelink::spirv::{self, Input};
use stagelink::{passes, Result};
use std::hash::{DefaultHasher, Hasher};

/// Each file's path and contents, in the order of the paths.
static FILES: &[(&str, &[u8])] = &include!(env!("FILE_LIST"));

const PASSES: &str = "link_pipeline:allow_mismatch:move_code:shared_resources:report, lower_io:modes=in+out+uniform,
    lower_io_to_scalar, assign_io_var_locations, scan_shader, lower_variables_scalar:lower_globals";

fn link_modules(inputs: &[Input], moves_code: bool) -> Result<Vec<u8>> {
    let mut options = LinkOptions::default();
    options.target = spirv::target(inputs)?;
    [options.move_code, options.shared_resources, options.freeze_specializations] = [moves_code; 3];
    let linked = spirv::link(inputs, &[], &options)?;
    Ok([linked.modules.concat(), linked.report.to_string().into(), linked.report.to_json().into()].concat())
}

fn run_passes(mut shaders: Vec<Shader>, requests: &str) -> Vec<u8> {
    let mut text = String::new();
    for request in requests.split(',') {
        text += &format!("{:?}", passes::run(request.trim(), &mut shaders));
        text.extend(shaders.iter().map(|shader| format!("{shader:#}")));
    }
    text.into()
}

fn digest(files: &[(&str, &[u8])]) -> String {
    let results = if files[0].0.ends_with(".slk") {
        let text = String::from_utf8_lossy(files[0].1);
        let own = text.lines().find_map(|line| line.strip_prefix("// run:"));
        let run = |requests| Ok(run_passes(Shader::parse_all(&text)?, requests));
        own.into_iter().chain([PASSES]).map(run).collect()
    } else {
        let inputs: Vec<_> = files.iter().map(|&(name, bytes)| Input { name, bytes }).collect();
        let passes = spirv::read(&inputs, &[]).map(|shaders| run_passes(shaders, PASSES));
        vec![link_modules(&inputs, false), link_modules(&inputs, true), passes]
    };
    let hash = |result: Result<Vec<u8>>| {
        let (mut hasher, mark) = (DefaultHasher::new(), if result.is_ok() { "" } else { "error:" });
        hasher.write(&result.unwrap_or_else(|error| error.to_string().into()));
        format!(" {mark}{:016x}", hasher.finish())
    };
    files[0].0.to_owned() + &results.into_iter().map(hash).collect::<String>() + "\n"
}

/// The modules `NAME.STAGE.spv` of one name are a pipeline, and so is each IR text.
fn digests() -> String {
    let name = |path: &'static str| Some(path.strip_suffix(".spv")?.rsplit_once('.')?.0);
    FILES.chunk_by(|a, b| name(a.0).is_some() && name(a.0) == name(b.0)).map(digest).collect()
}

/// WebAssembly has no standard output, so its host reads the text from memory.
#[no_mangle]
pub extern "C" fn digests_in_memory() -> *const std::ffi::c_char {
    std::ffi::CString::new(digests()).unwrap().into_raw()
}

fn main() {
    print!("{}", digests());
}
