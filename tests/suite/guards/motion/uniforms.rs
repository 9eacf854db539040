//! Outputs that depend only on uniforms.

use super::{changed, check, goes, link};

const PRODUCT: &str = "// costs=slots:shared_resources
shader vertex
uniform @u: f32
uniform @w: f32
uniform @m: f32x2x2
in @p: f32 location=0
out @a: f32 location=0 smooth
function @main {
  %u = load @u
  %w = load @w
  %r = fmul %u, %w
  store @a, %r
  return
}
shader fragment
in @a: f32 location=0 smooth
function @main {
  %a = load @a
  foreign %a [1, known side_effect]
  return
}";
const VALUE: &str = "%r = fmul %u, %w";

#[test]
fn uniform_arithmetic_moves_unless_its_rounding_would_show() {
    let wrapped = ("foreign %a", "%wrap: f32 = foreign %a [3, known stage_bound wraps]\n foreign %wrap");
    check(
        PRODUCT,
        goes("a"),
        &[
            &[wrapped, (VALUE, "%r = copy %u")],
            &[wrapped, ("fmul", "imul"), ("f32", "i32"), ("i32x2x2", "f32x2x2"), ("smooth", "flat")],
        ],
        &[
            &[wrapped],
            &[(VALUE, "%r = fmul %u, %w exact")],
            &[("costs=slots", "costs=slots:move_code:propagate=false")],
        ],
    );
}

#[test]
fn an_interpolated_infinity_is_not_folded() {
    check(&changed(PRODUCT, &[(VALUE, "%r: f32 = const [2.0]")]), goes("a"), &[], &[&[("2.0", "0x7f800000")]]);
}

#[test]
fn an_operation_moves_with_the_shapes_of_its_operands() {
    let long = "%long: f32x8 = construct %u, %w, %u, %w, %u, %w, %u, %w";
    let of_matrix = "%m = load @m\n %n: f32x2x2 = foreign %m [7, known]\n %r: f32 = extract %n [1, 0]";
    assert!(link(&changed(PRODUCT, &[(VALUE, of_matrix)])).shaders[1].to_string().contains("f32x2x2 = foreign"));
    check(
        &changed(PRODUCT, &[("costs=slots", "cost_budget=200")]),
        goes("a"),
        &[],
        &[
            &[(VALUE, &format!("{long}\n %r: f32 = foreign %long [7, known]"))],
            &[(VALUE, &format!("{long}\n %r: f32 = dot %long, %long"))],
        ],
    );
}

#[test]
fn a_choice_between_uniforms_keeps_its_sides() {
    let choice = "%c = flt %u, %w\n branch %c [one, other]
one:\n %x = fmul %u, 0.5\n jump [done]
other:\n jump [done]
done:\n %r: f32 = phi %x, %w [one, other]";
    check(
        &changed(PRODUCT, &[(VALUE, choice)]),
        goes("a"),
        &[
            &[("%c [one, other]", "%c [other, one]")],
            &[
                ("branch %c [one, other]", "branch %c [one, done]"),
                ("other:\n jump [done]\n", ""),
                ("[one, other]", "[one, entry]"),
                ("%u = load", "entry:\n %u = load"),
            ],
        ],
        &[&[("0.5", "0.5 exact")], &[("%c = flt %u, %w", "%p = load @p\n %c = flt %u, %p")]],
    );
}

#[test]
fn a_value_that_some_vertices_lack_moves_if_it_is_safe_to_compute() {
    let resource = (VALUE, "%r: f32 = foreign %u [7, known reads_uniform]");
    let early = (
        "  %u = load @u",
        "%p = load @p\n %c = flt %p, 0.0\n branch %c [leave, stay]\nleave:\n return\nstay:\n %u = load @u",
    );
    check(PRODUCT, goes("a"), &[&[early], &[resource], &[early, (VALUE, "%r = copy 2.0")]], &[&[early, resource]]);
}

#[test]
fn a_resource_that_every_vertex_reads_may_be_read_for_any_pixel() {
    let late = "%r: f32 = foreign %u [7, known reads_uniform]
  %p = load @p\n %c = flt %p, 0.0\n branch %c [leave, stay]\nleave:\n return\nstay:";
    assert!(goes("a")(&link(&changed(PRODUCT, &[(VALUE, late)]))));
}

#[test]
fn the_expression_limit_counts_each_operation_once_at_its_full_price() {
    let limited = changed(
        PRODUCT,
        &[(
            "costs=slots",
            "costs=slots:expression_limit=30:price=buffer=28+uniform_float_percent=0+uniform_integer_percent=0",
        )],
    );
    let two = (VALUE, "%x = fmul %u, %w\n %r = fadd %x, %u");
    check(
        &limited,
        goes("a"),
        &[
            &[(VALUE, "%x = fadd %u, 1.0\n %r = fmul %x, %x")],
            &[
                ("uniform @u: f32", "block $U {\n u: f32 offset=0\n}\nuniform_buffer @b: $U binding=0"),
                ("%u = load @u", "%member = access @b, 0\n %u = load %member"),
            ],
        ],
        &[
            &[two],
            &[two, ("fmul", "imul"), ("fadd", "iadd"), ("f32", "i32"), ("i32x2x2", "f32x2x2"), ("smooth", "flat")],
        ],
    );
}
