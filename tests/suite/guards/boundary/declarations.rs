//! Declarations that do not match, and those that must stay.

use super::*;

fn error_of(text: &str) -> Option<String> {
    let mut shaders = super::parse(text);
    stagelink::passes::run(LINK, &mut shaders).err().map(|error| error.to_string())
}

#[test]
fn an_input_that_is_read_needs_an_output_at_one_of_its_components() {
    let text =
        writer("vertex", &["a: f32 location=0"]) + &reader("fragment", &["a: f32 location=0", "b: f32x2 location=1"]);
    assert!(error_of(&text).unwrap().contains("has no output there"));
    let allowed: [Change; 4] = [
        &[("out @a", "out @b: f32 location=1 component=1\nout @a")],
        &[("%b = load @b\nforeign %b [1, known side_effect]", "")],
        &[("store @a, %a", "store_output %a, 0 [location=4, x]")],
        &[("b: f32x2 location=1", "b: f32x2 location=point_coord"), ("in @a", "in @unread: f32 location=2\nin @a")],
    ];
    allowed.into_iter().for_each(|change| assert_eq!(error_of(&changed(&text, change)), None, "{change:?}"));
}

#[test]
fn the_two_sides_of_a_component_have_one_width() {
    let text = writer("vertex", &["a: f16 location=0"]) + &reader("fragment", &["a: f32 location=0"]);
    assert!(error_of(&text).unwrap().contains("is f32, but"));
}

#[test]
fn a_variable_that_lowering_left_behind_goes_unless_the_host_needs_it() {
    let text = changed(&passing(&["a: f32 location=0"]), &[("store @a, %a", "store_output %a, 0 [location=0, x]")]);
    assert_stopped_by(
        LINK,
        &changed(&text, &[("out @a", "out @left: f32 location=1\nout @a")]),
        |passed| !passed.producer_has("@left"),
        &[
            &[("location=1", "location=1 is_xfb")],
            &[("location=1", "location=1 always_active_io")],
            &[("location=1", "location=1 foreign")],
            &[("location=1", "location=point_size")],
        ],
    );
    let text = passing(&["a: f32 location=0", "b: f32 location=1"]);
    let initialized = [
        ("store @a, %a", "store_output %a, 0 [location=0, x]"),
        ("store @b, %b", ""),
        ("out @b: f32 location=1", "out @b: f32 location=1 init=0.5"),
    ];
    link("", &changed(&text, &initialized)).assert(|passed| passed.consumer_has("foreign 0.5"));
}

#[test]
fn only_the_initializers_and_copies_of_linked_varyings_are_spelt_out() {
    let text = "
shader vertex
out @position: f32x4 location=position init=zero f32x4
out @views: [f32; 2] location=0 per_view init=zero [f32; 2]
function @main {
  return
}
shader geometry input_primitive=points output_primitive=points vertices_out=1
in @held: [f32x4; 1] location=position
out @copy: [f32x4; 1] location=0
out @last: f32 location=1 init=0.5
function @main {
  copy_memory @copy, @held
  emit_vertex [0]
  return
}";
    assert_unchanged("", text);
}

#[test]
fn an_output_that_a_kept_stage_only_declares_loses_its_code_unless_it_is_captured() {
    let text = changed(&passing(&["a: f32 location=0"]), &[("%a = load @a\nforeign %a [1, known side_effect]", "")]);
    let is_only_declared = |passed: &Passed| passed.producer_has("out @a") && !passed.producer_has("store @a");
    assert_stopped_by(
        &format!("{LINK}:keep=frag"),
        &text,
        is_only_declared,
        &[&[("out @a: f32", "out @a: f32 is_xfb")]],
    );
}

#[test]
fn a_huge_copy_is_not_taken_apart() {
    let text = writer("tess_control vertices_out=32", &["a: [[f32x4; 40]; 32] location=0"]);
    let copy = [
        ("out @a", "private @source: [[f32x4; 40]; 32]\nout @a"),
        ("store @a,", "store @source,"),
        ("return", "copy_memory @a, @source\nreturn"),
    ];
    let text = changed(&text, &copy) + &reader("tess_eval", &["a: [[f32x4; 40]; 32] location=0"]);
    link("", &text).assert(|passed| passed.producer_has("copy_memory @a, @source"));
}

#[test]
fn copies_of_arrays_are_spelt_out_within_bounds_and_those_of_vectors_always() {
    for (ty, copies, is_spelt_out) in [("[f32x4; 2]", 1, true), ("[f32x4; 2]", 300, false), ("f32x4", 300, true)] {
        let code = "store @source, %a\n".to_owned() + &"copy_memory @a, @source\n".repeat(copies);
        let copied = [("out @a", &format!("private @source: {ty}\nout @a")[..]), ("store @a, %a", &code)];
        link("", &changed(&passing(&[&format!("a: {ty} location=0")]), &copied))
            .assert(|passed| passed.producer_has("copy_memory") != is_spelt_out);
    }
}

#[test]
fn the_views_of_an_output_do_not_count_as_vertices() {
    let text = writer("mesh", &["a: [[f32; 4]; 512] location=0 per_view"]) + &reader("fragment", &[]);
    assert_eq!(error_of(&text), None);
}
