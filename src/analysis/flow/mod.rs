//! A graph of what each scalar of a shader is, and what it depends on.
//!
//! One walk over the code builds it, following calls into their callees, values through variables,
//! and only those edges of a branch that its condition allows. It does the work of inlining, SSA
//! construction and constant propagation without changing the shader. Values ([`super::terms`])
//! and liveness ([`Live`]) are both read from it.
//!
//! `%s = fadd %v, 1.0` on a vector of two gives three nodes: a *site*, which stands for this run of the
//! instruction, and then one for each scalar, which depends on that scalar of `%v` and on the constant.

mod branches;
mod compute;
mod frequency;
mod liveness;
mod loads;
mod loops;
mod lowered;
mod memory;
mod pointers;
mod shape;
mod storage;
mod unroll;
mod walk;

pub(crate) use frequency::Frequency;
pub(crate) use liveness::Live;

use super::interface::{Interface, PortId};
use crate::graph::Edges;
use crate::ir::{Arena, BlockId, Op, Run, Shader, Span, SystemValue, Table, Value, VarId};

counted_handle! {
pub(crate) struct NodeId
}

/// The node of every scalar that nothing has written.
const UNDEFINED: NodeId = NodeId::FIRST;

/// Values and variables with more scalars than this are treated as one lump.
const MAX_SCALARS: u32 = 1024;

/// What a node stands for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum NodeKind {
    /// One run of a block. It depends on the branches that decide whether it runs.
    Block(Frequency),
    /// One run of an instruction. The nodes of its result follow it.
    Site(Value),
    Undefined,
    Const(Bits),
    /// The value of another node, moved by an instruction.
    Copy(NodeId),
    /// An input port; its dependency, if any, is the vertex index.
    Input(PortId),
    /// Some value that is derived from an input port.
    FromInput(PortId),
    /// A scalar of a uniform variable.
    Uniform(VarId, u32),
    System(SystemValue, u8),
    /// The operation on its dependencies. For `Dot`, those are one vector and then the other.
    Compute(Op),
    /// A scalar of the result of a portable foreign instruction on its site's dependencies.
    ForeignPart,
    /// One of its dependencies, by the way that control came to this block or call.
    Merge(NodeId),
    Opaque,
}

/// A constant, unaligned so that nodes stay small.
pub(crate) type Bits = [u8; 8];

#[derive(Clone, Copy, Debug)]
#[repr(align(16))]
pub(crate) struct Node {
    pub(crate) kind: NodeKind,
    /// For a scalar, its site; for a site, its block; for a block, the site of the call.
    pub(crate) parent: Option<NodeId>,
    /// The first node that is known to have this one's value.
    pub(crate) same: NodeId,
    deps: Span,
    /// Whether [`Self::same`] is a constant.
    is_constant: bool,
}

/// A value that leaves the shader through a port.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Export {
    pub(crate) port: PortId,
    pub(crate) value: NodeId,
    /// The site of the return or emit, or of the store where invocations share their outputs.
    pub(crate) site: Option<NodeId>,
    /// Which vertex a shared output belongs to.
    pub(crate) vertex: Option<NodeId>,
    /// Stands for the run of code that a store to a shared output is in, with no branch, call or
    /// barrier inside it. Nothing else can see or overwrite the output until that run ends.
    pub(crate) segment: NodeId,
}

/// An index into I/O that only looks computed.
#[derive(Clone, Copy, Debug)]
pub(crate) struct KnownIndex {
    pub(crate) access: Value,
    pub(crate) operand: usize,
    pub(crate) bits: u64,
}

/// A block with two ways in, between which one condition picks.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Choice {
    join: NodeId,
    pub(crate) condition: NodeId,
    /// Which dependency of a merge there is taken if the condition holds.
    pub(crate) if_true: usize,
}

/// The graph of one shader, valid until the shader changes.
#[derive(Debug, Default)]
pub(crate) struct Flow {
    pub(crate) nodes: Arena<NodeId, Node>,
    deps: Vec<NodeId>,
    /// The sites that matter whatever is read.
    roots: Vec<NodeId>,
    /// The sites whose result depends on which invocations are active.
    convergent_sites: Vec<NodeId>,
    /// The sites of the branches that may part invocations.
    branches: Vec<NodeId>,
    /// The first site that may end the invocation from a callee, unseen by the caller's branches.
    first_hidden_exit: Option<NodeId>,
    exports: Vec<Export>,
    exports_by_port: Edges<PortId, Export>,
    /// The segments in which a geometry shader writes each output.
    segments_by_port: Edges<PortId, NodeId>,
    /// The node that loads of a shared output depend on.
    shared_reads: Table<PortId, NodeId>,
    /// The control-flow edges that can be taken.
    pub(crate) taken: Vec<(BlockId, BlockId)>,
    pub(crate) known_indices: Vec<KnownIndex>,
    /// The inputs and outputs that take an index which is not known.
    pub(crate) indexed: Vec<VarId>,
    /// In order.
    choices: Vec<Choice>,
    /// How many times each block was walked.
    runs: Table<BlockId, u32>,
}

impl Flow {
    /// None if the control flow is irreducible, or the graph would be out of all proportion.
    pub(crate) fn new(shader: &Shader, inputs: &Interface, outputs: &Interface) -> Option<Self> {
        Self::build(shader, inputs, outputs, None)
    }

    /// As [`Self::new`], with each iteration of a short loop that has a constant count. It gives values, not liveness.
    pub(crate) fn unrolled(shader: &Shader, inputs: &Interface, outputs: &Interface) -> Option<Self> {
        Self::build(shader, inputs, outputs, Some(Table::filled(shader.blocks().len(), false)))
    }

    fn build(
        shader: &Shader,
        inputs: &Interface,
        outputs: &Interface,
        rolled: Option<Table<BlockId, bool>>,
    ) -> Option<Self> {
        let mut fuel = Fuel(((1 << 18) + 32 * shader.value_bound()).min(1 << 22));
        let shape = shape::Shape::new(shader, &mut fuel)?;
        let mut lessons = walk::Lessons { escaped: Table::default(), rolled };
        loop {
            let mut walk = walk::Walk::new(shader, &shape, inputs, outputs, &mut lessons, &mut fuel);
            walk.run()?;
            if !walk.must_restart {
                return Some(walk.finish());
            }
        }
    }

    #[inline]
    pub(crate) fn deps(&self, node: NodeId) -> &[NodeId] {
        &self.deps[self[node].deps.range()]
    }

    /// The bits of a node that is constant.
    #[inline]
    pub(crate) fn constant(&self, node: NodeId) -> Option<u64> {
        match self[self[node].same].kind {
            NodeKind::Const(bits) => Some(u64::from_ne_bytes(bits)),
            _ => None,
        }
    }

    /// The instruction of a site.
    pub(crate) fn inst(&self, site: NodeId) -> Option<Value> {
        match self[site].kind {
            NodeKind::Site(inst) => Some(inst),
            _ => None,
        }
    }

    /// The instruction whose result a node is part of.
    pub(crate) fn inst_of(&self, node: NodeId) -> Option<Value> {
        self.inst(self[node].parent?)
    }

    /// Whether an instruction was walked once.
    pub(crate) fn runs_once(&self, shader: &Shader, inst: Value) -> bool {
        shader[inst].block().is_some_and(|block| self.runs[block] == 1)
    }

    /// The instruction and the index in its result that are this node and no other.
    pub(crate) fn result_of(&self, shader: &Shader, node: NodeId) -> Option<(Value, u32)> {
        let site = self[node].parent?;
        let inst = self.inst(site).filter(|&inst| self.runs_once(shader, inst))?;
        let (ty, index) = (shader[inst].ty, (node - site) - 1);
        let count = shader.types.scalar_count(ty);
        (shader.types.is_plain(ty) && index < count && count <= MAX_SCALARS).then_some((inst, index))
    }

    /// Whether every invocation runs a site.
    pub(crate) fn always_runs(&self, site: NodeId) -> bool {
        let mut enclosing = std::iter::successors(Some(site), |&node| self[node].parent);
        self.first_hidden_exit.is_none_or(|exit| site < exit)
            && enclosing.all(|node| !matches!(self[node].kind, NodeKind::Block(_)) || self.deps(node).is_empty())
    }

    /// How often the block around a node runs.
    pub(crate) fn frequency(&self, node: NodeId) -> Frequency {
        let of_block = |node: NodeId| match self[node].kind {
            NodeKind::Block(frequency) => Some(frequency),
            _ => None,
        };
        std::iter::successors(Some(node), |&node| self[node].parent).find_map(of_block).unwrap_or(Frequency::ONCE)
    }

    /// What decides the merges with this key, if a single condition does.
    pub(crate) fn choice(&self, join: NodeId) -> Option<Choice> {
        self.choices.binary_search_by_key(&join, |choice| choice.join).ok().map(|at| self.choices[at])
    }

    /// The sites of the branches that may part invocations.
    pub(crate) fn branches(&self) -> &[NodeId] {
        &self.branches
    }

    /// What leaves through an output port, in the order of the walk.
    pub(crate) fn exports(&self, port: PortId) -> &[Export] {
        self.exports_by_port.from(port)
    }

    /// The runs of code, with no branch, call or emit inside, in which a geometry shader writes an output. An emit
    /// may leave outputs undefined, though [`Self::exports`] has them keep their values, as some drivers do.
    pub(crate) fn writing_segments(&self, port: PortId) -> &[NodeId] {
        self.segments_by_port.from(port)
    }

    #[inline(always)]
    fn push(&mut self, kind: NodeKind, parent: Option<NodeId>, deps: &[NodeId]) -> NodeId {
        let start = self.deps.len();
        deps.iter().for_each(|&dep| self.deps.push(dep));
        self.push_since(kind, parent, start)
    }

    /// Adds a node whose dependencies are those pushed since there were `start` of them.
    #[inline(always)]
    fn push_since(&mut self, kind: NodeKind, parent: Option<NodeId>, start: usize) -> NodeId {
        let (deps, is_constant) = (Span::since(start, &self.deps), matches!(kind, NodeKind::Const(_)));
        self.nodes.push(Node { kind, parent, same: self.nodes.next_handle(), deps, is_constant })
    }

    #[inline(always)]
    fn push_copy(&mut self, site: NodeId, source: NodeId) -> NodeId {
        self.nodes.push(Node {
            kind: NodeKind::Copy(source),
            parent: Some(site),
            deps: Span::default(),
            ..self[source]
        })
    }

    #[inline(always)]
    fn push_copies(&mut self, site: NodeId, sources: Run<NodeId>) {
        sources.iter().for_each(|source| _ = self.push_copy(site, source));
    }

    fn set_constant(&mut self, node: NodeId, bits: u64) {
        let node = &mut self.nodes[node];
        (node.kind, node.is_constant) = (NodeKind::Const(bits.to_ne_bytes()), true);
    }

    /// Notes that a node has the value of another.
    fn set_same(&mut self, node: NodeId, other: NodeId) {
        let Node { same, is_constant, .. } = self[other];
        let node = &mut self.nodes[node];
        (node.same, node.is_constant) = (same, is_constant);
    }

    /// Adds the merge of `values`, one for each way into the block or call `key`.
    fn push_merge(&mut self, key: NodeId, site: Option<NodeId>, values: &[NodeId]) -> NodeId {
        let node = self.push(NodeKind::Merge(key), site, values);
        // An undefined value may be taken for any constant, but a variable value may not be there.
        let first = values.iter().map(|&value| self[value].same).find(|&same| same != UNDEFINED).unwrap_or(UNDEFINED);
        let constant = self.constant(first);
        let agrees = |&value: &NodeId| {
            let same = self[value].same;
            same == first || (constant.is_some() && (same == UNDEFINED || self.constant(same) == constant))
        };
        if values.iter().all(agrees) {
            self.set_same(node, first);
        }
        node
    }

    /// Gives a node that had none its dependencies, for those that come later in the walk.
    fn set_deps(&mut self, node: NodeId, deps: impl Iterator<Item = NodeId>) {
        let start = self.deps.len();
        self.deps.extend(deps);
        self.nodes[node].deps = Span::since(start, &self.deps);
    }
}

impl std::ops::Index<NodeId> for Flow {
    type Output = Node;
    #[inline]
    fn index(&self, node: NodeId) -> &Node {
        &self.nodes[node]
    }
}

/// The work that the analysis may still do, which keeps it linear in the size of the shader.
struct Fuel(usize);

impl Fuel {
    #[inline]
    fn burn(&mut self, amount: usize) -> Option<()> {
        self.0 = self.0.checked_sub(amount)?;
        Some(())
    }
}
