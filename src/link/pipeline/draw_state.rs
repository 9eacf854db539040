//! What a pipeline's fixed functions are known to do, and how each fact is written as text.

use super::settings::{number, one_of};
use crate::error::{bail, Result};

named_enum! {
    /// The kind of primitive that input assembly makes.
    #[derive(Default)]
    pub enum Topology {
        /// It is dynamic, or patches.
        #[default]
        Unknown = 0, "unknown";
        Points = 1, "points";
        /// Lists and strips, with or without adjacency.
        Lines = 2, "lines";
        /// Lists, strips and fans, with or without adjacency.
        Triangles = 3, "triangles";
    }
}

named_enum! {
    /// How triangles are rasterized.
    #[derive(Default)]
    pub enum PolygonMode {
        #[default]
        Unknown = 0, "unknown";
        Fill = 1, "fill";
        Line = 2, "line";
        Point = 3, "point";
    }
}

named_enum! {
    /// What blending may read, besides the components that are written.
    #[derive(Default)]
    pub enum Blend {
        /// Everything, as the advanced equations do.
        #[default]
        Unknown = 0, "unknown";
        /// Nothing: blending is off, or no factor has the source's alpha or a second source.
        None = 1, "none";
        /// The source's alpha.
        Alpha = 2, "alpha";
        /// The source's alpha and a second source.
        DualSource = 3, "dual_source";
    }
}

named_flags! {
    /// Components of a colour or a vertex attribute, with the bits of `VkColorComponentFlags`.
    pub struct Channels {
        R = 0, "r";
        G = 1, "g";
        B = 2, "b";
        A = 3, "a";
    }
}

impl Channels {
    /// All four.
    pub const RGBA: Self = Self::R.union(Self::G).union(Self::B).union(Self::A);

    pub(super) fn has(self, component: u8) -> bool {
        self.bits().checked_shr(component.into()).is_some_and(|bits| bits & 1 != 0)
    }
}

/// Where the fragment shader's outputs at one location go.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ColorAttachment {
    /// The location in the shader.
    pub location: u32,
    /// The components that are written. An absent attachment has none.
    pub write_mask: Channels,
    /// What blending may read.
    pub blend: Blend,
}

/// The format of a vertex attribute. A missing colour component reads as 0, and a missing alpha as 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct VertexFormat {
    /// The location in the shader.
    pub location: u32,
    /// The components that the format has.
    pub components: Channels,
}

/// What holds in every draw with a pipeline. What is not given is unknown, so leave dynamic state out.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct PipelineState {
    /// No fragment shader runs: there is none, or the rasterizer discards everything.
    pub no_fragment: bool,
    /// Neither alpha-to-coverage nor an alpha test reads the alpha at location 0.
    pub no_alpha_to_coverage: bool,
    /// Locations that `attachments` does not list have no attachment.
    pub no_other_attachments: bool,
    /// The view may choose the layer or the viewport, so both are left alone.
    pub multiview: bool,
    /// What input assembly makes. A tessellation, geometry or mesh shader says itself what it makes.
    pub topology: Topology,
    /// How triangles are rasterized.
    pub polygon_mode: PolygonMode,
    /// Colour attachments. Of two with one location, the later counts.
    pub attachments: Vec<ColorAttachment>,
    /// Vertex formats, likewise.
    pub vertex_formats: Vec<VertexFormat>,
}

impl PipelineState {
    pub(super) fn attachment(&self, location: u32) -> Option<&ColorAttachment> {
        self.attachments.iter().rfind(|attachment| attachment.location == location)
    }

    /// As text, a topology says what is rasterized, unless a polygon mode follows it.
    pub(super) fn set_topology(&mut self, text: &str) -> Result<()> {
        self.topology = variant(&Topology::ALL[1..], Topology::name, text)?;
        if self.topology != Topology::Points {
            self.polygon_mode = PolygonMode::Fill;
        }
        Ok(())
    }

    pub(super) fn set_polygon_mode(&mut self, text: &str) -> Result<()> {
        variant(PolygonMode::ALL, PolygonMode::name, text).map(|mode| self.polygon_mode = mode)
    }

    /// As text, a write mask allows any blend factors, unless a kind of blending follows it.
    pub(super) fn add_color_mask(&mut self, text: &str) -> Result<()> {
        let (location, mask) = at_location(text, "1=rg")?;
        let write_mask = if mask == "none" { Channels::EMPTY } else { channels(mask)? };
        self.attachments.push(ColorAttachment { location, write_mask, blend: Blend::DualSource });
        Ok(())
    }

    pub(super) fn add_blend(&mut self, text: &str) -> Result<()> {
        let (location, blend) = at_location(text, "0=alpha")?;
        let write_mask = self.attachment(location).map_or(Channels::RGBA, |attachment| attachment.write_mask);
        self.attachments.push(ColorAttachment {
            location,
            write_mask,
            blend: variant(Blend::ALL, Blend::name, blend)?,
        });
        Ok(())
    }

    pub(super) fn add_vertex_format(&mut self, text: &str) -> Result<()> {
        let (location, components) = at_location(text, "2=rg")?;
        self.vertex_formats.push(VertexFormat { location, components: channels(components)? });
        Ok(())
    }
}

fn variant<T: Copy>(all: &[T], name: fn(T) -> &'static str, text: &str) -> Result<T> {
    one_of(&all.iter().map(|&variant| (variant, name(variant))).collect::<Vec<_>>(), text)
}

fn at_location<'a>(text: &'a str, example: &str) -> Result<(u32, &'a str)> {
    match text.split_once('=') {
        Some((location, value)) => Ok((number(location)?, value)),
        None => bail!(InvalidArgument, "expected LOCATION=VALUE, such as {example}"),
    }
}

fn channels(text: &str) -> Result<Channels> {
    let bits = text.chars().try_fold(0, |bits, letter| Some(bits | 1 << "rgba".find(letter)?));
    match bits.filter(|&bits| bits != 0).and_then(Channels::from_bits) {
        Some(channels) => Ok(channels),
        None => bail!(InvalidArgument, "'{text}' is not a set of the components r, g, b and a, such as rg"),
    }
}
