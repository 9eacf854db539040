//! Declaring the types that the module lacks.

use super::{Pointer, Writer};
use crate::ir::{Handle, Length, Member, Origin, Qualifiers, Scalar, ScalarKind, Struct, Type, TypeId};
use crate::spirv::generated::{capability, decoration, op};

impl Writer<'_, '_> {
    #[inline]
    pub(super) fn type_id(&mut self, ty: TypeId) -> u32 {
        match self.type_ids.get(ty.index()) {
            Some(&id) if id != 0 => id,
            _ => self.write_type(ty),
        }
    }

    pub(super) fn pointer_type(&mut self, pointer: Pointer) -> u32 {
        let pointee = self.type_id(pointer.pointee);
        self.edits.intern(op::TypePointer, None, &[pointer.class, pointee])
    }

    fn write_type(&mut self, ty: TypeId) -> u32 {
        let id = match self.shader.types[ty].clone() {
            Type::Void => self.edits.intern(op::TypeVoid, None, &[]),
            Type::Scalar(scalar) => self.write_scalar_type(scalar),
            Type::Vector { element, count: count @ ..=4 } => self.repeated(op::TypeVector, element, count),
            Type::Matrix { column, count } => self.repeated(op::TypeMatrix, column, count),
            Type::Array { element, length, stride, origin } => self.write_array_type(element, length, stride, origin),
            Type::Struct(fields) => self.write_struct_type(&fields),
            _ => self.refuse("a new value of an opaque type"),
        };
        self.type_ids.resize(self.shader.types.count(), 0);
        self.type_ids[ty.index()] = id;
        id
    }

    fn repeated(&mut self, opcode: u32, part: TypeId, count: u8) -> u32 {
        let part = self.type_id(part);
        self.edits.intern(opcode, None, &[part, count.into()])
    }

    fn write_scalar_type(&mut self, Scalar { kind, bits }: Scalar) -> u32 {
        if bits == 64 {
            self.edits.require(if kind == ScalarKind::Float { capability::Float64 } else { capability::Int64 });
        }
        match kind {
            ScalarKind::Bool => self.edits.intern(op::TypeBool, None, &[]),
            ScalarKind::Float => self.edits.intern(op::TypeFloat, None, &[bits.into()]),
            _ => self.edits.intern(op::TypeInt, None, &[bits.into(), (kind == ScalarKind::Int).into()]),
        }
    }

    fn write_array_type(&mut self, element: TypeId, length: Length, stride: u32, origin: Origin) -> u32 {
        let element = self.type_id(element);
        let original = self.module.definition(origin.0 as u32);
        let length = match length {
            Length::Fixed(count) => self.index(count),
            Length::Specialized(_) if original.opcode() == op::TypeArray => original.word(3),
            _ => return self.refuse("a new array without a fixed length"),
        };
        if stride == 0 {
            return self.edits.intern(op::TypeArray, None, &[element, length]);
        }
        let id = self.edits.declare(op::TypeArray, None, &[element, length]);
        self.edits.decorate(&[id], &[decoration::ArrayStride, stride]);
        id
    }

    fn write_struct_type(&mut self, fields: &Struct) -> u32 {
        let members: Vec<_> = fields.members.iter().map(|member| self.type_id(member.ty)).collect();
        let id = self.edits.declare(op::TypeStruct, None, &members);
        self.edits.name(&[id], &fields.name);
        if fields.is_block {
            self.edits.decorate(&[id], &[decoration::Block]);
        }
        for (index, member) in fields.members.iter().enumerate() {
            let target = [id, index as u32];
            self.edits.name(&target, &member.name);
            self.write_qualifiers(&target, &member.io);
            self.write_builtin(&target, member.io.location);
            if let Some(offset) = member.offset {
                self.edits.decorate(&target, &[decoration::Offset, offset]);
            }
            if member.matrix_stride != 0 {
                let order = if member.row_major { decoration::RowMajor } else { decoration::ColMajor };
                self.edits.decorate(&target, &[order]);
                self.edits.decorate(&target, &[decoration::MatrixStride, member.matrix_stride]);
            }
        }
        id
    }

    /// The type for a private variable that holds a `ty`: without decorations that only an
    /// interface or buffer may have, and wider where the module can only pass a scalar on.
    pub(super) fn private_type(&mut self, ty: TypeId) -> TypeId {
        if let Some(&known) = self.private_types.get(&ty) {
            return known;
        }
        let private = match self.shader.types[ty].clone() {
            Type::Matrix { column, count } => Type::Matrix { column: self.widened(column), count },
            Type::Array { element, length, origin, .. } => {
                Type::Array { element: self.private_type(element), length, stride: 0, origin }
            }
            Type::Struct(mut fields) => {
                // SPIRV-Cross takes a struct for a block of the same name, and then declares neither.
                if std::mem::take(&mut fields.is_block) && !fields.name.is_empty() {
                    fields.name += "_private";
                }
                for member in &mut fields.members {
                    let io = Qualifiers { precision: member.io.precision, ..Qualifiers::default() };
                    *member =
                        Member { io, ..Member::new(std::mem::take(&mut member.name), self.private_type(member.ty)) };
                }
                Type::Struct(fields)
            }
            _ => return self.widened(ty),
        };
        let private = self.shader.types.intern(private);
        self.private_types.insert(ty, private);
        private
    }
}
