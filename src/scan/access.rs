//! Loads and stores of inputs and outputs, through variables or lowered.

use super::declare::check_slots;
use super::{properties, Barycentrics, Property, Reads, Scanner, Uses};
use crate::error::{bail, Result};
use crate::ir::slots::{outer_levels, Barycentric, Lowered, Part};
use crate::ir::{Builtin, Interpolation, Location, Mode, Op, Qualifiers, Sampling, Shader, Stage, Value};
use crate::ir::{VarFlags, Variable};

/// What an instruction does to the scalars that it reaches.
#[derive(Clone, Copy)]
pub(super) enum Access {
    /// `used` has the scalars of its result that matter; see [`has_scalar`].
    Read {
        op: Op,
        used: u64,
    },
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
            Access::Read { op, used: 1.. } if indices.len() < outer => Access::Read { op, used: u64::MAX },
            _ => access,
        };
        self.access_part(variable, Part::whole(self.shader, variable), indices.get(outer..).unwrap_or(&[]), access);
    }

    fn access_part(&mut self, variable: &Variable, part: Part, indices: &[Value], access: Access) {
        let (shader, types) = (self.shader, &self.shader.types);
        let Some((&index, rest)) = indices.split_first() else { return self.access_scalars(variable, part, access) };
        let constant = shader.constant_bits(source(shader, index));
        if constant.is_none() {
            self.mark_indirect(variable.mode);
        }
        match constant.map(|index| part.child(types, index)) {
            _ if types.scalar_count(part.ty) == 0 => {}
            Some(child) => child.into_iter().for_each(|child| self.access_part(variable, child, rest, access)),
            None => part.children(types).for_each(|child| self.access_part(variable, child, rest, access)),
        }
    }

    fn access_scalars(&mut self, variable: &Variable, whole: Part, access: Access) {
        let mut index = 0;
        whole.for_each_scalar(&self.shader.types, &mut |Part { io, slot, .. }, leaf| {
            let slot = variable.driver_location.unwrap_or(0) + slot;
            match (access, variable.mode) {
                (Access::Write, Mode::Input) => {}
                (Access::Write, _) => self.write_output(slot, &io),
                (Access::Read { op, used }, Mode::Input) => {
                    self.read_input(slot, &io, if has_scalar(used, index) { leaf.mask_of(0) } else { 0 });
                    let is_flat = io.flags.intersects(VarFlags::PER_VERTEX | VarFlags::PER_PRIMITIVE);
                    if leaf.scalar.is_float() && !is_flat && op != Op::InterpolateAtVertex {
                        let at_centroid = op == Op::InterpolateAtCentroid;
                        self.use_barycentric(io.interpolation, Sampling::of_read(op, io.flags), at_centroid);
                    }
                }
                (Access::Read { .. }, _) => self.read_output(&io),
            }
            index += 1;
        });
    }

    /// Records a lowered load, of whose result the scalars in `used` matter, or a lowered store.
    pub(super) fn access_lowered(&mut self, mut access: Lowered, used: u64) -> Result<()> {
        let (shader, stated) = (self.shader, self.shader.io(access.inst));
        if access.io.location == Location::Unassigned {
            bail!(Precondition, "the lowered access at driver location {} has no location", stated.base);
        }
        let slots = stated.slots.max(access.leaf(0).slots());
        check_slots(stated.base, slots)?;
        // Here, unlike in the linker, a stated interpolation outranks the one that the load implies.
        access.io = stated.qualifiers;
        let barycentric = access.barycentric.and_then(|value| Barycentric::of(shader, source(shader, value)));
        if let Some(Barycentric { interpolation, sampling }) = barycentric {
            if access.io.interpolation == Interpolation::None {
                access.io.interpolation = interpolation;
            }
            access.io.flags |= sampling.flags();
        }
        let is_central = barycentric.is_some_and(|barycentric| barycentric.sampling == Sampling::Center);
        self.declare_lowered(&access, stated.base, slots, is_central);
        self.access_slots(&access, stated.base, slots, if access.stored.is_some() { access.mask } else { used });
        if let Some(Barycentric { interpolation, sampling }) = barycentric {
            let is_declared = self.inputs[stated.base as usize].is_variable;
            let at_centroid = is_declared && !stated.qualifiers.flags.contains(VarFlags::CENTROID);
            self.use_barycentric(interpolation, sampling, at_centroid);
        }
        Ok(())
    }

    fn declare_lowered(&mut self, access: &Lowered, base: u32, slots: u32, is_central: bool) {
        // An interpolated value is a float, whatever kind its type has.
        let is_integer = access.barycentric.is_none() && !access.scalar.is_float();
        for slot in 0..slots {
            let state = self.declare(access.mode, base + slot, access.leaf(slot).io, is_integer);
            // A load at the centre shows that one at the centroid was an `interpolateAtCentroid`.
            if let Some(known) = state.io.as_mut().filter(|_| is_central && !state.is_variable) {
                known.flags.set(VarFlags::CENTROID, false);
            }
            if access.mode == Mode::Output {
                state.usage_mask = 0xf;
            }
        }
    }

    /// Records the scalars in `mask` at each offset that a lowered access can have within its `slots`.
    fn access_slots(&mut self, access: &Lowered, base: u32, slots: u32, mask: u64) {
        let leaf = access.leaf(0);
        let offsets = match self.shader.constant_bits(source(self.shader, access.offset)) {
            Some(offset) => offset.min(slots.into()) as u32..=offset.min(slots.into()) as u32,
            None => {
                self.mark_indirect(access.mode);
                0..=slots - leaf.slots()
            }
        };
        for (offset, index) in offsets.flat_map(|offset| (0..leaf.count).map(move |index| (offset, index))) {
            let slot = offset + leaf.slot_of(index);
            let (io, components) =
                (access.leaf(slot).io, if has_scalar(mask, index) { leaf.mask_of(index) } else { 0 });
            match (access.mode, access.stored) {
                _ if slot >= slots => {}
                (Mode::Input, _) => self.read_input(base + slot, &io, components),
                (_, None) => self.read_output(&io),
                (_, Some(_)) if components == 0 => {}
                (_, Some(_)) => {
                    self.add_components(base + slot, &io, components);
                    self.write_output(base + slot, &io);
                }
            }
        }
    }

    fn mark_indirect(&mut self, mode: Mode) {
        self.summary.uses |= if mode == Mode::Input { Uses::INDIRECT_INPUTS } else { Uses::INDIRECT_OUTPUTS };
    }

    fn read_input(&mut self, slot: u32, io: &Qualifiers, components: u8) {
        let (stage, summary) = (self.shader.stage, &mut self.summary);
        if stage == Stage::Fragment {
            self.inputs[slot as usize].usage_mask |= components;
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
