//! Modules with several entry points.

use super::tools::*;
use super::{FRAGMENT, READS_SECOND, VERTEX};
use stagelink::ir::Stage;
use stagelink::spirv::{self, Entry};

const COMPUTE: &str = "layout(local_size_x = 8) in; void main() {}";

fn named(name: &str) -> Entry<'_> {
    Entry { stage: None, name }
}

fn compile_as(name: &str, stage: &str, source: &str) -> Module {
    compile_with("glslangValidator", &["-V", "--source-entrypoint", "main", "-e", name], stage, source)
}

/// One entry point of a module, as IR text.
fn printed(module: &Module, name: &str) -> String {
    spirv::read(&inputs(&[module]), &[named(name)]).unwrap()[0].to_string()
}

/// Two vertex entry points with these functions, which share a helper and all their variables.
fn sharing(first: &str, second: &str) -> Module {
    let text = super::vertex_assembly(
        "",
        "OpDecorate %32 NoContraction",
        "%30 = OpFunction %2 None %3\n%31 = OpLabel\n%33 = OpLoad %4 %22\n%32 = OpFMul %4 %33 %33
        OpStore %20 %32\nOpStore %21 %33\nOpReturn\nOpFunctionEnd
        %40 = OpFunction %2 None %3\n%41 = OpLabel\n%42 = OpFunctionCall %2 %30\nOpReturn\nOpFunctionEnd",
        "%12 = OpFunctionCall %2 %30",
    );
    let entries = format!("OpEntryPoint Vertex {first} \"first\" %20 %21 %22\nOpEntryPoint Vertex {second} \"second\"");
    assemble(&text.replace("OpEntryPoint Vertex %1 \"main\"", &entries))
}

#[test]
fn stages_in_one_module_are_written_back_into_it() {
    let parts = [compile("frag", FRAGMENT), compile("comp", COMPUTE), compile("vert", VERTEX)];
    let [linked] = link([&transform("spirv-link", &[], &parts.each_ref())]);
    assert_eq!(lines(&linked, &["OpEntryPoint"]), 3);
    assert_lacks(&linked, &["Location 1", "Location 2", "Location 3", " Sqrt "]);
}

#[test]
fn an_entry_point_that_is_not_chosen_stays_as_it_was() {
    let fragment = compile("frag", READS_SECOND);
    for (first, second) in [("%1", "%40"), ("%1", "%1")] {
        let vertex = sharing(first, second);
        let linked = spirv::link(&inputs(&[&vertex, &fragment]), &[named("first")], &options(|_| ())).unwrap().modules;
        validate(&linked[0], "vulkan1.0");
        assert_eq!(printed(&linked[0], "second"), printed(&vertex, "second"));
        assert_has(&printed(&vertex, "first"), &["fmul"]);
        assert_lacks(&printed(&linked[0], "first"), &["fmul"]);
    }
}

#[test]
fn a_block_type_that_two_stages_share_can_be_private_in_one() {
    let block = "Block { flat vec4 a; vec4 b; }";
    let vertex = format!(
        "layout(location = 0) in vec4 p; layout(location = 0) out {block} o;
        void main() {{ o.a = p; o.b = p * p; gl_Position = o.a + o.b; }}"
    );
    let other =
        format!("layout(location = 0) in {block} i; layout(location = 0) out vec4 c; void main() {{ c = i.a * i.b; }}");
    let parts = [compile("vert", &vertex), compile_as("other", "frag", &other), compile("frag", "void main() {}")];
    let module = transform("spirv-link", &[], &parts.each_ref());
    let linked = spirv::link(&inputs(&[&module]), &[named("main")], &options(|_| ())).unwrap().modules;
    validate(&linked[0], "vulkan1.0");
    assert_eq!(printed(&linked[0], "other"), printed(&module, "other"));
    assert_eq!(lines(&disassemble(&linked[0]), &["OpDecorate %o Location"]), 0);
}

#[test]
fn two_of_one_stage_are_listed() {
    let message = failure(&[&sharing("%1", "%40"), &compile("frag", READS_SECOND)], &[], &options(|_| ()));
    assert_eq!(message, r#"more than one vertex shader: vertex "first" in a.spv, vertex "second" in a.spv"#);
}

#[test]
fn a_choice_that_matches_nothing_lists_what_there_is() {
    let choice = Entry { stage: Some(Stage::Fragment), name: "first" };
    let message = failure(&[&sharing("%1", "%40")], &[choice], &options(|_| ()));
    assert_has(&message, &[r#"no fragment entry point is named "first""#, r#"vertex "second" in a.spv"#]);
}

#[test]
fn a_compute_shader_is_read_but_not_linked() {
    let compute = compile("comp", COMPUTE);
    assert_eq!(spirv::read(&inputs(&[&compute]), &[]).unwrap()[0].info.workgroup_size, [8, 1, 1]);
    assert_eq!(failure(&[&compute], &[], &options(|_| ())), "a.spv: a compute shader cannot be linked");
}
