//! Interned types: within one shader, equal types have equal handles.

use super::{Arena, Length, Origin, Scalar, Struct, Type, TypeId};
use crate::hash::FastMap;
use std::hash::BuildHasher;
use std::ops::Index;

#[derive(Clone, Debug)]
struct Entry {
    ty: Type,
    scalars: u32,
    depth: u32,
    plain: bool,
    /// For a struct, the scalars ahead of each member.
    member_starts: Box<[u32]>,
    pointer: Option<TypeId>,
    /// The vectors or matrices of two, three and four of it.
    repeats: [Option<TypeId>; 3],
}

/// A shader's types. Each refers only to earlier ones.
#[derive(Clone, Debug)]
pub struct Types {
    entries: Arena<TypeId, Entry>,
    /// By kind, then by the logarithm of the width.
    scalars: [[Option<TypeId>; 7]; 4],
    /// The types that have no place of their own: by hash, or the next free number after it.
    interned: FastMap<u64, TypeId>,
}

impl Default for Types {
    fn default() -> Self {
        let mut types = Self { entries: Arena::default(), scalars: Default::default(), interned: FastMap::default() };
        types.entries.reserve(48);
        types.add(Type::Void);
        types
    }
}

impl Types {
    /// The handle of `ty`, which is added if it is new.
    #[inline]
    pub fn intern(&mut self, ty: Type) -> TypeId {
        let Some(place) = self.place_of(&ty) else { return self.intern_by_hash(ty) };
        if let Some(id) = *place {
            return id;
        }
        let id = self.add(ty.clone());
        self.place_of(&ty).into_iter().for_each(|place| *place = Some(id));
        id
    }

    /// Where the handle of a common type is kept, which spares it the hash table.
    #[inline]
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
        let repeated =
            |child: TypeId, count: u32| (self.scalar_count(child).saturating_mul(count), self.depth(child) + 1);
        let mut member_starts =
            Vec::with_capacity(if let Type::Struct(fields) = &ty { fields.members.len() } else { 0 });
        let (scalars, depth) = match &ty {
            Type::Void => (0, 0),
            Type::Scalar(_) | Type::Resource { .. } | Type::Foreign { .. } => (1, 0),
            &Type::Vector { element: child, count } | &Type::Matrix { column: child, count } => {
                repeated(child, count.into())
            }
            Type::Array { element, length, .. } => repeated(*element, length.count()),
            Type::Pointer(pointee) => (1, self.depth(*pointee) + 1),
            Type::Struct(fields) => fields.members.iter().fold((0u32, 1), |(start, depth), member| {
                member_starts.push(start);
                let (scalars, member_depth) = repeated(member.ty, 1);
                (start.saturating_add(scalars), member_depth.max(depth))
            }),
        };
        let plain = match &ty {
            Type::Void | Type::Scalar(_) | Type::Vector { .. } | Type::Matrix { .. } => true,
            Type::Array { element, length, .. } => matches!(length, Length::Fixed(_)) && self.is_plain(*element),
            Type::Struct(fields) => fields.members.iter().all(|member| self.is_plain(member.ty)),
            Type::Pointer(_) | Type::Resource { .. } | Type::Foreign { .. } => false,
        };
        let member_starts = member_starts.into();
        self.entries.push(Entry { ty, scalars, depth, plain, member_starts, pointer: None, repeats: [None; 3] })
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
        self.entries[ty].plain
    }

    /// The scalars in a plain value, or else more than in any.
    #[inline]
    pub(crate) fn plain_scalars(&self, ty: TypeId) -> u32 {
        let entry = &self.entries[ty];
        if entry.plain {
            entry.scalars
        } else {
            u32::MAX
        }
    }

    /// The levels of nesting below this type.
    pub fn depth(&self, ty: TypeId) -> u32 {
        self.entries[ty].depth
    }

    /// The elements, columns or members of a composite; 0 for any other type.
    pub fn child_count(&self, ty: TypeId) -> u32 {
        match &self[ty] {
            Type::Vector { count, .. } | Type::Matrix { count, .. } => (*count).into(),
            Type::Array { length, .. } => length.count(),
            Type::Struct(fields) => fields.members.len() as u32,
            _ => 0,
        }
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

    /// A composite's part, and the number of scalars ahead of it.
    #[inline]
    pub(crate) fn child_at(&self, ty: TypeId, index: u32) -> Option<(TypeId, u32)> {
        let child = self.child(ty, index)?;
        let member_start = self.entries[ty].member_starts.get(index as usize).copied();
        Some((child, member_start.unwrap_or_else(|| self.scalar_count(child).saturating_mul(index))))
    }

    /// The index of the part that holds a composite's `scalar`th scalar.
    pub(crate) fn child_holding(&self, ty: TypeId, scalar: u32) -> Option<u32> {
        Some(match &*self.entries[ty].member_starts {
            [] => scalar.checked_div(self.scalar_count(self.child(ty, 0)?))?,
            starts => starts.partition_point(|&start| start <= scalar) as u32 - 1,
        })
    }

    /// The scalar type of a scalar, vector or matrix.
    #[inline]
    pub fn scalar_of(&self, mut ty: TypeId) -> Option<Scalar> {
        loop {
            match self[ty] {
                Type::Scalar(scalar) => return Some(scalar),
                Type::Vector { element: child, .. } | Type::Matrix { column: child, .. } => ty = child,
                _ => return None,
            }
        }
    }

    /// The scalar type and count of a scalar or vector.
    #[inline]
    pub fn as_vector(&self, ty: TypeId) -> Option<(Scalar, u32)> {
        match self[ty] {
            Type::Scalar(scalar) => Some((scalar, 1)),
            Type::Vector { element, count } => Some((self.scalar_of(element)?, count.into())),
            _ => None,
        }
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
}

impl Index<TypeId> for Types {
    type Output = Type;
    #[inline]
    fn index(&self, id: TypeId) -> &Type {
        &self.entries[id].ty
    }
}
