//! Outputs that leave a shader at several places, or that it shares among its invocations.

use super::{changed, check, goes, link, run, Passed};
use crate::guards::assert_stopped_by;

const EMITS: &str = "// costs=slots:move_code
shader geometry input_primitive=lines output_primitive=line_strip vertices_out=2
in @p: [f32x3; 2] location=0
out @a: f32x3 location=0
out @b: f32x3 location=1
function @main {
  %two: f32x3 = const [2.0, 2.0, 2.0]
  %half: f32x3 = const [0.5, 0.5, 0.5]
  %first = access @p, 0
  %second = access @p, 1
  %p = load %first
  %q = load %second
  %x = fmul %p, %two
  store @a, %p
  store @b, %x
  emit_vertex [0]
  %y = fmul %q, %two
  store @a, %q
  store @b, %y
  emit_vertex [0]
  return
}
shader fragment
in @a: f32x3 location=0
in @b: f32x3 location=1
function @main {
  %a = load @a
  %b = load @b
  foreign %a, %b [1, known side_effect]
  return
}";

#[test]
fn a_rebuilt_output_ends_in_one_affine_step_at_every_emit() {
    check(
        EMITS,
        goes("b"),
        &[&[("fmul %q, %two", "fadd %q, %half"), ("fmul", "fadd")]],
        &[&[("fmul %q, %two", "fadd %q, %two")], &[("fmul %q, %two", "fmul %q, %half")]],
    );
}

#[test]
fn an_emit_that_runs_twice_gets_no_new_stores() {
    let neither_is_the_source = [
        ("store @a, %p", "%s = fadd %p, %half\n store @a, %s"),
        ("store @a, %q", "%t = fadd %q, %half\n store @a, %t"),
    ];
    let in_helper = [
        ("emit_vertex [0]", "call [@emit]"),
        ("shader fragment", "function @emit {\n emit_vertex [0]\n return\n}\nshader fragment"),
    ];
    check(&changed(EMITS, &neither_is_the_source), goes("b"), &[], &[&in_helper]);
}

#[test]
fn a_geometry_shader_hoists_only_from_values_that_it_has_at_every_emit() {
    let summed = [
        ("fmul %p, %two", "fmul %p, %q"),
        ("fmul %q, %two", "fmul %q, %q"),
        ("foreign %a, %b", "%sum = fadd %a, %b\n foreign %sum"),
    ];
    let arms = "%n = extract %p [0]\n %c = flt %n, 0.0\n branch %c [one, other]
one:\n store @a, %p\n jump [done]
other:\n store @a, %q\n jump [done]
done:";
    let merged = [("store @a, %q", ""), ("store @a, %p", arms)];
    check(&changed(EMITS, &summed), goes("b"), &[], &[&merged]);
}

#[test]
fn an_output_that_an_emit_leaves_undefined_stands_for_no_other() {
    let same = [("%q = load %second", "%q = copy %p")];
    let once = ("store @a, %q", "");
    let in_loop = [
        ("store @b, %x\n  emit_vertex [0]", "jump [again]\nagain:\n %n: i32 = phi 0, %next [entry, again]"),
        ("  %two: f32x3 =", "entry:\n %two: f32x3 ="),
        (
            "emit_vertex [0]",
            "emit_vertex [0]\n %next = iadd %n, 1\n %c = ine %next, 2\n branch %c [again, done]\ndone:",
        ),
        once,
    ];
    for b in ["fmul %p, %two", "copy %p"] {
        let text = changed(&changed(EMITS, &same), &[("fmul %q, %two", b), ("fmul %p, %two", b)]);
        check(&text, goes("b"), &[], &[&[once], &in_loop]);
    }
}

const RETURNS: &str = "// costs=slots
shader vertex
uniform @u: f32
in @p: f32 location=0
out @a: f32 location=0 flat
out @b: f32 location=1 flat
out @side: f32 location=2 flat
function @main {
  %p = load @p
  %v = load @u
  store @side, %p
  %c = flt %p, 0.0
  branch %c [one, other]
one:
  store @a, %v
  store @b, %v // one
  return
other:
  store @a, %v // other
  store @b, %v
  return
}
shader fragment
in @a: f32 location=0 flat
in @b: f32 location=1 flat
in @side: f32 location=2 flat
function @main {
  %a = load @a
  %b = load @b
  %side = load @side
  %c = flt %side, 0.0
  %r = select %c, %a, %b
  foreign %r [1, known side_effect]
  return
}";

#[test]
fn outputs_that_are_written_on_different_paths_are_not_duplicates() {
    let apart = [("store @b, %v // one", ""), ("store @a, %v // other", "")];
    for text in [RETURNS, &changed(RETURNS, &[("load @u", "fmul %p, %p")])] {
        check(text, goes("b"), &[], &[&apart]);
    }
}

#[test]
fn a_flat_output_that_some_vertices_lack_is_not_interpolated() {
    let (request, is_packed) =
        ("link_pipeline:report:packing=exact_constant_interpolation", |passed: &Passed| passed.slots() == 1);
    let text = changed(RETURNS, &[("location=2 flat", "location=2")]);
    assert_stopped_by(request, &text, is_packed, &[&[("store @a, %v // other", "")]]);
    let provoking = [
        ("@b: f32x3 location=1", "@b: f32 location=1 flat"),
        ("in @p", "uniform @u: f32\nin @p"),
        ("%x = fmul %p, %two", "%x = load @u"),
        ("store @b, %y", ""),
    ];
    assert!(!is_packed(&run(request, &changed(EMITS, &provoking))));
}

const SHARED: &str = "// costs=slots:move_code
shader tess_control vertices_out=3
system @id: i32 location=system:invocation_id
in @p: [f32x4; 3] location=0
out @a: [f32x4; 3] location=0
out @b: [f32x4; 3] location=1
function @main {
  %id = load @id
  %from = access @p, %id
  %a = access @a, %id
  %b = access @b, %id
  %p = load %from
  %x = fadd %p, f32x4(1.0, 1.0, 1.0, 1.0)
  %y = fadd %p, f32x4(2.0, 2.0, 2.0, 2.0)
  store %a, %x
  store %b, %y
  return
}
shader tess_eval input_primitive=triangles
in @a: [f32x4; 3] location=0
in @b: [f32x4; 3] location=1
function @main {
  %first = access @a, 0
  %second = access @b, 0
  %a = load %first
  %b = load %second
  foreign %a, %b [1, known side_effect]
  return
}";

#[test]
fn a_shared_output_takes_a_new_value_only_after_its_last_store_and_read() {
    let read_back = "store %b, %y\n %old = load %a\n %older = load %b\n foreign %old, %older [2, known side_effect]";
    check(SHARED, goes("b"), &[], &[&[("store %b, %y", read_back)]]);
    let copied = [
        ("store %a, %x\n  store %b, %y", "store %b, %y\n store @held, %x\n copy_memory %a, @held"),
        ("in @p", "private @held: f32x4\nin @p"),
    ];
    link(&changed(SHARED, &copied));
}

#[test]
fn a_shared_output_is_not_rebuilt_from_one_that_fewer_invocations_write() {
    let sometimes = "store %b, %y\n %c = ieq %id, 1\n branch %c [arm, done]\narm:\n store %a, %p\n jump [done]\ndone:";
    check(SHARED, goes("b"), &[], &[&[("store %a, %x\n  store %b, %y", sometimes)]]);
}

#[test]
fn what_feeds_an_invariant_output_of_a_later_stage_is_not_rebuilt() {
    let through = [
        (
            "foreign %a, %b [1, known side_effect]",
            "%product = fmul %a, %b\n store @c, %product\n %at: f32x3 = load_system [tess_coord]\n store @d, %at",
        ),
        ("in @a", "out @c: f32x4 location=0\nout @d: f32x3 location=1\nin @a"),
    ];
    let text = changed(SHARED, &through)
        + "
shader fragment
in @c: f32x4 location=0
in @d: f32x3 location=1
function @main {
  %c = load @c
  %d = load @d
  foreign %c, %d [1, known side_effect]
  return
}";
    check(
        &text,
        goes("b"),
        &[&[("foreign %c, %d", "%e = fmul %d, %d exact\n foreign %c, %e")]],
        &[
            &[("out @c: f32x4", "out @c: f32x4 invariant")],
            &[("foreign %c, %d", "%e = fmul %c, %c exact\n foreign %e, %d")],
        ],
    );
}
