//! Making the lowered load or store for one access.

use super::access::Access;
use super::io::IoFlags;
use super::offset::{add_constant, convert_index};
use super::scalar_layout::{load_as_words, to_words};
use crate::hash::FastMap;
use crate::ir::slots::Leaf;
use crate::ir::{Builder, Builtin, Handle, Interpolation, Io, IoId, Location, Mode, Op, Qualifiers, Sampling, Scalar};
use crate::ir::{Shader, Stage, TypeId, Value, VarFlags};

/// Where a lowered access goes.
#[derive(Clone, Copy)]
pub(super) struct Place {
    pub(super) io: Io,
    pub(super) offset: Value,
    pub(super) vertex: Option<Value>,
    /// What one slot adds to the offset.
    pub(super) slot_size: u32,
}

impl Place {
    /// The place of the `index`th scalar from here.
    pub(super) fn of_scalar(mut self, builder: &mut Builder, scalar: Scalar, index: u32) -> Self {
        let qualifiers = &mut self.io.qualifiers;
        let leaf = Leaf { io: *qualifiers, scalar, count: index + 1 };
        let slots = leaf.slot_of(index);
        qualifiers.component = leaf.component_of(index);
        if qualifiers.is_captured() {
            qualifiers.xfb.offset = qualifiers.xfb.offset.saturating_add(index * u32::from(scalar.bits / 8));
            // A capture offset describes the slot that the access names.
            if builder.shader.constant_bits(self.offset) == Some(0) && slots * self.slot_size < self.io.slots {
                qualifiers.location = qualifiers.location.offset(slots);
                self.io.base += slots * self.slot_size;
                self.io.slots -= slots * self.slot_size;
                return self;
            }
        }
        Self { offset: add_constant(builder, self.offset, slots.saturating_mul(self.slot_size)), ..self }
    }

    /// The indices of the 64-bit scalars in each slot, of `count` that start here.
    fn runs_of_64_bits(self, count: u32) -> impl Iterator<Item = std::ops::Range<u32>> {
        Leaf { io: self.io.qualifiers, scalar: Scalar::U64, count }.scalars_by_slot()
    }
}

/// Adds each distinct [`Io`] to a shader once.
#[derive(Default)]
pub(super) struct IoPool(FastMap<Io, IoId>);

impl IoPool {
    /// The literal that names `io`.
    pub(super) fn literal(&mut self, shader: &mut Shader, io: Io) -> u64 {
        self.0.entry(io).or_insert_with(|| shader.ios.push(io)).index() as u64
    }
}

pub(super) struct Emitter {
    flags: IoFlags,
    pool: IoPool,
}

impl Emitter {
    pub(super) fn new(flags: IoFlags) -> Self {
        Self { flags, pool: IoPool::default() }
    }

    /// Adds the lowered form of an access to a scalar or vector, giving what it loads.
    pub(super) fn emit(&mut self, builder: &mut Builder, access: &Access, place: Place) -> Value {
        let ty = access.ty(builder.shader);
        let (scalar, count) = builder.shader.types.as_vector(ty).unwrap_or((Scalar::U32, 1));
        let split = if scalar.is_float() { IoFlags::SPLIT_DOUBLES } else { IoFlags::SPLIT_INT64 };
        let is_split = scalar.bits == 64 && self.flags.contains(split);
        match access.stored() {
            Some(value) if is_split => self.store_halves(builder, access, place, value),
            Some(value) => {
                // Later passes take the signedness from the value.
                let value = builder.cast(value, ty);
                let value = to_words(builder, value);
                self.store(builder, access, place, value, access.mask & ((1 << count) - 1))
            }
            None if is_split => self.load_halves(builder, access, place, count),
            None => load_as_words(builder, ty, |builder, ty| self.load(builder, access, place, ty)),
        }
    }

    fn store(&mut self, builder: &mut Builder, access: &Access, place: Place, value: Value, mask: u64) -> Value {
        let io = self.pool.literal(builder.shader, place.io);
        let args = [&[value, place.offset], place.vertex.as_slice()].concat();
        builder.marked(Op::StoreOutput, builder.shader.types.void(), &args, &[io, mask], access.flags)
    }

    fn load(&mut self, builder: &mut Builder, access: &Access, place: Place, ty: TypeId) -> Value {
        let is_output = builder.shader[access.variable].mode == Mode::Output;
        let (op, last) = match access.op {
            _ if is_output => (Op::LoadOutput, place.vertex),
            Op::InterpolateAtVertex => {
                (Op::LoadInput, access.operand.map(|vertex| convert_index(builder, vertex, Scalar::I32)))
            }
            Op::Load if self.flags.contains(IoFlags::NO_BARYCENTRICS) => (Op::LoadInput, place.vertex),
            _ if place.vertex.is_some() || !is_interpolated(builder.shader, &place.io.qualifiers, ty) => {
                (Op::LoadInput, place.vertex)
            }
            _ => (Op::LoadInterpolated, Some(barycentric(builder, access, &place.io.qualifiers))),
        };
        let io = self.pool.literal(builder.shader, place.io);
        builder.marked(op, ty, &[&[place.offset], last.as_slice()].concat(), &[io], access.flags)
    }

    fn load_halves(&mut self, builder: &mut Builder, access: &Access, place: Place, count: u32) -> Value {
        let wide = builder.shader.types.scalar(Scalar::U64);
        let shift = builder.constant(Scalar::U32, 32);
        let mut scalars = Vec::new();
        for run in place.runs_of_64_bits(count) {
            let ty = builder.shader.types.vector(Scalar::U32, 2 * run.len() as u32);
            let place = place.of_scalar(builder, Scalar::U64, run.start);
            let words = self.load(builder, access, place, ty);
            for pair in 0..run.len() as u32 {
                let [low, high] = [0, 1].map(|half| {
                    let word = builder.extract(words, 2 * pair + half);
                    builder.push(Op::UToU, wide, &[word], &[])
                });
                let high = builder.push(Op::Shl, wide, &[high, shift], &[]);
                scalars.push(builder.push(Op::Or, wide, &[low, high], &[]));
            }
        }
        let ty = builder.shader.types.vector(Scalar::U64, count);
        builder.construct(ty, &scalars)
    }

    fn store_halves(&mut self, builder: &mut Builder, access: &Access, place: Place, value: Value) -> Value {
        let count = builder.shader.types.scalar_count(builder.shader[value].ty);
        let (wide, word) = (builder.shader.types.scalar(Scalar::U64), builder.shader.types.scalar(Scalar::U32));
        let shift = builder.constant(Scalar::U32, 32);
        for run in place.runs_of_64_bits(count) {
            let (mut words, mut mask) = (Vec::new(), 0);
            for index in run.clone() {
                mask |= ((access.mask >> index & 1) * 0b11) << words.len();
                let scalar = builder.extract(value, index);
                let low = builder.cast(scalar, wide);
                let high = builder.push(Op::UShr, wide, &[low, shift], &[]);
                words.extend([low, high].map(|half| builder.push(Op::UToU, word, &[half], &[])));
            }
            if mask != 0 {
                let ty = builder.shader.types.vector(Scalar::U32, words.len() as u32);
                let words = builder.construct(ty, &words);
                let place = place.of_scalar(builder, Scalar::U64, run.start);
                self.store(builder, access, place, words, mask);
            }
        }
        value
    }
}

fn is_interpolated(shader: &Shader, io: &Qualifiers, ty: TypeId) -> bool {
    shader.stage == Stage::Fragment
        && shader.types.scalar_of(ty).is_some_and(|scalar| scalar.is_float() && scalar.bits < 64)
        && !matches!(io.interpolation, Interpolation::Flat | Interpolation::Explicit)
        && !io.flags.contains(VarFlags::PER_PRIMITIVE)
}

fn barycentric(builder: &mut Builder, access: &Access, io: &Qualifiers) -> Value {
    use Builtin::{BackColor0, BackColor1, Color0, Color1};
    let sampling = Sampling::of_read(access.op, io.flags);
    // Only a colour that states no interpolation follows the draw state.
    let interpolation = match (io.interpolation, io.location) {
        (stated, Location::Builtin(Color0 | Color1 | BackColor0 | BackColor1)) => stated,
        (Interpolation::None, _) => Interpolation::Smooth,
        (stated, _) => stated,
    };
    let ty = builder.shader.types.vector(Scalar::F32, 2);
    builder.push(Op::Barycentric, ty, access.operand.as_slice(), &[interpolation as u64, sampling as u64])
}
