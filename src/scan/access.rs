//! Loads and stores of inputs and outputs, through variables or lowered.

use super::declare::{check_slots, interpolate_at};
use super::place::{component_mask, Placed};
use super::{properties, Barycentrics, InterpolateAt, Property, Reads, Scanner, Uses};
use crate::error::{bail, Result};
use crate::ir::slots::outer_levels;
use crate::ir::{
    Builtin, Interpolation, Location, Mode, Op, Qualifiers, Sampling, Shader, Stage, Value, VarFlags, Variable,
};

/// What an instruction does to the scalars that it reaches.
#[derive(Clone, Copy)]
pub(super) enum Access {
    /// The operation, and the scalars of its result that are used; see [`has_scalar`].
    Read(Op, u64),
    Write,
}

/// Whether a mask holds a scalar. Its last bit stands for all scalars from there on.
fn has_scalar(mask: u64, index: u32) -> bool {
    mask >> index.min(63) & 1 != 0
}

/// The value that a chain of copies starts from.
pub(super) fn source(shader: &Shader, mut value: Value) -> Value {
    while shader[value].op == Op::Copy {
        value = shader.args(value)[0];
    }
    value
}

impl Scanner<'_> {
    /// Records an access to the part of an input or output that `indices` lead to.
    pub(super) fn access_variable(&mut self, variable: &Variable, indices: &[Value], access: Access) {
        let outer = outer_levels(self.shader, variable);
        // The mask of a load of several vertices does not count the scalars of one.
        let access = match access {
            Access::Read(op, used) if indices.len() < outer && used != 0 => Access::Read(op, u64::MAX),
            _ => access,
        };
        let indices = indices.get(outer..).unwrap_or(&[]);
        self.access_part(variable.mode, Placed::whole(self.shader, variable), indices, access);
    }

    fn access_part(&mut self, mode: Mode, placed: Placed, indices: &[Value], access: Access) {
        let (shader, types) = (self.shader, &self.shader.types);
        if let Some((&index, rest)) = indices.split_first() {
            let constant = shader.constant_bits(source(shader, index));
            if constant.is_none() {
                self.mark_indirect(mode);
            }
            return placed.for_children(types, constant, &mut |child| self.access_part(mode, child, rest, access));
        }
        let mut index = 0;
        placed.for_scalars(types, &mut |scalar, components| {
            let io = &scalar.part.io;
            match (access, mode) {
                (Access::Write, Mode::Input) => {}
                (Access::Write, _) => self.write_output(scalar.slot, io),
                (Access::Read(op, used), Mode::Input) => {
                    self.read_input(scalar.slot, io, if has_scalar(used, index) { components } else { 0 });
                    if types.scalar_of(scalar.part.ty).is_some_and(|scalar| scalar.is_float()) {
                        self.interpolate_variable(op, io);
                    }
                }
                (Access::Read(..), _) => self.read_output(io),
            }
            index += 1;
        });
    }

    /// Records a lowered load, of whose result the scalars in `used` are, or a lowered store.
    pub(super) fn access_lowered(&mut self, value: Value, used: u64) -> Result<()> {
        let shader = self.shader;
        let (op, io, args) = (shader[value].op, shader.io(value), shader.args(value));
        let (mode, data, offset, mask) = match op {
            Op::StoreOutput => (Mode::Output, args[0], args[1], shader.literals(value)[1]),
            Op::LoadOutput => (Mode::Output, value, args[0], used),
            _ => (Mode::Input, value, args[0], used),
        };
        if io.qualifiers.location == Location::Unassigned {
            bail!(Precondition, "the lowered access at driver location {} has no location", io.base);
        }
        let vector = shader.types.as_vector(shader[data].ty);
        let (width, count) = vector.map_or((1, 1), |(scalar, count)| (scalar.components(), count));
        let first = u32::from(io.qualifiers.component);
        let spanned = (first + width * count).div_ceil(4);
        let slots = io.slots.max(spanned);
        check_slots(io.base, slots)?;

        let qualifiers = self.lowered_qualifiers(value);
        let at = |slot| Qualifiers { location: qualifiers.location.offset(slot), ..qualifiers };
        // An interpolated value is a float, whatever kind its type has.
        let is_integer = op != Op::LoadInterpolated && vector.is_none_or(|(scalar, _)| !scalar.is_float());
        for slot in 0..slots {
            let state = self.declare(mode, io.base + slot, at(slot), is_integer);
            // A load at the centre shows that one at the centroid was an `interpolateAtCentroid`.
            if let (false, Some(known)) = (state.is_variable, &mut state.io) {
                if sampling(shader, value).is_some_and(|(_, sampling)| sampling == Sampling::Center) {
                    known.flags.set(VarFlags::CENTROID, false);
                }
            }
            if mode == Mode::Output {
                self.summary.outputs[(io.base + slot) as usize].usage_mask = 0xf;
            }
        }

        let offsets = match shader.constant_bits(source(shader, offset)) {
            Some(offset) => offset.min(slots.into()) as u32..offset.saturating_add(1).min(slots.into()) as u32,
            None => {
                self.mark_indirect(mode);
                0..slots - spanned + 1
            }
        };
        for (offset, index) in offsets.flat_map(|offset| (0..count).map(move |index| (offset, index))) {
            let component = first + index * width;
            let slot = offset + component / 4;
            let components = if has_scalar(mask, index) { component_mask(component, width) } else { 0 };
            match op {
                _ if slot >= slots => {}
                Op::StoreOutput if components == 0 => {}
                Op::StoreOutput => {
                    self.add_components(io.base + slot, &qualifiers, components);
                    self.write_output(io.base + slot, &at(slot));
                }
                Op::LoadOutput => self.read_output(&at(slot)),
                _ => self.read_input(io.base + slot, &at(slot), components),
            }
        }
        if let Some((interpolation, sampling)) = sampling(shader, value) {
            let is_declared = |slot: u32| self.inputs[slot as usize].is_variable;
            let is_explicit = sampling == Sampling::Centroid
                && is_declared(io.base)
                && !io.qualifiers.flags.contains(VarFlags::CENTROID);
            self.use_barycentric(interpolation, sampling, is_explicit);
        }
        Ok(())
    }

    /// A lowered access's qualifiers, with what its operation and barycentric operand add to them.
    fn lowered_qualifiers(&self, value: Value) -> Qualifiers {
        let shader = self.shader;
        let mut io = shader.io(value).qualifiers;
        if let Some((interpolation, sampling)) = sampling(shader, value) {
            if io.interpolation == Interpolation::None {
                io.interpolation = interpolation;
            }
            match sampling {
                Sampling::Centroid => io.flags |= VarFlags::CENTROID,
                Sampling::Sample => io.flags |= VarFlags::SAMPLE,
                _ => {}
            }
        }
        io
    }

    fn mark_indirect(&mut self, mode: Mode) {
        self.summary.uses |= if mode == Mode::Input { Uses::INDIRECT_INPUTS } else { Uses::INDIRECT_OUTPUTS };
    }

    fn read_input(&mut self, slot: u32, io: &Qualifiers, components: u8) {
        let (stage, summary) = (self.shader.stage, &mut self.summary);
        if stage == Stage::Fragment {
            summary.inputs[slot as usize].usage_mask |= components;
        }
        match (io.location, stage) {
            (_, Stage::Vertex) => {}
            (Location::Builtin(Builtin::Color0), _) => summary.colors_read |= components,
            (Location::Builtin(Builtin::Color1), _) => summary.colors_read |= components << 4,
            (Location::Builtin(Builtin::Face), Stage::Fragment) => summary.reads |= Reads::FRONT_FACE,
            (Location::Builtin(Builtin::TessLevelOuter | Builtin::TessLevelInner), _) => {
                summary.reads |= Reads::TESS_LEVELS
            }
            _ => {}
        }
    }

    fn read_output(&mut self, io: &Qualifiers) {
        self.summary.reads |= match (self.shader.stage, io.location) {
            (Stage::Fragment, _) if io.flags.contains(VarFlags::FRAMEBUFFER_FETCH) => Reads::FRAMEBUFFER,
            (Stage::TessControl, Location::Builtin(Builtin::TessLevelOuter | Builtin::TessLevelInner)) => {
                Reads::TESS_LEVEL_OUTPUTS
            }
            (Stage::TessControl, _) if io.flags.contains(VarFlags::PATCH) => Reads::PER_PATCH_OUTPUTS,
            (Stage::TessControl, _) => Reads::PER_VERTEX_OUTPUTS,
            _ => Reads::EMPTY,
        };
    }

    fn write_output(&mut self, slot: u32, io: &Qualifiers) {
        self.outputs[slot as usize].is_written = true;
        if io.location == Location::Builtin(Builtin::FragColor) {
            properties::set(&mut self.summary, Property::FsColor0WritesAllBuffers);
        }
    }

    fn interpolate_variable(&mut self, op: Op, io: &Qualifiers) {
        let sampling = match (op, interpolate_at(io)) {
            _ if io.flags.intersects(VarFlags::PER_VERTEX | VarFlags::PER_PRIMITIVE) => return,
            (Op::InterpolateAtVertex, _) => return,
            (Op::InterpolateAtSample, _) => Sampling::AtSample,
            (Op::InterpolateAtOffset, _) => Sampling::AtOffset,
            (Op::InterpolateAtCentroid, _) | (_, InterpolateAt::Centroid) => Sampling::Centroid,
            (_, InterpolateAt::Sample) => Sampling::Sample,
            (_, InterpolateAt::Center) => Sampling::Center,
        };
        self.use_barycentric(io.interpolation, sampling, op == Op::InterpolateAtCentroid);
    }

    /// `at_centroid` tells an `interpolateAtCentroid` from the load of a centroid input.
    fn use_barycentric(&mut self, interpolation: Interpolation, sampling: Sampling, at_centroid: bool) {
        use Barycentrics as B;
        let (perspective, linear) = match sampling {
            Sampling::Center => (B::PERSPECTIVE_CENTER, B::LINEAR_CENTER),
            Sampling::Centroid if at_centroid => (B::PERSPECTIVE_AT_CENTROID, B::LINEAR_AT_CENTROID),
            Sampling::Centroid => (B::PERSPECTIVE_CENTROID, B::LINEAR_CENTROID),
            Sampling::Sample => (B::PERSPECTIVE_SAMPLE, B::LINEAR_SAMPLE),
            Sampling::AtSample => (B::PERSPECTIVE_AT_SAMPLE, B::LINEAR_AT_SAMPLE),
            Sampling::AtOffset => (B::PERSPECTIVE_AT_OFFSET, B::LINEAR_AT_OFFSET),
        };
        self.summary.barycentrics |= match (self.shader.stage, interpolation) {
            (Stage::Fragment, Interpolation::None | Interpolation::Smooth) => perspective,
            (Stage::Fragment, Interpolation::NoPerspective) => linear,
            _ => B::EMPTY,
        };
    }
}

/// What the barycentric operand of an interpolated load says.
fn sampling(shader: &Shader, load: Value) -> Option<(Interpolation, Sampling)> {
    let barycentric = (shader[load].op == Op::LoadInterpolated).then(|| source(shader, shader.args(load)[1]))?;
    match (shader[barycentric].op, shader.literals(barycentric)) {
        (Op::Barycentric, &[interpolation, sampling]) => {
            Interpolation::from_number(interpolation).zip(Sampling::from_number(sampling))
        }
        _ => None,
    }
}
