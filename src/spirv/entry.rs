//! Entry points, and the choice among them.

use super::binary::Raw;
use super::generated::{model, op};
use super::module::{Module, Section};
use super::{Entry, Input};
use crate::error::{bail, Result};
use crate::ir::Stage;

/// One `OpEntryPoint` of a module.
#[derive(Clone, Copy)]
pub(super) struct EntryPoint<'a> {
    module: &'a Module,
    pub raw: Raw<'a>,
}

impl Module {
    pub(super) fn entry_point(&self, index: usize) -> EntryPoint<'_> {
        EntryPoint { module: self, raw: self.at(self.entry_points[index]) }
    }
}

impl<'a> EntryPoint<'a> {
    /// Its stage, unless it is a kernel or traces rays.
    pub(super) fn stage(self) -> Option<Stage> {
        Some(match self.raw.word(1) {
            model::Vertex => Stage::Vertex,
            model::TessellationControl => Stage::TessControl,
            model::TessellationEvaluation => Stage::TessEval,
            model::Geometry => Stage::Geometry,
            model::TaskNV | model::TaskEXT => Stage::Task,
            model::MeshNV | model::MeshEXT => Stage::Mesh,
            model::Fragment => Stage::Fragment,
            model::GLCompute => Stage::Compute,
            _ => return None,
        })
    }

    pub(super) fn function(self) -> u32 {
        self.raw.word(2)
    }

    pub(super) fn name(self) -> String {
        self.raw.string(3)
    }

    /// The variables that it lists.
    pub(super) fn interface(self) -> &'a [u32] {
        self.raw.tail(self.raw.after_string(3))
    }

    /// Its `OpExecutionMode` and `OpExecutionModeId` instructions.
    pub(super) fn modes(self) -> impl Iterator<Item = Raw<'a>> {
        let section = self.module.instructions(self.module.section(Section::EntryPoints));
        section.filter(move |raw| {
            matches!(raw.opcode(), op::ExecutionMode | op::ExecutionModeId) && raw.word(1) == self.function()
        })
    }

    fn matches(self, choice: &Entry) -> bool {
        let has_stage = self.stage().is_some_and(|stage| choice.stage.is_none_or(|wanted| wanted == stage));
        has_stage && self.raw.bytes(3).eq(choice.name.bytes())
    }
}

impl std::fmt::Display for EntryPoint<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} {:?}", self.stage().map_or("other", Stage::name), self.name())
    }
}

/// An entry point to work on.
#[derive(Clone, Copy)]
pub(super) struct Chosen {
    pub module: usize,
    pub entry: usize,
    pub stage: Stage,
}

/// The entry points that `choices` name, and all of those in modules where they name none.
pub(super) fn choose(inputs: &[Input], modules: &[Module], choices: &[Entry]) -> Result<Vec<Chosen>> {
    let mut chosen = Vec::with_capacity(modules.len());
    for (index, module) in modules.iter().enumerate() {
        let is_named = |entry| choices.iter().any(|choice| module.entry_point(entry).matches(choice));
        let takes_all = !(0..module.entry_points.len()).any(is_named);
        let before = chosen.len();
        for entry in (0..module.entry_points.len()).filter(|&entry| takes_all || is_named(entry)) {
            chosen.extend(module.entry_point(entry).stage().map(|stage| Chosen { module: index, entry, stage }));
        }
        if module.functions.is_empty() {
            bail!(InvalidShader, "{}: truncated SPIR-V: it ends before the first function", inputs[index].name);
        } else if chosen.len() == before {
            bail!(Unsupported, "{}: it has no graphics or compute entry point", inputs[index].name);
        }
    }
    for choice in choices {
        if !chosen.iter().any(|one| modules[one.module].entry_point(one.entry).matches(choice)) {
            let stage = choice.stage.map(|stage| format!("{stage} ")).unwrap_or_default();
            let all = modules.iter().enumerate();
            let all = all.flat_map(|(index, module)| (0..module.entry_points.len()).map(move |entry| (index, entry)));
            let listed = list(inputs, modules, all);
            bail!(InvalidArgument, "no {stage}entry point is named {:?}; there are: {listed}", choice.name);
        }
    }
    Ok(chosen)
}

/// As [`choose`], but only graphics stages, and one of each at most.
pub(super) fn choose_pipeline(inputs: &[Input], modules: &[Module], choices: &[Entry]) -> Result<Vec<Chosen>> {
    let mut chosen = choose(inputs, modules, choices)?;
    chosen.retain(|one| one.stage != Stage::Compute);
    if let Some(module) = (0..modules.len()).find(|&module| chosen.iter().all(|one| one.module != module)) {
        bail!(InvalidArgument, "{}: a compute shader cannot be linked", inputs[module].name);
    }
    for stage in chosen.iter().map(|one| one.stage) {
        let of_stage = || chosen.iter().filter(|one| one.stage == stage).map(|one| (one.module, one.entry));
        if of_stage().count() > 1 {
            bail!(InvalidArgument, "more than one {stage} shader: {}", list(inputs, modules, of_stage()));
        }
    }
    Ok(chosen)
}

/// The entry point of a stage that has this name, or the only one of that stage.
pub(super) fn choose_stage(module: &Module, stage: Stage, name: Option<&str>) -> Result<Chosen> {
    if module.functions.is_empty() {
        bail!(InvalidShader, "truncated SPIR-V: it ends before the first function");
    }
    let all = || (0..module.entry_points.len()).map(|index| (index, module.entry_point(index)));
    let listed = || all().map(|(_, entry)| entry.to_string()).collect::<Vec<_>>().join(", ");
    let mut found = all().filter(|(_, entry)| match name {
        Some(name) => entry.matches(&Entry { stage: Some(stage), name }),
        None => entry.stage() == Some(stage),
    });
    match (found.next(), found.next(), name) {
        (Some((entry, _)), None, _) => Ok(Chosen { module: 0, entry, stage }),
        (Some(_), ..) => bail!(InvalidArgument, "it has more than one {stage} entry point, so name one: {}", listed()),
        (None, _, Some(name)) => {
            bail!(InvalidArgument, "no {stage} entry point is named {name:?}; there are: {}", listed())
        }
        (None, _, None) => bail!(InvalidArgument, "it has no {stage} entry point; there are: {}", listed()),
    }
}

fn list(inputs: &[Input], modules: &[Module], entries: impl Iterator<Item = (usize, usize)>) -> String {
    let describe =
        |(module, entry): (usize, usize)| format!("{} in {}", modules[module].entry_point(entry), inputs[module].name);
    entries.map(describe).collect::<Vec<_>>().join(", ")
}
