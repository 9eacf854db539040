//! Which outputs of a stage matter, given what the next stage needs.

use super::lanes::{Lane, Lanes, Need};
use super::stage::Linking;
use crate::analysis::interface::{Port, NONE};
use crate::ir::{Builtin, Location, Mode, Stage, VarFlags};

/// Marks the producer for the outputs that the marked consumer, or anything else, needs.
pub(super) fn mark_producer(producer: &mut Linking, consumer: &Linking, lanes: &mut Lanes) {
    let all_stay = lanes.has_unknown_extent();
    for lane in &mut lanes.list {
        let is_read = lane.input != NONE && (consumer.needs_input(lane.input) || lane.pins(Mode::Input).keeps());
        lane.need = if is_read || (all_stay && lane.input != NONE) { Need::Consumer } else { Need::Nobody };
    }
    let is_kept = |lane: &Lane| all_stay || lane.need == Need::Consumer || lane.pins(Mode::Output).keeps();
    let mut outputs = builtins_needed(producer, consumer, |port| consumer.needs_input(port));
    lanes.list.iter().filter(|lane| lane.output != NONE).for_each(|lane| outputs[lane.output as usize] = is_kept(lane));
    producer.mark(outputs);
    for lane in lanes.list.iter_mut().filter(|lane| lane.need == Need::Nobody && lane.output != NONE) {
        if is_kept(lane) || producer.needs_own_output(lane.output) {
            lane.need = Need::Producer;
        }
    }
}

/// Marks a stage that feeds nothing known, for all of its outputs.
pub(super) fn mark_last(stage: &mut Linking) {
    stage.mark(vec![true; stage.outputs.ports.len()]);
}

/// By output port, whether it is a built-in that the hardware, or an input that `is_read`, needs.
pub(super) fn builtins_needed(producer: &Linking, consumer: &Linking, is_read: impl Fn(u32) -> bool) -> Vec<bool> {
    let is_rasterized = consumer.shader().stage == Stage::Fragment;
    let is_pinned = |port: &Port| port.io.flags.intersects(VarFlags::ALWAYS_ACTIVE | VarFlags::FOREIGN);
    let inputs = (0..).zip(&consumer.inputs.ports).filter(|(_, port)| !port.cell.is_generic());
    let read = inputs
        .filter(|&(index, port)| is_read(index) || is_pinned(port))
        .fold(0, |mask, (_, port)| mask | family(port));
    let for_rasterizer =
        family_of(Builtin::Position) | family_of(Builtin::PointSize) | family_of(Builtin::ClipDistance0);
    let needed = |port: &Port| {
        let is_captured = is_rasterized && port.io.is_captured();
        let wanted = if is_rasterized { read | for_rasterizer } else { read };
        !port.cell.is_generic() && (family(port) == 0 || family(port) & wanted != 0 || is_captured || is_pinned(port))
    };
    producer.outputs.ports.iter().map(needed).collect()
}

fn family(port: &Port) -> u32 {
    match port.cell.location {
        Location::Builtin(builtin) => family_of(builtin),
        _ => 0,
    }
}

/// One bit for each group of built-ins that can go if nothing reads any of it; 0 for the others.
fn family_of(builtin: Builtin) -> u32 {
    use Builtin::*;
    match builtin {
        BackColor0 => 1 << Color0 as u32,
        BackColor1 => 1 << Color1 as u32,
        // Cull distances may continue the array of clip distances.
        ClipDistance0 | ClipDistance1 | CullDistance0 | CullDistance1 => 1 << ClipDistance0 as u32,
        _ if builtin <= PointSize => 1 << builtin as u32,
        _ => 0,
    }
}
