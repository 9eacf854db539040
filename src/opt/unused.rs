//! Removing variables that no code uses.

use crate::ir::{Op, Shader, Table, Value, VarId, Variable};

/// Removes those for which `may_go` holds. Debug information about a variable goes with it.
pub(crate) fn remove_if_unused(shader: &mut Shader, may_go: impl Fn(VarId, &Variable) -> bool) {
    let named = |shader: &Shader, value: Value| (shader[value].op == Op::Var).then(|| shader.named::<VarId>(value, 0));
    let mut is_used = Table::filled(shader.variable_bound(), false);
    let mut annotations = Vec::new();
    for inst in shader.values() {
        if shader.is_annotation(inst) && shader[inst].block().is_some() {
            annotations.push(inst);
            continue;
        }
        let own = shader[inst].block().map(|_| inst);
        shader
            .args(inst)
            .iter()
            .copied()
            .chain(own)
            .filter_map(|value| named(shader, value))
            .for_each(|id| is_used[id] = true);
    }
    let initializers = shader.variables().filter_map(|(_, variable)| named(shader, variable.initializer?));
    initializers.for_each(|id| is_used[id] = true);
    for (id, _) in is_used.iter().filter(|(_, &is_used)| !is_used) {
        if may_go(id, &shader[id]) {
            shader.remove_variable(id);
        }
    }
    for annotation in annotations {
        if shader.args(annotation).iter().filter_map(|&arg| named(shader, arg)).any(|id| !shader.is_declared(id)) {
            shader.remove(annotation);
        }
    }
}
