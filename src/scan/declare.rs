//! What sits at each driver slot.

use super::place::Placed;
use super::{tgsi, InputSlot, Interpolate, InterpolateAt, OutputSlot, Reads, Scanner, Semantic, Writes};
use crate::error::{bail, Result};
use crate::ir::slots::views;
use crate::ir::{Builtin, Interpolation, Location, Mode, Qualifiers, Stage, VarFlags, VarId};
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
}

impl Scanner<'_> {
    pub(super) fn declare_variables(&mut self) -> Result<()> {
        let interface =
            self.shader.variables().filter(|(_, variable)| matches!(variable.mode, Mode::Input | Mode::Output));
        for (id, variable) in interface {
            self.declare_variable(id).map_err(|error| {
                let direction = if variable.mode == Mode::Input { "input" } else { "output" };
                error.within(format_args!("{direction} `{}`", variable.name))
            })?;
        }
        Ok(())
    }

    fn declare_variable(&mut self, id: VarId) -> Result<()> {
        let (shader, types, variable) = (self.shader, &self.shader.types, &self.shader[id]);
        if variable.driver_location.is_none() {
            bail!(Precondition, "it has no driver location; assign driver locations first");
        }
        let whole = Placed::whole(shader, variable);
        let slots = whole.part.slots(types);
        let views = views(shader, id);
        check_slots(whole.slot, slots.saturating_mul(views))?;
        let mut is_located = true;
        for view in 0..views {
            Placed { slot: whole.slot + view * slots, ..whole }.for_scalars(types, &mut |scalar, mask| {
                let io = scalar.part.io;
                is_located &= io.location != Location::Unassigned;
                let is_integer = !scalar.in_struct && types.scalar_of(scalar.part.ty).is_none_or(|ty| !ty.is_float());
                let state = self.declare(variable.mode, scalar.slot, io, is_integer);
                state.is_variable = true;
                // A block declares all its built-ins at once, so only a store tells which are meant.
                state.is_written |= !scalar.in_block && !io.flags.contains(VarFlags::FRAMEBUFFER_FETCH);
                if variable.mode == Mode::Output {
                    self.add_components(scalar.slot, &io, if scalar.in_struct { 0xf } else { mask });
                }
            });
        }
        if !is_located {
            bail!(Precondition, "it has no location; match the varyings first");
        }
        Ok(())
    }

    /// Records what sits at a slot, unless something else was there first.
    pub(super) fn declare(&mut self, mode: Mode, slot: u32, io: Qualifiers, is_integer: bool) -> &mut SlotState {
        let slot = slot as usize;
        let states = if mode == Mode::Input { &mut self.inputs } else { &mut self.outputs };
        if states.len() <= slot {
            states.resize(slot + 1, SlotState::default());
            match mode {
                Mode::Input => self.summary.inputs.resize(slot + 1, InputSlot::default()),
                _ => self.summary.outputs.resize(slot + 1, OutputSlot::default()),
            }
        }
        let state = &mut states[slot];
        if state.io.is_none() {
            (state.io, state.is_integer) = (Some(io), is_integer);
        }
        state
    }

    /// Adds components to a declared output slot and to their streams.
    pub(super) fn add_components(&mut self, slot: u32, io: &Qualifiers, mask: u8) {
        let (state, output) = (&mut self.outputs[slot as usize], &mut self.summary.outputs[slot as usize]);
        for component in (0..4).filter(|component| (mask & !state.counted) >> component & 1 != 0) {
            let shift = if io.flags.contains(VarFlags::PACKED_STREAMS) { 2 * component } else { 0 };
            let stream = io.stream >> shift & 3;
            output.streams |= stream << (2 * component);
            self.summary.stream_components[usize::from(stream)] += 1;
        }
        state.counted |= mask;
        output.usage_mask |= mask;
    }

    /// Gives each slot its semantic, and draws what follows from that.
    pub(super) fn finish_slots(&mut self) {
        let (stage, summary) = (self.shader.stage, &mut self.summary);
        let clip = clip_slots(&self.inputs);
        for (input, state) in summary.inputs.iter_mut().zip(&self.inputs).filter(|_| stage != Stage::Vertex) {
            let Some(io) = state.io else { continue };
            let (semantic, index) = tgsi::varying(stage, io.location, self.need_texcoord, clip);
            (input.semantic, input.index) = (Some(semantic), index);
            if state.is_variable || stage == Stage::Fragment {
                input.interpolate = interpolate(&io, state.is_integer, semantic);
                input.interpolate_at = interpolate_at(&io);
            }
            if semantic == Semantic::PrimitiveId {
                summary.reads |= Reads::PRIMITIVE_ID;
            }
        }
        let clip = clip_slots(&self.outputs);
        for (output, state) in summary.outputs.iter_mut().zip(&self.outputs) {
            let Some(io) = state.io else { continue };
            let (semantic, index) = match stage {
                Stage::Fragment => tgsi::fragment_output(io.location),
                _ => tgsi::varying(stage, io.location, self.need_texcoord, clip),
            };
            output.semantic = Some(semantic);
            output.index = index.saturating_add((stage == Stage::Fragment && io.index > 0).into());
            if state.is_written {
                summary.writes |= written(stage, semantic);
                summary.colors_written |= u32::from(semantic == Semantic::Color).checked_shl(output.index).unwrap_or(0);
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

pub(super) fn interpolate_at(io: &Qualifiers) -> InterpolateAt {
    match io.flags {
        flags if flags.contains(VarFlags::SAMPLE) => InterpolateAt::Sample,
        flags if flags.contains(VarFlags::CENTROID) => InterpolateAt::Centroid,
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
