//! What the reader does not understand survives, or is refused.

use super::tools::*;
use super::{vertex_assembly, READS_SECOND};
use stagelink::spirv;

/// An opcode that no grammar has, in an instruction of four words.
const UNKNOWN: u32 = 4 << 16 | 0xfe00;

fn link_unchecked(modules: &[&Module]) -> Vec<Vec<u32>> {
    spirv::link(&inputs(modules), &[], &options(|_| ())).unwrap().modules.iter().map(to_words).collect()
}

fn holds(words: &[u32], part: &[u32]) -> bool {
    words.windows(part.len()).any(|window| window == part)
}

/// Assembles text in which `OpBitReverse` stands for the unknown opcode.
fn assemble_unknown(text: &str) -> Module {
    let words = to_words(&assemble(text));
    from_words(&words.iter().map(|&word| if word == 4 << 16 | 204 { UNKNOWN } else { word }).collect::<Vec<_>>())
}

#[test]
fn an_unknown_instruction_stays_with_its_operands() {
    let body = "%12 = OpFNegate %4 %11\n%13 = OpBitReverse %4 %12\nOpStore %20 %13\nOpStore %21 %11";
    let vertex = assemble_unknown(&vertex_assembly("", "", "", body));
    let linked = link_unchecked(&[&vertex, &compile("frag", READS_SECOND)]);
    assert!(holds(&linked[0], &[4 << 16 | 127, 4, 12, 11, UNKNOWN, 4, 13, 12]));
    assert!(!holds(&linked[0], &[3 << 16 | 62, 20, 13]));
}

#[test]
fn an_operand_of_an_unknown_instruction_keeps_its_id_when_it_becomes_a_constant() {
    let vertex = assemble(&vertex_assembly("", "", "", "OpStore %20 %8"));
    let fragment = vertex_assembly("", "", "", "%13 = OpBitReverse %4 %11\nOpStore %20 %13");
    let fragment =
        fragment.replace("Vertex", "Fragment").replace("%21 %22", "%21 %22\nOpExecutionMode %1 OriginUpperLeft");
    let linked = link_unchecked(&[&vertex, &assemble_unknown(&fragment)]);
    assert!(holds(&linked[1], &[4 << 16 | 83, 4, 11, 8, UNKNOWN, 4, 13, 11]));
}

#[test]
fn an_unknown_instruction_that_ends_a_block_is_refused() {
    let text = vertex_assembly("", "", "", "%13 = OpBitReverse %4 %11\n%14 = OpLabel");
    let message = failure(&[&assemble_unknown(&text)], &[], &options(|_| ()));
    assert_eq!(message, "a.spv: block %10 ends in unknown opcode 65024, which may branch");
}

#[test]
fn a_varying_with_an_unknown_decoration_stays_where_it_is() {
    let text = vertex_assembly("", "OpDecorate %21 Alignment 4", "", "OpStore %20 %11\nOpStore %21 %8");
    let mut words = to_words(&assemble(&text));
    let kind = words.windows(3).position(|window| window == [21, 44, 4]).unwrap() + 1;
    words[kind] = 0xfe00;
    let linked = link_unchecked(&[&from_words(&words), &compile("frag", READS_SECOND)]);
    assert!(holds(&linked[0], &[21, 0xfe00, 4]) && holds(&linked[0], &[4 << 16 | 71, 21, 30, 1]));
    assert!(holds(&linked[0], &[3 << 16 | 62, 21, 8]) && !holds(&linked[0], &[3 << 16 | 62, 20, 11]));
}

#[test]
fn other_instruction_sets_keep_what_they_name() {
    let preamble = "OpExtension \"SPV_KHR_non_semantic_info\"\n%50 = OpExtInstImport \"NonSemantic.Anything\"";
    let body = "%12 = OpFNegate %4 %11\n%13 = OpExtInst %2 %50 7 %12\nOpStore %20 %11\nOpStore %21 %11";
    let vertex = assemble(&vertex_assembly(preamble, "", "%51 = OpExtInst %2 %50 9 %20", body));
    let [vertex, _] = link([&vertex, &compile("frag", READS_SECOND)]);
    assert_has(&vertex, &["%13 = OpExtInst %void %50 7 %12", "%51 = OpExtInst %void %50 9 %20", "OpFNegate"]);
}

#[test]
fn debug_printf_keeps_a_varying_alive() {
    let fragment = "#extension GL_EXT_debug_printf : require
        layout(location = 0) in float first; void main() { debugPrintfEXT(\"%f\", first); }";
    let vertex = assemble(&vertex_assembly("", "", "", "OpStore %20 %11\nOpStore %21 %11"));
    let [vertex, fragment] = link([&vertex, &compile("frag", fragment)]);
    assert_eq!((lines(&vertex, &["OpStore"]), lines(&fragment, &["OpExtInst %void"])), (1, 1));
}

#[test]
fn decoration_groups_count_as_their_decorations() {
    let decorations = "OpDecorate %60 Invariant\n%60 = OpDecorationGroup\nOpGroupDecorate %60 %20 %21";
    let vertex = assemble(&vertex_assembly("", decorations, "", "OpStore %20 %11\nOpStore %21 %11"));
    let [vertex, _] = link([&vertex, &compile("frag", READS_SECOND)]);
    assert_eq!((lines(&vertex, &["Invariant"]), lines(&vertex, &["OpVariable", "Output"])), (1, 1));
}

#[test]
fn buffer_references_atomics_and_ray_queries_pass_through() {
    let fragment = "#extension GL_EXT_buffer_reference : require
        #extension GL_EXT_ray_query : require
        layout(buffer_reference) buffer Node;
        layout(buffer_reference) buffer Node { Node next; float value; uint visits; };
        layout(push_constant) uniform Push { Node head; };
        layout(binding = 0) uniform accelerationStructureEXT scene;
        layout(binding = 1, r32ui) uniform uimage2D counts;
        layout(location = 0) in float first;
        layout(location = 1) in float second;
        void main() {
            head.next.value = second;
            atomicAdd(head.visits, imageAtomicAdd(counts, ivec2(0), 1u));
            rayQueryEXT query;
            rayQueryInitializeEXT(query, scene, 0u, 1u, vec3(first), 0.0, vec3(1.0), 1.0);
        }";
    let vertex = assemble(&vertex_assembly("", "", "", "%12 = OpFNegate %4 %11\nOpStore %20 %12\nOpStore %21 %11"));
    let [vertex, fragment] = link([&vertex, &compile_latest("frag", fragment)]);
    assert_has(&vertex, &["OpFNegate"]);
    assert_has(&fragment, &["OpRayQueryInitializeKHR", "Aligned"]);
    assert_eq!(lines(&fragment, &["OpAtomicIAdd"]), 2);
}

#[test]
fn an_instruction_with_an_unknown_decoration_is_neither_folded_nor_removed() {
    let body = "%12 = OpFMul %4 %8 %8\n%13 = OpFNegate %4 %11\nOpStore %21 %12";
    let vertex = assemble(&vertex_assembly("", "OpDecorate %12 GLSLShared\nOpDecorate %13 GLSLShared", "", body));
    let linked = link_unchecked(&[&vertex, &compile("frag", READS_SECOND)]);
    assert!(holds(&linked[0], &[3 << 16 | 62, 21, 12]) && holds(&linked[0], &[4 << 16 | 127, 4, 13, 11]));
}

#[test]
fn nothing_is_folded_under_an_unknown_execution_mode() {
    let text = vertex_assembly("", "", "", "%12 = OpFMul %4 %8 %8\nOpStore %21 %12");
    let vertex = assemble(&text.replace("%21 %22", "%21 %22\nOpExecutionMode %1 RoundingModeRTPINTEL 32"));
    assert!(holds(&link_unchecked(&[&vertex, &compile("frag", READS_SECOND)])[0], &[3 << 16 | 62, 21, 12]));
}
