//! Links the stages of a graphics pipeline and lowers their variables and I/O.
//!
//! Shaders are held in the [`ir`]. [`link`] works on two or more stages, [`lower`] on one, and
//! [`scan`] summarises one. With the `spirv` feature, `spirv::link` does it all on SPIR-V modules.

// Hardware floating point obeys the calling thread's traps and rounding mode. Use `ir::number`.
#![cfg_attr(not(test), deny(clippy::float_arithmetic, clippy::disallowed_types))]

#[macro_use]
mod macros;

mod analysis;
mod arena;
mod error;
#[cfg(feature = "ffi")]
mod ffi;
mod graph;
mod hash;
pub mod ir;
mod json;
pub mod limits;
pub mod link;
pub mod lower;
mod opt;
pub mod passes;
mod plain;
pub mod scan;
#[cfg(feature = "spirv")]
pub mod spirv;

pub use error::{Error, ErrorKind, Result};
#[cfg(all(fuzzing, feature = "ffi"))]
pub use ffi::fuzz::fuzz_structs;
