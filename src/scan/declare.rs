//! What sits at each driver slot.

use super::{tgsi, InputSlot, Interpolate, InterpolateAt, OutputSlot, Reads, Scanner, Semantic, Writes};
use crate::error::{bail, Result};
use crate::ir::slots::{views, Part};
use crate::ir::{Builtin, Interpolation, Location, Mode, Qualifiers, Sampling, Stage, VarFlags, VarId};
use crate::limits;

/// The most driver slots in one direction: every location, for four views.
const SLOTS: usize = 4 * limits::LOCATIONS;

#[derive(Clone, Copy, Default)]
pub(super) struct SlotState {
    /// The qualifiers of the first thing that was found there.
    pub(super) io: Option<Qualifiers>,
    /// That was a variable, whose qualifiers outrank what lowered loads suggest.
    pub(super) is_variable: bool,
    /// An input of an integer type, or an array of one.
    is_integer: bool,
    /// The components of an output that have been counted towards their stream.
    counted: u8,
    /// An output that the driver has to export.
    pub(super) is_written: bool,
    /// As in the summary, as are the streams.
    pub(super) usage_mask: u8,
    streams: u8,
}

/// What is true of all that lies within a part of a variable.
#[derive(Clone, Copy)]
struct Enclosure {
    mode: Mode,
    /// The driver slot of the variable, for one view.
    first: u32,
    /// Within a struct or block that takes its slots as a whole.
    in_struct: bool,
    /// Within what is, or was, an interface block.
    in_block: bool,
}

impl Scanner<'_> {
    pub(super) fn declare_variables(&mut self) -> Result<()> {
        for (id, variable) in self.shader.variables().filter(|(_, variable)| variable.mode.is_io()) {
            let direction = if variable.mode == Mode::Input { "input" } else { "output" };
            self.declare_variable(id).map_err(|error| error.within(format_args!("{direction} `{}`", variable.name)))?;
        }
        Ok(())
    }

    fn declare_variable(&mut self, id: VarId) -> Result<()> {
        let (shader, variable) = (self.shader, &self.shader[id]);
        let Some(first) = variable.driver_location else {
            bail!(Precondition, "it has no driver location; assign driver locations first");
        };
        let (whole, mode, in_block) = (Part::whole(shader, variable), variable.mode, !variable.block_name.is_empty());
        let (slots, views) = (whole.slots(&shader.types), views(shader, id));
        check_slots(first, slots.saturating_mul(views))?;
        let of_view = |view| Enclosure { mode, first: first + view * slots, in_struct: false, in_block };
        (0..views).try_for_each(|view| self.declare_part(whole, of_view(view)))
    }

    fn declare_part(&mut self, part: Part, mut around: Enclosure) -> Result<()> {
        let types = &self.shader.types;
        if let Some(fields) = types.as_struct(part.ty) {
            around.in_struct |= fields.members.iter().all(|member| member.io.location == Location::Unassigned);
            around.in_block |= fields.is_block;
        }
        let Some(leaf) = part.as_scalar(types) else {
            return part.children(types).try_for_each(|child| self.declare_part(child, around));
        };
        if part.io.location == Location::Unassigned {
            bail!(Precondition, "it has no location; match the varyings first");
        }
        let slot = around.first + part.slot;
        let state = self.declare(around.mode, slot, part.io, !around.in_struct && !leaf.scalar.is_float());
        state.is_variable = true;
        // A block declares all its built-ins at once, so only a store tells which are meant.
        state.is_written |= !around.in_block && !part.io.flags.contains(VarFlags::FRAMEBUFFER_FETCH);
        if around.mode == Mode::Output {
            self.add_components(slot, &part.io, if around.in_struct { 0xf } else { leaf.mask_of(0) });
        }
        Ok(())
    }

    /// Records what sits at a slot, unless something else was there first.
    pub(super) fn declare(&mut self, mode: Mode, slot: u32, io: Qualifiers, is_integer: bool) -> &mut SlotState {
        let states = if mode == Mode::Input { &mut self.inputs } else { &mut self.outputs };
        states.resize(states.len().max(slot as usize + 1), SlotState::default());
        let state = &mut states[slot as usize];
        if state.io.is_none() {
            (state.io, state.is_integer) = (Some(io), is_integer);
        }
        state
    }

    /// Adds components to a declared output slot and to their streams.
    pub(super) fn add_components(&mut self, slot: u32, io: &Qualifiers, mask: u8) {
        let state = &mut self.outputs[slot as usize];
        for component in (0..4).filter(|component| (mask & !state.counted) >> component & 1 != 0) {
            state.streams |= io.stream_of(component) << (2 * component);
            self.summary.stream_components[usize::from(io.stream_of(component))] += 1;
        }
        state.counted |= mask;
        state.usage_mask |= mask;
    }

    /// Gives each input slot its semantic, and draws what follows from that.
    pub(super) fn finish_inputs(&mut self) {
        let (stage, summary, clip) = (self.shader.stage, &mut self.summary, clip_slots(&self.inputs));
        summary.inputs.resize(self.inputs.len(), InputSlot::default());
        for (input, state) in summary.inputs.iter_mut().zip(&self.inputs).filter(|_| stage != Stage::Vertex) {
            let Some(io) = state.io else { continue };
            let (semantic, index) = tgsi::varying(stage, io.location, self.need_texcoord, clip);
            (input.semantic, input.index, input.usage_mask) = (Some(semantic), index, state.usage_mask);
            if state.is_variable || stage == Stage::Fragment {
                input.interpolate = interpolate(&io, state.is_integer, semantic);
                input.interpolate_at = interpolate_at(&io);
            }
            if semantic == Semantic::PrimitiveId {
                summary.reads |= Reads::PRIMITIVE_ID;
            }
        }
    }

    pub(super) fn finish_outputs(&mut self) {
        let (stage, summary, clip) = (self.shader.stage, &mut self.summary, clip_slots(&self.outputs));
        summary.outputs.resize(self.outputs.len(), OutputSlot::default());
        for (output, state) in summary.outputs.iter_mut().zip(&self.outputs) {
            let Some(io) = state.io else { continue };
            let (semantic, index) = match stage {
                Stage::Fragment => tgsi::fragment_output(io.location),
                _ => tgsi::varying(stage, io.location, self.need_texcoord, clip),
            };
            let index = index.saturating_add((stage == Stage::Fragment && io.index > 0).into());
            *output =
                OutputSlot { semantic: Some(semantic), index, usage_mask: state.usage_mask, streams: state.streams };
            if state.is_written {
                summary.writes |= written(stage, semantic);
                summary.colors_written |= u32::from(semantic == Semantic::Color).checked_shl(index).unwrap_or(0);
            }
        }
    }
}

pub(super) fn check_slots(first: u32, count: u32) -> Result<()> {
    limits::check("the number of driver locations", first.saturating_add(count) as usize, SLOTS)
}

fn clip_slots(states: &[SlotState]) -> u32 {
    let slots = |state: &SlotState| match state.io?.location {
        Location::Builtin(Builtin::ClipDistance0) => Some(1),
        Location::Builtin(Builtin::ClipDistance1) => Some(2),
        _ => None,
    };
    states.iter().filter_map(slots).max().unwrap_or(0)
}

fn interpolate(io: &Qualifiers, is_integer: bool, semantic: Semantic) -> Interpolate {
    match io.interpolation {
        _ if is_integer => Interpolate::Constant,
        Interpolation::None if io.flags.contains(VarFlags::PER_PRIMITIVE) => Interpolate::Constant,
        Interpolation::None if semantic == Semantic::Color => Interpolate::Color,
        Interpolation::None | Interpolation::Smooth => Interpolate::Perspective,
        Interpolation::NoPerspective => Interpolate::Linear,
        Interpolation::Flat | Interpolation::Explicit => Interpolate::Constant,
    }
}

fn interpolate_at(io: &Qualifiers) -> InterpolateAt {
    match Sampling::of(io.flags) {
        Sampling::Sample => InterpolateAt::Sample,
        Sampling::Centroid => InterpolateAt::Centroid,
        _ => InterpolateAt::Center,
    }
}

fn written(stage: Stage, semantic: Semantic) -> Writes {
    match semantic {
        Semantic::Position if stage == Stage::Fragment => Writes::DEPTH,
        Semantic::Position => Writes::POSITION,
        Semantic::PointSize => Writes::POINT_SIZE,
        Semantic::ClipVertex => Writes::CLIP_VERTEX,
        Semantic::EdgeFlag => Writes::EDGE_FLAG,
        Semantic::Layer => Writes::LAYER,
        Semantic::Viewport => Writes::VIEWPORT,
        Semantic::PrimitiveId => Writes::PRIMITIVE_ID,
        Semantic::Stencil => Writes::STENCIL,
        Semantic::SampleMask => Writes::SAMPLE_MASK,
        _ => Writes::EMPTY,
    }
}
