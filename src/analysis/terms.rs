//! Value numbering: the scalars of a [`Flow`] as interned expressions, built only on demand.

use super::flow::{Flow, NodeId, What};
use super::interface::NONE;
use crate::hash::{FastMap, FoldHasher};
use crate::ir::{Effects, InstFlags, Op, Origin, Scalar, Shader, SystemValue, TypeId, Value, VarId};
use std::hash::{Hash, Hasher};

/// An index into [`Terms`]. Equal indices mean equal values.
pub(crate) type TermId = u32;

/// Deeper expressions are cut off, which bounds every recursion over terms.
const MAX_DEPTH: u8 = 48;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Head {
    Undefined,
    Const(u64),
    Uniform(VarId, u32),
    /// An input port; its argument, if any, is the vertex.
    Input(u32),
    System(SystemValue, u8),
    Op(Op),
    /// One of [`Terms::foreign`], on all the scalars of its operands.
    Foreign(u32),
    /// One scalar of its argument, which is foreign.
    Part(u32),
    /// One of its arguments, by the way that control came to this block or call.
    Merge(NodeId),
    Opaque(NodeId),
    /// What an output holds at each of the places where it leaves the shader.
    Bundle,
    /// What the consumer reads from this lane of a boundary.
    Carried(u32),
}

/// How often a value changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Rate {
    /// Any stage can compute it.
    Uniform,
    /// It is equal at all vertices of a primitive.
    Primitive,
    Vertex,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Term {
    pub(crate) head: Head,
    pub(crate) scalar: Scalar,
    pub(crate) flags: InstFlags,
    pub(crate) rate: Rate,
    /// It or a term below it is exact.
    pub(crate) has_exact: bool,
    depth: u8,
    args: (u32, u32),
}

/// A scalar, vector or matrix type that is not tied to one shader.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Numeric {
    pub(crate) scalar: Scalar,
    pub(crate) rows: u32,
    pub(crate) columns: u32,
}

impl Numeric {
    fn of(shader: &Shader, ty: TypeId) -> Self {
        let types = &shader.types;
        let columns = if types.as_vector(ty).is_some() { 1 } else { types.child_count(ty).max(1) };
        Self { scalar: types.scalar_of(ty).unwrap_or(Scalar::U32), rows: types.scalar_count(ty) / columns, columns }
    }
}

/// A portable foreign operation.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct ForeignOp {
    pub(crate) tag: u64,
    pub(crate) effects: Effects,
    pub(crate) result: Numeric,
    pub(crate) operands: Vec<Numeric>,
}

/// Which weighted averages are recognised. One of equal values is taken for that value, though
/// rounding could differ.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Blends {
    None,
    Mixes,
    /// Also those by the tessellation coordinates, which add up to one in a triangle.
    Barycentric,
}

#[derive(Debug)]
pub(crate) struct Terms {
    terms: Vec<Term>,
    args: Vec<TermId>,
    /// By hash. A collision leaves a term uninterned, which only misses an equality.
    interned: FastMap<u64, TermId>,
    of_node: Vec<TermId>,
    /// Each with the origin of one instruction that has it.
    pub(crate) foreign: Vec<(ForeignOp, Origin)>,
    foreign_index: FastMap<ForeignOp, u32>,
    pending: Vec<TermId>,
    blends: Blends,
}

impl Terms {
    pub(crate) fn new(flow: &Flow, blends: Blends) -> Self {
        Self {
            terms: Vec::with_capacity(96),
            args: Vec::with_capacity(256),
            interned: FastMap::with_capacity_and_hasher(96, Default::default()),
            of_node: vec![NONE; flow.nodes.len()],
            foreign: Vec::new(),
            foreign_index: FastMap::default(),
            pending: Vec::with_capacity(64),
            blends,
        }
    }

    pub(crate) fn args(&self, term: TermId) -> &[TermId] {
        let (start, end) = self[term].args;
        &self.args[start as usize..end as usize]
    }

    pub(crate) fn is_uniform(&self, term: TermId) -> bool {
        self[term].rate == Rate::Uniform
    }

    /// The term of a node, if it has been built.
    pub(crate) fn built(&self, flow: &Flow, node: NodeId) -> Option<TermId> {
        Some(self.of_node[flow[node].same as usize]).filter(|&term| term != NONE)
    }

    /// The term of a node that is used as a `scalar`.
    pub(crate) fn of(&mut self, shader: &Shader, flow: &Flow, node: NodeId, scalar: Scalar) -> TermId {
        self.build(shader, flow, node, scalar, MAX_DEPTH)
    }

    pub(crate) fn intern(&mut self, head: Head, scalar: Scalar, flags: InstFlags, args: &[TermId]) -> TermId {
        if let Some(value) = self.blend_of_equals(head, args) {
            return value;
        }
        let mut hasher = FoldHasher::default();
        (head, u32::from(scalar.bits) << 8 | (scalar.kind as u32) << 16 | flags.bits()).hash(&mut hasher);
        // These commute exactly, and compilers order their operands as the source does.
        let swapped;
        let args = match (head, args) {
            (Head::Op(Op::FAdd | Op::FMul | Op::IAdd | Op::IMul), &[a, b]) if self.sorts_after(a, b) => {
                swapped = [b, a];
                &swapped
            }
            _ => args,
        };
        args.iter().for_each(|&arg| hasher.write_u32(arg));
        let new = self.terms.len() as TermId;
        let found = *self.interned.entry(hasher.finish()).or_insert(new);
        let is_same = |old: &Term| (old.head, old.scalar, old.flags) == (head, scalar, flags);
        if self.terms.get(found as usize).is_some_and(is_same) && self.args(found) == args {
            return found;
        }
        let start = self.args.len() as u32;
        self.args.extend(args.iter().copied());
        let has_exact = flags.contains(InstFlags::EXACT);
        let (rate, span) = (own_rate(head), (start, self.args.len() as u32));
        let mut term = Term { head, scalar, flags, rate, has_exact, depth: 0, args: span };
        for arg in args.iter().map(|&arg| &self[arg]) {
            (term.rate, term.depth) = (term.rate.max(arg.rate), term.depth.max(arg.depth.saturating_add(1)));
            term.has_exact |= arg.has_exact;
        }
        self.terms.push(term);
        new
    }

    /// Varying operands come first, so that like operations line up whatever their operands.
    fn sorts_after(&self, a: TermId, b: TermId) -> bool {
        (self.is_uniform(a), a) > (self.is_uniform(b), b)
    }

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

    fn blend_of_equals(&self, head: Head, args: &[TermId]) -> Option<TermId> {
        let (_, values) = self.blended(head, args).filter(|_| self.blends != Blends::None)?;
        values.iter().all(|&value| value == values[0]).then_some(values[0])
    }

    fn build(&mut self, shader: &Shader, flow: &Flow, node: NodeId, scalar: Scalar, depth: u8) -> TermId {
        let node = flow[node].same;
        let leaf = |this: &mut Self, head| this.intern(head, scalar, InstFlags::EMPTY, &[]);
        let term = match flow[node].what {
            What::Const(bits) => return leaf(self, Head::Const(bits)),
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
                return Some(self.intern(Head::Part(node - site - 1), scalar_of(inst), InstFlags::EMPTY, &[whole]));
            }
            _ => return None,
        };
        let term = self.intern_pending(head, scalar, flags, start);
        Some(self.as_barycentric(term).unwrap_or(term))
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

    /// Rewrites a sum of three values, each times its own tessellation coordinate, as one product.
    fn as_barycentric(&mut self, sum: TermId) -> Option<TermId> {
        if self.blends != Blends::Barycentric || self[sum].has_exact {
            return None;
        }
        let mut args = [NONE; 6];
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
                _ => return None,
            };
            let (axis, weight, value) = match (self[a].head, self[b].head) {
                (Head::System(SystemValue::TessCoord, axis @ 0..3), _) => (usize::from(axis), a, b),
                (_, Head::System(SystemValue::TessCoord, axis @ 0..3)) => (usize::from(axis), b, a),
                _ => return None,
            };
            (args[axis] == NONE).then(|| (args[axis], args[3 + axis]) = (weight, value))?;
        }
        let Term { scalar, flags, .. } = self[sum];
        (summands.is_empty() && !args.contains(&NONE)).then(|| self.intern(Head::Op(Op::Dot), scalar, flags, &args))
    }

    /// One term for the values of an output at each place where it leaves. Where it is undefined
    /// it may be taken to hold any uniform value.
    pub(crate) fn bundle(&mut self, scalar: Scalar, values: &[TermId]) -> TermId {
        let mut defined = values.iter().copied().filter(|&value| self[value].head != Head::Undefined);
        match defined.next() {
            None => self.intern(Head::Undefined, scalar, InstFlags::EMPTY, &[]),
            Some(first) if values.len() == 1 || (self.is_uniform(first) && defined.all(|value| value == first)) => {
                first
            }
            Some(_) => self.intern(Head::Bundle, scalar, InstFlags::EMPTY, values),
        }
    }
}

fn own_rate(head: Head) -> Rate {
    use SystemValue::{BaseInstance, BaseVertex, DrawId, InstanceId};
    match head {
        Head::Const(_) | Head::Uniform(..) | Head::Op(_) | Head::Foreign(_) | Head::Part(_) => Rate::Uniform,
        Head::System(InstanceId | DrawId | BaseVertex | BaseInstance, _) => Rate::Primitive,
        _ => Rate::Vertex,
    }
}

impl std::ops::Index<TermId> for Terms {
    type Output = Term;
    #[inline]
    fn index(&self, term: TermId) -> &Term {
        &self.terms[term as usize]
    }
}
