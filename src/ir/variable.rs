//! Variables and their qualifiers.

use super::{FunctionId, Location, Origin, TypeId, Value};

handle! {
    /// A variable of a shader.
    pub struct VarId
}

named_enum! {
    /// Where a variable is stored.
    pub enum Mode {
        Input = 0, "in";
        Output = 1, "out";
        SystemValue = 2, "system";
        /// A default-block uniform, sampler, texture or image.
        Uniform = 3, "uniform";
        UniformBuffer = 4, "uniform_buffer";
        PushConstant = 5, "push_constant";
        StorageBuffer = 6, "storage_buffer";
        /// A global of which each invocation has its own.
        Private = 7, "private";
        /// Belongs to one function.
        Local = 8, "local";
        /// Shared by a workgroup.
        Shared = 9, "shared";
        /// Storage that only the host knows. Every write to it is kept.
        Foreign = 10, "foreign";
    }
}

impl Mode {
    /// Whether it is that of inputs or of outputs.
    pub(crate) fn is_io(self) -> bool {
        matches!(self, Self::Input | Self::Output)
    }
}

named_enum! {
    /// How a fragment shader input varies across a primitive.
    #[derive(Default)]
    pub enum Interpolation {
        /// Not stated.
        #[default]
        None = 0, "none";
        Smooth = 1, "smooth";
        Flat = 2, "flat";
        NoPerspective = 3, "noperspective";
        /// The shader reads the vertices' values and interpolates them itself.
        Explicit = 4, "explicit";
    }
}

named_enum! {
    /// A GLSL precision qualifier.
    #[derive(Default)]
    pub enum Precision {
        /// Not stated.
        #[default]
        None = 0, "none";
        High = 1, "highp";
        Medium = 2, "mediump";
        Low = 3, "lowp";
    }
}

named_flags! {
    /// Yes-or-no qualifiers of a variable, member or lowered access.
    pub struct VarFlags {
        CENTROID = 0, "centroid";
        SAMPLE = 1, "sample";
        PATCH = 2, "patch";
        /// Has an outer array with one element for each view.
        PER_VIEW = 3, "per_view";
        PER_PRIMITIVE = 4, "per_primitive";
        /// A fragment shader input with an outer array of the primitive's vertices.
        PER_VERTEX = 5, "per_vertex";
        /// An array of scalars stored four to a slot.
        COMPACT = 6, "compact";
        INVARIANT = 7, "invariant";
        BINDLESS = 8, "bindless";
        /// The source gave the location.
        EXPLICIT_LOCATION = 9, "explicit_location";
        /// Something outside the pipeline sees it: it is never removed, split or moved.
        ALWAYS_ACTIVE = 10, "always_active_io";
        EXPLICIT_XFB_BUFFER = 11, "explicit_xfb_buffer";
        EXPLICIT_XFB_STRIDE = 12, "explicit_xfb_stride";
        /// The source gave a transform-feedback offset, so the output is captured.
        EXPLICIT_XFB_OFFSET = 13, "explicit_xfb_offset";
        /// The source writes it somewhere.
        ASSIGNED = 14, "assigned";
        /// Transform feedback captures it.
        XFB = 15, "is_xfb";
        /// Captured, and not read by the next stage.
        XFB_ONLY = 16, "is_xfb_only";
        /// The operand of an `interpolateAt*`.
        MUST_BE_INPUT = 17, "must_be_shader_input";
        /// `stream` holds two bits for each component.
        PACKED_STREAMS = 18, "packed_streams";
        /// A fragment output that the shader reads from the framebuffer.
        FRAMEBUFFER_FETCH = 19, "fb_fetch";
        /// Sits in the high 16 bits of its components.
        HIGH_HALF = 20, "high_half";
        /// Has qualifiers that only the host knows, so it is never split, moved or folded.
        FOREIGN = 21, "foreign";
        /// Copied from another stage: the origin tag is that of the variable there.
        COPIED = 22, "copied";
    }
}

/// Where transform feedback writes an output.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Xfb {
    /// The buffer's index.
    pub buffer: u32,
    /// Bytes between vertices.
    pub stride: u32,
    /// Bytes from the start of the vertex.
    pub offset: u32,
}

/// What a variable, block member or lowered access says of itself as an input or output.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Qualifiers {
    /// The first slot.
    pub location: Location,
    /// The first 32-bit component in that slot.
    pub component: u8,
    /// The dual-source blend index.
    pub index: u8,
    /// The geometry stream; see [`VarFlags::PACKED_STREAMS`].
    pub stream: u8,
    /// How it is interpolated.
    pub interpolation: Interpolation,
    /// Its precision.
    pub precision: Precision,
    /// The rest.
    pub flags: VarFlags,
    /// Its place in a transform-feedback buffer, where the flags say that it has one.
    pub xfb: Xfb,
}

/// In few words, since every member of every struct is hashed.
impl std::hash::Hash for Qualifiers {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        let small = [self.component, self.index, self.stream, (self.interpolation as u8) << 4 | self.precision as u8];
        state.write_u64(u64::from(u32::from_le_bytes(small)) << 32 | u64::from(self.flags.bits()));
        self.location.hash(state);
        if self.xfb != Xfb::default() {
            self.xfb.hash(state);
        }
    }
}

impl Qualifiers {
    /// Whether transform feedback captures it, if its stage is the last before rasterization.
    pub fn is_captured(&self) -> bool {
        self.flags.intersects(VarFlags::XFB | VarFlags::EXPLICIT_XFB_OFFSET)
    }

    /// The geometry stream of one component of its slot.
    pub(crate) fn stream_of(&self, component: u8) -> u8 {
        let shift = if self.flags.contains(VarFlags::PACKED_STREAMS) { 2 * component } else { 0 };
        self.stream >> shift & 3
    }
}

/// A named piece of storage.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Variable {
    /// May be empty, and need not be unique.
    pub name: String,
    /// The type of its value.
    pub ty: TypeId,
    /// Where it is stored.
    pub mode: Mode,
    /// The function that a local belongs to.
    pub function: Option<FunctionId>,
    /// Its location and other qualifiers.
    pub io: Qualifiers,
    /// Its place in the driver's own numbering.
    pub driver_location: Option<u32>,
    /// The descriptor set of a resource.
    pub set: u32,
    /// The binding of a resource.
    pub binding: Option<u32>,
    /// The name of the interface block that it was a member of, or empty.
    pub block_name: String,
    /// The HLSL semantic of an input or output, or empty.
    pub semantic: String,
    /// A floating value that it holds at first.
    pub initializer: Option<Value>,
    /// The host's tag.
    pub origin: Origin,
}

impl Variable {
    /// A new variable with no qualifiers.
    pub fn new(name: impl Into<String>, ty: TypeId, mode: Mode) -> Self {
        Self {
            name: name.into(),
            ty,
            mode,
            function: None,
            io: Qualifiers::default(),
            driver_location: None,
            set: 0,
            binding: None,
            block_name: String::new(),
            semantic: String::new(),
            initializer: None,
            origin: Origin::NEW,
        }
    }

    /// Turns an input or output into a private variable.
    pub(crate) fn make_private(&mut self) {
        self.mode = Mode::Private;
        self.io = Qualifiers { precision: self.io.precision, ..Qualifiers::default() };
        self.driver_location = None;
    }
}
