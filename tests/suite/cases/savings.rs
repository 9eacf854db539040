//! What the shaders of games and engines most often leave to gain.

use super::{link, link_text, Linked};
use crate::spirv::tools::{assert_has, assert_lacks};

fn case(name: &str) -> Linked {
    link(&format!("savings/{name}"))
}

#[test]
fn each_case_reaches_its_slots() {
    for (name, slots) in [
        ("add_zero", 1),
        ("blur_array", 1),
        ("branch_on_uniform_value", 1),
        ("divide_by_uniform", 1),
        ("fract_of_texel", 1),
        ("loop_array_gaps", 3),
        ("loop_fills_array", 1),
    ] {
        let linked = case(name);
        assert_eq!(linked.slots(), slots, "{name}: {}", linked.report);
    }
}

#[test]
fn affine_work_rides_in_free_components() {
    let linked = case("hoist_into_free_components");
    assert_has(&linked.report, &["1 slot before, 1 after", "uv.xy moved1.xy"]);
    assert_lacks(&linked.code("frag"), &["OpFMul %v2float", "OpFAdd"]);
}

#[test]
fn a_replicated_constant_is_folded() {
    assert_eq!(case("replicated").fates("a"), ["constant"]);
}

fn with_outputs(options: &str, body: &str) -> Linked {
    link_text(&format!(
        "// link: {options}
//--- a.vert
#version 450
layout(binding = 0) uniform U {{ vec4 day, night; int count; }} u;
layout(location = 0) in vec4 p;
layout(location = 0) out vec4 a[2];
void main() {{ gl_Position = p; {body} }}
//--- a.frag
#version 450
layout(location = 0) in vec4 a[2];
layout(location = 0) out vec4 colour;
void main() {{ colour = sin(a[0]) * a[1]; }}"
    ))
}

#[test]
fn a_fused_product_with_one_is_a_sum() {
    assert_eq!(with_outputs("", "a[0] = p + 2.0; a[1] = fma(p, vec4(1), vec4(2));").slots(), 1);
    assert_eq!(with_outputs("", "a[0] = p + 2.0; a[1] = fma(p, vec4(1.5), vec4(2));").slots(), 2);
}

#[test]
fn only_a_branch_on_uniforms_gives_a_uniform() {
    let slots = |condition| {
        let body = format!("a[0] = p; if ({condition}) a[1] = u.day; else a[1] = u.night;");
        with_outputs("--shared-resources --costs slots", &body).slots()
    };
    assert_eq!([slots("u.count > 0"), slots("p.x > 0"), slots("u.count > 0 && p.x > 0")], [1, 2, 2]);
}

#[test]
fn only_a_loop_with_a_constant_count_is_seen_through() {
    let slots = |head| with_outputs("", &format!("for (int i = 0; {head}; i++) a[i] = p;")).slots();
    assert_eq!([slots("i < 2"), slots("i < u.count"), slots("i < 2 && p[i] > 0")], [1, 2, 2]);
}
