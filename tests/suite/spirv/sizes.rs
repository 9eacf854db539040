//! Specialization values that break a size.

use super::tools::*;
use stagelink::ir::Stage;
use stagelink::link::{LinkOptions, Specialization};
use stagelink::spirv;

const CONSTANTS: &str = "layout(constant_id = 7) const int n = 2; layout(constant_id = 8) const int other = 2;";

fn giving(stage: Stage, value: i32) -> LinkOptions {
    let given = |id, value: i32| Specialization { stage, id, bits: value as u32 as u64 };
    options(|options| options.specializations = vec![given(7, value), given(8, 0)])
}

#[test]
fn an_array_needs_a_length_above_zero() {
    let cases = [
        ("n", 0, "0"),
        ("n", -3, "-3"),
        ("n - 1", 1, "0"),
        ("(ivec2(n, 1) * 2).yx.y", -1, "-2"),
        ("n > 1 ? n : 0", 1, "0"),
        ("4 / n", 0, "undefined"),
    ];
    for (length, value, outcome) in cases {
        let source =
            format!("{CONSTANTS} float a[{length}]; void main() {{ gl_Position.x = a[gl_VertexIndex] + other; }}");
        let module = compile_latest("vert", &source);
        assert_eq!(
            failure(&[&module], &[], &giving(Stage::Vertex, value)),
            format!("a.spv: with specialization constant 7 (`n`) set to {value}, the length of an array is {outcome}")
        );
        link_with([&module], &[], &giving(Stage::Vertex, 4));
    }
}

#[test]
fn a_placeholder_cannot_be_frozen() {
    let source = format!("{CONSTANTS} float a[n]; void main() {{ gl_Position.x = a[gl_VertexIndex]; }}");
    let module = assemble(
        &disassemble(&compile("vert", &source)).replace("%n = OpSpecConstant %int 2", "%n = OpSpecConstant %int 0"),
    );
    assert!(spirv::link(&inputs(&[&module]), &[], &options(|_| ())).is_ok());
    let message = failure(&[&module], &[], &options(|options| options.freeze_specializations = true));
    assert_has(&message, &["constant 7 (`n`) frozen at 0, the length of an array is 0"]);
}

#[test]
fn a_workgroup_needs_invocations() {
    let source = "#extension GL_EXT_mesh_shader : require
        layout(local_size_y_id = 7) in; layout(points, max_vertices = 1, max_primitives = 1) out;
        void main() { SetMeshOutputsEXT(0, 0); }";
    for version in ["spirv1.4", "spirv1.6"] {
        let module = compile_with("glslangValidator", &["-V", "--target-env", version], "mesh", source);
        let message = failure(&[&module], &[], &giving(Stage::Mesh, 0));
        assert_has(&message, &["specialization constant 7 set to 0, a side of the workgroup is 0"]);
        link_with([&module], &[], &giving(Stage::Mesh, 4));
    }
}

#[test]
fn an_array_must_fit_its_place_in_a_buffer() {
    let cases = [
        ("vec4 a[n]; vec4 last;", "runs into the member at byte 32"),
        ("S s; vec4 last;", "runs into the member at byte 32"),
        ("vec4 last; S s[2];", "longer than its stride of 32 bytes"),
    ];
    for (members, fault) in cases {
        let source = format!(
            "{CONSTANTS} struct S {{ vec4 a[n]; }}; layout(binding = 0) uniform U {{ {members} }};
            void main() {{ gl_Position = last; }}"
        );
        let module = compile_latest("vert", &source);
        assert_has(&failure(&[&module], &[], &giving(Stage::Vertex, 3)), &["constant 7 (`n`) set to 3", fault]);
        link_with([&module], &[], &giving(Stage::Vertex, 2));
    }
}

#[test]
fn a_size_past_a_limit_names_its_constant() {
    let source = format!("{CONSTANTS} layout(location = 0) out vec4 a[n]; void main() {{ a[0] = vec4(other); }}");
    let message = failure(&[&compile_latest("vert", &source)], &[], &giving(Stage::Vertex, 1000));
    assert_has(&message, &["a.spv: ", "above the limit", ", with specialization constant 7 (`n`) set to 1000"]);
    assert_lacks(&message, &["other"]);
}

#[test]
fn an_array_may_not_grow_into_the_next_location() {
    for (extension, stage, mode, code) in [
        ("vert", Stage::Vertex, "in", "gl_Position = a[0] + b;"),
        ("frag", Stage::Fragment, "out", "a[0] = b = vec4(1);"),
    ] {
        let variables = format!("layout(location = 0) {mode} vec4 a[n]; layout(location = 3) {mode} vec4 b;");
        let module = compile(extension, &format!("{CONSTANTS} {variables} void main() {{ {code} }}"));
        assert_eq!(
            failure(&[&module], &[], &giving(stage, 4)),
            "a.spv: with specialization constant 7 (`n`) set to 4, `a` and `b` overlap at location 3"
        );
        link_with([&module], &[], &giving(stage, 3));
    }
}

#[test]
fn attributes_that_overlap_anyway_are_not_blamed_on_a_constant() {
    let variables = "layout(location = 0) in vec4 a[n]; layout(location = 3) in vec4 b;";
    let module = compile_latest("vert", &format!("{CONSTANTS} {variables} void main() {{ gl_Position = a[0] + b; }}"));
    let aliased = assemble(&disassemble(&module).replace("Location 3", "Location 1"));
    spirv::link(&inputs(&[&aliased]), &[], &giving(Stage::Vertex, 3)).unwrap();
}
