//! A summary of one shader, with the facts and the numbering of Gallium's `tgsi_shader_info`.
//!
//! For a fragment shader that reads `uv.x` of `centroid in vec2 uv`, `declare` notes what sits at the
//! driver slot, `code` finds the load, and `access` records component x and the centroid barycentrics.

mod access;
mod code;
mod declare;
mod properties;
mod render;
mod resources;
mod summary;
mod tgsi;

#[cfg(feature = "ffi")]
pub(crate) use summary::highest;
pub use summary::{Barycentrics, Bindless, Declared, InputSlot, OutputSlot, Reads, Summary, Uses, Writes};
pub use tgsi::{Interpolate, InterpolateAt, Property, Semantic};

use crate::ir::Shader;
use crate::Result;

/// Summarizes the shader's declarations and the code that its entry point can reach.
///
/// Without `need_texcoord`, texture and point coordinates take the first nine generic indices.
///
/// # Errors
///
/// An input or output lacks a location or a driver location, or is laid out in scalars.
pub fn scan_shader(shader: &Shader, need_texcoord: bool) -> Result<Summary> {
    shader.verify_unless_sealed()?;
    let summary = Summary::new(shader.stage);
    let mut scanner = Scanner { shader, need_texcoord, summary, inputs: Vec::new(), outputs: Vec::new() };
    scanner.run().map_err(|error| error.within(format_args!("{} shader", shader.stage)))?;
    Ok(scanner.summary)
}

struct Scanner<'a> {
    shader: &'a Shader,
    need_texcoord: bool,
    summary: Summary,
    /// By driver slot, as are the outputs.
    inputs: Vec<declare::SlotState>,
    outputs: Vec<declare::SlotState>,
}

impl Scanner<'_> {
    fn run(&mut self) -> Result<()> {
        properties::fill(self.shader, &mut self.summary);
        resources::fill(self.shader, &mut self.summary);
        self.declare_variables()?;
        self.scan_code()?;
        self.finish_inputs();
        self.finish_outputs();
        Ok(())
    }
}
