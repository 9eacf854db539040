//! The call tree.

use crate::ir::{FunctionId, Op, Shader, Table, Value};

/// The entry point and every function that it can reach, each once, the entry point first.
pub(crate) fn reachable_functions(shader: &Shader) -> Vec<FunctionId> {
    let mut found = vec![shader.entry];
    if shader.functions.len() == 1 {
        return found;
    }
    let mut seen = Table::filled(shader.functions.len(), false);
    seen[shader.entry] = true;
    let mut next = 0;
    while let Some(&function) = found.get(next) {
        next += 1;
        for call in shader.function_insts(function).filter(|&value| shader[value].op == Op::Call) {
            let callee: FunctionId = shader.named(call, 0);
            if !std::mem::replace(&mut seen[callee], true) {
                found.push(callee);
            }
        }
    }
    found
}

/// The instructions of those functions.
pub(crate) fn reachable_insts(shader: &Shader) -> impl Iterator<Item = Value> + '_ {
    reachable_functions(shader).into_iter().flat_map(|function| shader.function_insts(function))
}
