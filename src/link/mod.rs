//! Passes over two or more stages. [`link_pipeline`] does all that the others do, in one call.

mod options;
mod order;
mod pipeline;
mod report;
mod single;
mod target;

pub use options::{LinkOptions, ResourceId, Specialization, Visibility};
pub use pipeline::link_pipeline;
pub use report::{Boundary, Fate, Place, Report, Slot, StageReport, Unused, Varying};
pub use single::{compact_varyings, link_opt_varyings, remove_unused_io_vars, remove_unused_varyings, UsedSlots};
pub use target::{Packing, Target};
