//! Runs the files under `tests/passes`. Each is IR text with two kinds of special comment:
//!
//! - `// run: PASS[:OPTION=VALUE...][,PASS...]` names the passes; `// origins` shows origin tags,
//!   and `// masks` the I/O masks.
//! - Lines that begin with `//>` hold the expected outcome.
//!
//! `STAGELINK_FILTER=text` runs the files whose path holds the text. `STAGELINK_REFRESH=1` rewrites
//! their expectations, which then need reading as any other change does.

use crate::common::{check_sound, difference, files};
use stagelink::ir::Shader;
use std::panic::catch_unwind;
use std::path::Path;
use std::{env, fs};

const EXPECTED: &str = "//>";

fn outcome(text: &str) -> Result<String, String> {
    let requests = text.lines().find_map(|line| line.strip_prefix("// run:")).ok_or("no `// run:` line")?;
    let shows_origins = text.lines().any(|line| line == "// origins");
    let print = |shader: &Shader| if shows_origins { format!("{shader:#}") } else { shader.to_string() };
    let state = |shaders: &[Shader]| shaders.iter().map(|shader| format!("{shader:#}")).collect::<String>();

    let mut shaders = Shader::parse_all(text).map_err(|error| error.to_string())?;
    let inputs: Vec<_> = shaders.iter().map(print).collect();
    let mut found = String::new();
    for request in requests.split(',').map(str::trim) {
        let before = state(&shaders);
        let result = stagelink::passes::run(request, &mut shaders);
        let has_changed = state(&shaders) != before;
        shaders.iter().try_for_each(check_sound).map_err(|fault| format!("{request}: {fault}\n{}", state(&shaders)))?;
        match result {
            Err(error) if has_changed => return Err(format!("{request} changed a shader and then failed: {error}")),
            Err(error) => return Ok(format!("{found}error ({}): {error}\n", error.kind())),
            Ok(outcome) if outcome.changed != has_changed => {
                return Err(format!("{request} wrongly says that changed is {}", outcome.changed));
            }
            Ok(outcome) => found.extend(outcome.notes.lines().flat_map(|line| [line, "\n"])),
        }
    }
    for (shader, input) in shaders.iter().zip(inputs) {
        match print(shader) {
            output if output == input => found += &format!("shader {} is unchanged\n", shader.stage),
            output => found.extend(output.split_inclusive('\n').skip(1)),
        }
        if text.lines().any(|line| line == "// masks") {
            found += &masks(shader);
        }
    }
    Ok(found)
}

/// A line for each mask that is not empty, with the numbers of its bits.
fn masks(shader: &Shader) -> String {
    let masks = shader.info.masks;
    let named = [
        ("inputs_read", masks.inputs_read),
        ("inputs_indirect", masks.inputs_indirect),
        ("outputs_written", masks.outputs_written),
        ("outputs_read", masks.outputs_read),
        ("outputs_indirect", masks.outputs_indirect),
    ];
    let bits = |prefix: &str, mask: u64| -> String {
        (0..64).filter(|bit| mask >> bit & 1 != 0).flat_map(|bit| [prefix.to_owned(), bit.to_string()]).collect()
    };
    let line = |(name, mask): (&str, stagelink::ir::SlotMask)| {
        let list =
            bits(" ", mask.slots) + &bits(" patch:", mask.patch.into()) + &bits(" packed16:", mask.packed16.into());
        (!list.is_empty()).then(|| format!("{name}:{list}\n"))
    };
    named.into_iter().filter_map(line).collect()
}

fn run_file(path: &Path) -> Result<(), String> {
    let text = fs::read_to_string(path).map_err(|error| error.to_string())?;
    let found = catch_unwind(|| outcome(&text)).map_err(|_| "a panic")??;
    let found: String = found.lines().map(|line| format!("{EXPECTED} {line}").trim_end().to_owned() + "\n").collect();
    let (expected, input): (Vec<_>, Vec<_>) = text.lines().partition(|line| line.starts_with(EXPECTED));
    if found.lines().eq(expected.iter().copied()) {
        Ok(())
    } else if env::var_os("STAGELINK_REFRESH").is_some() {
        fs::write(path, format!("{}\n\n{found}", input.join("\n").trim_end())).map_err(|error| error.to_string())
    } else {
        Err(format!("the outcome differs:\n{}", difference(&expected.join("\n"), &found)))
    }
}

#[test]
fn each_file_gives_its_expected_outcome() {
    let filter = env::var("STAGELINK_FILTER").unwrap_or_default();
    let mut paths = files("tests/passes", "slk");
    paths.retain(|path| path.to_string_lossy().contains(&filter));
    assert!(!paths.is_empty(), "no test file matches {filter:?}");
    let failure = |path: &Path| run_file(path).err().map(|fault| format!("{}: {fault}", path.display()));
    let failures: Vec<_> = paths.iter().filter_map(|path| failure(path)).collect();
    assert!(failures.is_empty(), "{} of {} files failed\n\n{}", failures.len(), paths.len(), failures.join("\n\n"));
}
