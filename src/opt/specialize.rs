//! Giving specialization constants their values.

use crate::ir::number::truncate;
use crate::ir::{Op, Scalar, Shader};

/// Makes a constant of each one for which `given(id)` has bits, and with `freeze` of the others too.
pub(crate) fn specialize(shader: &mut Shader, given: impl Fn(u32) -> Option<u64>, freeze: bool) {
    for value in shader.values() {
        let (Op::SpecConst, &[id, default]) = (shader[value].op, shader.literals(value)) else { continue };
        let Some(bits) = u32::try_from(id).ok().and_then(&given).or(freeze.then_some(default)) else { continue };
        let bits = match shader.types.scalar_of(shader[value].ty) {
            Some(Scalar::BOOL) => (bits != 0).into(),
            Some(scalar) => truncate(bits, scalar.bits),
            None => continue,
        };
        shader.redefine(value, Op::Const, &[], &[bits]);
    }
}
