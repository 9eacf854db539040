//! Which of a fragment shader's values its producer could compute.

use super::affine::is_affine;
use super::forward::is_negotiable;
use super::sight::Sight;
use crate::analysis::flow::{Flow, Live, NodeId, What};
use crate::analysis::interface::NONE;
use crate::analysis::terms::{Blends, Terms};
use crate::ir::{Effects, InstFlags, Interpolation, Op, Scalar, Shader};
use crate::link::lanes::Lanes;
use crate::link::pair::Pair;
use crate::link::propagate::arrive_alike;

/// A node that must stay in the fragment shader.
const FIXED: u32 = NONE;
/// A node that depends on no input.
const UNIFORM: u32 = NONE - 1;

/// The nodes that follow from inputs of one *family*: lanes that arrive alike.
pub(super) struct Movable {
    /// By node: the first lane of its family, [`FIXED`] or [`UNIFORM`].
    families: Vec<u32>,
}

impl Movable {
    /// None if no operation is worth moving. `terms` are made if a uniform has to be looked into.
    pub(super) fn find(pair: Pair, lanes: &Lanes, sight: &mut Sight, terms: &mut Option<Terms>) -> Option<Self> {
        let (shader, flow, live) = (pair.consumer.shader(), pair.consumer.flow()?, pair.consumer.live()?);
        let of_port = input_families(pair, lanes)?;
        let mut families = vec![FIXED; flow.nodes.len()];
        let mut any_moves = false;
        for (id, node) in (0..).zip(&flow.nodes) {
            let (op, deps) = match node.what {
                What::Compute(op) if node.same == id => (op, flow.deps(id)),
                What::ForeignPart => (Op::Foreign, flow.deps(node.parent)),
                What::Const(_) | What::Uniform(..) => {
                    families[id as usize] = UNIFORM;
                    continue;
                }
                What::Input(port) if live.nodes[id as usize] => {
                    families[id as usize] = of_port[port as usize];
                    continue;
                }
                _ => continue,
            };
            let family_of = |dep: NodeId| families[flow[dep].same as usize];
            let joined = deps.iter().try_fold(UNIFORM, |family, &dep| match family_of(dep) {
                FIXED => None,
                UNIFORM => Some(family),
                own => (family == UNIFORM || family == own).then_some(own),
            });
            let Some(family) = joined.filter(|_| live.nodes[id as usize]) else { continue };
            if family != UNIFORM {
                let is_uniform = |at: usize| family_of(deps[at]) == UNIFORM;
                let commutes = is_affine(op, deps.len(), is_uniform) || !lanes[family].class.is_interpolated();
                let mut uniforms =
                    deps.iter().filter(|&&dep| family_of(dep) == UNIFORM && flow.constant(dep).is_none());
                let mut is_visible = |&dep: &NodeId| {
                    let terms = terms.get_or_insert_with(|| Terms::new(flow, Blends::None));
                    let term = terms.of(shader, flow, dep, scalar_type(shader, flow, dep));
                    terms.is_uniform(term) && sight.allows(terms, term)
                };
                if !commutes || !may_leave(shader, flow, id) || !uniforms.all(&mut is_visible) {
                    continue;
                }
                // Hardware negates an operand for nothing.
                any_moves |= op != Op::FNeg;
            }
            families[id as usize] = family;
        }
        any_moves.then_some(Self { families })
    }

    /// The first lane of a node's family, if it is movable.
    pub(super) fn family(&self, node: NodeId) -> Option<u32> {
        Some(self.families[node as usize]).filter(|&family| family < UNIFORM)
    }

    /// By node, whether something that stays in the fragment shader uses it.
    pub(super) fn wanted(&self, flow: &Flow, live: &Live) -> Vec<bool> {
        let mut wanted = vec![false; flow.nodes.len()];
        let mut want = |node: NodeId| wanted[flow[node].same as usize] = true;
        flow.ends().for_each(&mut want);
        for (id, node) in (0..).zip(&flow.nodes).filter(|&(id, _)| live.nodes[id as usize]) {
            // The operands of a foreign instruction hang on its site, which its results follow.
            let mut results = (id + 1..flow.nodes.len() as NodeId).take_while(|&part| flow[part].parent == id);
            let stays = self.families[id as usize] == FIXED;
            if stays && !flow.deps(id).is_empty() && results.all(|part| self.family(part).is_none()) {
                flow.deps(id).iter().filter(|&&dep| flow[dep].same != node.same).for_each(|&dep| want(dep));
            }
        }
        wanted
    }
}

/// By input port, its family or [`FIXED`]. None if all are fixed.
fn input_families(pair: Pair, lanes: &Lanes) -> Option<Vec<u32>> {
    let mut of_port = vec![FIXED; pair.consumer.inputs.ports.len()];
    let mut leaders = Vec::new();
    for (index, lane) in (0..).zip(&lanes.list).filter(|(_, lane)| lane.scalar.bits == 32 && is_negotiable(pair, lane))
    {
        let class = lane.class;
        if class.interpolation != Some(Interpolation::Explicit) && class.may_round_differently(lane) {
            let leader = leaders.iter().copied().find(|&leader| arrive_alike(pair, &lanes[leader], lane));
            of_port[lane.input as usize] = leader.unwrap_or(index);
            leaders.extend(leader.is_none().then_some(index));
        }
    }
    (!leaders.is_empty()).then_some(of_port)
}

/// Whether the operation of a node can be taken out of its instruction, and done by any stage.
fn may_leave(shader: &Shader, flow: &Flow, node: NodeId) -> bool {
    flow.result_of(shader, node).is_some_and(|(inst, _)| {
        let reads_resource = shader[inst].op == Op::Foreign && shader.effects(inst).contains(Effects::READS_UNIFORM);
        let is_common = matches!(scalar_type(shader, flow, node).bits, 1 | 32);
        is_common && !reads_resource && !shader[inst].flags.contains(InstFlags::EXACT)
    })
}

/// The type of a node that is a scalar of some instruction's result.
pub(super) fn scalar_type(shader: &Shader, flow: &Flow, node: NodeId) -> Scalar {
    flow.inst(flow[node].parent).and_then(|inst| shader.types.scalar_of(shader[inst].ty)).unwrap_or(Scalar::F32)
}
