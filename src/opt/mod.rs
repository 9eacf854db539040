//! Small rewrites of one shader that passes share.

pub(crate) mod initializers;
mod regroup;
pub(crate) mod specialize;
pub(crate) mod split_copies;
pub(crate) mod sweep;
pub(crate) mod tidy;
pub(crate) mod unused;
