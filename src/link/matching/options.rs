//! What goes into matching, and what comes out.

use crate::error::{bail, Result};
use crate::ir::Location;
use crate::limits;
use crate::link::boundary::{Packing, Target};

/// The most transform-feedback buffers.
pub(super) const BUFFERS: usize = 4;

/// A program's language, with the number from its `#version` line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GlslVersion {
    /// OpenGL.
    Desktop(u32),
    /// OpenGL ES.
    Es(u32),
}

named_enum! {
    /// How the transform-feedback list is spread over buffers.
    pub enum CaptureMode {
        /// One buffer, until a `gl_NextBuffer`.
        Interleaved = 0, "interleaved";
        /// A buffer for each entry.
        Separate = 1, "separate";
    }
}

/// What the driver can capture. The defaults are the least that OpenGL 4.6 allows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct XfbLimits {
    /// Buffers, at most 4.
    pub buffers: u32,
    /// Components in an interleaved buffer, gaps included.
    pub interleaved_components: u32,
    /// Components in a separate buffer.
    pub separate_components: u32,
}

/// The program's state and the driver's limits, for [`match_varyings`](super::match_varyings).
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct MatchOptions {
    /// Decides which qualifiers must agree. Desktop 4.60 by default.
    pub version: GlslVersion,
    /// Other programs may supply the stages before and after this one's. Off by default.
    pub separable: bool,
    /// The list given to `glTransformFeedbackVaryings`.
    pub xfb_varyings: Vec<String>,
    /// The mode given with it. Interleaved by default.
    pub xfb_mode: CaptureMode,
    /// The limits on capture.
    pub xfb_limits: XfbLimits,
    /// The slots, and what may share one. By default, as in OpenGL, that includes arrays.
    pub target: Target,
}

impl Default for MatchOptions {
    fn default() -> Self {
        Self {
            version: GlslVersion::Desktop(460),
            separable: false,
            xfb_varyings: Vec::new(),
            xfb_mode: CaptureMode::Interleaved,
            xfb_limits: XfbLimits { buffers: BUFFERS as u32, interleaved_components: 64, separate_components: 4 },
            target: Target { packing: Packing::FILL_BESIDE_ARRAYS, ..Target::default() },
        }
    }
}

impl MatchOptions {
    pub(super) fn check(&self) -> Result<()> {
        let (GlslVersion::Desktop(number) | GlslVersion::Es(number)) = self.version;
        if number < 100 {
            bail!(InvalidArgument, "GLSL version {number} does not exist; give the number of `#version`, such as 330");
        }
        let XfbLimits { buffers, interleaved_components, separate_components } = self.xfb_limits;
        limits::check("the number of transform-feedback buffers", buffers as usize, BUFFERS)?;
        let components = interleaved_components.max(separate_components) as usize;
        limits::check("the number of components in a transform-feedback buffer", components, 16 * limits::LOCATIONS)?;
        limits::check(
            "the target's number of slots",
            self.target.slots.max(self.target.patch_slots) as usize,
            limits::LOCATIONS,
        )
    }
}

/// Components of one output slot that go to consecutive words of a buffer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Capture {
    /// The entry of the list that asks for it; none if the shader's own qualifiers do.
    pub entry: Option<usize>,
    /// The slot.
    pub location: Location,
    /// The first component.
    pub component: u8,
    /// The number of 32-bit components.
    pub count: u8,
    /// The geometry stream.
    pub stream: u8,
    /// The buffer's index.
    pub buffer: u32,
    /// Bytes from the start of the vertex.
    pub offset: u32,
}

/// The result of [`match_varyings`](super::match_varyings).
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Matched {
    /// Whether any variable changed.
    pub changed: bool,
    /// Lines for the program's info log.
    pub warnings: Vec<String>,
    /// What transform feedback writes, by buffer and offset.
    pub captures: Vec<Capture>,
    /// Bytes between vertices in each buffer.
    pub strides: [u32; BUFFERS],
}
