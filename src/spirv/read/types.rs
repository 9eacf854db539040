//! Reading types.

use super::qualifiers::is_for_tools;
use super::{Item, Purpose, Reader};
use crate::error::{bail, Result};
use crate::ir::{Handle, Length, Member, Origin, ResourceKind, Scalar, ScalarKind, Struct, Type, TypeId, VarFlags};
use crate::limits;
use crate::spirv::binary::Raw;
use crate::spirv::generated::{capability, class, decoration, op};
use crate::spirv::operations::Constant;

/// The `Sampled` operand of an image type that is used without a sampler.
const STORAGE_IMAGE: u32 = 2;

/// Set in the origin of a struct that makes a `Uniform` variable a storage buffer.
pub(super) const BUFFER_BLOCK: u64 = 1 << 32;

named_flags! {
    /// What a type or any part of it has that the IR's type does not show.
    pub(super) struct Oddities {
        /// A decoration that a copy of the type would lose.
        DECORATED = 0, "decorated";
        /// The same, on a member. The IR shows that on the member alone.
        DECORATED_MEMBER = 1, "decorated_member";
        /// A foreign type that takes an unknown number of components.
        UNSIZED = 2, "unsized";
        /// A 16-bit matrix that can be loaded and stored, but not taken apart or put together.
        STORAGE_ONLY_MATRIX = 3, "storage_only_matrix";
    }
}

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
        let mut oddities = Oddities::EMPTY;
        let described = self.describe_type(raw, depth + 1, &mut oddities)?;
        let ty = self.shader.types.intern(described);
        if oddities != Oddities::EMPTY || !self.oddities.is_empty() {
            self.note_oddities(ty, oddities);
        }
        limits::check("the nesting of types", self.shader.types.depth(ty) as usize, limits::TYPE_DEPTH)?;
        self.source.items[id as usize] = Item::Type(ty);
        if ty.index() == self.source.type_ids.len() {
            self.source.type_ids.push(id);
        }
        Ok(ty)
    }

    /// Records a type's own oddities with those of its parts.
    #[cold]
    fn note_oddities(&mut self, ty: TypeId, own: Oddities) {
        let types = &self.shader.types;
        let parts = (0..types.as_struct(ty).map_or(1, |_| types.child_count(ty))).filter_map(|at| types.child(ty, at));
        let all = parts.fold(own, |all, part| all | self.oddities_of(part));
        self.oddities.extend((all != Oddities::EMPTY).then_some((ty, all)));
    }

    #[inline]
    pub(super) fn oddities_of(&self, ty: TypeId) -> Oddities {
        if self.oddities.is_empty() {
            return Oddities::EMPTY;
        }
        self.oddities.get(&ty).copied().unwrap_or_default()
    }

    /// Whether values of this type are pointers that say what they point to.
    #[inline]
    pub(super) fn is_typed_pointer(&self, ty: TypeId) -> bool {
        self.shader.types.pointee(ty).is_some_and(|pointee| match self.shader.types[pointee] {
            Type::Foreign { tag, bits: 0 } => self.module.definition(tag as u32).opcode() != op::TypeUntypedPointerKHR,
            _ => true,
        })
    }

    fn describe_type(&mut self, raw: Raw, depth: usize, oddities: &mut Oddities) -> Result<Type> {
        let tag = u64::from(raw.word(1));
        let scalar = |kind, bits: u32| Type::Scalar(Scalar { kind, bits: bits as u8 });
        let resource = |kind| Type::Resource { kind, tag };
        let foreign = Type::Foreign { tag, bits: 0 };
        let numbers = |oddities: &mut Oddities| {
            *oddities |= Oddities::UNSIZED;
            Type::Foreign { tag, bits: 32 }
        };
        // A longer one needs a capability, so the linker must not take it to another stage.
        let longest_vector = if self.purpose == Purpose::Linking { 4 } else { 16 };
        Ok(match (raw.opcode(), raw.tail(2)) {
            (op::TypeVoid, _) => Type::Void,
            (op::TypeBool, _) => Type::Scalar(Scalar::BOOL),
            (op::TypeInt, &[bits @ (8 | 16 | 32 | 64), 0]) => scalar(ScalarKind::Uint, bits),
            (op::TypeInt, &[bits @ (8 | 16 | 32 | 64), 1]) => scalar(ScalarKind::Int, bits),
            (op::TypeFloat, &[bits @ (16 | 32 | 64)]) => scalar(ScalarKind::Float, bits),
            (op::TypeVector | op::TypeMatrix, &[part, count]) if (2..=longest_vector).contains(&count) => {
                let (part, count) = (self.nested_type(part, depth)?, count as u8);
                match (raw.opcode(), &self.shader.types[part]) {
                    (op::TypeVector, Type::Scalar(_)) => Type::Vector { element: part, count },
                    (op::TypeMatrix, &Type::Vector { element, .. }) => {
                        let is_narrow = matches!(self.shader.types[element], Type::Scalar(Scalar { bits: 16, .. }));
                        let is_storage_only = is_narrow
                            && !*self.has_float16.get_or_init(|| self.module.has_capability(capability::Float16));
                        oddities.set(Oddities::STORAGE_ONLY_MATRIX, is_storage_only);
                        Type::Matrix { column: part, count }
                    }
                    _ => numbers(oddities),
                }
            }
            (op::TypeInt | op::TypeFloat | op::TypeVector | op::TypeVectorIdEXT, _) => numbers(oddities),
            (op::TypeArray | op::TypeRuntimeArray, _) => Type::Array {
                element: self.nested_type(raw.word(2), depth)?,
                length: self.array_length(raw)?,
                stride: self.array_stride(raw, oddities),
                origin: Origin(tag),
            },
            (op::TypeStruct, _) => Type::Struct(Box::new(self.read_struct(raw, depth, oddities)?)),
            (op::TypePointer | op::TypeUntypedPointerKHR, [class::PhysicalStorageBuffer, ..]) => {
                Type::Foreign { tag, bits: 64 }
            }
            (op::TypePointer, [class::Image, _]) => foreign,
            (op::TypeUntypedPointerKHR, [storage]) if *storage != class::Image => {
                let anything = self.shader.types.intern(foreign);
                self.source.type_ids.resize(self.shader.types.count(), 0);
                Type::Pointer(anything)
            }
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
        let length = self.evaluator.value(self.module, array.word(3));
        let Some((bits, is_default)) = length.and_then(|length| Some((length.bits?, length.is_default))) else {
            let opcode = self.module.definition(array.word(3)).opcode();
            if Constant::of(opcode).is_some_and(|constant| constant.is_specialized) || opcode == op::ConstantSizeOfEXT {
                return Ok(Length::Specialized(1));
            }
            bail!(InvalidShader, "the length of array type %{} is not a constant", array.word(1));
        };
        let count = usize::try_from(bits).unwrap_or(usize::MAX);
        if is_default {
            // A default may be a placeholder, such as 0 or -1, that is always replaced.
            return Ok(Length::Specialized(if (1..=limits::ARRAY_LENGTH).contains(&count) { count as u32 } else { 1 }));
        }
        limits::check("the length of an array", count, limits::ARRAY_LENGTH)?;
        Ok(Length::Fixed(count as u32))
    }

    /// The stride, or 0 if it has none.
    fn array_stride(&self, array: Raw, oddities: &mut Oddities) -> u32 {
        let mut stride = 0;
        for note in self.module.notes(array.word(1)).filter(|note| note.opcode() != op::Name) {
            match note.word(2) {
                decoration::ArrayStride => stride = note.word(3),
                kind if is_for_tools(kind) => {}
                _ => *oddities |= Oddities::DECORATED,
            }
        }
        stride
    }

    fn read_struct(&mut self, raw: Raw, depth: usize, oddities: &mut Oddities) -> Result<Struct> {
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
                    match note.word(2) {
                        decoration::Block => fields.is_block = true,
                        decoration::BufferBlock => {
                            (fields.is_block, fields.origin.0) = (true, BUFFER_BLOCK | u64::from(id))
                        }
                        kind if is_for_tools(kind) => {}
                        _ => *oddities |= Oddities::DECORATED,
                    }
                    continue;
                }
                _ => fields.members.get_mut(note.word(2) as usize),
            };
            match (member, note.opcode(), note.word(3)) {
                (None, ..) => bail!(InvalidShader, "struct %{id} has no member {} to name or decorate", note.word(2)),
                (Some(member), op::MemberName, _) => member.name = note.string(3),
                (Some(member), _, decoration::Offset) if !is_captured => member.offset = Some(note.word(4)),
                (Some(member), _, decoration::UserSemantic) => member.semantic = note.string(4),
                (Some(member), _, decoration::MatrixStride) => member.matrix_stride = note.word(4),
                (Some(member), _, decoration::RowMajor) => member.row_major = true,
                (Some(_), _, decoration::Coherent | decoration::Aliased) => *oddities |= Oddities::DECORATED_MEMBER,
                (Some(member), _, kind) => super::qualifiers::decorate(&mut member.io, kind, note.word(4), is_captured),
            }
        }
        for member in &mut fields.members {
            super::qualifiers::settle_patch(&mut member.io);
            // A captured member's offset is not where a buffer of the same type would look for it.
            if member.io.flags.intersects(VarFlags::FOREIGN | VarFlags::EXPLICIT_XFB_OFFSET) {
                *oddities |= Oddities::DECORATED_MEMBER;
            }
        }
        Ok(fields)
    }
}
