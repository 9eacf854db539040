//! Which lanes feed something whose bits may not depend on the pipeline.

use crate::analysis::interface::PortId;
use crate::analysis::terms::Blends;
use crate::ir::{InstFlags, Mode, ShaderFlags, Table, Value, VarFlags};
use crate::link::boundary::{Lane, Lanes, LinkStage, Pair, Tolerance};
use crate::link::pipeline::liveness::builtins_needed;

/// Marks the lanes that feed an exact result or an invariant output in any later stage.
pub(crate) fn mark_exact(stages: &[LinkStage], boundaries: &mut [Lanes]) {
    let mut outputs = Vec::new();
    for (two, lanes) in stages.windows(2).zip(boundaries).rev() {
        let consumer = &two[1];
        let ports = consumer.outputs.ports.iter();
        outputs.extend(ports.filter(|(_, port)| port.io.flags.contains(VarFlags::INVARIANT)).map(|(port, _)| port));
        let Some(inputs) = feeding(consumer, &std::mem::take(&mut outputs)) else { continue };
        let builtins = builtins_needed(&two[0], consumer, |port| inputs[port]);
        outputs.extend(builtins.handles().filter(|&port| builtins[port]));
        for lane in lanes.all_mut().filter(|lane| lane.ports.input.is_some_and(|port| inputs[port])) {
            lane.feeds_exact = true;
            outputs.extend(lane.ports.output);
        }
    }
}

/// The producer's blends, if no value at this boundary would show a change in their rounding.
pub(crate) fn harmless_blends(pair: Pair, lanes: &Lanes) -> Blends {
    let is_invariant =
        |lane: &Lane| lane.port(pair, Mode::Output).is_some_and(|port| port.io.flags.contains(VarFlags::INVARIANT));
    let is_sensitive =
        lanes.all().any(|lane| lane.feeds_exact || lane.tolerance == Tolerance::None || is_invariant(lane));
    if is_sensitive || pair.either_has(ShaderFlags::FLOAT_CONTROLS | ShaderFlags::PRESERVE_INF_NAN) {
        Blends::None
    } else {
        Blends::of(pair.producer.shader())
    }
}

/// Whether each input port feeds one of `outputs` or an exact instruction; None if there is
/// nothing to feed.
fn feeding(stage: &LinkStage, outputs: &[PortId]) -> Option<Table<PortId, bool>> {
    let (shader, inputs) = (stage.shader(), stage.inputs.ports.len());
    let is_exact = |value: Value| shader[value].flags.contains(InstFlags::EXACT);
    if outputs.is_empty() && !shader.values().any(is_exact) {
        return None;
    }
    let Some(flow) = stage.flow() else { return Some(Table::filled(inputs, true)) };
    let results = flow.nodes.handles().filter(|&node| flow.inst_of(node).is_some_and(is_exact));
    let exported = outputs.iter().flat_map(|&port| flow.exports(port).iter().map(|export| export.value));
    Some(flow.needed_by(shader, inputs, results.chain(exported)).inputs)
}
