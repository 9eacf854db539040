//! What a driver would make of the candidates by itself, which changes what they cost.

use super::affine::is_affine;
use super::graph::{Candidate, CandidateId, Definition, Graph, Home};
use super::groups::Groups;
use super::recipe::Operation;
use super::screen::operation;
use crate::analysis::flow::{NodeId, NodeKind};
use crate::analysis::interface::PortId;
use crate::ir::{Interpolation, Op, Table};
use crate::link::boundary::Lanes;

/// Whether each candidate is a constant or a uniform, or is chosen among those.
pub(super) fn loaded(graph: &Graph) -> Table<CandidateId, bool> {
    let mut is_loaded = Table::with_capacity(graph.candidates.len());
    for Candidate { definition, operands, varies_with, .. } in graph.candidates.items() {
        let sources = match definition {
            Some(Definition::Load(_)) => Some(&[][..]),
            Some(Definition::Compute(Operation::Known(Op::Select, _))) => Some(&operands[1..]),
            Some(Definition::Compute(Operation::Constant(_) | Operation::Part(_) | Operation::Cast)) => {
                Some(&operands[..])
            }
            _ => None,
        };
        let own =
            varies_with.is_none() && sources.is_some_and(|sources| sources.iter().all(|&source| is_loaded[source]));
        is_loaded.push(own);
    }
    is_loaded
}

/// Whether each candidate is uniform with no branch on the way. Any driver that links sends those flat.
pub(super) fn plainly_uniform(graph: &Graph) -> Table<CandidateId, bool> {
    let mut is_plain = Table::with_capacity(graph.candidates.len());
    for candidate in graph.candidates.items() {
        let is_choice = matches!(candidate.definition, Some(Definition::Compute(Operation::Known(Op::Select, _))));
        let own = candidate.varies_with.is_none()
            && !is_choice
            && candidate.operands.iter().all(|&operand| is_plain[operand]);
        is_plain.push(own);
    }
    is_plain
}

/// The uniform inputs that a driver's own linker would fold into interpolated ones, or into each other.
pub(super) fn absorbed(graph: &Graph, groups: &Groups, lanes: &Lanes) -> Option<Table<PortId, bool>> {
    let consumer = groups.pair.consumer;
    let uniform = graph.candidates.items().iter().filter(|candidate| candidate.varies_with.is_none());
    let ports: Vec<_> = uniform.filter_map(|candidate| lanes[candidate.lane()?].ports.input).collect();
    (groups.pair.is_rasterized() && !ports.is_empty()).then_some(())?;
    let (flow, live) = consumer.flow().zip(consumer.live())?;
    let mut uses = Table::<NodeId, u32>::filled(flow.nodes.len(), 0);
    let nodes = || flow.nodes.handles().filter(|&node| live.nodes[node] && flow[node].same == node);
    nodes().flat_map(|node| flow.deps(node)).for_each(|&dep| uses[flow[dep].same] += 1);
    let uniform_port = |node: NodeId| match flow[node].kind {
        NodeKind::Input(port) if ports.contains(&port) => Some(port),
        _ => None,
    };
    let (mut is_linear, mut absorbed) = (Table::filled(uses.len(), false), Table::filled(live.inputs.len(), false));
    let mut is_convergent = is_linear.clone();
    for node in nodes() {
        let deps = || flow.deps(node).iter().map(|&dep| flow[dep].same);
        is_linear[node] = match flow[node].kind {
            NodeKind::Input(port) => {
                !ports.contains(&port) && consumer.inputs[port].io.interpolation != Interpolation::Flat
            }
            NodeKind::Compute(op) => {
                let is_uniform = |dep: NodeId| flow.constant(dep).is_some() || uniform_port(dep).is_some();
                deps().any(|dep| is_linear[dep] && uses[dep] == 1)
                    && deps().all(|dep| is_linear[dep] || is_uniform(dep))
                    && is_affine(op, deps().len(), |at| !is_linear[flow[flow.deps(node)[at]].same])
            }
            _ => false,
        };
        is_convergent[node] = uniform_port(node).is_some()
            || operation(flow, node).is_some_and(|(_, deps)| {
                deps.iter().all(|&dep| flow.constant(dep).is_some() || is_convergent[flow[dep].same])
            });
        let operands = operation(flow, node).into_iter().flat_map(|(_, deps)| deps).map(|&dep| flow[dep].same);
        operands
            .filter(|_| is_linear[node] || is_convergent[node])
            .filter_map(uniform_port)
            .for_each(|port| absorbed[port] = true);
    }
    Some(absorbed)
}

/// Whether each candidate would only feed additions in the consumer, none of which takes in another.
pub(super) fn fusion(graph: &Graph) -> Table<CandidateId, bool> {
    let is = |id: CandidateId, ops: [Op; 2]| matches!(graph[id].definition, Some(Definition::Compute(Operation::Known(op, _))) if ops.contains(&op));
    let mut is_fused = Table::of(graph.candidates.iter().map(|(_, own)| !own.stands_alone && own.lane().is_none()));
    for (id, candidate) in graph.candidates.iter().filter(|(_, candidate)| candidate.home == Home::Producer) {
        let product = candidate.operands.iter().find(|&&operand| is(operand, [Op::FMul, Op::FDiv]));
        let taken_in = product.filter(|_| is(id, [Op::FAdd, Op::FSub]));
        candidate.operands.iter().filter(|&own| Some(own) != taken_in).for_each(|&own| is_fused[own] = false);
    }
    is_fused
}
