//! The passes that mirror Mesa's, each usable alone.
//!
//! A driver that calls `nir_remove_unused_varyings` and then `nir_compact_varyings` on a pair of stages
//! calls [`remove_unused_varyings`] and then [`compact_varyings`].

mod compact;
mod constants;
mod declaration;
mod locations;
mod mediump;
mod precision;
mod step;
mod unused;
mod xfb;

pub use compact::compact_varyings;
pub use constants::link_opt_varyings;
pub use locations::{assign_io_var_locations, assign_linked_io_var_locations, Assigned, LocationFlags};
pub use mediump::mediump_varyings;
pub use precision::link_varying_precision;
pub use unused::{remove_unused_io_vars, remove_unused_varyings, UsedSlots};
pub use xfb::link_xfb_varyings;
