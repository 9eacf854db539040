//! Small rewrites of one shader that passes share.

pub(crate) mod initializers;
mod regroup;
pub(crate) mod split_copies;
pub(crate) mod tidy;
