//! Which nodes matter, given the outputs that do.

use super::{Flow, Node, NodeId, NodeKind};
use crate::analysis::interface::PortId;
use crate::graph::Edges;
use crate::hash::FastMap;
use crate::ir::{Handle, Shader, Table, Value};

/// The nodes that some set of starting nodes depends on.
#[derive(Debug)]
pub(crate) struct Live {
    pub(crate) nodes: Table<NodeId, bool>,
    /// Whether any run of an instruction matters.
    pub(crate) insts: Table<Value, bool>,
    pub(crate) inputs: Table<PortId, bool>,
}

impl Flow {
    /// What the shader's effects and the output ports marked in `outputs` depend on.
    pub(crate) fn live(&self, shader: &Shader, inputs: usize, outputs: &Table<PortId, bool>) -> Live {
        let exported = self.exports.iter().filter(|export| outputs[export.port]).map(|export| export.value);
        self.needed_by(shader, inputs, self.roots.iter().copied().chain(exported))
    }

    /// Whether another invocation may need what this one writes to an output port.
    pub(crate) fn is_read_back(&self, live: &Live, port: PortId) -> bool {
        self.shared_reads.get(port).is_some_and(|&node| live.nodes[node])
    }

    /// The nodes that matter whatever is read.
    pub(crate) fn roots(&self) -> impl Iterator<Item = NodeId> + '_ {
        self.roots.iter().copied()
    }

    /// The values that are used other than by a node: by an effect, or as an output.
    pub(crate) fn ends(&self) -> impl Iterator<Item = NodeId> + '_ {
        self.roots.iter().copied().chain(self.exports.iter().map(|export| export.value))
    }

    pub(crate) fn needed_by(&self, shader: &Shader, inputs: usize, starts: impl Iterator<Item = NodeId>) -> Live {
        let mut live = Live {
            nodes: Table::filled(self.nodes.len(), false),
            insts: Table::filled(shader.value_bound(), false),
            inputs: Table::filled(inputs, false),
        };
        let mut marking = Marking { flow: self, repeats: Repeats::new(self, shader), passed: Vec::new() };
        starts.for_each(|node| live.nodes[node] = true);
        marking.run(&mut live);
        // Invocations that a branch parts may stay apart past the point where their paths meet, as
        // in the block that leaves a loop. Only the host knows where they join, so every branch counts.
        if self.convergent_sites.iter().any(|&site| live.nodes[site]) {
            self.branches.iter().for_each(|&branch| live.nodes[branch] = true);
            marking.run(&mut live);
        }
        live
    }
}

/// Nearly all dependencies point backwards, so one pass from the end finds them. Those that point
/// to where the pass has been are followed at once.
struct Marking<'a> {
    flow: &'a Flow,
    repeats: Option<Repeats>,
    /// Nodes that may be needed, and that the pass may have left behind.
    passed: Vec<NodeId>,
}

impl Marking<'_> {
    fn run(&mut self, live: &mut Live) {
        for (cursor, node) in self.flow.nodes.iter().rev() {
            if live.nodes[cursor] {
                self.visit(live, cursor, node, cursor);
                if !self.passed.is_empty() {
                    self.catch_up(live, cursor);
                }
            }
        }
    }

    #[inline(never)]
    fn catch_up(&mut self, live: &mut Live, cursor: NodeId) {
        while let Some(id) = self.passed.pop() {
            if !std::mem::replace(&mut live.nodes[id], true) && id > cursor {
                self.visit(live, id, &self.flow[id], cursor);
            }
        }
    }

    #[inline(always)]
    fn visit(&mut self, live: &mut Live, id: NodeId, node: &Node, cursor: NodeId) {
        let (ahead, passed) = (&mut live.nodes.items_mut()[..cursor.index()], &mut self.passed);
        let mut reach = |node: NodeId| match ahead.get_mut(node.index()) {
            Some(is_live) => *is_live = true,
            None => passed.push(node),
        };
        node.parent.into_iter().for_each(&mut reach);
        self.flow.deps[node.deps.range()].iter().for_each(|&dep| reach(dep));
        match node.kind {
            NodeKind::Copy(source) => reach(source),
            NodeKind::Input(port) | NodeKind::FromInput(port) => live.inputs[port] = true,
            NodeKind::Site(inst) => {
                let is_first = !std::mem::replace(&mut live.insts[inst], true);
                if let Some(repeats) = &mut self.repeats {
                    repeats.follow(self.flow, id, is_first.then_some(inst), &live.nodes, passed);
                }
            }
            _ => {}
        }
    }
}

/// An instruction that stays runs in every call that stays, even one that has no use for it. Its
/// address and the branches around it must be right there too, or it could run wild.
struct Repeats {
    sites: Edges<Value, NodeId>,
    /// By call site: the sites that become live with it.
    waiting: FastMap<NodeId, Vec<NodeId>>,
}

impl Repeats {
    fn new(flow: &Flow, shader: &Shader) -> Option<Self> {
        flow.runs.iter().find(|(_, &runs)| runs > 1)?;
        let sites = flow.nodes.handles().filter_map(|node| Some((flow.inst(node)?, node)));
        Some(Self { sites: Edges::new(shader.value_bound(), sites), waiting: FastMap::default() })
    }

    #[inline(never)]
    fn follow(
        &mut self,
        flow: &Flow,
        site: NodeId,
        newly_kept: Option<Value>,
        live: &Table<NodeId, bool>,
        pending: &mut Vec<NodeId>,
    ) {
        pending.extend(self.waiting.remove(&site).into_iter().flatten());
        let others = newly_kept.map_or(&[][..], |inst| self.sites.from(inst));
        for &other in others.iter().filter(|&&other| other != site) {
            match flow[other].parent.and_then(|block| flow[block].parent) {
                Some(call) if !live[call] => self.waiting.entry(call).or_default().push(other),
                _ => pending.push(other),
            }
        }
    }
}
