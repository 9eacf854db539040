//! The prices by which code is placed.

use super::call::{call, slk_error, slk_result};
use super::growable::{growable, read_sized, write_sized};
use crate::error::{bail, Result};
use crate::link::Costs;

/// The prices by which code is placed in one stage or another. Start from slk_costs_preset.
///
/// Each is for one scalar in one invocation. Only their ratios matter, and the presets take an addition as 10.
#[repr(C)]
pub struct slk_costs {
    /// sizeof(slk_costs)
    pub size: u32,
    /// An addition, a multiplication, a comparison or another simple operation.
    pub arithmetic: u32,
    /// A multiplication that only feeds additions, which hardware may do in the same step.
    pub fused_multiply: u32,
    /// A division of floats.
    pub division: u32,
    /// A root, a power, a sine, a division of integers and the like.
    pub expensive: u32,
    /// A texture sample, or an access of an image or a storage buffer.
    pub memory_access: u32,
    /// How many times dearer an operation on doubles is.
    pub double_factor: u32,
    /// The percentage of its price that is paid for an operation on uniform floats. It is 0 if the
    /// driver does those once for a whole draw.
    pub uniform_float_percent: u32,
    /// The same for integers and booleans.
    pub uniform_integer_percent: u32,
    /// A load of a uniform.
    pub uniform_load: u32,
    /// Reading a uniform buffer at all.
    pub buffer: u32,
    /// An input component that is interpolated.
    pub interpolated_component: u32,
    /// Any other input component.
    pub flat_component: u32,
    /// What is added for each component by which a boundary grows, such as for the register that holds it.
    pub added_component: u32,
    /// What moving code must gain in a stage that has branches, since its driver may then flatten
    /// one that it did not.
    pub branch_risk: u32,
    /// A saturation or an export, once the arithmetic that did it in the same step has moved away.
    pub lone_sequel: u32,
    /// A slot, to the stage that reads it.
    pub slot: u32,
    /// A slot, to the stage that writes it.
    pub exported_slot: u32,
    /// How many times a stage runs for each run of the stage before it.
    pub pixels_per_vertex: u32,
}
growable!(slk_costs, first ended with pixels_per_vertex);

/// Builds a struct from the prices of another.
macro_rules! with_prices {
    ($to:ident { $($field:ident: $value:expr)? } from $from:expr) => {
        with_prices!($to { $($field: $value)? } from $from, arithmetic fused_multiply division expensive memory_access double_factor uniform_float_percent uniform_integer_percent uniform_load buffer interpolated_component flat_component added_component branch_risk lone_sequel slot exported_slot pixels_per_vertex)
    };
    ($to:ident { $($field:ident: $value:expr)? } from $from:expr, $($name:ident)*) => {
        $to { $($field: $value,)? $($name: $from.$name),* }
    };
}

/// The least work for a desktop GPU.
pub const SLK_COSTS_DESKTOP: u32 = 0;
/// The fewest slots, at up to 64 operations for each.
pub const SLK_COSTS_SLOTS: u32 = 1;

/// Fills in costs, whose size must be set, from an SLK_COSTS preset.
#[no_mangle]
pub unsafe extern "C" fn slk_costs_preset(
    preset: u32,
    costs: *mut slk_costs,
    error: *mut *mut slk_error,
) -> slk_result {
    // SAFETY: the header's contract.
    unsafe {
        call(error, || {
            let preset = match preset {
                SLK_COSTS_DESKTOP => Costs::desktop(),
                SLK_COSTS_SLOTS => Costs::slots(),
                _ => bail!(InvalidArgument, "preset has the unknown value {preset}"),
            };
            write_sized(costs, "costs", with_prices!(slk_costs { size: size_of::<slk_costs>() as u32 } from preset))
        })
    }
}

/// The costs. `costs` is null or readable for its size.
pub(super) unsafe fn import_costs(costs: *const slk_costs) -> Result<Costs> {
    if costs.is_null() {
        return Ok(Costs::default());
    }
    // SAFETY: passed on from the caller.
    let costs = unsafe { read_sized(costs, "costs") }?;
    Ok(with_prices!(Costs {} from costs))
}
