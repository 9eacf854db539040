//! What decorations, modes and instructions become in the IR.

use super::tools::*;
use super::vertex_assembly;
use stagelink::ir::{Builtin, DepthLayout, InstFlags, Interpolation, Location, Mode, Primitive};
use stagelink::ir::{ShaderFlags, Spacing, SystemValue, VarFlags};

#[test]
fn fragment_inputs_are_varyings_or_system_values() {
    let shader = read(&compile_latest(
        "frag",
        "#extension GL_EXT_fragment_shader_barycentric : require
        layout(early_fragment_tests) in;
        layout(depth_greater) out float gl_FragDepth;
        layout(location = 0) pervertexEXT in float corners[];
        layout(location = 1, component = 2) noperspective centroid in mediump float soft;
        void main() { gl_FragDepth = corners[0] + soft + gl_FragCoord.x + gl_Layer + gl_PrimitiveID + gl_SampleID; }",
    ));
    let place = |name| (variable(&shader, name).mode, variable(&shader, name).io.location);
    assert_eq!(place("gl_Layer"), (Mode::Input, Location::Builtin(Builtin::Layer)));
    assert_eq!(place("gl_PrimitiveID"), (Mode::Input, Location::Builtin(Builtin::PrimitiveId)));
    assert_eq!(place("gl_FragCoord"), (Mode::SystemValue, Location::System(SystemValue::FragCoord)));
    assert_eq!(place("gl_SampleID"), (Mode::SystemValue, Location::System(SystemValue::SampleId)));
    let (corners, soft) = (variable(&shader, "corners").io, variable(&shader, "soft").io);
    assert!(corners.interpolation == Interpolation::Explicit && corners.flags.contains(VarFlags::PER_VERTEX));
    assert_eq!((soft.component, soft.interpolation), (2, Interpolation::NoPerspective));
    assert!(soft.flags.contains(VarFlags::CENTROID) && soft.precision == stagelink::ir::Precision::Medium);
    assert_eq!(
        (shader.info.flags, shader.info.depth_layout),
        (ShaderFlags::EARLY_FRAGMENT_TESTS, DepthLayout::Greater)
    );
}

#[test]
fn tessellation_has_patch_slots_and_properties() {
    let shader = read(&compile(
        "tese",
        "layout(quads, fractional_odd_spacing, ccw, point_mode) in;
        layout(location = 2) patch in Block { vec4 a; } block;
        out float gl_ClipDistance[3];
        void main() { gl_Position = block.a * gl_TessLevelOuter[0] * gl_PrimitiveID; gl_ClipDistance[2] = 1.0; }",
    ));
    assert_eq!(variable(&shader, "block").io.location, Location::Patch(2));
    assert!(variable(&shader, "gl_TessLevelOuter").io.flags.contains(VarFlags::COMPACT | VarFlags::PATCH));
    assert_eq!(variable(&shader, "gl_PrimitiveID").mode, Mode::SystemValue);
    let info = &shader.info;
    assert_eq!((info.input_primitive, info.spacing), (Primitive::Quads, Spacing::FractionalOdd));
    assert_eq!(info.flags, ShaderFlags::COUNTER_CLOCKWISE | ShaderFlags::POINT_MODE);
    assert_eq!((info.clip_distances, info.cull_distances), (3, 0));
}

#[test]
fn an_offset_captures_only_under_the_xfb_mode() {
    let text = vertex_assembly("", "OpDecorate %20 Offset 4", "", "");
    let with_mode = text.replace("%21 %22", "%21 %22\nOpExecutionMode %1 Xfb");
    let captured = |text: &str| read(&assemble(text)).variables().filter(|(_, output)| output.io.is_captured()).count();
    assert_eq!((captured(&text), captured(&with_mode)), (0, 1));
}

#[test]
fn float_controls_and_exactness_are_kept() {
    let decorations = "OpDecorate %12 NoContraction\nOpDecorate %13 RelaxedPrecision\nOpDecorate %22 Volatile";
    let text = vertex_assembly("", decorations, "", "%12 = OpFMul %4 %11 %11\n%13 = OpFAdd %4 %12 %12");
    let modes = "%21 %22\nOpExecutionMode %1 SignedZeroInfNanPreserve 32\nOpExecutionMode %1 RoundingModeRTZ 32";
    let shader = read(&assemble(&text.replace("%21 %22", modes)));
    assert_eq!(shader.info.flags, ShaderFlags::PRESERVE_INF_NAN | ShaderFlags::FLOAT_CONTROLS);
    let flags: Vec<_> = shader.insts(shader.entry_block()).map(|value| shader[value].flags).collect();
    assert_eq!(flags, [InstFlags::VOLATILE, InstFlags::EXACT, InstFlags::RELAXED, InstFlags::EMPTY]);
}
