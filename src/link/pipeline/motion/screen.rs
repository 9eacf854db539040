//! A quick look for anything that could move. It spares half of all pipelines the rest of this step.

use super::affine::{is_affine, Steps};
use crate::analysis::flow::{Flow, NodeId, NodeKind};
use crate::analysis::terms::{Blends, Terms};
use crate::ir::{Mode, Op};
use crate::link::boundary::{exported, Lanes, Need, Pair};
use crate::link::pipeline::options::LinkOptions;

/// False only if no candidate could change sides. `terms` are the producer's.
pub(super) fn may_move(pair: Pair, lanes: &Lanes, terms: Option<&mut Terms>, options: &LinkOptions) -> bool {
    let Some((terms, flow)) = terms.zip(pair.producer.values()) else { return true };
    let outputs = lanes
        .all()
        .filter(|lane| lane.need == Need::Consumer)
        .filter_map(|lane| Some(exported(pair.producer.shader(), flow, terms, lane.ports.output?, lane.scalar).value));
    let values: Vec<_> = outputs.collect();
    values.iter().any(|&value| terms.is_uniform(value))
        || options.move_code
            && (Blends::of(pair.producer.shader()) != Blends::None
                || pair.is_rasterized() && may_hoist(pair, lanes)
                || !Steps::new(flow).are_independent(terms, values))
}

/// Whether the consumer has an operation with which a movable expression could begin.
fn may_hoist(pair: Pair, lanes: &Lanes) -> bool {
    let Some((flow, live)) = pair.consumer.flow().zip(pair.consumer.live()) else { return false };
    let kind = |node: NodeId| flow[flow[node].same].kind;
    let is_uniform = |node| matches!(kind(node), NodeKind::Const(_) | NodeKind::Uniform(..));
    let is_input = |node| matches!(kind(node), NodeKind::Input(_));
    let is_flat = |node| match kind(node) {
        NodeKind::Input(port) => lanes.of(Mode::Input, port).is_some_and(|lane| !lanes[lane].class.is_interpolated()),
        _ => false,
    };
    let operations = flow.nodes.handles().filter(|&node| live.nodes[node]).filter_map(|node| operation(flow, node));
    operations.filter(|(_, deps)| deps.iter().all(|&dep| is_uniform(dep) || is_input(dep))).any(|(op, deps)| {
        deps.iter().all(|&dep| is_uniform(dep) || is_flat(dep)) || is_affine(op, deps.len(), |at| is_uniform(deps[at]))
    })
}

/// What a node computes from which others, unless an earlier node has its value.
pub(super) fn operation(flow: &Flow, node: NodeId) -> Option<(Op, &[NodeId])> {
    match flow[node].kind {
        _ if flow[node].same != node => None,
        NodeKind::Compute(op) => Some((op, flow.deps(node))),
        NodeKind::ForeignPart => Some((Op::Foreign, flow.deps(flow[node].parent?))),
        _ => None,
    }
}
