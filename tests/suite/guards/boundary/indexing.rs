//! Varyings that stay in one piece, and the loops that let them come apart.

use super::*;

fn has_moved(passed: &Passed) -> bool {
    !passed.notes.contains("cannot be changed alike") && passed.consumer_has("location=0")
}

#[test]
fn an_indexed_varying_moves_only_if_both_stages_give_it_one_shape() {
    for (written, other) in
        [("[f32x2; 2]", "f32x2x2"), ("[[f32x2; 2]; 2]", "[f32x2x2; 2]"), ("[$Columns; 2]", "[$Matrix; 2]")]
    {
        let types = "struct $Columns {\nx: f32\ny: [f32x2; 2]\n}\nstruct $Matrix {\nx: f32\ny: f32x2x2\n}\n";
        let declared = [("out @a", &format!("{types}out @a")[..]), ("in @a", &format!("{types}in @a"))];
        let text = changed(&passing(&[&format!("a: {written} location=2")]), &[INDEX_A, declared[0], declared[1]]);
        assert_stopped_by(LINK, &text, has_moved, &[&[(&format!("in @a: {written}"), &format!("in @a: {other}"))]]);
    }
}

/// The fragment shader indexes the first components of slots 2 and 3 with a lowered load.
fn lowered_index(outputs: &[&str]) -> String {
    let load = "%i: i32 = foreign [9, unknown]\n%a: f32 = load_input %i [location=2 slots=2]\nforeign %a [1, known side_effect]\nreturn";
    writer("vertex", outputs) + &changed(&reader("fragment", &[]), &[("return", load)])
}

#[test]
fn what_a_lowered_index_reaches_moves_only_if_it_is_a_whole_part_of_the_output() {
    link("", &lowered_index(&["a: [f32; 2] location=2"])).assert(has_moved);
    link("", &lowered_index(&["a: [[f32; 2]; 2] location=0"])).assert(has_moved);
    for output in ["a: [f32x2; 2] location=2", "a: [f32; 3] location=2", "a: [[f32; 2]; 2] location=1"] {
        assert_unchanged("", &lowered_index(&[output]));
    }
}

#[test]
fn nothing_goes_beside_a_lowered_array_unless_the_target_allows_it() {
    let stores =
        "store_output %a, 0 [location=2, x]\nstore_output %a, 0 [location=3, x]\nstore_output %a, 0 [location=4, x]";
    let text = changed(
        &lowered_index(&["a: f32 location=2"]),
        &[("store @a, %a", stores), ("foreign %a [1", "%b: f32 = load_input 0 [location=4]\nforeign %a, %b [1")],
    );
    link("propagate=false:packing=fill_beside_arrays", &text).assert(|passed| passed.slots() == 2);
    link("propagate=false", &text).assert(|passed| passed.slots() == 3);
}

#[test]
fn others_may_go_beside_an_indexed_vector() {
    let text = changed(&passing(&["a: f32x2 location=0", "b: f32 location=1"]), &[INDEX_A]);
    link("", &text).assert(|passed| passed.slots() == 1);
}

#[test]
fn an_array_of_16_bit_values_that_may_only_be_copied_stays_whole() {
    let storage_only: Change = &[("vertex", "vertex storage_only_16_bit")];
    assert_stopped_by(LINK, &passing(&["a: [f16; 2] location=0"]), |passed| passed.slots() == 1, &[storage_only]);
}

#[test]
fn outputs_that_feed_one_array_go_one_by_one_unless_an_index_reads_it() {
    let text = writer("vertex", &["x: f32 location=0", "y: f32 location=1"])
        + &reader("fragment", &["a: [f32; 2] location=0"]);
    let text = changed(&text, &[("%a = load @a", "%at = access @a, 1\n%a = load %at")]);
    link("", &text).assert(|passed| passed.fates("x") == ["removed"]);
}

/// Runs `body` with `%i` as 0 and 1, ahead of the return.
fn twice(shader: &str, body: &str) -> String {
    let turns = format!(
        "jump [head]\nhead:\n%i: i32 = phi 0, %next [start, body]\n%more = slt %i, 2\nbranch %more [body, done]
        body:\n{body}\n%next = iadd %i, 1\njump [head]\ndone:\nreturn"
    );
    changed(shader, &[("@main {", "@main {\nstart:"), ("return", &turns)])
}

const ARRAY: &str = "a: [f32; 2] location=0";
const FILL: &str = "%value: f32 = foreign %i [2, known side_effect]\n%at = access @a, %i\nstore %at, %value";
const READ: &str = "%at = access @a, %i\n%value = load %at\nforeign %value [1, known side_effect]";

/// A shader whose loop does `body` with the array that it declares.
fn looping(head: &str, declaration: &str, body: &str) -> String {
    twice(&format!("shader {head}\n{declaration}\nfunction @main {{\nreturn\n}}\n"), body)
}

fn is_taken_apart(passed: &Passed) -> bool {
    passed.slots() == 1
}

#[test]
fn an_input_that_a_loop_reads_comes_apart_unless_it_is_interpolated_anew() {
    let text = writer("vertex", &[ARRAY]) + &looping("fragment", &format!("in @{ARRAY}"), READ);
    assert_stopped_by(LINK, &text, is_taken_apart, &[&[("load %at", "interpolate_at_sample %at, 1")]]);
}

#[test]
fn a_store_outside_the_loop_reaches_the_copy_of_an_output() {
    let text = looping("vertex", &format!("out @{ARRAY}"), FILL) + &reader("fragment", &[ARRAY]);
    let text = changed(&text, &[("done:", "done:\n%last = access @a, 1\nstore %last, 0.5")]);
    let is_folded = |passed: &Passed| is_taken_apart(passed) && passed.consumer_has("0.5");
    assert_stopped_by_options("", &text, is_folded, &["pack=false"]);
}

#[test]
fn an_output_that_invocations_share_gets_no_private_copy() {
    let patch = "a: [f32; 2] location=patch:0";
    let text = looping("tess_control vertices_out=2", &format!("out @{patch}"), FILL) + &reader("tess_eval", &[patch]);
    assert_unchanged("", &text);
}

#[test]
fn an_array_for_each_vertex_gets_no_private_copy() {
    let read = changed(READ, &[("@a, %i", "@a, 0, %i")]);
    let fill = format!("{FILL}\n%other: f32 = foreign %i [3, known side_effect]\n%b = access @b, %i\nstore %b, %other");
    let read = format!("{read}\n%b = load @b\nforeign %b [1, known side_effect]");
    let text = looping("vertex", &format!("out @{ARRAY}\nout @b: [f32; 2] location=2"), &fill)
        + &looping(GEOMETRY, "in @a: [[f32; 2]; 1] location=0\nin @b: [[f32; 2]; 1] location=2", &read);
    link("", &text).assert(|passed| passed.slots() == 3 && !passed.consumer_has("private"));
}

#[test]
fn an_output_that_cannot_come_apart_gets_no_copy_when_another_does() {
    let other = "b: [f32; 2] location=2";
    let fill =
        format!("{FILL}\n%narrow: f32 = foreign %i [3, known side_effect]\n%b = access @b, %i\nstore %b, %narrow");
    let text = looping("vertex", &format!("out @{ARRAY}\nout @{other}"), &fill) + &reader("fragment", &[ARRAY, other]);
    assert_stopped_by(
        LINK,
        &text,
        |passed| !passed.producer_has("access @b, %"),
        &[
            &[("out @b: [f32; 2]", "out @b: [f32; 2] foreign")],
            &[("b: [f32", "b: [f16"), ("narrow: f32", "narrow: f16"), ("vertex", "vertex storage_only_16_bit")],
        ],
    );
}

#[test]
fn an_indexed_member_takes_along_its_own_qualifiers_and_not_those_of_its_parts() {
    let types = "struct $S {\nid: f32x4 flat\nuv: f32x4\n}\nblock $B {\nunused: f32x4\nlist: [$S; 2] centroid\n}\n";
    let declared = [("out @a", &format!("{types}out @a")[..]), ("in @a", &format!("{types}in @a"))];
    let text = changed(&passing(&["a: $B location=0"]), &[INDEX_A, ("@a, %i", "@a, 1, %i"), declared[0], declared[1]]);
    link("", &text).assert(|passed| passed.consumer_has("[$S; 2] location=0 centroid\n"));
}

#[test]
fn others_may_go_beside_an_indexed_vector_that_cannot_move() {
    let text = writer("vertex", &["x: f32 location=0", "y: f32 location=0 component=1", "b: f32 location=1"])
        + &reader("fragment", &["a: f32x2 location=0", "b: f32 location=1"]);
    link("", &changed(&text, &[INDEX_A])).assert(|passed| passed.slots() == 1);
}

#[test]
fn an_indexed_vector_joins_another_kind_only_if_that_may_be_cast_to_its_own() {
    let varyings = ["a: [i32x2; 1] location=0", "b: [f32; 1] location=1"];
    // Only the control shader reads `a`, so it is placed last.
    let read_back = "%i: i32 = foreign [9, unknown]\n%at = access @a, 0, %i\n%back = load %at
        foreign %back [1, known side_effect]\nreturn";
    let text = changed(&writer("tess_control vertices_out=1", &varyings), &[("return", read_back)])
        + &reader("tess_eval", &varyings[1..]);
    assert_stopped_by(
        LINK,
        &text,
        |passed| passed.producer_has("component=1"),
        &[&[("i32x2", "f32x2"), ("[f32;", "[i32;")], &[("1] location", "1] mediump location")]],
    );
}
