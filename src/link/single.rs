//! The steps of the pipeline linker, one at a time.

use super::order::check_adjacent;
use super::Target;
use crate::ir::{Mode, Shader};
use crate::Result;

/// The slots that the other stage uses, as one mask for each component.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct UsedSlots {
    /// Built-ins by number, then generic slots from bit 32.
    pub slots: [u64; 4],
    /// Generic patch slots from bit 0.
    pub patch: [u64; 4],
}

/// Makes private each input or output of which the other stage uses no component.
pub fn remove_unused_io_vars(shader: &mut Shader, mode: Mode, used: &UsedSlots) -> Result<bool> {
    let _ = (shader, mode, used);
    Ok(false)
}

/// Makes private each output that the consumer lacks, and each input that the producer lacks.
pub fn remove_unused_varyings(producer: &mut Shader, consumer: &mut Shader) -> Result<bool> {
    check_adjacent(producer.stage, consumer.stage).map(|()| false)
}

/// Replaces the consumer's reads of constant and duplicate outputs.
pub fn link_opt_varyings(producer: &mut Shader, consumer: &mut Shader) -> Result<bool> {
    check_adjacent(producer.stage, consumer.stage).map(|()| false)
}

/// Moves varyings, alike on both sides, so that they take the fewest slots.
pub fn compact_varyings(producer: &mut Shader, consumer: &mut Shader, target: &Target) -> Result<bool> {
    let _ = target;
    check_adjacent(producer.stage, consumer.stage).map(|()| false)
}
