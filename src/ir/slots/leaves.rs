//! Which slots and components an input or output takes.

use crate::ir::{
    Interpolation, Location, Mode, Precision, Qualifiers, Scalar, ScalarKind, Stage, Type, TypeId, Types, VarFlags,
    Variable,
};

/// Whether the variable's outermost array counts vertices or primitives, and so takes no slots.
pub(crate) fn is_arrayed(types: &Types, stage: Stage, variable: &Variable) -> bool {
    if !matches!(types[variable.ty], Type::Array { .. }) {
        return false;
    }
    let members = types.as_struct(types.without_arrays(variable.ty)).map_or(&[][..], |block| &block.members);
    let has = |flag| variable.io.flags.contains(flag) || members.iter().any(|member| member.io.flags.contains(flag));
    match (stage, variable.mode) {
        (Stage::TessControl, Mode::Input | Mode::Output) | (Stage::TessEval, Mode::Input) => !has(VarFlags::PATCH),
        (Stage::Geometry, Mode::Input) | (Stage::Mesh, Mode::Output) => true,
        (Stage::Fragment, Mode::Input) => has(VarFlags::PER_VERTEX),
        _ => false,
    }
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
        _ => types.as_vector(ty).map_or(1, |(scalar, count)| (scalar.components() * count).div_ceil(4)),
    }
}

/// A scalar or vector within an input or output.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Leaf {
    /// Its own location and component, and the qualifiers of its variable and enclosing members.
    pub(crate) io: Qualifiers,
    /// An opaque value appears as an unsigned integer with [`VarFlags::FOREIGN`] set.
    pub(crate) scalar: Scalar,
    pub(crate) count: u32,
}

impl Leaf {
    /// The slot and first component of its `index`th scalar.
    pub(crate) fn place(&self, index: u32) -> (Location, u8) {
        let component = u32::from(self.io.component) + index * self.scalar.components();
        (self.io.location.offset(component / 4), (component % 4) as u8)
    }
}

/// Visits the leaves of a variable's [`slot_type`] in the order of its scalars.
pub(crate) fn for_each_leaf(types: &Types, stage: Stage, variable: &Variable, visit: &mut dyn FnMut(Leaf)) {
    walk(types, slot_type(types, stage, variable), variable.io, visit);
}

/// Returns the location after the last leaf.
fn walk(types: &Types, ty: TypeId, mut io: Qualifiers, visit: &mut dyn FnMut(Leaf)) -> Location {
    let mut leaf = |mut io: Qualifiers, scalar: Scalar, count: u32, opaque: bool| {
        if opaque {
            io.flags |= VarFlags::FOREIGN;
        }
        visit(Leaf { io, scalar, count });
        io.location.offset((u32::from(io.component) + scalar.components() * count).div_ceil(4))
    };
    match &types[ty] {
        _ if types.scalar_count(ty) == 0 => io.location,
        Type::Struct(fields) => fields.members.iter().fold(io.location, |location, member| {
            walk(types, member.ty, inherit(&Qualifiers { location, ..io }, &member.io), visit)
        }),
        Type::Matrix { column: child, .. } | Type::Array { element: child, .. } => {
            if let (true, &Type::Scalar(scalar)) = (io.flags.contains(VarFlags::COMPACT), &types[*child]) {
                return leaf(io, scalar, types.child_count(ty), false);
            }
            for _ in 0..types.child_count(ty) {
                io.location = walk(types, *child, io, visit);
            }
            io.location
        }
        Type::Foreign { bits: 32, .. } => leaf(io, Scalar::U32, 1, true),
        _ => match types.as_vector(ty) {
            Some((scalar, count)) => leaf(io, scalar, count, false),
            None => leaf(io, Scalar { kind: ScalarKind::Uint, bits: 64 }, 1, true),
        },
    }
}

/// A member's qualifiers, with those of what encloses it filled in.
pub(crate) fn inherit(outer: &Qualifiers, member: &Qualifiers) -> Qualifiers {
    fn stated<T: PartialEq>(own: T, unstated: T, inherited: T) -> T {
        if own == unstated {
            inherited
        } else {
            own
        }
    }
    let mut io = *member;
    io.location = stated(member.location, Location::Unassigned, outer.location);
    io.interpolation = stated(member.interpolation, Interpolation::None, outer.interpolation);
    io.precision = stated(member.precision, Precision::None, outer.precision);
    io.stream = stated(member.stream, 0, outer.stream);
    io.xfb.buffer = stated(member.xfb.buffer, 0, outer.xfb.buffer);
    io.xfb.stride = stated(member.xfb.stride, 0, outer.xfb.stride);
    io.xfb.offset = stated(member.xfb.offset, 0, outer.xfb.offset);
    io.flags |= outer.flags;
    if let (true, Location::Generic(slot)) = (io.flags.contains(VarFlags::PATCH), io.location) {
        io.location = Location::Patch(slot);
    }
    io
}
