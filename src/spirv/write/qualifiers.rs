//! From qualifiers to decorations.

use super::Writer;
use crate::ir::slots::for_each_leaf;
use crate::ir::{Builtin, Interpolation, Location, Mode, Precision, Qualifiers, Stage, VarFlags, VarId};
use crate::spirv::generated::{capability, decoration};
use crate::spirv::mapping::{meaning, number, BUILTINS, FLAG_DECORATIONS, SYSTEM_VALUES};

/// Whether [`Writer::write_qualifiers`] is in charge of a decoration.
pub(super) fn is_qualifier(kind: u32) -> bool {
    use decoration::{
        Component, Flat, Index, Location, NoPerspective, Offset, RelaxedPrecision, Stream, XfbBuffer, XfbStride,
    };
    [Location, Component, Index, Stream, Offset, XfbBuffer, XfbStride, RelaxedPrecision, Flat, NoPerspective]
        .contains(&kind)
        || meaning(&FLAG_DECORATIONS, kind).is_some()
}

impl Writer<'_, '_> {
    /// A variable's qualifiers, with those that SPIR-V demands of it and without those that it forbids.
    pub(super) fn legal_qualifiers(&self, id: VarId) -> Qualifiers {
        let (stage, variable) = (self.shader.stage, &self.shader[id]);
        let mut io = variable.io;
        let is_fragment_input = stage == Stage::Fragment && variable.mode != Mode::Output;
        match (stage, variable.mode) {
            (Stage::Vertex, Mode::Input) | (Stage::Fragment, Mode::Output) => {
                io.interpolation = Interpolation::None;
                io.flags.set(VarFlags::CENTROID | VarFlags::SAMPLE, false);
            }
            (Stage::Fragment, Mode::Input | Mode::SystemValue) => {
                for_each_leaf(self.shader, variable, &mut |leaf| {
                    let is_interpolated =
                        !matches!(leaf.io.interpolation, Interpolation::Flat | Interpolation::Explicit);
                    if is_interpolated && (leaf.scalar.bits == 64 || !leaf.scalar.is_float()) && leaf.scalar.bits > 1 {
                        io.interpolation = Interpolation::Flat;
                    }
                });
            }
            (_, Mode::Input | Mode::Output | Mode::SystemValue) => {}
            (_, Mode::Uniform) => {
                return Qualifiers { location: io.location, precision: io.precision, ..Default::default() }
            }
            _ => return Qualifiers { precision: io.precision, ..Qualifiers::default() },
        }
        if !is_fragment_input {
            io.flags.set(VarFlags::PER_VERTEX, false);
            io.flags.set(VarFlags::PER_PRIMITIVE, stage == Stage::Mesh && io.flags.contains(VarFlags::PER_PRIMITIVE));
        }
        if variable.mode != Mode::Output {
            let xfb = VarFlags::EXPLICIT_XFB_BUFFER | VarFlags::EXPLICIT_XFB_STRIDE | VarFlags::EXPLICIT_XFB_OFFSET;
            io.flags.set(xfb, false);
        }
        if (stage, variable.mode) != (Stage::Geometry, Mode::Output) {
            io.stream = 0;
        }
        io
    }

    /// Decorates a variable or, if `target` has two words, a member.
    pub(super) fn write_qualifiers(&mut self, target: &[u32], io: &Qualifiers) {
        let has = |flag| io.flags.contains(flag);
        let stated = |value: u8| (value != 0).then_some(u32::from(value));
        let slot = match io.location {
            Location::Generic(slot) | Location::Patch(slot) => Some(slot),
            _ => None,
        };
        if has(VarFlags::HIGH_HALF) || has(VarFlags::PACKED_STREAMS) || matches!(io.location, Location::Packed16(_)) {
            self.refuse("a varying that shares a component or mixes streams");
        }
        let numbered = [
            (decoration::Location, slot),
            (decoration::Component, stated(io.component)),
            (decoration::Index, stated(io.index)),
            (decoration::Stream, stated(io.stream)),
            (decoration::XfbBuffer, has(VarFlags::EXPLICIT_XFB_BUFFER).then_some(io.xfb.buffer)),
            (decoration::XfbStride, has(VarFlags::EXPLICIT_XFB_STRIDE).then_some(io.xfb.stride)),
            (decoration::Offset, has(VarFlags::EXPLICIT_XFB_OFFSET).then_some(io.xfb.offset)),
        ];
        for (kind, operand) in numbered {
            if let Some(operand) = operand {
                self.edits.decorate(target, &[kind, operand]);
            }
        }
        let plain = [
            (decoration::Flat, io.interpolation == Interpolation::Flat),
            (decoration::NoPerspective, io.interpolation == Interpolation::NoPerspective),
            (decoration::RelaxedPrecision, io.precision >= Precision::Medium),
        ];
        for (kind, applies) in plain.into_iter().chain(FLAG_DECORATIONS.map(|(kind, flag)| (kind, has(flag)))) {
            if applies {
                self.edits.decorate(target, &[kind]);
            }
        }
        if has(VarFlags::SAMPLE) {
            self.edits.require(capability::SampleRateShading);
        }
    }

    pub(super) fn write_builtin(&mut self, target: &[u32], location: Location) {
        let builtin = match location {
            Location::Builtin(Builtin::Other) => None,
            Location::Builtin(builtin) => number(&BUILTINS, builtin),
            Location::System(value) => number(&SYSTEM_VALUES, value),
            _ => return,
        };
        match builtin {
            Some(builtin) => self.edits.decorate(target, &[decoration::BuiltIn, builtin]),
            None => _ = self.refuse(format_args!("a new variable at {location:?}")),
        }
    }
}
