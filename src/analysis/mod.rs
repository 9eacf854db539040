//! Facts about one shader, worked out without changing it.
//!
//! For `out vec2 uv; uv = vec2(a * 2.0, 1.0);` the [`interface`] has two *ports*, `uv.x` and `uv.y`, and
//! [`accesses`] finds the store to both. The [`flow`] graph says that `uv.x` depends on `a`, and its
//! [`terms`] that it is `a * 2.0` and that `uv.y` is a constant.

pub(crate) mod accesses;
pub(crate) mod flow;
pub(crate) mod interface;
pub(crate) mod sampling;
pub(crate) mod terms;
