//! Step 4: finding what each stage must compute, from the last stage back to the first.

use super::state::Pipeline;
use crate::analysis::interface::{Port, PortId};
use crate::ir::{Builtin, Location, Stage, Table, VarFlags};
use crate::link::boundary::{Lane, Lanes, LinkStage, Need};

pub(super) fn run(pipeline: &mut Pipeline) {
    if let Some(last) = pipeline.stages.last_mut() {
        last.mark(Table::filled(last.outputs.ports.len(), true));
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
    for lane in lanes.all_mut() {
        let is_read = |port| all_stay || consumer.needs_input(port) || lane.constraints.input.keeps();
        lane.need = if lane.ports.input.is_some_and(is_read) { Need::Consumer } else { Need::Nobody };
        lane.ports.output.into_iter().for_each(|port| outputs[port] = is_kept(lane));
    }
    producer.mark(outputs);
    for lane in lanes.all_mut().filter(|lane| lane.need == Need::Nobody) {
        if lane.ports.output.is_some_and(|port| is_kept(lane) || producer.needs_own_output(port)) {
            lane.need = Need::Producer;
        }
    }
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
    let mut wanted: Vec<_> = inputs.filter_map(|(_, port)| removable_as(port)).collect();
    if is_rasterized {
        wanted.extend([Builtin::Position, Builtin::PointSize, Builtin::ClipDistance0]);
    }
    let needed = |port: &Port| {
        let is_wanted = removable_as(port).is_none_or(|builtin| wanted.contains(&builtin));
        !port.cell.is_generic() && (is_wanted || (is_rasterized && port.io.is_captured()) || is_fixed(port))
    };
    Table::of(producer.outputs.ports.items().iter().map(needed))
}

/// For a built-in that can go if nothing reads it, the one whose readers keep it.
fn removable_as(port: &Port) -> Option<Builtin> {
    use Builtin::*;
    let Location::Builtin(builtin) = port.cell.location else { return None };
    match builtin {
        BackColor0 => Some(Color0),
        BackColor1 => Some(Color1),
        // Cull distances may continue the array of clip distances.
        ClipDistance0 | ClipDistance1 | CullDistance0 | CullDistance1 => Some(ClipDistance0),
        _ => (builtin <= PointSize).then_some(builtin),
    }
}
