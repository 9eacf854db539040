//! Lowered loads and stores, taken apart.

use crate::ir::{
    Handle, Inst, Interpolation, Mode, Op, OpKind, Qualifiers, Sampling, Scalar, Shader, Stage, Value, VarFlags, View,
};
use crate::limits;
use std::ops::Range;

/// A lowered load or store, taken apart.
pub(crate) struct Lowered {
    pub(crate) mode: Mode,
    /// Its qualifiers, with the interpolation that its operation implies.
    pub(crate) io: Qualifiers,
    pub(crate) scalar: Scalar,
    pub(crate) count: u32,
    pub(crate) mask: u64,
    /// The slot offsets that it can reach.
    pub(crate) offsets: Range<u32>,
    pub(crate) is_indirect: bool,
    pub(crate) stored: Option<Value>,
    pub(crate) vertex: Option<Value>,
}

impl Lowered {
    pub(crate) fn of(shader: &Shader, inst: Value) -> Option<Self> {
        shader[inst].op.is_lowered_io().then(|| Self::of_view(shader, &shader.view(inst, &shader[inst])))?
    }

    /// Every lowered access of a shader's inputs or outputs.
    pub(crate) fn all(shader: &Shader, mode: Mode) -> impl Iterator<Item = (Value, Self)> + '_ {
        Self::instructions(shader, mode)
            .filter_map(|(value, inst)| Some((value, Self::of_view(shader, &shader.view(value, inst))?)))
    }

    /// As [`Self::all`], without taking them apart.
    pub(crate) fn instructions(shader: &Shader, mode: Mode) -> impl Iterator<Item = (Value, &Inst)> {
        shader.picked(move |inst| Self::mode_of(inst.op) == Some(mode))
    }

    #[inline]
    fn mode_of(op: Op) -> Option<Mode> {
        match op.kind() {
            OpKind::LoweredInput => Some(Mode::Input),
            OpKind::LoweredOutput => Some(Mode::Output),
            _ => None,
        }
    }

    /// `inst` is a lowered access.
    #[inline(always)]
    pub(crate) fn of_view(shader: &Shader, inst: &View) -> Option<Self> {
        let op = inst.op;
        let (stored, operands) = match inst.args {
            [value, rest @ ..] if op == Op::StoreOutput => (Some(*value), rest),
            all => (None, all),
        };
        let (scalar, count) = shader.types.as_vector(stored.map_or(inst.ty, |stored| shader[stored].ty))?;
        let reached = &shader.ios[Handle::from_index(inst.literals[0] as usize)];
        let (mut io, slots) = (reached.qualifiers, reached.slots.clamp(1, limits::LOCATIONS as u32));
        let direct = shader.constant_bits(operands[0]).filter(|&offset| offset < limits::LOCATIONS as u64);
        let vertex = operands.get(1).copied().filter(|_| op != Op::LoadInterpolated);
        if op == Op::LoadInterpolated {
            apply_barycentric(shader, operands[1], &mut io);
        } else if op == Op::LoadInput && shader.stage == Stage::Fragment {
            io.interpolation = if vertex.is_some() { Interpolation::Explicit } else { Interpolation::Flat };
        }
        Some(Self {
            mode: Self::mode_of(op)?,
            io,
            scalar,
            count,
            mask: inst.literals.get(1).copied().unwrap_or(u64::MAX),
            offsets: direct.map_or(0..slots, |offset| offset as u32..offset as u32 + 1),
            is_indirect: direct.is_none(),
            stored,
            vertex,
        })
    }

    /// The scalars that it loads or stores.
    pub(crate) fn scalars(&self) -> impl Iterator<Item = u32> + use<> {
        let mask = self.mask;
        (0..self.count).filter(move |index| mask >> index & 1 != 0)
    }

    /// The slot and component of its `index`th scalar, at a slot offset.
    #[inline]
    pub(crate) fn place(&self, offset: u32, index: u32) -> (u32, u8) {
        let component = u32::from(self.io.component) + index * self.scalar.components();
        (offset + component / 4, (component % 4) as u8)
    }
}

fn apply_barycentric(shader: &Shader, barycentric: Value, io: &mut Qualifiers) {
    let (Op::Barycentric, &[interpolation, sampling]) = (shader[barycentric].op, shader.literals(barycentric)) else {
        io.flags |= VarFlags::FOREIGN;
        return;
    };
    io.interpolation = Interpolation::from_number(interpolation).unwrap_or_default();
    io.flags |= match Sampling::from_number(sampling) {
        Some(Sampling::Centroid) => VarFlags::CENTROID,
        Some(Sampling::Sample) => VarFlags::SAMPLE,
        Some(Sampling::AtSample | Sampling::AtOffset) => VarFlags::MUST_BE_INPUT,
        _ => VarFlags::EMPTY,
    };
}
