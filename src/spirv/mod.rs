//! Reading, linking and writing SPIR-V 1.0 to 1.6, for Vulkan and OpenGL, in either byte order.
//!
//! Only the chosen entry points become IR. The writer starts from the original words, so all that
//! linking does not touch comes out as it went in.
//!
//! To link `a.vert.spv` and `a.frag.spv`, `module` indexes each, `edit` specializes it, and `read` makes a
//! shader of its entry point. The pipeline linker changes the two shaders, and `write` patches the modules.

mod binary;
mod edit;
mod entry;
mod evaluate;
mod fast_math;
mod flavor;
mod generated;
mod grammar;
mod mapping;
mod module;
mod operands;
mod operations;
mod read;
mod sample_shading;
mod unlinked;
mod write;

use crate::error::bail;
use crate::ir::{Shader, Stage};
use crate::link::{link_stages, LinkOptions, Packing, Report, Specialization, Target};
use crate::{limits, Error, Result};
use edit::Given;
use entry::Chosen;
use module::Module;
use read::Purpose;
use std::borrow::Cow;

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
        let (modules, report) = self.link(entries, options)?;
        let bytes = |words: &Vec<u32>| words.iter().flat_map(|word| word.to_ne_bytes()).collect();
        Ok(Linked { modules: modules.iter().map(bytes).collect(), report })
    }

    /// As [`link`], with the same bytes held in words.
    pub(crate) fn link(self, entries: &[Entry], options: &LinkOptions) -> Result<(Vec<Vec<u32>>, Report)> {
        if options.target.packing.contains(Packing::PAIR_16_BIT) {
            bail!(InvalidArgument, "SPIR-V cannot put two 16-bit values in one component");
        }
        let Self { inputs, mut modules } = self;
        let chosen = entry::choose_pipeline(inputs, &modules, entries)?;
        refuse_passthrough(inputs, &modules, &chosen)?;
        let specialized = specialize(inputs, &mut modules, &chosen, options)?;
        let isolated = chosen.iter().try_for_each(|one| {
            edit::isolate(&mut modules[one.module], one.entry).map_err(|error| error.within(inputs[one.module].name))
        });
        let mut stages = read_chosen(inputs, &modules, &chosen, Purpose::Linking)
            .map_err(|error| blame_sizes(inputs, &modules, &chosen, &specialized, error))?;
        let unreadable = stages
            .iter_mut()
            .zip(&chosen)
            .find_map(|((_, source), one)| source.obstacle.take().map(|error| error.within(inputs[one.module].name)));
        let obstacle = isolated.err().or(unreadable);

        // Whatever the target, SPIR-V has one set of locations.
        let mut options = Cow::Borrowed(options);
        if !options.target.packing.contains(Packing::SHARED_PATCH_NUMBERS) {
            options.to_mut().target.packing |= Packing::SHARED_PATCH_NUMBERS;
        }
        if obstacle.is_some() {
            options.to_mut().allow_mismatch = true;
        }
        let mut shaders: Vec<_> = stages.iter_mut().map(|stage| &mut stage.0).collect();
        let mut report = link_stages(&mut shaders, &options).map_err(|error| {
            let files: Vec<_> =
                chosen.iter().map(|one| format!("{} ({})", inputs[one.module].name, one.stage)).collect();
            error.within(files.join(", "))
        })?;

        let features = write::Features::of(&modules);
        let written = modules.iter().enumerate().map(|(index, module)| {
            let own = stages.iter_mut().zip(&chosen).filter(|(_, one)| one.module == index).map(|(stage, _)| stage);
            write::write(module, own, features).map_err(|error| error.within(inputs[index].name))
        });
        let cause = match obstacle.map_or_else(|| written.collect(), Err) {
            Ok(written) => return Ok((written, report)),
            Err(cause) => cause,
        };
        if options.report {
            unlinked::retract(&mut report, &cause);
        }
        let mut modules = parse(inputs)?;
        specialize(inputs, &mut modules, &chosen, &options)?;
        Ok((modules.into_iter().map(Module::into_words).collect(), report))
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
    Parsed::new(inputs)?.specialization(entries, stage, id, text)
}

fn parse(inputs: &[Input]) -> Result<Vec<Module>> {
    let mut modules = Vec::with_capacity(inputs.len());
    for input in inputs {
        modules.push(Module::parse(input.bytes).map_err(|error| error.within(input.name))?);
    }
    Ok(modules)
}

fn refuse_passthrough(inputs: &[Input], modules: &[Module], chosen: &[Chosen]) -> Result<()> {
    let passes_through = |one: &&Chosen| {
        one.stage == Stage::Geometry
            && modules[one.module].has_capability(generated::capability::GeometryShaderPassthroughNV)
    };
    let Some(name) = chosen.iter().find(passes_through).map(|one| inputs[one.module].name) else { return Ok(()) };
    bail!(Unsupported, "{name}: a passthrough geometry shader cannot be linked: its outputs are not declared")
}

/// Gives the constants their values, and says what that did to each module. Empty if none has a value.
fn specialize(
    inputs: &[Input],
    modules: &mut [Module],
    chosen: &[Chosen],
    options: &LinkOptions,
) -> Result<Vec<Vec<Given>>> {
    if !options.freeze_specializations && options.specializations.is_empty() {
        return Ok(Vec::new());
    }
    let specialize = |(index, module): (usize, &mut Module)| {
        let own: Vec<_> = chosen.iter().filter(|one| one.module == index).map(|one| (one.entry, one.stage)).collect();
        edit::specialize(module, &own, options).map_err(|error| error.within(inputs[index].name))
    };
    modules.iter_mut().enumerate().map(specialize).collect()
}

/// Names the constants that set sizes, if a module could be read only before they had values.
#[cold]
fn blame_sizes(
    inputs: &[Input],
    modules: &[Module],
    chosen: &[Chosen],
    specialized: &[Vec<Given>],
    error: Error,
) -> Error {
    let reads = |module: &Module, one: &Chosen| read::read(module, one.entry, one.stage, Purpose::Linking).is_ok();
    let constants = || {
        let failed = chosen.iter().find(|one| !reads(&modules[one.module], one))?;
        let constants = edit::describe_sizes(&modules[failed.module], specialized.get(failed.module)?)?;
        reads(&Module::parse(inputs[failed.module].bytes).ok()?, failed).then_some(constants)
    };
    match constants() {
        Some(constants) => Error::new(error.kind(), format!("{error}, with {constants}")),
        None => error,
    }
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
    if modules.iter().any(flavor::uses_descriptor_heap) {
        stages.iter_mut().for_each(|(shader, _)| read::make_resources_foreign(shader));
    }
    Ok(stages)
}
