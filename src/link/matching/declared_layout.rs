//! The transform-feedback layout that a shader's own `xfb_*` qualifiers give.

use super::capture::{measure, part_at, Item, Layout};
use super::options::BUFFERS;
use super::varying::Varying;
use super::XfbLimits;
use crate::error::{bail, Result};
use crate::ir::slots::{Extent, Part};
use crate::ir::VarFlags;

#[derive(Clone, Default)]
struct Buffer {
    stride: Option<u32>,
    /// The start and end of each thing in it.
    spans: Vec<(u32, u32)>,
    has_64_bit: bool,
}

struct Resolver<'a> {
    limits: &'a XfbLimits,
    layout: Layout,
    buffers: [Buffer; BUFFERS],
}

pub(super) fn resolve(outputs: &[Varying], limits: &XfbLimits) -> Result<Layout> {
    let mut resolver = Resolver { limits, layout: Layout::default(), buffers: Default::default() };
    for output in outputs {
        resolver.output(output, &[]).map_err(|error| error.within(output))?;
    }
    for (index, buffer) in resolver.buffers.iter().enumerate() {
        let alignment = if buffer.has_64_bit { 8 } else { 4 };
        let end = buffer.spans.iter().map(|span| span.1).max().unwrap_or(0);
        let stride = buffer.stride.unwrap_or(end.next_multiple_of(alignment));
        if stride < end || stride % alignment != 0 {
            let stage = outputs[0].shader.stage;
            let rule = format!("a multiple of {alignment} and at least {end}");
            bail!(
                Mismatch,
                "{stage} shader: the stride of transform-feedback buffer {index} is {stride}, but must be {rule}"
            );
        }
        resolver.layout.strides[index] = stride;
    }
    Ok(resolver.layout)
}

impl Resolver<'_> {
    /// Adds the part at `path`, taking blocks member by member.
    fn output(&mut self, output: &Varying, path: &[u32]) -> Result<()> {
        let (types, part) = (&output.shader.types, part_at(output.shader, output.id, path));
        if types.block_under_arrays(part.ty).is_none() {
            return self.part(output, part, path);
        }
        (0..types.child_count(part.ty)).try_for_each(|index| self.output(output, &[path, &[index]].concat()))
    }

    fn part(&mut self, output: &Varying, part: Part, path: &[u32]) -> Result<()> {
        let (flags, xfb) = (part.io.flags, part.io.xfb);
        if !flags.intersects(VarFlags::EXPLICIT_XFB_OFFSET | VarFlags::EXPLICIT_XFB_STRIDE) {
            return Ok(());
        }
        let (index, limit) = (xfb.buffer, 4 * self.limits.interleaved_components);
        if index >= self.limits.buffers {
            bail!(Limit, "it is in transform-feedback buffer {index}, but there are {}", self.limits.buffers);
        }
        let buffer = &mut self.buffers[index as usize];
        if flags.contains(VarFlags::EXPLICIT_XFB_STRIDE) {
            let known = *buffer.stride.get_or_insert(xfb.stride);
            if known != xfb.stride {
                bail!(
                    Mismatch,
                    "it gives buffer {index} a stride of {}, but another output gives it {known}",
                    xfb.stride
                );
            }
            if known > limit {
                bail!(Limit, "its stride is {known} bytes, above the limit of {limit}");
            }
        }
        if !flags.contains(VarFlags::EXPLICIT_XFB_OFFSET) {
            return Ok(());
        }
        let Extent { size, alignment } = measure(&output.shader.types, part)?;
        let (start, end) = (xfb.offset, xfb.offset.saturating_add(size));
        if start % alignment != 0 {
            bail!(Mismatch, "its offset {start} is not a multiple of {alignment}");
        }
        if end > limit {
            bail!(Limit, "it ends at byte {end} of buffer {index}, above the limit of {limit}");
        }
        if let Some(other) = buffer.spans.iter().find(|other| other.0 < end && start < other.1) {
            bail!(Mismatch, "it overlaps another output at byte {} of buffer {index}", start.max(other.0));
        }
        buffer.spans.push((start, end));
        buffer.has_64_bit |= alignment == 8;
        self.layout
            .add(Item { entry: None, id: output.id, path: path.to_vec(), buffer: index, offset: start }, part.io.stream)
    }
}
