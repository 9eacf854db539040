//! From a pointer back to its variable.

use crate::ir::{Op, Shader, Value, VarId};

/// The variable that `pointer` points into, unless it comes from a parameter or a computation.
pub(crate) fn root_variable(shader: &Shader, mut pointer: Value) -> Option<VarId> {
    loop {
        match shader[pointer].op {
            Op::Var => return Some(shader.named(pointer, 0)),
            Op::Access | Op::Copy => pointer = shader.args(pointer)[0],
            _ => return None,
        }
    }
}

/// As [`root_variable`], leaving in `indices` the way from the variable to the part pointed at.
pub(crate) fn trace(shader: &Shader, mut pointer: Value, indices: &mut Vec<Value>) -> Option<VarId> {
    indices.clear();
    while matches!(shader[pointer].op, Op::Access | Op::Copy) {
        let args = shader.args(pointer);
        indices.extend(args[1..].iter().rev());
        pointer = args[0];
    }
    indices.reverse();
    root_variable(shader, pointer)
}
