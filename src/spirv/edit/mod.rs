//! Rewrites of a module's words that come before reading it, so that the reader and the writer
//! need know nothing of decoration groups, of sharing between entry points, or of specialization.

mod groups;
mod isolate;
mod reach;
mod sizes;
mod specialize;

pub(super) use groups::flatten_groups;
pub(super) use isolate::isolate;
pub(super) use specialize::{parse_value, specialize, Specialized};
