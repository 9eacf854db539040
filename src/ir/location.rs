//! Where an input or output sits.

named_enum! {
    /// An input or output with a fixed meaning. Numbers below 32 are also bits of a slot mask.
    pub enum Builtin {
        /// In a fragment shader, the fragment's coordinates.
        Position = 0, "position";
        Color0 = 1, "color0";
        Color1 = 2, "color1";
        Fog = 3, "fog";
        TexCoord0 = 4, "texcoord0";
        TexCoord1 = 5, "texcoord1";
        TexCoord2 = 6, "texcoord2";
        TexCoord3 = 7, "texcoord3";
        TexCoord4 = 8, "texcoord4";
        TexCoord5 = 9, "texcoord5";
        TexCoord6 = 10, "texcoord6";
        TexCoord7 = 11, "texcoord7";
        PointSize = 12, "point_size";
        BackColor0 = 13, "back_color0";
        BackColor1 = 14, "back_color1";
        EdgeFlag = 15, "edge_flag";
        ClipVertex = 16, "clip_vertex";
        ClipDistance0 = 17, "clip_distance0";
        ClipDistance1 = 18, "clip_distance1";
        CullDistance0 = 19, "cull_distance0";
        CullDistance1 = 20, "cull_distance1";
        PrimitiveId = 21, "primitive_id";
        Layer = 22, "layer";
        Viewport = 23, "viewport";
        /// Outside a fragment shader, the primitive's shading rate.
        Face = 24, "face";
        PointCoord = 25, "point_coord";
        /// In a mesh shader, the primitive count.
        TessLevelOuter = 26, "tess_level_outer";
        /// In a mesh shader, the primitive indices.
        TessLevelInner = 27, "tess_level_inner";
        /// In a mesh shader, whether to cull the primitive.
        BoundingBox0 = 28, "bounding_box0";
        BoundingBox1 = 29, "bounding_box1";
        ViewIndex = 30, "view_index";
        ViewportMask = 31, "viewport_mask";
        FragDepth = 32, "frag_depth";
        FragStencil = 33, "frag_stencil";
        /// The colour that goes to every colour buffer.
        FragColor = 34, "frag_color";
        SampleMask = 35, "sample_mask";
        /// One that only the host knows. It is always kept.
        Other = 36, "other";
    }
}

impl Builtin {
    /// The slots of the clip distances.
    pub(crate) const CLIP: &[Self] = &[Self::ClipDistance0, Self::ClipDistance1];
    /// Those of the cull distances, unless they continue that array.
    pub(crate) const CULL: &[Self] = &[Self::CullDistance0, Self::CullDistance1];
}

named_enum! {
    /// A value that the hardware supplies without a slot.
    pub enum SystemValue {
        /// One that only the host knows.
        Other = 0, "other";
        VertexId = 1, "vertex_id";
        VertexIdZeroBase = 2, "vertex_id_zero_base";
        InstanceId = 3, "instance_id";
        DrawId = 4, "draw_id";
        BaseVertex = 5, "base_vertex";
        BaseInstance = 6, "base_instance";
        PrimitiveId = 7, "primitive_id";
        InvocationId = 8, "invocation_id";
        PatchVertices = 9, "patch_vertices";
        TessCoord = 10, "tess_coord";
        TessLevelOuter = 11, "tess_level_outer";
        TessLevelInner = 12, "tess_level_inner";
        FragCoord = 13, "frag_coord";
        FrontFace = 14, "front_face";
        PointCoord = 15, "point_coord";
        SampleId = 16, "sample_id";
        SamplePosition = 17, "sample_position";
        SampleMask = 18, "sample_mask";
        GridSize = 19, "grid_size";
        BlockSize = 20, "block_size";
        ThreadId = 21, "thread_id";
        BlockId = 22, "block_id";
    }
}

/// The first slot of a variable, member or lowered access.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Location {
    /// None yet. A member without one follows the member before it.
    #[default]
    Unassigned,
    /// A built-in.
    Builtin(Builtin),
    /// A generic varying slot, vertex attribute, colour buffer or default-block uniform location.
    Generic(u32),
    /// A generic patch slot.
    Patch(u32),
    /// One of a driver's slots for two 16-bit vectors.
    Packed16(u32),
    /// A fixed-function vertex attribute of OpenGL, in the host's numbering.
    LegacyAttribute(u32),
    /// Which system value a variable of that mode is.
    System(SystemValue),
}

impl Location {
    pub(crate) fn is_among(self, builtins: &[Builtin]) -> bool {
        matches!(self, Self::Builtin(builtin) if builtins.contains(&builtin))
    }

    /// A number of 35 bits that only this location has, and that sorts as locations do.
    #[inline]
    pub(crate) fn key(self) -> u64 {
        let (kind, number) = match self {
            Self::Unassigned => (0, 0),
            Self::Builtin(builtin) => (1, builtin as u32),
            Self::Generic(slot) => (2, slot),
            Self::Patch(slot) => (3, slot),
            Self::Packed16(slot) => (4, slot),
            Self::LegacyAttribute(slot) => (5, slot),
            Self::System(value) => (6, value as u32),
        };
        kind << 32 | u64::from(number)
    }

    /// The number of the slot among those of its kind; 0 for a built-in or system value.
    pub(crate) fn number(self) -> u32 {
        match self {
            Self::Generic(slot) | Self::Patch(slot) | Self::Packed16(slot) | Self::LegacyAttribute(slot) => slot,
            Self::Unassigned | Self::Builtin(_) | Self::System(_) => 0,
        }
    }

    /// Whether it names one slot, so that equal locations in two shaders are the same place.
    pub(crate) fn is_known(self) -> bool {
        !matches!(self, Self::Unassigned | Self::Builtin(Builtin::Other))
    }

    /// The location `slots` further on. Built-ins follow each other by number.
    pub fn offset(self, slots: u32) -> Self {
        match self {
            Self::Builtin(builtin) => {
                let number = builtin as u64 + u64::from(slots);
                Self::Builtin(Builtin::from_number(number).unwrap_or(Builtin::Other))
            }
            Self::Generic(slot) => Self::Generic(slot.saturating_add(slots)),
            Self::Patch(slot) => Self::Patch(slot.saturating_add(slots)),
            Self::Packed16(slot) => Self::Packed16(slot.saturating_add(slots)),
            Self::LegacyAttribute(slot) => Self::LegacyAttribute(slot.saturating_add(slots)),
            Self::Unassigned | Self::System(_) => self,
        }
    }
}
