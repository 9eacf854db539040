//! Which nodes matter, given the outputs that do.

use super::{Flow, NodeId, What};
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

impl Live {
    /// For a shader that has no graph.
    pub(crate) fn of_all_inputs(inputs: usize) -> Self {
        Self { nodes: Vec::new(), insts: Table::default(), inputs: vec![true; inputs] }
    }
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
        let mut repeats = Repeats::new(self, shader);
        let mut pending = Vec::with_capacity(256);
        pending.extend(starts);
        while let Some(mut id) = pending.pop() {
            while id != NONE && !std::mem::replace(&mut live.nodes[id as usize], true) {
                let node = &self[id];
                match node.what {
                    What::Copy(source) => pending.push(source),
                    What::Input(port) | What::FromInput(port) => live.inputs[port as usize] = true,
                    What::Site(inst) => {
                        let is_first = !std::mem::replace(&mut live.insts[inst], true);
                        if let Some(repeats) = &mut repeats {
                            repeats.follow(self, id, is_first.then_some(inst), &live.nodes, &mut pending);
                        }
                    }
                    _ => {}
                }
                pending.extend(self.deps(id).iter().filter(|&&dep| !live.nodes[dep as usize]));
                id = node.parent;
            }
        }
        live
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
