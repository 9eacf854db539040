//! TGSI's numbering.

use crate::ir::{Builtin, Location, Primitive, Spacing, Stage};

named_enum! {
    /// What an input or output means. The numbers are those of `TGSI_SEMANTIC_*`.
    pub enum Semantic {
        /// As a fragment shader output, depth.
        Position = 0, "position";
        Color = 1, "color";
        BackColor = 2, "bcolor";
        Fog = 3, "fog";
        PointSize = 4, "psize";
        Generic = 5, "generic";
        Face = 7, "face";
        EdgeFlag = 8, "edgeflag";
        PrimitiveId = 9, "primid";
        Stencil = 12, "stencil";
        /// Clip distances, then cull distances.
        ClipDistance = 13, "clipdist";
        ClipVertex = 14, "clipvertex";
        TexCoord = 19, "texcoord";
        PointCoord = 20, "pcoord";
        Viewport = 21, "viewport_index";
        Layer = 22, "layer";
        SampleMask = 25, "samplemask";
        Patch = 29, "patch";
        TessOuter = 31, "tessouter";
        TessInner = 32, "tessinner";
        ViewportMask = 46, "viewport_mask";
        /// A built-in that TGSI has no name for.
        Unknown = 255, "unknown";
    }
}

named_enum! {
    /// How an input is interpolated. The numbers are those of `TGSI_INTERPOLATE_*`.
    #[derive(Default)]
    pub enum Interpolate {
        #[default]
        Constant = 0, "constant";
        Linear = 1, "linear";
        Perspective = 2, "perspective";
        /// Flat or smooth, as the draw state says.
        Color = 3, "color";
    }
}

named_enum! {
    /// Where an input is interpolated. The numbers are those of `TGSI_INTERPOLATE_LOC_*`.
    #[derive(Default)]
    pub enum InterpolateAt {
        #[default]
        Center = 0, "center";
        Centroid = 1, "centroid";
        Sample = 2, "sample";
    }
}

named_enum! {
    /// A property of a shader. The numbers are those of `TGSI_PROPERTY_*`.
    pub enum Property {
        GsInputPrimitive = 0, "gs_input_prim";
        GsOutputPrimitive = 1, "gs_output_prim";
        GsMaxOutputVertices = 2, "gs_max_output_vertices";
        /// 1 for integer centres.
        FsPixelCenter = 4, "fs_coord_pixel_center";
        FsColor0WritesAllBuffers = 5, "fs_color0_writes_all_cbufs";
        FsDepthLayout = 6, "fs_depth_layout";
        GsInvocations = 8, "gs_invocations";
        VsWindowSpacePosition = 9, "vs_window_space_position";
        TcsVerticesOut = 10, "tcs_vertices_out";
        TesPrimitive = 11, "tes_prim_mode";
        TesSpacing = 12, "tes_spacing";
        TesClockwise = 13, "tes_vertex_order_cw";
        TesPointMode = 14, "tes_point_mode";
        FsEarlyDepthStencil = 17, "fs_early_depth_stencil";
        FsPostDepthCoverage = 18, "fs_post_depth_coverage";
        /// Present only if the next stage is known.
        NextShader = 19, "next_shader";
        BlockWidth = 20, "cs_fixed_block_width";
        BlockHeight = 21, "cs_fixed_block_height";
        BlockDepth = 22, "cs_fixed_block_depth";
    }
}

/// Generic indices that texture and point coordinates take on a driver without their semantics.
const COORDINATE_INDICES: u32 = 9;
/// Generic slots ahead of those for 16-bit vectors.
const GENERIC_SLOTS: u32 = 32;

pub(super) fn processor(stage: Stage) -> u32 {
    match stage {
        Stage::Vertex => 0,
        Stage::TessControl => 1,
        Stage::TessEval => 2,
        Stage::Geometry => 3,
        Stage::Fragment => 4,
        Stage::Compute => 5,
        Stage::Task => 6,
        Stage::Mesh => 7,
    }
}

pub(super) fn primitive(primitive: Primitive) -> u32 {
    match primitive {
        Primitive::Unspecified | Primitive::Points => 0,
        Primitive::Lines | Primitive::Isolines => 1,
        Primitive::LineStrip => 3,
        Primitive::Triangles => 4,
        Primitive::TriangleStrip => 5,
        Primitive::Quads => 7,
        Primitive::LinesAdjacency => 10,
        Primitive::TrianglesAdjacency => 12,
    }
}

pub(super) fn spacing(spacing: Spacing) -> u32 {
    match spacing {
        Spacing::FractionalOdd => 0,
        Spacing::FractionalEven => 1,
        Spacing::Equal | Spacing::Unspecified => 2,
    }
}

/// The semantic and index of a fragment shader's output.
pub(super) fn fragment_output(location: Location) -> (Semantic, u32) {
    match location {
        Location::Generic(buffer) => (Semantic::Color, buffer),
        Location::Builtin(Builtin::FragColor) => (Semantic::Color, 0),
        Location::Builtin(Builtin::FragDepth) => (Semantic::Position, 0),
        Location::Builtin(Builtin::FragStencil) => (Semantic::Stencil, 0),
        Location::Builtin(Builtin::SampleMask) => (Semantic::SampleMask, 0),
        _ => (Semantic::Unknown, 0),
    }
}

/// The semantic and index of a varying, in an interface whose clip distances take `clip_slots`.
pub(super) fn varying(stage: Stage, location: Location, need_texcoord: bool, clip_slots: u32) -> (Semantic, u32) {
    use Builtin::*;
    let first_generic = if need_texcoord { 0 } else { COORDINATE_INDICES };
    let builtin = match location {
        Location::Builtin(builtin) => builtin,
        Location::Generic(slot) => return (Semantic::Generic, slot.saturating_add(first_generic)),
        Location::Packed16(slot) => return (Semantic::Generic, slot.saturating_add(first_generic + GENERIC_SLOTS)),
        Location::Patch(slot) => return (Semantic::Patch, slot),
        _ => return (Semantic::Unknown, 0),
    };
    let after = |first: Builtin| builtin as u32 - first as u32;
    match builtin {
        Position => (Semantic::Position, 0),
        Color0 | Color1 => (Semantic::Color, after(Color0)),
        BackColor0 | BackColor1 => (Semantic::BackColor, after(BackColor0)),
        Fog => (Semantic::Fog, 0),
        _ if (TexCoord0..=TexCoord7).contains(&builtin) => {
            (if need_texcoord { Semantic::TexCoord } else { Semantic::Generic }, after(TexCoord0))
        }
        PointCoord if need_texcoord => (Semantic::PointCoord, 0),
        PointCoord => (Semantic::Generic, COORDINATE_INDICES - 1),
        PointSize => (Semantic::PointSize, 0),
        EdgeFlag => (Semantic::EdgeFlag, 0),
        ClipVertex => (Semantic::ClipVertex, 0),
        ClipDistance0 | ClipDistance1 => (Semantic::ClipDistance, after(ClipDistance0)),
        CullDistance0 | CullDistance1 => (Semantic::ClipDistance, clip_slots + after(CullDistance0)),
        PrimitiveId => (Semantic::PrimitiveId, 0),
        Layer => (Semantic::Layer, 0),
        Viewport => (Semantic::Viewport, 0),
        ViewportMask => (Semantic::ViewportMask, 0),
        Face => (Semantic::Face, 0),
        TessLevelOuter => (Semantic::TessOuter, 0),
        TessLevelInner => (Semantic::TessInner, 0),
        // Gallium's stand-in for the flag that culls a primitive.
        BoundingBox0 if stage == Stage::Mesh => (Semantic::Patch, 0),
        _ => (Semantic::Unknown, 0),
    }
}
