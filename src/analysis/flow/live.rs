//! Which nodes matter, given the outputs that do.

use super::{Flow, NodeId, What};
use crate::analysis::cfg::Edges;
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
        starts.for_each(|node| live.nodes[node as usize] = true);
        // Nearly all dependencies point backwards, so one pass from the end finds them. Those that
        // point to where the pass has been are followed at once.
        let (mut passed, mut found) = (Vec::new(), Vec::new());
        for cursor in (0..self.nodes.len() as NodeId).rev() {
            let mut next = live.nodes[cursor as usize].then_some(cursor);
            while let Some(id) = next {
                let node = &self[id];
                match node.what {
                    What::Copy(source) => reach(&mut live.nodes, source, cursor, &mut passed),
                    What::Input(port) | What::FromInput(port) => live.inputs[port as usize] = true,
                    What::Site(inst) => {
                        let is_first = !std::mem::replace(&mut live.insts[inst], true);
                        if let Some(repeats) = &mut repeats {
                            repeats.follow(self, id, is_first.then_some(inst), &live.nodes, &mut found);
                            found.drain(..).for_each(|site| reach(&mut live.nodes, site, cursor, &mut passed));
                        }
                    }
                    _ => {}
                }
                self.deps(id).iter().for_each(|&dep| reach(&mut live.nodes, dep, cursor, &mut passed));
                reach(&mut live.nodes, node.parent, cursor, &mut passed);
                next = passed.pop();
            }
        }
        live
    }
}

#[inline(always)]
fn reach(live: &mut [bool], node: NodeId, cursor: NodeId, passed: &mut Vec<NodeId>) {
    if live.get_mut(node as usize).is_some_and(|is_live| !std::mem::replace(is_live, true)) && node > cursor {
        passed.push(node);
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
