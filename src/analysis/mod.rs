//! Facts about a shader that passes share.

pub(crate) mod calls;
pub(crate) mod cfg;
pub(crate) mod masks;
pub(crate) mod part;
pub(crate) mod path;
pub(crate) mod slots;
