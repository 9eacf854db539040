//! Stepping from an input or output down to one of its parts, keeping track of where that sits.

use super::{inherit, slot_count, slot_type};
use crate::ir::{Qualifiers, Shader, Type, TypeId, Types, VarFlags, VarId, Variable};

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
}

impl Part {
    /// All of a variable, for one vertex and view.
    pub(crate) fn whole(shader: &Shader, variable: &Variable) -> Self {
        Self { ty: slot_type(&shader.types, shader.stage, variable), io: variable.io }
    }

    /// The components from one element to the next, if this is a vector or a compact array.
    pub(crate) fn component_stride(&self, types: &Types) -> Option<u32> {
        let element = match types[self.ty] {
            Type::Vector { element, .. } => element,
            Type::Array { element, .. } if self.io.flags.contains(VarFlags::COMPACT) => element,
            _ => return None,
        };
        match types[element] {
            Type::Scalar(scalar) => Some(scalar.components()),
            _ => None,
        }
    }

    /// The slots that it reaches, if its parts follow each other.
    pub(crate) fn slots(&self, types: &Types) -> u32 {
        match self.component_stride(types) {
            Some(stride) => {
                let components = stride.saturating_mul(types.child_count(self.ty));
                components.saturating_add(self.io.component.into()).div_ceil(4)
            }
            None => slot_count(types, self.ty),
        }
    }

    /// The members of a struct or block; none for any other type.
    pub(crate) fn members<'a>(&self, types: &'a Types) -> impl Iterator<Item = Part> + 'a {
        let mut outer = self.io;
        let members = types.as_struct(self.ty).map_or(&[][..], |fields| &fields.members);
        members.iter().map(move |member| {
            let mut part = Part { ty: member.ty, io: inherit(&outer, &member.io) };
            outer.location = part.io.location.offset(part.slots(types));
            if part.io.is_captured() {
                let (size, alignment) = captured_bytes(types, member.ty);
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
        let mut child = Part { ty: types.child(self.ty, index)?, io: self.io };
        let slots = match self.component_stride(types) {
            Some(stride) => {
                let component = u32::from(self.io.component) + index * stride;
                child.io.component = (component % 4) as u8;
                component / 4
            }
            None => child.slots(types).saturating_mul(index),
        };
        child.io.location = self.io.location.offset(slots);
        let xfb = &mut child.io.xfb;
        match types.as_struct(types.without_arrays(child.ty)).filter(|fields| fields.is_block) {
            // Each block of an array is captured to a buffer of its own.
            Some(_) => {
                let blocks =
                    types.scalar_count(child.ty).checked_div(types.scalar_count(types.without_arrays(child.ty)));
                xfb.buffer = xfb.buffer.saturating_add(index.saturating_mul(blocks.unwrap_or(0)));
            }
            None if self.io.is_captured() => {
                xfb.offset = xfb.offset.saturating_add(captured_bytes(types, child.ty).0.saturating_mul(index));
            }
            None => {}
        }
        Some(child)
    }
}

/// The size and alignment of a type in a transform-feedback buffer, where nothing is padded to a slot.
pub(crate) fn captured_bytes(types: &Types, ty: TypeId) -> (u32, u32) {
    match &types[ty] {
        Type::Struct(fields) => {
            let members = fields.members.iter().map(|member| captured_bytes(types, member.ty));
            let (end, alignment) = members.fold((0, 1), |(end, widest), (size, alignment)| {
                (align(end, alignment).saturating_add(size), alignment.max(widest))
            });
            (align(end, alignment), alignment)
        }
        Type::Array { element, length, .. } => {
            let (size, alignment) = captured_bytes(types, *element);
            (size.saturating_mul(length.count()), alignment)
        }
        _ => {
            let bytes = types.scalar_of(ty).map_or(8, |scalar| if scalar.bits == 1 { 4 } else { scalar.bits / 8 });
            (u32::from(bytes) * types.scalar_count(ty), bytes.into())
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
