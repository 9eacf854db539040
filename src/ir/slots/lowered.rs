//! Lowered loads and stores, taken apart.

use super::Leaf;
use crate::ir::{Handle, Interpolation, Mode, Op, OpKind, Qualifiers, Sampling, Scalar, Shader, Stage};
use crate::ir::{Value, VarFlags, View};
use crate::limits;
use std::ops::Range;

/// A load or store of an input or output by slot.
pub(crate) struct Lowered {
    pub(crate) inst: Value,
    pub(crate) mode: Mode,
    /// Its qualifiers, with the interpolation that its operation implies.
    pub(crate) io: Qualifiers,
    pub(crate) scalar: Scalar,
    pub(crate) count: u32,
    /// A bit for each scalar that it loads or stores.
    pub(crate) mask: u64,
    /// The operand that counts slots on from its location.
    pub(crate) offset: Value,
    /// The values that this can have.
    pub(crate) offsets: Range<u32>,
    /// The offset is computed, or a constant past every location.
    pub(crate) is_indirect: bool,
    pub(crate) stored: Option<Value>,
    pub(crate) vertex: Option<Value>,
    pub(crate) barycentric: Option<Value>,
}

impl Lowered {
    pub(crate) fn of(shader: &Shader, inst: Value) -> Option<Self> {
        Self::mode_of(shader[inst].op).and_then(|_| Self::of_view(shader, &shader.view(inst, &shader[inst])))
    }

    /// Every lowered access of a shader's inputs or outputs.
    pub(crate) fn all(shader: &Shader, mode: Mode) -> impl Iterator<Item = Self> + '_ {
        Self::instructions(shader, mode).filter_map(|inst| Self::of(shader, inst))
    }

    /// As [`Self::all`], without taking them apart.
    pub(crate) fn instructions(shader: &Shader, mode: Mode) -> impl Iterator<Item = Value> + '_ {
        shader.picked(move |inst| Self::mode_of(inst.op) == Some(mode)).map(|(value, _)| value)
    }

    /// What the operation reaches, if it is such an access.
    #[inline]
    pub(crate) fn mode_of(op: Op) -> Option<Mode> {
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
        let (offset, last) = (operands[0], operands.get(1).copied());
        let (vertex, barycentric) = if op == Op::LoadInterpolated { (None, last) } else { (last, None) };
        let (scalar, count) = shader.types.as_vector(stored.map_or(inst.ty, |stored| shader[stored].ty))?;
        let reached = &shader.ios[Handle::from_index(inst.literals[0] as usize)];
        let (mut io, slots) = (reached.qualifiers, reached.slots.clamp(1, limits::LOCATIONS as u32));
        let direct = shader.constant_bits(offset).filter(|&offset| offset < limits::LOCATIONS as u64);
        if let Some(barycentric) = barycentric {
            match Barycentric::of(shader, barycentric) {
                Some(Barycentric { interpolation, sampling }) => {
                    (io.interpolation, io.flags) = (interpolation, io.flags | sampling.flags());
                }
                None => io.flags |= VarFlags::FOREIGN,
            }
        } else if op == Op::LoadInput && shader.stage == Stage::Fragment {
            io.interpolation = if vertex.is_some() { Interpolation::Explicit } else { Interpolation::Flat };
        }
        Some(Self {
            inst: inst.value,
            mode: Self::mode_of(op)?,
            io,
            scalar,
            count,
            mask: inst.literals.get(1).copied().unwrap_or((1 << count) - 1),
            offset,
            offsets: direct.map_or(0..slots, |offset| offset as u32..offset as u32 + 1),
            is_indirect: direct.is_none(),
            stored,
            vertex,
            barycentric,
        })
    }

    /// Its operands, with another value to store and another offset.
    pub(crate) fn operands(&self, stored: Option<Value>, offset: Value) -> Vec<Value> {
        [stored, Some(offset), self.vertex, self.barycentric].into_iter().flatten().collect()
    }

    /// The indices of the scalars that it loads or stores.
    pub(crate) fn scalars(&self) -> impl Iterator<Item = u32> + use<> {
        let mask = self.mask;
        (0..self.count).filter(move |index| mask >> index & 1 != 0)
    }

    /// Where its scalars are at a slot offset.
    pub(crate) fn leaf(&self, offset: u32) -> Leaf {
        let io = Qualifiers { location: self.io.location.offset(offset), ..self.io };
        Leaf { io, scalar: self.scalar, count: self.count }
    }
}

/// What the barycentric operand of an interpolated load says.
#[derive(Clone, Copy)]
pub(crate) struct Barycentric {
    pub(crate) interpolation: Interpolation,
    pub(crate) sampling: Sampling,
}

impl Barycentric {
    /// None if the shader computes it in some other way.
    pub(crate) fn of(shader: &Shader, value: Value) -> Option<Self> {
        let (Op::Barycentric, &[interpolation, sampling]) = (shader[value].op, shader.literals(value)) else {
            return None;
        };
        Some(Self {
            interpolation: Interpolation::from_number(interpolation)?,
            sampling: Sampling::from_number(sampling)?,
        })
    }
}

/// A load or store of inputs, outputs or uniforms in the layout that counts scalars.
pub(crate) struct ByScalar {
    pub(crate) mode: Mode,
    pub(crate) is_store: bool,
    /// The constant part of its offset.
    pub(crate) first: u64,
    pub(crate) computed: Option<Value>,
    /// A bit for each scalar that it loads or stores.
    pub(crate) mask: u64,
}

impl ByScalar {
    pub(crate) fn of(shader: &Shader, inst: Value) -> Option<Self> {
        match (shader[inst].op, shader.args(inst), shader.literals(inst)) {
            (Op::StoreScalars, args, &[first, mask]) => {
                Some(Self { mode: Mode::Output, is_store: true, first, computed: args.get(1).copied(), mask })
            }
            (Op::LoadScalars, args, &[mode, first]) => {
                let (mode, mask) = (Mode::from_number(mode)?, (1 << shader.types.scalar_count(shader[inst].ty)) - 1);
                Some(Self { mode, is_store: false, first, computed: args.first().copied(), mask })
            }
            _ => None,
        }
    }
}
