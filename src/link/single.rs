//! The steps of the pipeline linker, one at a time.

use super::lanes::{Lanes, Need, Outcome};
use super::layout::{Layout, Structure};
use super::order::check_adjacent;
use super::pair::Pair;
use super::stage::Linking;
use super::{propagate, Target};
use crate::analysis::interface::NONE;
use crate::analysis::terms::Blends;
use crate::ir::{Mode, Shader};
use crate::opt::{tidy::Baseline, unused::remove_if_unused};
use crate::Result;

/// Runs one step on a boundary, and cleans up after it if it says that it changed something.
pub(super) fn on_boundary(
    producer: &mut Shader,
    consumer: &mut Shader,
    step: impl FnOnce(&mut Linking, &mut Linking, &mut Lanes) -> bool,
) -> Result<bool> {
    check_adjacent(producer.stage, consumer.stage)?;
    let (mut producer, mut consumer) = (Linking::new(producer), Linking::new(consumer));
    let mut lanes = Lanes::new(Pair { producer: &producer, consumer: &consumer })?;
    let dropped = drop_lowered_variables(&mut producer, &mut consumer, &mut lanes);
    let baselines = [Baseline::of(producer.shader()), Baseline::of(consumer.shader())];
    let spelt_out = producer.spell_out_accesses(&[Mode::Output]) | consumer.spell_out_accesses(&[Mode::Input]);
    lanes.find_pins(Pair { producer: &producer, consumer: &consumer });
    let changed = step(&mut producer, &mut consumer, &mut lanes) | spelt_out | dropped;
    if changed {
        baselines[0].tidy(producer.shader_mut());
        baselines[1].tidy(consumer.shader_mut());
        producer.finish();
        consumer.finish();
    }
    Ok(changed)
}

/// Removes the variables that lowering left behind on both sides. Returns whether there were any.
pub(super) fn drop_lowered_variables(producer: &mut Linking, consumer: &mut Linking, lanes: &mut Lanes) -> bool {
    let captures = Pair { producer, consumer }.is_rasterized();
    let dropped =
        producer.drop_lowered_variables(Mode::Output, captures) | consumer.drop_lowered_variables(Mode::Input, false);
    // The ports that are left were all found to have locations.
    if let Some(Ok(fresh)) = dropped.then(|| Lanes::new(Pair { producer, consumer })) {
        *lanes = fresh;
    }
    dropped
}

/// Replaces the consumer's reads of outputs that are always one constant, or always equal to
/// another. The varyings stay declared, for [`remove_unused_varyings`](super::remove_unused_varyings).
pub fn link_opt_varyings(producer: &mut Shader, consumer: &mut Shader) -> Result<bool> {
    on_boundary(producer, consumer, |producer, consumer, lanes| {
        propagate::decide(Pair { producer, consumer }, lanes, Some(Blends::None));
        lanes
            .list
            .iter_mut()
            .filter(|lane| lane.outcome == Outcome::Unwritten)
            .for_each(|lane| lane.outcome = Outcome::Unchanged);
        propagate::apply(consumer, lanes)
    })
}

/// Moves varyings, alike on both sides, so that they take the fewest slots. None is removed.
pub fn compact_varyings(producer: &mut Shader, consumer: &mut Shader, target: &Target) -> Result<bool> {
    let mut replaced = [Vec::new(), Vec::new()];
    let changed = on_boundary(producer, consumer, |producer, consumer, lanes| {
        replaced = [(&*producer, Mode::Output), (&*consumer, Mode::Input)]
            .map(|(stage, mode)| stage.shader().variables_of(mode).map(|(id, _)| id).collect());
        for lane in &mut lanes.list {
            lane.need = if lane.input == NONE { Need::Producer } else { Need::Consumer };
        }
        let structure = Structure::new(Pair { producer, consumer }, lanes);
        Layout::plan(lanes, &structure, &lanes.needs(), Some(target)).apply(producer, consumer, lanes)
    })?;
    for (shader, variables) in [producer, consumer].into_iter().zip(replaced).filter(|_| changed) {
        remove_if_unused(shader, &[Mode::Private], |id, _| variables.binary_search(&id).is_ok());
    }
    Ok(changed)
}
