//! Which operations on uniforms another stage would do alike.

use super::{assert_moves, link, pipeline, NOTHING};
use stagelink::ir::Effects;

const STEP: &str = "%v = fmul %f, 3.0";

/// Sends what [`STEP`] makes of the uniforms `%f`, `%i`, `%d` and `%h`.
fn computed() -> String {
    let source = "block $U { f: f32 offset=0, i: i32 offset=4, d: f64 offset=8, h: f16 offset=16 }
        uniform_buffer @u: $U binding=0";
    let loads = ["f", "i", "d", "h"].into_iter().zip(0..);
    let loads: String = loads.map(|(name, at)| format!("%p{at} = access @u, {at}\n%{name} = load %p{at}\n")).collect();
    pipeline("shared_resources", [source, &(loads + STEP)], [source, ""])
}

#[test]
fn exact_and_narrow_operations_stay() {
    assert_moves(
        &computed(),
        &[&[], &[(STEP, "%v: f32 = ftof %d")]],
        &[
            &[(STEP, "%v = fmul %f, 3.0 exact")],
            &[(STEP, "%v: f32 = ftof %h")],
            &[(STEP, "%n: f16 = ftof %f\n%v: f32 = ftof %n")],
        ],
    );
}

#[test]
fn functions_stay_if_they_take_or_give_doubles() {
    assert_moves(
        &computed(),
        &[&[(STEP, "%long: i64 = stos %i\n%v: f32 = foreign %long [5, known]")]],
        &[
            &[(STEP, "%v: f32 = foreign %d [5, known]")],
            &[(STEP, "%w: f64 = foreign %f [5, known]\n%v: f32 = ftof %w")],
        ],
    );
}

/// Nothing that is interpolated would move.
fn preserving(shader: &str) -> String {
    computed().replace(shader, &format!("{shader} preserve_inf_nan")).replace("location=0", "location=0 flat")
}

#[test]
fn float_arithmetic_stays_in_the_only_stage_that_preserves_infinity() {
    let text = preserving("shader vertex");
    let whole = ("@sent: f32", "@sent: i32");
    assert_moves(
        &text,
        &[&[(STEP, "%v = copy %f")], &[whole, (STEP, "%v = imul %i, 3")]],
        &[&[], &[(STEP, "%v: f32 = stof %i")], &[whole, (STEP, "%v: i32 = foreign %f [5, known]")]],
    );
}

#[test]
fn a_test_for_infinity_does_not_enter_the_only_stage_that_preserves_it() {
    let text = preserving("shader fragment");
    assert_moves(&text, &[&[]], &[&[(STEP, "%v: f32 = foreign %f [5, known sees_non_finite]")]]);
}

#[test]
fn a_hosts_own_read_of_a_resource_moves_only_if_all_stages_see_the_same() {
    let text = pipeline("shared_resources", ["", "%v: f32 = foreign 0 [5, known reads_uniform]"], NOTHING);
    let options = |options| [("shared_resources", options)];
    assert_moves(&text, &[&[]], &[&options(""), &options("shared_resources:per_stage_bindings")]);
}

#[test]
fn each_tie_to_memory_or_to_a_stage_keeps_an_operation_in_place() {
    let text = computed().replace(STEP, "%v: f32 = foreign %f [5, known]");
    assert_moves(&text, &[&[]], &[]);
    let ties = "reads_memory atomic local_memory texture image texel_buffer bindless plain_sample cross_invocation \
        derivative stage_bound";
    for tie in ties.split(' ') {
        assert_moves(&text, &[], &[&[("[5, known]", &format!("[5, known {tie}]"))]]);
    }
    assert!(!(Effects::KNOWN | Effects::ANNOTATION).is_portable());
}

#[test]
fn an_expression_beyond_the_limit_on_values_stays() {
    let slots = |leaves: usize| {
        let node = |at: usize| match at.checked_sub(leaves) {
            Some(leaf) => format!("%p{at} = access @u, {leaf}\n%n{at} = load %p{at}\n"),
            None => format!("%n{at} = xor %n{}, %n{}\n", 2 * at, 2 * at + 1),
        };
        let code = (1..2 * leaves).rev().map(node).collect::<String>() + "%v: f32 = stof %n1";
        let source = "uniform @u: [i32; 1024]";
        link(&pipeline("shared_resources:cost_budget=100000", [source, &code], [source, ""])).slots()
    };
    assert_eq!([slots(256), slots(1024)], [0, 1]);
}
