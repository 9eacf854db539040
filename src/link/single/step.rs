//! What a pass on one boundary does before and after its own work.

use crate::ir::{Mode, Shader};
use crate::link::boundary::{check_adjacent, Lanes, LinkStage, Pair};
use crate::opt::tidy::Baseline;
use crate::Result;

/// Fails unless both shaders are valid, and the consumer can follow the producer.
pub(super) fn check_pair(producer: &Shader, consumer: &Shader) -> Result<()> {
    producer.verify_unless_sealed()?;
    consumer.verify_unless_sealed()?;
    check_adjacent(producer.stage, consumer.stage)
}

/// Runs one step on a boundary, and cleans up after it if it says that it changed something.
pub(super) fn on_boundary(
    producer: &mut Shader,
    consumer: &mut Shader,
    step: impl FnOnce(&mut LinkStage, &mut LinkStage, &mut Lanes) -> bool,
) -> Result<bool> {
    check_pair(producer, consumer)?;
    let (mut producer, mut consumer) = (LinkStage::new(producer), LinkStage::new(consumer));
    let mut lanes = Lanes::new(Pair { producer: &producer, consumer: &consumer })?;
    let dropped = lanes.drop_lowered_variables(&mut producer, &mut consumer);
    let baselines = [Baseline::of(producer.shader()), Baseline::of(consumer.shader())];
    let spelt_out = producer.spell_out_accesses(&[Mode::Output]) | consumer.spell_out_accesses(&[Mode::Input]);
    lanes.find_constraints(Pair { producer: &producer, consumer: &consumer });
    let changed = step(&mut producer, &mut consumer, &mut lanes) | spelt_out | dropped;
    if changed {
        baselines[0].tidy(producer.shader_mut());
        baselines[1].tidy(consumer.shader_mut());
        producer.finish();
        consumer.finish();
    }
    Ok(changed)
}
