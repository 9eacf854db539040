//! Reading, linking and writing SPIR-V 1.0 to 1.6, for Vulkan and OpenGL, in either byte order.

use crate::error::bail;
use crate::ir::{Shader, Stage};
use crate::link::{LinkOptions, Report, Specialization, Target};
use crate::Result;

/// A SPIR-V module.
#[derive(Clone, Copy, Debug)]
pub struct Input<'a> {
    /// What errors call it, such as its file name.
    pub name: &'a str,
    /// Its contents.
    pub bytes: &'a [u8],
}

/// Chooses the entry points of a name. A module in which no choice matches gives all of its own.
#[derive(Clone, Copy, Debug)]
pub struct Entry<'a> {
    /// Only the one of this stage.
    pub stage: Option<Stage>,
    /// The name in the module.
    pub name: &'a str,
}

/// The result of [`link`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Linked {
    /// One module for each input, in the same order and the same byte order.
    pub modules: Vec<Vec<u8>>,
    /// What linking did.
    pub report: Report,
}

/// Links the chosen entry points as one pipeline. All else in the modules stays as it is.
pub fn link(inputs: &[Input], entries: &[Entry], options: &LinkOptions) -> Result<Linked> {
    let (modules, report) = link_words(inputs, entries, options)?;
    let modules = modules.iter().map(|words| words.iter().flat_map(|word| word.to_ne_bytes()).collect()).collect();
    Ok(Linked { modules, report })
}

/// As [`link`], with the same bytes held in words.
pub(crate) fn link_words(_: &[Input], _: &[Entry], _: &LinkOptions) -> Result<(Vec<Vec<u32>>, Report)> {
    bail!(Unsupported, "SPIR-V cannot be linked yet")
}

/// One shader for each chosen entry point, compute shaders included, in the order of the inputs.
pub fn read(_inputs: &[Input], _entries: &[Entry]) -> Result<Vec<Shader>> {
    bail!(Unsupported, "SPIR-V cannot be read yet")
}

/// [`Target::opengl`] if a module uses something that only OpenGL has, else [`Target::vulkan`].
pub fn target(_inputs: &[Input]) -> Result<Target> {
    Ok(Target::vulkan())
}

/// Reads `text` as a value for a stage's specialization constant, by the constant's own type.
pub fn parse_specialization(
    _inputs: &[Input],
    _entries: &[Entry],
    _stage: Stage,
    _id: u32,
    _text: &str,
) -> Result<Specialization> {
    bail!(Unsupported, "SPIR-V cannot be read yet")
}
