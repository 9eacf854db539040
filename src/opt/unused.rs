//! Removing variables that no code uses.

use crate::ir::{Op, Shader, Table, Value, VarId, Variable};

/// Removes those for which `may_go` holds. Debug information about a variable goes with it.
#[inline(never)]
pub(crate) fn remove_if_unused(shader: &mut Shader, may_go: impl Fn(VarId, &Variable) -> bool) {
    let candidates = shader.variables().filter(|&(id, variable)| may_go(id, variable));
    let mut unused: Vec<_> = candidates.map(|(id, _)| id).collect();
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
    shader.variables().filter_map(|(_, variable)| variable.initializer).for_each(|value| is_operand[value] = true);
    let mut is_used = Table::<VarId, _>::filled(shader.variable_bound(), false);
    for address in addresses.into_iter().filter(|&address| is_operand[address] || shader[address].block().is_some()) {
        is_used[shader.named(address, 0)] = true;
    }
    unused.retain(|&id| !is_used[id]);
    unused.into_iter().for_each(|id| shader.remove_variable(id));
    for annotation in annotations {
        let is_gone = |&arg: &Value| shader[arg].op == Op::Var && !shader.is_declared(shader.named(arg, 0));
        if shader.args(annotation).iter().any(is_gone) {
            shader.remove(annotation);
        }
    }
}
