//! Finding one stage's uniform among another's declarations.

use crate::ir::{Location, Member, Mode, Shader, Type, TypeId, Types, VarFlags, VarId, Variable};

/// How a stage comes by a scalar of another's uniform.
pub(super) enum Route {
    /// It declares it, as this scalar of this variable.
    Declared(VarId, u32),
    /// Its own declaration of the block, if it has one, needs this member of the other's.
    AddMember(Option<VarId>, u32),
    CopyVariable,
}

pub(super) fn route(from: &Shader, id: VarId, index: u32, to: &Shader) -> Option<Route> {
    let variable = &from[id];
    let is_same = |(_, own): &(VarId, &Variable)| match (variable.mode, variable.binding, variable.io.location) {
        (Mode::PushConstant, ..) => true,
        (Mode::UniformBuffer, Some(_), _) => (own.set, own.binding) == (variable.set, variable.binding),
        (Mode::Uniform, _, Location::Generic(_)) => own.io.location == variable.io.location,
        _ => own.name == variable.name,
    };
    let is_identified = variable.mode == Mode::PushConstant
        || (variable.mode == Mode::UniformBuffer && variable.binding.is_some())
        || (variable.mode == Mode::Uniform
            && (variable.io.location != Location::Unassigned || !variable.name.is_empty()));
    (is_identified && !variable.io.flags.contains(VarFlags::FOREIGN)).then_some(())?;
    let own: Vec<_> = to.variables_of(variable.mode).filter(is_same).collect();
    let declared = |(id, own): (VarId, &Variable)| {
        Some(Route::Declared(id, counterpart(&from.types, variable.ty, index, &to.types, own.ty)?))
    };
    if let Some(route) = own.iter().copied().find_map(declared) {
        return Some(route);
    }
    match (variable.mode, &own[..]) {
        (Mode::PushConstant, []) => add_member(from, variable, index, to, None),
        (Mode::PushConstant | Mode::UniformBuffer, &[(own, _)]) => add_member(from, variable, index, to, Some(own)),
        (_, []) if variable.initializer.is_none() && is_portable(&from.types, variable.ty, &mut 4096) => {
            Some(Route::CopyVariable)
        }
        _ => None,
    }
}

/// The scalar of `other` that is stored where the `index`th of `ty` is.
fn counterpart(types: &Types, mut ty: TypeId, mut index: u32, other_types: &Types, mut other: TypeId) -> Option<u32> {
    let mut found = 0u32;
    loop {
        if let (Type::Scalar(a), Type::Scalar(b)) = (&types[ty], &other_types[other]) {
            return (a == b).then_some(found);
        }
        let at = types.child_holding(ty, index)?;
        let other_at = match (&types[ty], &other_types[other]) {
            (Type::Struct(a), Type::Struct(b)) => {
                let layout = |member: &Member| (member.offset, member.matrix_stride, member.row_major);
                let member = &a.members[at as usize];
                b.members.iter().position(|own| {
                    layout(own) == layout(member)
                        && (own.offset.is_some() || own.name == member.name && !own.name.is_empty())
                })? as u32
            }
            (Type::Array { stride: a, .. }, Type::Array { stride: b, .. }) if a == b => at,
            (Type::Matrix { .. }, Type::Matrix { .. }) | (Type::Vector { .. }, Type::Vector { .. }) => at,
            _ => return None,
        };
        (other_at < other_types.child_count(other)).then_some(())?;
        let ((child, ahead), (other_child, other_ahead)) =
            (types.child_at(ty, at)?, other_types.child_at(other, other_at)?);
        (ty, index, other, found) = (child, index - ahead, other_child, found.checked_add(other_ahead)?);
    }
}

fn add_member(from: &Shader, variable: &Variable, index: u32, to: &Shader, own: Option<VarId>) -> Option<Route> {
    let at = from.types.child_holding(variable.ty, index)?;
    let member = &from.types.as_struct(variable.ty)?.members[at as usize];
    let (start, end) = extent(&from.types, member).filter(|_| is_portable(&from.types, member.ty, &mut 4096))?;
    if let Some(own) = own {
        // A member may not start in the padding after an aggregate.
        let padded =
            |types: &Types, ty, end: u64| if types.as_vector(ty).is_some() { end } else { end.next_multiple_of(16) };
        let is_clear = |other: &Member| {
            extent(&to.types, other).is_some_and(|(other_start, other_end)| {
                padded(&to.types, other.ty, other_end) <= start || padded(&from.types, member.ty, end) <= other_start
            })
        };
        to.types.as_struct(to[own].ty)?.members.iter().all(is_clear).then_some(())?;
    }
    Some(Route::AddMember(own, at))
}

/// The bytes that a member of a block takes.
pub(super) fn extent(types: &Types, member: &Member) -> Option<(u64, u64)> {
    let count = u64::from(types.child_count(member.ty));
    let size = match &types[member.ty] {
        Type::Array { stride: stride @ 1.., .. } if count > 0 => u64::from(*stride) * count,
        Type::Matrix { column, .. } => {
            u64::from(member.matrix_stride) * if member.row_major { types.child_count(*column).into() } else { count }
        }
        Type::Struct(fields) => extent(types, fields.members.iter().max_by_key(|member| member.offset)?)?.1,
        Type::Foreign { bits: 64, .. } => 8,
        _ => types.as_vector(member.ty).map(|(scalar, count)| u64::from(scalar.bits / 8) * u64::from(count))?,
    };
    member.offset.map(|offset| (offset.into(), u64::from(offset) + size))
}

/// Whether any stage can declare this type, and it has at most `parts` parts.
fn is_portable(types: &Types, ty: TypeId, parts: &mut u32) -> bool {
    *parts = parts.saturating_sub(1);
    *parts > 0
        && types.is_plain(ty)
        && match &types[ty] {
            Type::Struct(fields) => fields.members.iter().all(|member| is_portable(types, member.ty, parts)),
            Type::Array { element, .. } => is_portable(types, *element, parts),
            _ => types.scalar_of(ty).is_some_and(|scalar| !matches!(scalar.bits, 8 | 16)),
        }
}
