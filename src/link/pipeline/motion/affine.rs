//! The operations that commute with interpolation.

use crate::analysis::flow::Flow;
use crate::analysis::terms::{Head, TermId, Terms};
use crate::hash::FastMap;
use crate::ir::{InstFlags, Op, Scalar};
use std::rc::Rc;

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
    pub(super) operands: Rc<[TermId]>,
}

/// Finds the last step in computing a term, where that is affine.
pub(super) struct Steps {
    /// Those of per-exit terms and blends, which share their parts.
    known: FastMap<TermId, Option<Step>>,
    /// How many more parts may be looked into. Each step makes new terms, which have steps too.
    effort: usize,
}

impl Steps {
    pub(super) fn new(flow: &Flow) -> Self {
        Self { known: FastMap::default(), effort: (1 << 14) + 4 * flow.nodes.len() }
    }

    /// A per-exit term or a blend of values that each end in the same step has that step, on the per-exit terms or
    /// blends of their operands.
    pub(super) fn last(&mut self, terms: &mut Terms, term: TermId) -> Option<Step> {
        let (whole, args) = (terms[term], terms.args(term));
        if whole.scalar != Scalar::F32 || whole.flags != InstFlags::EMPTY || terms.is_uniform(term) {
            return None;
        }
        let parts = match whole.head {
            Head::Op(op) if is_affine(op, args.len(), |at| terms.is_uniform(args[at])) => {
                return Some(Step { op, operands: args.into() });
            }
            Head::PerExit => 0..args.len(),
            head => terms.blended(head, args).map(|(start, values)| start..start + values.len())?,
        };
        if let Some(known) = self.known.get(&term) {
            return known.clone();
        }
        self.effort = self.effort.checked_sub(parts.len())?;
        let step = self.common_step(terms, term, parts);
        self.known.insert(term, step.clone());
        step
    }

    /// Whether each value that varies has a way of its own to one with no affine step, so that no
    /// fewer values would do.
    pub(super) fn are_independent(&mut self, terms: &mut Terms, values: impl IntoIterator<Item = TermId>) -> bool {
        let mut taken = Vec::with_capacity(64);
        for term in values.into_iter().filter(|&term| !terms.is_uniform(term)) {
            if taken.contains(&term) {
                return false;
            }
            taken.push(term);
        }
        (0..taken.len()).all(|start| {
            let mut term = taken[start];
            while let Some(step) = self.last(terms, term) {
                match step.operands.iter().find(|&&operand| !terms.is_uniform(operand) && !taken.contains(&operand)) {
                    Some(&next) if taken.len() < 1024 => term = next,
                    _ => return false,
                }
                taken.push(term);
            }
            true
        })
    }

    fn common_step(&mut self, terms: &mut Terms, term: TermId, parts: std::ops::Range<usize>) -> Option<Step> {
        let (whole, mut args) = (terms[term], terms.args(term).to_vec());
        let steps: Vec<_> = args[parts.clone()].iter().map(|&part| self.last(terms, part)).collect::<Option<_>>()?;
        let (op, count) = steps.first().map(|step| (step.op, step.operands.len()))?;
        steps.iter().all(|step| (step.op, step.operands.len()) == (op, count)).then_some(())?;
        let operand = |at: usize| {
            let first = steps[0].operands[at];
            if terms.is_uniform(first) && steps.iter().all(|step| step.operands[at] == first) {
                return first;
            }
            args[parts.clone()].iter_mut().zip(&steps).for_each(|(arg, step)| *arg = step.operands[at]);
            terms.intern(whole.head, whole.scalar, whole.flags, &args)
        };
        let operands: Rc<[_]> = (0..count).map(operand).collect();
        is_affine(op, count, |at| terms.is_uniform(operands[at])).then_some(Step { op, operands })
    }
}
