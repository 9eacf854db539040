//! Folding constant and duplicate outputs into the consumer.

use super::step::on_boundary;
use crate::analysis::terms::Blends;
use crate::ir::Shader;
use crate::link::boundary::{substitute, Outcome, Pair};
use crate::Result;

/// Replaces the consumer's reads of outputs that are always one constant, or always equal to
/// another. The varyings stay declared, for [`remove_unused_varyings`](super::remove_unused_varyings).
pub fn link_opt_varyings(producer: &mut Shader, consumer: &mut Shader) -> Result<bool> {
    on_boundary(producer, consumer, |producer, consumer, lanes| {
        substitute::decide(Pair { producer, consumer }, lanes, Some(Blends::None));
        lanes
            .all_mut()
            .filter(|lane| lane.outcome == Outcome::Unwritten)
            .for_each(|lane| lane.outcome = Outcome::Unchanged);
        substitute::apply(consumer, lanes)
    })
}
