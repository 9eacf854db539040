//! Outputs that the consumer computes from others, or reads in place of others.

use super::{changed, check, goes, link, loses, Change};
use crate::guards::assert_stopped_by;

const NEGATED: &str = "// costs=slots:move_code:shared_resources
shader vertex
uniform @u: f32
in @p: f32x4 location=0
out @point: f32x4 location=0 smooth
out @view: f32x4 location=1 smooth
out @other: f32 location=2
function @main {
  %p = load @p
  %u = load @u
  %v = fneg %p
  store @point, %p
  store @view, %v
  store @other, %u
  return
}
shader fragment
uniform @i: u32
in @point: f32x4 location=0 smooth
in @view: f32x4 location=1 smooth
in @other: f32 location=2
function @main {
  %point = load @point
  %other = load @other
  foreign %point, %other [1, known side_effect]
  %view = load @view
  foreign %view [2, known side_effect]
  return
}";
const USE: &str = "%view = load @view\n  foreign %view [2, known side_effect]";

#[test]
fn a_value_whose_bits_are_promised_is_not_rebuilt() {
    check(
        NEGATED,
        goes("view"),
        &[&[("foreign %point, %other", "%e = fmul %other, %other exact\n foreign %point, %e")]],
        &[
            &[("fneg %p", "fneg %p exact")],
            &[("foreign %view", "%e = fmul %view, %view exact\n foreign %e")],
            &[("smooth\nout", "smooth invariant\nout")],
            &[("shader vertex", "shader vertex float_controls")],
            &[("shader fragment", "shader fragment float_controls")],
        ],
    );
}

#[test]
fn a_flat_value_is_rebuilt_only_in_a_stage_that_keeps_infinities_as_well() {
    let keeps = [("vertex", "vertex preserve_inf_nan"), ("fragment", "fragment preserve_inf_nan")];
    check(&changed(NEGATED, &[("smooth", "flat")]), goes("view"), &[&keeps, &keeps[1..]], &[&keeps[..1]]);
}

#[test]
fn only_floats_of_32_full_bits_are_rebuilt() {
    check(NEGATED, goes("view"), &[], &[&[("smooth", "smooth mediump")], &[("f32x4", "f16x4")]]);
    let copied = changed(NEGATED, &[("fneg", "copy"), ("move_code", "move_code:propagate=false")]);
    check(&copied, goes("view"), &[], &[&[("smooth", "smooth mediump")], &[("f32x4", "f16x4")]]);
}

#[test]
fn rebuilding_needs_move_code_and_a_boundary_that_may_change() {
    let indexed = "%i = load @i\n %n = umod %i, 4u\n %part = access @view, %n\n %view = load %part";
    let list = [
        ("out @other", "out @list: [f32; spec 2] location=3\nout @other"),
        ("in @other", "in @list: [f32; spec 2] location=3\nin @other"),
    ];
    check(
        NEGATED,
        goes("view"),
        &[],
        &[
            &[(":move_code", "")],
            &[("move_code", "move_code:keep=vert")],
            &[("move_code", "move_code:keep=frag")],
            &[("%view = load @view", indexed)],
        ],
    );
    check(&changed(NEGATED, &[("costs=slots", "costs=desktop")]), loses("load @view"), &[], &[&list]);
}

#[test]
fn a_rebuilt_value_is_computed_ahead_of_all_its_reads() {
    let read = |name: &str| format!("%{name} = load @view\n foreign %{name} [2, known side_effect]");
    let (x, y, test) = (read("x"), read("y"), "%c = flt %other, 0.5");
    let shapes = [
        format!("{x}\n {test}\n branch %c [arm, done]\narm:\n {y}\n jump [done]\ndone:"),
        format!("jump [head]\narm:\n {y}\n jump [done]\nhead:\n {x}\n {test}\n branch %c [arm, done]\ndone:"),
        format!("jump [done]\nnever:\n {y}\n return\ndone:\n {x}"),
        format!("jump [done]\ndone:\n {x}\n return\nnever:\n {y}"),
    ];
    for shape in &shapes {
        check(&changed(NEGATED, &[(USE, shape)]), goes("view"), &[], &[]);
    }
}

#[test]
fn the_expression_limit_counts_from_the_other_varyings() {
    let limited = changed(
        NEGATED,
        &[
            ("move_code", "move_code:expression_limit=10"),
            ("%v = fneg %p", "%k: f32x4 = const [0.5, 0.5, 0.5, 0.5]\n %w = fmul %p, %k\n %v = fadd %w, %k"),
        ],
    );
    let from_product: Change = &[("store @point, %p", "store @point, %w")];
    check(&changed(&limited, from_product), goes("view"), &[], &[&[("store @point, %w", "store @point, %p")]]);
}

#[test]
fn a_value_that_is_used_twice_at_each_step_is_visited_once() {
    let steps =
        (0..40).map(|at| format!("%x{}: f32x4 = foreign %x{at}, %x{at} [7, known componentwise unit_range]\n", at + 1));
    let code = format!("%x0 = load @p\n{} %p = fadd %x40, f32x4(1.0, 1.0, 1.0, 1.0)", steps.collect::<String>());
    assert!(goes("view")(&link(&changed(NEGATED, &[("%p = load @p", &code)]))));
}

#[test]
fn without_move_code_a_duplicate_has_the_same_bits() {
    let neutral = "fma %p, f32x4(1.0, 1.0, 1.0, 1.0), zero f32x4";
    check(
        &changed(NEGATED, &[(":move_code", ""), ("fneg %p", neutral)]),
        goes("view"),
        &[],
        &[
            &[("zero f32x4", "zero f32x4 exact")],
            &[("vertex", "vertex preserve_inf_nan")],
            &[("vertex", "vertex float_controls")],
            &[(neutral, "mix %p, %p, %p")],
        ],
    );
}

#[test]
fn a_value_of_the_instance_fills_a_gap_in_a_flat_slot() {
    let of_instance = [
        ("%u = load @u", "%id: i32 = load_system [instance_id]\n %u: f32 = stof %id"),
        ("f32x4", "f32x3"),
        ("smooth", "flat"),
    ];
    let (request, text) = ("link_pipeline:report:costs=slots:move_code", changed(NEGATED, &of_instance));
    assert_stopped_by(request, &text, |passed| passed.slots() == 1, &[&[("instance_id", "vertex_id")]]);
}

#[test]
fn an_indexed_input_keeps_its_value() {
    let shifted = "%v = fadd %p, f32x4(1.0, 1.0, 1.0, 1.0)\n %w = fadd %p, f32x4(2.0, 2.0, 2.0, 2.0)";
    let indexed = "%i = load @i\n %n = umod %i, 4u\n %part = access @point, %n\n %point = load %part";
    let text = changed(NEGATED, &[("%v = fneg %p", shifted), ("store @point, %p", "store @point, %w")]);
    check(&text, goes("point"), &[], &[&[("%point = load @point", indexed)]]);
}
