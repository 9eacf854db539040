//! A graph of what each scalar of a shader is, and what it depends on.
//!
//! One walk over the code builds it, following calls into their callees, values through variables,
//! and only those edges of a branch that its condition allows. It does the work of inlining, SSA
//! construction and constant propagation without changing the shader. Values ([`super::terms`])
//! and liveness ([`Live`]) are both read from it.

mod branches;
mod compute;
mod live;
mod loads;
mod loops;
mod lowered;
mod memory;
mod pointers;
mod shape;
mod storage;
mod walk;

pub(crate) use live::Live;

use super::cfg::Edges;
use super::interface::{Interface, NONE};
use crate::ir::{FunctionId, Op, Shader, SystemValue, Table, Value, VarId};

/// An index into [`Flow::nodes`].
pub(crate) type NodeId = u32;

/// The node of every scalar that nothing has written.
const UNDEFINED: NodeId = 0;

/// Values and variables with more scalars than this are treated as one lump.
const MAX_SCALARS: u32 = 1024;

/// What a node stands for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum What {
    /// One run of a block. It depends on the branches that decide whether it runs.
    Block,
    /// One run of an instruction. The nodes of its result follow it.
    Site(Value),
    Undefined,
    Const(Bits),
    /// The value of another node, moved by an instruction.
    Copy(NodeId),
    /// An input port; its dependency, if any, is the vertex index.
    Input(u32),
    /// Some value that is derived from an input port.
    FromInput(u32),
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
    pub(crate) what: What,
    /// For a scalar, its site; for a site, its block; for a block, the site of the call.
    pub(crate) parent: NodeId,
    /// The first node that is known to have this one's value.
    pub(crate) same: NodeId,
    deps: (u32, u32),
    /// Whether [`Self::same`] is a constant.
    is_constant: bool,
}

/// A value that leaves the shader through a port.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Export {
    pub(crate) port: u32,
    pub(crate) value: NodeId,
    /// The site of the return or emit, or of the store where invocations share their outputs.
    pub(crate) site: NodeId,
    /// Which vertex a shared output belongs to.
    pub(crate) vertex: NodeId,
    /// Stands for the run of code that a store to a shared output is in, with no branch, call or
    /// barrier inside it. Nothing else can see or overwrite the output until that run ends.
    pub(crate) segment: NodeId,
}

/// The graph of one shader, valid until the shader changes.
#[derive(Debug, Default)]
pub(crate) struct Flow {
    pub(crate) nodes: Vec<Node>,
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
    exports_by_port: Edges,
    /// By output port: the node that loads of a shared output depend on.
    shared_reads: Vec<NodeId>,
    /// The control-flow edges that can be taken, by block index.
    pub(crate) taken: Vec<(u32, u32)>,
    /// `(access, operand, value)` for each index into I/O that only looks computed.
    pub(crate) known_indices: Vec<(Value, usize, u64)>,
    /// How many times each function was walked.
    runs: Table<FunctionId, u32>,
}

impl Flow {
    /// None if the control flow is irreducible, or the graph would be out of all proportion.
    pub(crate) fn new(shader: &Shader, inputs: &Interface, outputs: &Interface) -> Option<Self> {
        let mut fuel = Fuel(((1 << 18) + 32 * shader.value_bound()).min(1 << 22));
        let shape = shape::Shape::new(shader, &mut fuel)?;
        let mut escaped = Table::default();
        loop {
            let mut walk = walk::Walk::new(shader, &shape, inputs, outputs, &mut escaped, &mut fuel);
            walk.run()?;
            // What was learnt of a variable is void once its address turns out to escape.
            if !walk.found_escape {
                return Some(walk.finish());
            }
        }
    }

    #[inline]
    pub(crate) fn deps(&self, node: NodeId) -> &[NodeId] {
        let (start, end) = self[node].deps;
        &self.deps[start as usize..end as usize]
    }

    /// The bits of a node that is constant.
    #[inline]
    pub(crate) fn constant(&self, node: NodeId) -> Option<u64> {
        match self[self[node].same].what {
            What::Const(bits) => Some(u64::from_ne_bytes(bits)),
            _ => None,
        }
    }

    /// The instruction of a site.
    pub(crate) fn inst(&self, site: NodeId) -> Option<Value> {
        match self.nodes.get(site as usize)?.what {
            What::Site(inst) => Some(inst),
            _ => None,
        }
    }

    /// Whether this is the only site of its instruction, so that changing one changes no other.
    pub(crate) fn is_only_site(&self, shader: &Shader, site: NodeId) -> bool {
        self.inst(site).is_some_and(|inst| self.runs_once(shader, inst))
    }

    /// Whether an instruction is in a function that was walked once.
    pub(crate) fn runs_once(&self, shader: &Shader, inst: Value) -> bool {
        shader[inst].block().is_some_and(|block| self.runs[shader[block].function] == 1)
    }

    /// The instruction and the index in its result that are this node and no other.
    pub(crate) fn result_of(&self, shader: &Shader, node: NodeId) -> Option<(Value, u32)> {
        let site = self[node].parent;
        let inst = self.inst(site).filter(|_| self.is_only_site(shader, site))?;
        let (ty, index) = (shader[inst].ty, node - site - 1);
        let count = shader.types.scalar_count(ty);
        (shader.types.is_plain(ty) && index < count && count <= MAX_SCALARS).then_some((inst, index))
    }

    /// Whether every invocation runs a site.
    pub(crate) fn always_runs(&self, site: NodeId) -> bool {
        let mut enclosing = std::iter::successors(Some(site), |&node| Some(self[node].parent).filter(|&up| up != NONE));
        self.first_hidden_exit.is_none_or(|exit| site < exit)
            && enclosing.all(|node| self[node].what != What::Block || self.deps(node).is_empty())
    }

    /// What leaves through an output port, in the order of the walk.
    pub(crate) fn exports(&self, port: u32) -> impl Iterator<Item = &Export> + Clone {
        self.exports_by_port.from(port).iter().map(|&export| &self.exports[export as usize])
    }

    #[inline(always)]
    fn push(&mut self, what: What, parent: NodeId, deps: &[NodeId]) -> NodeId {
        let start = self.deps.len() as u32;
        deps.iter().for_each(|&dep| self.deps.push(dep));
        self.push_since(what, parent, start)
    }

    /// Adds a node whose dependencies are those pushed since there were `start` of them.
    #[inline(always)]
    fn push_since(&mut self, what: What, parent: NodeId, start: u32) -> NodeId {
        let node = self.nodes.len() as NodeId;
        let (deps, is_constant) = ((start, self.deps.len() as u32), matches!(what, What::Const(_)));
        self.nodes.push(Node { what, parent, same: node, deps, is_constant });
        node
    }

    #[inline(always)]
    fn push_copy(&mut self, site: NodeId, source: NodeId) -> NodeId {
        self.nodes.push(Node { what: What::Copy(source), parent: site, deps: (0, 0), ..self[source] });
        self.nodes.len() as NodeId - 1
    }

    #[inline(always)]
    fn push_copies(&mut self, site: NodeId, sources: std::ops::Range<NodeId>) {
        sources.for_each(|source| _ = self.push_copy(site, source));
    }

    fn set_constant(&mut self, node: NodeId, bits: u64) {
        let node = &mut self.nodes[node as usize];
        (node.what, node.is_constant) = (What::Const(bits.to_ne_bytes()), true);
    }

    /// Notes that a node has the value of another.
    fn set_same(&mut self, node: NodeId, other: NodeId) {
        let Node { same, is_constant, .. } = self[other];
        let node = &mut self.nodes[node as usize];
        (node.same, node.is_constant) = (same, is_constant);
    }

    /// Adds the merge of `values`, one for each way into the block or call `key`.
    fn push_merge(&mut self, key: NodeId, site: NodeId, values: &[NodeId]) -> NodeId {
        let node = self.push(What::Merge(key), site, values);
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
        let start = self.deps.len() as u32;
        self.deps.extend(deps.filter(|&dep| dep != NONE));
        self.nodes[node as usize].deps = (start, self.deps.len() as u32);
    }
}

impl std::ops::Index<NodeId> for Flow {
    type Output = Node;
    #[inline]
    fn index(&self, node: NodeId) -> &Node {
        &self.nodes[node as usize]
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
