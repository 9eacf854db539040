//! Specialization constants.

use super::tools::*;
use stagelink::ir::Stage;
use stagelink::link::Specialization;
use stagelink::spirv::{self, Entry};

const VERTEX: &str = "
    layout(constant_id = 0) const float scale = 2.0;
    layout(constant_id = 3) const int count = 1;
    layout(location = 0) in vec4 p;
    layout(location = 0) out float scaled;
    layout(location = 1) out vec4 extra;
    void main() {
        float table[count + 1];
        for (int i = 0; i <= count; i++) table[i] = p[i];
        gl_Position = vec4(table[int(p.w)]);
        scaled = scale * 3.0;
        extra = p;
    }";

const FRAGMENT: &str = "
    layout(constant_id = 0) const bool use_extra = true;
    layout(location = 0) in float scaled;
    layout(location = 1) in vec4 extra;
    layout(location = 0) out vec4 colour;
    void main() { colour = vec4(scaled); if (use_extra) colour += extra; }";

fn given(stage: Stage, id: u32, bits: u64) -> Specialization {
    Specialization { stage, id, bits }
}

#[test]
fn a_default_is_not_a_value() {
    let [vertex, fragment] = link([&compile("vert", VERTEX), &compile("frag", FRAGMENT)]);
    assert_has(&vertex, &["%scale = OpSpecConstant %float 2", "SpecId 0", "SpecId 3"]);
    assert_has(&fragment, &["%use_extra = OpSpecConstantTrue", "Location 1"]);
}

#[test]
fn each_stage_has_its_own_values() {
    let values = vec![given(Stage::Vertex, 0, 4f32.to_bits().into()), given(Stage::Fragment, 0, 0)];
    let options = options(|options| options.specializations = values);
    let [vertex, fragment] = link_with([&compile("vert", VERTEX), &compile("frag", FRAGMENT)], &[], &options);
    assert_has(&vertex, &["SpecId 3"]);
    assert_has(&fragment, &["OpConstant %float 12"]);
    assert_lacks(&fragment, &["SpecId"]);
    assert_eq!(lines(&fragment, &["OpVariable", "Input"]), 0);
}

#[test]
fn freezing_takes_the_defaults_that_are_not_given() {
    let options = options(|options| {
        options.freeze_specializations = true;
        options.specializations = vec![given(Stage::Vertex, 3, 2), given(Stage::Vertex, 99, 1)];
    });
    let [vertex, fragment] = link_with([&compile("vert", VERTEX), &compile("frag", FRAGMENT)], &[], &options);
    assert_has(&vertex, &["%count = OpConstant %int 2"]);
    assert_has(&fragment, &["OpConstant %float 6"]);
    assert_lacks(&(vertex + &fragment), &["SpecId"]);
}

#[test]
fn an_array_length_follows_its_constant() {
    let declare = "layout(constant_id = 0) const int n = 1; layout(location = 0)";
    let vertex = format!("{declare} out float a[n * 2]; void main() {{ a[gl_VertexIndex] = gl_InstanceIndex; }}");
    let fragment = "layout(location = 0) in float a[6]; layout(location = 0) out float c;
        void main() { c = a[int(gl_FragCoord.x)]; }";
    let options = options(|options| options.specializations = vec![given(Stage::Vertex, 0, 3)]);
    let modules = [&compile("vert", &vertex), &compile("frag", fragment)];
    link_with(modules, &[], &options);
    let report = spirv::link(&inputs(&modules), &[], &options).unwrap().report;
    assert_eq!(report.boundaries[0].after.len(), 6);
}

#[test]
fn a_constant_that_entry_points_share_takes_one_value() {
    let text = super::vertex_assembly(
        "",
        "OpDecorate %30 SpecId 7\nOpDecorate %31 Location 0",
        "%30 = OpSpecConstant %4 1\n%31 = OpVariable %6 Output
        %40 = OpFunction %2 None %3\n%41 = OpLabel\nOpStore %31 %30\nOpReturn\nOpFunctionEnd",
        "OpStore %20 %30",
    );
    let entry = "OpEntryPoint Fragment %40 \"paint\" %31\nOpExecutionMode %40 OriginUpperLeft\nOpDecorate %20 Location";
    let module = assemble(&text.replace("OpDecorate %20 Location", entry));
    let for_stages = |stages: &[Stage]| {
        options(|options| options.specializations = stages.iter().map(|&stage| given(stage, 7, 0)).collect())
    };
    let [both] = link_with([&module], &[], &for_stages(&[Stage::Vertex, Stage::Fragment]));
    assert_lacks(&both, &["OpSpecConstant"]);
    let only_vertex = for_stages(&[Stage::Vertex]);
    assert_has(&failure(&[&module], &[], &only_vertex), &["a.spv", "share specialization constant 7"]);
    let message = failure(&[&module], &[Entry { stage: None, name: "main" }], &only_vertex);
    assert_has(&message, &["a.spv", "7 is shared with an entry point that is not linked"]);
}

#[test]
fn text_is_read_by_the_type_of_the_constant() {
    let types = ["bool", "int", "uint", "float", "double", "float16_t", "int16_t", "int64_t"];
    let declare = |(id, ty)| format!("layout(constant_id = {id}) const {ty} c{id} = {ty}(1);\n");
    let source = format!(
        "#extension GL_EXT_shader_explicit_arithmetic_types : require\n{} void main() {{ gl_Position.x = {}; }}",
        types.iter().enumerate().map(declare).collect::<String>(),
        (0..types.len()).map(|id| format!("float(c{id})")).collect::<Vec<_>>().join(" + "),
    );
    let module = compile("vert", &source);
    let parse = |id, text| spirv::parse_specialization(&inputs(&[&module]), &[], Stage::Vertex, id, text);
    let good = [
        (0, "true", 1),
        (0, "0", 0),
        (1, "-2", 0xffff_fffe),
        (1, "0xffffffff", 0xffff_ffff),
        (2, "4294967295", 0xffff_ffff),
        (3, "1", 0x3f80_0000),
        (4, "-0.5", 0xbfe0_0000_0000_0000),
        (5, "1.5", 0x3e00),
        (6, "-1", 0xffff),
        (7, "-1", u64::MAX),
    ];
    for (id, text, bits) in good {
        assert_eq!(parse(id, text), Ok(given(Stage::Vertex, id, bits)));
    }
    let bad =
        [(0, "2", "true or false"), (1, "1.5", "a signed 32-bit"), (2, "-1", "an unsigned"), (6, "32768", "16-bit")];
    for (id, text, cause) in bad.into_iter().chain([(3, "x", "float"), (9, "1", "no specialization constant 9")]) {
        assert_has(&parse(id, text).unwrap_err().to_string(), &["a.spv", cause]);
    }
}
