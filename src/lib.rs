//! Links the stages of a graphics pipeline and lowers their variables and I/O.
//!
//! Shaders are held in the [`ir`]. [`link`] works on two or more stages, [`lower`] on one, and
//! [`scan`] summarises one. With the `spirv` feature, one call does it all on SPIR-V:
//!
//! ```
//! # #[cfg(feature = "spirv")] {
//! use stagelink::ir::Stage;
//! use stagelink::link::{LinkOptions, PolygonMode, Topology};
//! use stagelink::spirv::{link_stages, StageInput};
//!
//! # let words = |bytes: &[u8]| bytes.chunks(4).map(|word| u32::from_le_bytes(word.try_into().unwrap())).collect();
//! # let vertex: Vec<u32> = words(include_bytes!("../examples/basic/basic.vert.spv"));
//! # let fragment: Vec<u32> = words(include_bytes!("../examples/basic/basic.frag.spv"));
//! let stages = [StageInput::new(Stage::Vertex, &vertex), StageInput::new(Stage::Fragment, &fragment).entry("main")];
//! let options = LinkOptions::builder().topology(Topology::Triangles).polygon_mode(PolygonMode::Fill).build();
//! let linked = link_stages(&stages, &options)?;
//! assert!(linked.stages[0].changed && linked.stages[0].words.len() < vertex.len());
//! print!("{}", linked.report);
//! # }
//! # Ok::<(), stagelink::Error>(())
//! ```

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
