//! Packing varyings into the fewest slots.

use super::step::on_boundary;
use crate::ir::{Mode, Shader};
use crate::link::boundary::{Layout, Need, Pair, Shapes, Target};
use crate::opt::unused::remove_if_unused;
use crate::Result;

/// Moves varyings, alike on both sides, so that they take the fewest slots. None is removed.
pub fn compact_varyings(producer: &mut Shader, consumer: &mut Shader, target: &Target) -> Result<bool> {
    let mut replaced = [Vec::new(), Vec::new()];
    let changed = on_boundary(producer, consumer, |producer, consumer, lanes| {
        replaced = [(&*producer, Mode::Output), (&*consumer, Mode::Input)]
            .map(|(stage, mode)| stage.shader().variables_of(mode).map(|(id, _)| id).collect());
        for lane in lanes.all_mut() {
            lane.need = if lane.ports.input.is_none() { Need::Producer } else { Need::Consumer };
        }
        let shapes = Shapes::new(Pair { producer, consumer }, lanes);
        Layout::plan(lanes, &shapes, lanes.needs(), target, true).apply(producer, consumer, lanes, target.packing)
    })?;
    for (shader, variables) in [producer, consumer].into_iter().zip(replaced).filter(|_| changed) {
        remove_if_unused(shader, &[Mode::Private], |id, _| variables.binary_search(&id).is_ok());
    }
    Ok(changed)
}
