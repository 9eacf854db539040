//! The *boundary* between a producer and its consumer, and the edits that every linker pass makes to it.
//!
//! If the producer has `out vec2 uv` and the consumer reads only `uv.y`, the boundary has two *lanes*,
//! one for each scalar, and each pairs an output port with an input port. A pass says which lanes are
//! needed, here the second. A [`Layout`] then gives that one its place, and rewrites both stages.

mod address;
mod class;
mod constraints;
mod costs;
mod exports;
mod grid;
mod grow;
mod lanes;
mod layout;
mod mismatch;
mod names;
mod order;
mod pair;
mod semantics;
mod stage;
pub(crate) mod substitute;
mod target;

pub(crate) use address::{replace_reads, store_scalars, PortAddress, ReadPoint, Substitute};
pub(crate) use class::{Class, Rate};
pub(crate) use constraints::Constraints;
pub use costs::Costs;
pub(crate) use costs::Work;
pub(crate) use exports::{exported, final_exports, Exported};
pub(crate) use grid::{Grid, Occupant};
pub(crate) use grow::NewLanes;
pub(crate) use lanes::{Lane, LaneId, Lanes, Need, Outcome, Tolerance};
pub(crate) use layout::{Assignment, Layout, Shapes};
pub(crate) use mismatch::check_match;
pub(crate) use names::{check_located, describe_port, part_name, stem, swizzled_name};
pub(crate) use order::check_adjacent;
pub(crate) use pair::{Pair, Sides, SIDES};
pub(crate) use semantics::{stated_or_in_name, Semantic};
pub(crate) use stage::{Analysis, Edit, LinkStage};
pub use target::{Packing, Target};
