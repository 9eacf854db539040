//! Which of a fragment shader's values its producer could compute.

use super::affine::is_affine;
use super::forward::is_negotiable;
use super::sight::Sight;
use crate::analysis::flow::{Flow, Live, NodeId, What};
use crate::analysis::interface::NONE;
use crate::ir::{InstFlags, Interpolation, Op, Value};
use crate::link::lanes::Lanes;
use crate::link::layout::Class;
use crate::link::pair::Pair;
use crate::link::propagate::arrive_alike;

/// What a node of the fragment shader is to this pass: a lane that stands for the family of inputs
/// from which the producer could compute it, or one of these.
pub(super) const FIXED: u32 = NONE;

pub(super) const UNIFORM: u32 = NONE - 1;

/// By node, [`FIXED`], [`UNIFORM`] or its family. None if no operation could move.
pub(super) fn classify(pair: Pair, lanes: &Lanes, flow: &Flow, live: &Live, sight: &mut Sight) -> Option<Vec<u32>> {
    let shader = pair.consumer.shader();
    let mut of_port = vec![FIXED; pair.consumer.inputs.ports.len()];
    let mut leaders: Vec<(u32, bool)> = Vec::new();
    for (index, lane) in (0..).zip(&lanes.list).filter(|(_, lane)| lane.scalar.bits == 32 && is_negotiable(pair, lane))
    {
        let class = Class::of(pair, lane);
        if class.interpolation != Some(Interpolation::Explicit)
            && !class.is_medium
            && !(lane.feeds_hash && class.is_interpolated())
        {
            let leader =
                leaders.iter().map(|&(leader, _)| leader).find(|&leader| arrive_alike(pair, &lanes[leader], lane));
            of_port[lane.input as usize] = leader.unwrap_or(index);
            leaders.extend(leader.is_none().then_some((index, class.is_interpolated())));
        }
    }
    leaders.first()?;
    let mut families = vec![FIXED; flow.nodes.len()];
    let mut any_moves = false;
    for (id, node) in (0..).zip(&flow.nodes).filter(|&(id, node)| node.same == id && live.nodes[id as usize]) {
        let (op, deps) = match node.what {
            What::Compute(op) => (op, flow.deps(id)),
            What::ForeignPart => (Op::Foreign, flow.deps(node.parent)),
            what => {
                families[id as usize] = match what {
                    What::Const(_) => UNIFORM,
                    What::Uniform(variable, index) if sight.allows_scalar(variable, index) => UNIFORM,
                    What::Input(port) => of_port[port as usize],
                    _ => FIXED,
                };
                continue;
            }
        };
        let family_of = |dep: NodeId| families[flow[dep].same as usize];
        let joined = deps.iter().try_fold(UNIFORM, |family, &dep| match family_of(dep) {
            FIXED => None,
            UNIFORM => Some(family),
            own => (family == UNIFORM || family == own).then_some(own),
        });
        let Some(family) = joined else { continue };
        let Some(inst) = flow.inst(node.parent) else { continue };
        let is_pure = op != Op::Foreign || sight.allows_effects(shader.effects(inst));
        let is_exact = shader[inst].flags.contains(InstFlags::EXACT);
        let is_narrow = |value: &Value| {
            shader.types.scalar_of(shader[*value].ty).is_none_or(|scalar| matches!(scalar.bits, 1 | 32))
        };
        if !is_pure || is_exact || !is_narrow(&inst) {
            continue;
        }
        let commutes =
            !leaders.contains(&(family, true)) || is_affine(op, deps.len(), |at| family_of(deps[at]) == UNIFORM);
        if family == UNIFORM || (commutes && flow.is_only_site(shader, node.parent)) {
            families[id as usize] = family;
            // Hardware negates an operand for nothing.
            any_moves |= family != UNIFORM && op != Op::FNeg;
        }
    }
    any_moves.then_some(families)
}

/// By node, whether something that stays in the fragment shader uses it.
pub(super) fn wanted(flow: &Flow, live: &Live, families: &[u32]) -> Vec<bool> {
    let mut wanted = vec![false; flow.nodes.len()];
    let mut want = |node: NodeId| wanted[flow[node].same as usize] = true;
    flow.ends().for_each(&mut want);
    for (id, node) in (0..).zip(&flow.nodes).filter(|&(id, _)| live.nodes[id as usize]) {
        // The operands of a foreign instruction hang on its site, which its results follow.
        let mut results = (id + 1..flow.nodes.len() as NodeId).take_while(|&part| flow[part].parent == id);
        if families[id as usize] == FIXED
            && !flow.deps(id).is_empty()
            && results.all(|part| families[part as usize] >= UNIFORM)
        {
            flow.deps(id).iter().filter(|&&dep| flow[dep].same != node.same).for_each(|&dep| want(dep));
        }
    }
    wanted
}
