//! Moving computation across a boundary, so that less has to travel.
//!
//! No move changes an interface. A new value takes over the lane of one that it replaces, and the
//! lanes left over are then dead.

mod affine;
mod choose;
mod cut;
mod emit;
mod forward;
mod hoist;
mod loads;
mod movable;
mod rebuild;
mod routes;
mod sensitive;
mod sight;
mod taps;

pub(super) use forward::move_forwards;
pub(super) use hoist::move_backwards;
pub(super) use sensitive::{harmless_blends, mark_sensitive};
