//! Where the parts of a uniform lie in its buffer.

use crate::ir::{Length, Member, Type, TypeId, Types};
use std::ops::Range;

/// The scalar of `other` that is stored where the `index`th of `ty` is.
pub(super) fn counterpart(
    types: &Types,
    mut ty: TypeId,
    mut index: u32,
    other_types: &Types,
    mut other: TypeId,
) -> Option<u32> {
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
            // Only the first element is there whatever a specialization constant says.
            (_, Type::Array { length: Length::Specialized(_), .. }) if at > 0 => return None,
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

/// The bytes that a member of a block takes.
pub(super) fn extent(types: &Types, member: &Member) -> Option<Range<u64>> {
    let count = u64::from(types.child_count(member.ty));
    let size = match &types[member.ty] {
        Type::Array { stride: stride @ 1.., length: Length::Fixed(_), .. } => u64::from(*stride) * count,
        Type::Matrix { column, .. } => {
            u64::from(member.matrix_stride) * if member.row_major { types.child_count(*column).into() } else { count }
        }
        Type::Struct(fields) => extent(types, fields.members.iter().max_by_key(|member| member.offset)?)?.end,
        Type::Foreign { bits: 64, .. } => 8,
        _ => types.as_vector(member.ty).map(|(scalar, count)| u64::from(scalar.bits / 8) * u64::from(count))?,
    };
    member.offset.map(|offset| offset.into()..u64::from(offset) + size)
}

/// Whether two members may be in one block under every layout rule. Nothing may start in the padding
/// after an aggregate, which is at most that of its widest vector.
pub(super) fn lie_apart(a_types: &Types, a: &Member, b_types: &Types, b: &Member) -> bool {
    let padded = |types: &Types, member: &Member| {
        let alignment = match types[member.ty] {
            Type::Scalar(_) | Type::Vector { .. } => 1,
            Type::Struct(_) => 32,
            _ => 16,
        };
        extent(types, member).map(|bytes| bytes.start..bytes.end.next_multiple_of(alignment))
    };
    padded(a_types, a).zip(padded(b_types, b)).is_some_and(|(a, b)| a.end <= b.start || b.end <= a.start)
}

/// Where the vector that holds a scalar is, in a variable that may be an array of buffers.
#[derive(Clone, Copy)]
pub(crate) struct BufferPosition {
    /// Which of the variable's descriptors.
    pub(crate) descriptor: u32,
    pub(crate) byte: u64,
}

pub(crate) fn buffer_position(types: &Types, whole: TypeId, scalar: u32) -> Option<BufferPosition> {
    let mut ty = types.without_arrays(whole);
    let size = types.scalar_count(ty);
    let (descriptor, mut index, mut byte) = (scalar.checked_div(size)?, scalar % size, 0);
    let mut column_stride = 0;
    while types.as_vector(ty).is_none() {
        let at = types.child_holding(ty, index)?;
        byte += match &types[ty] {
            Type::Struct(fields) => {
                let member = &fields.members[at as usize];
                column_stride = if member.row_major { 1 } else { member.matrix_stride };
                member.offset?.into()
            }
            Type::Array { stride, .. } => u64::from(*stride) * u64::from(at),
            _ => u64::from(column_stride) * u64::from(at),
        };
        let (child, ahead) = types.child_at(ty, at)?;
        (ty, index) = (child, index - ahead);
    }
    Some(BufferPosition { descriptor, byte })
}

/// Whether any stage can declare this type.
pub(super) fn can_be_declared(types: &Types, ty: TypeId) -> bool {
    fn check(types: &Types, ty: TypeId, parts_left: &mut u32) -> bool {
        *parts_left = parts_left.saturating_sub(1);
        *parts_left > 0
            && match &types[ty] {
                Type::Struct(fields) => fields.members.iter().all(|member| check(types, member.ty, parts_left)),
                Type::Array { element, .. } => check(types, *element, parts_left),
                Type::Vector { count: 5.., .. } => false,
                _ => types.scalar_of(ty).is_some_and(|scalar| !matches!(scalar.bits, 8 | 16)),
            }
    }
    types.is_plain(ty) && check(types, ty, &mut 4096)
}
