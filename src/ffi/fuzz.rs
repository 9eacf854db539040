//! One run of the fuzzer on the C-struct reader and the passes behind it.

use super::mutate::import_mutated;
use crate::ir::Shader;
use crate::{passes, spirv};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

/// The passes that make the seeds' lowered forms.
const FORMS: [&[&str]; 3] = [
    &[],
    &["assign_io_var_locations", "lower_io:modes=in+out"],
    &["lower_variables_scalar:lower_globals:lower_io:native_integers"],
];

/// Added to a pass's name, for those that need options or do more with them.
const OPTIONS: [(&str, &str); 7] = [
    ("link_pipeline", ":move_code:shared_resources:freeze_spec:report"),
    ("remove_unused_io_vars", ":mode=out"),
    ("lower_variables_scalar", ":lower_globals:lower_io:add_names"),
    ("lower_io", ":modes=in+out"),
    ("lower_io_to_scalar", ":modes=in+out"),
    ("lower_io_to_scalar_early", ":modes=in+out"),
    ("lower_mediump_io", ":modes=in+out:varyings=0xffffffff00000000:pack"),
];

/// The example pipelines, each in every form that it can take.
static SEEDS: LazyLock<Vec<Vec<Shader>>> = LazyLock::new(|| {
    let mut seeds = Vec::new();
    for folder in listing(&Path::new(env!("CARGO_MANIFEST_DIR")).join("examples")).iter().filter(|path| path.is_dir()) {
        let files = listing(folder).into_iter().filter(|path| path.extension().is_some_and(|end| end == "spv"));
        let modules: Vec<_> = files.map(|path| std::fs::read(path).expect("a readable example")).collect();
        let inputs: Vec<_> = modules.iter().map(|bytes| spirv::Input { name: "example", bytes }).collect();
        let mut pipeline = spirv::read(&inputs, &[]).expect("a valid example");
        pipeline.sort_by_key(|shader| shader.stage);
        seeds.extend(FORMS.iter().filter_map(|form| {
            let mut pipeline = pipeline.clone();
            form.iter().all(|pass| passes::run(pass, &mut pipeline).is_ok()).then_some(pipeline)
        }));
    }
    seeds
});

fn listing(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> = folder.read_dir().expect("a folder").map(|entry| entry.expect("a file").path()).collect();
    paths.sort();
    paths
}

/// Takes a seed, a stage and a pass by the first three bytes, damages that stage's structs by the
/// rest, and if they still import, runs the pass. Returns whether they did, and panics on a fault.
pub fn fuzz_structs(data: &[u8]) -> bool {
    let &[seed, stage, pass, ref mutations @ ..] = data else { return false };
    let seed = &SEEDS[usize::from(seed) % SEEDS.len()];
    let stage = usize::from(stage) % seed.len();
    let Ok(mutated) = import_mutated(&seed[stage], mutations) else { return false };
    let mut pipeline = seed.clone();
    pipeline[stage] = mutated;

    // Half of all runs go to the first pass, the pipeline linker.
    let index = usize::from(pass.saturating_sub(128)) % passes::list().count();
    let name = passes::list().nth(index).map_or("", |(name, _)| name);
    let options = OPTIONS.iter().find(|(pass, _)| *pass == name).map_or("", |(_, options)| options);
    // An error is a fine answer, but the shaders must still be sound after it.
    let _ = passes::run(&format!("{name}{options}"), &mut pipeline);
    for shader in &pipeline {
        if let Err(error) = shader.verify().and_then(|()| import_mutated(shader, &[])) {
            panic!("{name} leaves a shader that does not import: {error}");
        }
    }
    true
}
