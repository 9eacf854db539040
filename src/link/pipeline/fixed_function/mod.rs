//! What the fixed functions around the shaders supply, and what they ignore.
//!
//! With a vertex format of `rg`, `uv.w` is 1 ([`attributes`]). With no attachment at location 1, nothing
//! reads that colour ([`attachments`]), and with filled triangles nothing reads the point size
//! ([`rasterizer`]). Liveness then starts without those outputs, so all that only fed them dies.

mod attachments;
mod attributes;
mod rasterizer;

use super::state::Pipeline;
use crate::ir::Stage;

/// Applies the state at the two ends of the pipeline, before values are followed through it.
pub(super) fn apply_at_ends(pipeline: &mut Pipeline) {
    let state = &pipeline.options.state;
    for stage in pipeline.stages.iter_mut().filter(|stage| !stage.is_kept) {
        match stage.shader().stage {
            Stage::Vertex => attributes::fold_missing(stage, state),
            Stage::Fragment => attachments::ignore_unwritten(stage, state),
            _ => {}
        }
    }
}

pub(super) use rasterizer::{ignore_builtins, remove_builtins};
