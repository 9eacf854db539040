//! The driver slots that the parts of an input or output take.

use crate::ir::slots::Part;
use crate::ir::{Location, Shader, Type, Types, Variable};

/// A part of an input or output, at a driver slot.
#[derive(Clone, Copy)]
pub(super) struct Placed {
    pub(super) part: Part,
    pub(super) slot: u32,
    /// Lies within a struct or block that takes its slots as a whole.
    pub(super) in_struct: bool,
    /// Is, or was, a member of an interface block.
    pub(super) in_block: bool,
}

impl Placed {
    /// One vertex and view of a variable.
    pub(super) fn whole(shader: &Shader, variable: &Variable) -> Self {
        let (slot, in_block) = (variable.driver_location.unwrap_or(0), !variable.block_name.is_empty());
        Self { part: Part::whole(shader, variable), slot, in_struct: false, in_block }
    }

    /// Visits its elements, columns, components or members: all, or `only` one.
    pub(super) fn for_children(self, types: &Types, only: Option<u64>, visit: &mut dyn FnMut(Self)) {
        let outer = self.part;
        if types.scalar_count(outer.ty) == 0 {
            return;
        }
        if let Some(fields) = types.as_struct(outer.ty) {
            let has_own_places = fields.members.iter().any(|member| member.io.location != Location::Unassigned);
            let (in_struct, in_block) = (self.in_struct || !has_own_places, self.in_block || fields.is_block);
            let mut slot = self.slot;
            for (part, index) in outer.members(types).zip(0..) {
                if only.is_none_or(|only| only == index) {
                    visit(Self { part, slot, in_struct, in_block });
                }
                slot = slot.saturating_add(part.slots(types));
            }
            return;
        }
        let indices = only.map_or(0..types.child_count(outer.ty).into(), |only| only..only.saturating_add(1));
        for (part, index) in indices.filter_map(|index| Some((outer.child(types, index)?, index as u32))) {
            let offset = match outer.component_stride(types) {
                Some(stride) => (u32::from(outer.io.component) + index * stride) / 4,
                None => part.slots(types).saturating_mul(index),
            };
            visit(Self { part, slot: self.slot.saturating_add(offset), ..self });
        }
    }

    /// Visits its scalars in order, each with the mask of the components that it takes.
    pub(super) fn for_scalars(self, types: &Types, visit: &mut dyn FnMut(Self, u8)) {
        let components = match types[self.part.ty] {
            Type::Scalar(scalar) => scalar.components(),
            Type::Foreign { bits: 32, .. } => 1,
            Type::Foreign { .. } | Type::Resource { .. } | Type::Pointer(_) => 2,
            _ => return self.for_children(types, None, &mut |child| child.for_scalars(types, visit)),
        };
        visit(self, component_mask(self.part.io.component.into(), components));
    }
}

/// The mask of `count` components from the one at `first`, within its slot.
pub(super) fn component_mask(first: u32, count: u32) -> u8 {
    (((1 << count) - 1) << (first % 4)) & 0xf
}
