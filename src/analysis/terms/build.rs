//! From nodes to terms.

use super::{ForeignOp, Head, Numeric, TermId, Terms, MAX_DEPTH};
use crate::analysis::flow::{Flow, NodeId, What};
use crate::analysis::interface::NONE;
use crate::ir::{InstFlags, Op, Scalar, Shader, Value};

impl Terms {
    /// The term of a node that is used as a `scalar`.
    pub(crate) fn of(&mut self, shader: &Shader, flow: &Flow, node: NodeId, scalar: Scalar) -> TermId {
        self.build(shader, flow, node, scalar, MAX_DEPTH)
    }

    fn build(&mut self, shader: &Shader, flow: &Flow, node: NodeId, scalar: Scalar, depth: u8) -> TermId {
        let node = flow[node].same;
        let leaf = |this: &mut Self, head| this.intern(head, scalar, InstFlags::EMPTY, &[]);
        let term = match flow[node].what {
            What::Const(bits) => return leaf(self, Head::Const(u64::from_ne_bytes(bits))),
            What::Undefined => return leaf(self, Head::Undefined),
            _ if self.of_node[node as usize] != NONE => return self.of_node[node as usize],
            What::Uniform(variable, index) => leaf(self, Head::Uniform(variable, index)),
            What::System(value, component) => leaf(self, Head::System(value, component)),
            _ => {
                let start = self.pending.len();
                let term =
                    self.compound(shader, flow, node, scalar, depth).filter(|&term| self[term].depth <= MAX_DEPTH);
                self.pending.truncate(start);
                term.unwrap_or_else(|| leaf(self, Head::Opaque(node)))
            }
        };
        self.of_node[node as usize] = term;
        self.note_node(term, node);
        term
    }

    fn compound(&mut self, shader: &Shader, flow: &Flow, node: NodeId, scalar: Scalar, depth: u8) -> Option<TermId> {
        let (depth, start, site) = (depth.checked_sub(1)?, self.pending.len(), flow[node].parent);
        let scalar_of = |value: Value| shader.types.scalar_of(shader[value].ty).unwrap_or(scalar);
        let operand = |this: &mut Self, dep: NodeId, scalar: Scalar| {
            let term = this.build(shader, flow, dep, scalar, depth);
            this.pending.push(term);
        };
        let marks = |inst: Value| shader[inst].flags & (InstFlags::EXACT | InstFlags::RELAXED);
        let (head, scalar, flags) = match flow[node].what {
            What::Input(port) => {
                flow.deps(node).iter().for_each(|&vertex| operand(self, vertex, Scalar::I32));
                (Head::Input(port), scalar, InstFlags::EMPTY)
            }
            What::Merge(key) => {
                flow.deps(node).iter().for_each(|&value| operand(self, value, scalar));
                (Head::Merge(key), scalar, InstFlags::EMPTY)
            }
            What::Compute(Op::Copy) => {
                operand(self, flow.deps(node)[0], scalar);
                (Head::Op(Op::Copy), scalar, InstFlags::RELAXED)
            }
            What::Compute(op) => {
                let inst = flow.inst(site)?;
                for (at, &dep) in flow.deps(node).iter().enumerate() {
                    operand(self, dep, scalar_of(if op == Op::Dot { inst } else { shader.args(inst)[at] }));
                }
                let one = |value| Numeric { scalar: scalar_of(value), rows: 1, columns: 1 };
                let head = if op == Op::Foreign { self.foreign_head(shader, inst, one) } else { Head::Op(op) };
                (head, scalar_of(inst), marks(inst))
            }
            What::ForeignPart => {
                let inst = flow.inst(site)?;
                let numeric = |value: Value| Numeric::of(shader, shader[value].ty);
                let scalars = shader.args(inst).iter().flat_map(|&arg| {
                    std::iter::repeat_n(scalar_of(arg), shader.types.scalar_count(shader[arg].ty) as usize)
                });
                flow.deps(site).iter().zip(scalars).for_each(|(&dep, scalar)| operand(self, dep, scalar));
                let head = self.foreign_head(shader, inst, numeric);
                let whole = self.intern_pending(head, scalar_of(inst), marks(inst), start);
                self.note_node(whole, node);
                return Some(self.intern(Head::Part(node - site - 1), scalar_of(inst), InstFlags::EMPTY, &[whole]));
            }
            _ => return None,
        };
        let term = self.intern_pending(head, scalar, flags, start);
        Some(self.fold_barycentric(term).unwrap_or(term))
    }

    fn note_node(&mut self, term: TermId, node: NodeId) {
        let first = &mut self.terms[term as usize].node;
        *first = node.min(*first);
    }

    fn intern_pending(&mut self, head: Head, scalar: Scalar, flags: InstFlags, start: usize) -> TermId {
        let pending = std::mem::take(&mut self.pending);
        let term = self.intern(head, scalar, flags, &pending[start..]);
        self.pending = pending;
        term
    }

    fn foreign_head(&mut self, shader: &Shader, inst: Value, numeric: impl Fn(Value) -> Numeric) -> Head {
        let operands = shader.args(inst).iter().map(|&arg| numeric(arg)).collect();
        let op =
            ForeignOp { tag: shader.literals(inst)[0], effects: shader.effects(inst), result: numeric(inst), operands };
        Head::Foreign(*self.foreign_index.entry(op).or_insert_with_key(|op| {
            self.foreign.push((op.clone(), shader[inst].origin));
            self.foreign.len() as u32 - 1
        }))
    }
}
