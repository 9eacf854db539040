//! `--strip-unused`.

use super::{link, link_text, text_of, text_with_only, Linked};
use crate::spirv::tools::{assert_has, assert_lacks};

const UNUSED: [&str; 6] = ["sway", "never", "Wind", "noise", "neverUsed", "OpTypeImage"];

#[test]
fn unused_attributes_and_bindings_go_on_request() {
    let linked = link("strip/dead_bindings");
    assert_lacks(&linked.code("vert"), &UNUSED);
    assert_has(&linked.code("vert"), &["%corner Location 0", "%atlas Location 1", "Binding 0"]);
    assert_has(&linked.report, &UNUSED[..5]);
    assert_has(&link_text(&text_with_only("strip/dead_bindings", "")).code("vert"), &UNUSED);
}

#[test]
fn debug_information_keeps_nothing_alive() {
    for flags in ["-V -gVS", "--target-env vulkan1.3 -gV"] {
        let linked = link_text(&format!("// compile: {flags}\n{}", text_of("strip/dead_bindings")));
        assert_lacks(&linked.code("vert"), &["Binding 1", "Binding 2", "Binding 3", "Location 2", "Location 3"]);
        assert_has(&linked.code("vert"), &["DebugGlobalVariable"]);
    }
}

#[test]
fn a_capability_goes_with_its_code() {
    assert_lacks(&link("strip/dead_capability").code("vert"), &["Float64", "double"]);
}

/// A vertex shader that sends `value` to a fragment shader, which may not read it.
fn sending(declarations: &str, value: &str, colour: &str) -> Linked {
    let extensions = [
        "GL_EXT_shader_explicit_arithmetic_types",
        "GL_EXT_shader_16bit_storage",
        "GL_EXT_shader_8bit_storage",
        "GL_EXT_nonuniform_qualifier",
        "GL_EXT_multiview",
        "GL_KHR_shader_subgroup_arithmetic",
        "GL_KHR_shader_subgroup_ballot",
        "GL_EXT_shader_realtime_clock",
        "GL_EXT_buffer_reference",
    ];
    let extensions = extensions.map(|name| format!("#extension {name} : require\n")).concat();
    link_text(&format!(
        "// link: --strip-unused\n// compile: --target-env vulkan1.1\n//--- a.vert\n#version 460\n{extensions}{declarations}
        layout(location=0) in vec4 p; layout(location=0) out vec4 v;
        void main() {{ v = {value}; gl_Position = p; }}
        //--- a.frag\n#version 460
        layout(location=0) in vec4 v; layout(location=0) out vec4 colour;
        void main() {{ colour = {colour}; }}"
    ))
}

#[test]
fn capabilities_stay_only_while_they_are_needed() {
    let declarations = "
        layout(binding=0) uniform sampler1D line; layout(binding=1) uniform samplerCubeArray cubes;
        layout(binding=2) uniform samplerBuffer texels; layout(binding=3) uniform sampler2D all[];
        layout(binding=4) readonly buffer Narrow { f16vec4 halves; uint8_t byte; };
        layout(binding=5, rg16f) readonly uniform image2D stored;
        vec4 helper(vec4 x) { return subgroupAdd(x) + subgroupBroadcastFirst(x); }";
    let value = "textureLod(line, p.x, 0) + textureLod(cubes, p, 0) + texelFetch(texels, textureSize(line, 0))
        + textureLod(all[nonuniformEXT(gl_DrawID + gl_ViewIndex)], p.xy, 0) + vec4(halves * halves) + float(byte)
        + imageLoad(stored, ivec2(p)) + helper(p) + float(int64_t(p.x) * 3l)";
    let requirements = |colour| {
        let code = sending(declarations, value, colour).code("vert");
        let is_requirement = |line: &&str| line.starts_with("OpCapability") || line.starts_with("OpExtension");
        code.lines().filter(is_requirement).collect::<Vec<_>>().join("\n")
    };
    let needed =
        "Sampled1D SampledCubeArray SampledBuffer ImageQuery RuntimeDescriptorArray NonUniform DrawParameters \
        MultiView Float16 16BitAccess 8BitAccess ExtendedFormats Arithmetic Ballot Int64 SPV_KHR_8bit_storage";
    assert_has(&requirements("v"), &needed.split(' ').collect::<Vec<_>>());
    assert_eq!(requirements("vec4(1)"), "OpCapability Shader");
}

#[test]
fn a_forward_pointer_goes_with_its_type() {
    let declarations = "layout(buffer_reference) buffer Node;
        layout(buffer_reference) buffer Node { Node next; vec4 value; };
        layout(push_constant) uniform List { Node head; };";
    assert_has(&sending(declarations, "head.next.value", "v").code("vert"), &["OpTypeForwardPointer"]);
    assert_lacks(&sending(declarations, "head.next.value", "vec4(1)").code("vert"), &["OpTypeForwardPointer", "List"]);
}

#[test]
fn other_entry_points_and_what_decorations_name_stay() {
    let code = link("strip/two_entry_points").code("vert");
    assert_has(&code, &["%theirs = ", "%counter = ", "%ours = ", "\"other\" %spare %position"]);
    assert_lacks(&code, &["%nobodys", "%uncalled", "\"main\" %spare"]);
}
