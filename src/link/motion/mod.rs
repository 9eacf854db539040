//! Moving computation across a boundary, so that less has to travel.
//!
//! No move changes an interface. A new value takes over the lane of one that it replaces, and the
//! lanes left over are then dead.

mod affine;
mod choose;
mod cut;
mod emit;
mod forward;
mod hoist;
mod loads;
mod movable;
mod rebuild;
mod routes;
mod sight;
mod taps;

pub(super) use forward::move_forwards;
pub(super) use hoist::move_backwards;

use super::lanes::Lanes;
use super::needs::builtins_needed;
use super::stage::Linking;
use crate::analysis::interface::NONE;

/// Marks the lanes that an exact result or an invariant output is computed from, in any later stage.
pub(super) fn mark_exact(stages: &[Linking], boundaries: &mut [Lanes]) {
    let mut outputs = vec![false; stages.last().map_or(0, |last| last.outputs.ports.len())];
    for (two, lanes) in stages.windows(2).zip(boundaries).rev() {
        let Some(exact) = two[1].feeding_exact(&outputs) else {
            outputs = vec![false; two[0].outputs.ports.len()];
            continue;
        };
        outputs = builtins_needed(&two[0], &two[1], |port| exact.inputs[port as usize]);
        for lane in lanes.list.iter_mut().filter(|lane| lane.input != NONE && lane.output != NONE) {
            lane.feeds_exact = exact.inputs[lane.input as usize];
            outputs[lane.output as usize] = lane.feeds_exact;
        }
    }
}
