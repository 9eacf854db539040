//! Which of another stage's uniforms a stage may read.

use super::{assert_moves, pipeline, BUFFER, NOTHING, SEND, USE};

const PUSHED: &str = "block $U { k: f32 offset=16 }\npush_constant @u: $U";

#[test]
fn a_buffer_needs_a_binding_that_the_layout_shows_to_that_stage() {
    let text = pipeline("visible=fragment/0/0", [BUFFER, SEND], NOTHING);
    let unbound = [("visible=fragment/0/0", "shared_resources"), (" binding=0", "")];
    assert_moves(&text, &[&[]], &[&[("fragment/0/0", "vertex/0/0")], &unbound]);
}

#[test]
fn a_buffer_that_is_only_declared_may_be_hidden_from_its_stage() {
    let own = "block $U { j: f32 offset=0 }\nuniform_buffer @own: $U binding=0\nuniform_buffer @other: $U binding=1";
    let text = pipeline("", [BUFFER, SEND], [own, USE]);
    let (same_member, unread) = (("j: f32 offset=0", "k: f32 offset=16"), ("access @own", "access @other"));
    assert_moves(&text, &[&[], &[same_member]], &[&[unread], &[unread, same_member]]);
}

#[test]
fn a_stage_is_known_to_see_only_the_push_constants_that_it_reads() {
    let own = "block $Own { j: f32 offset=0, k: f32 offset=16 }\npush_constant @own: $Own";
    let text = pipeline("", [PUSHED, SEND], [own, USE]);
    let whole = [("%q = access @own, 0\n%w = load %q", "%w = load @own")];
    assert_moves(&text, &[&[("@own, 0", "@own, 1")], &whole], &[&[], &[(", k: f32 offset=16", "")]]);
}

#[test]
fn an_unused_block_of_push_constants_comes_into_use_only_within_a_known_range() {
    let source = "block $U { k: f32 offset=16, l: f32 offset=32 }\npush_constant @u: $U";
    let own = "block $Own { j: f32 offset=20 }\npush_constant @own: $Own";
    let text = pipeline("shared_resources", [source, SEND], [own, ""]);
    assert_moves(
        &text,
        &[&[], &[("shared_resources", "visible=fragment/push/16/8")]],
        &[&[("offset=20", "offset=12")], &[("shared_resources", "visible=fragment/push/16/4")]],
    );
}

#[test]
fn a_range_of_push_constants_must_hold_the_whole_member() {
    for (member, path, size) in [
        ("[f32; 3 stride=16]", "0", 48),
        ("f32x2x3 matrix_stride=16", "0, 0", 48),
        ("f32x2x3 matrix_stride=16 row_major", "0, 0", 32),
        ("$Pair", "0", 12),
    ] {
        let source = format!(
            "struct $Pair {{ a: f32 offset=0, b: f32 offset=8 }}
            block $U {{ k: {member} offset=0 }}\npush_constant @u: $U"
        );
        let code = format!("%p = access @u, 0, {path}\n%v = load %p");
        let [whole, short] = [size, size - 4].map(|size| format!("visible=fragment/push/0/{size}"));
        assert_moves(&pipeline(&whole, [&source, &code], NOTHING), &[&[]], &[&[(&whole, &short)]]);
    }
}

#[test]
fn a_portable_result_takes_a_block_of_push_constants_whole_or_not_at_all() {
    let text = pipeline("portable:shared_resources", [PUSHED, SEND], NOTHING);
    assert_moves(
        &text,
        &[&[]],
        &[&[("shared_resources", "visible=fragment/push/16/4")], &[("offset=16", "offset=16, h: f16 offset=20")]],
    );
}

#[test]
fn blocks_at_one_binding_differ_only_if_both_have_names() {
    let own = "block $Own { k: f32 offset=16 }\nuniform_buffer @own: $Own binding=0";
    let text = pipeline("target=opengl", [BUFFER, SEND], [own, USE]);
    assert_moves(
        &text,
        &[&[("$Own", "$0")], &[("$U", "$0")], &[("@own: $Own", "@own: $Own block=U")]],
        &[&[], &[("@own: $Own", "@own: $Own block=Other"), ("$Own", "$U")]],
    );
}

#[test]
fn default_block_uniforms_are_one_by_location_or_else_by_name() {
    let own = ["uniform @own: f32", "%w = load @own\nforeign %w [2, known side_effect]"];
    let text = pipeline("", ["uniform @u: f32", "%v = load @u"], own);
    let (located, same_name) = (("@u: f32", "@u: f32 location=1"), ("@own", "@u"));
    let (here, elsewhere) = (("@own: f32", "@own: f32 location=1"), ("@own: f32", "@own: f32 location=2"));
    assert_moves(
        &text,
        &[&[same_name], &[located, here], &[located, here, ("@u", "@0")]],
        &[&[], &[located, elsewhere], &[located, elsewhere, same_name], &[same_name, ("@u", "@0")]],
    );
}

#[test]
fn members_without_offsets_are_one_by_name() {
    let source = "struct $S { k: f32 }\nuniform @u: $S location=0";
    let text = pipeline("", [source, SEND], ["struct $Own { j: f32 }\nuniform @own: $Own location=0", USE]);
    assert_moves(&text, &[&[("j:", "k:")]], &[&[], &[("j:", "\"\":"), ("k:", "\"\":")]]);
}

#[test]
fn a_stages_own_declaration_serves_only_if_it_has_the_same_scalar_in_the_same_place() {
    let source = "block $U { k: [f32x2; 3 stride=16] offset=0 }\nuniform_buffer @u: $U binding=0";
    let own = "block $U { j: [f32x2; 3 stride=16] offset=0 }\nuniform_buffer @own: $U binding=0";
    let text = pipeline("", [source, "%p = access @u, 0, 2, 1\n%v = load %p"], [own, USE]);
    let retyped = |ty| [("j: [f32x2; 3 stride=16]", ty)];
    assert_moves(
        &text,
        &[&[], &retyped("j: [f32x4; 4 stride=16]")],
        &[
            &retyped("j: [i32x2; 3 stride=16]"),
            &retyped("j: [f32x2; 3 stride=32]"),
            &retyped("j: [f32x2; 2 stride=16]"),
        ],
    );
}
