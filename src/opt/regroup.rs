//! Folding instructions that only take values apart or put them back together.

use crate::ir::{Inst, Op, Shader, Value};

/// Steps taken through the definitions of an operand, which keeps long chains linear.
const STEPS: usize = 16;

/// Whether an instruction is an extract or a construct that is worth a closer look.
#[inline]
pub(super) fn may_regroup(shader: &Shader, inst: &Inst) -> bool {
    let is_assembled =
        |&whole: &Value| matches!(shader[whole].op, Op::Undef | Op::Const | Op::Copy | Op::Construct | Op::Shuffle);
    let is_open =
        inst.op == Op::Construct || (inst.op == Op::Extract && shader.args_of(inst).first().is_some_and(is_assembled));
    is_open && inst.block().is_some()
}

/// Turns an extract or a construct into a copy, or into a nearer extract, where it can.
pub(super) fn fold_regrouping(shader: &mut Shader, value: Value) {
    let same = match shader[value].op {
        Op::Extract => fold_extract(shader, value),
        _ => reassembled(shader, value),
    };
    if let Some(same) = same.filter(|&same| same != value && shader[same].ty == shader[value].ty) {
        shader.replace(value, same);
    }
}

fn fold_extract(shader: &mut Shader, extract: Value) -> Option<Value> {
    let ty = shader[extract].ty;
    let mut whole = shader.args(extract)[0];
    let (&(mut last), outer) = shader.literals(extract).split_last()?;
    for &index in outer {
        whole = *shader.args(whole).get(index as usize).filter(|_| shader[whole].op == Op::Construct)?;
    }
    for _ in 0..STEPS {
        let is_vector = shader.types.as_vector(shader[whole].ty).is_some();
        let (source, index) = match shader[whole].op {
            Op::Undef => return Some(shader.create(Op::Undef, ty, &[], &[])),
            Op::Const => {
                let bits = shader.literals(whole).get(last as usize).copied();
                return Some(shader.create(Op::Const, ty, &[], bits.as_slice()));
            }
            Op::Construct if !is_vector => return shader.args(whole).get(last as usize).copied(),
            Op::Construct => component_among(shader, shader.args(whole), last)?,
            Op::Shuffle => component_among(shader, shader.args(whole), *shader.literals(whole).get(last as usize)?)?,
            Op::Copy if shader[whole].origin == crate::ir::Origin::NEW => (shader.args(whole)[0], last),
            _ => break,
        };
        match shader.types.child(shader[source].ty, index as u32) {
            None => return Some(source),
            Some(child) if child == ty => (whole, last) = (source, index),
            Some(_) => break,
        }
    }
    if whole != shader.args(extract)[0] {
        shader.redefine(extract, Op::Extract, &[whole], &[last]);
    }
    None
}

/// Which of `parts` holds a component when they are laid end to end, and where.
fn component_among(shader: &Shader, parts: &[Value], mut component: u64) -> Option<(Value, u64)> {
    for &part in parts {
        match component.checked_sub(shader.types.scalar_count(shader[part].ty).into()) {
            Some(rest) => component = rest,
            None => return Some((part, component)),
        }
    }
    None
}

/// The value whose parts, all in order, are the operands of `construct`.
fn reassembled(shader: &Shader, construct: Value) -> Option<Value> {
    let parts = shader.args(construct);
    let whole = *shader.args(*parts.first()?).first()?;
    let in_place = |(&part, index): (&Value, u64)| {
        shader[part].op == Op::Extract && shader.args(part) == [whole] && shader.literals(part) == [index]
    };
    parts.iter().zip(0..).all(in_place).then_some(whole)
}
