//! Which slots and components an input or output takes.

use super::Cell;
use crate::ir::{Length, Location, Mode, Qualifiers, Scalar, Shader, Stage, Type, TypeId, Types, VarFlags, Variable};
use std::ops::Range;

/// The 32-bit components in a slot.
pub(crate) const COMPONENTS: u32 = 4;

/// Whether the variable's outermost array counts vertices or primitives, and so takes no slots.
pub(crate) fn is_arrayed(types: &Types, stage: Stage, variable: &Variable) -> bool {
    if !matches!(types[variable.ty], Type::Array { .. }) {
        return false;
    }
    let members = types.members_under_arrays(variable.ty);
    let has = |flag| variable.io.flags.contains(flag) || members.iter().any(|member| member.io.flags.contains(flag));
    match (stage, variable.mode) {
        (Stage::TessControl, Mode::Input | Mode::Output) | (Stage::TessEval, Mode::Input) => !has(VarFlags::PATCH),
        (Stage::Geometry, Mode::Input) | (Stage::Mesh, Mode::Output) => true,
        (Stage::Fragment, Mode::Input) => has(VarFlags::PER_VERTEX),
        _ => false,
    }
}

/// The length of that array, if the variable has one.
pub(crate) fn vertex_count(shader: &Shader, variable: &Variable) -> Option<Length> {
    let Type::Array { length, .. } = shader.types[variable.ty] else { return None };
    is_arrayed(&shader.types, shader.stage, variable).then_some(length)
}

/// The type that takes the variable's locations: without its per-vertex and per-view arrays.
pub(crate) fn slot_type(types: &Types, stage: Stage, variable: &Variable) -> TypeId {
    let levels =
        u32::from(is_arrayed(types, stage, variable)) + u32::from(variable.io.flags.contains(VarFlags::PER_VIEW));
    (0..levels).fold(variable.ty, |ty, _| match types[ty] {
        Type::Array { element, .. } => element,
        _ => ty,
    })
}

/// The slots that a type takes when its parts follow each other, saturating.
pub(crate) fn slot_count(types: &Types, ty: TypeId) -> u32 {
    match &types[ty] {
        _ if types.scalar_count(ty) == 0 => 0,
        Type::Matrix { column: child, .. } | Type::Array { element: child, .. } => {
            slot_count(types, *child).saturating_mul(types.child_count(ty))
        }
        Type::Struct(fields) => {
            fields.members.iter().fold(0, |sum, member| sum.saturating_add(slot_count(types, member.ty)))
        }
        _ => types.as_vector(ty).map_or(1, |(scalar, count)| vector_slots(scalar, count)),
    }
}

/// The slots that a vector takes from component 0.
pub(crate) fn vector_slots(scalar: Scalar, count: u32) -> u32 {
    (scalar.components() * count).div_ceil(COMPONENTS)
}

/// Scalars side by side in an input or output: a scalar, a vector or a compact array.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Leaf {
    /// Its own location and component, and the qualifiers of its variable and enclosing members.
    pub(crate) io: Qualifiers,
    /// An opaque value appears as an unsigned integer with [`VarFlags::FOREIGN`] set.
    pub(crate) scalar: Scalar,
    pub(crate) count: u32,
}

impl Leaf {
    /// None for a type that holds several leaves.
    pub(crate) fn of(types: &Types, ty: TypeId, io: Qualifiers) -> Option<Self> {
        if let Some((scalar, count)) = types.as_vector(ty) {
            return Some(Self { io, scalar, count });
        }
        let opaque = |scalar| Self { io: Qualifiers { flags: io.flags | VarFlags::FOREIGN, ..io }, scalar, count: 1 };
        match types[ty] {
            Type::Array { element, length, .. } if io.flags.contains(VarFlags::COMPACT) => match types[element] {
                Type::Scalar(scalar) => Some(Self { io, scalar, count: length.count() }),
                _ => None,
            },
            Type::Array { .. } | Type::Matrix { .. } | Type::Struct(_) => None,
            Type::Foreign { bits: 32, .. } => Some(opaque(Scalar::U32)),
            _ => Some(opaque(Scalar::U64)),
        }
    }

    /// The components that it takes.
    pub(crate) fn width(&self) -> u32 {
        self.count * self.scalar.components()
    }

    /// Where its `index`th scalar starts, in components from the start of its first slot.
    fn start_of(&self, index: u32) -> u32 {
        u32::from(self.io.component) + index * self.scalar.components()
    }

    /// Whether it may start where it does: only what starts a slot, or is compact, runs on into the next.
    pub(crate) fn is_aligned(&self) -> bool {
        let fits = self.slots() <= 1 || self.io.component == 0 || self.io.flags.contains(VarFlags::COMPACT);
        fits && self.start_of(0) % self.scalar.components() == 0
    }

    /// The slots that it reaches.
    pub(crate) fn slots(&self) -> u32 {
        self.start_of(self.count).div_ceil(COMPONENTS)
    }

    /// The slot of its `index`th scalar, counted from its first.
    pub(crate) fn slot_of(&self, index: u32) -> u32 {
        self.start_of(index) / COMPONENTS
    }

    /// The first component of its `index`th scalar.
    pub(crate) fn component_of(&self, index: u32) -> u8 {
        (self.start_of(index) % COMPONENTS) as u8
    }

    /// A bit for each component of its `index`th scalar.
    pub(crate) fn mask_of(&self, index: u32) -> u8 {
        ((1 << self.scalar.components()) - 1) << self.component_of(index)
    }

    pub(crate) fn cell(&self, index: u32) -> Cell {
        let (location, component) = (self.io.location.offset(self.slot_of(index)), self.component_of(index));
        Cell { location, component, high_half: self.io.flags.contains(VarFlags::HIGH_HALF) }
    }

    /// The cell of each 32 bits of it.
    pub(crate) fn word_cells(self) -> impl Iterator<Item = Cell> {
        (0..self.width()).map(move |index| Self { scalar: Scalar::U32, ..self }.cell(index))
    }

    /// The indices of the scalars in each of its slots.
    pub(crate) fn scalars_by_slot(self) -> impl Iterator<Item = Range<u32>> {
        let first_in = move |slot: u32| (slot * COMPONENTS).saturating_sub(self.start_of(0)) / self.scalar.components();
        (0..self.slots()).map(move |slot| first_in(slot)..first_in(slot + 1).min(self.count))
    }
}

/// Visits the leaves of a variable's [`slot_type`] in the order of its scalars.
pub(crate) fn for_each_leaf(shader: &Shader, variable: &Variable, visit: &mut dyn FnMut(Leaf)) {
    walk(&shader.types, slot_type(&shader.types, shader.stage, variable), variable.io, visit);
}

/// The same leaves in a list.
pub(crate) fn leaves(shader: &Shader, variable: &Variable) -> Vec<Leaf> {
    let mut leaves = Vec::new();
    for_each_leaf(shader, variable, &mut |leaf| leaves.push(leaf));
    leaves
}

/// Returns the location after the last leaf.
fn walk(types: &Types, ty: TypeId, io: Qualifiers, visit: &mut dyn FnMut(Leaf)) -> Location {
    if types.scalar_count(ty) == 0 {
        return io.location;
    }
    if let Some(leaf) = Leaf::of(types, ty, io) {
        visit(leaf);
        return io.location.offset(leaf.slots());
    }
    types.children(ty).enumerate().fold(io.location, |location, (index, child)| {
        let outer = Qualifiers { location, ..io };
        let own = types.as_struct(ty).map_or(outer, |fields| inherit(&outer, &fields.members[index].io));
        walk(types, child, own, visit)
    })
}

/// The qualifiers that apply to all of the part of a variable that has type `part` and holds a scalar.
pub(crate) fn part_qualifiers(shader: &Shader, variable: &Variable, scalar: u32, part: TypeId) -> Qualifiers {
    let types = &shader.types;
    let (mut ty, mut io) = (slot_type(types, shader.stage, variable), variable.io);
    for index in types.path_to(ty, scalar, |ty| ty == part).0 {
        io = types.as_struct(ty).map_or(io, |fields| inherit(&io, &fields.members[index as usize].io));
        ty = types.child(ty, index).unwrap_or(ty);
    }
    io
}

/// A member's qualifiers, with those of what encloses it filled in.
pub(super) fn inherit(outer: &Qualifiers, member: &Qualifiers) -> Qualifiers {
    fn fill<T: Default + PartialEq>(own: &mut T, inherited: T) {
        if *own == T::default() {
            *own = inherited;
        }
    }
    let mut io = *member;
    fill(&mut io.location, outer.location);
    fill(&mut io.interpolation, outer.interpolation);
    fill(&mut io.precision, outer.precision);
    fill(&mut io.stream, outer.stream);
    fill(&mut io.xfb.buffer, outer.xfb.buffer);
    fill(&mut io.xfb.stride, outer.xfb.stride);
    fill(&mut io.xfb.offset, outer.xfb.offset);
    io.flags |= outer.flags;
    if let (true, Location::Generic(slot)) = (io.flags.contains(VarFlags::PATCH), io.location) {
        io.location = Location::Patch(slot);
    }
    io
}
