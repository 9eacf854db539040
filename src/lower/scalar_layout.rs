//! How values are held in registers and in driver storage, which have no one-bit booleans.

use crate::hash::FastMap;
use crate::ir::{Builder, Op, Scalar, ScalarKind, Type, TypeId, Types, Value};

/// A stored `true`.
const ALL_ONES: u64 = u32::MAX as u64;

/// A scalar or vector with its booleans as 32-bit words.
pub(super) fn to_words(builder: &mut Builder, value: Value) -> Value {
    let shader = &mut *builder.shader;
    let Some((Scalar::BOOL, count)) = shader.types.as_vector(shader[value].ty) else { return value };
    let ty = shader.types.vector(Scalar::U32, count);
    if shader[value].op == Op::Const {
        let words: Vec<u64> = shader.literals(value).iter().map(|&bit| if bit == 0 { 0 } else { ALL_ONES }).collect();
        return shader.create(Op::Const, ty, &[], &words);
    }
    let [ones, zeros] = [ALL_ONES, 0].map(|word| shader.create(Op::Const, ty, &[], &vec![word; count as usize]));
    builder.push(Op::Select, ty, &[value, ones, zeros], &[])
}

/// A scalar or vector of type `ty` from `load`, which is asked for words in place of booleans.
pub(super) fn load_as_words(
    builder: &mut Builder,
    ty: TypeId,
    load: impl FnOnce(&mut Builder, TypeId) -> Value,
) -> Value {
    let Some((Scalar::BOOL, count)) = builder.shader.types.as_vector(ty) else { return load(builder, ty) };
    let words = builder.shader.types.vector(Scalar::U32, count);
    let (loaded, zero) = (load(builder, words), builder.shader.create(Op::Const, words, &[], &[]));
    builder.push(Op::INe, ty, &[loaded, zero], &[])
}

/// The same bits with each scalar as `to`: extended with zeros, or cut.
pub(super) fn resize(builder: &mut Builder, value: Value, to: Scalar) -> Value {
    let Some((from, count)) = builder.shader.types.as_vector(builder.shader[value].ty) else { return value };
    let types = &mut builder.shader.types;
    let ty = types.vector(to, count);
    if from.bits == to.bits {
        return builder.cast(value, ty);
    }
    let [from, to] = [from, to].map(|scalar| types.vector(Scalar { kind: ScalarKind::Uint, ..scalar }, count));
    let bits = builder.cast(value, from);
    let resized = builder.push(Op::UToU, to, &[bits], &[]);
    builder.cast(resized, ty)
}

/// The scalar type of the register for each type that was asked about.
#[derive(Default)]
pub(super) struct Elements(FastMap<TypeId, Option<Scalar>>);

impl Elements {
    /// The one scalar type that `ty` is made of, or else the widest unsigned integer that it needs.
    pub(super) fn of(&mut self, types: &Types, ty: TypeId) -> Option<Scalar> {
        if let Some(&known) = self.0.get(&ty) {
            return known;
        }
        let common =
            |a: Scalar, b: Scalar| if a == b { a } else { Scalar { kind: ScalarKind::Uint, bits: a.bits.max(b.bits) } };
        let element = match &types[ty] {
            Type::Array { element, .. } => self.of(types, *element),
            Type::Struct(fields) => fields.members.iter().filter_map(|member| self.of(types, member.ty)).reduce(common),
            _ => types.scalar_of(ty).map(Scalar::in_memory),
        };
        self.0.insert(ty, element);
        element
    }
}
