//! Linking a whole pipeline.

use super::{LinkOptions, Report};
use crate::ir::Shader;
use crate::Result;

/// Links the stages of one pipeline, given in any order.
pub fn link_pipeline(shaders: &mut [&mut Shader], options: &LinkOptions) -> Result<Report> {
    let _ = (shaders, options);
    Ok(Report::default())
}
