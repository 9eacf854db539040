//! Taking values apart, putting them together, and giving them the exact type that SPIR-V wants.

use super::{Few, Typed, Writer};
use crate::ir::{Op, Scalar, ScalarKind, Type, TypeId, Value};
use crate::limits;
use crate::spirv::generated::op;

/// In a shuffle, a component that may hold anything.
const UNDEFINED_COMPONENT: u32 = u32::MAX;

impl Writer<'_, '_> {
    /// An operand as type `ty`.
    pub(super) fn operand(&mut self, value: Value, ty: TypeId) -> Typed {
        if self.shader[value].ty != ty && matches!(self.shader[value].op, Op::Const | Op::Undef) {
            if let Some(global) = self.shader.types.is_plain(ty).then(|| self.global_value(value, ty)).flatten() {
                return Typed { id: global.id, ty };
            }
        }
        let own = self.typed(value);
        self.convert(own, ty)
    }

    /// An operand as `count` scalars of its own width. For `Int`, either signedness will do.
    pub(super) fn operand_of_kind(&mut self, value: Value, kind: ScalarKind, count: u32) -> Typed {
        let ty = self.with_kind(self.shader[value].ty, kind, count);
        self.operand(value, ty)
    }

    pub(super) fn with_kind(&mut self, ty: TypeId, kind: ScalarKind, count: u32) -> TypeId {
        match self.shader.types.as_vector(ty) {
            Some((own, own_count)) => {
                let fits = own.kind == kind || own.bits == 1 || (own.kind, kind) == (ScalarKind::Uint, ScalarKind::Int);
                match fits && own_count == count {
                    true => ty,
                    false => self.shader.types.vector(if fits { own } else { Scalar { kind, ..own } }, count),
                }
            }
            None => ty,
        }
    }

    /// The same value as a type that differs in kinds of scalar, decorations or widening, or that
    /// repeats a scalar.
    #[inline]
    pub(super) fn convert(&mut self, from: Typed, ty: TypeId) -> Typed {
        if from.ty == ty {
            return from;
        }
        self.convert_other(from, ty)
    }

    fn convert_other(&mut self, from: Typed, ty: TypeId) -> Typed {
        let types = &self.shader.types;
        match (types.as_vector(from.ty), types.as_vector(ty)) {
            (Some((_, 1)), Some((scalar, count @ 2..))) => {
                let element = self.shader.types.scalar(scalar);
                let part = self.convert(from, element);
                self.rearrange(op::CompositeConstruct, ty, &vec![part; count as usize], &[])
            }
            (Some((own, count)), Some((wanted, _))) => self.convert_numbers(from, own, wanted, count),
            _ if types.child(ty, 0).is_none() && types.as_struct(ty).is_none() => Typed { id: from.id, ty },
            _ => self.by_parts(ty, |writer, index, part_type| {
                let part = writer.extract(from, index);
                writer.convert(part, part_type)
            }),
        }
    }

    /// Kinds change at the narrower width, which is the one that the IR has.
    fn convert_numbers(&mut self, from: Typed, own: Scalar, wanted: Scalar, count: u32) -> Typed {
        let resizes = own.bits > wanted.bits || own.kind == wanted.kind;
        let step = if resizes { Scalar { bits: wanted.bits, ..own } } else { Scalar { bits: own.bits, ..wanted } };
        let (step_type, ty) = (self.shader.types.vector(step, count), self.shader.types.vector(wanted, count));
        let opcode = match own.kind {
            _ if !resizes => op::Bitcast,
            ScalarKind::Float => op::FConvert,
            ScalarKind::Int => op::SConvert,
            _ => op::UConvert,
        };
        if !resizes {
            self.require_arithmetic(from.ty);
            self.require_arithmetic(step_type);
        }
        let stepped = self.emit(opcode, step_type, &[from.id]);
        self.convert(stepped, ty)
    }

    /// A composite whose parts `make` gives, from their index and type.
    pub(super) fn by_parts(&mut self, ty: TypeId, mut make: impl FnMut(&mut Self, u32, TypeId) -> Typed) -> Typed {
        let count = self.shader.types.child_count(ty);
        let is_sized =
            !matches!(self.shader.types[ty], Type::Array { length, .. } if length != crate::ir::Length::Fixed(count));
        if !is_sized || count >= 0xfff0 || 4 * self.edits.code.len() > limits::MODULE_BYTES {
            return Typed { id: self.refuse("a copy of so large an array, or of one with no fixed length,"), ty };
        }
        let mut parts = Few::Empty;
        for index in 0..count {
            let part_type = self.shader.types.child(ty, index).unwrap_or(ty);
            parts.push(make(self, index, part_type));
        }
        self.rearrange(op::CompositeConstruct, ty, &parts, &[])
    }

    /// An instruction that only moves scalars about, at 32 bits if they cannot be moved as they are.
    pub(super) fn rearrange(&mut self, opcode: u32, ty: TypeId, operands: &[Typed], literals: &[u32]) -> Typed {
        let mut words = Few::Empty;
        for &operand in operands {
            let wide = self.widened(operand.ty);
            words.push(self.convert(operand, wide).id);
        }
        words.extend(literals.iter().copied());
        let wide = self.widened(ty);
        let result = self.emit(opcode, wide, &words);
        self.convert(result, ty)
    }

    /// A part of a composite. A scalar is its own every part.
    pub(super) fn extract(&mut self, composite: Typed, index: u32) -> Typed {
        match self.shader.types.child(composite.ty, index) {
            Some(ty) => self.rearrange(op::CompositeExtract, ty, &[composite], &[index]),
            None => composite,
        }
    }

    /// Writes an `Extract`, `Insert`, `Shuffle` or `Construct`.
    pub(super) fn write_composite_op(&mut self, value: Value, args: &[Value]) -> Typed {
        let (op, ty) = (self.shader[value].op, self.shader[value].ty);
        let indices = self.shader.literals(value).iter().map(|&index| u32::try_from(index).unwrap_or(u32::MAX));
        let indices: Few<_> = indices.collect();
        let types = &self.shader.types;
        let part_of = |whole| indices.iter().fold(whole, |ty, &index| types.child(ty, index).unwrap_or(ty));
        match op {
            Op::Extract => {
                let part_type = part_of(self.shader[args[0]].ty);
                let whole = self.typed(args[0]);
                self.rearrange(op::CompositeExtract, part_type, &[whole], &indices)
            }
            Op::Insert => {
                let part_type = part_of(ty);
                let operands = [self.operand(args[0], part_type), self.operand(args[1], ty)];
                self.rearrange(op::CompositeInsert, ty, &operands, &indices)
            }
            Op::Construct if types.as_vector(ty).is_none() => {
                self.by_parts(ty, |writer, index, part_type| writer.operand(args[index as usize], part_type))
            }
            _ => {
                let scalar = types.scalar_of(ty).unwrap_or(Scalar::U32);
                let as_parts = |&arg: &Value| {
                    let count = self.shader.types.scalar_count(self.shader[arg].ty);
                    let part_type = self.shader.types.vector(scalar, count);
                    self.operand(arg, part_type)
                };
                let parts: Few<_> = args.iter().map(as_parts).collect();
                match (op, &parts[..]) {
                    (Op::Shuffle, _) => self.shuffle(ty, &parts, &indices),
                    (_, [whole]) => *whole,
                    _ => self.rearrange(op::CompositeConstruct, ty, &parts, &[]),
                }
            }
        }
    }

    fn shuffle(&mut self, ty: TypeId, sources: &[Typed], components: &[u32]) -> Typed {
        let (first, second) = (sources[0], sources[sources.len() - 1]);
        let length = |source: &Typed| self.shader.types.scalar_count(source.ty);
        let (first_length, total) = (length(&first), sources.iter().map(length).sum());
        if components.len() > 1 && sources.iter().all(|source| length(source) > 1) {
            let picks = components.iter().map(|&pick| if pick < total { pick } else { UNDEFINED_COMPONENT });
            return self.rearrange(op::VectorShuffle, ty, &[first, second], &picks.collect::<Few<_>>());
        }
        let pick = |writer: &mut Self, index: u32| match components[index as usize].min(total - 1) {
            component if component < first_length => writer.extract(first, component),
            component => writer.extract(second, component - first_length),
        };
        match components {
            [_] => pick(self, 0),
            _ => self.by_parts(ty, |writer, index, _| pick(writer, index)),
        }
    }
}
