//! What the writer cannot rebuild stays as it is, and what it rebuilds keeps its meaning.

use super::tools::*;
use super::{vertex_assembly, READS_SECOND};
use stagelink::ir::ShaderFlags;

const NARROW: &str = "#extension GL_EXT_shader_explicit_arithmetic_types : require\n";
const CONTROLS: &str = "OpCapability FloatControls2\nOpExtension \"SPV_KHR_float_controls2\"";

/// The id that the first line with `part` defines.
fn result_of(module: &Module, part: &str) -> String {
    disassemble(module).lines().find(|line| line.contains(part)).unwrap().split(' ').next().unwrap().to_owned()
}

#[test]
fn a_rounded_conversion_goes_straight_into_its_output() {
    let vertex = format!(
        "{NARROW} layout(location = 0) in vec4 p; layout(location = 0) out f16vec4 h; layout(location = 1) out vec4 dead;
        void main() {{ h = f16vec4(p); dead = p; gl_Position = vec4(h * h); }}"
    );
    let vertex = compile_latest("vert", &vertex);
    let rounded = format!("OpDecorate {} FPRoundingMode RTZ\nOpDecorate %h ", result_of(&vertex, "OpFConvert"));
    let vertex = rewritten(&vertex, &[("OpDecorate %h ", &rounded)]);
    for body in ["c = vec4(h.xzxz * h.x);", "c = vec4(0);"] {
        let fragment = format!(
            "{NARROW} layout(location = 0) in f16vec4 h; layout(location = 0) out vec4 c; void main() {{ {body} }}"
        );
        let [vertex, _] = link([&vertex, &compile_latest("frag", &fragment)]);
        assert_has(&vertex, &["FPRoundingMode RTZ", "OpStore %h "]);
        assert_lacks(&vertex, &["%dead"]);
    }
}

/// A vertex shader that reads back `%20` as `%12`, under an `FPFastMathDefault` for the type `%4` or `%31`.
fn with_fast_math(ty: &str, default: &str, decorations: &str) -> Module {
    let declarations = format!("%30 = OpConstant %5 {default}\n%31 = OpTypeFloat 64");
    let body = "OpStore %20 %11\n%12 = OpLoad %4 %20\n%13 = OpFMul %4 %12 %12\nOpStore %21 %13";
    let text = vertex_assembly(&format!("OpCapability Float64\n{CONTROLS}"), decorations, &declarations, body);
    assemble_valid(&text.replace("%21 %22", &format!("%21 %22\nOpExecutionModeId %1 FPFastMathDefault {ty} %30")))
}

#[test]
fn a_rebuilt_load_keeps_its_fast_math_mode() {
    let vertex = with_fast_math("%4", "0x7000f", "OpDecorate %12 FPFastMathMode NSZ");
    let [vertex, _] = link([&vertex, &compile_latest("frag", READS_SECOND)]);
    let load = vertex.lines().rfind(|line| line.contains("OpLoad")).unwrap().split(' ').next().unwrap();
    assert_has(&vertex, &["Private", &format!("OpDecorate {load} FPFastMathMode NSZ\n")]);
    assert_lacks(&vertex, &["NoContraction"]);
}

#[test]
fn every_piece_of_a_split_load_preserves_what_the_load_did() {
    let vertex = "layout(location = 0) in vec4 p; layout(location = 0) out vec4 a; void main() { a = p; }";
    let fragment = "layout(location = 0) in vec4 a; layout(location = 0) out float c;
        void main() { c = dot(a.yw, vec2(1.0)); }";
    let fragment = compile_latest("frag", fragment);
    let strict = format!("OpDecorate {} FPFastMathMode None\nOpDecorate %c ", result_of(&fragment, "OpLoad"));
    let capability = format!("OpCapability Shader\n{CONTROLS}");
    let fragment = rewritten(&fragment, &[("OpDecorate %c ", &strict), ("OpCapability Shader", &capability)]);
    let [_, fragment] = link([&compile_latest("vert", vertex), &fragment]);
    let pieces = lines(&fragment, &["OpLoad"]) + lines(&fragment, &["= OpCompositeExtract"]);
    assert!(pieces > 1 && lines(&fragment, &["FPFastMathMode None"]) > pieces, "{fragment}");
    assert_lacks(&fragment, &["NoContraction"]);
}

#[test]
fn fast_math_flags_that_are_withheld_anywhere_show_in_the_shader() {
    let flags = |ty, default, decorations| read(&with_fast_math(ty, default, decorations)).info.flags;
    let (preserves, controls) = (ShaderFlags::PRESERVE_INF_NAN, ShaderFlags::FLOAT_CONTROLS);
    assert_eq!(flags("%4", "0x7000f", ""), ShaderFlags::EMPTY);
    assert_eq!(flags("%4", "0x7000f", "OpDecorate %13 FPFastMathMode NotInf|NSZ"), preserves);
    assert_eq!(flags("%4", "0x7000f", "OpDecorate %13 FPFastMathMode NotNaN|NotInf|NSZ"), ShaderFlags::EMPTY);
    assert_eq!(flags("%4", "0x3000f", ""), controls);
    assert_eq!(flags("%31", "0x7000f", ""), preserves | controls);
}

#[test]
fn what_replaces_a_non_uniform_value_is_non_uniform() {
    let vertex = "layout(location = 0) in ivec2 p; layout(location = 0) flat out int a;
        layout(location = 1) flat out int b; void main() { a = p.x; b = p.x; }";
    let fragment = "#extension GL_EXT_nonuniform_qualifier : require
        layout(binding = 0) uniform sampler2D images[]; layout(location = 0) flat in int a;
        layout(location = 1) flat nonuniformEXT in int b; layout(location = 0) out vec4 c;
        void main() { c = texture(images[b], vec2(a)); }";
    let [_, fragment] = link([&compile_latest("vert", vertex), &compile_latest("frag", fragment)]);
    let index = fragment.lines().find(|line| line.contains("OpAccessChain")).unwrap().rsplit(' ').next().unwrap();
    assert_has(&fragment, &[&format!("OpDecorate {index} NonUniform")]);
    assert_eq!(lines(&fragment, &["OpVariable", "Input"]), 1);
}

#[test]
fn loads_from_a_block_that_gains_a_member_keep_their_operands() {
    let vertex = "layout(binding = 0) uniform U { float k; }; layout(location = 0) out float v; void main() { v = k; }";
    let fragment = "#pragma use_vulkan_memory_model
        #extension GL_KHR_memory_scope_semantics : require
        layout(binding = 0) uniform U { layout(offset = 4) float gain; };
        layout(location = 0) in float v; layout(location = 0) out float c; void main() { c = gain * v; }";
    let fragment = compile_latest("frag", fragment);
    let load = format!("OpLoad %float {}", result_of(&fragment, "OpAccessChain"));
    for operands in ["Aligned|Nontemporal 4", "NonPrivatePointer", "MakePointerVisible|NonPrivatePointer %scope"] {
        let scope = ("%int_0 = ", "%scope = OpConstant %int 5\n%int_0 = ");
        let fragment = rewritten(&fragment, &[(&load, &format!("{load} {operands}")), scope]);
        let shared = options(|options| options.shared_resources = true);
        let [_, fragment] = link_with([&compile_latest("vert", vertex), &fragment], &[], &shared);
        assert_has(&fragment, &[&operands.replace("%scope", "%int_5")]);
        assert_eq!(lines(&fragment, &["OpVariable", "Input"]), 0);
    }
}

#[test]
fn long_vectors_stay_in_their_stage() {
    let shared = options(|options| (options.shared_resources, options.move_code) = (true, true));
    let fragment = compile_latest("frag", READS_SECOND);
    for count in [1, 8, 20] {
        for value in ["dot(w, w)", "length(w)", "w[0]", "vec4(w[0] * k).y", "vec2(vector<float, 1>(k.x), k.y).x"] {
            let vertex = format!(
                "#extension GL_EXT_long_vector : require
                layout(binding = 0) uniform U {{ vec4 k; vector<float, {count}> w; }};
                layout(location = 1) out float second; void main() {{ second = {value}; }}"
            );
            let [_, fragment] = link_with([&compile_latest("vert", &vertex), &fragment], &[], &shared);
            assert_lacks(&fragment, &["LongVector"]);
        }
    }
}

#[test]
fn short_and_long_vectors_can_be_mixed() {
    let declarations = "%30 = OpTypeVector %4 2\n%31 = OpTypeVector %4 20\n%32 = OpConstantNull %31
        %33 = OpTypeBool\n%34 = OpTypeVector %33 20\n%35 = OpConstantNull %34";
    let body = format!(
        "%12 = OpCompositeConstruct %30 %11 %11\n%13 = OpVectorShuffle %31 %12 %12 {}\n%14 = OpSelect %31 %35 %13 %32
        %15 = OpVectorShuffle %30 %14 %12 0 21\n%16 = OpCompositeExtract %4 %15 0\nOpStore %21 %16",
        "1 ".repeat(20)
    );
    let preamble = "OpCapability LongVectorEXT\nOpExtension \"SPV_EXT_long_vector\"";
    let vertex = assemble_valid(&vertex_assembly(preamble, "", declarations, &body));
    let [vertex, _] = link([&vertex, &compile_latest("frag", READS_SECOND)]);
    assert_eq!((lines(&vertex, &["OpVectorShuffle"]), lines(&vertex, &["OpVariable", "Output"])), (2, 1));
}

#[test]
fn a_matrix_that_can_only_be_stored_stays_whole() {
    let vertex = format!(
        "{NARROW} layout(binding = 0) uniform U {{ f16mat2 k; }}; layout(location = 0) out f16mat2 m;
        layout(binding = 1) buffer B {{ f16mat2 copy; }}; void main() {{ m = k; copy = m; }}"
    );
    let [vertex, _] = link([&compile_latest("vert", &vertex), &compile_latest("frag", "void main() {}")]);
    assert_lacks(&vertex, &["OpCapability Float16"]);
}

#[test]
fn a_varying_for_an_unknown_number_of_vertices_stays_whole() {
    let vertex = "layout(location = 0) in vec4 p; layout(location = 0) out vec4 a; void main() { a = p; }";
    let control = "layout(vertices = 3) out; layout(location = 0) in vec4 a[];
        void main() { gl_out[gl_InvocationID].gl_Position = a[gl_InvocationID].ywyw; }";
    let changes = [
        ("%uint_32 = OpConstant", "%uint_32 = OpSpecConstant"),
        ("OpDecorate %a ", "OpDecorate %uint_32 SpecId 0\nOpDecorate %a "),
    ];
    let [_, control] = link([&compile_latest("vert", vertex), &rewritten(&compile_latest("tesc", control), &changes)]);
    assert_has(&control, &["OpDecorate %a Location 0"]);
}

#[test]
fn an_array_of_unknown_length_may_be_longer_than_its_default() {
    let declarations = "%30 = OpSpecConstant %5 1\n%31 = OpTypeArray %4 %30";
    let body = "%12 = OpCompositeConstruct %31 %8 %11\n%13 = OpCompositeExtract %4 %12 1\nOpStore %21 %13";
    let vertex = assemble_valid(&vertex_assembly("", "OpDecorate %30 SpecId 0", declarations, body));
    let [vertex, _] = link([&vertex, &compile_latest("frag", READS_SECOND)]);
    assert_has(&vertex, &["OpCompositeExtract %float %12 1"]);
}

#[test]
fn a_stream_may_be_a_specialization_constant() {
    let geometry = "layout(points) in; layout(points, max_vertices = 1) out; layout(location = 0) out float dead;
        layout(location = 1) out float second; layout(stream = 1, location = 2) out float other;
        void main() { dead = 1.0; second = gl_in[0].gl_Position.x; EmitStreamVertex(7 - 4); }";
    let changes = [
        ("%int_3 = OpConstant %int 3", "%int_3 = OpSpecConstant %int 0"),
        ("OpDecorate %dead Loc", "OpDecorate %int_3 SpecId 0\nOpDecorate %dead Loc"),
    ];
    let geometry = rewritten(&compile_latest("geom", geometry), &changes);
    let [geometry, _] = link([&geometry, &compile_latest("frag", READS_SECOND)]);
    assert_has(&geometry, &["OpEmitStreamVertex", "OpStore %second"]);
    assert_lacks(&geometry, &["%dead"]);
}

#[test]
fn a_dead_pointer_keeps_its_storage_class() {
    let declarations =
        "%30 = OpTypeStruct %4\n%31 = OpTypePointer StorageBuffer %30\n%32 = OpVariable %31 StorageBuffer
        %33 = OpTypePointer StorageBuffer %4\n%34 = OpConstant %5 0\n%35 = OpTypeBool\n%36 = OpConstantFalse %35";
    let decorations =
        "OpDecorate %30 Block\nOpMemberDecorate %30 0 Offset 0\nOpDecorate %32 DescriptorSet 0\nOpDecorate %32 Binding 0";
    let body = "%12 = OpAccessChain %33 %32 %34\nOpSelectionMerge %41 None\nOpBranchConditional %36 %40 %41
        %40 = OpLabel\n%13 = OpAccessChain %33 %32 %34\nOpBranch %41
        %41 = OpLabel\n%14 = OpPhi %33 %12 %10 %13 %40\nOpStore %14 %11";
    let text = vertex_assembly("OpCapability VariablePointersStorageBuffer", decorations, declarations, body);
    let [vertex] = link([&assemble_valid(&text.replace("%21 %22", "%21 %22 %32"))]);
    assert_has(&vertex, &["OpUndef %_ptr_StorageBuffer_float"]);
}
