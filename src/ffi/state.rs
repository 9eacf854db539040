//! What a pipeline's fixed functions are known to do.

use super::growable::{growable, read_sized};
use super::pointers::{array, check_bits, known, known_flags};
use crate::error::{bail, Result};
use crate::link::{Blend, Channels, ColorAttachment, PipelineState, PolygonMode, Topology, VertexFormat};

/// No fragment shader runs: there is none, or the rasterizer discards everything.
pub const SLK_STATE_NO_FRAGMENT: u32 = 1 << 0;
/// Neither alpha-to-coverage nor an alpha test reads the alpha at location 0.
pub const SLK_STATE_NO_ALPHA_TO_COVERAGE: u32 = 1 << 1;
/// Locations that `attachments` does not list have no attachment.
pub const SLK_STATE_NO_OTHER_ATTACHMENTS: u32 = 1 << 2;
/// The view may choose the layer or the viewport, so both are left alone.
pub const SLK_STATE_MULTIVIEW: u32 = 1 << 3;

/// The topology is dynamic, or patches.
pub const SLK_TOPOLOGY_UNKNOWN: u32 = 0;
/// Points.
pub const SLK_TOPOLOGY_POINTS: u32 = 1;
/// Line lists and strips, with or without adjacency.
pub const SLK_TOPOLOGY_LINES: u32 = 2;
/// Triangle lists, strips and fans, with or without adjacency.
pub const SLK_TOPOLOGY_TRIANGLES: u32 = 3;

/// The polygon mode is dynamic.
pub const SLK_POLYGON_MODE_UNKNOWN: u32 = 0;
/// Triangles are filled.
pub const SLK_POLYGON_MODE_FILL: u32 = 1;
/// Their edges are drawn.
pub const SLK_POLYGON_MODE_LINE: u32 = 2;
/// Their vertices are drawn.
pub const SLK_POLYGON_MODE_POINT: u32 = 3;

/// Blending may read everything, as the advanced equations do.
pub const SLK_BLEND_UNKNOWN: u32 = 0;
/// Blending is off, or no factor has the source's alpha or a second source.
pub const SLK_BLEND_NONE: u32 = 1;
/// It may read the source's alpha.
pub const SLK_BLEND_ALPHA: u32 = 2;
/// It may read the source's alpha and a second source.
pub const SLK_BLEND_DUAL_SOURCE: u32 = 3;

/// Where the fragment shader's outputs at one location go.
#[repr(C)]
pub struct slk_color_attachment {
    /// The location in the shader.
    pub location: u32,
    /// The components that are written, as in VkColorComponentFlags. An absent attachment has none.
    pub write_mask: u32,
    /// An SLK_BLEND.
    pub blend: u32,
    /// Zero.
    pub reserved: u32,
}

/// The format of a vertex attribute. A missing colour component reads as 0, and a missing alpha
/// as 1.
#[repr(C)]
pub struct slk_vertex_format {
    /// The location in the shader.
    pub location: u32,
    /// The components that the format has, as in VkColorComponentFlags: at least one.
    pub components: u32,
}

/// What holds in every draw with a pipeline. Zero is unknown, so leave dynamic state out.
#[repr(C)]
pub struct slk_pipeline_state {
    /// sizeof(slk_pipeline_state)
    pub size: u32,
    /// SLK_STATE flags.
    pub flags: u32,
    /// The SLK_TOPOLOGY of input assembly. A tessellation, geometry or mesh shader says itself what
    /// it makes.
    pub topology: u32,
    /// An SLK_POLYGON_MODE.
    pub polygon_mode: u32,
    /// Colour attachments.
    pub attachments: *const slk_color_attachment,
    /// Vertex formats.
    pub vertex_formats: *const slk_vertex_format,
    /// The length of `attachments`.
    pub attachment_count: u32,
    /// The length of `vertex_formats`.
    pub vertex_format_count: u32,
}
growable!(slk_pipeline_state, first ended with vertex_format_count);

fn import_attachment(attachment: &slk_color_attachment) -> Result<ColorAttachment> {
    check_bits(attachment.reserved, 0, "attachments: reserved")?;
    Ok(ColorAttachment {
        location: attachment.location,
        write_mask: known_flags(Channels::from_bits, attachment.write_mask, "attachments: write_mask")?,
        blend: known(Blend::from_number, attachment.blend, "attachments: blend")?,
    })
}

fn import_vertex_format(&slk_vertex_format { location, components }: &slk_vertex_format) -> Result<VertexFormat> {
    if components == 0 {
        bail!(InvalidArgument, "vertex_formats: the format at location {location} has no components");
    }
    Ok(VertexFormat {
        location,
        components: known_flags(Channels::from_bits, components, "vertex_formats: components")?,
    })
}

/// The state. `state` and each pointer in it is null or readable.
pub(super) unsafe fn import_state(state: *const slk_pipeline_state) -> Result<PipelineState> {
    if state.is_null() {
        return Ok(PipelineState::default());
    }
    // SAFETY: passed on from the caller.
    let (state, attachments, formats) = unsafe {
        let state = read_sized(state, "state")?;
        let attachments = array(state.attachments, state.attachment_count as usize, "attachments")?;
        let formats = array(state.vertex_formats, state.vertex_format_count as usize, "vertex_formats")?;
        (state, attachments, formats)
    };
    let mut known_bits = 0;
    let mut has = |flag| {
        known_bits |= flag;
        state.flags & flag != 0
    };
    let imported = PipelineState {
        no_fragment: has(SLK_STATE_NO_FRAGMENT),
        no_alpha_to_coverage: has(SLK_STATE_NO_ALPHA_TO_COVERAGE),
        no_other_attachments: has(SLK_STATE_NO_OTHER_ATTACHMENTS),
        multiview: has(SLK_STATE_MULTIVIEW),
        topology: known(Topology::from_number, state.topology, "state: topology")?,
        polygon_mode: known(PolygonMode::from_number, state.polygon_mode, "state: polygon_mode")?,
        attachments: attachments.iter().map(import_attachment).collect::<Result<_>>()?,
        vertex_formats: formats.iter().map(import_vertex_format).collect::<Result<_>>()?,
    };
    check_bits(state.flags, known_bits, "state: flags")?;
    Ok(imported)
}
