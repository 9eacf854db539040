//! Driver locations, for one shader or alike on both sides of an interface.

use super::step::check_pair;
use crate::error::bail;
use crate::ir::slots::{views, Part};
use crate::ir::{Builtin, Location, Mode, Shader, Stage, VarFlags, VarId};
use crate::lower::numbering::{check_located, number, Rank};
use crate::lower::{split_blocks, transact, Modes};
use crate::Result;
use std::collections::BTreeMap;

named_flags! {
    /// Choices for [`assign_io_var_locations`].
    pub struct LocationFlags {
        /// All views of a per-view variable share its driver slots.
        SHARED_VIEWS = 0, "shared_views";
    }
}

/// The driver locations that were given out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Assigned {
    /// How many there are.
    pub slots: u32,
    /// How many there are for patch data, where that is numbered apart.
    pub patch_slots: u32,
    /// Whether a shader changed.
    pub changed: bool,
}

/// Numbers a shader's inputs or outputs densely from 0, in the order of their locations.
///
/// A block whose members have locations of their own is first split into its members.
pub fn assign_io_var_locations(shader: &mut Shader, mode: Mode, flags: LocationFlags) -> Result<Assigned> {
    shader.verify_unless_sealed()?;
    if !Modes::IO.has(mode) {
        bail!(Precondition, "driver locations are assigned to inputs or outputs, not to the mode \"{mode}\"");
    }
    let slots_for_each_view = !flags.contains(LocationFlags::SHARED_VIEWS);
    let changed = transact(shader, |shader| Ok(prepare(shader, mode)? | number(shader, mode, slots_for_each_view)?))?;
    let slots = if mode == Mode::Input { shader.info.input_count } else { shader.info.output_count };
    Ok(Assigned { slots, patch_slots: 0, changed })
}

/// Gives each output of `producer` and input of `consumer` the number of slots below its own in the
/// union of both sides' slots. Patch slots count apart.
///
/// A block whose members have locations of their own is first split into its members.
pub fn assign_linked_io_var_locations(producer: &mut Shader, consumer: &mut Shader) -> Result<Assigned> {
    check_pair(producer, consumer)?;
    let mut assigned = Assigned::default();
    let mut sides = [(producer.clone(), Mode::Output), (consumer.clone(), Mode::Input)];
    // At first the driver slots that each slot takes, then those that lie below it.
    let mut slots = BTreeMap::new();
    for (shader, mode) in &mut sides {
        assigned.changed |= transact(shader, |shader| prepare(shader, *mode))?;
        for (id, variable) in shader.variables_of(*mode) {
            let count = Part::whole(shader, variable).slots(&shader.types).max(1);
            for slot in 0..count {
                let other_views = if slot + 1 == count { (views(shader, id) - 1) * count } else { 0 };
                let width = slots.entry(key(shader, id, slot)).or_insert(0);
                *width = (1 + other_views).max(*width);
            }
        }
    }
    for (key, width) in &mut slots {
        let total = if key.is_patch { &mut assigned.patch_slots } else { &mut assigned.slots };
        (*width, *total) = (*total, *total + *width);
    }
    for (shader, mode) in &mut sides {
        for id in shader.variables_of(*mode).map(|(id, _)| id).collect::<Vec<_>>() {
            let first = slots.get(&key(shader, id, 0)).copied();
            assigned.changed |= std::mem::replace(&mut shader[id].driver_location, first) != first;
        }
    }
    [(*producer, _), (*consumer, _)] = sides;
    Ok(assigned)
}

/// Leaves each variable of `mode` with one location. Returns whether that took a change.
fn prepare(shader: &mut Shader, mode: Mode) -> Result<bool> {
    if Modes::by_scalar(shader).has(mode) {
        bail!(
            Precondition,
            "its \"{mode}\" variables are accessed by scalar offset, so their driver locations are final"
        );
    }
    let changed = split_blocks(shader, Modes::of(mode))?;
    check_located(shader, mode).map(|()| changed)
}

/// A slot's place in the order.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Key {
    is_patch: bool,
    rank: Rank,
}

/// That of a variable's `slot`th slot.
fn key(shader: &Shader, id: VarId, slot: u32) -> Key {
    let io = &shader[id].io;
    let patch_builtins = Location::Builtin(Builtin::TessLevelOuter)..=Location::Builtin(Builtin::BoundingBox1);
    let is_tessellation = matches!(shader.stage, Stage::TessControl | Stage::TessEval);
    let is_patch = io.flags.contains(VarFlags::PATCH) || (is_tessellation && patch_builtins.contains(&io.location));
    Key { is_patch, rank: Rank::of(io.location.offset(slot)) }
}
