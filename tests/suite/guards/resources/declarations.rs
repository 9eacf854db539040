//! Which declarations and members a stage may gain, and what becomes of those that it had.

use super::{assert_moves, link, link_and_draw, pipeline, BUFFER, NOTHING, SEND, USE};
use stagelink::ir::{Mode, Origin};

const OWN: &str = "block $U { j: f32 offset=32 }\nuniform_buffer @own: $U binding=0";

#[test]
fn a_variable_is_copied_only_if_any_stage_can_declare_it() {
    let text = pipeline("shared_resources", [BUFFER, SEND], NOTHING);
    let with = |member| [("offset=16", member)];
    assert_moves(
        &text,
        &[&with("offset=16, more: [f32x4; 2 stride=16] offset=32")],
        &[
            &with("offset=16, narrow: f16 offset=32"),
            &with("offset=16, long: f32x8 offset=32"),
            &with("offset=16, specialized: [f32; spec 2 stride=16] offset=32"),
        ],
    );
    let text = pipeline("shared_resources", ["uniform @u: f32", "%v = load @u"], NOTHING);
    assert_moves(&text, &[&[]], &[&[("@u: f32", "@u: f32 init=2.0")]]);
}

#[test]
fn a_type_that_doubles_at_each_level_is_not_copied() {
    let level = |n: u32| format!("struct $S{} {{ a: $S{n} offset=0, b: $S{n} offset={} }}\n", n + 1, 16 << n);
    let levels: String = (0..12).map(level).collect();
    let source = format!("struct $S0 {{ a: f32 offset=0 }}\n{levels}{BUFFER}");
    let text = pipeline("shared_resources", [&source, SEND], NOTHING);
    let with = |member| [("k: f32 offset=16", member)];
    assert_moves(
        &text,
        &[&with("k: f32 offset=16, s: $S4 offset=32")],
        &[&with("k: f32 offset=16, s: $S12 offset=32")],
    );
}

#[test]
fn a_new_member_needs_a_common_type_and_a_place() {
    let source = "struct $S { a: f32 offset=0, b: f32 offset=4 }\nblock $U { k: $S offset=0 }\npush_constant @u: $U";
    let text = pipeline("shared_resources", [source, "%p = access @u, 0, 0\n%v = load %p"], NOTHING);
    assert_moves(&text, &[&[]], &[&[("b: f32", "b: f16")], &[("$S offset=0", "$S")]]);
}

#[test]
fn a_new_member_lies_clear_of_the_others_and_of_their_padding() {
    let own = format!("struct $S {{ d: f64x4 offset=0, f: f32 offset=32 }}\n{OWN}");
    let text = pipeline("", [BUFFER, SEND], [&own, USE]);
    let beside = |own, source| [("j: f32 offset=32", own), ("k: f32 offset=16", source)];
    assert_moves(
        &text,
        &[
            &beside("j: f32 offset=20", "k: f32 offset=16"),
            &beside("j: f32x3 offset=0", "k: f32 offset=12"),
            &beside("j: foreign(1,64) offset=8", "k: f32 offset=16"),
            &beside("j: $S offset=0", "k: f32 offset=64"),
        ],
        &[
            &beside("j: f32x4 offset=0", "k: f32 offset=12"),
            &beside("j: foreign(1,64) offset=8", "k: f32 offset=12"),
            &beside("j: $S offset=0", "k: f32 offset=48"),
        ],
    );
}

#[test]
fn a_block_that_is_used_other_than_by_member_gains_none() {
    let own = format!("{OWN}\nprivate @copy: $U");
    let text = pipeline("", [BUFFER, SEND], [&own, USE]);
    let first = |code| [("%q = access @own, 0", code)];
    assert_moves(
        &text,
        &[&[]],
        &[
            &first("%all = load @own\nforeign %all [3, known side_effect]\n%q = access @own, 0"),
            &first("foreign @own, 0 [3, known side_effect]\n%q = access @own, 0"),
            &first("%all = access @own\n%q = access %all, 0"),
            &[("%q = access @own, 0\n", ""), ("private @copy: $U", "%q = access @own, 0")],
        ],
    );
}

#[test]
fn a_block_that_gains_a_member_is_new_and_loses_only_its_own_annotations() {
    let own = "block $U origin=7 {\nj: f32 offset=32\n}\nuniform_buffer @own: $U binding=0 origin=8";
    let code = format!("{USE}\nforeign @own [3, known annotation]\nforeign %w [4, known annotation]");
    let passed = link(&pipeline("", [BUFFER, SEND], [own, &code]));
    let (text, fragment) = (passed.text(), &passed.shaders[1]);
    assert!(passed.slots() == 0 && !text.contains("[3, ") && text.contains("[4, "), "{text}");
    let (_, block) = fragment.variables_of(Mode::UniformBuffer).next().unwrap();
    assert_eq!([block.origin, fragment.types.as_struct(block.ty).unwrap().origin], [Origin::NEW; 2]);
}

#[test]
fn a_member_that_was_there_is_still_found_behind_a_new_one() {
    let members = "b: f32x2 offset=16, c: [f32x4; 4 stride=16] offset=32 }\nuniform_buffer";
    let source = format!("block $U {{ a: f32x4 offset=0, {members} @u: $U binding=0");
    let code = "%p = access @u, 0, 1\n%a = load %p\n%q = access @u, 2, 2, 3\n%c = load %q\n%v = fadd %a, %c";
    let own = format!("block $U {{ {members} @own: $U binding=0");
    assert_eq!(link_and_draw(&pipeline("", [&source, code], [&own, USE])).slots(), 0);
}

const SUM: &str = "%p = access @u, 0\n%a = load %p\n%q = access @t, 0\n%b = load %q\n%v = fadd %a, %b";

#[test]
fn of_two_views_of_one_buffer_only_one_gives_members() {
    let source = format!("{BUFFER}\nblock $T {{ l: f32 offset=20 }}\nuniform_buffer @t: $T binding=1");
    let text = pipeline("target=vulkan:shared_resources", [&source, SUM], [OWN, USE]);
    assert_moves(&text, &[&[]], &[&[("binding=1", "binding=0")]]);
}

#[test]
fn a_second_view_is_refused_for_each_of_its_members() {
    let source = "block $U { k: f32x4 offset=16 }\nuniform_buffer @u: $U binding=0
        block $T { apart: f32x4 offset=0, overlapping: f32x4 offset=16 }\nuniform_buffer @t: $T binding=0";
    let code = "%p = access @u, 0\n%a = load %p\n%q = access @t, 0\n%b = load %q\n%r = access @t, 1\n%c = load %r
        %v: f32x4x3 = construct %a, %b, %c";
    let text = pipeline("target=vulkan", [source, code], [OWN, USE]).replace("@sent: f32", "@sent: f32x4x3");
    let fragment = link(&text).shaders[1].to_string();
    assert!(fragment.contains("k: f32x4") && !fragment.contains("overlapping"), "{fragment}");
}

#[test]
fn each_buffer_counts_once_towards_the_limit() {
    let source = "block $U { k: f32 offset=0, l: f32 offset=4 }
        uniform_buffer @u: $U binding=0\nuniform_buffer @t: $U binding=1";
    let text = pipeline("shared_resources:uniform_buffers=2", [source, SUM], NOTHING);
    let one = ("uniform_buffers=2", "uniform_buffers=1");
    let pushed = [one, ("uniform_buffer @u: $U binding=0", "push_constant @u: $U")];
    assert_moves(&text, &[&[], &[one, ("@t, 0", "@u, 1")], &pushed], &[&[one]]);
}

#[test]
fn default_block_uniforms_count_by_whole_slots_with_those_that_the_stage_has() {
    let source = ["uniform @u: [f32; 3]", SEND];
    let text = pipeline("shared_resources:uniform_components=20", source, ["uniform @own: [f32; 2]", USE]);
    assert_moves(&text, &[&[]], &[&[("=20", "=19")]]);
}

#[test]
fn a_block_of_lower_precision_gains_no_member() {
    let text = pipeline("", [BUFFER, SEND], [OWN, USE]);
    assert_moves(&text, &[&[("@own: $U", "@own: $U highp")]], &[&[("@own: $U", "@own: $U mediump")]]);
}

#[test]
fn only_the_first_element_of_an_array_with_a_specialized_length_is_read() {
    let source = "block $U { k: [f32; 2 stride=16] offset=0 }\nuniform_buffer @u: $U binding=0";
    let own = source.replace("; 2", "; spec 2").replace("@u", "@own");
    let text = pipeline("shared_resources", [source, "%p = access @u, 0, 0\n%v = load %p"], [&own, ""]);
    let second = ("@u, 0, 0", "@u, 0, 1");
    assert_moves(&text, &[&[], &[second, ("spec ", "")]], &[&[second]]);
}
