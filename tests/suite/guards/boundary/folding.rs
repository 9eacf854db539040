//! Which reads may become a constant, or the read of another varying.

use super::*;

fn constant_a(varyings: &[&str]) -> String {
    changed(&passing(varyings), &[("store @a, %a", "store @a, 0.5")])
}

fn is_a_folded(passed: &Passed) -> bool {
    !passed.consumer_has("load @a")
}

fn equal_pair() -> String {
    changed(&passing(&["a: f32 location=0", "b: f32 location=1"]), &[("store @b, %b", "store @b, %a")])
}

fn has_duplicate(passed: &Passed) -> bool {
    passed.notes.contains("duplicate")
}

#[test]
fn an_input_that_the_host_holds_is_not_folded() {
    let changes: &[Change] =
        &[&[("in @a: f32", "in @a: f32 foreign")], &[("in @a: f32", "in @a: f32 always_active_io")]];
    assert_stopped_by(LINK, &constant_a(&["a: f32 location=0"]), is_a_folded, changes);
}

#[test]
fn a_16_bit_value_that_may_only_be_copied_is_not_folded() {
    let text = changed(&constant_a(&["a: f32 location=0"]), &[("fragment", "fragment storage_only_16_bit")]);
    let narrow = changed(&text, &[("f32", "f16"), ("0.5", "f16(0.5)")]);
    link("", &text).assert(is_a_folded);
    link("", &narrow).assert(|passed| !is_a_folded(passed));
    link("", &changed(&narrow, &[(" storage_only_16_bit", "")])).assert(is_a_folded);
}

#[test]
fn an_undefined_output_counts_as_unwritten() {
    let text = changed(&constant_a(&["a: f32 location=0"]), &[("0.5", "undef f32")]);
    link("", &text).assert(|passed| passed.slots() == 0);
}

#[test]
fn an_infinity_is_folded_if_it_is_per_primitive() {
    let text = writer("mesh", &["a: [f32; 1] location=0 per_primitive"])
        + &reader("fragment", &["a: f32 location=0 per_primitive"]);
    let text = changed(&text, &[("store @a, %a", "%at = access @a, 0\nstore %at, f32(0x7f800000)")]);
    assert_stopped_by(LINK, &text, is_a_folded, &[&[(" per_primitive", "")]]);
}

#[test]
fn nothing_changes_beside_a_varying_whose_length_is_specialized() {
    let varyings = ["a: f32 location=0", "b: f32 location=2", "dead: f32 location=3", "open: [f32; 2] location=5"];
    let text =
        changed(&constant_a(&varyings), &[("foreign %dead [1, known side_effect]", ""), ("%dead = load @dead", "")]);
    link("", &text).assert(|passed| passed.slots() == 1);
    // A longer array would reach `beyond`.
    let beyond =
        [("out @open", "out @beyond: f32 location=9\nout @open"), ("store @open", "store @beyond, %b\nstore @open")];
    let text = changed(&text, &beyond);
    let members = "struct $S {\nlist: [f32; spec 2]\n}\n";
    for ty in ["[f32; spec 2]", "[[f32; spec 2]; 2]", "$S"] {
        let declared = [("out @a", &format!("{members}out @a")[..]), ("in @a", &format!("{members}in @a"))];
        let text = changed(&text, &[("[f32; 2]", ty), declared[0], declared[1]]);
        assert_unchanged("", &text);
        assert_unchanged("keep=frag", &text);
        link("portable", &text).assert(|passed| passed.fates("b") == ["kept"]);
    }
}

#[test]
fn duplicates_agree_in_invariance_and_precision() {
    assert_stopped_by(
        &format!("{LINK}:target=vulkan"),
        &equal_pair(),
        has_duplicate,
        &[
            &[("out @b: f32", "out @b: f32 invariant")],
            &[("out @b: f32", "out @b: f32 mediump"), ("in @b: f32", "in @b: f32 highp")],
        ],
    );
}

#[test]
fn of_two_duplicates_the_one_that_must_stay_is_read() {
    let captured = changed(&equal_pair(), &[("out @b: f32", "out @b: f32 is_xfb")]);
    let indexed = changed(
        &passing(&["b: f32 location=0", "a: [f32; 2] location=1"]),
        &[INDEX_A, ("store @a, %a", "store @a, %a\n%first = extract %a [0]\nstore @b, %first")],
    );
    link("", &captured).assert(|passed| passed.fates("a") == ["duplicate"]);
    link("", &indexed).assert(|passed| passed.fates("b") == ["duplicate"]);
}

#[test]
fn shared_outputs_are_duplicates_only_if_written_at_the_same_vertices() {
    let text = "
shader tess_control vertices_out=2
system @id: i32 location=system:invocation_id
out @a: [f32; 2] location=0
out @b: [f32; 2] location=1
function @main {
  %id = load @id
  %other = isub 1, %id
  %value: f32 = foreign %id [2, known]
  %a = access @a, %id
  store %a, %value
  %b = access @b, %id
  store %b, %value
  return
}\n"
    .to_owned()
        + &reader("tess_eval", &["a: [f32; 32] location=0", "b: [f32; 32] location=1"]);
    assert_stopped_by(LINK, &text, has_duplicate, &[&[("@b, %id", "@b, %other")]]);
    link("", &changed(&text, &[("store %b,", "store %b, 0.0\nstore %b,")])).assert(has_duplicate);
}

#[test]
fn a_blend_of_equal_values_is_that_value_only_where_rounding_may_change() {
    let varyings = ["a: f32 location=0 flat", "b: f32 location=1 flat"];
    let text = writer("tess_eval input_primitive=quads", &varyings) + &reader("fragment", &varyings);
    let blend = "%coord = load @coord\n%t = extract %coord [0]\n%blend = mix %a, %a, %t\nstore @b, %blend";
    let text = changed(
        &text,
        &[
            ("out @a", "system @coord: f32x3 location=system:tess_coord\nin @p: f32 location=patch:0\nout @a"),
            ("%a: f32 = foreign [0, unknown]", "%a = load @p"),
            ("store @b, %b", blend),
        ],
    );
    let step: Change = &[("foreign %b", "%whole: i32 = ftos %b\nforeign %whole")];
    assert_stopped_by(&format!("{LINK}:move_code"), &text, has_duplicate, &[step]);
    link("", &text).assert(|passed| !has_duplicate(passed));
}

#[test]
fn a_computed_index_is_folded_only_if_all_that_it_can_reach_is_one_constant() {
    let stores = "%first = access @a, 0\nstore %first, 0.5\n%second = access @a, 1\nstore %second, 0.5";
    let text = changed(&passing(&["a: [f32; 3] location=0"]), &[INDEX_A, ("store @a, %a", stores)]);
    assert_stopped_by(LINK, &text, |passed| passed.slots() == 0, &[&[("%second, 0.5", "%second, 0.25")]]);
}

#[test]
fn a_sample_input_is_folded_only_if_another_is_still_read() {
    let text = constant_a(&["a: f32 location=0 sample", "b: f32 location=1 sample"]);
    let unread: Change = &[("%b = load @b\nforeign %b [1, known side_effect]", "")];
    assert_stopped_by(LINK, &text, is_a_folded, &[unread, &[("location=1 sample", "location=1")]]);
    link("", &changed(&text, &[("store @b, %b", "store @b, 0.25")])).assert(|passed| passed.fates("b") == ["constant"]);
}

#[test]
fn specialization_constants_take_their_defaults_when_frozen() {
    let text = changed(
        &constant_a(&["a: f32 location=0"]),
        &[("0.5", "%k"), ("out @a", "%k: f32 = spec_const [7, 0.5]\nout @a")],
    );
    assert_stopped_by_options("freeze_spec", &text, is_a_folded, &["freeze_spec=false"]);
}

/// `a` is written `%x` and `b` is written `%y`, which `code` makes from `%a`.
fn derived_pair(code: &str) -> String {
    let declarations =
        "struct $Inner {\nfull: f32\nshort: f32 mediump\n}\nstruct $Outer {\nx: f32\nlist: [$Inner; 2]\n}
        private @nested: $Outer\nprivate @short: f32 mediump\nout @a";
    let stores = format!("{code}\nstore @a, %x\nstore @b, %y");
    changed(&equal_pair(), &[("out @a", declarations), ("store @a, %a", ""), ("store @b, %a", &stores)])
}

#[test]
fn a_value_that_passed_through_medium_precision_is_no_duplicate() {
    let text =
        derived_pair("%x = copy %a\n%at = access @nested, 1, 1, 0\nstore %at, %a\n%z = load %at\n%y = fmul %z, 1.0");
    assert_stopped_by(LINK, &text, has_duplicate, &[&[("1, 1, 0", "1, 1, 1")], &[("%z, 1.0", "%z, 1.0 relaxed")]]);
}

#[test]
fn medium_precision_takes_nothing_more_from_a_value_that_has_it() {
    for first in ["%x = fmul %a, %a relaxed", "store @short, %a\n%x = load @short"] {
        link("", &derived_pair(&format!("{first}\nstore @short, %x\n%y = load @short"))).assert(has_duplicate);
    }
}

#[test]
fn a_constant_or_undefined_value_stays_so_at_medium_precision() {
    let text = derived_pair("%x = load @short\nstore @short, 0.5\n%y = load @short");
    link("", &text).assert(|passed| passed.slots() == 0 && passed.notes.contains("never writes"));
}

#[test]
fn a_constant_index_stays_known_at_medium_precision() {
    let text =
        derived_pair("%x = copy %a\n%i = copy 1 relaxed\n%at = access @nested, 1, %i, 0\nstore %at, %a\n%y = load %at");
    link("", &text).assert(has_duplicate);
}

#[test]
fn a_vector_is_folded_however_often_it_is_read() {
    let reads: String =
        (0..300).map(|index| format!("%r{index} = load @a\nforeign %r{index} [1, known side_effect]\n")).collect();
    let change = [("store @a, %a", "store @a, zero f32x4"), ("%a = load @a", &(reads + "%a = load @a"))];
    link("", &changed(&passing(&["a: f32x4 location=0"]), &change)).assert(|passed| passed.slots() == 0);
}
