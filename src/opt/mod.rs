//! Small rewrites of one shader that passes share.
//!
//! A pass may leave `%b = extract (construct %x, %y) [1]` behind. [`tidy`] then makes the uses of `%b`
//! read `%y`, and removes both instructions.

pub(crate) mod initializers;
mod regroup;
pub(crate) mod specialize;
pub(crate) mod split_copies;
pub(crate) mod sweep;
pub(crate) mod tidy;
pub(crate) mod unused;
pub(crate) mod values;
