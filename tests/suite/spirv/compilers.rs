//! Modules as compilers and optimisers really save them.

use super::tools::*;
use super::{FRAGMENT, VERTEX};
use stagelink::link::Target;
use stagelink::spirv;

fn pipeline(tool: &str, flags: &[&str]) -> [Module; 2] {
    [compile_with(tool, flags, "vert", VERTEX), compile_with(tool, flags, "frag", FRAGMENT)]
}

/// The three live components share location 0, and the code for the dead output is gone.
#[track_caller]
fn check_linked([vertex, fragment]: &[String; 2]) {
    for text in [vertex, fragment] {
        assert_eq!(lines(text, &["OpDecorate", "Location"]), lines(text, &["OpDecorate", "Location 0"]), "{text}");
    }
    assert_lacks(vertex, &[" Sqrt "]);
    assert_has(vertex, &[" Sin "]);
    assert_has(fragment, &["OpConstant %float 0.25"]);
}

#[test]
fn every_version_links_and_keeps_its_version() {
    for minor in 0..=6u8 {
        let environment = ["vulkan1.0", "vulkan1.1", "vulkan1.2", "vulkan1.3"][[0, 1, 1, 1, 2, 2, 3][minor as usize]];
        let flags = ["--target-env", environment, "--target-env", &format!("spirv1.{minor}")];
        let [vertex, fragment] = pipeline("glslangValidator", &flags);
        check_linked(&link([&vertex, &fragment]));
        let linked = spirv::link(&inputs(&[&vertex, &fragment]), &[], &options(|_| ())).unwrap();
        assert!(linked.modules.iter().all(|module| module[5] == minor));
    }
}

#[test]
fn optimised_and_stripped_modules_link() {
    let [vertex, fragment] = pipeline("glslc", &["-O"]);
    check_linked(&link([&vertex, &fragment]));
    let plain = pipeline("glslangValidator", &["-V"]);
    for flag in ["-O", "--strip-debug", "--ssa-rewrite"] {
        let [vertex, fragment] = plain.each_ref().map(|module| transform("spirv-opt", &[flag], &[module]));
        check_linked(&link([&vertex, &fragment]));
    }
}

#[test]
fn line_information_survives() {
    for (tool, flags) in [("glslangValidator", &["-V", "-g"][..]), ("glslc", &["-g"]), ("glslc", &["-g", "-O"])] {
        let [vertex, fragment] = pipeline(tool, flags);
        let linked = link([&vertex, &fragment]);
        check_linked(&linked);
        assert_has(&linked[0], &["OpLine", "vec4 shade(vec4 colour)"]);
    }
}

#[test]
fn debug_information_says_none_for_what_is_gone() {
    for flag in ["-gV", "-gVS"] {
        let [vertex, fragment] = pipeline("glslangValidator", &["-V", flag]);
        let linked = link([&vertex, &fragment]);
        check_linked(&linked);
        assert_has(&linked[0], &["DebugInfoNone", "DebugDeclare", "DebugLine"]);
        let globals = |text: &str| lines(text, &["DebugGlobalVariable"]);
        assert_eq!(globals(&linked[0]), globals(&disassemble(&vertex)));
    }
}

#[test]
fn each_module_keeps_its_byte_order() {
    let swap = |module: &Module| from_words(&to_words(module).iter().map(|word| word.swap_bytes()).collect::<Vec<_>>());
    let [vertex, fragment] = pipeline("glslangValidator", &["-V"]);
    let link = |modules: &[&Module]| spirv::link(&inputs(modules), &[], &options(|_| ())).unwrap().modules;
    let expected = link(&[&vertex, &fragment]);
    assert_eq!(link(&[&fragment, &swap(&vertex)]), [expected[1].clone(), swap(&expected[0])]);
}

#[test]
fn opengl_is_told_from_vulkan() {
    let target = |modules: &[Module; 2]| spirv::target(&inputs(&modules.each_ref())).unwrap();
    let opengl = pipeline("glslangValidator", &["-G"]);
    assert_eq!(target(&opengl), Target::opengl());
    assert_eq!(target(&pipeline("glslangValidator", &["-V"])), Target::vulkan());
    let linked = spirv::link(&inputs(&opengl.each_ref()), &[], &options(|options| options.target = Target::opengl()));
    let linked = linked.unwrap().modules;
    linked.iter().for_each(|module| validate(module, "opengl4.5"));
    check_linked(&[0, 1].map(|index| disassemble(&linked[index])));
}

#[test]
fn a_linked_pipeline_comes_out_of_a_second_link_bit_for_bit() {
    let link = |modules: &[&Module]| spirv::link(&inputs(modules), &[], &options(|_| ())).unwrap().modules;
    let once = link(&pipeline("glslangValidator", &["-V"]).each_ref());
    assert!(link(&[&once[0], &once[1]]) == once);
}

#[test]
fn functions_that_are_never_called_stay_valid() {
    let source = format!("{VERTEX}\nvoid spare() {{ dead = shade(vec4(uv, uv)); }}");
    let vertex = compile_with("glslangValidator", &["-V", "--keep-uncalled"], "vert", &source);
    let [vertex, _] = link([&vertex, &compile("frag", FRAGMENT)]);
    assert_has(&vertex, &["%spare_ = OpFunction"]);
    assert_eq!(lines(&vertex, &["OpEntryPoint", "%dead"]), 0);
}

#[test]
fn stripping_keeps_the_initializer_that_another_stage_relies_on() {
    let (uniform, varying) = ("layout(location = 0) uniform vec4 tint", "layout(location = 0)");
    let vertex = format!("{uniform} = vec4(0.25); {varying} out vec4 v; void main() {{ v = tint; }}");
    let fragment = format!("{uniform}; {varying} in vec4 v; {varying} out vec4 c; void main() {{ c = v * tint; }}");
    let modules = [("vert", vertex), ("frag", fragment)]
        .map(|(stage, source)| compile_with("glslangValidator", &["-G"], stage, &source));
    let options = options(|options| (options.target, options.strip_unused) = (Target::opengl(), true));
    let linked = spirv::link(&inputs(&modules.each_ref()), &[], &options).unwrap().modules;
    validate(&linked[0], "opengl4.5");
    let code = disassemble(&linked[0]);
    assert_lacks(&code, &["OpLoad"]);
    assert_has(&code, &["%tint = OpVariable", "%float_0_25"]);
}
