//! Reading types.

use super::{Item, Reader};
use crate::error::{bail, Result};
use crate::ir::{Handle, Length, Member, Origin, ResourceKind, Scalar, ScalarKind, Struct, Type, TypeId, VarFlags};
use crate::limits;
use crate::spirv::binary::Raw;
use crate::spirv::generated::{class, decoration, op};

/// The `Sampled` operand of an image type that is used without a sampler.
const STORAGE_IMAGE: u32 = 2;

/// Set in the origin of a struct that makes a `Uniform` variable a storage buffer.
pub(super) const BUFFER_BLOCK: u64 = 1 << 32;

impl Reader<'_> {
    #[inline(always)]
    pub(super) fn ty(&mut self, id: u32) -> Result<TypeId> {
        self.nested_type(id, 0)
    }

    #[inline(always)]
    fn nested_type(&mut self, id: u32, depth: usize) -> Result<TypeId> {
        match self.item(id) {
            Item::Type(ty) => Ok(ty),
            _ => self.read_type(id, depth),
        }
    }

    fn read_type(&mut self, id: u32, depth: usize) -> Result<TypeId> {
        limits::check("the nesting of types", depth, limits::TYPE_DEPTH)?;
        let raw = self.module.definition(id);
        if self.module.result_word(raw) != 1 || matches!(raw.opcode(), op::Label | op::String | op::ExtInstImport) {
            bail!(InvalidShader, "%{id} is used as a type, but is not one");
        }
        let described = self.describe_type(raw, depth + 1)?;
        let ty = self.shader.types.intern(described);
        limits::check("the nesting of types", self.shader.types.depth(ty) as usize, limits::TYPE_DEPTH)?;
        self.source.items[id as usize] = Item::Type(ty);
        if ty.index() == self.source.type_ids.len() {
            self.source.type_ids.push(id);
        }
        Ok(ty)
    }

    fn describe_type(&mut self, raw: Raw, depth: usize) -> Result<Type> {
        let tag = u64::from(raw.word(1));
        let scalar = |kind, bits: u32| Type::Scalar(Scalar { kind, bits: bits as u8 });
        let resource = |kind| Type::Resource { kind, tag };
        let foreign = Type::Foreign { tag, bits: 0 };
        Ok(match (raw.opcode(), raw.tail(2)) {
            (op::TypeVoid, _) => Type::Void,
            (op::TypeBool, _) => Type::Scalar(Scalar::BOOL),
            (op::TypeInt, &[bits @ (8 | 16 | 32 | 64), 0]) => scalar(ScalarKind::Uint, bits),
            (op::TypeInt, &[bits @ (8 | 16 | 32 | 64), 1]) => scalar(ScalarKind::Int, bits),
            (op::TypeFloat, &[bits @ (16 | 32 | 64)]) => scalar(ScalarKind::Float, bits),
            (op::TypeVector | op::TypeMatrix, &[part, count @ 2..=16]) => {
                let (part, count) = (self.nested_type(part, depth)?, count as u8);
                match (raw.opcode(), &self.shader.types[part]) {
                    (op::TypeVector, Type::Scalar(_)) => Type::Vector { element: part, count },
                    (op::TypeMatrix, Type::Vector { .. }) => Type::Matrix { column: part, count },
                    _ => foreign,
                }
            }
            (op::TypeArray | op::TypeRuntimeArray, _) => Type::Array {
                element: self.nested_type(raw.word(2), depth)?,
                length: self.array_length(raw)?,
                stride: self.module.decoration(raw.word(1), decoration::ArrayStride).unwrap_or(0),
                origin: Origin(tag),
            },
            (op::TypeStruct, _) => Type::Struct(Box::new(self.read_struct(raw, depth)?)),
            (op::TypePointer | op::TypeUntypedPointerKHR, [class::PhysicalStorageBuffer, ..]) => {
                Type::Foreign { tag, bits: 64 }
            }
            (op::TypePointer, [class::Image, _]) => foreign,
            (op::TypePointer, _) => Type::Pointer(self.nested_type(raw.word(3), depth)?),
            (op::TypeSampler, _) => resource(ResourceKind::Sampler),
            (op::TypeSampledImage, _) => resource(ResourceKind::SampledTexture),
            (op::TypeImage, _) if raw.word(7) == STORAGE_IMAGE => resource(ResourceKind::Image),
            (op::TypeImage, _) => resource(ResourceKind::Texture),
            _ => foreign,
        })
    }

    fn array_length(&mut self, array: Raw) -> Result<Length> {
        if array.opcode() == op::TypeRuntimeArray {
            return Ok(Length::Runtime);
        }
        let Some(length) = self.evaluator.value(self.module, array.word(3)) else {
            if self.module.definition(array.word(3)).opcode() == op::SpecConstantOp {
                return Ok(Length::Specialized(1));
            }
            bail!(InvalidShader, "the length of array type %{} is not a constant", array.word(1));
        };
        let count = usize::try_from(length.bits).unwrap_or(usize::MAX);
        if length.is_default {
            // A default may be a placeholder, such as 0 or -1, that is always replaced.
            return Ok(Length::Specialized(if (1..=limits::ARRAY_LENGTH).contains(&count) { count as u32 } else { 1 }));
        }
        limits::check("the length of an array", count, limits::ARRAY_LENGTH)?;
        Ok(Length::Fixed(count as u32))
    }

    fn read_struct(&mut self, raw: Raw, depth: usize) -> Result<Struct> {
        let id = raw.word(1);
        let mut fields = Struct { origin: Origin(id.into()), ..Struct::default() };
        fields.members.reserve_exact(raw.tail(2).len());
        for &member in raw.tail(2) {
            fields.members.push(Member::new(String::new(), self.nested_type(member, depth)?));
        }
        let is_captured = self.xfb_blocks.as_ref().is_some_and(|blocks| blocks.binary_search(&id).is_ok());
        for note in self.module.notes(id) {
            let member = match note.opcode() {
                op::Name => {
                    fields.name = note.string(2);
                    continue;
                }
                op::Decorate | op::DecorateId | op::DecorateString => {
                    fields.is_block |= matches!(note.word(2), decoration::Block | decoration::BufferBlock);
                    fields.origin.0 |= if note.word(2) == decoration::BufferBlock { BUFFER_BLOCK } else { 0 };
                    continue;
                }
                _ => fields.members.get_mut(note.word(2) as usize),
            };
            match (member, note.opcode(), note.word(3)) {
                (None, ..) => bail!(InvalidShader, "struct %{id} has no member {} to name or decorate", note.word(2)),
                (Some(member), op::MemberName, _) => member.name = note.string(3),
                (Some(member), _, decoration::Offset) if !is_captured => member.offset = Some(note.word(4)),
                (Some(member), _, decoration::MatrixStride) => member.matrix_stride = note.word(4),
                (Some(member), _, decoration::RowMajor) => member.row_major = true,
                (Some(member), _, kind) => super::qualifiers::decorate(&mut member.io, kind, note.word(4), is_captured),
            }
        }
        for member in &mut fields.members {
            super::qualifiers::settle_patch(&mut member.io);
            self.has_foreign_members |= member.io.flags.contains(VarFlags::FOREIGN);
        }
        Ok(fields)
    }
}
