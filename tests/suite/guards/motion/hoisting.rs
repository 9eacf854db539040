//! A fragment shader's arithmetic on its inputs, done by the stage before.

use super::{changed, check, goes, link, loses};

const SMOOTH: &str = "// costs=slots:move_code:shared_resources
shader vertex
in @p: f32x4 location=0
in @q: f32x4 location=1
in @i: u32 location=2
out @a: f32x4 location=0 smooth
out @b: f32x4 location=1 smooth
function @main {
  %p = load @p
  %q = load @q
  store @a, %p
  store @b, %q
  return
}
shader fragment
in @a: f32x4 location=0 smooth
in @b: f32x4 location=1 smooth
function @main {
  %k: f32x4 = const [0.25, 0.5, 0.75, 0.5]
  %a = load @a
  %b = load @b
  %r = fadd %a, %b
  foreign %r [1, known side_effect]
  return
}";
const SUM: &str = "%r = fadd %a, %b";

fn flat(ty: &str) -> String {
    changed(SMOOTH, &[("smooth", "flat"), ("  %k: f32x4 = const [0.25, 0.5, 0.75, 0.5]\n", ""), ("f32x4", ty)])
}

#[test]
fn only_affine_arithmetic_crosses_an_interpolator() {
    check(
        SMOOTH,
        goes("b"),
        &[
            &[(SUM, "%r = fma %k, %a, %b")],
            &[(SUM, "%r = mix %a, %b, %k")],
            &[(SUM, "%m = mix %k, f32x4(1.0, 1.0, 1.0, 1.0), %a\n %r = fadd %m, %b")],
            &[(SUM, "%x: f32 = dot %a, %k\n %y: f32 = dot %b, %k\n %r = fadd %x, %y")],
            &[(SUM, "%same = fadd %b, zero f32x4\n %r = fadd %a, %same")],
            &[(SUM, "%same = mix %b, %a, zero f32x4\n %r = fadd %a, %same")],
        ],
        &[&[(SUM, "%r = mix %a, %k, %b")], &[(SUM, "%r = mix %k, %a, %b")], &[(SUM, "%r: f32 = dot %a, %b")]],
    );
}

#[test]
fn an_input_under_a_neutral_operation_still_arrives() {
    let neutral = "%same = fma %a, f32x4(1.0, 1.0, 1.0, 1.0), zero f32x4\n %r = fadd %same, %b";
    link(&changed(SMOOTH, &[(SUM, neutral)]));
    link(&changed(
        SMOOTH,
        &[(SUM, neutral), ("store @b, %q", "%n = fneg %p\n store @b, %n"), ("foreign %r", "foreign %same, %b")],
    ));
}

#[test]
fn values_of_medium_precision_are_not_hoisted() {
    let through_local = [
        ("  %a = load @a", "  local @held: f32x4 mediump\n copy_memory @held, @a\n %a = load @held"),
        ("f32x4", "i32x4"),
        ("fadd", "iadd"),
    ];
    check(SMOOTH, goes("b"), &[], &[&[("smooth", "smooth mediump")]]);
    check(
        &flat("f32x4"),
        goes("b"),
        &[&through_local[1..]],
        &[&through_local, &[("f32x4", "i32x4"), (SUM, "%r = iadd %a, %b relaxed")]],
    );
}

#[test]
fn inputs_that_are_indexed_or_read_by_vertex_are_not_hoisted() {
    check(
        SMOOTH,
        goes("b"),
        &[],
        &[
            &[(
                "store @b, %q",
                "store @b, %q\n %i = load @i\n %n = umod %i, 4u\n %part = access @b, %n\n store %part, 1.0",
            )],
            &[
                ("in @a: f32x4 location=0 smooth", "in @a: [f32x4; 3] location=0 per_vertex"),
                ("in @b: f32x4 location=1 smooth", "in @b: [f32x4; 3] location=1 per_vertex"),
                ("%a = load @a", "%first = access @a, 0\n %a = load %first"),
                ("%b = load @b", "%second = access @b, 1\n %b = load %second"),
            ],
        ],
    );
}

#[test]
fn flat_floats_need_no_affine_step_but_stay_floats_that_tolerate_rounding() {
    check(
        &flat("f32x4"),
        goes("b"),
        &[&[(SUM, "%r = fmul %a, %b")], &[(SUM, "%r = fdiv %a, %b")]],
        &[
            &[(SUM, "%product = fmul %a, %b\n %r: i32x4 = ftos %product")],
            &[(SUM, "%r: i32x4 = foreign %a, %b [7, known componentwise speculatable continuous]")],
        ],
    );
}

#[test]
fn a_hoisted_operation_is_one_that_any_vertex_can_do() {
    let text = changed(&flat("i32x4"), &[(SUM, "%r: i32x4 = foreign %a, %b [7, known componentwise speculatable]")]);
    let undefined = ("componentwise", "componentwise undefined_by_others");
    let widened = "%wide: i64x4 = foreign %a, %b [8, known componentwise speculatable]\n %r: i32x4 = foreign %wide";
    check(
        &text,
        |passed| loses("[7,")(passed) && passed.shaders[0].to_string().contains("speculatable] copied"),
        &[
            &[(" componentwise", "")],
            &[(" componentwise", ""), ("foreign %r", "%x = extract %r [1]\n foreign %x")],
            &[(
                "%r: i32x4 = foreign %a, %b",
                "%x = and %a, i32x4(1, 2, 3, 4)\n %y = and %b, i32x4(4, 3, 2, 1)\n %r: i32x4 = foreign %x, %y",
            )],
            &[undefined, ("i32x4", "i32"), ("move_code", "move_code:pack=false")],
        ],
        &[
            &[(" speculatable", "")],
            &[("speculatable", "speculatable reads_uniform")],
            &[undefined],
            &[("%r: i32x4 = foreign %a, %b", widened)],
        ],
    );
}

#[test]
fn flat_convergent_loads_hold_back_only_flat_values_in_interpolated_slots() {
    let flag = ("move_code", "move_code:packing=flat_convergent_loads");
    let beside = [
        ("out @a", "out @c: f32 location=2\nout @a"),
        ("store @a, %p", "store @a, %p\n %c = extract %p [0]\n store @c, %c"),
        ("in @a", "in @c: f32 location=2\nin @a"),
        ("foreign %r", "%c = load @c\n foreign %r, %c"),
    ];
    let same_slot = [("@c: f32 location=2", "@c: f32 location=1 component=3"), ("move_code", "move_code:pack=false")];
    check(SMOOTH, goes("b"), &[&[flag]], &[]);
    let text = changed(&flat("f32x3"), &beside);
    check(&text, goes("a"), &[&[flag], &same_slot], &[&[same_slot[0], same_slot[1], flag]]);
}

#[test]
fn an_output_variable_is_read_back_where_no_one_instruction_gives_it() {
    let arms = "%i = load @i\n %c = ult %i, 2u\n branch %c [one, other]
one:\n store @b, %q\n jump [done]
other:\n store @b, %p\n jump [done]
done:";
    check(SMOOTH, goes("b"), &[&[("store @b, %q", arms)]], &[]);
    let lowered = [
        ("store @b, %q", arms),
        ("out @a: f32x4 location=0 smooth\nout @b: f32x4 location=1 smooth\n", ""),
        ("store @a, %p", "store_output %p, 0u [base=0 location=0, xyzw]"),
        ("store @b, %q", "store_output %q, 0u [base=1 location=1, xyzw]"),
        ("store @b, %p", "store_output %p, 0u [base=1 location=1, xyzw]"),
    ];
    assert!(!link(&changed(SMOOTH, &lowered)).text().contains("load_output"));
}

#[test]
fn a_mesh_shader_is_not_made_to_read_its_outputs() {
    let mesh = "// costs=slots:move_code
shader mesh workgroup_size=3,1,1 vertices_out=3
system @id: u32x3 location=system:thread_id
out @a: [f32x4; 3] location=0
out @b: [f32x4; 3] location=1
function @main {
  %ids = load @id
  %id = extract %ids [0]
  %p: f32x4 = foreign %id [2, known reads_memory]
  %q: f32x4 = foreign %id [3, known reads_memory]
  %a = access @a, %id
  %b = access @b, %id
  store %a, %p
  store %b, %q
  return
}
";
    assert!(!goes("b")(&link(&format!("{mesh}{}", &SMOOTH[SMOOTH.find("shader fragment").unwrap()..]))));
}

#[test]
fn past_2048_values_the_rest_stay() {
    // Each value is made of two earlier ones, and a tree of differences then takes in all of them.
    let web = |count: usize| {
        let values = (2..count).map(|at| format!("%v{at} = isub %v{}, %v{}\n", at / 2, at % 2));
        let tree = (0..count - 1).map(|at| format!("%v{} = isub %v{}, %v{}\n", count + at, 2 * at, 2 * at + 1));
        format!(
            "%v0 = copy %a\n %v1 = copy %b\n{} %r = copy %v{}",
            values.chain(tree).collect::<String>(),
            2 * count - 2
        )
    };
    check(&changed(&flat("i32"), &[(SUM, &web(64))]), goes("b"), &[], &[&[(&web(64), &web(2048))]]);
}
