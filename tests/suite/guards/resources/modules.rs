//! The effects and float rules that only SPIR-V can state.

use crate::spirv::tools::*;
use crate::spirv::{vertex_assembly, READS_SECOND};
use stagelink::ir::{Effects, Op, ShaderFlags};

/// The tag and effects of each foreign instruction in the entry block.
fn foreign(module: &Module) -> Vec<(u64, Effects)> {
    let shader = read(module);
    let values = shader.insts(shader.entry_block()).filter(|&value| shader[value].op == Op::Foreign);
    values.map(|value| (shader.literals(value)[0], shader.effects(value))).collect()
}

#[test]
fn a_pure_instruction_on_numbers_is_the_same_wherever_it_stands() {
    let body = "%12 = OpFMod %4 %11 %8\n%13 = OpFMod %4 %8 %11";
    let found = foreign(&assemble(&vertex_assembly("", "", "", body)));
    assert!(found[0] == found[1] && found[0].1.is_portable(), "{found:?}");
}

#[test]
fn instructions_that_differ_only_in_a_literal_have_different_tags() {
    let source = "#extension GL_KHR_shader_subgroup_arithmetic : require
        void main() { subgroupAdd(1.0); subgroupInclusiveAdd(1.0); }";
    let found = foreign(&compile_latest("frag", source));
    assert_ne!(found[0].0, found[1].0);
}

#[test]
fn a_pure_instruction_on_a_type_of_its_own_module_stays_there() {
    let source = "#extension GL_EXT_buffer_reference_uvec2 : require
        layout(buffer_reference) buffer Data { float x; }; layout(push_constant) uniform U { Data data; };
        layout(location = 0) out uvec2 v; void main() { v = uvec2(data); }";
    assert!(!foreign(&compile_latest("vert", source))[0].1.is_portable());
}

#[test]
fn an_instruction_that_makes_a_pointer_into_a_variable_is_unknown() {
    let declarations = "%30 = OpTypePointer Private %4\n%31 = OpVariable %30 Private";
    let module = assemble(&vertex_assembly("", "", declarations, "%12 = OpPtrAccessChain %30 %31 %9"));
    assert_eq!(foreign(&module)[0].1, Effects::EMPTY);
}

#[test]
fn accesses_say_what_kind_of_memory_they_touch() {
    let source = "layout(binding = 0, r32f) uniform imageBuffer texels; shared uint count;
        void main() { imageStore(texels, 0, vec4(1)); atomicAdd(count, 1u); }";
    let found = foreign(&compile_latest("comp", source));
    assert!(found[0].1.contains(Effects::TEXEL_BUFFER) && found[1].1.contains(Effects::LOCAL_MEMORY), "{found:?}");
    let source = "layout(binding = 0) uniform sampler2D image; void main() { textureQueryLod(image, vec2(0)); }";
    assert!(!foreign(&compile_latest("frag", source))[0].1.contains(Effects::PLAIN_SAMPLE));
}

#[test]
fn an_atomic_whose_semantics_may_be_specialized_may_be_a_barrier() {
    let is_barrier = |decorations, opcode| {
        let declarations =
            format!("%30 = OpTypePointer Workgroup %5\n%31 = OpVariable %30 Workgroup\n%32 = {opcode} %5 0");
        let text = vertex_assembly("", decorations, &declarations, "%12 = OpAtomicIAdd %5 %31 %9 %32 %9");
        foreign(&assemble(&text))[0].1.contains(Effects::SIDE_EFFECT)
    };
    assert!(is_barrier("OpDecorate %32 SpecId 0", "OpSpecConstant") && !is_barrier("", "OpConstant"));
}

#[test]
fn a_non_semantic_instruction_may_name_another_or_the_entry_point() {
    let preamble = "OpExtension \"SPV_KHR_non_semantic_info\"\n%50 = OpExtInstImport \"NonSemantic.Anything\"";
    let body = "%12 = OpExtInst %2 %50 1 %1\n%13 = OpExtInst %2 %50 2 %12\nOpStore %21 %11";
    let vertex = assemble_valid(&vertex_assembly(preamble, "", "", body));
    let [vertex, _] = link([&vertex, &compile_latest("frag", READS_SECOND)]);
    assert_eq!(lines(&vertex, &["= OpExtInst "]), 2);
}

#[test]
fn a_function_that_a_non_semantic_instruction_names_is_not_lost() {
    let preamble = "OpExtension \"SPV_KHR_non_semantic_info\"\n%50 = OpExtInstImport \"NonSemantic.Anything\"";
    let helper = "%60 = OpFunction %2 None %3\n%61 = OpLabel\nOpStore %20 %8\nOpReturn\nOpFunctionEnd";
    let body = "%12 = OpFunctionCall %2 %60\n%13 = OpExtInst %2 %50 1 %60\nOpStore %21 %11";
    let vertex = assemble_valid(&vertex_assembly(preamble, "", helper, body));
    let fragment = compile_latest("frag", READS_SECOND);
    let linked = stagelink::spirv::link(&inputs(&[&vertex, &fragment]), &[], &options(|_| ())).unwrap();
    validate(&linked.modules[0], "vulkan1.3");
}

#[test]
fn a_word_of_an_unknown_instruction_may_be_a_number_that_equals_any_id() {
    let preamble = "OpExtension \"SPV_KHR_non_semantic_info\"\n%50 = OpExtInstImport \"NonSemantic.Anything\"";
    let body =
        "%12 = OpExtInst %2 %50 1\n%14 = OpFNegate %4 %11\n!0x3fe00 !12 !13\n%13 = OpFNegate %4 %11\nOpStore %21 %13";
    let modules = [&assemble(&vertex_assembly(preamble, "", "", body)), &compile("frag", READS_SECOND)];
    let linked = stagelink::spirv::link(&inputs(&modules), &[], &options(|_| ())).unwrap();
    assert_lacks(&linked.report.warnings.concat(), &["not linked"]);
}

#[test]
fn a_vector_of_plain_constants_is_one_constant() {
    let source = "layout(location = 0) out vec2 v; void main() { v = vec2(1, 2); }";
    let shader = read(&compile_latest("vert", source));
    assert!(shader.values().all(|value| shader[value].op != Op::Construct), "{shader}");
}

/// A vertex shader with an execution mode, which multiplies with `flags` what it reads back from a dead output.
fn with_float_rules(mode: &str, flags: &str) -> Module {
    let preamble = "OpCapability SignedZeroInfNanPreserve\nOpCapability FloatControls2
        OpExtension \"SPV_KHR_float_controls2\"";
    let body = "OpStore %20 %11\n%12 = OpLoad %4 %20\n%13 = OpFMul %4 %12 %12\nOpStore %21 %13";
    let decoration = format!("OpDecorate %13 FPFastMathMode {flags}");
    let text = vertex_assembly(preamble, &decoration, "%30 = OpConstant %5 0x7000b", body);
    assemble_valid(&text.replace("%21 %22", &format!("%21 %22\n{mode}")))
}

#[test]
fn a_new_instruction_has_only_the_liberties_that_both_the_modes_and_all_instructions_give() {
    let (default, preserves) =
        ("OpExecutionModeId %1 FPFastMathDefault %4 %30", "OpExecutionMode %1 SignedZeroInfNanPreserve 32");
    let rearranges = "AllowRecip|AllowContract|AllowReassoc|AllowTransform";
    let fragment = compile_latest("frag", READS_SECOND);
    for (mode, flags, expected) in [
        (preserves, "NotNaN|NotInf|NSZ|AllowRecip", Some("AllowRecip")),
        (default, "NotNaN|AllowRecip", Some("NotNaN|AllowRecip")),
        (default, &format!("NotNaN|NotInf|NSZ|{rearranges}"), None),
    ] {
        let [vertex, _] = link([&with_float_rules(mode, flags), &fragment]);
        let load = vertex.lines().rfind(|line| line.contains("OpLoad")).unwrap().split(' ').next().unwrap();
        let stated = vertex.lines().find_map(|line| line.strip_prefix(&format!("OpDecorate {load} FPFastMathMode ")));
        assert_eq!(stated, expected, "{vertex}");
    }
}

#[test]
fn the_fast_flag_gives_every_liberty() {
    assert_eq!(read(&with_float_rules("", "Fast")).info.flags, ShaderFlags::EMPTY);
}

#[test]
fn an_unused_private_variable_is_stripped_with_its_initializer() {
    let declarations = "%30 = OpTypePointer Private %4\n%31 = OpVariable %30 Private %8";
    let vertex = assemble_valid(&vertex_assembly("", "", declarations, "OpStore %21 %11"));
    let fragment = compile_latest("frag", READS_SECOND);
    let [vertex, _] = link_with([&vertex, &fragment], &[], &options(|options| options.strip_unused = true));
    assert_lacks(&vertex, &["Private"]);
}
