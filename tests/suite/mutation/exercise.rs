//! Reads any bytes and runs passes on what comes of them, panicking if a promise is broken.
//! The fuzz targets share this file.

use crate::common::check_sound;
use crate::random::Random;
use stagelink::ir::Shader;
use stagelink::link::LinkOptions;
use stagelink::spirv::{self, Input};

const MAGIC: [u8; 4] = 0x0723_0203u32.to_le_bytes();

pub const REQUESTS: &[&str] = &[
    "link_pipeline:report",
    "link_pipeline:allow_mismatch:move_code:shared_resources:freeze_spec:report:extra_slots=1",
    "link_pipeline:allow_mismatch:move_code:shared_resources:costs=slots",
    "link_pipeline:allow_mismatch:target=opengl:packing=mix_interpolation+mix_widths+pair_16_bit",
    "link_pipeline:allow_mismatch:move_code:spec=vertex/0=1+fragment/0=0:slots=4",
    "remove_unused_io_vars:mode=in:used=0x500000000",
    "remove_unused_io_vars:mode=out",
    "remove_unused_varyings",
    "link_opt_varyings",
    "compact_varyings:packing=fill_beside_arrays",
    "link_xfb_varyings",
    "link_varying_precision",
    "match_varyings",
    "match_varyings:es:separable",
    "assign_io_var_locations,scan_shader",
    "assign_linked_io_var_locations",
    "scan_shader",
    "lower_variables_scalar:lower_globals:lower_io:add_names",
    "lower_variables_scalar:native_integers",
    "lower_io:modes=in+out+uniform,scan_shader",
    "lower_io:split_doubles:split_int64:no_barycentrics:keep_interpolate_at,lower_io_to_scalar",
    "lower_io,lower_mediump_io:pack:vertex_inputs",
    "lower_io_to_scalar",
    "lower_io_to_scalar_early",
];

fn choices(data: &[u8]) -> Random {
    Random(data.iter().fold(0, |hash: u64, &byte| hash.wrapping_mul(31).wrapping_add(byte.into())))
}

fn assert_sound(shaders: &[Shader], after: &str) {
    for fault in shaders.iter().filter_map(|shader| check_sound(shader).err()) {
        assert!(fault.contains("above the limit"), "after {after}: {fault}");
    }
}

fn run_passes(mut shaders: Vec<Shader>, requests: &str) {
    let texts = |shaders: &[Shader]| shaders.iter().map(|shader| format!("{shader:#}")).collect::<Vec<_>>();
    for request in requests.split(',').map(str::trim) {
        let before = shaders.clone();
        if let Err(error) = stagelink::passes::run(request, &mut shaders) {
            // The other passes run on one shader or pair at a time, and the earlier ones stay done.
            let is_one_call = shaders.len() == 1 || request.starts_with("link_pipeline");
            assert!(!is_one_call || texts(&shaders) == texts(&before), "{request} failed halfway: {error}");
        }
        if shaders.iter().any(|shader| shader.verify().is_err()) {
            break;
        }
    }
    assert_sound(&shaders, requests);
}

fn run_some_passes(shaders: Vec<Shader>, random: &mut Random) {
    run_passes(shaders.clone(), random.pick(&REQUESTS[..4]));
    run_passes(shaders, &[(); 3].map(|()| random.pick(REQUESTS)).join(","));
}

/// Returns whether the text was accepted.
pub fn text(data: &[u8]) -> bool {
    let text = String::from_utf8_lossy(data);
    let Ok(shaders) = Shader::parse_all(&text) else { return false };
    assert_sound(&shaders, "reading");
    if let Some(requests) = text.lines().find_map(|line| line.strip_prefix("// run:")) {
        run_passes(shaders.clone(), requests);
    }
    run_some_passes(shaders, &mut choices(data));
    true
}

fn inputs<'a>(modules: impl Iterator<Item = &'a [u8]>) -> Vec<Input<'a>> {
    modules.map(|bytes| Input { name: "module", bytes }).collect()
}

/// Takes modules that are joined end to end. Returns whether they were accepted.
pub fn spirv(data: &[u8]) -> bool {
    let starts = (4..data.len()).step_by(4).filter(|&at| data[at..].starts_with(&MAGIC));
    let bounds: Vec<_> = [0].into_iter().chain(starts.take(5)).chain([data.len()]).collect();
    let given = inputs(bounds.windows(2).map(|bound| &data[bound[0]..bound[1]]));
    let Ok(shaders) = spirv::read(&given, &[]) else { return false };
    let mut random = choices(data);
    let mut options = LinkOptions::default();
    options.target = spirv::target(&given).unwrap();
    [options.move_code, options.shared_resources, options.freeze_specializations] =
        [(); 3].map(|()| random.percent(60));
    if let Ok(linked) = spirv::link(&given, &[], &options) {
        assert!(!linked.report.to_string().contains('\u{1b}') && linked.report.to_json().starts_with('{'));
        spirv::read(&inputs(linked.modules.iter().map(Vec::as_slice)), &[]).expect("the linked modules must read back");
    }
    assert_sound(&shaders, "reading");
    run_passes(shaders, &[(); 2].map(|()| random.pick(REQUESTS)).join(","));
    true
}
