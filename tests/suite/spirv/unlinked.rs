//! The last resort: a valid pipeline comes back specialized but not linked.

use super::tools::*;
use super::{vertex_assembly, READS_SECOND};
use stagelink::link::Fate;
use stagelink::{limits, spirv};

/// Links with frozen constants, checks that the report admits to no change, and returns the modules.
fn unlinked(modules: &[&Module], cause: &str) -> Vec<Module> {
    let linked = spirv::link(&inputs(modules), &[], &options(|options| options.freeze_specializations = true)).unwrap();
    assert_has(&linked.report.warnings.concat(), &["the pipeline is not linked: a.spv: ", cause]);
    let boundary = &linked.report.boundaries[0];
    assert!(!boundary.before.is_empty() && boundary.before == boundary.after);
    assert!(boundary.varyings.iter().all(|varying| varying.fate == Fate::Kept && varying.from == varying.to));
    assert!(linked.report.stages.iter().all(|stage| stage.instructions_removed == 0 && stage.instructions_added == 0));
    linked.modules
}

#[test]
fn a_module_with_no_ids_to_spare_is_only_specialized() {
    let body = "OpStore %20 %11\n%12 = OpLoad %4 %20\n%13 = OpFMul %4 %12 %30\nOpStore %21 %13";
    let mut words =
        to_words(&assemble_valid(&vertex_assembly("", "OpDecorate %30 SpecId 0", "%30 = OpSpecConstant %4 3", body)));
    words[3] = limits::ID_BOUND as u32;
    let swapped: Vec<_> = words.iter().map(|word| word.swap_bytes()).collect();
    let fragment = compile_latest("frag", READS_SECOND);
    let modules = unlinked(&[&from_words(&swapped), &fragment], "the id bound after linking");
    let vertex = from_words(&to_words(&modules[0]).iter().map(|word| word.swap_bytes()).collect::<Vec<_>>());
    validate(&vertex, "vulkan1.3");
    assert_has(&disassemble(&vertex), &["OpConstant %float 3", "OpDecorate %20 Location 0"]);
    assert_eq!(modules[1], fragment);
}

#[test]
fn a_varying_of_unknown_size_keeps_everything_in_place() {
    let preamble = "OpCapability LongVectorEXT\nOpExtension \"SPV_EXT_long_vector\"";
    let declarations = "%30 = OpConstant %5 4\n%31 = OpTypeVectorIdEXT %4 %30\n%32 = OpTypePointer Output %31
        %33 = OpVariable %32 Output";
    let text = vertex_assembly(preamble, "OpDecorate %33 Location 2", declarations, "OpStore %21 %11");
    let modules = [assemble_valid(&text.replace("%21 %22", "%21 %22 %33")), compile_latest("frag", READS_SECOND)];
    assert_eq!(unlinked(&modules.each_ref(), "%33 \"\" has a type of unknown size"), modules);
}

#[test]
fn shared_code_that_cannot_be_copied_stays_shared() {
    let preamble =
        "OpExtension \"SPV_AMD_shader_trinary_minmax\"\n%50 = OpExtInstImport \"SPV_AMD_shader_trinary_minmax\"";
    let text = vertex_assembly(preamble, "", "", "%12 = OpExtInst %4 %50 FMin3AMD %11 %11 %8\nOpStore %21 %12");
    let vertex =
        assemble_valid(&text.replace("OpEntryPoint", "OpEntryPoint Vertex %1 \"other\" %20 %21 %22\nOpEntryPoint"));
    let modules = [&vertex, &compile_latest("frag", READS_SECOND)];
    let linked =
        spirv::link(&inputs(&modules), &[spirv::Entry { stage: None, name: "main" }], &options(|_| ())).unwrap();
    assert_has(&linked.report.warnings.concat(), &["not linked", "must be copied"]);
    assert!(linked.modules.iter().eq(modules));
}

#[test]
fn a_function_with_an_unknown_decoration_may_do_anything() {
    let modules = [assemble(&vertex_assembly("", "OpDecorate %1 GLSLShared", "", "")), compile("frag", READS_SECOND)];
    assert_eq!(unlinked(&modules.each_ref(), "function %1 \"\" has an unknown decoration"), modules);
}

#[test]
fn a_function_that_an_instruction_calls_back_may_read_anything() {
    let fragment = "#pragma use_vulkan_memory_model
        #extension GL_KHR_memory_scope_semantics : require
        #extension GL_KHR_cooperative_matrix : require
        #extension GL_NV_cooperative_matrix2 : require
        layout(location = 1) in float second; layout(location = 0) out float c;
        float scale(const in uint row, const in uint column, const in float x) { return x * second; }
        void main() {
            coopmat<float, gl_ScopeSubgroup, 8, 8, gl_MatrixUseAccumulator> m, n;
            coopMatPerElementNV(n, m, scale);
            c = n[0];
        }";
    let modules = [compile_latest("frag", fragment), assemble_valid(&vertex_assembly("", "", "", "OpStore %21 %11"))];
    assert_eq!(unlinked(&modules.each_ref(), "calls back function"), modules);
}

#[test]
fn an_instruction_that_names_a_later_value_keeps_it() {
    let preamble = "OpExtension \"SPV_KHR_non_semantic_info\"\nOpExtension \"SPV_KHR_relaxed_extended_instruction\"
        %50 = OpExtInstImport \"NonSemantic.Anything\"";
    let body = "%12 = OpExtInstWithForwardRefsKHR %2 %50 1 %13\n%13 = OpFNegate %4 %11\nOpStore %21 %11";
    let modules = [assemble_valid(&vertex_assembly(preamble, "", "", body)), compile_latest("frag", READS_SECOND)];
    assert_eq!(unlinked(&modules.each_ref(), "names %13 ahead of its definition"), modules);
}
