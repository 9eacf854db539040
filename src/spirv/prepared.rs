//! Stages that are parsed and analysed once, and linked many times.

use super::loaded::{self, Loaded};
use super::stages::{or_preset, LinkedStage, LinkedStages, SpecializationEntry, StageInput};
use super::{edit, flavor};
use crate::ir::Stage;
use crate::link::{LinkOptions, PreparedShader, Specialization, Target};
use crate::Result;
use std::borrow::Cow;

/// One stage of a module, specialized, read and analysed. It never changes, so threads can share it.
pub struct PreparedStage {
    loaded: Loaded,
    shader: PreparedShader,
    given: Given,
}

/// What a stage was prepared from.
struct Given {
    stage: Stage,
    words: Vec<u32>,
    entry: Option<String>,
    entries: Vec<SpecializationEntry>,
    data: Vec<u8>,
    name: Option<String>,
    specializations: Vec<Specialization>,
}

impl PreparedStage {
    /// Keeps a copy of all that it needs. Of the options, only those on specialization count.
    pub fn new(input: &StageInput, options: &LinkOptions) -> Result<Self> {
        let (loaded, mut shaders) = input.load(options)?;
        let given = Given {
            stage: input.stage,
            words: input.words.to_vec(),
            entry: input.entry.map(String::from),
            entries: input.entries.to_vec(),
            data: input.data.to_vec(),
            name: input.name.map(String::from),
            specializations: options.specializations.clone(),
        };
        Ok(Self { loaded, shader: PreparedShader::of_verified(shaders.remove(0)), given })
    }

    /// Prepares it afresh if the options fix a constant that it left open.
    fn specialized_further(&self, options: &LinkOptions) -> Result<Option<Self>> {
        let Given { stage, words, entry, entries, data, name, specializations } = &self.given;
        if !edit::would_specialize(self.loaded.module(), *stage, options) {
            return Ok(None);
        }
        let mut options = options.clone();
        options.specializations.extend(specializations);
        let input = StageInput { stage: *stage, words, entry: entry.as_deref(), entries, data, name: name.as_deref() };
        Self::new(&input, &options).map(Some)
    }
}

/// Gives what [`link_stages`](super::link_stages) would, in less time.
///
/// A constant keeps the value that it was prepared with. Options that fix any other cost the time of preparing again.
pub fn link_prepared_stages(stages: &[&PreparedStage], options: &LinkOptions) -> Result<LinkedStages> {
    link_prepared_with(stages, |preset| Ok(or_preset(options, preset)))
}

/// As [`link_prepared_stages`], with options made from the preset for the modules.
pub(crate) fn link_prepared_with<'a>(
    stages: &[&PreparedStage],
    options: impl FnOnce(Target) -> Result<Cow<'a, LinkOptions>>,
) -> Result<LinkedStages> {
    let is_opengl = stages.iter().any(|one| flavor::is_opengl(one.loaded.module()));
    let options = options(if is_opengl { Target::opengl() } else { Target::vulkan() })?;
    let further = stages.iter().map(|one| one.specialized_further(&options)).collect::<Result<Vec<_>>>()?;
    let stages = || stages.iter().zip(&further).map(|(&one, further)| further.as_ref().unwrap_or(one));
    let (loaded, known): (Vec<_>, Vec<_>) = stages().map(|one| (&one.loaded, &one.shader.analysis)).unzip();
    let mut shaders: Vec<_> = stages().map(|one| one.shader.shader.clone()).collect();
    let (outputs, report) = loaded::link(&loaded, &mut shaders, &known, &options)?;
    let linked = stages().zip(outputs).map(|(one, output)| LinkedStage::new(one.given.stage, &one.given.words, output));
    Ok(LinkedStages { stages: linked.collect(), report })
}
