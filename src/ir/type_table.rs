//! Interned types: within one shader, equal types have equal handles.

use super::{Arena, Length, Member, Origin, Precision, Scalar, Struct, Type, TypeId, Variable};
use crate::hash::FastMap;
use std::hash::BuildHasher;
use std::ops::Index;

/// A type, and what the methods of [`Types`] say of it.
#[derive(Clone, Debug)]
struct Entry {
    ty: Type,
    scalars: u32,
    depth: u32,
    children: u32,
    /// For a struct, its first place in [`Types::member_starts`].
    first_member: u32,
    /// That of a scalar, vector or matrix.
    scalar: Option<Scalar>,
    is_plain: bool,
    is_numeric: bool,
    /// A member in it has medium or low precision.
    has_medium: bool,
    /// It is a scalar or vector.
    is_vector: bool,
    pointer: Option<TypeId>,
    /// The vectors or matrices of two, three and four of it.
    repeats: [Option<TypeId>; 3],
}

/// A shader's types. Each refers only to earlier ones.
#[derive(Clone, Debug)]
pub struct Types {
    entries: Arena<TypeId, Entry>,
    /// For each member of each struct, the scalars ahead of it.
    member_starts: Vec<u32>,
    /// By kind, then by the logarithm of the width.
    scalars: [[Option<TypeId>; 7]; 4],
    /// The types that have no place of their own: by hash, or the next free number after it.
    interned: FastMap<u64, TypeId>,
}

impl Default for Types {
    fn default() -> Self {
        let (entries, member_starts, scalars, interned) = Default::default();
        let mut types = Self { entries, member_starts, scalars, interned };
        types.entries.reserve(32);
        types.add(Type::Void);
        types
    }
}

impl Types {
    /// The handle of `ty`, which is added if it is new.
    #[inline]
    pub fn intern(&mut self, ty: Type) -> TypeId {
        let next = super::Handle::from_index(self.count());
        let Some(place) = self.place_of(&ty) else { return self.intern_by_hash(ty) };
        if let Some(id) = *place {
            return id;
        }
        *place = Some(next);
        self.add(ty)
    }

    /// Where the handle of a common type is kept, which spares it the hash table.
    #[inline(always)]
    fn place_of(&mut self, ty: &Type) -> Option<&mut Option<TypeId>> {
        let is_scalar = |part: TypeId| matches!(self[part], Type::Scalar(_));
        let (part, count) = match *ty {
            Type::Scalar(Scalar { kind, bits: bits @ (1 | 8 | 16 | 32 | 64) }) => {
                return Some(&mut self.scalars[kind as usize][bits.ilog2() as usize]);
            }
            Type::Pointer(pointee) => return Some(&mut self.entries[pointee].pointer),
            Type::Vector { element, count: count @ 2..=4 } if is_scalar(element) => (element, count),
            Type::Matrix { column, count: count @ 2..=4 } if !is_scalar(column) => (column, count),
            _ => return None,
        };
        Some(&mut self.entries[part].repeats[usize::from(count) - 2])
    }

    #[inline(never)]
    fn intern_by_hash(&mut self, ty: Type) -> TypeId {
        if ty == Type::Void {
            return self.void();
        }
        let mut key = self.interned.hasher().hash_one(&ty);
        while let Some(&id) = self.interned.get(&key) {
            if self[id] == ty {
                return id;
            }
            key = key.wrapping_add(1);
        }
        let id = self.add(ty);
        self.interned.insert(key, id);
        id
    }

    fn add(&mut self, ty: Type) -> TypeId {
        let entries = &self.entries;
        let repeated = |child: &Entry, count: u32| (child.scalars.saturating_mul(count), child.depth + 1, count);
        let first_member = self.member_starts.len() as u32;
        let (scalars, depth, children) = match &ty {
            Type::Void => (0, 0, 0),
            Type::Scalar(_) | Type::Resource { .. } | Type::Foreign { .. } => (1, 0, 0),
            &Type::Vector { element: child, count } | &Type::Matrix { column: child, count } => {
                repeated(&entries[child], count.into())
            }
            Type::Array { element, length, .. } => repeated(&entries[*element], length.count()),
            Type::Pointer(pointee) => (1, entries[*pointee].depth + 1, 0),
            Type::Struct(fields) => {
                self.member_starts.reserve(if first_member == 0 { 32 } else { 0 });
                fields.members.iter().fold((0u32, 1, 0), |(start, depth, count), member| {
                    self.member_starts.push(start);
                    let member = &entries[member.ty];
                    (start.saturating_add(member.scalars), depth.max(member.depth + 1), count + 1)
                })
            }
        };
        let (is_plain, is_numeric) = match &ty {
            Type::Void | Type::Scalar(_) | Type::Vector { .. } | Type::Matrix { .. } => (true, true),
            &Type::Array { element, length, .. } => {
                let is_fixed = matches!(length, Length::Fixed(_));
                (is_fixed && self.is_plain(element), length.count() > 0 && self.is_numeric(element))
            }
            Type::Struct(fields) => {
                let members = || fields.members.iter().map(|member| &entries[member.ty]);
                (members().all(|member| member.is_plain), members().all(|member| member.is_numeric))
            }
            Type::Pointer(_) | Type::Resource { .. } | Type::Foreign { .. } => (false, false),
        };
        let has_medium = match &ty {
            Type::Array { element, .. } => entries[*element].has_medium,
            Type::Struct(fields) => fields
                .members
                .iter()
                .any(|member| member.io.precision >= Precision::Medium || entries[member.ty].has_medium),
            _ => false,
        };
        let scalar = match ty {
            Type::Scalar(scalar) => Some(scalar),
            Type::Vector { element: child, .. } | Type::Matrix { column: child, .. } => entries[child].scalar,
            _ => None,
        };
        self.entries.push(Entry {
            is_vector: matches!(ty, Type::Scalar(_) | Type::Vector { .. }),
            ty,
            scalars,
            depth,
            children,
            first_member,
            scalar,
            is_plain,
            is_numeric,
            has_medium,
            pointer: None,
            repeats: [None; 3],
        })
    }

    /// The type of instructions that give no value.
    pub fn void(&self) -> TypeId {
        super::Handle::from_index(0)
    }

    /// A scalar type.
    pub fn scalar(&mut self, scalar: Scalar) -> TypeId {
        self.intern(Type::Scalar(scalar))
    }

    /// A vector type, or the scalar type if `count` is 1.
    pub fn vector(&mut self, scalar: Scalar, count: u32) -> TypeId {
        let element = self.scalar(scalar);
        match count {
            1 => element,
            _ => self.intern(Type::Vector { element, count: count as u8 }),
        }
    }

    /// An array type with no layout.
    pub fn array(&mut self, element: TypeId, count: u32) -> TypeId {
        let length = Length::Fixed(count);
        self.intern(Type::Array { element, length, stride: 0, origin: Origin::NEW })
    }

    /// A pointer type.
    pub fn pointer(&mut self, pointee: TypeId) -> TypeId {
        self.intern(Type::Pointer(pointee))
    }

    /// The number of types.
    pub fn count(&self) -> usize {
        self.entries.len()
    }

    /// Every type with its handle, parts before wholes.
    pub fn iter(&self) -> impl Iterator<Item = (TypeId, &Type)> {
        self.entries.iter().map(|(id, entry)| (id, &entry.ty))
    }

    /// The scalars in a value, saturating. A pointer, resource or foreign value counts as one.
    #[inline]
    pub fn scalar_count(&self, ty: TypeId) -> u32 {
        self.entries[ty].scalars
    }

    /// Whether a value is a known number of booleans and numbers, and nothing else.
    #[inline]
    pub(crate) fn is_plain(&self, ty: TypeId) -> bool {
        self.entries[ty].is_plain
    }

    /// Whether it holds only booleans and numbers, in no empty array. A length may still be specialized.
    pub(crate) fn is_numeric(&self, ty: TypeId) -> bool {
        self.entries[ty].is_numeric
    }

    /// The lowest precision that is stated for a scalar of a variable, or high.
    #[inline]
    pub(crate) fn precision_at(&self, variable: &Variable, mut scalar: u32) -> Precision {
        let (mut ty, mut precision) = (variable.ty, variable.io.precision.max(Precision::High));
        while self.entries[ty].has_medium {
            let Some(index) = self.child_holding(ty, scalar) else { break };
            let Some((child, ahead)) = self.child_at(ty, index) else { break };
            let member = self.as_struct(ty).map(|fields| fields.members[index as usize].io.precision);
            (ty, scalar, precision) = (child, scalar - ahead, precision.max(member.unwrap_or_default()));
        }
        precision
    }

    /// Whether it is a matrix, an array or a struct.
    pub(crate) fn is_aggregate(&self, ty: TypeId) -> bool {
        matches!(self[ty], Type::Matrix { .. } | Type::Array { .. } | Type::Struct(_))
    }

    /// The levels of nesting below this type.
    pub fn depth(&self, ty: TypeId) -> u32 {
        self.entries[ty].depth
    }

    /// The elements, columns or members of a composite; 0 for any other type.
    #[inline]
    pub fn child_count(&self, ty: TypeId) -> u32 {
        self.entries[ty].children
    }

    /// The type of a composite's part. Only a struct checks `index`.
    #[inline]
    pub fn child(&self, ty: TypeId, index: u32) -> Option<TypeId> {
        match &self[ty] {
            Type::Vector { element, .. } | Type::Array { element, .. } => Some(*element),
            Type::Matrix { column, .. } => Some(*column),
            Type::Struct(fields) => fields.members.get(index as usize).map(|member| member.ty),
            _ => None,
        }
    }

    /// The types of all its parts.
    pub(crate) fn children(&self, ty: TypeId) -> impl Iterator<Item = TypeId> + '_ {
        (0..self.child_count(ty)).filter_map(move |index| self.child(ty, index))
    }

    /// A composite's part, and the number of scalars ahead of it.
    #[inline]
    pub(crate) fn child_at(&self, ty: TypeId, index: u32) -> Option<(TypeId, u32)> {
        let entry = &self.entries[ty];
        match &entry.ty {
            &Type::Vector { element, .. } => Some((element, index)),
            &Type::Matrix { column: child, .. } | &Type::Array { element: child, .. } => {
                Some((child, self.scalar_count(child).saturating_mul(index)))
            }
            Type::Struct(fields) => Some((
                fields.members.get(index as usize)?.ty,
                self.member_starts[(entry.first_member + index) as usize],
            )),
            _ => None,
        }
    }

    /// The index of the part that holds a composite's `scalar`th scalar.
    pub(crate) fn child_holding(&self, ty: TypeId, scalar: u32) -> Option<u32> {
        let entry = &self.entries[ty];
        let Type::Struct(_) = entry.ty else { return scalar.checked_div(self.scalar_count(self.child(ty, 0)?)) };
        let starts = &self.member_starts[entry.first_member as usize..][..entry.children as usize];
        (starts.partition_point(|&start| start <= scalar) as u32).checked_sub(1)
    }

    /// The indices that lead from `ty` towards its `scalar`th scalar until `stops` holds, the type that
    /// they reach, and the scalar's place in that.
    pub(crate) fn path_to(
        &self,
        mut ty: TypeId,
        mut scalar: u32,
        stops: impl Fn(TypeId) -> bool,
    ) -> (Vec<u32>, TypeId, u32) {
        let mut path = Vec::new();
        while !stops(ty) {
            let Some(index) = self.child_holding(ty, scalar) else { break };
            let Some((child, ahead)) = self.child_at(ty, index) else { break };
            path.push(index);
            (ty, scalar) = (child, scalar - ahead);
        }
        (path, ty, scalar)
    }

    /// The scalar type of a scalar, vector or matrix.
    #[inline]
    pub fn scalar_of(&self, ty: TypeId) -> Option<Scalar> {
        self.entries[ty].scalar
    }

    /// The scalar type and count of a scalar or vector.
    #[inline]
    pub fn as_vector(&self, ty: TypeId) -> Option<(Scalar, u32)> {
        let entry = &self.entries[ty];
        entry.scalar.filter(|_| entry.is_vector).map(|scalar| (scalar, entry.scalars))
    }

    /// The struct or block, if this is one.
    pub fn as_struct(&self, ty: TypeId) -> Option<&Struct> {
        match &self[ty] {
            Type::Struct(fields) => Some(fields),
            _ => None,
        }
    }

    /// What a pointer points to.
    #[inline]
    pub fn pointee(&self, ty: TypeId) -> Option<TypeId> {
        match self[ty] {
            Type::Pointer(pointee) => Some(pointee),
            _ => None,
        }
    }

    /// The type under all array levels.
    pub fn without_arrays(&self, mut ty: TypeId) -> TypeId {
        while let Type::Array { element, .. } = self[ty] {
            ty = element;
        }
        ty
    }

    /// The struct or block that the type is, or is an array of.
    pub(crate) fn struct_under_arrays(&self, ty: TypeId) -> Option<&Struct> {
        self.as_struct(self.without_arrays(ty))
    }

    /// The same, if it is an interface block.
    pub(crate) fn block_under_arrays(&self, ty: TypeId) -> Option<&Struct> {
        self.struct_under_arrays(ty).filter(|fields| fields.is_block)
    }

    /// The members of that struct or block, if there is one.
    pub(crate) fn members_under_arrays(&self, ty: TypeId) -> &[Member] {
        self.struct_under_arrays(ty).map_or(&[], |fields| &fields.members)
    }
}

impl Index<TypeId> for Types {
    type Output = Type;
    #[inline]
    fn index(&self, id: TypeId) -> &Type {
        &self.entries[id].ty
    }
}
