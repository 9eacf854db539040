//! Private variables that stand in for inputs and outputs.

use super::access::Access;
use super::check_room;
use super::usage::{is_written, Picks, Usage};
use crate::ir::calls::reachable_insts;
use crate::ir::path::{trace, PointerUse};
use crate::ir::{Builder, Handle, InstFlags, Mode, Op, Shader, Stage, Table, Value, VarFlags, VarId, Variable};
use crate::opt::split_copies::leaf_paths;
use crate::Result;
use std::collections::BTreeSet;

/// A write to a part of an output.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Write {
    /// Constant indices, with `None` for a computed one.
    path: Vec<Option<u64>>,
    components: u64,
}

/// Whether a private copy can stand in for an input or output.
pub(super) fn can_shadow(shader: &Shader, id: VarId, usage: Usage) -> bool {
    let is_shared = shader[id].mode == Mode::Output && shader.stage.shares_outputs();
    !is_shared && !usage.contains(Usage::NEEDS_ORIGINAL)
}

/// Makes the code use a new private variable in place of each picked input and output, and returns
/// those. Inputs are copied in at the start. What the code may write of an output is copied out
/// ahead of each vertex emission, or else wherever the invocation ends.
pub(super) fn shadow(shader: &mut Shader, picks: &Picks, usages: &Table<VarId, Usage>) -> Result<Vec<VarId>> {
    if picks.is_empty() {
        return Ok(Vec::new());
    }
    let writes = find_writes(shader, picks);
    let mut shadows = Table::filled(shader.variable_bound(), None);
    for id in picks.iter() {
        let mut private = Variable::new(shader[id].name.clone(), shader[id].ty, Mode::Private);
        private.io.precision = shader[id].io.precision;
        private.initializer = shader[id].initializer.take();
        shadows[id] = Some(shader.add_variable(private));
    }
    for address in shader.values() {
        if let Some(private) = (shader[address].op == Op::Var).then(|| shadows[shader.named(address, 0)]).flatten() {
            shader.redefine(address, Op::Var, &[], &[private.index() as u64]);
        }
    }
    let start = shader.insts(shader.entry_block()).find(|&value| shader[value].op != Op::Param);
    let exits = exits(shader);
    for (id, private) in picks.iter().filter_map(|id| Some((id, shadows[id]?))) {
        let paths = leaf_paths(&shader.types, shader[id].ty);
        let is_fetched = shader[id].io.flags.contains(VarFlags::FRAMEBUFFER_FETCH) && usages[id].contains(Usage::READ);
        if let Some(start) = start.filter(|_| shader[id].mode == Mode::Input || is_fetched) {
            paths.iter().try_for_each(|path| copy(shader, start, private, id, path, u64::MAX))?;
        }
        let written: Vec<_> = paths.iter().map(|path| (path, components_written(&writes[id], path))).collect();
        for &exit in exits.iter() {
            for &(path, mask) in written.iter().filter(|(_, mask)| *mask != 0) {
                copy(shader, exit, id, private, path, mask)?;
            }
        }
    }
    Ok(picks.iter().filter_map(|id| shadows[id]).collect())
}

/// The instructions at which the outputs leave the shader.
fn exits(shader: &Shader) -> Vec<Value> {
    let is_exit = |&value: &Value| match shader[value].op {
        op if shader.stage == Stage::Geometry => op == Op::EmitVertex,
        Op::Return => shader[value].block().is_some_and(|block| shader[block].function == shader.entry),
        op => op == Op::Halt,
    };
    shader.placed().filter(is_exit).collect()
}

fn copy(shader: &mut Shader, before: Value, to: VarId, from: VarId, path: &[u32], mask: u64) -> Result<()> {
    let mut builder = Builder::before(shader, before);
    let indices = builder.indices(path);
    let load = Access { variable: from, indices, op: Op::Load, flags: InstFlags::EMPTY, operand: None, mask };
    let value = load.build(&mut builder);
    let mask = mask & ((1 << builder.shader.types.scalar_count(builder.shader[value].ty)) - 1);
    if mask != 0 {
        Access { variable: to, op: Op::Store, operand: Some(value), mask, ..load }.build(&mut builder);
    }
    check_room(shader, 0)
}

fn find_writes(shader: &Shader, picks: &Picks) -> Table<VarId, BTreeSet<Write>> {
    let mut writes = Table::filled(shader.variable_bound(), BTreeSet::new());
    let is_output = |id: VarId| picks.has(id) && shader[id].mode == Mode::Output;
    for id in picks.iter().filter(|&id| is_output(id) && shader[id].initializer.is_some()) {
        writes[id].insert(Write { path: Vec::new(), components: u64::MAX });
    }
    let mut indices = Vec::new();
    let uses = reachable_insts(shader).flat_map(|user| PointerUse::all_by(shader, user));
    for used in uses.filter(|&used| is_written(shader, used)) {
        let Some(id) = trace(shader, used.pointer, &mut indices).filter(|&id| is_output(id)) else { continue };
        let path = indices.iter().map(|&index| shader.constant_bits(index)).collect();
        writes[id].insert(Write { path, components: used.write_mask(shader).unwrap_or(u64::MAX) });
    }
    writes
}

/// The components of the scalar or vector at `leaf` that any of `writes` can reach.
fn components_written(writes: &BTreeSet<Write>, leaf: &[u32]) -> u64 {
    let reaches = |write: &&Write| {
        write.path.iter().zip(leaf).all(|(step, &index)| step.is_none_or(|step| step == u64::from(index)))
    };
    writes.iter().filter(reaches).fold(0, |all, write| match write.path.get(leaf.len()) {
        Some(&Some(component)) if component < 16 => all | 1 << component,
        Some(Some(_)) => all,
        Some(None) => u64::MAX,
        None => all | write.components,
    })
}
