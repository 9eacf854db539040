//! What SPIRV-Cross and naga make of a pipeline.

use super::try_run;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

const CROSS: &str = "/usr/bin/spirv-cross";
const NAGA: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/target/tools/naga/bin/naga");

/// A check of the modules of one pipeline, named `*.STAGE.spv`, with a folder to write in.
type Check = fn(&[PathBuf], &Path) -> Result<(), String>;

pub const CHECKS: [(&str, Check); 7] = [
    ("HLSL", |modules, scratch| {
        cross(modules, scratch, "--hlsl --shader-model 51")?.iter().try_for_each(|hlsl| has_unique_semantics(hlsl))
    }),
    ("MSL", |modules, scratch| cross(modules, scratch, "--msl --msl-version 20100").map(drop)),
    ("GLSL 330", |modules, scratch| cross(modules, scratch, GLSL).map(drop)),
    ("GLSL 330, linked", |modules, scratch| link_glsl(modules, scratch, GLSL)),
    ("ESSL 310", |modules, scratch| cross(modules, scratch, ESSL).map(drop)),
    ("ESSL 310, linked", |modules, scratch| link_glsl(modules, scratch, ESSL)),
    ("naga", |modules, scratch| {
        modules.iter().try_for_each(|module| try_run(scratch, NAGA, &[module.to_str().unwrap(), "a.wgsl"]).map(drop))
    }),
];
const GLSL: &str = "--version 330 --no-es";
const ESSL: &str = "--version 310 --es";

fn cross(modules: &[PathBuf], scratch: &Path, flags: &str) -> Result<Vec<String>, String> {
    let translate =
        |module: &PathBuf| try_run(scratch, CROSS, &flags.split(' ').chain(module.to_str()).collect::<Vec<_>>());
    modules.iter().map(translate).collect()
}

/// SPIRV-Cross gives two variables at one location the same semantic, which no HLSL compiler takes.
fn has_unique_semantics(hlsl: &str) -> Result<(), String> {
    for fields in hlsl.split("struct SPIRV_Cross_").skip(1).filter_map(|rest| rest.split('}').next()) {
        let mut seen = BTreeSet::new();
        if let Some((_, twice)) =
            fields.lines().filter_map(|line| line.split_once(" : ")).find(|(_, semantic)| !seen.insert(*semantic))
        {
            return Err(format!("{twice} is used twice:\n{fields}"));
        }
    }
    Ok(())
}

fn link_glsl(modules: &[PathBuf], scratch: &Path, flags: &str) -> Result<(), String> {
    let mut arguments = vec!["-l".to_owned()];
    for (module, source) in modules.iter().zip(cross(modules, scratch, flags)?) {
        let file = format!("a.{}", module.to_str().unwrap().rsplit(['.', '/']).nth(1).unwrap());
        std::fs::write(scratch.join(&file), source).unwrap();
        arguments.push(file);
    }
    try_run(scratch, "glslangValidator", &arguments.iter().map(String::as_str).collect::<Vec<_>>()).map(drop)
}

/// The outcome of each of the [`CHECKS`].
pub fn translate(modules: &[PathBuf]) -> [Result<(), String>; 7] {
    let scratch = tempfile::tempdir().unwrap();
    CHECKS.map(|(_, check)| check(modules, scratch.path()))
}
