//! The properties that come from a shader's declared modes.

use super::{tgsi, Property, Summary};
use crate::ir::{Shader, ShaderFlags, Stage};

pub(super) fn fill(shader: &Shader, summary: &mut Summary) {
    use Property::*;
    let info = &shader.info;
    let any = |flags| u32::from(info.flags.intersects(flags));
    let [width, height, depth] = info.workgroup_size;
    summary.properties = match shader.stage {
        Stage::Vertex => vec![(VsWindowSpacePosition, any(ShaderFlags::WINDOW_SPACE_POSITION))],
        Stage::TessControl => vec![(TcsVerticesOut, info.vertices_out)],
        Stage::TessEval => vec![
            (TesPrimitive, tgsi::primitive(info.input_primitive)),
            (TesSpacing, tgsi::spacing(info.spacing)),
            (TesClockwise, 1 - any(ShaderFlags::COUNTER_CLOCKWISE)),
            (TesPointMode, any(ShaderFlags::POINT_MODE)),
        ],
        Stage::Geometry => vec![
            (GsInputPrimitive, tgsi::primitive(info.input_primitive)),
            (GsOutputPrimitive, tgsi::primitive(info.output_primitive)),
            (GsMaxOutputVertices, info.vertices_out),
            (GsInvocations, info.invocations),
        ],
        Stage::Fragment => vec![
            (FsPixelCenter, any(ShaderFlags::PIXEL_CENTER_INTEGER)),
            // A store sets it.
            (FsColor0WritesAllBuffers, 0),
            // The two numberings agree.
            (FsDepthLayout, info.depth_layout as u32),
            (FsEarlyDepthStencil, any(ShaderFlags::EARLY_FRAGMENT_TESTS | ShaderFlags::POST_DEPTH_COVERAGE)),
            (FsPostDepthCoverage, any(ShaderFlags::POST_DEPTH_COVERAGE)),
        ],
        Stage::Compute | Stage::Task | Stage::Mesh => {
            vec![(BlockWidth, width), (BlockHeight, height), (BlockDepth, depth)]
        }
    };
    summary.properties.extend(info.next_stage.map(|next| (NextShader, tgsi::processor(next))));
    summary.properties.sort_unstable();
    summary.clip_distances = info.clip_distances;
    summary.cull_distances = info.cull_distances;
}

/// Turns on a property that the stage has.
pub(super) fn set(summary: &mut Summary, property: Property) {
    summary.properties.iter_mut().filter(|entry| entry.0 == property).for_each(|entry| entry.1 = 1);
}
