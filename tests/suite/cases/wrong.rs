//! Awkward but legal pipelines that a linker can easily break.

use super::{link, link_adding, link_text, text_of, Linked};
use crate::spirv::tools::{assert_has, assert_lacks, lines};

fn case(name: &str) -> Linked {
    link(&format!("wrong/{name}"))
}

/// Checks that some varyings travel, whatever their moving would save.
#[track_caller]
fn assert_stay(name: &str, varyings: &[&str]) {
    for costs in ["--costs desktop --extra-slots 4", "--costs slots"] {
        link_adding(&format!("wrong/{name}"), costs).assert_travel(varyings);
    }
}

#[test]
fn every_uniform_that_moves_is_declared() {
    for (name, varying, members) in
        [("push_after_array", "t", ["\"w\"", "\"k\""]), ("ubo_scalar", "b", ["\"n\"", "\"eye\""])]
    {
        let linked = case(name);
        assert_eq!(linked.fates(varying), ["uniform"], "{}", linked.report);
        assert_has(&linked.code("frag"), &members);
        assert_lacks(&linked.code("frag"), &["%float_0 "]);
    }
}

#[test]
fn what_cannot_be_written_elsewhere_stays() {
    assert_stay("long_dot", &["a"]);
    assert_eq!(lines(&case("rounding16").code("vert"), &["FPRoundingMode RTZ"]), 2);
    assert_lacks(&case("nocontraction").code("vert"), &["NoContraction"]);
}

#[test]
fn a_divisor_stays_whole() {
    assert_stay("srem_zero", &["n"]);
}

#[test]
fn guarded_work_stays_behind_its_guard() {
    assert_lacks(&case("hoist_div").code("vert"), &["OpSDiv"]);
    assert_lacks(&case("hoist_unbound").code("vert"), &["Binding"]);
}

#[test]
fn a_volatile_read_and_its_loop_stay() {
    assert!(case("volatile_image").is_unchanged("frag"));
}

#[test]
fn a_test_for_nan_stays_where_nan_is_preserved() {
    let linked = case("infnan");
    linked.assert_travel(&["h"]);
    assert_lacks(&linked.code("frag"), &["OpIsNan"]);
}

#[test]
fn a_subgroup_operation_keeps_the_branches_ahead_of_it() {
    assert!(case("waterfall").is_unchanged("frag"));
}

#[test]
fn an_abort_ends_its_block() {
    assert_has(&case("abort").code("frag"), &["OpAbortKHR"]);
}

#[test]
fn new_stores_stay_on_their_side_of_calls_and_barriers() {
    for (name, stage, divider, after) in
        [("tesc_call_order", "tesc", "OpFunctionCall", 0), ("mesh_barrier", "mesh", "OpControlBarrier", 1)]
    {
        let linked = case(name);
        assert!(linked.fates("y").contains(&"rebuilt"), "{}", linked.report);
        let code = linked.code(stage);
        let main = code.split("OpFunctionEnd").next().unwrap();
        let (first, second) = main.split_once(divider).unwrap();
        // Each part stores the varying's old value, and then its new one.
        let accesses = [first, second].map(|part| lines(part, &["OpAccessChain", "%x "]));
        assert_eq!(accesses, [2, 2 * after], "{code}");
    }
}

#[test]
fn a_mesh_shader_gets_no_store_to_part_of_a_vector() {
    for options in ["", "--no-pack", "--portable"] {
        assert_lacks(&link_adding("wrong/mesh_partial_store", options).code("mesh"), &["%_ptr_Output_float "]);
        assert_lacks(&link_adding("wrong/mesh_joined_scalars", options).code("mesh"), &["%v2float"]);
    }
}

#[test]
fn push_constants_that_may_differ_are_not_taken_for_one() {
    assert_stay("bank", &["a"]);
    assert_stay("untyped_push", &["a"]);
}

#[test]
fn an_input_that_is_interpolated_by_hand_stays_a_float() {
    let code = case("interpolate_convergent").code("frag");
    assert_eq!(lines(&code, &["%float", "InterpolateAtCentroid %k"]), 1, "{code}");
    assert_lacks(&code, &["OpDecorate %k Flat"]);
}

#[test]
fn per_primitive_inputs_share_a_slot_only_with_their_like() {
    assert_lacks(&case("perprim_flat").code("frag"), &["Component"]);
    let linked = case("per_primitive");
    assert_lacks(&linked.code("frag"), &["Component"]);
    assert_has(&linked.report, &["warning: `facet` is per-primitive in only one"]);
}

#[test]
fn the_highest_location_does_not_grow() {
    let linked = case("location_grows");
    assert!(linked.is_unchanged("vert") && linked.is_unchanged("frag"), "{}", linked.report);
}

#[test]
fn nothing_is_rounded_differently_ahead_of_what_magnifies_that() {
    assert_stay("hash_floor", &["uv"]);
    assert_stay("near_equal", &["delta"]);
    assert_stay("camera_relative", &["rel"]);
    assert_stay("hoist_div_zero", &["d", "e"]);
}

#[test]
fn a_long_chain_of_blends_links() {
    assert_stay("mix_chain_hang", &["x", "y"]);
}

/// Links a case with some of its text replaced.
#[track_caller]
fn variant(name: &str, changes: &[(&str, &str)]) -> Linked {
    link_text(&changes.iter().fold(text_of(&format!("wrong/{name}")), |text, (old, new)| {
        assert_has(&text, &[old]);
        text.replace(old, new)
    }))
}

#[test]
fn a_part_of_an_array_of_blocks_takes_no_qualifier_from_its_first_member() {
    for (qualifier, decoration) in [("flat", "Flat"), ("centroid", "Centroid")] {
        let linked = variant("block_array_flat", &[("flat float", &format!("{qualifier} float"))]);
        let code = linked.code("frag");
        assert_eq!(linked.slots(), 4);
        assert_eq!([lines(&code, &["OpMemberDecorate", decoration]), lines(&code, &[decoration])], [1, 1], "{code}");
    }
}

#[test]
fn no_vertex_is_read_from_an_array_that_lacks_it() {
    case("duplicate_short_array").assert_travel(&["a", "b"]);
    let joined = variant(
        "duplicate_short_array",
        &[
            ("// link:", "// link: --portable"),
            ("vec4 a", "vec2 a"),
            ("vec4 b", "vec2 b"),
            ("a = A; b = A;", "a = A.xy; b = B.xy;"),
            ("a[0] + b[2]", "vec4(a[0], b[2])"),
        ],
    );
    assert_has(&joined.code("frag"), &["OpVariable %_ptr_Input__arr_v4float_uint_3 Input"]);
}

#[test]
fn a_computed_vertex_is_read_only_behind_its_guard() {
    let linked = case("guarded_vertex_index");
    assert!(linked.fates("b").contains(&"rebuilt"), "{}", linked.report);
    let code = linked.code("geom");
    assert_lacks(code.split("OpBranchConditional").next().unwrap(), &["OpAccessChain %_ptr_Input"]);
}

#[test]
fn a_constant_stands_only_for_scalars_of_its_width() {
    assert_lacks(&case("indexed_constant_width").code("frag"), &["OpConstant %half"]);
}

#[test]
fn bits_that_are_cast_travel_at_full_precision() {
    for options in ["", "--portable"] {
        let linked = link_adding("wrong/mediump_cast", options);
        assert_eq!(linked.slots(), 1);
        for code in ["vert", "frag"].map(|stage| linked.code(stage)) {
            let unsigned = code.lines().filter(|line| line.contains("uint ")).filter_map(|line| line.split_once(" = "));
            unsigned.for_each(|(id, _)| assert_lacks(&code, &[&format!("OpDecorate {id} RelaxedPrecision")]));
        }
    }
}

#[test]
fn a_value_that_passed_through_medium_precision_stands_for_no_other() {
    case("mediump_copy_duplicate").assert_travel(&["a", "b"]);
    case("mediump_phi_duplicate").assert_travel(&["a", "b"]);
    let through_member = "S s; s.m = A.x; a = s.m;";
    for way in [through_member, "a = narrowed(A.x);", "S s = S(A.x); a = s.m;"] {
        let function = ("struct S", "mediump float narrowed(float x) { return x; } struct S");
        variant("mediump_member_duplicate", &[(through_member, way), function]).assert_travel(&["a", "b"]);
    }
}

#[test]
fn a_uniform_is_not_read_at_a_lower_precision() {
    assert_stay("mediump_uniform_member", &["origin"]);
    assert_stay("mediump_flat_uniform", &["t"]);
    assert_eq!(
        variant("mediump_uniform_member", &[("{ vec4 origin", "{ highp vec4 origin")]).fates("origin"),
        ["uniform"]
    );
}

#[test]
fn a_uniform_is_not_read_from_an_array_that_may_be_shorter() {
    assert_stay("spec_length_uniform", &["v"]);
    assert_eq!(link_adding("wrong/spec_length_uniform", "--freeze-spec").fates("v"), ["uniform"]);
}

#[test]
fn a_stage_uses_one_block_of_push_constants() {
    assert_stay("two_push_blocks", &["v"]);
}

#[test]
fn a_mesh_shader_may_list_more_corners_than_vertices() {
    assert_eq!(case("nv_primitive_indices").slots(), 1);
}

#[test]
fn nothing_goes_beside_a_member_of_a_struct() {
    assert_eq!(case("fill_beside_struct").slots(), 5);
    let captured = ("layout(location=0) out Bk", "layout(location=0, xfb_buffer=0) out Bk");
    let member =
        ("{ flat float a; vec2 b; } x[2]; layout", "{ layout(xfb_offset=0) flat float a; vec2 b; } x[2]; layout");
    assert_eq!(variant("fill_beside_struct", &[captured, member]).slots(), 5);
}
