//! An access path as a constant offset plus at most one computed offset.

use super::access::Access;
use crate::hash::FastMap;
use crate::ir::number::{truncate, Float};
use crate::ir::{Builder, Op, Scalar, ScalarKind, TypeId, Types, Value};

type LeafSize<'a> = dyn Fn(&Types, TypeId) -> u32 + 'a;

/// The sizes of types in some unit. Matrices, arrays and structs add up their parts.
pub(super) struct Sizes<'a> {
    of_leaf: Box<LeafSize<'a>>,
    known: FastMap<TypeId, u32>,
}

impl<'a> Sizes<'a> {
    /// `of_leaf` gives the size of a scalar, a vector or an opaque type.
    pub(super) fn new(of_leaf: impl Fn(&Types, TypeId) -> u32 + 'a) -> Self {
        Self { of_leaf: Box::new(of_leaf), known: FastMap::default() }
    }

    /// Saturates.
    pub(super) fn of(&mut self, types: &Types, ty: TypeId) -> u32 {
        if let Some(&size) = self.known.get(&ty) {
            return size;
        }
        let size = if types.is_aggregate(ty) {
            self.ahead(types, ty, types.child_count(ty))
        } else {
            (self.of_leaf)(types, ty)
        };
        self.known.insert(ty, size);
        size
    }

    /// The size of a composite's first `count` parts.
    fn ahead(&mut self, types: &Types, ty: TypeId, count: u32) -> u32 {
        match types.as_struct(ty) {
            Some(_) => {
                types.children(ty).take(count as usize).fold(0, |sum, ty| self.of(types, ty).saturating_add(sum))
            }
            None => types.child(ty, 0).map_or(0, |element| self.of(types, element).saturating_mul(count)),
        }
    }
}

/// How far a part is from the start of what holds it.
#[derive(Clone, Copy)]
pub(super) struct Offset {
    pub(super) constant: u32,
    /// The sum of each computed index times its element's size.
    pub(super) computed: Option<Value>,
}

impl Offset {
    /// The offset that an access's indices at `levels` add, computed in `number`: I32 or F32.
    pub(super) fn of(
        builder: &mut Builder,
        access: &Access,
        levels: std::ops::Range<usize>,
        sizes: &mut Sizes,
        number: Scalar,
    ) -> Self {
        let mut offset = Self { constant: 0, computed: None };
        let (multiply, add) = if number.is_float() { (Op::FMul, Op::FAdd) } else { (Op::IMul, Op::IAdd) };
        for level in levels {
            let (whole, index) = (access.type_at(builder.shader, level), access.indices[level]);
            let constant = builder.shader.constant_bits(index);
            let size = sizes.ahead(&builder.shader.types, whole, constant.map_or(1, |index| index as u32));
            if constant.is_some() {
                offset.constant = offset.constant.saturating_add(size);
                continue;
            }
            let ty = builder.shader.types.scalar(number);
            let mut term = convert_index(builder, index, number);
            if size != 1 {
                let bits = if number.is_float() { Float::nearest(i64::from(size), 32).bits } else { size.into() };
                let stride = builder.constant(number, bits);
                term = builder.push(multiply, ty, &[term, stride], &[]);
            }
            offset.computed = Some(offset.computed.map_or(term, |sum| builder.push(add, ty, &[sum, term], &[])));
        }
        offset
    }

    /// Both parts as one integer.
    pub(super) fn sum(self, builder: &mut Builder) -> Value {
        match self.computed {
            Some(computed) => add_constant(builder, computed, self.constant),
            None => builder.index(self.constant),
        }
    }
}

/// An index as a 32-bit integer or float.
pub(super) fn convert_index(builder: &mut Builder, index: Value, number: Scalar) -> Value {
    let own = builder.shader.types.scalar_of(builder.shader[index].ty).unwrap_or(Scalar::I32);
    let is_unsigned = own.kind == ScalarKind::Uint;
    let op = match (number.is_float(), is_unsigned) {
        (false, _) if own.bits == 32 => return index,
        (false, false) => Op::SToS,
        (false, true) => Op::UToU,
        (true, false) => Op::SToF,
        (true, true) => Op::UToF,
    };
    let ty = builder.shader.types.scalar(number);
    builder.push(op, ty, &[index], &[])
}

/// `value + constant`, folded if `value` is constant.
pub(super) fn add_constant(builder: &mut Builder, value: Value, constant: u32) -> Value {
    let ty = builder.shader[value].ty;
    let width = builder.shader.types.scalar_of(ty).map_or(32, |scalar| scalar.bits);
    let number = |builder: &mut Builder, bits: u64| builder.shader.create(Op::Const, ty, &[], &[truncate(bits, width)]);
    match builder.shader.constant_bits(value) {
        _ if constant == 0 => value,
        Some(bits) => number(builder, bits.wrapping_add(constant.into())),
        None => {
            let constant = number(builder, constant.into());
            builder.push(Op::IAdd, ty, &[value, constant], &[])
        }
    }
}
