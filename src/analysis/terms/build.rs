//! From nodes to terms.

use super::{ForeignOp, Head, Numeric, TermId, Terms, MAX_DEPTH};
use crate::analysis::flow::{Flow, NodeId, NodeKind};
use crate::ir::{InstFlags, Op, Scalar, Shader, ShaderFlags, Value};

/// A load or a phi at medium precision may give fewer bits than another of the same values.
fn relaxation(shader: &Shader, flow: &Flow, node: NodeId) -> InstFlags {
    flow.inst_of(node).map_or(InstFlags::EMPTY, |inst| shader[inst].flags & InstFlags::RELAXED)
}

impl Terms {
    /// The term of a node that is used as a `scalar`.
    pub(crate) fn of(&mut self, shader: &Shader, flow: &Flow, node: NodeId, scalar: Scalar) -> TermId {
        self.build(shader, flow, node, scalar, MAX_DEPTH)
    }

    fn build(&mut self, shader: &Shader, flow: &Flow, node: NodeId, scalar: Scalar, depth: u8) -> TermId {
        let node = flow[node].same;
        if let Some(known) = self.of_node[node] {
            return known;
        }
        let leaf = |this: &mut Self, head| this.intern(head, scalar, InstFlags::EMPTY, &[]);
        let term = match flow[node].kind {
            NodeKind::Const(bits) => return leaf(self, Head::Const(u64::from_ne_bytes(bits))),
            NodeKind::Undefined => return leaf(self, Head::Undefined),
            NodeKind::Uniform(variable, index) => {
                self.intern(Head::Uniform(variable, index), scalar, relaxation(shader, flow, node), &[])
            }
            NodeKind::System(value, component) => leaf(self, Head::System(value, component)),
            _ => {
                let start = self.pending.len();
                let term =
                    self.compound(shader, flow, node, scalar, depth).filter(|&term| self[term].depth <= MAX_DEPTH);
                self.pending.truncate(start);
                term.unwrap_or_else(|| leaf(self, Head::Opaque(node)))
            }
        };
        self.of_node[node] = Some(term);
        self.note_node(term, node);
        term
    }

    fn compound(&mut self, shader: &Shader, flow: &Flow, node: NodeId, scalar: Scalar, depth: u8) -> Option<TermId> {
        let (depth, start) = (depth.checked_sub(1)?, self.pending.len());
        let scalar_of = |value: Value| shader.types.scalar_of(shader[value].ty).unwrap_or(scalar);
        let operand = |this: &mut Self, dep: NodeId, scalar: Scalar| {
            let term = this.build(shader, flow, dep, scalar, depth);
            this.pending.push(term);
        };
        let marks = |inst: Value| shader[inst].flags & (InstFlags::EXACT | InstFlags::RELAXED);
        let (head, scalar, flags) = match flow[node].kind {
            NodeKind::Input(port) => {
                flow.deps(node).iter().for_each(|&vertex| operand(self, vertex, Scalar::I32));
                (Head::Input(port), scalar, relaxation(shader, flow, node))
            }
            NodeKind::Merge(key) if relaxation(shader, flow, node) == InstFlags::EMPTY => {
                flow.deps(node).iter().for_each(|&value| operand(self, value, scalar));
                let choice = self.uniform_choice(shader, flow, key, start, depth);
                (if choice.is_some() { Head::Choice } else { Head::Merge(key) }, scalar, InstFlags::EMPTY)
            }
            NodeKind::Compute(Op::Copy) => {
                operand(self, flow.deps(node)[0], scalar);
                (Head::Op(Op::Copy), scalar, InstFlags::RELAXED)
            }
            NodeKind::Compute(op) => {
                let inst = flow.inst_of(node)?;
                for (at, &dep) in flow.deps(node).iter().enumerate() {
                    operand(self, dep, scalar_of(if op == Op::Dot { inst } else { shader.args(inst)[at] }));
                }
                let one = |value| Numeric { scalar: scalar_of(value), rows: 1, columns: 1 };
                let head = if op == Op::Foreign { self.foreign_head(shader, inst, one) } else { Head::Op(op) };
                (head, scalar_of(inst), marks(inst))
            }
            NodeKind::ForeignPart => {
                let (inst, site) = (flow.inst_of(node)?, flow[node].parent?);
                let numeric = |value: Value| Numeric::of(shader, shader[value].ty);
                let scalars = shader.args(inst).iter().flat_map(|&arg| {
                    std::iter::repeat_n(scalar_of(arg), shader.types.scalar_count(shader[arg].ty) as usize)
                });
                flow.deps(site).iter().zip(scalars).for_each(|(&dep, scalar)| operand(self, dep, scalar));
                let head = self.foreign_head(shader, inst, numeric);
                let whole = self.intern_pending(head, scalar_of(inst), marks(inst), start);
                self.note_node(whole, node);
                return Some(self.intern(Head::Part(node - (site + 1)), scalar_of(inst), InstFlags::EMPTY, &[whole]));
            }
            _ => return None,
        };
        let head = self.without_neutral_operands(shader, head, flags, start);
        if let (Head::Op(Op::Fma), &[only]) = (head, &self.pending[start..]) {
            return Some(only);
        }
        let term = self.intern_pending(head, scalar, flags, start);
        Some(self.fold_barycentric(term).or_else(|| self.with_factor_outside(term)).unwrap_or(term))
    }

    /// Makes the pending values of a merge the arguments of a choice, if only uniforms decide what it is.
    fn uniform_choice(&mut self, shader: &Shader, flow: &Flow, key: NodeId, start: usize, depth: u8) -> Option<()> {
        let are_uniform = matches!(self.pending[start..], [a, b] if self.is_uniform(a) && self.is_uniform(b));
        let choice = flow.choice(key).filter(|_| are_uniform)?;
        let condition = self.build(shader, flow, choice.condition, Scalar::BOOL, depth);
        self.is_uniform(condition).then(|| {
            self.pending.swap(start, start + choice.if_true);
            self.pending.insert(start, condition);
        })
    }

    /// Turns a choice of `a * 0.5` or `b` into a choice of `a` or `b`, times one of 0.5 or 1. A GPU chooses
    /// between what it has only loaded for nothing.
    fn with_factor_outside(&mut self, choice: TermId) -> Option<TermId> {
        let (Head::Choice, Scalar::F32, &[condition, a, b]) =
            (self[choice].head, self[choice].scalar, self.args(choice))
        else {
            return None;
        };
        let is_loaded = |term: TermId| matches!(self[term].head, Head::Uniform(..) | Head::Const(_));
        let factors = |side: TermId| match (self[side].head, self.args(side)) {
            (Head::Op(Op::FMul), &[x, y]) if self[side].flags == InstFlags::EMPTY && is_loaded(x) && is_loaded(y) => {
                Some(if matches!(self[x].head, Head::Const(_)) { (y, Some(x)) } else { (x, Some(y)) })
            }
            _ => is_loaded(side).then_some((side, None)),
        };
        let ((a, of_a), (b, of_b)) = (factors(a)?, factors(b)?);
        of_a.or(of_b)?;
        let mut make = |head, args: &[TermId]| self.intern(head, Scalar::F32, InstFlags::EMPTY, args);
        let one = make(Head::Const(1f32.to_bits().into()), &[]);
        let value = make(Head::Choice, &[condition, a, b]);
        let factor = make(Head::Choice, &[condition, of_a.unwrap_or(one), of_b.unwrap_or(one)]);
        Some(make(Head::Op(Op::FMul), &[value, factor]))
    }

    /// Drops a factor of one and an addend of zero from the pending operands of an `fma`.
    fn without_neutral_operands(&mut self, shader: &Shader, head: Head, flags: InstFlags, start: usize) -> Head {
        let is_strict = shader.info.flags.intersects(ShaderFlags::FLOAT_CONTROLS | ShaderFlags::PRESERVE_INF_NAN);
        if head != Head::Op(Op::Fma) || is_strict || flags.contains(InstFlags::EXACT) {
            return head;
        }
        let one = (0..2).find(|at| self.is_number(self.pending[start + at], 1));
        let zero = self.is_number(self.pending[start + 2], 0).then_some(2);
        zero.into_iter().chain(one).for_each(|at| _ = self.pending.remove(start + at));
        match (one, zero) {
            (Some(_), None) => Head::Op(Op::FAdd),
            (None, Some(_)) => Head::Op(Op::FMul),
            _ => head,
        }
    }

    fn note_node(&mut self, term: TermId, node: NodeId) {
        let first = self.terms[term].node.get_or_insert(node);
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
        Head::Foreign(
            *self.foreign_index.entry(op).or_insert_with_key(|op| self.foreign.push((op.clone(), shader[inst].origin))),
        )
    }
}
