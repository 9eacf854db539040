//! Interface blocks whose members have locations of their own, as one variable for each member.

use super::access::{flatten, retire};
use super::shadow::{can_shadow, shadow};
use super::usage::{survey, Picks, Usage};
use super::{describe, Modes};
use crate::error::bail;
use crate::ir::path::{is_step, trace};
use crate::ir::slots::{outer_levels, Part};
use crate::ir::{Handle, Location, Member, Op, Origin, Shader, Table, Type, TypeId, Types, Value, VarId, Variable};
use crate::Result;

/// Splits such blocks, as `gl_PerVertex` is one: a single driver location cannot describe them.
pub(crate) fn split_blocks(shader: &mut Shader, modes: Modes) -> Result<bool> {
    let picks = Picks::new(shader, |id| {
        let block = || shader.types.as_struct(Part::whole(shader, &shader[id]).ty);
        (modes & Modes::IO).has(shader[id].mode)
            && block()
                .is_some_and(|block| block.members.iter().any(|member| member.io.location != Location::Unassigned))
    });
    if picks.is_empty() {
        return Ok(false);
    }
    let usages = survey(shader);
    let escaping = Picks::new(shader, |id| picks.has(id) && usages[id].contains(Usage::ESCAPES_WHOLE));
    if let Some(id) = escaping.iter().find(|&id| !can_shadow(shader, id, usages[id])) {
        let block = describe(shader, id);
        bail!(Unsupported, "the address of the block {block} is passed on whole; inline the call first");
    }
    shadow(shader, &escaping, &usages)?;
    flatten(shader, &picks)?;
    let mut members = Table::filled(shader.variable_bound(), Vec::new());
    picks.iter().for_each(|id| members[id] = declare_members(shader, id));
    redirect(shader, &members);
    retire(shader, &picks);
    Ok(true)
}

fn declare_members(shader: &mut Shader, id: VarId) -> Vec<VarId> {
    let whole = Part::whole(shader, &shader[id]);
    let Some(block) = shader.types.as_struct(whole.ty).cloned() else { return Vec::new() };
    let parts: Vec<Part> = whole.members(&shader.types).collect();
    let levels = outer_levels(shader, &shader[id]);
    let declare = |(part, member): (Part, &Member)| {
        let (outer, mode) = (shader[id].ty, shader[id].mode);
        let variable = Variable::new(&member.name, under_arrays(&mut shader.types, outer, levels, part.ty), mode);
        shader.add_variable(Variable {
            io: part.io,
            block_name: block.name.clone(),
            semantic: member.semantic.clone(),
            ..variable
        })
    };
    parts.into_iter().zip(&block.members).map(declare).collect()
}

/// `inner` in arrays like the first `levels` of `outer`.
pub(super) fn under_arrays(types: &mut Types, outer: TypeId, levels: usize, inner: TypeId) -> TypeId {
    match types[outer] {
        Type::Array { element, length, .. } if levels > 0 => {
            let element = under_arrays(types, element, levels - 1, inner);
            types.intern(Type::Array { element, length, stride: 0, origin: Origin::NEW })
        }
        _ => inner,
    }
}

/// Makes each address inside a member of a block into one inside that member's variable.
fn redirect(shader: &mut Shader, members: &Table<VarId, Vec<VarId>>) {
    let mut moved: Table<Value, Option<Value>> = Table::filled(shader.value_bound(), None);
    let mut indices = Vec::new();
    for old in shader.values() {
        let Some(id) = is_step(shader, old).then(|| trace(shader, old, &mut indices)).flatten() else { continue };
        let level = outer_levels(shader, &shader[id]);
        let index = indices.get(level).and_then(|&index| shader.constant_bits(index));
        let Some(&member) = index.and_then(|index| members[id].get(index as usize)) else { continue };
        indices.remove(level);
        let pointer = shader.types.pointer(shader[member].ty);
        let mut new = shader.create(Op::Var, pointer, &[], &[member.index() as u64]);
        if !indices.is_empty() {
            indices.insert(0, new);
            new = shader.create(Op::Access, shader[old].ty, &indices, &[]);
            if let Some(block) = shader[old].block() {
                shader.place(new, block, Some(old));
            }
        }
        moved[old] = Some(new);
    }
    for user in moved.handles() {
        if !is_step(shader, user) && shader[user].block().is_some() {
            shader.args_mut(user).iter_mut().for_each(|arg| *arg = moved[*arg].unwrap_or(*arg));
        }
    }
}
