//! Facts about a shader that passes share.

pub(crate) mod accesses;
pub(crate) mod calls;
pub(crate) mod cfg;
pub(crate) mod flow;
pub(crate) mod interface;
pub(crate) mod lowered;
pub(crate) mod masks;
pub(crate) mod part;
pub(crate) mod path;
pub(crate) mod sampling;
pub(crate) mod sets;
pub(crate) mod slots;
pub(crate) mod terms;
