//! What is true of a shader as a whole.

named_enum! {
    /// A shader stage. Stages compare in pipeline order.
    pub enum Stage {
        Vertex = 0, "vertex";
        TessControl = 1, "tess_control";
        TessEval = 2, "tess_eval";
        Geometry = 3, "geometry";
        Task = 4, "task";
        Mesh = 5, "mesh";
        Fragment = 6, "fragment";
        Compute = 7, "compute";
    }
}

impl Stage {
    /// Whether several invocations write and see the same outputs.
    pub fn shares_outputs(self) -> bool {
        matches!(self, Self::TessControl | Self::Mesh | Self::Task)
    }
}

named_enum! {
    /// A kind of primitive.
    #[derive(Default)]
    pub enum Primitive {
        #[default]
        Unspecified = 0, "unspecified";
        Points = 1, "points";
        Lines = 2, "lines";
        LineStrip = 3, "line_strip";
        LinesAdjacency = 4, "lines_adjacency";
        Triangles = 5, "triangles";
        TriangleStrip = 6, "triangle_strip";
        TrianglesAdjacency = 7, "triangles_adjacency";
        Quads = 8, "quads";
        Isolines = 9, "isolines";
    }
}

named_enum! {
    /// How the tessellator divides an edge.
    #[derive(Default)]
    pub enum Spacing {
        #[default]
        Unspecified = 0, "unspecified";
        Equal = 1, "equal";
        FractionalOdd = 2, "fractional_odd";
        FractionalEven = 3, "fractional_even";
    }
}

named_enum! {
    /// How a fragment shader promises to change depth.
    #[derive(Default)]
    pub enum DepthLayout {
        #[default]
        None = 0, "none";
        Any = 1, "any";
        Greater = 2, "greater";
        Less = 3, "less";
        Unchanged = 4, "unchanged";
    }
}

named_flags! {
    /// Yes-or-no properties of a shader.
    pub struct ShaderFlags {
        WINDOW_SPACE_POSITION = 0, "window_space_position";
        POINT_MODE = 1, "point_mode";
        COUNTER_CLOCKWISE = 2, "ccw";
        EARLY_FRAGMENT_TESTS = 3, "early_fragment_tests";
        POST_DEPTH_COVERAGE = 4, "post_depth_coverage";
        PIXEL_CENTER_INTEGER = 5, "pixel_center_integer";
        /// Must run once for each sample, though the input that asked for it is gone.
        SAMPLE_SHADING = 6, "sample_shading";
        /// Infinities, NaNs and signed zeros must be preserved.
        PRESERVE_INF_NAN = 7, "preserve_inf_nan";
        /// Asks for a rounding or denormal mode, so float arithmetic is neither folded nor moved.
        FLOAT_CONTROLS = 8, "float_controls";
        /// 16-bit values can only be loaded, stored and converted, so they are never split or folded.
        STORAGE_ONLY_16_BIT = 9, "storage_only_16_bit";
    }
}

/// One bit for each slot.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct SlotMask {
    /// Varyings: built-ins by number, then generic slots from bit 32. Fragment outputs: depth,
    /// stencil, colour and sample mask, then colour buffers from bit 4. Vertex inputs:
    /// fixed-function attributes by number, and generic ones from bit 15.
    pub slots: u64,
    /// Generic patch slots.
    pub patch: u32,
    /// Slots for two 16-bit vectors.
    pub packed16: u32,
}

impl SlotMask {
    pub(crate) fn add(&mut self, other: Self) {
        self.slots |= other.slots;
        self.patch |= other.patch;
        self.packed16 |= other.packed16;
    }
}

/// The slots that the code accesses. Every pass leaves them true.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct IoMasks {
    /// Inputs that are loaded or interpolated.
    pub inputs_read: SlotMask,
    /// Outputs that are stored.
    pub outputs_written: SlotMask,
    /// Outputs that are loaded.
    pub outputs_read: SlotMask,
    /// Inputs that a computed index can reach.
    pub inputs_indirect: SlotMask,
    /// Outputs that a computed index can reach.
    pub outputs_indirect: SlotMask,
}

/// A shader's properties. Those that its stage lacks are zero.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Info {
    /// The stage that follows, if it is known.
    pub next_stage: Option<Stage>,
    /// Yes-or-no properties.
    pub flags: ShaderFlags,
    /// What a geometry shader takes, or the tessellator's domain.
    pub input_primitive: Primitive,
    /// What a geometry or mesh shader makes.
    pub output_primitive: Primitive,
    /// The tessellator's spacing.
    pub spacing: Spacing,
    /// Vertices in a control shader's patch, or the most that a geometry or mesh shader makes.
    pub vertices_out: u32,
    /// Invocations of a geometry shader for each primitive.
    pub invocations: u32,
    /// A fragment shader's promise about depth.
    pub depth_layout: DepthLayout,
    /// The size of a workgroup.
    pub workgroup_size: [u32; 3],
    /// The number of clip distances.
    pub clip_distances: u32,
    /// The number of cull distances.
    pub cull_distances: u32,
    /// The driver locations that inputs take.
    pub input_count: u32,
    /// The driver locations that outputs take.
    pub output_count: u32,
    /// The driver locations that default-block uniforms take.
    pub uniform_count: u32,
    /// The slots that the code accesses.
    pub masks: IoMasks,
}
