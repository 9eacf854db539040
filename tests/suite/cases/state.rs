//! What pipeline state and kept stages let go, and what they must not.

use super::{link, link_text, Linked};
use crate::spirv::tools::{assert_has, assert_lacks, lines};

/// Links GLSL sources, each given with its stage.
#[track_caller]
fn link_glsl(options: &str, sources: &[(&str, &str)]) -> Linked {
    let file = |(stage, source): &(&str, &str)| format!("//--- a.{stage}\n#version 460\n{source}\n");
    link_text(&format!("// link: {options}\n{}", sources.iter().map(file).collect::<String>()))
}

/// A vertex shader with the varyings `a` to `d`, and these further statements.
fn vertex(more: &str) -> String {
    format!(
        "#extension GL_ARB_shader_viewport_layer_array : require
        layout(location = 0) in vec4 p;
        layout(location = 0) out float a; layout(location = 1) out float b;
        layout(location = 2) out float c; layout(location = 3) out float d;
        void main() {{ gl_Position = p; a = sin(p.x); b = cos(p.y); c = tan(p.z); d = exp(p.w); {more} }}"
    )
}

const INPUTS: &str = "layout(location = 0) in float a; layout(location = 1) in float b;
    layout(location = 2) in float c; layout(location = 3) in float d;";
const COLOUR: &str = "layout(location = 0) out vec4 colour;";
const BLANK: (&str, &str) = ("frag", "void main() {}");

/// Which of `a` to `d` still travel to a fragment shader.
#[track_caller]
fn survivors(options: &str, fragment: &str) -> String {
    let linked = link_glsl(options, &[("vert", &vertex("")), ("frag", &format!("{INPUTS} {fragment}"))]);
    ["a", "b", "c", "d"].into_iter().filter(|name| linked.fates(name) != ["removed"]).collect()
}

#[test]
fn absent_attachments_take_their_varyings_along() {
    let linked = link("state/attachments");
    assert_has(&linked.report, &["5 slots before, 2 after", "unused attribute nrm"]);
    assert_lacks(&linked.code("vert"), &["InverseSqrt", "OpCapability ClipDistance"]);
    assert_lacks(&linked.code("frag"), &["%normal", "%position"]);
}

#[test]
fn constant_built_ins_reach_the_fragment_shader() {
    let linked = link("state/constant_built_ins");
    assert_lacks(&linked.code("frag"), &["BuiltIn", "OpLoad"]);
    let geometry = linked.code("geom");
    assert_has(&geometry, &["OpStore %gl_Layer %int_2"]);
    assert_lacks(&geometry, &["PrimitiveId"]);
    assert_eq!(lines(&geometry, &["OpAccessChain %_ptr_Output"]), 1, "only the position is left of the block");
}

#[test]
fn a_depth_pass_keeps_only_the_position() {
    let linked = link("state/depth_only");
    assert_has(&linked.report, &["(no stage): 1 slot before, 0 after", "no fragment shader runs", "attribute bent"]);
    assert_lacks(&linked.report, &["fragment:"]);
    assert_lacks(&linked.code("vert"), &["worldNormal", "Normalize"]);
}

#[test]
fn alpha_stays_for_whatever_may_read_it() {
    let fragment = format!("{COLOUR} void main() {{ colour = vec4(a, b, c, d); }}");
    for (options, expected) in [
        ("", "abcd"),
        ("--color-mask 1=none", "abcd"),
        ("--color-mask 0=rg", "abd"),
        ("--color-mask 0=rg --no-alpha-to-coverage", "abd"),
        ("--color-mask 0=rg --blend 0=none", "abd"),
        ("--color-mask 0=rg --blend 0=none --no-alpha-to-coverage", "ab"),
        ("--color-mask 0=r --blend 0=unknown --no-alpha-to-coverage", "abcd"),
        ("--color-mask 0=none", "d"),
        ("--no-other-attachments", "d"),
        ("--color-mask 0=none --no-alpha-to-coverage", ""),
        ("--color-mask 0=none --no-alpha-to-coverage --keep frag", "abcd"),
    ] {
        assert_eq!(survivors(options, &fragment), expected, "{options}");
    }
}

#[test]
fn a_second_source_stays_for_blending_that_may_read_it() {
    let fragment = format!(
        "{COLOUR} layout(location = 0, index = 1) out vec4 second;
        void main() {{ colour = vec4(a); second = vec4(b, c, c, d); }}"
    );
    for (options, expected) in [
        ("--color-mask 0=rgba --color-mask 1=none", "abcd"),
        ("--color-mask 0=r", "abd"),
        ("--blend 0=alpha", "a"),
        ("--color-mask 0=none", "a"),
    ] {
        assert_eq!(survivors(options, &fragment), expected, "{options}");
    }
}

#[test]
fn depth_coverage_and_effects_need_no_attachment() {
    let options = "--no-other-attachments --no-alpha-to-coverage";
    for (declarations, body, expected) in [
        ("", "colour = vec4(a, b, c, d); gl_FragDepth = colour.y;", "b"),
        ("", "colour = vec4(a); gl_SampleMask[0] = int(b); if (c < 0.0) discard;", "bc"),
        ("layout(binding = 0) buffer B { float x; };", "colour = vec4(a); x = d;", "d"),
    ] {
        assert_eq!(
            survivors(options, &format!("{COLOUR} {declarations} void main() {{ {body} }}")),
            expected,
            "{body}"
        );
    }
    let stencil = format!("{INPUTS} void main() {{ gl_FragStencilRefARB = int(a); }}");
    let fragment = format!("#extension GL_ARB_shader_stencil_export : require\n{stencil}");
    link_glsl(options, &[("vert", &vertex("")), ("frag", &fragment)]).assert_travel(&["a"]);
}

#[test]
fn an_array_of_colours_loses_only_its_dead_elements() {
    let direct = "layout(location = 1) out float o[3]; void main() { o[0] = a; o[1] = b; o[2] = c; }";
    assert_eq!(survivors("--color-mask 2=none", direct), "ac");
    let indexed = "layout(location = 1) out float o[3]; void main() { o[int(a)] = b; }";
    assert_eq!(survivors("--color-mask 1=none,2=none", indexed), "ab");
    assert_eq!(survivors("--no-other-attachments", indexed), "");
}

#[test]
fn the_point_size_stays_if_points_may_be_drawn() {
    let size = "gl_PointSize = inversesqrt(gl_Position.x);";
    let stays = |options: &str, stages: &[(&str, &str)]| {
        link_glsl(options, &[stages, &[BLANK]].concat()).code(stages[stages.len() - 1].0).contains("InverseSqrt")
    };
    for (options, expected) in [
        ("", true),
        ("--topology points", true),
        ("--polygon-mode fill", true),
        ("--topology triangles --polygon-mode point", true),
        ("--topology triangles --polygon-mode unknown", true),
        ("--topology triangles --keep vert", true),
        ("--topology triangles", false),
        ("--topology triangles --polygon-mode line", false),
        ("--topology lines --polygon-mode point", false),
    ] {
        assert_eq!(stays(options, &[("vert", &vertex(size))]), expected, "{options}");
    }
    for (primitive, expected) in [("points", true), ("triangle_strip", false)] {
        let geometry = format!(
            "layout(triangles) in; layout({primitive}, max_vertices = 1) out;
            void main() {{ gl_Position = gl_in[0].gl_Position; {size} EmitVertex(); }}"
        );
        assert_eq!(stays("--topology triangles", &[("geom", &geometry)]), expected, "{primitive}");
    }
    let control = ("tesc", "layout(vertices = 3) out; void main() { gl_TessLevelOuter[0] = 1.0; }");
    for (modes, options, expected) in [
        ("triangles, point_mode", "--topology triangles", true),
        ("triangles", "", true),
        ("quads", "--polygon-mode fill", false),
        ("isolines", "", false),
    ] {
        let evaluation = format!("layout({modes}) in; void main() {{ gl_Position = gl_TessCoord.xyzz; {size} }}");
        assert_eq!(stays(options, &[control, ("tese", &evaluation)]), expected, "{modes}");
    }
}

#[test]
fn state_of_the_rasterizer_waits_for_the_last_stage() {
    let source = vertex("gl_PointSize = p.x; gl_Layer = 0; gl_ClipDistance[0] = 1.0;");
    assert!(link_glsl("--topology triangles", &[("vert", &source)]).is_unchanged("vert"));
}

#[test]
fn missing_components_of_a_vertex_format_are_constants() {
    let source = "layout(location = 0) in vec4 p; layout(location = 1) in ivec4 n; layout(location = 2) in dvec2 wide;
        layout(location = 0) out vec4 f; layout(location = 1) flat out ivec4 i; layout(location = 2) out float w;
        void main() { gl_Position = p; f = p; i = n; w = float(wide.y); }";
    let fragment = format!(
        "layout(location = 0) in vec4 f; layout(location = 1) flat in ivec4 i; layout(location = 2) in float w;
        {COLOUR} void main() {{ colour = f * vec4(i) * w; }}"
    );
    let linked = link_glsl("--vertex-format 0=rg,1=rgb,2=r", &[("vert", source), ("frag", &fragment)]);
    assert_has(&linked.report, &["always (0.0, 1.0)", "always 1\n"]);
    assert_eq!([linked.fates("f").len(), linked.fates("i").len()], [2, 2]);
    linked.assert_travel(&["w"]);
}

#[test]
fn distances_go_only_if_none_can_clip() {
    let has_capability = |options: &str, statements: &str, fragment: &str| {
        let code = link_glsl(options, &[("vert", &vertex(statements)), ("frag", fragment)]).code("vert");
        ["Clip", "Cull"].into_iter().filter(|kind| code.contains(&format!("Capability {kind}"))).collect::<String>()
    };
    let (both, reads) = (
        "gl_ClipDistance[0] = 0.0; gl_CullDistance[0] = 2.0;",
        format!("{COLOUR} void main() {{ colour = vec4(gl_ClipDistance[0]); }}"),
    );
    for (options, statements, fragment, expected) in [
        ("", both, BLANK.1, ""),
        ("", both, &reads, ""),
        ("--keep frag", both, &reads, "ClipCull"),
        ("--target opengl", both, BLANK.1, "ClipCull"),
        ("", "gl_ClipDistance[0] = p.x; gl_CullDistance[0] = 2.0;", BLANK.1, "Clip"),
        ("", "gl_ClipDistance[0] = 1.0; gl_ClipDistance[1] = -1.0;", BLANK.1, "Clip"),
        ("", "gl_ClipDistance[0] = 1.0; if (p.x > 0.0) gl_ClipDistance[0] = -1.0;", BLANK.1, "Clip"),
        (
            "",
            "gl_ClipDistance[0] = -1.0; gl_Position.x = gl_ClipDistance[0]; gl_ClipDistance[0] = 1.0;",
            BLANK.1,
            "Clip",
        ),
    ] {
        assert_eq!(has_capability(options, statements, fragment), expected, "{options} {statements}");
    }
}

#[test]
fn only_the_first_layer_and_viewport_need_no_output() {
    let fragment = format!("{COLOUR} void main() {{ colour = vec4(gl_Layer, gl_ViewportIndex, 0, 0); }}");
    for (options, statements, written, read) in [
        ("", "gl_Layer = 0; gl_ViewportIndex = 0;", 0, 0),
        ("", "gl_Layer = 1;", 1, 0),
        ("", "gl_Layer = gl_InstanceIndex; gl_ViewportIndex = 0;", 1, 1),
        ("--multiview", "gl_ViewportIndex = 0;", 1, 2),
        ("--keep frag", "gl_Layer = 0;", 1, 2),
        ("--keep vert", "gl_Layer = 0;", 1, 0),
    ] {
        let linked = link_glsl(options, &[("vert", &vertex(statements)), ("frag", &fragment)]);
        let count =
            |stage| ["Layer", "Viewport"].map(|name| lines(&linked.code(stage), &["BuiltIn", name])).iter().sum();
        assert_eq!((count("vert"), count("frag")), (written, read), "{options} {statements}");
    }
}

const PASSES_ON: &str = "layout(points) in; layout(points, max_vertices = 1) out;
    layout(location = 0) in float a[]; layout(location = 1) in float b[]; layout(location = 2) in float c[];
    layout(location = 0, xfb_buffer = 0, xfb_offset = 0) out float captured; layout(location = 1) out float shaded;
    void main() { gl_Position = vec4(a[0]); captured = b[0]; shaded = c[0]; EmitVertex(); }";

#[test]
fn without_fragments_only_position_and_captures_live_through_all_stages() {
    let fragment = format!("layout(location = 1) in float shaded; {COLOUR} void main() {{ colour = vec4(shaded); }}");
    let source = vertex("");
    let stages = [("vert", &source[..]), ("geom", PASSES_ON), ("frag", &fragment)];
    for stages in [&stages[..2], &stages] {
        let linked = link_glsl("--no-fragment", stages);
        linked.assert_travel(&["a", "b", "captured"]);
        assert_eq!([linked.fates("c"), linked.fates("shaded")], [["removed"]; 2]);
        assert!(stages.len() == 2 || !linked.code("frag").contains("%shaded"));
    }
}

#[test]
fn the_neighbours_of_a_kept_stage_adapt() {
    let source = vertex("b = 0.25; c = a;");
    let fragment = format!("{INPUTS} {COLOUR} void main() {{ colour = vec4(a, b, c, 0); }}");
    let stages = [("vert", &source[..]), ("frag", &fragment)];

    let linked = link_glsl("--keep vert --move-code", &stages);
    assert!(linked.is_unchanged("vert"));
    assert_has(&linked.code("frag"), &["OpDecorate %a Location 0", "%float_0_25"]);
    assert_eq!(lines(&linked.code("frag"), &["OpVariable", "Input"]), 1);

    let linked = link_glsl("--keep frag --move-code", &stages);
    assert!(linked.is_unchanged("frag"));
    assert_has(&linked.code("vert"), &["%b Location 1", "%c Location 2", "%d Location 3", "OpStore %b", "OpStore %c"]);
    assert_lacks(&linked.code("vert"), &["Exp"]);
}

#[test]
fn a_kept_stage_in_the_middle_gets_all_that_it_reads() {
    let linked = link_glsl("--keep geom", &[("vert", &vertex("")), ("geom", PASSES_ON), BLANK]);
    assert!(linked.is_unchanged("geom"));
    assert_has(&linked.code("vert"), &["%c Location 2", "Tan"]);
    assert_eq!(linked.fates("d"), ["removed"]);
}

#[test]
fn a_kept_stage_is_not_specialized_but_its_values_count() {
    let source =
        format!("layout(constant_id = 3) const float k = 1.0;\n{}", vertex("a = k;").split_once('\n').unwrap().1);
    let fragment = format!("{INPUTS} {COLOUR} void main() {{ colour = vec4(a); }}");
    let linked = link_glsl("--keep vert --spec vert:3=0.5", &[("vert", &source), ("frag", &fragment)]);
    assert!(linked.is_unchanged("vert"));
    assert_has(&linked.code("frag"), &["%float_0_5"]);
    assert_has(&linked.report, &["must give it the same specialization"]);
}

#[test]
fn a_shader_that_reads_its_view_shows_multiview() {
    let fragment = |view| {
        format!("#extension GL_EXT_multiview : require\n{COLOUR} void main() {{ colour = vec4(gl_Layer + {view}); }}")
    };
    let code = |view| link_glsl("", &[("vert", &vertex("")), ("frag", &fragment(view))]).code("frag");
    assert_lacks(&code("1"), &["BuiltIn Layer"]);
    assert_has(&code("gl_ViewIndex"), &["BuiltIn Layer"]);
}

#[test]
fn a_distance_stays_where_its_absence_could_not_be_told() {
    let stores = |linked: Linked, stage| lines(&linked.code(stage), &["OpStore", "%float_7"]);
    let never_clips = vertex("gl_ClipDistance[0] = 7;");
    assert_eq!(stores(link_glsl("", &[("vert", &never_clips), BLANK]), "vert"), 0);
    assert_eq!(stores(link_glsl("--portable", &[("vert", &never_clips), BLANK]), "vert"), 1);
    let geometry = "layout(points) in; layout(points, max_vertices = 1) out;
        void main() { gl_Position = vec4(gl_in[0].gl_ClipDistance[0]); gl_ClipDistance[0] = 7; EmitVertex(); }";
    let clips = vertex("gl_ClipDistance[0] = p.x;");
    assert_eq!(stores(link_glsl("", &[("vert", &clips), ("geom", geometry), BLANK]), "geom"), 1);
}

#[test]
fn the_report_says_that_a_stage_is_kept() {
    let fragment = format!("{INPUTS} {COLOUR} void main() {{ colour = vec4(a, b, c, d); }}");
    let report = link_glsl("--keep frag", &[("vert", &vertex("")), ("frag", &fragment)]).report;
    assert_eq!(lines(&report, &["one of the two stages is kept"]), 4, "{report}");
}
