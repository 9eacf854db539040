//! Removing the code that liveness did not reach, without reshaping control flow.

use crate::analysis::flow::{Flow, KnownIndex, Live};
use crate::graph::Edges;
use crate::ir::{BlockId, Handle, Op, Shader, Table, TypeId, Value};
use std::collections::VecDeque;

/// Removes dead instructions, gives dead operands a zero, and gives each branch that is dead or
/// decided a constant condition. Returns whether it removed any.
#[inline(never)]
pub(crate) fn sweep(shader: &mut Shader, flow: &Flow, live: &Live) -> bool {
    fold_indices(shader, flow);
    steer_branches(shader, flow, live);
    let mut removed_any = false;
    for (inst, _) in live.insts.iter().filter(|(_, &is_live)| !is_live) {
        let op = shader[inst].op;
        if shader[inst].block().is_some() && op != Op::Param && !op.is_terminator() && !shader.is_annotation(inst) {
            shader.remove(inst);
            removed_any = true;
        }
    }
    if removed_any {
        fill_operands(shader);
    }
    removed_any
}

/// Replaces each operand that was removed. Debug information about it goes instead.
fn fill_operands(shader: &mut Shader) {
    let is_removed = |shader: &Shader, arg: Value| shader[arg].op == Op::Removed;
    let mut next = 0;
    while let Some(user) =
        shader.find_from(next, |inst| shader.args_of(inst).iter().any(|&arg| is_removed(shader, arg)))
    {
        next = user.index() + 1;
        if shader.is_annotation(user) {
            shader.remove(user);
        }
        for at in 0..shader.args(user).len() {
            let operand = shader.args(user)[at];
            if is_removed(shader, operand) {
                shader.args_mut(user)[at] = filler(shader, shader[operand].ty);
            }
        }
    }
}

/// A value for a place that needs one and never uses it. Zero, unlike an undefined value, gives a
/// compiler no licence to undefine the live components beside it.
pub(crate) fn filler(shader: &mut Shader, ty: TypeId) -> Value {
    shader.create(if shader.types.is_plain(ty) { Op::Const } else { Op::Undef }, ty, &[], &[])
}

fn set_constant(shader: &mut Shader, inst: Value, operand: usize, bits: u64) {
    let old = shader.args(inst)[operand];
    if shader.constant_bits(old) != Some(bits) {
        shader.args_mut(inst)[operand] = shader.create(Op::Const, shader[old].ty, &[], &[bits]);
    }
}

fn fold_indices(shader: &mut Shader, flow: &Flow) {
    for &KnownIndex { access, operand, bits } in &flow.known_indices {
        if flow.runs_once(shader, access) {
            set_constant(shader, access, operand, bits);
        }
    }
}

fn steer_branches(shader: &mut Shader, flow: &Flow, live: &Live) {
    let count = shader.blocks().len();
    if count == 1 {
        return;
    }
    let taken = Edges::new(count, flow.taken.iter().copied());
    let mut distances = None;
    for block in shader.blocks().handles() {
        let Some(branch) = shader[block].last() else { continue };
        let target = match taken.from(block) {
            [] => continue,
            [only, rest @ ..] if rest.iter().all(|other| other == only) => *only,
            _ if live.insts[branch] => continue,
            // Nothing depends on the way taken, so take the shortest out: it leaves every loop.
            targets => {
                let distances = distances.get_or_insert_with(|| distances_to_exit(shader, flow, &taken));
                let nearest = targets.iter().min_by_key(|&&target| distances[target].unwrap_or(u32::MAX));
                *nearest.unwrap_or(&targets[0])
            }
        };
        if shader[branch].op == Op::Jump || (live.insts[branch] && shader[shader.args(branch)[0]].op == Op::Const) {
            continue;
        }
        set_constant(shader, branch, 0, condition_for(shader, branch, target.index() as u64));
    }
}

fn distances_to_exit(shader: &Shader, flow: &Flow, taken: &Edges<BlockId>) -> Table<BlockId, Option<u32>> {
    let sources = Edges::new(shader.blocks().len(), flow.taken.iter().map(|&(from, to)| (to, from)));
    // A block that is reached takes some edge, unless it has none.
    let mut distances = Table::of(shader.blocks().handles().map(|block| taken.from(block).is_empty().then_some(0)));
    let mut found: VecDeque<_> = distances.handles().filter(|&block| distances[block].is_some()).collect();
    while let Some(block) = found.pop_front() {
        for &source in sources.from(block) {
            if distances[source].is_none() {
                distances[source] = distances[block].map(|distance| distance + 1);
                found.push_back(source);
            }
        }
    }
    distances
}

/// A condition or selector that sends `branch` to `target`.
fn condition_for(shader: &Shader, branch: Value, target: u64) -> u64 {
    let literals = shader.literals(branch);
    if shader[branch].op == Op::Branch {
        return (literals[0] == target).into();
    }
    let cases = literals[1..].chunks(2);
    cases.clone().find(|case| case[1] == target).map(|case| case[0]).unwrap_or_else(|| {
        let mut values: Vec<_> = cases.map(|case| case[0]).collect();
        values.sort_unstable();
        (0..).find(|value| values.binary_search(value).is_err()).unwrap_or(0)
    })
}
