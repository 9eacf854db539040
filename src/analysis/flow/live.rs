//! Which nodes matter, given the outputs that do.

use super::{Flow, Node, NodeId, What};
use crate::analysis::cfg::Edges;
use crate::analysis::interface::NONE;
use crate::hash::FastMap;
use crate::ir::{Handle, Shader, Table, Value};

/// The nodes that some set of starting nodes depends on.
#[derive(Debug)]
pub(crate) struct Live {
    pub(crate) nodes: Vec<bool>,
    /// Whether any run of an instruction matters.
    pub(crate) insts: Table<Value, bool>,
    /// By input port.
    pub(crate) inputs: Vec<bool>,
}

impl Flow {
    /// What the shader's effects and the output ports marked in `outputs` depend on.
    pub(crate) fn live(&self, shader: &Shader, inputs: usize, outputs: &[bool]) -> Live {
        let exported = self.exports.iter().filter(|export| outputs[export.port as usize]).map(|export| export.value);
        self.needed_by(shader, inputs, self.roots.iter().copied().chain(exported))
    }

    /// Whether another invocation may need what this one writes to an output port.
    pub(crate) fn is_read_back(&self, live: &Live, port: u32) -> bool {
        self.shared_reads.get(port as usize).is_some_and(|&node| live.nodes[node as usize])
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
            nodes: vec![false; self.nodes.len()],
            insts: Table::filled(shader.value_bound(), false),
            inputs: vec![false; inputs],
        };
        let mut marking = Marking { flow: self, repeats: Repeats::new(self, shader), passed: Vec::new() };
        starts.for_each(|node| live.nodes[node as usize] = true);
        marking.run(&mut live);
        // Invocations that a branch parts may stay apart past the point where their paths meet, as
        // in the block that leaves a loop. Only the host knows where they join, so every branch counts.
        if self.convergent_sites.iter().any(|&site| live.nodes[site as usize]) {
            self.branches.iter().for_each(|&branch| live.nodes[branch as usize] = true);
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
    #[inline(never)]
    fn run(&mut self, live: &mut Live) {
        let nodes = &self.flow.nodes[..live.nodes.len()];
        for cursor in (0..nodes.len()).rev() {
            let node = &nodes[cursor];
            if live.nodes[cursor] {
                self.visit(live, cursor as NodeId, node, cursor);
                if !self.passed.is_empty() {
                    self.catch_up(live, cursor);
                }
            }
        }
    }

    #[inline(never)]
    fn catch_up(&mut self, live: &mut Live, cursor: usize) {
        while let Some(id) = self.passed.pop() {
            if !std::mem::replace(&mut live.nodes[id as usize], true) && id as usize > cursor {
                self.visit(live, id, &self.flow[id], cursor);
            }
        }
    }

    #[inline(always)]
    fn visit(&mut self, live: &mut Live, id: NodeId, node: &Node, cursor: usize) {
        let (ahead, passed) = (&mut live.nodes[..cursor], &mut self.passed);
        let mut reach = |node: NodeId| match ahead.get_mut(node as usize) {
            Some(is_live) => *is_live = true,
            None if node != NONE => passed.push(node),
            None => {}
        };
        reach(node.parent);
        if node.deps.0 != node.deps.1 {
            self.flow.deps[node.deps.0 as usize..node.deps.1 as usize].iter().for_each(|&dep| reach(dep));
        }
        match node.what {
            What::Copy(source) => reach(source),
            What::Input(port) | What::FromInput(port) => live.inputs[port as usize] = true,
            What::Site(inst) => {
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
    sites: Edges,
    /// By call site: the sites that become live with it.
    waiting: FastMap<NodeId, Vec<NodeId>>,
}

impl Repeats {
    fn new(flow: &Flow, shader: &Shader) -> Option<Self> {
        flow.runs.iter().find(|(_, &runs)| runs > 1)?;
        let sites = (0..flow.nodes.len() as NodeId).filter_map(|node| Some((flow.inst(node)?.index() as u32, node)));
        Some(Self { sites: Edges::new(shader.value_bound(), sites), waiting: FastMap::default() })
    }

    #[inline(never)]
    fn follow(
        &mut self,
        flow: &Flow,
        site: NodeId,
        newly_kept: Option<Value>,
        live: &[bool],
        pending: &mut Vec<NodeId>,
    ) {
        pending.extend(self.waiting.remove(&site).into_iter().flatten());
        let others = newly_kept.map_or(&[][..], |inst| self.sites.from(inst.index() as u32));
        for &other in others.iter().filter(|&&other| other != site) {
            match flow[flow[other].parent].parent {
                call if live[call as usize] => pending.push(other),
                call => self.waiting.entry(call).or_default().push(other),
            }
        }
    }
}
