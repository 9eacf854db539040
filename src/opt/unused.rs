//! Removing variables that no code uses.

use super::tidy::remove_orphaned;
use crate::ir::{Handle, Mode, Op, Shader, Table, VarId, Variable};

/// Removes those of `modes` for which `may_go` holds. Debug information about a variable goes with it.
#[inline(never)]
pub(crate) fn remove_if_unused(shader: &mut Shader, modes: &[Mode], may_go: impl Fn(VarId, &Variable) -> bool) {
    let all = (0..shader.variable_bound()).map(VarId::from_index);
    let has_mode = |&id: &VarId| shader.mode_of(id).is_some_and(|mode| modes.contains(&mode));
    let unused: Vec<_> = all.filter(has_mode).filter(|&id| may_go(id, &shader[id])).collect();
    if unused.is_empty() {
        return;
    }
    let mut is_operand = Table::filled(shader.value_bound(), false);
    let (mut addresses, mut annotations) = (Vec::with_capacity(shader.variable_bound()), Vec::new());
    for (value, inst) in shader.code() {
        match inst.op {
            Op::Var => addresses.push(value),
            Op::Foreign if shader.is_annotation(value) && inst.block().is_some() => annotations.push(value),
            _ => shader.args_of(inst).iter().for_each(|&arg| is_operand[arg] = true),
        }
    }
    let mut is_used = Table::filled(shader.variable_bound(), false);
    for address in addresses {
        is_used[shader.named::<VarId>(address, 0)] |= is_operand[address] || shader[address].block().is_some();
    }
    let initializers = shader.variables().filter_map(|(_, variable)| variable.initializer);
    for address in initializers.filter(|&value| shader[value].op == Op::Var) {
        is_used[shader.named(address, 0)] = true;
    }
    unused.into_iter().filter(|&id| !is_used[id]).for_each(|id| shader.remove_variable(id));
    remove_orphaned(shader, annotations);
}
