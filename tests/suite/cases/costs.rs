//! Where the prices put code.

use super::{link_text, Linked};
use crate::spirv::tools::{assert_has, assert_lacks};

/// Links shaders with the varyings `a` and `b`, and the uniforms `u`.
fn link(options: &str, vertex: &str, fragment: &str) -> Linked {
    let shared = "#version 450
        layout(binding = 0) uniform U { mat4 m; vec4 light; float x, y; } u;";
    link_text(&format!(
        "// link: --shared-resources {options}
//--- a.vert
{shared}
layout(location = 0) in vec4 p;
layout(location = 1) in vec4 q;
layout(location = 0) out vec4 a;
layout(location = 1) out vec4 b;
void main() {{ gl_Position = p; {vertex} }}
//--- a.frag
{shared}
layout(binding = 1) uniform sampler2D image;
layout(location = 0) in vec4 a;
layout(location = 1) in vec4 b;
layout(location = 0) out vec4 colour;
void main() {{ {fragment} }}"
    ))
}

const BOTH: &str = "colour = sin(a) * cos(b);";

#[test]
fn a_slot_is_bought_only_at_its_price() {
    let slots = |options| link(&format!("--move-code {options}"), "a = p; b = u.m * p;", BOTH).slots();
    assert_eq!([slots(""), slots("--costs desktop"), slots("--cost-budget 8")], [2; 3]);
    assert_eq!([slots("--costs slots"), slots("--cost-budget 64"), slots("--price slot=200")], [1; 3]);
    assert_eq!([slots("--price interpolated_component=60"), slots("--price arithmetic=1")], [1; 2]);
}

#[test]
fn a_sum_is_cheaper_than_its_interpolation() {
    assert_eq!(link("--move-code", "a = p; b = u.light - p;", BOTH).slots(), 1);
}

#[test]
fn no_expression_over_the_limit_moves() {
    let slots =
        |limit, vertex| link(&format!("--move-code --costs slots --expression-limit {limit}"), vertex, BOTH).slots();
    // Two loads and a product; then one load and a difference, since `p` travels anyway.
    assert_eq!([0, 29, 30].map(|limit| slots(limit, "a = p; b = u.light * u.x;")), [1, 2, 1]);
    assert_eq!([19, 20].map(|limit| slots(limit, "a = p; b = u.light - p;")), [2, 1]);
}

#[test]
fn a_pipeline_gets_the_motion_that_it_needs_to_fit() {
    assert_eq!(link("--move-code --slots 1", "a = p; b = u.m * p;", BOTH).slots(), 1);
    assert_eq!(link("--slots 1", "a = p; b = u.m * u.light;", BOTH).slots(), 1);
}

#[test]
fn without_moving_code_no_fragment_gets_more_work() {
    link("", "a = p; b = u.m * u.light;", BOTH).assert_travel(&["b"]);
    assert_eq!(link("", "a = p; b = u.light;", "colour = sin(a) * b;").fates("b"), ["uniform"]);
}

const UNIFORM_WORK: &str = "colour = sin(a) * cos(b) * (u.m * u.light).x;";

#[test]
fn a_slot_is_added_only_if_the_caller_allows_it() {
    let slots = |options| link(options, "a = p; b = q;", UNIFORM_WORK).slots();
    assert_eq!([slots("--move-code"), slots("--extra-slots 1"), slots("--move-code --extra-slots 1")], [2, 2, 3]);
    assert_eq!(slots("--move-code --extra-slots 1 --slots 2"), 2);
    assert_eq!(slots("--move-code --extra-slots 1 --price uniform_float_percent=0 --price buffer=0"), 2);
}

#[test]
fn uniform_work_may_take_a_slot_that_has_been_freed() {
    let linked = link("--move-code", "a = p; b = p;", UNIFORM_WORK);
    assert_eq!(linked.slots(), 2, "{}", linked.report);
    assert_lacks(&linked.code("frag"), &["OpMatrixTimesVector"]);
}

#[test]
fn what_decides_a_branch_stays_uniform() {
    let fragment = "colour = sin(a) * cos(b); if ((u.m * u.light).x > 0) colour = texture(image, colour.xy);";
    assert_eq!(link("--move-code --extra-slots 1", "a = p; b = q;", fragment).slots(), 2);
}

#[test]
fn a_driver_is_not_robbed_of_its_own_hoisting() {
    let fragment = "colour = vec4(length(a - b) < u.x);";
    for options in ["", "--move-code"] {
        link(options, "a = p; b = u.light;", fragment).assert_travel(&["b"]);
        link(options, "a = p; b = u.light;", "colour = sin(a) * normalize(b);").assert_travel(&["b"]);
    }
}

#[test]
fn a_step_that_hardware_does_for_nothing_is_not_worth_moving() {
    let is_hoisted =
        |fragment| link("--move-code --extra-slots 1", "a = p; b = q;", fragment).report.contains("added at");
    assert!(is_hoisted("colour = sin(a * u.x) * cos(b);"));
    assert!(!is_hoisted("colour = clamp(a * u.x, 0, 1) * cos(b) * u.y;"));
    assert!(!is_hoisted("colour = sin(a) * cos(b) * abs(u.light);"));
}

#[test]
fn beside_a_branch_a_small_gain_is_not_worth_the_risk() {
    let fragment = "colour = sin(a) * b.x; if (u.x > 0) colour *= u.light;";
    assert_eq!(link("", "a = p; b = u.light;", fragment).slots(), 2);
    assert_eq!(link("--price branch_risk=0", "a = p; b = u.light;", fragment).slots(), 1);
}

#[test]
fn a_pipeline_that_cannot_be_made_to_fit_gets_a_warning() {
    let report = |options| link(options, "a = p; b = q;", BOTH).report;
    assert_has(&report("--move-code --slots 1"), &["still writes location 1, but the target has only 1"]);
    assert_has(&report("--no-pack --slots 1"), &["still writes location 1"]);
    assert_lacks(&report("--slots 2"), &["warning"]);
}

#[test]
fn the_report_gives_the_costs() {
    let report = |options| -> serde_json::Value {
        serde_json::from_str(&link(&format!("--json --move-code {options}"), "a = p; b = u.m * p;", BOTH).report)
            .unwrap()
    };
    let costs = |report: &serde_json::Value| {
        ["cost_before", "cost_after"].map(|key| report["stages"][1][key].as_i64().unwrap())
    };
    let (kept, forced) = (report(""), report("--slots 1"));
    assert_eq!(costs(&kept)[0], costs(&kept)[1]);
    // The forecast also has the export that the vertex shader saves.
    let forecast = kept["boundaries"][0]["varyings"][1]["cost_of_moving"].as_i64().unwrap();
    assert!(forecast > 0 && (costs(&forced)[1] - costs(&forced)[0] - forecast).abs() <= 1, "{kept} {forced}");
    assert!(kept["boundaries"][0]["varyings"][0]["cost_of_moving"].is_null());
    let text = link("--move-code", "a = p; b = u.m * p;", BOTH).report;
    assert_has(&text, &[&format!("computing it there would cost +{forecast}"), "cost was "]);
}
