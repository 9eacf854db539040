//! Which lanes feed something that a change of rounding would show in.

use crate::analysis::flow::NodeId;
use crate::analysis::interface::NONE;
use crate::analysis::terms::Blends;
use crate::ir::{Effects, Inst, InstFlags, Mode, Op, Shader, ShaderFlags, Value, VarFlags};
use crate::link::lanes::{Lane, Lanes};
use crate::link::needs::builtins_needed;
use crate::link::pair::Pair;
use crate::link::stage::Linking;

/// Marks the lanes that feed an exact result or an invariant output in any later stage, and with
/// `rounding_may_change` also those that feed what may be a hash.
pub(in crate::link) fn mark_sensitive(stages: &[Linking], boundaries: &mut [Lanes], rounding_may_change: bool) {
    let is_exact = |_: &Shader, _, inst: &Inst| inst.flags.contains(InstFlags::EXACT);
    mark_feeders(stages, boundaries, VarFlags::INVARIANT, is_exact, |lane| lane.feeds_exact = true);
    if rounding_may_change {
        mark_feeders(stages, boundaries, VarFlags::EMPTY, may_hash, |lane| lane.feeds_hash = true);
    }
}

/// The producer's blends, if no value at this boundary would show a change in their rounding.
pub(in crate::link) fn harmless_blends(pair: Pair, lanes: &Lanes) -> Blends {
    let is_invariant =
        |lane: &Lane| pair.port(lane, Mode::Output).is_some_and(|port| port.io.flags.contains(VarFlags::INVARIANT));
    let is_sensitive = lanes.list.iter().any(|lane| lane.feeds_exact || lane.feeds_hash || is_invariant(lane));
    if is_sensitive || pair.either_has(ShaderFlags::FLOAT_CONTROLS | ShaderFlags::PRESERVE_INF_NAN) {
        Blends::None
    } else {
        Blends::of(pair.producer.shader())
    }
}

#[inline]
fn may_hash(shader: &Shader, value: Value, inst: &Inst) -> bool {
    let is_float = |value: Value| shader.types.scalar_of(shader[value].ty).is_some_and(|scalar| scalar.is_float());
    match inst.op {
        Op::Foreign => shader.effects(value).contains(Effects::WRAPS),
        Op::Bitcast => is_float(shader.args_of(inst)[0]) && !is_float(value),
        _ => false,
    }
}

/// Calls `mark` on each lane that feeds an output with one of `flags`, or an instruction that `picks`.
fn mark_feeders(
    stages: &[Linking],
    boundaries: &mut [Lanes],
    flags: VarFlags,
    picks: impl Fn(&Shader, Value, &Inst) -> bool,
    mark: impl Fn(&mut Lane),
) {
    let mut outputs = Vec::new();
    for (two, lanes) in stages.windows(2).zip(boundaries).rev() {
        let consumer = &two[1];
        let flagged = (0..).zip(&consumer.outputs.ports).filter(|(_, port)| port.io.flags.intersects(flags));
        outputs.extend(flagged.map(|(port, _)| port));
        let Some(inputs) = feeding(consumer, &std::mem::take(&mut outputs), &picks) else { continue };
        let builtins = builtins_needed(&two[0], consumer, |port| inputs[port as usize]);
        outputs.extend((0..).zip(builtins).filter(|&(_, is_needed)| is_needed).map(|(port, _)| port));
        for lane in
            lanes.list.iter_mut().filter(|lane| lane.output != NONE && inputs.get(lane.input as usize) == Some(&true))
        {
            mark(lane);
            outputs.push(lane.output);
        }
    }
}

/// By input port, whether it feeds one of `outputs` or an instruction that `picks`; None if there
/// is nothing to feed.
fn feeding(stage: &Linking, outputs: &[u32], picks: impl Fn(&Shader, Value, &Inst) -> bool) -> Option<Vec<bool>> {
    let (shader, inputs) = (stage.shader(), stage.inputs.ports.len());
    if outputs.is_empty() && !shader.code().any(|(value, inst)| picks(shader, value, inst)) {
        return None;
    }
    let Some(flow) = stage.flow() else { return Some(vec![true; inputs]) };
    let is_picked =
        |&node: &NodeId| flow.inst(flow[node].parent).is_some_and(|value| picks(shader, value, &shader[value]));
    let results = (0..flow.nodes.len() as NodeId).filter(is_picked);
    let exported = outputs.iter().flat_map(|&port| flow.exports(port).map(|export| export.value));
    Some(flow.needed_by(shader, inputs, results.chain(exported)).inputs)
}
