//! Reading, linking and writing SPIR-V 1.0 to 1.6, for Vulkan and OpenGL, in either byte order.
//!
//! Only the chosen entry points become IR. The writer starts from the original words, so all that
//! linking does not touch comes out as it went in.
//!
//! To link `a.vert.spv` and `a.frag.spv`, `module` indexes each, `edit` specializes it, and `read` makes a
//! shader of its entry point. The pipeline linker changes the two shaders, and `write` patches the modules.

mod binary;
mod bystanders;
mod edit;
mod entry;
mod evaluate;
mod fast_math;
mod flavor;
mod generated;
mod grammar;
mod loaded;
mod mapping;
mod module;
mod operands;
mod operations;
mod prepared;
mod read;
mod sample_shading;
mod stages;
mod unlinked;
mod write;

#[cfg(feature = "ffi")]
pub(crate) use prepared::link_prepared_with;
pub use prepared::{link_prepared_stages, PreparedStage};
pub use stages::{link_stages, link_stages_with, LinkedStage, LinkedStages, SpecializationEntry, StageInput};

use crate::error::bail;
use crate::ir::{Shader, Stage};
use crate::link::{LinkOptions, Report, Specialization, Target};
use crate::{limits, Result};
use entry::Chosen;
use loaded::{Loaded, Output};
use module::Module;
use read::Purpose;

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
///
/// If the result cannot be written as SPIR-V, the modules come back specialized but not linked, and the
/// report has a warning.
pub fn link(inputs: &[Input], entries: &[Entry], options: &LinkOptions) -> Result<Linked> {
    Parsed::new(inputs)?.link_bytes(entries, options)
}

/// Inputs whose framing has been checked. Public only for the command, and may change in any version.
#[doc(hidden)]
pub struct Parsed<'a> {
    inputs: &'a [Input<'a>],
    modules: Vec<Module>,
}

impl<'a> Parsed<'a> {
    pub fn new(inputs: &'a [Input<'a>]) -> Result<Self> {
        Ok(Self { inputs, modules: parse(inputs)? })
    }

    /// As [`target`].
    pub fn target(&self) -> Target {
        if self.modules.iter().any(flavor::is_opengl) {
            Target::opengl()
        } else {
            Target::vulkan()
        }
    }

    /// As [`parse_specialization`].
    pub fn specialization(&self, entries: &[Entry], stage: Stage, id: u32, text: &str) -> Result<Specialization> {
        let Self { inputs, modules } = self;
        let Some(one) = entry::choose(inputs, modules, entries)?.into_iter().find(|one| one.stage == stage) else {
            bail!(InvalidArgument, "there is no {stage} shader to specialize");
        };
        let bits = edit::parse_value(&modules[one.module], one.entry, id, text);
        Ok(Specialization { stage, id, bits: bits.map_err(|error| error.within(inputs[one.module].name))? })
    }

    /// As [`link`].
    pub fn link_bytes(self, entries: &[Entry], options: &LinkOptions) -> Result<Linked> {
        let inputs = self.inputs;
        let (outputs, report) = self.link(entries, options)?;
        let bytes = |(output, input): (Output, &Input)| {
            output.map_or_else(|| input.bytes.to_vec(), |words| binary::to_bytes(&words))
        };
        Ok(Linked { modules: outputs.into_iter().zip(inputs).map(bytes).collect(), report })
    }

    /// As [`link`], with words for the modules that changed.
    pub(crate) fn link(self, entries: &[Entry], options: &LinkOptions) -> Result<(Vec<Output>, Report)> {
        let Self { inputs, modules } = self;
        let chosen = entry::choose_pipeline(inputs, &modules, entries)?;
        let (mut loaded, mut shaders) = (Vec::with_capacity(inputs.len()), Vec::with_capacity(chosen.len()));
        let mut others = Vec::new();
        for ((input, module), own) in inputs.iter().zip(modules).zip(by_module(&chosen)) {
            if options.report {
                others.extend(bystanders::of(input.name, &module, own));
            }
            let (one, own) = Loaded::new(input.name, module, own, options)?;
            loaded.push(one);
            shaders.extend(own);
        }
        let (outputs, mut report) = loaded::link(&loaded.iter().collect::<Vec<_>>(), &mut shaders, &[], options)?;
        bystanders::warn(&others, &mut report);
        Ok((outputs, report))
    }
}

/// Each module has at least one.
fn by_module(chosen: &[Chosen]) -> impl Iterator<Item = &[Chosen]> {
    chosen.chunk_by(|a, b| a.module == b.module)
}

/// One shader for each chosen entry point, compute shaders included, in the order of the inputs.
pub fn read(inputs: &[Input], entries: &[Entry]) -> Result<Vec<Shader>> {
    let modules = parse(inputs)?;
    let chosen = entry::choose(inputs, &modules, entries)?;
    limits::check("the number of entry points to read", chosen.len(), limits::ENTRY_POINTS)?;
    let mut shaders = Vec::with_capacity(chosen.len());
    for ((input, module), own) in inputs.iter().zip(&modules).zip(by_module(&chosen)) {
        let stages = loaded::read_chosen(module, own, Purpose::Keeping).map_err(|error| error.within(input.name))?;
        shaders.extend(stages.into_iter().map(|(shader, _)| shader));
    }
    if modules.iter().any(flavor::uses_descriptor_heap) {
        shaders.iter_mut().for_each(read::make_resources_foreign);
    }
    Ok(shaders)
}

/// [`Target::opengl`] if a module uses something that only OpenGL has, else [`Target::vulkan`].
pub fn target(inputs: &[Input]) -> Result<Target> {
    Ok(Parsed::new(inputs)?.target())
}

/// Reads `text` as a value for a stage's specialization constant, by the constant's own type.
pub fn parse_specialization(
    inputs: &[Input],
    entries: &[Entry],
    stage: Stage,
    id: u32,
    text: &str,
) -> Result<Specialization> {
    Parsed::new(inputs)?.specialization(entries, stage, id, text)
}

fn parse(inputs: &[Input]) -> Result<Vec<Module>> {
    let mut modules = Vec::with_capacity(inputs.len());
    for input in inputs {
        modules.push(Module::parse(input.bytes).map_err(|error| error.within(input.name))?);
    }
    Ok(modules)
}
