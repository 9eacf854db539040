//! The operations that commute with interpolation.

use crate::analysis::terms::{Head, TermId, Terms};
use crate::ir::{InstFlags, Op, Scalar};

/// Whether `op` is affine in the operands that vary, given which are uniform. For `Dot`, the
/// operands are one vector's scalars and then the other's.
pub(super) fn is_affine(op: Op, count: usize, is_uniform: impl Fn(usize) -> bool) -> bool {
    match op {
        Op::FNeg | Op::FAdd | Op::FSub => true,
        Op::FMul | Op::Fma => is_uniform(0) || is_uniform(1),
        Op::FDiv => is_uniform(1),
        Op::Mix => is_uniform(2) || (is_uniform(0) && is_uniform(1)),
        Op::Dot => (0..count / 2).all(|at| is_uniform(at) || is_uniform(count / 2 + at)),
        _ => false,
    }
}

/// A value as an affine operation on others.
#[derive(Clone, Debug)]
pub(super) struct Step {
    pub(super) op: Op,
    pub(super) flags: InstFlags,
    pub(super) operands: Vec<TermId>,
}

/// The last step in computing a term, if it is affine. A bundle or a blend of values that each end
/// in the same step has that step, on the bundles or blends of their operands.
pub(super) fn last_step(terms: &mut Terms, term: TermId) -> Option<Step> {
    let whole = terms[term];
    if whole.scalar != Scalar::F32 || whole.flags.contains(InstFlags::EXACT) || terms.is_uniform(term) {
        return None;
    }
    let args = terms.args(term);
    let (start, count) = match whole.head {
        Head::Op(op) if is_affine(op, args.len(), |at| terms.is_uniform(args[at])) => {
            return Some(Step { op, flags: whole.flags, operands: args.to_vec() });
        }
        Head::Bundle => (0, args.len()),
        head => terms.blended(head, args).map(|(start, values)| (start, values.len()))?,
    };
    let mut args = args.to_vec();
    let steps: Vec<_> = (start..start + count).map(|at| last_step(terms, args[at])).collect::<Option<_>>()?;
    let mut common = steps.first()?.clone();
    if steps
        .iter()
        .any(|step| (step.op, step.flags, step.operands.len()) != (common.op, common.flags, common.operands.len()))
    {
        return None;
    }
    for (at, operand) in common.operands.iter_mut().enumerate() {
        args[start..start + count].iter_mut().zip(&steps).for_each(|(arg, step)| *arg = step.operands[at]);
        let column = &args[start..start + count];
        if !terms.is_uniform(*operand) || column.iter().any(|other| other != operand) {
            *operand = terms.intern(whole.head, whole.scalar, whole.flags, &args);
        }
    }
    is_affine(common.op, common.operands.len(), |at| terms.is_uniform(common.operands[at])).then_some(common)
}

/// Adds the operands that vary in a term's [`last_step`], if it has one.
pub(super) fn varying_operands(terms: &mut Terms, term: TermId, found: &mut Vec<TermId>) {
    let args = terms.args(term);
    match terms[term].head {
        Head::Op(op) if is_affine(op, args.len(), |at| terms.is_uniform(args[at])) => found.extend(args),
        _ => found.extend(last_step(terms, term).map(|step| step.operands).unwrap_or_default()),
    }
    found.retain(|&operand| !terms.is_uniform(operand));
}
