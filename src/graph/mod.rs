//! Graph algorithms over typed handles, which know nothing of shaders.
//!
//! With the edges `root → a`, `a → b`, `a → c`, `b → d` and `c → d`, [`Edges::from`] of `a` is
//! `[b, c]`, and [`Dominators`] says that `a` dominates `d` and that `b` does not.

pub(crate) mod cut;
mod dominators;
mod edges;
mod sets;

pub(crate) use dominators::Dominators;
pub(crate) use edges::Edges;
pub(crate) use sets::Sets;
