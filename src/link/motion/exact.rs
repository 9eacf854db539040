//! Which lanes feed something whose bits may not depend on the pipeline.

use crate::analysis::flow::NodeId;
use crate::analysis::interface::NONE;
use crate::analysis::terms::Blends;
use crate::ir::{InstFlags, Mode, ShaderFlags, Value, VarFlags};
use crate::link::lanes::{Lane, Lanes, Tolerance};
use crate::link::needs::builtins_needed;
use crate::link::pair::Pair;
use crate::link::stage::Linking;

/// Marks the lanes that feed an exact result or an invariant output in any later stage.
pub(in crate::link) fn mark_exact(stages: &[Linking], boundaries: &mut [Lanes]) {
    let mut outputs = Vec::new();
    for (two, lanes) in stages.windows(2).zip(boundaries).rev() {
        let consumer = &two[1];
        let ports = (0..).zip(&consumer.outputs.ports);
        outputs.extend(ports.filter(|(_, port)| port.io.flags.contains(VarFlags::INVARIANT)).map(|(port, _)| port));
        let Some(inputs) = feeding(consumer, &std::mem::take(&mut outputs)) else { continue };
        let builtins = builtins_needed(&two[0], consumer, |port| inputs[port as usize]);
        outputs.extend((0..).zip(builtins).filter(|&(_, is_needed)| is_needed).map(|(port, _)| port));
        for lane in
            lanes.list.iter_mut().filter(|lane| lane.output != NONE && inputs.get(lane.input as usize) == Some(&true))
        {
            lane.feeds_exact = true;
            outputs.push(lane.output);
        }
    }
}

/// The producer's blends, if no value at this boundary would show a change in their rounding.
pub(in crate::link) fn harmless_blends(pair: Pair, lanes: &Lanes) -> Blends {
    let is_invariant =
        |lane: &Lane| pair.port(lane, Mode::Output).is_some_and(|port| port.io.flags.contains(VarFlags::INVARIANT));
    let is_sensitive =
        lanes.list.iter().any(|lane| lane.feeds_exact || lane.tolerance == Tolerance::None || is_invariant(lane));
    if is_sensitive || pair.either_has(ShaderFlags::FLOAT_CONTROLS | ShaderFlags::PRESERVE_INF_NAN) {
        Blends::None
    } else {
        Blends::of(pair.producer.shader())
    }
}

/// By input port, whether it feeds one of `outputs` or an exact instruction; None if there is
/// nothing to feed.
fn feeding(stage: &Linking, outputs: &[u32]) -> Option<Vec<bool>> {
    let (shader, inputs) = (stage.shader(), stage.inputs.ports.len());
    let is_exact = |value: Value| shader[value].flags.contains(InstFlags::EXACT);
    if outputs.is_empty() && !shader.values().any(is_exact) {
        return None;
    }
    let Some(flow) = stage.flow() else { return Some(vec![true; inputs]) };
    let results = (0..flow.nodes.len() as NodeId).filter(|&node| flow.inst(flow[node].parent).is_some_and(is_exact));
    let exported = outputs.iter().flat_map(|&port| flow.exports(port).map(|export| export.value));
    Some(flow.needed_by(shader, inputs, results.chain(exported)).inputs)
}
