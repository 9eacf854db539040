//! Removing variables that no code uses.

use crate::ir::{Handle, Mode, Op, Shader, Table, Value, VarId, Variable};

/// Removes those of `modes` for which `may_go` holds. Debug information about a variable goes with it.
#[inline(never)]
pub(crate) fn remove_if_unused(shader: &mut Shader, modes: &[Mode], may_go: impl Fn(VarId, &Variable) -> bool) {
    let all = (0..shader.variable_bound()).map(VarId::from_index);
    let has_mode = |&id: &VarId| shader.mode_of(id).is_some_and(|mode| modes.contains(&mode));
    let mut unused: Vec<_> = all.filter(has_mode).filter(|&id| may_go(id, &shader[id])).collect();
    if unused.is_empty() {
        return;
    }
    let mut is_operand = Table::filled(shader.value_bound(), false);
    let (mut addresses, mut annotations) = (Vec::with_capacity(shader.variable_bound()), Vec::new());
    for (value, inst) in shader.code() {
        match inst.op {
            Op::Var => addresses.push((value, shader.named::<VarId>(value, 0), inst.block().is_some())),
            Op::Foreign if shader.is_annotation(value) && inst.block().is_some() => annotations.push(value),
            _ => shader.args_of(inst).iter().for_each(|&arg| is_operand[arg] = true),
        }
    }
    let mut is_used = Table::filled(shader.variable_bound(), false);
    for (address, variable, is_placed) in addresses {
        is_used[variable] |= is_placed || is_operand[address];
    }
    unused.retain(|&id| !is_used[id]);
    if !unused.is_empty() {
        let initializers = shader.variables().filter_map(|(_, variable)| variable.initializer);
        initializers
            .filter(|&value| shader[value].op == Op::Var)
            .for_each(|value| is_used[shader.named(value, 0)] = true);
        unused.retain(|&id| !is_used[id]);
    }
    unused.into_iter().for_each(|id| shader.remove_variable(id));
    for annotation in annotations {
        let is_gone = |&arg: &Value| shader[arg].op == Op::Var && !shader.is_declared(shader.named(arg, 0));
        if shader.args(annotation).iter().any(is_gone) {
            shader.remove(annotation);
        }
    }
}
