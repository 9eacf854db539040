//! Choosing the opcode for a new instruction.

use super::{Few, Typed, Writer};
use crate::ir::{Effects, Op, ScalarKind, Type, TypeId, Value};
use crate::spirv::generated::{decoration, glsl, op};
use crate::spirv::mapping::Tag;
use crate::spirv::operations::signature;

impl Writer<'_, '_> {
    /// Writes an instruction from the IR alone, and returns its result or 0.
    pub(super) fn write_new(&mut self, value: Value) -> u32 {
        let (op, ty) = (self.shader[value].op, self.shader[value].ty);
        let args: Few<_> = self.shader.args(value).iter().copied().collect();
        let result = match op {
            Op::Var => return self.write_floating(value),
            Op::Const | Op::Undef => match self.global_value(value, ty) {
                Some(global) => return global.id,
                None => self.narrowed_constant(value),
            },
            Op::Copy if self.shader.types.pointee(ty).is_some() => return self.write_memory(value, &args),
            Op::Access | Op::Load | Op::Store | Op::CopyMemory => return self.write_memory(value, &args),
            _ if op.is_interpolate_at() => return self.write_memory(value, &args),
            Op::Copy | Op::Bitcast => self.operand(args[0], ty),
            Op::Construct | Op::Extract | Op::Insert | Op::Shuffle => self.write_composite_op(value, &args),
            Op::Select => {
                let operands = [self.typed(args[0]), self.operand(args[1], ty), self.operand(args[2], ty)];
                self.select(operands)
            }
            Op::Foreign => self.write_portable(value, &args),
            Op::Dot | Op::MatMul | Op::Transpose => self.write_linear_algebra(op, ty, &args),
            _ if op.is_componentwise() => {
                let operands: Few<_> = args.iter().map(|&arg| self.typed(arg)).collect();
                self.componentwise(op, ty, &operands)
            }
            _ => return self.refuse(format_args!("a new {op} instruction")),
        };
        self.convert(result, ty).id
    }

    /// Before SPIR-V 1.4, only scalars and vectors can be selected, by as many booleans.
    fn select(&mut self, [condition, if_true, if_false]: [Typed; 3]) -> Typed {
        let Some((_, count)) = self.shader.types.as_vector(if_true.ty) else {
            if !self.shader.types.is_plain(if_true.ty) {
                return Typed { id: self.refuse("a new choice between opaque values"), ..if_true };
            }
            return self.by_parts(if_true.ty, |writer, index, _| {
                let operands = [condition, writer.extract(if_true, index), writer.extract(if_false, index)];
                writer.select(operands)
            });
        };
        let booleans = self.with_kind(condition.ty, ScalarKind::Bool, count);
        let condition = self.convert(condition, booleans);
        self.rearrange(op::Select, if_true.ty, &[condition, if_true, if_false], &[])
    }

    /// An instruction that computes with its operands.
    fn compute(&mut self, opcode: u32, extended: u32, ty: TypeId, operands: &[Typed]) -> Typed {
        let mut words = Few::Empty;
        if opcode == op::ExtInst {
            words.extend([self.edits.glsl_import(), extended]);
        }
        words.extend(operands.iter().map(|operand| operand.id));
        if !matches!(opcode, op::UConvert | op::SConvert | op::FConvert) {
            operands.iter().map(|operand| operand.ty).chain([ty]).for_each(|ty| self.require_arithmetic(ty));
        }
        let result = self.emit(opcode, ty, &words);
        // A shader that states fast-math flags says this with those, and may not mix the two.
        if self.is_exact && !self.source.fast_math.is_stated {
            self.edits.decorate(&[result.id], &[decoration::NoContraction]);
        }
        result
    }

    fn as_kind(&mut self, operand: Typed, kind: ScalarKind, count: u32) -> Typed {
        let ty = self.with_kind(operand.ty, kind, count);
        self.convert(operand, ty)
    }

    fn componentwise(&mut self, op: Op, ty: TypeId, operands: &[Typed]) -> Typed {
        let types = &self.shader.types;
        let (count, is_matrix) = (types.scalar_count(ty), matches!(types[ty], Type::Matrix { .. }));
        let is_scalar = |operand: &Typed| types.scalar_count(operand.ty) == 1;
        if let (Op::FMul, &[a, b]) = (op, operands) {
            if is_scalar(&a) != is_scalar(&b) {
                let (whole, factor) = if is_scalar(&b) { (a, b) } else { (b, a) };
                let operands = [whole, factor].map(|operand| self.as_floats(operand));
                let opcode = if is_matrix { op::MatrixTimesScalar } else { op::VectorTimesScalar };
                return self.compute(opcode, 0, operands[0].ty, &operands);
            }
        }
        if is_matrix {
            return self.by_parts(ty, |writer, index, column| {
                let columns: Few<_> = operands.iter().map(|&operand| writer.extract(operand, index)).collect();
                writer.componentwise(op, column, &columns)
            });
        }
        let on_booleans = types.scalar_of(operands[0].ty).is_some_and(|scalar| scalar.bits == 1);
        let (opcode, extended, operand_kind, result_kind) = match signature(op, on_booleans) {
            Some(signature) => (signature.opcode, 0, signature.operands, signature.result),
            None if op == Op::Fma => (op::ExtInst, glsl::Fma, ScalarKind::Float, ScalarKind::Float),
            None if op == Op::Mix => (op::ExtInst, glsl::FMix, ScalarKind::Float, ScalarKind::Float),
            None => return Typed { id: self.refuse(format_args!("a new {op} instruction")), ty },
        };
        let operands: Few<_> = operands.iter().map(|&operand| self.as_kind(operand, operand_kind, count)).collect();
        let width = |ty| self.shader.types.scalar_of(ty).map(|scalar| scalar.bits);
        if matches!(op, Op::FToF | Op::SToS | Op::UToU) && width(ty) == width(operands[0].ty) {
            return operands[0];
        }
        let result_type = self.with_kind(ty, result_kind, count);
        self.compute(opcode, extended, result_type, &operands)
    }

    fn as_floats(&mut self, operand: Typed) -> Typed {
        self.as_kind(operand, ScalarKind::Float, self.shader.types.scalar_count(operand.ty))
    }

    fn write_linear_algebra(&mut self, op: Op, ty: TypeId, args: &[Value]) -> Typed {
        let mut operands = Few::Empty;
        for &arg in args {
            let operand = self.typed(arg);
            operands.push(self.as_floats(operand));
        }
        let types = &self.shader.types;
        let is_matrix = |index: usize| matches!(types[operands[index].ty], Type::Matrix { .. });
        let opcode = match op {
            Op::Transpose => op::Transpose,
            Op::Dot if types.scalar_count(operands[0].ty) == 1 => op::FMul,
            Op::Dot => op::Dot,
            _ if !is_matrix(0) => op::VectorTimesMatrix,
            _ if !is_matrix(1) => op::MatrixTimesVector,
            _ => op::MatrixTimesMatrix,
        };
        let result_type = self.with_kind(ty, ScalarKind::Float, types.scalar_count(ty));
        self.compute(opcode, 0, result_type, &operands)
    }

    /// Writes a foreign instruction, perhaps from another module, from its tag.
    fn write_portable(&mut self, value: Value, args: &[Value]) -> Typed {
        let (tag, ty) = (Tag::unpack(self.shader.literals(value)[0]), self.shader[value].ty);
        if tag.at != 0 {
            return Typed { id: self.refuse(format_args!("a copy of opcode {}", tag.opcode)), ty };
        }
        let repeats_scalars = self.shader.effects(value).contains(Effects::COMPONENTWISE);
        let mut operands = Few::Empty;
        for &arg in args {
            let wanted = match self.shader.types.as_vector(self.shader[arg].ty) {
                Some((scalar, 1)) if repeats_scalars => {
                    self.shader.types.vector(scalar, self.shader.types.scalar_count(ty))
                }
                _ => self.shader[arg].ty,
            };
            operands.push(self.operand(arg, wanted));
        }
        self.compute(tag.opcode, tag.extended, ty, &operands)
    }
}
