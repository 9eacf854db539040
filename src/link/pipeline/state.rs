//! What the steps work on.

use super::options::LinkOptions;
use crate::link::boundary::{Lanes, LinkStage};

pub(super) struct Pipeline<'a> {
    /// In pipeline order.
    pub(super) stages: Vec<LinkStage<'a>>,
    /// The one after each stage but the last.
    pub(super) boundaries: Vec<Lanes>,
    pub(super) options: &'a LinkOptions,
}

impl<'a> Pipeline<'a> {
    /// The producer, consumer and lanes of a boundary.
    pub(super) fn boundary(&mut self, index: usize) -> (&mut LinkStage<'a>, &mut LinkStage<'a>, &mut Lanes) {
        let (before, after) = self.stages.split_at_mut(index + 1);
        (&mut before[index], &mut after[0], &mut self.boundaries[index])
    }
}
