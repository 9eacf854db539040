//! Modules whose chosen entry points have been read, and linking those as one pipeline.

use super::entry::Chosen;
use super::generated::capability;
use super::module::Module;
use super::read::{self, Purpose, Source};
use super::{edit, flavor, unlinked, write};
use crate::error::bail;
use crate::hash::FastMap;
use crate::ir::slots::leaves;
use crate::ir::{Mode, Shader, Stage};
use crate::link::{link_stages, Analysis, LinkOptions, MatchBy, Packing, Report};
use crate::{limits, Error, Result};
use std::borrow::Cow;

/// A module as linking needs it: specialized, and with nothing shared between its entry points.
pub(super) struct Loaded {
    name: String,
    module: Module,
    /// The module before its entry points got their own copies, if any did.
    shared: Option<Module>,
    is_specialized: bool,
    /// For each chosen entry point.
    sources: Vec<(Chosen, Source)>,
    /// Why no link of it may be written.
    obstacle: Option<Error>,
}

impl Loaded {
    /// Also gives the shader of each chosen entry point. Of the options, only specialization counts.
    pub(super) fn new(
        name: &str,
        module: Module,
        chosen: &[Chosen],
        options: &LinkOptions,
    ) -> Result<(Self, Vec<Shader>)> {
        Self::load(name, module, chosen, options).map_err(|error| error.within(name))
    }

    fn load(name: &str, mut module: Module, chosen: &[Chosen], options: &LinkOptions) -> Result<(Self, Vec<Shader>)> {
        let has_geometry = chosen.iter().any(|one| one.stage == Stage::Geometry);
        if has_geometry && module.has_capability(capability::GeometryShaderPassthroughNV) {
            bail!(Unsupported, "a passthrough geometry shader cannot be linked: its outputs are not declared");
        }
        let specialized = edit::specialize(&mut module, chosen, options)?;
        let mut shared = None;
        let isolated = chosen
            .iter()
            .try_for_each(|one| edit::isolate(&mut module, one.entry).map(|before| shared = shared.take().or(before)));
        let stages = read_chosen(&module, chosen, Purpose::Linking).map_err(|error| {
            // A size may have been readable only before it had its value.
            let reads = |before: &Module| read_chosen(before, chosen, Purpose::Linking).is_ok();
            match specialized.as_ref().filter(|it| reads(&it.before)).and_then(|it| it.describe_sizes(&module)) {
                Some(constants) => Error::new(error.kind(), format!("{error}, with {constants}")),
                None => error,
            }
        })?;
        if let Some((specialized, constants)) =
            specialized.as_ref().and_then(|it| Some((it, it.describe_sizes(&module)?)))
        {
            let overlap = |stages: &[(Shader, Source)]| stages.iter().find_map(|(shader, _)| overlap_at_ends(shader));
            let overlapped =
                || read_chosen(&specialized.before, chosen, Purpose::Linking).is_ok_and(|old| overlap(&old).is_some());
            if let Some(fault) = overlap(&stages).filter(|_| !overlapped()) {
                bail!(InvalidArgument, "with {constants}, {fault}");
            }
        }
        let (shaders, sources): (_, Vec<_>) =
            stages.into_iter().zip(chosen).map(|((shader, source), one)| (shader, (*one, source))).unzip();
        let obstacle = isolated.err().or_else(|| sources.iter().find_map(|(_, source)| source.obstacle.clone()));
        let (name, obstacle) = (name.to_owned(), obstacle.map(|error| error.within(name)));
        Ok((Self { name, module, shared, is_specialized: specialized.is_some(), sources, obstacle }, shaders))
    }

    pub(super) fn module(&self) -> &Module {
        &self.module
    }

    fn is_kept(&self, options: &LinkOptions) -> bool {
        self.sources.iter().all(|(one, _)| options.keeps(one.stage))
    }

    /// Its words with nothing linked, unless they are those that it came with.
    fn unlinked(&self, options: &LinkOptions) -> Option<Vec<u32>> {
        let module = self.shared.as_ref().unwrap_or(&self.module);
        (self.is_specialized && !self.is_kept(options)).then(|| module.words_as_stored().collect())
    }

    fn write(&self, shaders: &mut [Shader], features: write::Features, options: &LinkOptions) -> Result<Output> {
        if self.is_kept(options) {
            return Ok(None);
        }
        let stages = shaders.iter_mut().zip(&self.sources).filter(|(_, (one, _))| !options.keeps(one.stage));
        let mut written = write::write(&self.module, stages.map(|(shader, (_, source))| (shader, source)), features);
        if options.strip_unused {
            let linked = self.sources.iter().filter(|(one, _)| !options.keeps(one.stage)).map(|(one, _)| one.entry);
            let linked: Vec<_> = linked.collect();
            written = written.and_then(|words| write::strip(&self.module.rewritten(words)?, &linked));
        }
        let words = written.map_err(|error| error.within(&self.name))?;
        Ok(if self.module.is_stored_as(&words) { self.unlinked(options) } else { Some(words) })
    }
}

/// The words of a linked module in its own byte order, or None if it is to stay as it was given.
pub(super) type Output = Option<Vec<u32>>;

/// Links the `shaders` that were read from the modules, in their order.
pub(super) fn link(
    loaded: &[&Loaded],
    shaders: &mut [Shader],
    mut known: &[&Analysis],
    options: &LinkOptions,
) -> Result<(Vec<Output>, Report)> {
    if options.target.packing.contains(Packing::PAIR_16_BIT) {
        bail!(InvalidArgument, "SPIR-V cannot put two 16-bit values in one component");
    }
    let modules = || loaded.iter().map(|one| &one.module);
    if modules().any(flavor::uses_descriptor_heap) {
        shaders.iter_mut().for_each(read::make_resources_foreign);
        known = &[];
    }
    let obstacle = loaded.iter().find_map(|one| one.obstacle.clone());

    // Whatever the target, SPIR-V has one set of locations.
    let mut options = Cow::Borrowed(options);
    if !options.target.packing.contains(Packing::SHARED_PATCH_NUMBERS) {
        options.to_mut().target.packing |= Packing::SHARED_PATCH_NUMBERS;
    }
    // Another entry point may keep the capability by which a driver tells that distances are in use.
    if options.target.clips_by_declaration && !modules().all(Module::is_one_shader) {
        options.to_mut().target.clips_by_declaration = false;
    }
    if modules().any(|module| module.has_capability(capability::MultiView)) {
        options.to_mut().state.multiview = true;
    }
    if obstacle.is_some() {
        options.to_mut().allow_mismatch = true;
    }
    let mut report = link_stages(&mut shaders.iter_mut().collect::<Vec<_>>(), known, &options).map_err(|error| {
        let stages =
            loaded.iter().flat_map(|one| one.sources.iter().map(|(own, _)| format!("{} ({})", one.name, own.stage)));
        error.within(stages.collect::<Vec<_>>().join(", "))
    })?;

    let (features, mut first) = (write::Features::of(modules()), 0);
    let written = loaded.iter().map(|one| {
        first += one.sources.len();
        one.write(&mut shaders[first - one.sources.len()..first], features, &options)
    });
    let outputs = match obstacle.map_or_else(|| written.collect(), Err) {
        Ok(outputs) => outputs,
        // As they were, the stages do not fit together.
        Err(cause) if options.match_by == MatchBy::Name => return Err(cause),
        Err(cause) => {
            if options.report {
                unlinked::retract(&mut report, &cause);
            }
            loaded.iter().map(|one| one.unlinked(&options)).collect()
        }
    };
    for one in loaded.iter().filter(|one| options.report && one.is_specialized && one.is_kept(&options)) {
        let name = &one.name;
        report.warnings.push(format!("{name} is kept, so its pipeline must give it the same specialization constants"));
    }
    Ok((outputs, report))
}

/// Reads entry points of one module.
pub(super) fn read_chosen(module: &Module, chosen: &[Chosen], purpose: Purpose) -> Result<Vec<(Shader, Source)>> {
    // Entry points may share their code, so a module's size does not bound their sum.
    let mut instructions = 0;
    let read = |one: &Chosen| {
        let stage = read::read(module, one.entry, one.stage, purpose)?;
        instructions += stage.0.value_bound();
        limits::check("the number of instructions in its entry points", instructions, limits::INSTRUCTIONS)?;
        Ok(stage)
    };
    chosen.iter().map(read).collect()
}

/// Describes two attributes or colour outputs that share a component. No boundary checks those.
fn overlap_at_ends(shader: &Shader) -> Option<String> {
    let mode = match shader.stage {
        Stage::Vertex => Mode::Input,
        Stage::Fragment => Mode::Output,
        _ => return None,
    };
    let mut owners = FastMap::default();
    shader.variables_of(mode).find_map(|(_, variable)| {
        let cells = leaves(shader, variable).into_iter().flat_map(|leaf| leaf.word_cells());
        cells.filter(|cell| cell.is_generic()).find_map(|cell| {
            let other = owners.insert((cell, variable.io.index), &variable.name)?;
            Some(format!("`{other}` and `{}` overlap at location {}", variable.name, cell.number()))
        })
    })
}
