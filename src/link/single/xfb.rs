//! Pinning the inputs that read pinned outputs.

use super::declaration::Declaration;
use super::step::check_pair;
use crate::hash::FastMap;
use crate::ir::{Builtin, Location, Mode, Shader, Stage, VarFlags};
use crate::Result;

/// Marks as [`ALWAYS_ACTIVE`](VarFlags::ALWAYS_ACTIVE) each input that shares a component with such
/// an output, so that later passes leave both sides whole. Varyings without a location are left alone.
///
/// # Errors
///
/// The consumer cannot follow the producer.
pub fn link_xfb_varyings(producer: &mut Shader, consumer: &mut Shader) -> Result<bool> {
    check_pair(producer, consumer)?;
    let mut pinned: FastMap<Location, u8> = FastMap::default();
    for output in Declaration::outermost(producer, Mode::Output) {
        output.for_each_component(producer, &mut |io, (location, component)| {
            if io.flags.contains(VarFlags::ALWAYS_ACTIVE) && reaches(location, consumer.stage) {
                *pinned.entry(location).or_default() |= 1 << component;
            }
        });
    }
    let mut changed = false;
    for input in Declaration::outermost(consumer, Mode::Input) {
        let mut overlaps = false;
        input.for_each_component(consumer, &mut |_, (location, component)| {
            overlaps |= pinned.get(&location).is_some_and(|mask| mask >> component & 1 != 0);
        });
        changed |= overlaps && input.edit(consumer, |io| io.flags |= VarFlags::ALWAYS_ACTIVE);
    }
    Ok(changed)
}

/// Whether an output at `location` is what the consumer reads there.
fn reaches(location: Location, consumer: Stage) -> bool {
    match location {
        Location::Unassigned | Location::Builtin(Builtin::Other) => false,
        Location::Builtin(Builtin::Position | Builtin::Face) => consumer != Stage::Fragment,
        _ => true,
    }
}
