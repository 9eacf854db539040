//! Passes over two or more stages. [`link_pipeline`] does all that the others do, in one call.
//!
//! | Folder | Job |
//! |---|---|
//! | `pipeline` | The pipeline linker, in seven steps |
//! | `single` | The passes that mirror Mesa's, each usable alone |
//! | `matching` | OpenGL's matching by name |
//! | `boundary` | What all three are built from; it knows none of them |
//!
//! ```
//! use stagelink::{ir::Shader, link};
//!
//! let text = "stagelink 1
//!     shader vertex
//!     out @unread: f32 location=0
//!     function @main {
//!       store @unread, 1.0
//!       return
//!     }
//!     shader fragment
//!     function @main {
//!       return
//!     }";
//! let [mut vertex, mut fragment] = Shader::parse_all(text)?.try_into().unwrap();
//! let report = link::link_pipeline(&mut [&mut vertex, &mut fragment], &Default::default())?;
//! assert_eq!(report.boundaries[0].varyings[0].fate, link::Fate::Removed);
//! # Ok::<(), stagelink::Error>(())
//! ```

mod boundary;
mod matching;
mod pipeline;
mod single;

#[cfg(feature = "spirv")]
pub(crate) use boundary::Analysis;
pub use boundary::{Costs, Packing, Target};
pub use matching::{match_varyings, Capture, CaptureMode, GlslVersion, MatchOptions, Matched, XfbLimits};
pub use pipeline::draw_state::*;
pub use pipeline::report::{Boundary, Fate, Place, Report, Slot, StageReport, Unused, Varying};
pub use pipeline::{
    link_pipeline, link_prepared_shaders, options::*, settings, LinkOptionsBuilder, LinkedShaders, PreparedShader,
};
pub use single::*;
#[cfg(feature = "spirv")]
pub(crate) use {boundary::check_adjacent, pipeline::link_stages};
