//! Entry points that give out driver locations.

use super::call::{slk_error, slk_result};
use super::modes::import_mode;
use super::pointers::{known_flags, output};
use super::shader::{run_on_pair, run_pass, slk_shader};
use crate::link::{self, LocationFlags};

/// For slk_assign_io_var_locations: all views of a per-view variable share its driver slots.
pub const SLK_LOCATIONS_SHARED_VIEWS: u32 = 1 << 0;

/// Numbers a shader's inputs or outputs densely from 0, in the order of their locations, and gives
/// the count. `mode` is as for slk_remove_unused_io_vars, and `flags` holds SLK_LOCATIONS bits. A
/// block whose members have locations of their own is first split into its members.
#[no_mangle]
pub unsafe extern "C" fn slk_assign_io_var_locations(
    shader: *mut slk_shader,
    mode: u32,
    flags: u32,
    slots: *mut u32,
    changed: *mut bool,
    error: *mut *mut slk_error,
) -> slk_result {
    // SAFETY: the header's contract.
    unsafe {
        run_pass([(shader, "shader")], changed, error, |[shader]| {
            let (mode, slots) = (import_mode(mode)?, output(slots, "slots")?);
            let flags = known_flags(LocationFlags::from_bits, flags, "flags")?;
            let assigned = link::assign_io_var_locations(shader, mode, flags)?;
            slots.write(assigned.slots);
            Ok(assigned.changed)
        })
    }
}

/// The driver locations of an interface.
#[repr(C)]
pub struct slk_linked_slots {
    /// How many there are for each vertex.
    pub slots: u32,
    /// How many there are for patch data, which is numbered apart.
    pub patch_slots: u32,
}

/// Gives each output of `producer` and input of `consumer` the number of slots below its own in
/// the union of both sides' slots. Blocks are split as by slk_assign_io_var_locations.
#[no_mangle]
pub unsafe extern "C" fn slk_assign_linked_io_var_locations(
    producer: *mut slk_shader,
    consumer: *mut slk_shader,
    counts: *mut slk_linked_slots,
    changed: *mut bool,
    error: *mut *mut slk_error,
) -> slk_result {
    // SAFETY: the header's contract.
    unsafe {
        run_on_pair(producer, consumer, changed, error, |producer, consumer| {
            let counts = output(counts, "counts")?;
            let assigned = link::assign_linked_io_var_locations(producer, consumer)?;
            counts.write(slk_linked_slots { slots: assigned.slots, patch_slots: assigned.patch_slots });
            Ok(assigned.changed)
        })
    }
}
