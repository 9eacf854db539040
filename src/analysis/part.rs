//! Stepping from an input or output down to one of its parts, keeping track of where that sits.

use super::slots::{inherit, slot_count};
use crate::ir::{Location, Qualifiers, Type, TypeId, Types, VarFlags};

/// A part of an input or output, below its per-vertex and per-view arrays.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Part {
    pub(crate) ty: TypeId,
    /// Its own location and component, and the qualifiers of all that encloses it.
    pub(crate) io: Qualifiers,
}

impl Part {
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
            let part = Part { ty: member.ty, io: inherit(&outer, &member.io) };
            outer.location = part.end(types);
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
        Some(child)
    }

    /// The location after its last slot.
    fn end(&self, types: &Types) -> Location {
        self.io.location.offset(self.slots(types))
    }
}
