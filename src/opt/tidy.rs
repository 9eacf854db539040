//! The clean-up after a pass: copies are forwarded, and what nothing needs is removed.

use super::regroup::{fold_regrouping, may_regroup};
use crate::ir::{Effects, Handle, Inst, Op, Origin, Shader, Table, Value};

/// Forwards and folds what passes made, then removes every instruction that has no effect and no
/// use. A host's own copies stay while they are used, since they may carry its decorations.
pub(crate) fn tidy(shader: &mut Shader) {
    run(shader, |shader, value| shader[value].origin == Origin::NEW, |_, _| false);
}

/// The code as it was before a pass, so that the clean-up can leave the host's dead code alone.
pub(crate) struct Baseline {
    ops: Table<Value, Op>,
    live: Table<Value, bool>,
}

impl Baseline {
    /// Records the shader ahead of a pass.
    pub(crate) fn of(shader: &Shader) -> Self {
        let ops = Table::of(shader.code().map(|(_, inst)| inst.op));
        let mut live = Table::filled(shader.value_bound(), false);
        let mut pending: Vec<Value> = shader.placed().filter(|&value| is_root(shader, value)).collect();
        while let Some(value) = pending.pop() {
            if !std::mem::replace(&mut live[value], true) {
                pending.extend(shader.args(value));
            }
        }
        Self { ops, live }
    }

    /// As [`tidy`], but only for instructions that were made or lost their last use since.
    pub(crate) fn tidy(&self, shader: &mut Shader) {
        let is_old = |shader: &Shader, value| self.ops.get(value) == Some(&shader[value].op);
        run(
            shader,
            |shader, value| !is_old(shader, value),
            |shader, value| is_old(shader, value) && !self.live[value] && !shader.is_annotation(value),
        );
    }
}

fn is_root(shader: &Shader, value: Value) -> bool {
    shader.has_effect(value) && !shader.is_annotation(value)
}

/// Only an instruction that `is_new` is folded or read through, and one that `is_spared` stays unused.
#[inline(never)]
fn run(shader: &mut Shader, is_new: impl Fn(&Shader, Value) -> bool, is_spared: impl Fn(&Shader, Value) -> bool) {
    let mut next = 0;
    while let Some(value) = shader.find_from(next, |inst| may_regroup(shader, inst)) {
        next = value.index() + 1;
        if is_new(shader, value) {
            forward_copies(shader, value, &is_new);
            fold_regrouping(shader, value);
        }
    }
    let is_foreign = |inst: &Inst| inst.op == Op::Foreign && inst.block().is_some();
    let foreign = shader.picked(is_foreign).map(|(value, _)| value);
    let mut annotations: Vec<_> = foreign.filter(|&value| shader.is_annotation(value)).collect();
    let mut is_needed = mark_needed(shader, &is_new, is_spared);
    for &annotation in &annotations {
        forward_copies(shader, annotation, &is_new);
    }
    // An annotation may name one that comes later, so those that stay are settled last.
    annotations.retain(|&annotation| !std::mem::replace(&mut is_needed[annotation], true));
    for (value, _) in is_needed.iter().filter(|(_, &is_needed)| !is_needed) {
        if shader[value].block().is_some() {
            shader.remove(value);
        }
    }
    remove_orphaned(shader, annotations);
}

/// Finds what effects and spared instructions use, and makes all of that read through new copies.
/// Most operands are older than their users, so one pass from the end finds them.
fn mark_needed(
    shader: &mut Shader,
    is_new: &impl Fn(&Shader, Value) -> bool,
    is_spared: impl Fn(&Shader, Value) -> bool,
) -> Table<Value, bool> {
    let mut is_needed = Table::filled(shader.value_bound(), false);
    // Operands that the pass had already gone by when they turned out to be needed.
    let mut missed = Vec::new();
    for cursor in shader.values().rev() {
        let is_kept = || shader[cursor].block().is_some() && (is_root(shader, cursor) || is_spared(shader, cursor));
        is_needed[cursor] = is_needed[cursor] || is_kept();
        let mut next = is_needed[cursor].then_some(cursor);
        while let Some(user) = next {
            if shader.args(user).iter().any(|&arg| shader[arg].op == Op::Copy) {
                forward_copies(shader, user, is_new);
            }
            for &arg in shader.args(user) {
                if !std::mem::replace(&mut is_needed[arg], true) && arg > cursor {
                    missed.push(arg);
                }
            }
            next = missed.pop();
        }
    }
    is_needed
}

/// Removes the annotations that name something that has gone.
pub(super) fn remove_orphaned(shader: &mut Shader, mut annotations: Vec<Value>) {
    loop {
        let count = annotations.len();
        annotations.retain(|&annotation| {
            let orphaned = shader.args(annotation).iter().any(|&arg| match shader[arg].op {
                Op::Var => !shader.is_declared(shader.named(arg, 0)),
                op => op == Op::Removed,
            });
            if orphaned {
                shader.remove(annotation);
            }
            !orphaned
        });
        if annotations.len() == count {
            return;
        }
    }
}

/// Makes `user` read through new copies, unless it may hold operands that only the host can see.
#[inline(never)]
fn forward_copies(shader: &mut Shader, user: Value, is_new: &impl Fn(&Shader, Value) -> bool) {
    let source = |shader: &Shader, copy: Value| {
        let source = (shader[copy].op == Op::Copy && is_new(shader, copy)).then(|| shader.args(copy)[0]);
        source.filter(|&source| shader[source].ty == shader[copy].ty)
    };
    for position in 0..shader.args(user).len() {
        let first = shader.args(user)[position];
        // Unreachable code can hold a cycle of copies.
        let chain = std::iter::successors(source(shader, first), |&copy| source(shader, copy));
        let Some(end) = chain.take(shader.value_bound()).last() else { continue };
        if shader[user].op == Op::Foreign && !shader.effects(user).contains(Effects::KNOWN) {
            return;
        }
        let mut copy = first;
        while let Some(next) = source(shader, copy).filter(|&next| next != end) {
            shader.args_mut(copy)[0] = end;
            copy = next;
        }
        shader.args_mut(user)[position] = end;
    }
}
