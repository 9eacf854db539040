//! Rewrites of a module's words that come before reading it, so that the reader and the writer
//! need know nothing of decoration groups, of sharing between entry points, or of specialization.
//!
//! If the vertex and the fragment entry point both call `f`, [`isolate()`] gives one of them a copy of `f`.

mod extract;
mod groups;
mod isolate;
mod reach;
mod sizes;
mod specialize;

pub(super) use extract::extract;
pub(super) use groups::flatten_groups;
pub(super) use isolate::isolate;
pub(super) use reach::Reach;
pub(super) use specialize::{has_constant, parse_value, specialize, would_specialize};
