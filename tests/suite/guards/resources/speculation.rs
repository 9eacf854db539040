//! What may be computed where it was not before, and what may be interpolated.

use super::{assert_moves, changed, pipeline, NOTHING};

/// Only some vertices compute and write the output.
const GUARDED: &str = "shared_resources
shader vertex
struct $Pair { a: f32 offset=0, b: f32 offset=16 }
block $U { n: i32 offset=0, pairs: [$Pair; 3 stride=32] offset=16, m: f32x2x4 offset=112 matrix_stride=16 row_major, \
last: f32 offset=144 }
uniform_buffer @u: $U binding=0
in @c: bool location=0
out @sent: f32 location=0
function @main {
  %always = access @u, 0
  %early = load %always
  %c = load @c
  branch %c [then, else]
then:
  %v: f32 = stof %early
  store @sent, %v
  return
else:
  return
}
shader fragment
in @sent: f32 location=0
function @main {
  %sent = load @sent
  foreign %sent [1, known side_effect]
  return
}";

const STEP: &str = "%v: f32 = stof %early";

#[test]
fn a_guarded_division_moves_only_if_its_divisor_is_a_positive_constant() {
    let text = GUARDED.replace(STEP, "%q = sdiv %early, 3\n%v: f32 = stof %q");
    let by = |divisor| [("%early, 3", divisor)];
    assert_moves(&text, &[&[]], &[&by("%early, 0"), &by("%early, -1"), &by("3, %early")]);
}

#[test]
fn a_guarded_operation_moves_only_if_it_is_defined_everywhere() {
    let text = GUARDED.replace(STEP, "%v: f32 = foreign %early [5, known]");
    let effects = |effects| [("5, known", effects)];
    let read_by_all = [
        ("%v: f32 = foreign %early [5, known]", ""),
        ("%c = load", "%v: f32 = foreign %early [5, known reads_uniform]\n%c = load"),
    ];
    assert_moves(
        &text,
        &[&effects("5, known speculatable"), &effects("5, known speculatable reads_uniform"), &read_by_all],
        &[&[], &effects("5, known reads_uniform")],
    );
}

#[test]
fn a_guarded_load_moves_only_if_every_vertex_reads_as_far_into_the_buffer() {
    let text = GUARDED.replace(STEP, "%p = access @u, GUARDED\n%v = load %p");
    let ascending = ["0", "1, 0, 1", "1, 1, 0", "1, 1, 1", "1, 2, 0", "2, 3, 0", "3"];
    for pair in ascending.windows(2) {
        let reads = |always, guarded| changed(&text, &[("@u, 0", &format!("@u, {always}")), ("GUARDED", guarded)]);
        assert_moves(&reads(pair[0], pair[1]), &[], &[&[]]);
        if pair[0] != "0" {
            assert_moves(&reads(pair[1], pair[0]), &[&[]], &[]);
        }
    }
    assert_moves(&text, &[&[("GUARDED", "3"), ("uniform_buffer @u: $U binding=0", "push_constant @u: $U")]], &[]);
}

#[test]
fn a_branch_on_uniforms_becomes_a_selection_only_if_both_sides_are_safe() {
    let code = "start:
          %n = load @n
          %c = ine %n, 0
          branch %c [then, join]
        then:
          %then = imul 100, %n
          jump [join]
        join:
          %chosen: i32 = phi 7, %then [start, then]
          %v: f32 = stof %chosen";
    let text = pipeline("shared_resources", ["uniform @n: i32", code], NOTHING);
    assert_moves(&text, &[&[]], &[&[("imul", "sdiv")]]);
}

#[test]
fn only_a_factor_that_is_finite_joins_what_is_interpolated() {
    let text = "move_code:shared_resources
        shader vertex
        in @p: f32x4 location=0
        in @q: f32x4 location=1
        out @a: f32x4 location=0
        out @sent: f32x4 location=1
        function @main {
          copy_memory @a, @p
          copy_memory @sent, @q
          return
        }
        shader fragment
        uniform @f: f32
        uniform @i: i32
        in @a: f32x4 location=0
        in @sent: f32x4 location=1
        function @main {
          %a = load @a
          %sent = load @sent
          %f = load @f
          %i = load @i
          %k = fmul %f, 0.5
          %scaled = fmul %sent, %k
          %sum = fadd %a, %scaled
          foreign %sum [1, known side_effect]
          return
        }";
    let factor = |code| [("%k = fmul %f, 0.5", code)];
    assert_moves(
        text,
        &[
            &[],
            &factor("%k = fdiv %f, 3.0"),
            &factor("%low = and %i, 1\n%k: f32 = stof %low"),
            &factor("%k: f32 = foreign %f [5, known speculatable componentwise unit_range]"),
            &factor("%k: f32 = foreign %f [5, known speculatable reads_uniform]"),
        ],
        &[
            &factor("%k = fdiv %f, -0.0"),
            &factor("%k: f32 = bitcast %i"),
            &factor("%k: f32 = foreign %f [5, known speculatable componentwise continuous steep]"),
        ],
    );
}
