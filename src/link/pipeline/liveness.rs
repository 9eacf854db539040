//! Step 4: finding what each stage must compute, from the last stage back to the first.

use super::state::Pipeline;
use crate::analysis::interface::{Port, PortId};
use crate::ir::{Builtin, Location, Mode, Stage, Table, VarFlags, VarId};
use crate::link::boundary::{Constraints, Lane, Lanes, LinkStage, Need};

pub(super) fn run(pipeline: &mut Pipeline) {
    if let Some(last) = pipeline.stages.last_mut() {
        let mut outputs = Table::filled(last.outputs.ports.len(), true);
        last.ignored.iter().for_each(|&port| outputs[port] = false);
        last.mark(outputs);
    }
    for index in (0..pipeline.boundaries.len()).rev() {
        let (producer, consumer, lanes) = pipeline.boundary(index);
        mark_producer(producer, consumer, lanes);
    }
}

/// Marks the producer for the outputs that the marked consumer, or anything else, needs.
fn mark_producer(producer: &mut LinkStage, consumer: &LinkStage, lanes: &mut Lanes) {
    let all_stay = lanes.has_unknown_extent();
    let mut outputs = builtins_needed(producer, consumer, |port| consumer.needs_input(port));
    let is_kept = |lane: &Lane| all_stay || lane.need == Need::Consumer || lane.constraints.output.keeps();
    // An input of a kept stage needs an output to match it, but no value unless it is read.
    let is_only_declared = |lane: &Lane| {
        lane.constraints.input == Constraints::KEPT
            && !(all_stay || lane.constraints.output.keeps())
            && lane.ports.input.is_some_and(|port| !consumer.needs_input(port))
    };
    let whole = indexed_across_outputs(producer, consumer, lanes);
    let is_whole = |port| consumer.inputs[port].variable.is_some_and(|input| whole.binary_search(&input).is_ok());
    for lane in lanes.all_mut() {
        let is_read = |port| all_stay || consumer.needs_input(port) || lane.constraints.input.keeps() || is_whole(port);
        lane.need = if lane.ports.input.is_some_and(is_read) { Need::Consumer } else { Need::Nobody };
        lane.ports.output.into_iter().for_each(|port| outputs[port] = is_kept(lane) && !is_only_declared(lane));
    }
    producer.mark(outputs);
    for lane in lanes.all_mut().filter(|lane| lane.need == Need::Nobody) {
        if lane.ports.output.is_some_and(|port| is_kept(lane) || producer.needs_own_output(port)) {
            lane.need = Need::Producer;
        }
    }
}

/// The inputs, sorted, that a computed index reads and that several output variables feed. Each must be written whole:
/// a driver drops an output that nothing writes, and may then look for the others in the wrong slots.
fn indexed_across_outputs(producer: &LinkStage, consumer: &LinkStage, lanes: &Lanes) -> Vec<VarId> {
    let is_indexed = |port| consumer.accesses(Mode::Input).usage[port].indirect && consumer.needs_input(port);
    let indexed = lanes.all().filter_map(|lane| lane.ports.input).filter(|&port| is_indexed(port));
    let mut inputs: Vec<_> = indexed.filter_map(|port| consumer.inputs[port].variable).collect();
    inputs.sort_unstable();
    inputs.dedup();
    inputs.retain(|&input| {
        let outputs =
            consumer.inputs.of(input).iter().filter_map(|port| lanes[lanes.of(Mode::Input, port)?].ports.output);
        let mut sources = outputs.map(|port| producer.outputs[port].variable);
        sources.next().is_some_and(|first| sources.any(|other| other != first))
    });
    inputs
}

/// Whether each output port is a built-in that the hardware, or an input that `is_read`, needs.
pub(super) fn builtins_needed(
    producer: &LinkStage,
    consumer: &LinkStage,
    is_read: impl Fn(PortId) -> bool,
) -> Table<PortId, bool> {
    let is_rasterized = consumer.shader().stage == Stage::Fragment;
    let is_fixed = |port: &Port| port.io.flags.intersects(VarFlags::ALWAYS_ACTIVE | VarFlags::FOREIGN);
    let inputs =
        consumer.inputs.ports.iter().filter(|&(id, port)| !port.cell.is_generic() && (is_read(id) || is_fixed(port)));
    let read: Vec<_> = inputs.map(|(_, port)| kept_by(port)).collect();
    let needed = |(id, port): (PortId, &Port)| {
        let is_wanted =
            read.contains(&kept_by(port)) || is_for_hardware(port, is_rasterized) && !producer.ignored.contains(&id);
        !port.cell.is_generic() && (is_wanted || (is_rasterized && port.io.is_captured()) || is_fixed(port))
    };
    Table::of(producer.outputs.ports.iter().map(needed))
}

/// The built-in input whose readers keep an output.
fn kept_by(port: &Port) -> Location {
    use Builtin::*;
    let Location::Builtin(builtin) = port.cell.location else { return port.cell.location };
    Location::Builtin(match builtin {
        BackColor0 => Color0,
        BackColor1 => Color1,
        // Cull distances may continue the array of clip distances.
        ClipDistance1 | CullDistance0 | CullDistance1 => ClipDistance0,
        other => other,
    })
}

/// Whether a fixed function may take a built-in output.
fn is_for_hardware(port: &Port, is_rasterized: bool) -> bool {
    use Builtin::*;
    match kept_by(port) {
        Location::Builtin(Position | PointSize | ClipDistance0) => is_rasterized,
        Location::Builtin(builtin) => builtin > PointSize,
        _ => true,
    }
}
