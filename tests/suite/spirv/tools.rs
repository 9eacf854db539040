//! Making, linking and inspecting modules with Khronos's tools.

use stagelink::ir::{Shader, Variable};
use stagelink::link::LinkOptions;
use stagelink::spirv::{self, Entry, Input};
use std::process::Command;
use std::sync::atomic::{AtomicU32, Ordering};

pub type Module = Vec<u8>;

/// Where `scripts/install-tools` puts the current glslang, SPIRV-Tools and SPIR-V headers.
pub const TOOLS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/target/tools/conda");

/// The text of a file under [`TOOLS`].
pub fn installed(path: &str) -> String {
    std::fs::read_to_string(format!("{TOOLS}/{path}"))
        .unwrap_or_else(|error| panic!("{TOOLS}/{path}: {error}; run scripts/install-tools"))
}

/// Runs a tool on files with these contents, and returns what it writes to the file after `-o`, if any.
fn run(tool: &str, flags: &[&str], files: &[(&str, &[u8])], has_output: bool) -> Vec<u8> {
    static NEXT: AtomicU32 = AtomicU32::new(0);
    let name = format!("spirv-{}-{}", std::process::id(), NEXT.fetch_add(1, Ordering::Relaxed));
    let folder = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    std::fs::create_dir_all(&folder).unwrap();
    let mut command = Command::new(tool);
    command.env("PATH", format!("{TOOLS}/bin:{}", std::env::var("PATH").unwrap_or_default()));
    command.current_dir(&folder).args(flags).args(["-o", "output"].iter().filter(|_| has_output));
    for (index, (extension, contents)) in files.iter().enumerate() {
        std::fs::write(folder.join(format!("{index}.{extension}")), contents).unwrap();
        command.arg(format!("{index}.{extension}"));
    }
    let done = command.output().unwrap_or_else(|error| panic!("cannot run {tool}: {error}"));
    let said = String::from_utf8_lossy(&[done.stdout, done.stderr].concat()).into_owned();
    assert!(done.status.success(), "{tool} failed on the files in {}:\n{said}", folder.display());
    let output = std::fs::read(folder.join("output")).unwrap_or_default();
    std::fs::remove_dir_all(folder).unwrap();
    output
}

/// Compiles GLSL, which needs no `#version`, with glslang or glslc.
pub fn compile_with(tool: &str, flags: &[&str], stage: &str, source: &str) -> Module {
    run(tool, flags, &[(stage, format!("#version 460\n{source}").as_bytes())], true)
}

/// Compiles GLSL for Vulkan 1.0.
pub fn compile(stage: &str, source: &str) -> Module {
    compile_with("glslangValidator", &["-V"], stage, source)
}

/// Compiles GLSL for Vulkan 1.3, as SPIR-V 1.6.
pub fn compile_latest(stage: &str, source: &str) -> Module {
    compile_with("glslangValidator", &["--target-env", "vulkan1.3"], stage, source)
}

/// Assembles SPIR-V 1.0. Ids that are numbers stay as they are.
pub fn assemble(text: &str) -> Module {
    run("spirv-as", &["--target-env", "spv1.0", "--preserve-numeric-ids"], &[("spvasm", text.as_bytes())], true)
}

/// Assembles SPIR-V 1.6, and checks that it is valid.
pub fn assemble_valid(text: &str) -> Module {
    let flags = ["--target-env", "vulkan1.3", "--preserve-numeric-ids"];
    let module = run("spirv-as", &flags, &[("spvasm", text.as_bytes())], true);
    validate(&module, "vulkan1.3");
    module
}

/// A valid module with each of these pieces of its assembly replaced.
pub fn rewritten(module: &Module, changes: &[(&str, &str)]) -> Module {
    let change = |text: String, &(old, new): &(&str, &str)| {
        assert_has(&text, &[old]);
        text.replace(old, new)
    };
    assemble_valid(&changes.iter().fold(disassemble(module), change))
}

/// Runs `spirv-opt`, `spirv-link` or the like.
pub fn transform(tool: &str, flags: &[&str], modules: &[&Module]) -> Module {
    run(tool, flags, &modules.iter().map(|module| ("spv", &module[..])).collect::<Vec<_>>(), true)
}

pub fn disassemble(module: &Module) -> String {
    String::from_utf8(transform("spirv-dis", &["--no-indent", "--no-header"], &[module])).unwrap()
}

pub fn validate(module: &Module, environment: &str) {
    run("spirv-val", &["--target-env", environment], &[("spv", module)], false);
}

pub fn inputs<'a>(modules: &[&'a Module]) -> Vec<Input<'a>> {
    let names = ["a.spv", "b.spv", "c.spv", "d.spv", "e.spv"];
    modules.iter().zip(names).map(|(bytes, name)| Input { name, bytes }).collect()
}

/// The options that `change` makes of the defaults for Vulkan.
pub fn options(change: impl FnOnce(&mut LinkOptions)) -> LinkOptions {
    let mut options = LinkOptions::default();
    options.target = stagelink::link::Target::vulkan();
    // These tests are about what may move, not about what pays.
    options.target.costs = stagelink::link::Costs::slots();
    change(&mut options);
    options
}

/// Links modules for Vulkan, checks that the results are valid, and disassembles them.
pub fn link_with<const N: usize>(modules: [&Module; N], entries: &[Entry], options: &LinkOptions) -> [String; N] {
    let linked = spirv::link(&inputs(&modules), entries, options).unwrap();
    assert_lacks(&linked.report.warnings.concat(), &["not linked"]);
    std::array::from_fn(|index| {
        validate(&linked.modules[index], "vulkan1.3");
        disassemble(&linked.modules[index])
    })
}

pub fn link<const N: usize>(modules: [&Module; N]) -> [String; N] {
    link_with(modules, &[], &options(|_| ()))
}

/// The shader of a module with one entry point.
pub fn read(module: &Module) -> Shader {
    let shader = spirv::read(&inputs(&[module]), &[]).unwrap().remove(0);
    crate::common::check_sound(&shader).unwrap();
    shader
}

pub fn variable<'a>(shader: &'a Shader, name: &str) -> &'a Variable {
    shader.variables().map(|(_, variable)| variable).find(|variable| variable.name == name).unwrap()
}

/// The message with which linking fails.
pub fn failure(modules: &[&Module], entries: &[Entry], options: &LinkOptions) -> String {
    spirv::link(&inputs(modules), entries, options).expect_err("linking should fail").to_string()
}

/// The number of lines that hold all of these parts.
pub fn lines(text: &str, parts: &[&str]) -> usize {
    text.lines().filter(|line| parts.iter().all(|part| line.contains(part))).count()
}

#[track_caller]
pub fn assert_has(text: &str, parts: &[&str]) {
    parts.iter().for_each(|part| assert!(text.contains(part), "{part:?} is missing from:\n{text}"));
}

#[track_caller]
pub fn assert_lacks(text: &str, parts: &[&str]) {
    parts.iter().for_each(|part| assert!(!text.contains(part), "{part:?} is still in:\n{text}"));
}

pub fn to_words(module: &Module) -> Vec<u32> {
    module.chunks(4).map(|bytes| u32::from_le_bytes(bytes.try_into().unwrap())).collect()
}

pub fn from_words(words: &[u32]) -> Module {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}
