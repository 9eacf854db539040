//! Stepping from an input or output down to one of its parts, keeping track of where that sits.

use super::{inherit, slot_count, slot_type, Leaf};
use crate::ir::{Qualifiers, Shader, Type, TypeId, Types, Value, VarFlags, VarId, Variable};

/// How many of a variable's outer arrays count vertices, primitives or views.
pub(crate) fn outer_levels(shader: &Shader, variable: &Variable) -> usize {
    let types = &shader.types;
    (types.depth(variable.ty) - types.depth(slot_type(types, shader.stage, variable))) as usize
}

/// A part of an input or output, below its per-vertex and per-view arrays.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Part {
    pub(crate) ty: TypeId,
    /// Its own location, component and capture offset, and the qualifiers of all that encloses it.
    pub(crate) io: Qualifiers,
    /// The driver slots ahead of it in its variable, whose parts follow each other there.
    pub(crate) slot: u32,
}

impl Part {
    /// All of a variable, for one vertex and view.
    pub(crate) fn whole(shader: &Shader, variable: &Variable) -> Self {
        Self { ty: slot_type(&shader.types, shader.stage, variable), io: variable.io, slot: 0 }
    }

    /// The part of a variable that an access's `indices` lead to. A computed one stands for element 0.
    pub(crate) fn at(shader: &Shader, variable: &Variable, indices: &[Value]) -> Option<Self> {
        let step = |part: Self, &index| part.child(&shader.types, shader.constant_bits(index).unwrap_or(0));
        indices.get(outer_levels(shader, variable)..)?.iter().try_fold(Self::whole(shader, variable), step)
    }

    /// Its elements, if they are components: it is a vector or a compact array.
    pub(crate) fn components(&self, types: &Types) -> Option<Leaf> {
        Leaf::of(types, self.ty, self.io).filter(|_| types.child(self.ty, 0).is_some())
    }

    /// Itself as a leaf, if it is one scalar or opaque value.
    pub(crate) fn as_scalar(&self, types: &Types) -> Option<Leaf> {
        Leaf::of(types, self.ty, self.io).filter(|_| types.child(self.ty, 0).is_none())
    }

    /// The slots that it reaches, if its parts follow each other.
    pub(crate) fn slots(&self, types: &Types) -> u32 {
        self.components(types).map_or_else(|| slot_count(types, self.ty), |leaf| leaf.slots())
    }

    /// The members of a struct or block; none for any other type.
    pub(crate) fn members(self, types: &Types) -> impl Iterator<Item = Part> + '_ {
        let (mut outer, mut slot) = (self.io, self.slot);
        let members = types.as_struct(self.ty).map_or(&[][..], |fields| &fields.members);
        members.iter().map(move |member| {
            let mut part = Part { ty: member.ty, io: inherit(&outer, &member.io), slot };
            let slots = part.slots(types);
            (outer.location, slot) = (part.io.location.offset(slots), slot.saturating_add(slots));
            if part.io.is_captured() {
                let Extent { size, alignment } = Extent::of(types, member.ty);
                let follows = align(outer.xfb.offset, alignment);
                part.io.xfb.offset = if member.io.is_captured() { member.io.xfb.offset } else { follows };
                outer.xfb.offset = part.io.xfb.offset.saturating_add(size);
            }
            part
        })
    }

    /// One element, column, component or member, if there is such a one.
    pub(crate) fn child(&self, types: &Types, index: u64) -> Option<Part> {
        let index = u32::try_from(index).ok().filter(|&index| index < types.child_count(self.ty))?;
        if types.as_struct(self.ty).is_some() {
            return self.members(types).nth(index as usize);
        }
        let mut child = Part { ty: types.child(self.ty, index)?, ..*self };
        let slots = match self.components(types) {
            Some(leaf) => {
                child.io.component = leaf.component_of(index);
                leaf.slot_of(index)
            }
            None => child.slots(types).saturating_mul(index),
        };
        (child.io.location, child.slot) = (self.io.location.offset(slots), self.slot.saturating_add(slots));
        let xfb = &mut child.io.xfb;
        match types.block_under_arrays(child.ty) {
            // Each block of an array is captured to a buffer of its own.
            Some(_) => {
                let blocks =
                    types.scalar_count(child.ty).checked_div(types.scalar_count(types.without_arrays(child.ty)));
                xfb.buffer = xfb.buffer.saturating_add(index.saturating_mul(blocks.unwrap_or(0)));
            }
            None if self.io.is_captured() => {
                xfb.offset = xfb.offset.saturating_add(Extent::of(types, child.ty).size.saturating_mul(index));
            }
            None => {}
        }
        Some(child)
    }

    /// The part that constant indices lead to, as far as they are in range.
    pub(crate) fn descend(self, types: &Types, path: &[u32]) -> Self {
        path.iter().fold(self, |part, &index| part.child(types, index.into()).unwrap_or(part))
    }

    /// Its elements, columns, components or members.
    pub(crate) fn children(self, types: &Types) -> impl Iterator<Item = Part> + '_ {
        let elements = if types.as_struct(self.ty).is_some() { 0 } else { types.child_count(self.ty) };
        self.members(types).chain((0..elements).filter_map(move |index| self.child(types, index.into())))
    }

    /// Visits its scalars and opaque values in order, each also as a leaf.
    pub(crate) fn for_each_scalar(self, types: &Types, visit: &mut dyn FnMut(Self, Leaf)) {
        match self.as_scalar(types) {
            Some(leaf) => visit(self, leaf),
            None => self.children(types).for_each(|child| child.for_each_scalar(types, visit)),
        }
    }
}

/// The bytes that a type takes in a transform-feedback buffer, where nothing is padded to a slot.
pub(crate) struct Extent {
    pub(crate) size: u32,
    pub(crate) alignment: u32,
}

impl Extent {
    pub(crate) fn of(types: &Types, ty: TypeId) -> Self {
        match &types[ty] {
            Type::Struct(_) => {
                let (mut end, mut alignment) = (0, 1);
                for member in types.children(ty).map(|member| Self::of(types, member)) {
                    end = align(end, member.alignment).saturating_add(member.size);
                    alignment = member.alignment.max(alignment);
                }
                Self { size: align(end, alignment), alignment }
            }
            Type::Array { element, length, .. } => {
                let element = Self::of(types, *element);
                Self { size: element.size.saturating_mul(length.count()), ..element }
            }
            _ => {
                let bytes = types.scalar_of(ty).map_or(8, |scalar| u32::from(scalar.in_memory().bits / 8));
                Self { size: bytes * types.scalar_count(ty), alignment: bytes }
            }
        }
    }
}

fn align(offset: u32, alignment: u32) -> u32 {
    offset.checked_next_multiple_of(alignment).unwrap_or(u32::MAX)
}

/// How many views a variable has an element for.
pub(crate) fn views(shader: &Shader, id: VarId) -> u32 {
    let (types, variable) = (&shader.types, &shader[id]);
    let levels = outer_levels(shader, variable);
    let per_view = (1..levels).fold(variable.ty, |ty, _| types.child(ty, 0).unwrap_or(ty));
    match variable.io.flags.contains(VarFlags::PER_VIEW) && levels > 0 {
        true => types.child_count(per_view).max(1),
        false => 1,
    }
}
