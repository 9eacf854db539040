//! Weighted averages, as a tessellation evaluation shader takes of its vertices.

use super::{Head, Term, TermId, Terms};
use crate::ir::{InstFlags, Op, Primitive, Scalar, Shader, Stage, SystemValue};

/// Which weighted averages are recognised. One of equal values is taken for that value, though
/// rounding could differ.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Blends {
    None,
    Mixes,
    /// Also those by the tessellation coordinates, which add up to one in a triangle.
    Barycentric,
}

impl Blends {
    /// Those that a shader's stage and domain allow.
    pub(crate) fn of(shader: &Shader) -> Self {
        match (shader.stage, shader.info.input_primitive) {
            (Stage::TessEval, Primitive::Triangles) => Self::Barycentric,
            (Stage::TessEval, _) => Self::Mixes,
            _ => Self::None,
        }
    }
}

impl Terms {
    /// The values that a term blends with weights that vary and add up to one, and where they start
    /// among its arguments.
    pub(crate) fn blended<'a>(&self, head: Head, args: &'a [TermId]) -> Option<(usize, &'a [TermId])> {
        match (head, args) {
            (Head::Op(Op::Mix), [_, _, weight]) if !self.is_uniform(*weight) => Some((0, &args[..2])),
            (Head::Op(Op::Dot), [weights @ .., _, _, _])
                if self.blends == Blends::Barycentric && weights.len() == 3 =>
            {
                let is_coordinate = |(axis, &weight)| self[weight].head == Head::System(SystemValue::TessCoord, axis);
                (0..).zip(weights).all(is_coordinate).then_some((3, &args[3..]))
            }
            _ => None,
        }
    }

    pub(super) fn blend_of_equals(&self, head: Head, args: &[TermId]) -> Option<TermId> {
        let (_, values) = self.blended(head, args)?;
        values.iter().all(|&value| value == values[0]).then_some(values[0])
    }

    /// Rewrites a sum of three values, each times its own tessellation coordinate, as one product.
    pub(super) fn fold_barycentric(&mut self, sum: TermId) -> Option<TermId> {
        if self.blends != Blends::Barycentric || self[sum].has_exact {
            return None;
        }
        let mut args = [None; 6];
        let mut summands = vec![sum];
        for _ in 0..6 {
            let Some(term) = summands.pop() else { break };
            let (a, b) = match (self[term].head, self.args(term)) {
                (Head::Op(Op::FAdd), both) => {
                    summands.extend(both);
                    continue;
                }
                (Head::Op(Op::FMul | Op::Fma), [a, b, addend @ ..]) => {
                    summands.extend(addend);
                    (*a, *b)
                }
                // A product with one has been folded.
                (Head::System(SystemValue::TessCoord, _), _) if self[term].scalar == Scalar::F32 => {
                    (term, self.intern(Head::Const(1f32.to_bits().into()), Scalar::F32, InstFlags::EMPTY, &[]))
                }
                _ => return None,
            };
            let (axis, weight, value) = match (self[a].head, self[b].head) {
                (Head::System(SystemValue::TessCoord, axis @ 0..3), _) => (usize::from(axis), a, b),
                (_, Head::System(SystemValue::TessCoord, axis @ 0..3)) => (usize::from(axis), b, a),
                _ => return None,
            };
            args[axis].is_none().then(|| (args[axis], args[3 + axis]) = (Some(weight), Some(value)))?;
        }
        let Term { scalar, flags, .. } = self[sum];
        let args: Vec<_> = args.into_iter().collect::<Option<_>>()?;
        summands.is_empty().then(|| self.intern(Head::Op(Op::Dot), scalar, flags, &args))
    }
}
