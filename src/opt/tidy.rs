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
        let mut ops = Table::filled(shader.value_bound(), Op::Removed);
        shader.values().for_each(|value| ops[value] = shader[value].op);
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

#[inline(never)]
fn run(shader: &mut Shader, is_new: impl Fn(&Shader, Value) -> bool, is_spared: impl Fn(&Shader, Value) -> bool) {
    let mut next = 0;
    while let Some(value) = shader.find_from(next, |inst| may_regroup(shader, inst)) {
        next = value.index() + 1;
        if is_new(shader, value) {
            forward_operands(shader, value, &is_new);
            fold_regrouping(shader, value);
        }
    }
    let is_foreign = |inst: &Inst| inst.op == Op::Foreign && inst.block().is_some();
    let foreign = shader.picked(is_foreign).map(|(value, _)| value);
    let mut annotations: Vec<_> = foreign.filter(|&value| shader.is_annotation(value)).collect();
    let mut marks = mark_needed(shader, &is_new, is_spared);
    for &annotation in &annotations {
        forward_operands(shader, annotation, &is_new);
    }
    // An annotation may name one that comes later, so those that stay are settled last.
    annotations.retain(|&annotation| !std::mem::replace(&mut marks[annotation].is_needed, true));
    for (value, _) in marks.iter().filter(|(_, mark)| !mark.is_needed) {
        if shader[value].block().is_some() {
            shader.remove(value);
        }
    }
    remove_orphaned(shader, annotations);
}

#[derive(Clone, Copy)]
struct Mark {
    is_needed: bool,
    is_copy: bool,
}

/// Finds what effects and spared instructions use, and makes all of that read through new copies.
/// Most operands are older than their users, so one pass from the end finds them.
fn mark_needed(
    shader: &mut Shader,
    is_new: &impl Fn(&Shader, Value) -> bool,
    is_spared: impl Fn(&Shader, Value) -> bool,
) -> Table<Value, Mark> {
    let mut marks = Table::of(shader.code().map(|(_, inst)| Mark { is_needed: false, is_copy: inst.op == Op::Copy }));
    let mut passed = Vec::new();
    for cursor in shader.values().rev() {
        if !marks[cursor].is_needed {
            let is_kept = is_root(shader, cursor) || is_spared(shader, cursor);
            marks[cursor].is_needed = is_kept && shader[cursor].block().is_some();
        }
        let mut next = marks[cursor].is_needed.then_some(cursor);
        while let Some(user) = next {
            let (mut args, mut at) = (shader.args(user), 0);
            let mut is_forwarded = false;
            while let Some(&arg) = args.get(at) {
                let mark = &mut marks[arg];
                if mark.is_copy && !std::mem::replace(&mut is_forwarded, true) {
                    forward_copies(shader, user, is_new);
                    args = shader.args(user);
                    continue;
                }
                if !std::mem::replace(&mut mark.is_needed, true) && arg > cursor {
                    passed.push(arg);
                }
                at += 1;
            }
            next = passed.pop();
        }
    }
    marks
}

/// Removes the annotations that name something that has gone.
fn remove_orphaned(shader: &mut Shader, mut annotations: Vec<Value>) {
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
#[inline]
fn forward_operands(shader: &mut Shader, user: Value, is_new: &impl Fn(&Shader, Value) -> bool) {
    if shader.args(user).iter().any(|&arg| shader[arg].op == Op::Copy) {
        forward_copies(shader, user, is_new);
    }
}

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
