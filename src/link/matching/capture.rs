//! Where transform feedback writes each captured part of an output.

use super::options::BUFFERS;
use super::varying::Varying;
use super::{declared_layout, names, Capture, CaptureMode, MatchOptions};
use crate::error::{bail, Result};
use crate::ir::slots::{Extent, Leaf, Part};
use crate::ir::{Mode, Qualifiers, Shader, Types, VarFlags, VarId, Xfb};
use crate::plain::Plain;

/// A part of an output at a place in a buffer.
pub(super) struct Item {
    pub(super) entry: Option<usize>,
    pub(super) id: VarId,
    /// The indices that lead from the variable to the part.
    pub(super) path: Vec<u32>,
    pub(super) buffer: u32,
    pub(super) offset: u32,
}

#[derive(Default)]
pub(super) struct Layout {
    pub(super) items: Vec<Item>,
    pub(super) strides: [u32; BUFFERS],
    streams: [Option<u8>; BUFFERS],
}

/// The layout that the shader's qualifiers give, or else the one that the list does.
pub(super) fn resolve(shader: &Shader, options: &MatchOptions, warnings: &mut Vec<String>) -> Result<Layout> {
    let outputs = Varying::all(shader, Mode::Output)?;
    let mut layout =
        if outputs.iter().any(|output| output.has(VarFlags::EXPLICIT_XFB_OFFSET | VarFlags::EXPLICIT_XFB_STRIDE)) {
            if !options.xfb_varyings.is_empty() {
                warnings.push(format!(
                    "the transform-feedback list is ignored: the {} shader has its own layout",
                    shader.stage
                ));
            }
            declared_layout::resolve(&outputs, &options.xfb_limits)?
        } else {
            let mut list = List { outputs: &outputs, options, layout: Layout::default(), buffer: 0 };
            for (index, entry) in options.xfb_varyings.iter().enumerate() {
                let place = || format!("transform-feedback varying `{entry}` of the {} shader", shader.stage);
                if let Some(warning) = list.add(index, entry).map_err(|error| error.within(place()))? {
                    warnings.push(format!("{}: {warning}", Plain(&place())));
                }
            }
            list.layout
        };
    layout.items.sort_by_key(|item| (item.buffer, item.offset));
    Ok(layout)
}

struct List<'a> {
    outputs: &'a [Varying<'a>],
    options: &'a MatchOptions,
    layout: Layout,
    buffer: u32,
}

impl List<'_> {
    /// Adds an entry, and may have a warning about it.
    fn add(&mut self, index: usize, entry: &str) -> Result<Option<&'static str>> {
        let is_separate = self.options.xfb_mode == CaptureMode::Separate;
        let skipped = entry
            .strip_prefix("gl_SkipComponents")
            .and_then(|count| ["1", "2", "3", "4"].iter().position(|&digit| digit == count));
        if is_separate && (skipped.is_some() || entry == "gl_NextBuffer") {
            bail!(Mismatch, "it needs interleaved mode");
        }
        if entry == "gl_NextBuffer" {
            self.buffer += 1;
            return self.advance(0).map(|_| None);
        }
        if let Some(skipped) = skipped {
            return self.advance(4 * (skipped as u32 + 1)).map(|_| None);
        }
        let (output, path) = names::find(self.outputs, entry)?;
        let overlaps = |item: &&Item| item.id == output.id && item.path.iter().zip(&path).all(|(a, b)| a == b);
        if let Some(earlier) = self.layout.items.iter().find(overlaps).and_then(|item| item.entry) {
            bail!(Mismatch, "`{}` has already captured it", self.options.xfb_varyings[earlier]);
        }
        if is_separate {
            self.buffer = index as u32;
        }
        let (types, part) = (&output.shader.types, part_at(output.shader, output.id, &path));
        let Extent { size, alignment } = measure(types, part)?;
        let offset = self.advance(size)?;
        self.layout
            .add(Item { entry: Some(index), id: output.id, path, buffer: self.buffer, offset }, part.io.stream)?;
        Ok(match () {
            () if !output.is_assigned() => Some("it is never assigned"),
            () if offset % alignment != 0 => Some("a 64-bit value is not at a multiple of 8 bytes"),
            () => None,
        })
    }

    /// Takes bytes of the current buffer, and returns where they start.
    fn advance(&mut self, bytes: u32) -> Result<u32> {
        let limits = &self.options.xfb_limits;
        if self.buffer >= limits.buffers {
            bail!(Limit, "it needs {} buffers, above the limit of {}", self.buffer + 1, limits.buffers);
        }
        let stride = &mut self.layout.strides[self.buffer as usize];
        let offset = std::mem::replace(stride, *stride + bytes);
        let limit = match self.options.xfb_mode {
            CaptureMode::Interleaved => limits.interleaved_components,
            CaptureMode::Separate => limits.separate_components,
        };
        let (buffer, components) = (self.buffer, *stride / 4);
        if components > limit {
            bail!(Limit, "it brings buffer {buffer} to {components} components, above the limit of {limit}");
        }
        Ok(offset)
    }
}

impl Layout {
    pub(super) fn add(&mut self, item: Item, stream: u8) -> Result<()> {
        let known = *self.streams[item.buffer as usize].get_or_insert(stream);
        if known != stream {
            bail!(Mismatch, "it is in stream {stream}, but buffer {} captures stream {known}", item.buffer);
        }
        self.items.push(item);
        Ok(())
    }

    /// Whether an output is captured. If so, records that in `io`, its new qualifiers.
    pub(super) fn mark(&self, output: &Varying, io: &mut Qualifiers) -> bool {
        let Some(item) = self.items.iter().find(|item| item.id == output.id) else { return output.has(VarFlags::XFB) };
        match (item.entry, item.path.is_empty()) {
            // Only some members of this block are captured, and their own qualifiers say so.
            (None, _) if !io.is_captured() => return true,
            (None, _) => {}
            (_, true) => {
                io.xfb = Xfb { buffer: item.buffer, stride: self.strides[item.buffer as usize], offset: item.offset }
            }
            // Qualifiers cannot describe a part, so only the captures do, and it must stay as they say.
            (_, false) => io.flags |= VarFlags::ALWAYS_ACTIVE,
        }
        io.flags |= VarFlags::XFB;
        true
    }

    /// The items slot by slot, once the outputs have their locations.
    pub(super) fn captures(&self, shader: &Shader) -> Vec<Capture> {
        let mut captures: Vec<Capture> = Vec::new();
        for item in &self.items {
            let first = captures.len();
            let mut part = part_at(shader, item.id, &item.path);
            part.io.xfb.offset = item.offset;
            part.for_each_scalar(&shader.types, &mut |_, scalar| {
                let Leaf { io: io @ Qualifiers { location, component, .. }, .. } = scalar;
                let (offset, count) = (io.xfb.offset, scalar.width() as u8);
                let next =
                    |run: &Capture| (run.location, run.component + run.count, run.offset + 4 * u32::from(run.count));
                match captures[first..].last_mut().filter(|run| next(run) == (location, component, offset)) {
                    Some(run) => run.count += count,
                    None => {
                        let (entry, buffer, stream) = (item.entry, item.buffer, io.stream_of(component));
                        captures.push(Capture { entry, location, component, count, stream, buffer, offset });
                    }
                }
            });
        }
        captures
    }
}

pub(super) fn part_at(shader: &Shader, id: VarId, path: &[u32]) -> Part {
    Part::whole(shader, &shader[id]).descend(&shader.types, path)
}

/// The bytes that a part takes in a buffer, and the multiple that it must start at.
pub(super) fn measure(types: &Types, part: Part) -> Result<Extent> {
    let mut narrowest = 32;
    part.for_each_scalar(types, &mut |_, leaf| narrowest = leaf.scalar.in_memory().bits.min(narrowest));
    if narrowest < 32 {
        bail!(Unsupported, "it holds {narrowest}-bit values, but OpenGL captures 32 or 64 bits");
    }
    Ok(Extent::of(types, part.ty))
}
