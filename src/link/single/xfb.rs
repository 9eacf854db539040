//! Making the inputs of always-active outputs always active too.

use super::declaration::Declaration;
use super::step::check_pair;
use crate::ir::slots::Leaf;
use crate::ir::{Builtin, Location, Mode, Shader, Stage, VarFlags};
use crate::Result;
use std::collections::BTreeSet;

/// Marks as [`ALWAYS_ACTIVE`](VarFlags::ALWAYS_ACTIVE) each input that shares a component with such
/// an output, so that later passes leave both sides whole. Varyings without a location are left alone.
///
/// # Errors
///
/// The consumer cannot follow the producer.
pub fn link_xfb_varyings(producer: &mut Shader, consumer: &mut Shader) -> Result<bool> {
    check_pair(producer, consumer)?;
    let components = |leaf: Leaf| leaf.word_cells().map(|cell| (cell.location, cell.component));
    let outputs = Declaration::outermost(producer, Mode::Output).into_iter().flat_map(|output| output.leaves(producer));
    let active = outputs.filter(|leaf| leaf.io.flags.contains(VarFlags::ALWAYS_ACTIVE)).flat_map(components);
    let active: BTreeSet<_> = active.filter(|&(location, _)| reaches(location, consumer.stage)).collect();
    let mut changed = false;
    for input in Declaration::outermost(consumer, Mode::Input) {
        let overlaps = input.leaves(consumer).into_iter().flat_map(components).any(|place| active.contains(&place));
        changed |= overlaps && input.edit(consumer, |io| io.flags |= VarFlags::ALWAYS_ACTIVE);
    }
    Ok(changed)
}

/// Whether an output at `location` is what the consumer reads there.
fn reaches(location: Location, consumer: Stage) -> bool {
    let changes_meaning = matches!(location, Location::Builtin(Builtin::Position | Builtin::Face));
    location.is_known() && !(changes_meaning && consumer == Stage::Fragment)
}
