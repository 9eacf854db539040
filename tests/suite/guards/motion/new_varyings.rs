//! Hoisted values that need a component of their own.

use super::{changed, check, link, loses, Change};

/// The result of `[7]` fits in the gap beside `a`, if it may be interpolated.
const GAP: &str = "// move_code:shared_resources:price=expensive=200+uniform_integer_percent=100
shader vertex
in @p: f32x3 location=0
out @a: f32x3 location=0 smooth
function @main {
  %p = load @p
  store @a, %p
  return
}
shader fragment
uniform @u: f32
in @a: f32x3 location=0 smooth
function @main {
  %a = load @a
  %u = load @u
  %r: f32 = foreign %u [7, known componentwise expensive speculatable continuous]
  foreign %a, %r [1, known side_effect]
  return
}";
const USE: &str = "foreign %a, %r [1, known side_effect]";
const AGAIN: &str = "%again: f32 = foreign %u [7, known componentwise expensive speculatable continuous]
  foreign %a, %again [1, known side_effect]";
const STEP: &str = "%step = flt %r, 0.5\n foreign %a, %step [2, known side_effect]";
const BOUND: &str =
    "%bound: f32 = foreign %r [4, known stage_bound continuous]\n foreign %a, %bound [2, known side_effect]";
const WRAP: &str = "%wrap: f32 = foreign %r [3, known stage_bound wraps]\n foreign %a, %wrap [2, known side_effect]";

const IN_GEOMETRY: Change = &[
    (
        "shader vertex\nin @p: f32x3",
        "shader geometry input_primitive=points output_primitive=points vertices_out=1\nin @p: [f32x3; 1]",
    ),
    ("%p = load @p", "%first = access @p, 0\n %p = load %first"),
    ("store @a, %p", "store @a, %p\n emit_vertex [0]"),
];

#[test]
fn a_uniform_value_that_interpolation_would_spoil_travels_flat_or_not_at_all() {
    let bound_first = format!("{BOUND}\n {AGAIN}");
    let spoiled: &[Change] = &[
        &[("continuous", "continuous steep"), ("%u = load @u", "%v = load @u\n %u = fmul %v, %v")],
        &[("shader vertex", "shader vertex preserve_inf_nan"), ("fragment", "fragment preserve_inf_nan")],
        &[(USE, STEP)],
        // What these are given may come back, or decide which pixels are drawn.
        &[("known side_effect", "unknown")],
        &[("side_effect", "writes_memory local_memory")],
        &[("side_effect", "discard")],
        &[(USE, BOUND)],
        &[(USE, BOUND), ("%u = load @u", "%u: f32 = foreign [5, known reads_uniform speculatable]")],
        &[(USE, &bound_first)],
    ];
    check(GAP, loses("[7,"), &[], spoiled);
    let with_room = changed(GAP, &[("move_code", "move_code:extra_slots=1")]);
    check(&with_room, loses("[7,"), spoiled, &[]);
    check(&with_room, |passed| !passed.text().contains("location=1 flat"), &[], spoiled);
}

#[test]
fn a_uniform_value_is_hoisted_only_if_it_is_a_safe_float_and_each_use_tolerates_that() {
    check(
        &changed(GAP, &[("move_code", "move_code:extra_slots=1")]),
        loses("[7,"),
        &[&[(USE, &format!("{USE}\n {AGAIN}"))]],
        &[
            &[(USE, WRAP)],
            &[(USE, &format!("{WRAP}\n {AGAIN}"))],
            &[("%r: f32", "%r: i32")],
            &[("%u = load @u", "%v = load @u\n %u: f32 = foreign %v [8, known componentwise continuous]")],
            &[
                ("out @a: f32x3 location=0 smooth\n", ""),
                ("store @a, %p", ""),
                ("in @a: f32x3 location=0 smooth", "uniform @a: f32x3"),
            ],
        ],
    );
}

#[test]
fn a_boundary_grows_only_if_it_may_change_and_has_room() {
    let list = "@list: [f32; spec 2] location=1\n";
    let (output, input) = (format!("out {list}out @a"), format!("in {list}in @a"));
    let stopping: &[Change] = &[
        IN_GEOMETRY,
        &[("move_code", "move_code:pack=false")],
        &[("move_code", "move_code:keep=vert")],
        &[("move_code", "move_code:keep=frag")],
        &[("out @a", &output), ("in @a", &input)],
    ];
    let of_flat_input = changed(GAP, &[("smooth", "flat"), ("%u = load @u", "%u = extract %a [0]")]);
    for text in [GAP, &of_flat_input] {
        let text = changed(text, &[("move_code", "move_code:extra_slots=1")]);
        check(&text, loses("[7,"), &[&[("f32x3", "f32x4")]], stopping);
    }
}

#[test]
fn new_values_share_the_extra_slot() {
    let both = format!("{BOUND}\n {}", AGAIN.replace("[7,", "[8,"));
    let passed = link(&changed(GAP, &[("move_code", "move_code:extra_slots=1"), ("f32x3", "f32x4"), (USE, &both)]));
    assert!(loses("expensive")(&passed) && passed.slots() == 2, "{}", passed.notes);
}
