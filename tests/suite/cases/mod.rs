//! Whole pipelines in `tests/cases`, compiled, linked by the command with their own options, and validated.
//!
//! A case opens with `// link: OPTIONS`, and may have `// compile: OPTIONS` for glslang. Each source
//! follows a line `//--- NAME`.

mod costs;
mod growth;
mod names;
mod savings;
mod state;
mod strip;
mod translation;
mod translators;
mod wrong;

use crate::common;
use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::process::Command;

const TOOLS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/target/tools/conda/bin");

/// A case that has been linked.
struct Linked {
    folder: tempfile::TempDir,
    /// By stage, such as `vert`.
    files: BTreeMap<String, String>,
    report: String,
}

#[track_caller]
fn run(folder: &Path, program: &str, arguments: &[&str]) -> String {
    try_run(folder, program, arguments).unwrap_or_else(|complaint| panic!("{complaint}"))
}

#[track_caller]
fn try_run(folder: &Path, program: &str, arguments: &[&str]) -> Result<String, String> {
    let done = Command::new(Path::new(TOOLS).join(program)).current_dir(folder).args(arguments).output();
    let done = done.unwrap_or_else(|error| panic!("{program}: {error}; run scripts/install-tools"));
    let (printed, complaint) = (String::from_utf8_lossy(&done.stdout), String::from_utf8_lossy(&done.stderr));
    match done.status.success() {
        true => Ok(printed.into_owned()),
        false => Err(format!("{program} {arguments:?}:\n{printed}{complaint}")),
    }
}

/// Links `tests/cases/NAME.txt`.
#[track_caller]
fn link(name: &str) -> Linked {
    link_adding(name, "")
}

/// The same with more options.
#[track_caller]
fn link_adding(name: &str, options: &str) -> Linked {
    link_text(&text_of(name).replacen("// link:", &format!("// link: {options}"), 1))
}

#[track_caller]
fn link_text(case: &str) -> Linked {
    try_link(case).unwrap_or_else(|complaint| panic!("{complaint}"))
}

/// The text of `tests/cases/NAME.txt`, with other options for the linker.
fn text_with_only(name: &str, options: &str) -> String {
    format!("// link: {options}\n{}", text_of(name))
}

fn text_of(name: &str) -> String {
    fs::read_to_string(format!("{}/tests/cases/{name}.txt", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

/// Gives what the command says if it fails.
#[track_caller]
fn try_link(case: &str) -> Result<Linked, String> {
    let folder = tempfile::tempdir().unwrap();
    let options = |key: &str| case.lines().find_map(|line| line.strip_prefix(key)).map(str::split_whitespace);
    let compile: Vec<_> = options("// compile:").map_or(vec!["--target-env", "vulkan1.3"], Iterator::collect);
    let mut files = BTreeMap::new();
    for (name, source) in case.split("//--- ").skip(1).map(|part| part.split_once('\n').unwrap()) {
        fs::write(folder.path().join(name), source).unwrap();
        let stage = name.split('.').nth(1).unwrap();
        let module = format!("{stage}.spv");
        let (program, flags) = match name.rsplit('.').next() {
            Some("spvasm") => ("spirv-as", vec!["--target-env", "vulkan1.3"]),
            Some("hlsl") => ("glslangValidator", [&compile[..], &["-D", "-e", "main"]].concat()),
            _ => ("glslangValidator", compile.clone()),
        };
        run(folder.path(), program, &[&flags[..], &[name, "-o", &module]].concat());
        files.insert(stage.to_owned(), module);
    }
    let mut arguments = vec!["link", "-o", "linked"];
    arguments.extend(options("// link:").unwrap().chain(files.values().map(String::as_str)));
    let report = try_run(folder.path(), env!("CARGO_BIN_EXE_stagelink"), &arguments)?;
    for module in files.values() {
        run(
            &folder.path().join("linked"),
            "spirv-val",
            &["--target-env", "vulkan1.3", "--scalar-block-layout", module],
        );
    }
    Ok(Linked { folder, files, report })
}

impl Linked {
    /// The disassembly of a stage.
    fn code(&self, stage: &str) -> String {
        run(&self.folder.path().join("linked"), "spirv-dis", &["--no-indent", "--no-header", &self.files[stage]])
    }

    fn is_unchanged(&self, stage: &str) -> bool {
        let read = |folder: &str| fs::read(self.folder.path().join(folder).join(&self.files[stage])).unwrap();
        read(".") == read("linked")
    }

    fn slots(&self) -> u32 {
        common::slots(&self.report)
    }

    fn fates(&self, varying: &str) -> Vec<&str> {
        common::fates(&self.report, varying)
    }

    /// Checks that all of each varying still travels.
    #[track_caller]
    fn assert_travel(&self, varyings: &[&str]) {
        for varying in varyings {
            let fates = self.fates(varying);
            assert!(!fates.is_empty() && fates.iter().all(|fate| ["kept", "moved"].contains(fate)), "{}", self.report);
        }
    }
}
