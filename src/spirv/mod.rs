//! Reading, linking and writing SPIR-V 1.0 to 1.6, for Vulkan and OpenGL, in either byte order.
//!
//! Only the chosen entry points become IR. The writer starts from the original words, so all that
//! linking does not touch comes out as it went in.

mod binary;
mod edit;
mod entry;
mod evaluate;
mod flavor;
mod generated;
mod grammar;
mod mapping;
mod module;
mod operands;
mod read;
mod sample_shading;
mod write;

use crate::error::bail;
use crate::ir::{Shader, Stage};
use crate::link::{link_stages, LinkOptions, Packing, Report, Specialization, Target};
use crate::{limits, Result};
use entry::Chosen;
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
pub fn link(inputs: &[Input], entries: &[Entry], options: &LinkOptions) -> Result<Linked> {
    let (modules, report) = Parsed::new(inputs)?.link(entries, options)?;
    let modules = modules.iter().map(|words| words.iter().flat_map(|word| word.to_ne_bytes()).collect()).collect();
    Ok(Linked { modules, report })
}

/// Inputs whose framing has been checked.
pub(crate) struct Parsed<'a> {
    inputs: &'a [Input<'a>],
    modules: Vec<Module>,
}

impl<'a> Parsed<'a> {
    pub(crate) fn new(inputs: &'a [Input<'a>]) -> Result<Self> {
        Ok(Self { inputs, modules: parse(inputs)? })
    }

    /// As [`target`].
    pub(crate) fn target(&self) -> Target {
        if self.modules.iter().any(flavor::is_opengl) {
            Target::opengl()
        } else {
            Target::vulkan()
        }
    }

    /// As [`link`], with the same bytes held in words.
    pub(crate) fn link(self, entries: &[Entry], options: &LinkOptions) -> Result<(Vec<Vec<u32>>, Report)> {
        if options.target.packing.contains(Packing::PAIR_16_BIT) {
            bail!(InvalidArgument, "SPIR-V cannot put two 16-bit values in one component");
        }
        let Self { inputs, mut modules } = self;
        let chosen = entry::choose_pipeline(inputs, &modules, entries)?;
        for (index, module) in modules.iter_mut().enumerate() {
            let own = chosen.iter().filter(|one| one.module == index);
            prepare(module, own, options).map_err(|error| error.within(inputs[index].name))?;
        }
        let mut stages = read_chosen(inputs, &modules, &chosen, Purpose::Linking)?;
        let mut shaders: Vec<_> = stages.iter_mut().map(|stage| &mut stage.0).collect();
        let report = link_stages(&mut shaders, options).map_err(|error| {
            let files: Vec<_> =
                chosen.iter().map(|one| format!("{} ({})", inputs[one.module].name, one.stage)).collect();
            error.within(files.join(", "))
        })?;
        let features = write::Features::of(&modules);
        let written = modules.iter().enumerate().map(|(index, module)| {
            let own = stages.iter_mut().zip(&chosen).filter(|(_, one)| one.module == index).map(|(stage, _)| stage);
            write::write(module, own, features).map_err(|error| error.within(inputs[index].name))
        });
        Ok((written.collect::<Result<_>>()?, report))
    }
}

/// One shader for each chosen entry point, compute shaders included, in the order of the inputs.
pub fn read(inputs: &[Input], entries: &[Entry]) -> Result<Vec<Shader>> {
    let modules = parse(inputs)?;
    let chosen = entry::choose(inputs, &modules, entries)?;
    Ok(read_chosen(inputs, &modules, &chosen, Purpose::Keeping)?.into_iter().map(|(shader, _)| shader).collect())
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
    let modules = parse(inputs)?;
    let Some(one) = entry::choose(inputs, &modules, entries)?.into_iter().find(|one| one.stage == stage) else {
        bail!(InvalidArgument, "there is no {stage} shader to specialize");
    };
    let bits = edit::parse_value(&modules[one.module], one.entry, id, text);
    Ok(Specialization { stage, id, bits: bits.map_err(|error| error.within(inputs[one.module].name))? })
}

fn parse(inputs: &[Input]) -> Result<Vec<Module>> {
    let mut modules = Vec::with_capacity(inputs.len());
    for input in inputs {
        modules.push(Module::parse(input.bytes).map_err(|error| error.within(input.name))?);
    }
    Ok(modules)
}

/// Makes the chosen entry points of a module ready to be changed.
fn prepare<'a>(
    module: &mut Module,
    mut chosen: impl Iterator<Item = &'a Chosen> + Clone,
    options: &LinkOptions,
) -> Result<()> {
    if chosen.clone().any(|one| one.stage == Stage::Geometry)
        && module.has_capability(generated::capability::GeometryShaderPassthroughNV)
    {
        bail!(Unsupported, "a passthrough geometry shader cannot be linked: its outputs are not declared");
    }
    if options.freeze_specializations || !options.specializations.is_empty() {
        let stages: Vec<_> = chosen.clone().map(|one| (one.entry, one.stage)).collect();
        edit::specialize(module, &stages, options)?;
    }
    chosen.try_for_each(|one| edit::isolate(module, one.entry))
}

fn read_chosen(
    inputs: &[Input],
    modules: &[Module],
    chosen: &[Chosen],
    purpose: Purpose,
) -> Result<Vec<(Shader, read::Source)>> {
    limits::check("the number of entry points to read", chosen.len(), limits::ENTRY_POINTS)?;
    let mut stages = Vec::with_capacity(chosen.len());
    // Entry points may share their code, so a module's size does not bound their sum.
    let mut instructions = 0;
    for (index, one) in chosen.iter().enumerate() {
        if index > 0 && chosen[index - 1].module != one.module {
            instructions = 0;
        }
        let stage = read::read(&modules[one.module], one.entry, one.stage, purpose);
        let stage = stage.and_then(|stage| {
            instructions += stage.0.value_bound();
            limits::check("the number of instructions in its entry points", instructions, limits::INSTRUCTIONS)?;
            Ok(stage)
        });
        stages.push(stage.map_err(|error| error.within(inputs[one.module].name))?);
    }
    Ok(stages)
}
