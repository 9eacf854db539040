//! Which built-ins are folded into the next stage, and which lose their stores.

use super::*;

fn constant_position() -> String {
    let text =
        writer("vertex", &["a: f32x4 location=position"]) + &reader(GEOMETRY, &["a: [f32x4; 1] location=position"]);
    changed(&text, &[("store @a, %a", "store @a, f32x4(0.5, 0.5, 0.5, 0.5)")])
}

fn is_folded(passed: &Passed) -> bool {
    !passed.consumer_has("load @a")
}

fn is_stored(passed: &Passed) -> bool {
    passed.producer_has("store @a")
}

const UNREAD: (&str, &str) = ("%a = load @a\nforeign %a [1, known side_effect]", "");

#[test]
fn a_constant_position_is_folded_only_if_both_sides_are_plain_and_alike() {
    assert_stopped_by(
        &format!("{LINK}:multiview"),
        &constant_position(),
        is_folded,
        &[
            &[("out @a: f32x4", "out @a: f32x4 foreign")],
            &[("in @a: [f32x4; 1]", "in @a: [f32x4; 1] foreign")],
            &[("[f32x4; 1]", "[f16x4; 1]")],
            &[("[f32x4; 1]", "[i32x4; 1]")],
        ],
    );
    assert_stopped_by_options("", &constant_position(), is_folded, &["propagate=false"]);
}

#[test]
fn a_kept_stage_still_gets_a_constant_built_in() {
    let text = changed(&passing(&["a: f32 location=color0"]), &[("store @a, %a", "store @a, 0.5")]);
    assert_stopped_by_options("", &text, |passed| !is_stored(passed), &["keep=frag"]);
}

#[test]
fn an_undefined_layer_reads_as_the_first() {
    let text = changed(&passing(&["a: i32 location=layer flat"]), &[("store @a, %a", "store @a, undef i32")]);
    link("", &text).assert(|passed| passed.consumer_has("foreign 0 "));
}

#[test]
fn the_second_colour_is_folded_only_if_its_own_back_agrees() {
    let text = writer("vertex", &["a: f32 location=color1", "back: f32 location=back_color0"])
        + &reader("fragment", &["a: f32 location=color1"]);
    let text = changed(&text, &[("store @a, %a", "store @a, 0.5")]);
    assert_stopped_by(LINK, &text, is_folded, &[&[("back_color0", "back_color1")]]);
}

#[test]
fn an_unread_built_in_loses_its_stores_unless_something_else_takes_it() {
    assert_stopped_by(
        LINK,
        &changed(&passing(&["a: f32 location=fog"]), &[UNREAD]),
        |passed| !is_stored(passed),
        &[
            &[("out @a: f32", "out @a: f32 is_xfb")],
            &[("out @a: f32", "out @a: f32 always_active_io")],
            &[("out @a: f32", "out @a: f32 foreign")],
            &[("in @a: f32", "in @a: f32 always_active_io")],
            &[("in @a: f32", "in @a: f32 foreign")],
            &[("location=fog", "location=edge_flag")],
        ],
    );
}

#[test]
fn only_the_last_stage_before_the_rasterizer_captures_a_built_in() {
    let text = changed(&constant_position(), &[UNREAD, ("out @a: f32x4", "out @a: f32x4 is_xfb")]);
    link("", &text).assert(|passed| !is_stored(passed));
}

#[test]
fn built_ins_keep_their_declarations_ahead_of_another_stage_than_the_fragment_shader() {
    let text = writer("vertex", &["a: f32 location=point_size"])
        + &reader(GEOMETRY, &["a: [[f32; 1]; 1] location=clip_distance0 compact"]);
    link("topology=triangles", &changed(&text, &[UNREAD]))
        .assert(|passed| passed.producer_has("out @a") && passed.consumer_has("in @a"));
}

#[test]
fn a_primitive_id_stays_for_a_fragment_shader_that_takes_it_without_a_load() {
    let id = "a: i32 location=primitive_id flat";
    let text = changed(&(writer(GEOMETRY, &[id]) + &reader("fragment", &[id])), &[UNREAD]);
    let system_value: Change =
        &[("in @a: i32 location=primitive_id flat", "system @a: i32 location=system:primitive_id")];
    assert_stopped_by(LINK, &text, |passed| !is_stored(passed), &[system_value]);
    link("keep=frag", &text).assert(is_stored);
    link("keep=frag", &changed(&text, &[system_value[0], ("system:primitive_id", "system:sample_id")]))
        .assert(|passed| !is_stored(passed));
}

#[test]
fn a_layer_of_zero_is_not_written_unless_it_is_read_back() {
    let text = writer("vertex", &["a: i32 location=layer"]) + &reader("fragment", &[]);
    let text = changed(&text, &[("store @a, %a", "store @a, 0")]);
    assert_stopped_by_options("", &text, |passed| !is_stored(passed), &["propagate=false"]);
    let read_back = "store @a, %a\n%back = load @a\nforeign %back [1, known side_effect]\nstore @a, 0";
    assert_unchanged("", &changed(&text, &[("store @a, 0", read_back)]));
    assert_unchanged("", &changed(&text, &[("store @a, 0", ""), ("location=layer", "location=layer init=2")]));
}

#[test]
fn an_unread_layer_input_goes_unless_the_host_needs_it() {
    let text = changed(
        &(writer("vertex", &["a: i32 location=layer"]) + &reader("fragment", &[])),
        &[("fragment", "fragment\nin @a: i32 location=layer flat")],
    );
    let lowered = "flat\nfunction @main {\n%a: i32 = load_input 0 [location=layer]\nforeign %a [1, known side_effect]";
    assert_stopped_by(
        LINK,
        &text,
        |passed| !passed.consumer_has("in @a"),
        &[
            &[("flat", "flat always_active_io")],
            &[("flat", "flat foreign")],
            &[("flat\nfunction @main {", lowered)],
            &[("layer flat", "point_coord\nin @b: i32 location=layer flat")],
        ],
    );
}

const DISTANCES: &str = "
shader vertex clip_distances=2 cull_distances=1
function @main {
  %unknown: f32 = foreign [0, unknown]
  store_output 1.0, 0 [location=clip_distance0, x]
  store_output 2.0, 0 [location=clip_distance0 component=1, x]
  store_output %unknown, 0 [location=cull_distance0, x]
  return
}
shader fragment
function @main {
  return
}";

#[test]
fn clip_distances_go_only_if_all_are_finite_and_free() {
    assert_stopped_by(
        &format!("{LINK}:target=vulkan"),
        DISTANCES,
        |passed| !passed.producer_has("store_output 1.0"),
        &[
            &[("2.0", "f32(0x7fc00000)")],
            &[("2.0", "f32(0x7f800000)")],
            &[("component=1", "component=1 is_xfb")],
            &[("component=1", "component=1 always_active_io")],
        ],
    );
}

#[test]
fn the_number_of_distances_changes_only_for_those_that_go() {
    link("target=vulkan", DISTANCES).assert(|passed| passed.producer_has("shader vertex cull_distances=1\n"));
    // The cull distance continues the array, and only the point size goes.
    let combined = [
        ("location=cull_distance0", "location=clip_distance0 component=2"),
        ("%unknown: f32", "store_output 1.0, 0 [location=point_size, x]\n%unknown: f32"),
    ];
    let has_both = |passed: &Passed| passed.producer_has("clip_distances=2 cull_distances=1");
    link("target=vulkan:topology=lines", &changed(DISTANCES, &combined)).assert(has_both);
    let unwritten = changed(
        &(writer("vertex clip_distances=2 cull_distances=1", &["a: f32 location=point_size"])
            + &reader("fragment", &[])),
        &[("out @a", "out @clip: [f32; 3] location=clip_distance0 compact\nout @a")],
    );
    link("topology=lines", &unwritten).assert(has_both);
}

#[test]
fn a_fragment_shader_keeps_the_number_of_the_distances_that_it_reads() {
    let clip = ["a: [f32; 1] location=clip_distance0 compact"];
    let text = writer("vertex clip_distances=1", &clip) + &reader("fragment clip_distances=1", &clip);
    assert_unchanged("", &text);
    assert_unchanged("", &changed(&text, &[("; 1]", "; 2]"), ("distances=1", "distances=1 cull_distances=1")]));
    link("", &changed(&text, &[UNREAD])).assert(|passed| !passed.consumer_has("clip_distances"));
}

#[test]
fn a_point_size_for_each_view_stays() {
    let text = writer("vertex", &["a: [f32; 2] location=point_size per_view"]) + &reader("fragment", &[]);
    assert_unchanged("topology=lines", &text);
}

#[test]
fn a_constant_position_is_not_folded_into_very_many_whole_reads() {
    let text = changed(&constant_position(), &[(GEOMETRY, "tess_control vertices_out=1"), ("; 1]", "; 32]")]);
    let read = |index| format!("%p{index} = load @a\nforeign %p{index} [1, known side_effect]\n");
    let reads: String = (0..10).map(read).collect();
    assert_stopped_by(LINK, &text, is_folded, &[&[("%a = load @a", &(reads + "%a = load @a"))]]);
}
