//! Variables that linking adds, removes, moves or makes private.

use super::tools::*;
use super::{vertex_assembly, READS_SECOND};

const NARROW: &str = "#extension GL_EXT_shader_explicit_arithmetic_types : require\n";
const POSITION: &str = "layout(location = 0) in vec4 p;";
const COLOUR: &str = "layout(location = 0) out vec4 c;";

#[test]
fn an_output_that_is_read_back_loses_its_interface_decorations() {
    let source = format!(
        "{POSITION} layout(location = 0) invariant centroid out vec4 o[2];
        layout(location = 2) out Block {{ flat int i; noperspective vec2 v; }} b;
        void main() {{
            o[int(p.x)] = p; b.i = int(p.y); if (p.z > 0.0) b.v = p.zw;
            gl_Position = o[b.i] + b.v.xyxy;
        }}"
    );
    for compile in [compile, compile_latest] {
        let [vertex, _] = link([&compile("vert", &source), &compile("frag", "void main() {}")]);
        assert_has(&vertex, &["OpTypePointer Private"]);
        assert_lacks(&vertex, &["OpDecorate %o ", "OpDecorate %b "]);
        assert_eq!(lines(&vertex, &["OpVariable", "Output"]), 1);
    }
}

#[test]
fn an_initializer_counts_as_a_store() {
    let text = vertex_assembly("", "", "", "%12 = OpLoad %4 %20\n%13 = OpFAdd %4 %12 %11\nOpStore %21 %13");
    let vertex = assemble(&text.replace("%20 = OpVariable %6 Output", "%20 = OpVariable %6 Output %8"));
    let [vertex, _] = link([&vertex, &compile("frag", READS_SECOND)]);
    assert_eq!(lines(&vertex, &["%float_0_5"]), 2, "{vertex}");

    let text = vertex_assembly("", "", "", "");
    let vertex = assemble(&text.replace("%21 = OpVariable %6 Output", "%21 = OpVariable %6 Output %8"));
    let [_, fragment] = link([&vertex, &compile("frag", READS_SECOND)]);
    assert_has(&fragment, &["OpStore %colour %float_0_5"]);
}

#[test]
fn packed_integers_and_doubles_are_flat() {
    let varyings = |mode: &str| {
        let types = ["int", "uvec2", "double", "double", "float"].into_iter().enumerate();
        types.map(|(at, ty)| format!("layout(location = {at}) flat {mode} {ty} v{at};")).collect::<String>()
    };
    let vertex = "void main() { v0 = int(p.x); v1 = uvec2(p.yz); v2 = p.x; v3 = p.w; v4 = p.z; }";
    let fragment = "void main() { c = vec4(v1, v0 + v4, v2 * v3); }";
    let [_, fragment] = link([
        &compile("vert", &format!("{POSITION} {} {vertex}", varyings("out"))),
        &compile("frag", &format!("{COLOUR} {} {fragment}", varyings("in"))),
    ]);
    assert_eq!(lines(&fragment, &["OpDecorate", "Flat"]), lines(&fragment, &["OpVariable", "Input"]));
    assert_lacks(&fragment, &["Location 3", "Location 4"]);
}

#[test]
fn per_sample_shading_outlives_the_input_that_asked_for_it() {
    let vertex = compile("vert", "layout(location = 0) out vec4 v; void main() { v = vec4(1.0); }");
    let sampled =
        format!("{COLOUR} layout(location = 0) sample in vec4 v; void main() {{ vec4 unused = v; c = vec4(0.0); }}");
    let indexed = format!("{COLOUR} void main() {{ int unused = gl_SampleID; c = vec4(0.0); }}");
    for source in [sampled, indexed] {
        let [_, fragment] = link([&vertex, &compile("frag", &source)]);
        assert_has(&fragment, &["BuiltIn SampleId", "OpLoad %int %gl_SampleID"]);
        assert_eq!(lines(&fragment, &["OpVariable", "Input"]), 1);
    }
}

#[test]
fn values_that_can_only_be_stored_need_no_new_capability() {
    let vertex = format!(
        "{NARROW}{POSITION} layout(location = 0) out f16vec4 back; layout(location = 1) out f16vec2 dead;
        layout(location = 2) out f16vec2 half_used; layout(location = 3) out f16vec2 unwritten;
        void main() {{
            if (p.x > 0.0) back = f16vec4(p); gl_Position = vec4(back);
            dead = f16vec2(p.xy); half_used = f16vec2(p.zw);
        }}"
    );
    let fragment = format!(
        "{NARROW}{COLOUR} layout(location = 2) in f16vec2 half_used; layout(location = 3) in f16vec2 unwritten;
        void main() {{ c = vec4(vec2(half_used).xx, vec2(unwritten)); }}"
    );
    let modules = [compile("vert", &vertex), compile("frag", &fragment)];
    let modules = modules.map(|module| assemble(&disassemble(&module).replace("OpCapability Float16", "")));
    modules.iter().for_each(|module| validate(module, "vulkan1.0"));
    let linked = link(modules.each_ref()).concat();
    assert_lacks(&linked, &["OpCapability Float16", "OpDecorate %back Location", "%dead"]);
}

#[test]
fn a_uniform_block_is_copied_with_its_layout() {
    let vertex = format!(
        "{POSITION} struct Light {{ vec3 colour; double power; }};
        layout(set = 1, binding = 2) uniform Scene {{ layout(row_major) mat2 turn; Light lights[2]; }} scene;
        layout(location = 0) out vec4 v;
        void main() {{ gl_Position = p; v = vec4(scene.turn * scene.lights[1].colour.xy, 0, scene.lights[0].power); }}"
    );
    let fragment = format!("{COLOUR} layout(location = 0) in vec4 v; void main() {{ c = v; }}");
    let shared =
        options(|options| (options.shared_resources, options.target.costs) = (true, stagelink::link::Costs::slots()));
    for compile in [compile, compile_latest] {
        let [_, fragment] = link_with([&compile("vert", &vertex), &compile("frag", &fragment)], &[], &shared);
        assert_eq!(lines(&fragment, &["OpVariable", "Input"]), 0);
        let layout = ["DescriptorSet 1", "Binding 2", "0 RowMajor", "MatrixStride 16", "ArrayStride 32", "1 Offset 32"];
        assert_has(&fragment, &layout);
    }
}

#[test]
fn a_stage_ends_with_one_block_of_push_constants() {
    let vertex = format!(
        "{POSITION} layout(push_constant) uniform V {{ vec4 tint; }}; layout(location = 0) out vec4 v;
        void main() {{ gl_Position = p; v = abs(tint); }}"
    );
    let fragment = format!(
        "{COLOUR} layout(push_constant) uniform F {{ layout(offset = 16) float gain; }}; layout(location = 0) in vec4 v;
        void main() {{ c = v * gain; }}"
    );
    let shared = options(|options| options.shared_resources = true);
    for compile in [compile, compile_latest] {
        let [_, fragment] = link_with([&compile("vert", &vertex), &compile("frag", &fragment)], &[], &shared);
        assert_eq!(lines(&fragment, &["OpVariable", "PushConstant"]), 1);
        assert_has(&fragment, &[" FAbs ", "Offset 0", "Offset 16"]);
    }
}

#[test]
fn a_block_with_a_buffer_reference_is_not_copied() {
    let vertex = "#extension GL_EXT_buffer_reference : require
        layout(buffer_reference) buffer Data { vec4 position; };
        layout(push_constant) uniform Push { Data data; vec4 tint; };
        layout(location = 0) out vec4 v;
        void main() { gl_Position = data.position; v = tint; }";
    let fragment = format!("{COLOUR} layout(location = 0) in vec4 v; void main() {{ c = v; }}");
    let shared = options(|options| options.shared_resources = true);
    let [_, fragment] = link_with([&compile_latest("vert", vertex), &compile_latest("frag", &fragment)], &[], &shared);
    assert_lacks(&fragment, &["PhysicalStorageBuffer"]);
}
