//! Constants, and other floating values that the module lacks.

use super::{Typed, Writer};
use crate::ir::number::{sign_extend, truncate, Float};
use crate::ir::{Handle, Op, Scalar, ScalarKind, TypeId, Value, VarId};
use crate::spirv::generated::op;
use crate::spirv::operations::Constant;

/// A value that is declared outside functions.
#[derive(Clone, Copy)]
pub(super) struct Global {
    pub id: u32,
    is_specialized: bool,
}

impl Writer<'_, '_> {
    /// The id of a value that has none yet, which must float.
    #[inline(never)]
    pub(super) fn write_floating(&mut self, value: Value) -> u32 {
        let id = if self.shader[value].op == Op::Var {
            let written = &mut self.variables[self.shader.named::<VarId>(value, 0).index()];
            written.is_used = true;
            match written.id {
                0 => self.refuse("a use of a removed variable"),
                id => id,
            }
        } else if let Some(global) = self.global_value(value, self.shader[value].ty) {
            global.id
        } else if self.shader[value].block().is_none() {
            self.compute_in_prologue(value)
        } else {
            return self.refuse(format!("a use of {} ahead of its definition", self.shader[value].op));
        };
        self.value_ids[value.index()] = id;
        id
    }

    fn compute_in_prologue(&mut self, value: Value) -> u32 {
        // Operands first, as they may need the prologue too.
        for index in 0..self.shader.args(value).len() {
            self.id(self.shader.args(value)[index]);
        }
        std::mem::swap(&mut self.edits.code, &mut self.prologue);
        let id = self.write_new(value);
        std::mem::swap(&mut self.edits.code, &mut self.prologue);
        self.in_prologue.push(value);
        id
    }

    /// A value as a declaration of type `ty`, if it can be one.
    pub(super) fn global_value(&mut self, value: Value, ty: TypeId) -> Option<Global> {
        let (op, own_type) = (self.shader[value].op, self.shader[value].ty);
        if own_type == ty && op != Op::Var && self.is_original(value) && self.shader[value].block().is_none() {
            let id = self.source.value_ids[value.index()];
            let opcode = self.module.definition(id).opcode();
            let is_specialized = opcode != op::Undef && Constant::of(opcode).is_none_or(|one| one.is_specialized);
            return Some(Global { id, is_specialized });
        }
        let id = match op {
            Op::Var => self.source.value_ids.get(value.index()).copied()?,
            Op::Const | Op::Undef if self.is_storage_only(ty) => return None,
            Op::Const if !self.shader.literals(value).is_empty() => self.write_components(value, ty)?,
            Op::Const | Op::Undef => self.write_blank(op, ty),
            Op::Copy => return self.global_value(self.shader.args(value)[0], ty),
            Op::Construct => return self.write_composite(value, ty),
            _ => return None,
        };
        Some(Global { id, is_specialized: false })
    }

    /// The zero or an undefined value of a type.
    fn write_blank(&mut self, op: Op, ty: TypeId) -> u32 {
        self.require_arithmetic(ty);
        let type_id = self.type_id(ty);
        match self.shader.types.as_vector(ty) {
            Some((scalar, 1)) if op == Op::Const => self.scalar_constant(scalar, 0),
            // Opaque types have no zero, and only a dead operand asks for one.
            _ if op == Op::Const && self.shader.types.is_plain(ty) => {
                self.edits.intern(op::ConstantNull, Some(type_id), &[])
            }
            _ => self.edits.intern(op::Undef, Some(type_id), &[]),
        }
    }

    /// A scalar or vector constant, repeated or widened as `ty` needs.
    fn write_components(&mut self, value: Value, ty: TypeId) -> Option<u32> {
        let (scalar, count) = self.shader.types.as_vector(ty)?;
        let own_width = self.shader.types.scalar_of(self.shader[value].ty)?.bits;
        self.require_arithmetic(ty);
        let mut parts = [0; 16];
        for (index, part) in parts.iter_mut().enumerate().take(count as usize) {
            let literals = self.shader.literals(value);
            let bits = match (literals[index.min(literals.len() - 1)], scalar.kind) {
                (bits, _) if own_width == scalar.bits => bits,
                (bits, ScalarKind::Float) => Float::new(bits, own_width).convert(scalar.bits).bits,
                (bits, ScalarKind::Int) => truncate(sign_extend(bits, own_width) as u64, scalar.bits),
                (bits, _) => bits,
            };
            *part = self.scalar_constant(scalar, bits);
        }
        let type_id = self.type_id(ty);
        Some(match &parts[..count as usize] {
            [only] => *only,
            parts => self.edits.intern(op::ConstantComposite, Some(type_id), parts),
        })
    }

    fn write_composite(&mut self, value: Value, ty: TypeId) -> Option<Global> {
        let count = self.shader.args(value).len();
        if count != self.shader.types.child_count(ty) as usize || self.is_storage_only(ty) {
            return None;
        }
        let (mut parts, mut is_specialized) = (Vec::with_capacity(count), false);
        for index in 0..count {
            let part_type = self.shader.types.child(ty, index as u32)?;
            let part = self.global_value(self.shader.args(value)[index], part_type)?;
            parts.push(part.id);
            is_specialized |= part.is_specialized;
        }
        let opcode = if is_specialized { op::SpecConstantComposite } else { op::ConstantComposite };
        let type_id = self.type_id(ty);
        Some(Global { id: self.edits.intern(opcode, Some(type_id), &parts), is_specialized })
    }

    fn scalar_constant(&mut self, scalar: Scalar, bits: u64) -> u32 {
        let ty = self.shader.types.scalar(scalar);
        let ty = Some(self.type_id(ty));
        let bits = if scalar.kind == ScalarKind::Int { sign_extend(bits, scalar.bits) as u64 } else { bits };
        match scalar.bits {
            1 => self.edits.intern(if bits == 0 { op::ConstantFalse } else { op::ConstantTrue }, ty, &[]),
            64 => self.edits.intern(op::Constant, ty, &[bits as u32, (bits >> 32) as u32]),
            _ => self.edits.intern(op::Constant, ty, &[bits as u32]),
        }
    }

    /// The id of an index or a length.
    pub(super) fn index(&mut self, index: u32) -> u32 {
        self.scalar_constant(Scalar::U32, index.into())
    }

    /// A constant of a type that cannot be declared as one: a wider constant, converted.
    pub(super) fn narrowed_constant(&mut self, value: Value) -> Typed {
        let ty = self.shader[value].ty;
        let wide = self.private_type(ty);
        let id = self.global_value(value, wide).map_or_else(|| self.refuse("a constant"), |global| global.id);
        self.convert(Typed { id, ty: wide }, ty)
    }
}
