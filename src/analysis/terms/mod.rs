//! Value numbering: the scalars of a [`Flow`] as interned expressions, built only on demand.
//!
//! If `a = x * 2.0` is stored in a variable and `b = 2.0 * x` is returned by a function, both get the
//! term `fmul(x, 2.0)`, which is how duplicates are found.

mod blends;
mod build;

pub(crate) use blends::Blends;

use crate::analysis::flow::{Flow, NodeId};
use crate::analysis::interface::PortId;
use crate::hash::{FastMap, FoldHasher};
use crate::ir::fold::is_number;
use crate::ir::{
    Arena, Effects, Handle, InstFlags, Op, Origin, Scalar, Shader, Span, SystemValue, Table, TypeId, VarId,
};
use std::hash::{Hash, Hasher};

handle! {
/// Equal handles mean equal values.
pub(crate) struct TermId
}

handle! {
pub(crate) struct ForeignId
}

/// Deeper expressions are cut off, which bounds every recursion over terms.
const MAX_DEPTH: u8 = 48;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Head {
    Undefined,
    Const(u64),
    Uniform(VarId, u32),
    /// An input port; its argument, if any, is the vertex.
    Input(PortId),
    System(SystemValue, u8),
    Op(Op),
    /// One of [`Terms::foreign`], on all the scalars of its operands.
    Foreign(ForeignId),
    /// One scalar of its argument, which is foreign.
    Part(u32),
    /// One of its arguments, by the way that control came to this block or call.
    Merge(NodeId),
    /// Its second or third argument, by its first. The shader branches, and computes only that one.
    Choice,
    Opaque(NodeId),
    /// What an output holds at each of the places where it leaves the shader.
    PerExit,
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
    /// The first node that was found to compute it.
    pub(crate) node: Option<NodeId>,
    /// It or a term below it is exact.
    pub(crate) has_exact: bool,
    depth: u8,
    args: Span,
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

#[derive(Debug)]
pub(crate) struct Terms {
    terms: Arena<TermId, Term>,
    args: Vec<TermId>,
    /// By hash. A collision leaves a term uninterned, which only misses an equality.
    interned: FastMap<u64, TermId>,
    of_node: Table<NodeId, Option<TermId>>,
    /// Each with the origin of one instruction that has it.
    pub(crate) foreign: Arena<ForeignId, (ForeignOp, Origin)>,
    foreign_index: FastMap<ForeignOp, ForeignId>,
    pending: Vec<TermId>,
    blends: Blends,
}

impl Terms {
    pub(crate) fn new(flow: &Flow, blends: Blends) -> Self {
        Self {
            terms: Arena::with_capacity(96),
            args: Vec::with_capacity(256),
            interned: FastMap::with_capacity_and_hasher(96, Default::default()),
            of_node: Table::filled(flow.nodes.len(), None),
            foreign: Arena::default(),
            foreign_index: FastMap::default(),
            pending: Vec::with_capacity(64),
            blends,
        }
    }

    pub(crate) fn args(&self, term: TermId) -> &[TermId] {
        &self.args[self[term].args.range()]
    }

    pub(crate) fn is_uniform(&self, term: TermId) -> bool {
        self[term].rate == Rate::Uniform
    }

    /// Whether a term is the float constant `number`.
    pub(crate) fn is_number(&self, term: TermId, number: i64) -> bool {
        matches!(self[term].head, Head::Const(bits) if is_number(bits, self[term].scalar.bits, number))
    }

    /// Whether equal terms may differ in their last bits.
    pub(crate) fn has_blends(&self) -> bool {
        self.blends != Blends::None
    }

    /// Those of its own operation.
    pub(crate) fn effects(&self, term: TermId) -> Effects {
        match self[term].head {
            Head::Op(op) => op.info().effects,
            Head::Foreign(index) => self.foreign[index].0.effects,
            Head::Part(_) => Op::Extract.info().effects,
            Head::Choice => Op::Select.info().effects,
            _ => Op::Const.info().effects,
        }
    }

    /// The term of a node, if it has been built.
    pub(crate) fn built(&self, flow: &Flow, node: NodeId) -> Option<TermId> {
        self.of_node[flow[node].same]
    }

    pub(crate) fn intern(&mut self, head: Head, scalar: Scalar, flags: InstFlags, args: &[TermId]) -> TermId {
        let may_blend = self.blends != Blends::None && !flags.contains(InstFlags::EXACT);
        if let Some(value) = may_blend.then(|| self.blend_of_equals(head, args)).flatten() {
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
        args.iter().for_each(|&arg| hasher.write_u32(arg.index() as u32));
        let new = self.terms.next_handle();
        let found = *self.interned.entry(hasher.finish()).or_insert(new);
        let is_same = |old: &Term| (old.head, old.scalar, old.flags) == (head, scalar, flags);
        if self.terms.get(found).is_some_and(is_same) && self.args(found) == args {
            return found;
        }
        let has_exact = flags.contains(InstFlags::EXACT);
        let (rate, span) = (own_rate(head), Span::append(&mut self.args, args));
        let mut term = Term { head, scalar, flags, rate, node: None, has_exact, depth: 0, args: span };
        for arg in args.iter().map(|&arg| &self[arg]) {
            (term.rate, term.depth) = (term.rate.max(arg.rate), term.depth.max(arg.depth.saturating_add(1)));
            term.has_exact |= arg.has_exact;
        }
        self.terms.push(term)
    }

    /// Varying operands come first, so that like operations line up whatever their operands.
    fn sorts_after(&self, a: TermId, b: TermId) -> bool {
        (self.is_uniform(a), a) > (self.is_uniform(b), b)
    }

    /// One term for the values of an output at each place where it leaves. Where it is undefined
    /// it may be taken to hold any uniform value.
    pub(crate) fn per_exit(&mut self, scalar: Scalar, values: &[TermId]) -> TermId {
        let mut defined = values.iter().copied().filter(|&value| self[value].head != Head::Undefined);
        match defined.next() {
            None => self.intern(Head::Undefined, scalar, InstFlags::EMPTY, &[]),
            Some(first) if values.len() == 1 || (self.is_uniform(first) && defined.all(|value| value == first)) => {
                first
            }
            Some(_) => self.intern(Head::PerExit, scalar, InstFlags::EMPTY, values),
        }
    }
}

fn own_rate(head: Head) -> Rate {
    use SystemValue::{BaseInstance, BaseVertex, DrawId, InstanceId};
    match head {
        Head::Const(_) | Head::Uniform(..) | Head::Op(_) | Head::Foreign(_) | Head::Part(_) | Head::Choice => {
            Rate::Uniform
        }
        Head::System(InstanceId | DrawId | BaseVertex | BaseInstance, _) => Rate::Primitive,
        _ => Rate::Vertex,
    }
}

impl std::ops::Index<TermId> for Terms {
    type Output = Term;
    #[inline]
    fn index(&self, term: TermId) -> &Term {
        &self.terms[term]
    }
}
