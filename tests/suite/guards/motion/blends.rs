//! Weighted averages in an evaluation shader. One of equal values may be taken for that value.

use super::{changed, check, goes, link};

const MIXED: &str = "// costs=slots:move_code:shared_resources:pack=false
shader tess_eval input_primitive=triangles
uniform @k: f32
in @p: [f32; 3] location=0
out @a: f32 location=0
out @b: f32 location=1
function @main {
  %at: f32x3 = load_system [tess_coord]
  %u = extract %at [0]
  %v = extract %at [1]
  %w = extract %at [2]
  %first = access @p, 0
  %second = access @p, 1
  %p = load %first
  %q = load %second
  %k = load @k
  %a = mix %p, %q, %u
  %c = copy 0.7
  %b = mix %c, %c, %u
  store @a, %a
  store @b, %b
  return
}
shader fragment
in @a: f32 location=0
in @b: f32 location=1
function @main {
  %a = load @a
  %b = load @b
  foreign %a, %b [1, known side_effect]
  return
}";
const BLEND: &str = "%b = mix %c, %c, %u";
const QUADS: (&str, &str) = ("triangles", "quads");
const WRAPPED: (&str, &str) =
    ("foreign %a, %b", "%wrap: f32 = foreign %b [3, known stage_bound wraps]\n foreign %a, %wrap");

#[test]
fn a_mix_of_equal_values_is_that_value_where_its_last_bits_do_not_matter() {
    for value in ["copy 0.7", "copy %k"] {
        check(
            &changed(MIXED, &[("copy 0.7", value)]),
            goes("b"),
            &[&[QUADS]],
            &[
                &[("mix %c, %c", "mix %c, 0.5")],
                &[(BLEND, "%b = mix %c, %c, %u exact")],
                &[WRAPPED],
                &[("foreign %a, %b", "%e = fmul %b, %b exact\n foreign %a, %e")],
                &[("out @b: f32", "out @b: f32 invariant")],
                &[("tess_eval", "tess_eval float_controls")],
                &[("tess_eval", "tess_eval preserve_inf_nan")],
                &[(":move_code", ""), ("store @a, %a", "store @a, %k")],
            ],
        );
    }
}

#[test]
fn a_mix_of_equal_values_is_no_duplicate_of_that_value_where_its_last_bits_matter() {
    let text = changed(MIXED, &[("copy 0.7", "copy %a")]);
    check(&text, goes("b"), &[], &[&[WRAPPED]]);
}

#[test]
fn only_the_three_coordinates_of_a_triangle_add_up_to_one() {
    let dot = "%all: f32x3 = construct %c, %c, %c\n %b: f32 = dot %at, %all";
    check(
        &changed(MIXED, &[(BLEND, dot)]),
        goes("b"),
        &[],
        &[
            &[QUADS],
            &[("%b: f32 = dot %at", "%by: f32x3 = construct %u, %v, %v\n %b: f32 = dot %by")],
            &[(dot, "%by: f32x2 = construct %u, %v\n %both: f32x2 = construct %c, %c\n %b: f32 = dot %by, %both")],
        ],
    );
}

const SUM: &str = "%x = fmul %u, %c\n %y = fmul %v, %c\n %z = fmul %w, %c\n %xy = fadd %x, %y\n %b = fadd %xy, %z";

#[test]
fn a_sum_is_a_blend_if_it_has_each_coordinate_once_and_nothing_else() {
    check(
        &changed(MIXED, &[(BLEND, SUM)]),
        goes("b"),
        &[],
        &[
            &[QUADS],
            &[("fmul %u, %c", "fmul %u, %c exact")],
            &[("%xy = fadd %x, %y", "%more = fadd %p, %x\n %xy = fadd %more, %y")],
            &[(SUM, "%x = fmul %u, %c\n %xx = fma %u, %c, %x\n %xy = fma %v, %c, %xx\n %b = fma %w, %c, %xy")],
        ],
    );
}

#[test]
fn without_move_code_sums_in_another_order_are_not_duplicates() {
    let regrouped = ("store @a, %a", "%yz = fadd %y, %z\n %sum = fadd %x, %yz\n store @a, %sum");
    assert!(!goes("b")(&link(&changed(MIXED, &[(BLEND, SUM), regrouped, (":move_code", "")]))));
}

#[test]
fn a_relation_carries_through_a_blend() {
    let negated = [(BLEND, "%x = fneg %p\n %y = fneg %q\n %b = mix %x, %y, %u")];
    let of_triangle = [
        (BLEND, "%n = fneg %p\n %x = fmul %u, %n\n %y = fma %v, %n, %x\n %b = fma %w, %n, %y"),
        ("mix %p, %q, %u", "copy %p"),
    ];
    let beside_a_wrap = [
        ("out @a", "out @third: f32 location=2\nout @a"),
        ("in @a", "in @third: f32 location=2\nin @a"),
        ("store @a, %a", "store @a, %a\n store @third, %v"),
        (
            "foreign %a, %b",
            "%third = load @third\n %wrap: f32 = foreign %third [3, known wraps]\n foreign %a, %b, %wrap",
        ),
    ];
    check(&changed(MIXED, &negated), goes("b"), &[&[QUADS]], &[&[("%x, %y, %u", "%x, %y, %v")]]);
    check(&changed(MIXED, &of_triangle), goes("b"), &[&beside_a_wrap], &[&[QUADS]]);
}

#[test]
fn a_new_blend_is_made_only_of_values_that_are_at_hand() {
    let scaled =
        "%x = fmul %p, 0.5\n %y = fmul %q, 0.5\n %a = mix %x, %y, %u\n %s = fmul %p, 0.25\n %t = fmul %q, 0.25";
    let text = changed(MIXED, &[("%a = mix %p, %q, %u", scaled), (BLEND, "%b = mix %s, %t, %u")]);
    let helper = "function @scaled: f32 {
  %vertex: i32 = param
  %factor: f32 = param
  %address = access @p, %vertex
  %value = load %address
  %product = fmul %value, %factor
  return %product
}
shader fragment";
    let in_helper = [
        ("shader fragment", helper),
        (" = fmul %p, 0.5", ": f32 = call 0, 0.5 [@scaled]"),
        (" = fmul %q, 0.5", ": f32 = call 1, 0.5 [@scaled]"),
        (" = fmul %p, 0.25", ": f32 = call 0, 0.25 [@scaled]"),
        (" = fmul %q, 0.25", ": f32 = call 1, 0.25 [@scaled]"),
    ];
    assert!(goes("b")(&link(&text)));
    link(&changed(&text, &in_helper));
}
