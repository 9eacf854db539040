//! From a pointer back to its variable.

use crate::ir::{Op, Shader, Value, VarId};

/// Whether the instruction only leads from one address to another.
#[inline]
pub(crate) fn is_step(shader: &Shader, value: Value) -> bool {
    let op = shader[value].op;
    op == Op::Access || (op == Op::Copy && shader.types.pointee(shader[value].ty).is_some())
}

/// The value that `pointer` is derived from by indexing and copying.
#[inline]
pub(crate) fn base(shader: &Shader, mut pointer: Value) -> Value {
    while is_step(shader, pointer) {
        pointer = shader.args(pointer)[0];
    }
    pointer
}

/// The variable that `pointer` points into, unless it comes from a parameter or a computation.
#[inline(always)]
pub(crate) fn root_variable(shader: &Shader, pointer: Value) -> Option<VarId> {
    let base = base(shader, pointer);
    (shader[base].op == Op::Var).then(|| shader.named(base, 0))
}

/// As [`root_variable`], leaving in `indices` the way from the variable to the part pointed at.
pub(crate) fn trace(shader: &Shader, mut pointer: Value, indices: &mut Vec<Value>) -> Option<VarId> {
    indices.clear();
    while is_step(shader, pointer) {
        let args = shader.args(pointer);
        indices.extend(args[1..].iter().rev());
        pointer = args[0];
    }
    indices.reverse();
    root_variable(shader, pointer)
}
