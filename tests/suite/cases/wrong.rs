//! Awkward but legal pipelines that a linker can easily break.

use super::{link, link_adding, Linked};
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
