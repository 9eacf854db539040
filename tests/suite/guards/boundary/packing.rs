//! What may share a slot, and where the slots go.

use super::*;

fn shares_a_slot(passed: &Passed) -> bool {
    passed.slots() == 1
}

fn with_packing(rules: &str) -> String {
    format!("{LINK}:packing={rules}")
}

fn two_floats() -> String {
    passing(&["a: f32 location=0 smooth", "b: f32 location=1 smooth"])
}

/// `b` is the same at all vertices, and differs from `a` in its qualifiers.
fn beside_a_uniform(a: &str, b: &str) -> String {
    let text = passing(&[&format!("a: f32 location=0 {a}"), &format!("b: f32 location=1 {b}")]);
    changed(&text, &[("out @a", "uniform @u: f32\nout @a"), ("%b: f32 = foreign [1, unknown]", "%b = load @u")])
}

const INTERPOLATE_B: (&str, &str) = ("%b = load @b", "%b = interpolate_at_sample @b, 1");

#[test]
fn mixed_interpolation_is_only_for_floats_that_could_be_interpolated() {
    assert_stopped_by(
        &with_packing("mix_interpolation+mix_widths+unqualified_is_distinct"),
        &changed(&two_floats(), &[("1 smooth", "1 flat")]),
        shares_a_slot,
        &[&[("b: f32", "b: f64")], &[("b: f32", "b: i32")], &[("1 flat", "1 explicit")], &[("1 flat", "1")]],
    );
}

#[test]
fn widths_mix_only_on_request() {
    let text = changed(&two_floats(), &[("b: f32", "b: f16")]);
    assert_stopped_by_options("packing=mix_widths", &text, shares_a_slot, &["packing=mix_sampling"]);
}

#[test]
fn a_double_is_flat_without_saying_so() {
    link("", &passing(&["a: f64 location=0 flat", "b: f64 location=1"])).assert(shares_a_slot);
}

#[test]
fn an_input_without_a_precision_has_that_of_its_output() {
    let text = changed(
        &two_floats(),
        &[("out @b: f32 location=1", "out @b: f32 location=1 mediump"), ("in @b: f32", "in @b: f32 highp")],
    );
    assert_stopped_by(LINK, &text, shares_a_slot, &[&[(" highp", "")]]);
}

#[test]
fn the_sampling_point_counts_only_at_the_rasterizer() {
    let text = writer("vertex", &["a: f32 location=0", "b: f32 location=1"])
        + &reader(GEOMETRY, &["a: [f32; 1] location=0", "b: [f32; 1] location=1 centroid"]);
    link("", &text).assert(shares_a_slot);
}

#[test]
fn an_operand_of_interpolate_at_is_not_cast_to_an_integer() {
    let text = passing(&["a: i32 location=0 flat", "b: f32 location=1 flat"]);
    assert_stopped_by(LINK, &text, shares_a_slot, &[&[INTERPOLATE_B]]);
}

#[test]
fn a_lowered_load_is_interpolated_whatever_its_type() {
    let lowered = "%point: f32x2 = barycentric [smooth, center]
        %b: u32 = load_interpolated 0, %point [location=1 smooth]";
    let text = changed(
        &two_floats(),
        &[("in @b: f32 location=1 smooth", ""), ("%b = load @b", lowered), ("b: f32", "b: u32")],
    );
    let stays_a_float = |passed: &Passed| shares_a_slot(passed) && passed.consumer_has("in @a: f32");
    assert_stopped_by(LINK, &text, stays_a_float, &[&[("0 smooth", "0 flat")]]);
}

#[test]
fn a_value_that_is_equal_at_all_vertices_takes_the_qualifiers_of_a_gap() {
    let text = beside_a_uniform("noperspective centroid", "smooth");
    link("", &text).assert(|passed| passed.consumer_has("in @b: f32 location=0 component=1 noperspective centroid"));
    assert_stopped_by(
        &with_packing("no_flat_inputs"),
        &text,
        shares_a_slot,
        &[&[("smooth", "smooth sample")], &[INTERPOLATE_B], &[("noperspective centroid", "flat")]],
    );
    let text = beside_a_uniform("flat", "smooth");
    assert_stopped_by(LINK, &text, shares_a_slot, &[&[("flat", "explicit")]]);
}

#[test]
fn exact_interpolation_of_constants_is_only_for_flat_floats_of_up_to_32_bits() {
    assert_stopped_by(
        &with_packing("exact_constant_interpolation+mix_widths"),
        &beside_a_uniform("smooth", "flat"),
        shares_a_slot,
        &[
            &[("b: f32", "b: i32"), ("u: f32", "u: i32")],
            &[("b: f32", "b: f64"), ("u: f32", "u: f64")],
            &[("flat", "explicit")],
        ],
    );
}

#[test]
fn a_uniform_value_keeps_its_interpolation_where_that_costs_no_slot() {
    let text = changed(&beside_a_uniform("flat", "smooth"), &[("a: f32", "a: f32x4"), ("location=0", "location=3")]);
    link("", &text).assert(|passed| passed.consumer_has("smooth") && passed.fates("a") == ["moved"]);
}

#[test]
fn explicit_interpolation_is_not_written_to_an_output() {
    let text = writer("vertex", &["a: f32 location=2"]) + &reader("fragment", &["a: f32 location=2 explicit"]);
    link("", &text).assert(|passed| passed.producer_has("@a: f32 location=0\n") && passed.consumer_has("0 explicit"));
}

#[test]
fn per_primitive_slots_go_last() {
    let text = writer("mesh", &["a: [f32x4; 1] location=0 per_primitive", "b: [f32x4; 3] location=1"])
        + &reader("fragment", &["a: f32x4 location=0 per_primitive", "b: f32x4 location=1"]);
    link("", &text).assert(|passed| passed.consumer_has("@a: f32x4 location=1"));
}

#[test]
fn an_output_of_another_stream_is_not_moved() {
    let text = writer(GEOMETRY, &["a: f32 location=2"]) + &reader("fragment", &["a: f32 location=2"]);
    let other_stream: Change = &[("out @a: f32", "out @a: f32 stream=1"), ("emit_vertex [0]", "emit_vertex [1]")];
    assert_stopped_by(LINK, &text, |passed| passed.fates("a") == ["moved"], &[other_stream]);
}

#[test]
fn packing_never_takes_more_slots_than_the_shaders_did() {
    let mixed = ["a: f32 location=0 flat", "b: f32 location=0 component=1 smooth", "c: f32x4 location=5"];
    assert_unchanged("", &passing(&mixed));
}

/// If `a` is indexed, first fit puts `b` at 0, and `a` after `held`, where it ends at 7.
const AROUND_A_HELD_SLOT: [&str; 3] =
    ["a: [f32x4; 3] location=0 noperspective", "held: f32x4 location=4 always_active_io", "b: [f32x4; 2] location=5"];

#[test]
fn packing_goes_no_higher_than_each_stage_did() {
    let far = [("out @a", "out @far: f32 location=9\nout @a"), ("in @a", "in @far: f32 location=9\nin @a")];
    let text = changed(&passing(&AROUND_A_HELD_SLOT), &[INDEX_A, far[0], far[1]]);
    assert_stopped_by(
        LINK,
        &text,
        |passed| passed.fates("a").contains(&"moved"),
        &[&[("out @far: f32 location=9", "")], &[("in @far: f32 location=9", "")]],
    );
}

#[test]
fn a_high_patch_slot_allows_no_higher_location_for_the_others() {
    let outputs = [
        "a: [[f32x4; 3]; 1] location=0 mediump",
        "held: [f32x4; 1] location=4 always_active_io",
        "b: [[f32x4; 2]; 1] location=5",
        "far: [f32; 1] location=9",
    ];
    let text = writer("tess_control vertices_out=1", &outputs) + &reader("tess_eval", &outputs);
    let text = changed(&text, &[INDEX_A, ("access @a, %i", "access @a, 0, %i")]);
    assert_stopped_by(
        LINK,
        &text,
        |passed| passed.fates("a").contains(&"moved"),
        &[&[("location=9", "location=patch:9")]],
    );
}

#[test]
fn a_portable_layout_moves_only_for_a_reason() {
    let text = passing(&["a: f32x4 location=0 flat", "b: f32x4 location=1"]);
    assert_unchanged("portable", &text);
    link("portable", &changed(&text, &[("location=1", "location=5")]))
        .assert(|passed| !passed.consumer_has("location=5"));
    let mixed = passing(&["a: f32 location=1 flat", "b: f32 location=1 component=1"]);
    link("portable", &mixed).assert(|passed| passed.slots() == 2 && !passed.text().contains("component"));
}

#[test]
fn without_packing_the_parts_of_a_vector_keep_their_own_interpolation() {
    let text = writer("vertex", &["v: f32x2 location=0"])
        + &reader("fragment", &["a: f32 location=0 flat", "b: f32 location=0 component=1 smooth"]);
    link("pack=false", &text)
        .assert(|passed| passed.consumer_has("0 flat") && passed.consumer_has("component=1 smooth"));
}

#[test]
fn a_struct_that_moves_leaves_the_qualifiers_to_its_members() {
    let text = passing(&["a: $S location=4"]);
    let members = "struct $S {\nid: i32x4 flat\nuv: f32x4\n}\n";
    let text = changed(&text, &[("out @a", &format!("{members}out @a")), ("in @a", &format!("{members}in @a"))]);
    link("", &text).assert(|passed| passed.consumer_has("in @a: $S location=0\n"));
    // Members with locations of their own would not move with it.
    let located = changed(&text, &[("id: i32x4", "id: i32x4 location=4"), ("uv: f32x4", "uv: f32x4 location=5")]);
    link("", &located).assert(|passed| passed.slots() == 2 && passed.consumer_has("in @a.uv"));
}

#[test]
fn compacting_brings_the_masks_up_to_date_if_only_one_stage_changes() {
    let text = writer("vertex", &["a: f32 location=3"]) + &reader("fragment", &[]);
    let text =
        changed(&text, &[("store @a, %a", "store @a, %a\n%back = load @a\nforeign %back [1, known side_effect]")]);
    run("compact_varyings", &text).assert(|passed| !passed.producer_has("location=3"));
}

/// The fragment shader has work that the vertex shader could do in a new varying.
const COSTLY: &str = "
shader vertex
in @p: f32x4 location=0
out @a: f32x4 location=0
function @main {
  copy_memory @a, @p
  return
}
shader fragment
uniform @u: f32x4x4
in @a: f32x4 location=0
function @main {
  %a = load @a
  %u = load @u
  %once: f32x4 = matmul %u, %a
  %work: f32x4 = matmul %u, %once
  foreign %a, %work [1, known side_effect]
  return
}";

#[test]
fn a_new_varying_is_flat_only_if_it_is_equal_at_all_vertices() {
    let options = "move_code:shared_resources:extra_slots=1";
    let is_added =
        |passed: &Passed| passed.slots() == 2 && passed.notes.contains("added at") && !passed.consumer_has("matmul");
    link(options, COSTLY).assert(|passed| is_added(passed) && !passed.consumer_has("flat"));
    let uniform = changed(
        COSTLY,
        &[("%once: f32x4 = matmul %u, %a", "%column = extract %u [0]\n%once: f32x4 = matmul %u, %column")],
    );
    link(options, &uniform).assert(|passed| is_added(passed) && passed.consumer_has("flat"));
}

#[test]
fn a_hoisted_uniform_value_fills_a_gap_if_no_location_gets_higher() {
    let work = "%u = load @u\n%square = fmul %u, %u\n%work = fmul %square, %square\nforeign %work [1, known side_effect]\n%c = load @c";
    let with_work = |text: &str| changed(text, &[("in @c", "uniform @u: f32\nin @c"), ("%c = load @c", work)]);
    let options = "move_code:shared_resources:price=arithmetic=100";
    link(options, &with_work(&passing(&["c: f32 location=0"])))
        .assert(|passed| shares_a_slot(passed) && !passed.consumer_has("fmul"));
    let crowded = changed(&passing(&[&AROUND_A_HELD_SLOT[..], &["c: f32 location=3"]].concat()), &[INDEX_A]);
    link(options, &with_work(&crowded)).assert(|passed| !passed.fates("a").contains(&"moved"));
}

#[test]
fn without_packing_a_vector_keeps_its_start() {
    let text = writer("vertex", &["a: f32 location=0", "v: f32x2 location=1"])
        + &reader("fragment", &["a: f32 location=0 flat", "b: f32 location=1 component=1"]);
    link("pack=false", &text).assert(|passed| !passed.producer_has("component"));
}

#[test]
fn members_match_by_location_in_whatever_order_they_are_declared() {
    let text = passing(&["a: $S"]);
    let (x, y) = ("x: f32 location=0\n", "y: f32 location=1\n");
    let declared = [
        ("out @a", &format!("block $S {{\n{x}{y}}}\nout @a")[..]),
        ("in @a", &format!("block $S {{\n{y}{x}}}\nin @a")),
    ];
    let values = "%x = access @a, 0\nstore %x, 1.0\n%y = access @a, 1\nstore %y, 2.0";
    let text = changed(&text, &[declared[0], declared[1], ("store @a, %a", values)]);
    // The second link shows what the first has connected.
    run("link_pipeline:propagate=false:pack=false,link_pipeline", &text)
        .assert(|passed| passed.consumer_has("construct 2.0, 1.0"));
}

/// Keeps the output `a` where it is, and of its type.
const CAPTURE_A: (&str, &str) = ("out @a: i32", "out @a: i32 is_xfb");

#[test]
fn a_value_is_cast_to_the_kind_of_a_fixed_mate_only_if_that_keeps_its_bits() {
    let text = changed(&passing(&["a: i32 location=0 flat", "b: f32 location=1 flat"]), &[CAPTURE_A]);
    let interpolated = "%point: f32x2 = barycentric [smooth, center]
        %a: i32 = load_interpolated 0, %point [location=0 smooth]";
    assert_stopped_by(
        LINK,
        &text,
        shares_a_slot,
        &[
            &[("a: i32", "a: f32"), ("b: f32", "b: i32")],
            &[("flat", "flat mediump")],
            &[("in @a: i32 location=0 flat", ""), ("%a = load @a", interpolated), ("flat", "smooth")],
        ],
    );
}

#[test]
fn a_load_keeps_its_medium_precision_when_its_input_is_split() {
    let text = passing(&["a: f32x3 location=0", "b: f32x2 location=1", "c: f32x3 location=2"]);
    link("", &changed(&text, &[("load @b", "load @b relaxed")]))
        .assert(|passed| passed.slots() == 2 && passed.consumer_has("relaxed"));
}

#[test]
fn an_emitted_uniform_value_fills_a_gap_only_if_every_vertex_must_have_it() {
    let emitted = [("vertex", GEOMETRY), ("store @b, %b", "store @b, %b\nemit_vertex [0]")];
    let text = changed(&beside_a_uniform("noperspective", "smooth"), &emitted);
    assert_stopped_by(&with_packing("exact_constant_interpolation"), &text, shares_a_slot, &[&[("smooth", "flat")]]);
}
