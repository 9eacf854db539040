//! Accesses that must happen, however a module says so.

use super::tools::*;
use super::{vertex_assembly, READS_SECOND};

const MODEL: &str = "#pragma use_vulkan_memory_model\n#extension GL_KHR_memory_scope_semantics : require\n";

/// How many instructions with these parts are left of a fragment shader that uses no result of theirs.
fn left(source: &str, parts: &[&str]) -> usize {
    let [_, fragment] = link([&compile_latest("vert", "void main() {}"), &compile_latest("frag", source)]);
    lines(&fragment, parts)
}

#[test]
fn an_image_read_stays_only_if_it_is_volatile() {
    for model in ["", MODEL] {
        let source = |qualifier: &str, body: &str| {
            format!(
                "{model}#extension GL_ARB_sparse_texture2 : require
                layout(binding = 0, r32ui) {qualifier} uniform uimage2D flags[2];
                layout(binding = 1, r32ui) uniform uimage2D plain;
                {body}"
            )
        };
        let spin = "void main() { while (imageLoad(flags[1], ivec2(0)).x == 0u) {} imageLoad(plain, ivec2(0)); }";
        assert_eq!(left(&source("volatile", spin), &["OpImageRead"]), 1);
        assert_eq!(left(&source("", spin), &["OpImageRead"]), 0);
        let sparse = "void main() { uvec4 texel; sparseImageLoadARB(flags[0], ivec2(0), texel); }";
        assert_eq!(left(&source("volatile", sparse), &["OpImageSparseRead"]), 1);
    }
}

#[test]
fn a_volatile_image_is_followed_into_a_function() {
    let source = "#extension GL_EXT_shader_image_load_formatted : require
        layout(binding = 0) volatile uniform uimage2D flag;
        void poll(volatile uimage2D image) { imageLoad(image, ivec2(0)); }
        void main() { poll(flag); }";
    assert_eq!(left(source, &["OpImageRead"]), 1);
}

#[test]
fn a_volatile_member_counts_at_any_depth() {
    let source = "struct Inner { uint flag; }; layout(binding = 0) buffer B { Inner inner[2]; };
        void main() { uint unused = inner[1].flag; }";
    let nested = ("OpMemberDecorate %Inner 0 ", "OpMemberDecorate %Inner 0 Volatile\nOpMemberDecorate %Inner 0 ");
    let [fragment] = link([&rewritten(&compile_latest("frag", source), &[nested])]);
    assert_eq!(lines(&fragment, &["OpLoad"]), 1);
}

#[test]
fn a_read_that_makes_memory_visible_stays() {
    let source = format!(
        "{MODEL} layout(binding = 0) coherent buffer B {{ uint flag; }};
        layout(binding = 1, r32ui) coherent uniform uimage2D image;
        void main() {{ uint unused = flag; imageLoad(image, ivec2(0)); }}"
    );
    assert_eq!(left(&source, &["Visible"]), 2);
}

#[test]
fn either_mask_of_a_copy_can_be_volatile() {
    let declarations = "%30 = OpTypePointer Private %4\n%31 = OpVariable %30 Private";
    for (masks, kept) in [("None Volatile", 1), ("Aligned 4 Volatile", 1), ("Volatile None", 1), ("None None", 0)] {
        let text = vertex_assembly("", "", declarations, &format!("OpCopyMemory %31 %22 {masks}"));
        let [vertex] = link([&assemble_valid(&text.replace("%21 %22", "%21 %22 %31"))]);
        assert_eq!(lines(&vertex, &["OpCopyMemory"]), kept, "{masks}");
    }
}

#[test]
fn a_volatile_access_of_a_varying_is_neither_removed_nor_folded() {
    let vertex = assemble_valid(&vertex_assembly("", "", "", "OpStore %20 %11 Volatile\nOpStore %21 %8"));
    let fragment = rewritten(&compile_latest("frag", READS_SECOND), &[("%float %second", "%float %second Volatile")]);
    let [vertex, fragment] = link([&vertex, &fragment]);
    assert_eq!((lines(&vertex, &["OpStore", "Volatile"]), lines(&fragment, &["OpLoad", "Volatile"])), (1, 1));
    assert_lacks(&fragment, &["%float_0_5"]);
}

#[test]
fn a_volatile_uniform_is_not_read_again_by_another_stage() {
    let vertex = "layout(binding = 0) uniform U { float k; }; layout(location = 1) out float second;
        void main() { second = k; }";
    let vertex = compile_latest("vert", vertex);
    let text = disassemble(&vertex);
    let load = text.lines().find(|line| line.contains("OpLoad")).unwrap();
    let shared = options(|options| options.shared_resources = true);
    for (operand, copies) in [("", 1), ("Volatile", 0)] {
        let vertex = rewritten(&vertex, &[(load, &format!("{load} {operand}"))]);
        let [_, fragment] = link_with([&vertex, &compile_latest("frag", READS_SECOND)], &[], &shared);
        assert_eq!(lines(&fragment, &["OpVariable", "Uniform"]), copies);
    }
}
