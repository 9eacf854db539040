//! A summary of one shader, with the facts and the numbering of Gallium's `tgsi_shader_info`.

mod access;
mod code;
mod declare;
mod place;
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
    let mut scanner = Scanner::new(shader, need_texcoord);
    scanner.run().map_err(|error| error.within(format_args!("{} shader", shader.stage)))?;
    Ok(scanner.summary)
}

struct Scanner<'a> {
    shader: &'a Shader,
    need_texcoord: bool,
    summary: Summary,
    /// What is known of each input slot besides its entry in the summary.
    inputs: Vec<declare::SlotState>,
    /// Likewise for outputs.
    outputs: Vec<declare::SlotState>,
}

impl<'a> Scanner<'a> {
    fn new(shader: &'a Shader, need_texcoord: bool) -> Self {
        Self { shader, need_texcoord, summary: Summary::new(shader.stage), inputs: Vec::new(), outputs: Vec::new() }
    }

    fn run(&mut self) -> Result<()> {
        properties::fill(self.shader, &mut self.summary);
        resources::fill(self.shader, &mut self.summary);
        self.declare_variables()?;
        self.scan_code()?;
        self.finish_slots();
        Ok(())
    }
}
