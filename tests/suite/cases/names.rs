//! Matching by semantic or name, and the warnings where locations say otherwise.

use super::{link_text, text_with_only, try_link, Linked};
use crate::spirv::tools::{assert_has, assert_lacks};

/// Without packing, so that each input has the location that its output began with.
const BY_NAME: &str = "--match name --no-pack --no-propagate";

/// A pipeline whose vertex shader has these outputs and statements, and whose fragment shader has these
/// inputs and this colour.
fn glsl(options: &str, (outputs, statements): (&str, &str), (inputs, colour): (&str, &str)) -> Result<Linked, String> {
    try_link(&format!(
        "// link: {options}\n// compile: -V --aml\n\
         //--- a.vert\n#version 450\nin vec4 p; {outputs}\nvoid main() {{ {statements} gl_Position = p; }}\n\
         //--- a.frag\n#version 450\n{inputs} out vec4 colour;\nvoid main() {{ colour = vec4({colour}); }}\n"
    ))
}

#[test]
fn names_decide() {
    let linked = link_text(&text_with_only("names/name_order", BY_NAME));
    assert_has(&linked.code("frag"), &["%lightUv_x Location 0", "%albedoUv Location 1"]);
    assert_has(&linked.code("vert"), &["%lightUv_x Location 0", "%albedoUv Location 1"]);
    assert_lacks(&linked.report, &["warning"]);
}

#[test]
fn semantics_decide() {
    let linked = super::link("names/semantic_order");
    assert_eq!(linked.fates("@entryPointOutput"), ["removed", "moved"]);
    assert_has(&linked.code("vert"), &["%_entryPointOutput_facing Location 0"]);
}

#[test]
fn semantics_come_before_names_and_are_read_as_direct3d_does() {
    let linked = link_text(&format!(
        "// link: {BY_NAME}\n// compile: -V -fhlsl_functionality1\n//--- a.vert.hlsl
        struct P {{ float4 clip : SV_Position; float4 a : COLOR; float4 b[2] : TEXCOORD2; }};
        P main(float4 p : POSITION) {{ P o; o.clip = p; o.a = p; o.b[0] = -p; o.b[1] = p * p; return o; }}
        //--- a.frag.hlsl
        float4 main(float4 a : TEXCOORD3, float4 b : color0) : SV_Target {{ return a * b; }}"
    ));
    assert_has(&linked.code("frag"), &["%a Location 2", "%b Location 0"]);
}

#[test]
fn blocks_go_by_their_own_names() {
    let outputs = "out A { vec4 x; } first; out B { vec4 x; vec4 y; } second; out vec4 outFog;";
    let statements = "first.x = p; second.x = -p; second.y = p * p; outFog = sin(p);";
    let inputs = "in vec4 inFog; in vec4 spare; in B { vec4 x; vec4 y; } first; in A { vec4 x; } second;";
    let linked = glsl(BY_NAME, (outputs, statements), (inputs, "first.x * first.y + second.x * inFog")).unwrap();
    assert_has(&linked.code("frag"), &["%second Location 0", "%first Location 1", "%inFog Location 3"]);
    assert_lacks(&linked.code("frag"), &["spare"]);
}

#[test]
fn what_cannot_be_matched_is_an_error() {
    let refusal = |producer, consumer| glsl(BY_NAME, producer, consumer).err().unwrap();
    assert_has(&refusal(("out vec4 a;", "a = p;"), ("in vec4 b;", "b")), &["input `b`", "no one output of that"]);
    assert_has(&refusal(("out vec4 a;", "a = p;"), ("flat in ivec4 a;", "a")), &["is i32", "is f32"]);
    let block = ("out B { vec4 x; vec4 y; } b;", "b.x = p; b.y = -p;");
    assert_has(&refusal(block, ("in B { vec4 y; vec4 x; } b;", "b.x * b.y")), &["cannot be moved to match"]);
    let short = ("out vec4 a[1]; out vec4 b;", "a[0] = p; b = -p;");
    assert_has(&refusal(short, ("in vec4 a[2]; in vec4 b;", "a[0] * b")), &["overlaps"]);

    let stray = glsl("--match name --allow-mismatch", block, ("in B { vec4 x; vec4 w; } b;", "b.x * b.w"));
    assert_has(&stray.err().unwrap(), &["b.w", "has no partner, and cannot be moved away"]);
    let lenient = glsl("--match name --allow-mismatch", ("out vec4 a;", "a = p;"), ("in vec4 b;", "b")).unwrap();
    assert_has(&lenient.report, &["0 after", "never writes"]);
}

#[test]
fn crossed_locations_are_reported() {
    let report = |name| link_text(&text_with_only(name, "")).report;
    assert_has(&report("names/name_order"), &["crossed", "`albedoUv` at location 0", "is fed from", "`lightUv`"]);
    assert_has(&report("names/semantic_order"), &["crossed", "(NORMAL0) is fed from", "(COLOR0), not from"]);

    let other_names = glsl("", ("out vec4 a; out vec4 b;", "a = p; b = -p;"), ("in vec4 c; in vec4 d;", "c * d"));
    assert_lacks(&other_names.unwrap().report, &["warning"]);
    let unread = glsl("", ("out vec4 a; out vec4 b;", "a = p; b = -p;"), ("in vec4 b; in vec4 a;", "1"));
    assert_lacks(&unread.unwrap().report, &["warning"]);
}
