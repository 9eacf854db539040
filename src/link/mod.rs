//! Passes over two or more stages. [`link_pipeline`] does all that the others do, in one call.

mod builtins;
mod declaration;
mod explain;
mod exports;
mod lanes;
mod layout;
mod locations;
mod matching;
mod mediump;
mod mismatch;
mod motion;
mod names;
mod needs;
mod options;
mod order;
mod pair;
mod pins;
mod pipeline;
mod precision;
mod propagate;
mod reads;
mod report;
mod single;
mod stage;
mod target;
mod unused;
mod xfb;

pub use locations::{assign_io_var_locations, assign_linked_io_var_locations, Assigned, LocationFlags};
pub use matching::{match_varyings, Capture, CaptureMode, GlslVersion, MatchOptions, Matched, XfbLimits};
pub use mediump::mediump_varyings;
pub use options::{LinkOptions, ResourceId, Specialization, Visibility};
pub use pipeline::link_pipeline;
#[cfg(feature = "spirv")]
pub(crate) use pipeline::link_stages;
pub use precision::link_varying_precision;
pub use report::{Boundary, Fate, Place, Report, Slot, StageReport, Unused, Varying};
pub use single::{compact_varyings, link_opt_varyings};
pub use target::{Packing, Target};
pub use unused::{remove_unused_io_vars, remove_unused_varyings, UsedSlots};
pub use xfb::link_xfb_varyings;
