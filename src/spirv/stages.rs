//! A pipeline as Vulkan gives it: one module, entry point and set of constants for each stage.

use super::entry::{choose_stage, Chosen};
use super::loaded::{self, Loaded, Output};
use super::module::Module;
use super::{edit, flavor};
use crate::error::{bail, Result};
use crate::ir::{Shader, Stage};
use crate::link::{LinkOptions, Report, Specialization, Target};
use std::borrow::Cow;

/// Where a constant's value is in the data, as in `VkSpecializationMapEntry`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SpecializationEntry {
    /// The constant's id. One that the module lacks is ignored.
    pub id: u32,
    /// The first byte.
    pub offset: u32,
    /// The number of bytes.
    pub size: usize,
}

/// One stage of a pipeline, as in `VkPipelineShaderStageCreateInfo`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[must_use]
pub struct StageInput<'a> {
    pub(super) stage: Stage,
    pub(super) words: &'a [u32],
    pub(super) entry: Option<&'a str>,
    pub(super) entries: &'a [SpecializationEntry],
    pub(super) data: &'a [u8],
    pub(super) name: Option<&'a str>,
}

impl<'a> StageInput<'a> {
    /// The module's only entry point of that stage. The words may be in either byte order.
    pub fn new(stage: Stage, words: &'a [u32]) -> Self {
        Self { stage, words, entry: None, entries: &[], data: &[], name: None }
    }

    /// Chooses the entry point by its name.
    pub fn entry(self, name: &'a str) -> Self {
        Self { entry: Some(name), ..self }
    }

    /// Gives constants their values, in the machine's byte order, as in `VkSpecializationInfo`. The others
    /// are unknown, unless the options freeze them.
    pub fn specialization(self, entries: &'a [SpecializationEntry], data: &'a [u8]) -> Self {
        Self { entries, data, ..self }
    }

    /// Sets what errors call the module, such as its file name.
    pub fn name(self, name: &'a str) -> Self {
        Self { name: Some(name), ..self }
    }

    fn label(&self) -> Cow<'a, str> {
        self.name.map_or_else(|| format!("the {} module", self.stage).into(), Cow::from)
    }

    /// The values of the constants that the module has.
    fn specializations(&self, module: &Module) -> Result<Vec<Specialization>> {
        let mut values = Vec::with_capacity(self.entries.len());
        for &SpecializationEntry { id, offset, size } in self.entries {
            let bits = match self.data.get(offset as usize..).and_then(|rest| rest.get(..size)) {
                Some(&[a]) => a.into(),
                Some(&[a, b]) => u16::from_ne_bytes([a, b]).into(),
                Some(&[a, b, c, d]) => u32::from_ne_bytes([a, b, c, d]).into(),
                Some(&[a, b, c, d, e, f, g, h]) => u64::from_ne_bytes([a, b, c, d, e, f, g, h]),
                Some(_) if !edit::has_constant(module, id) => continue,
                Some(_) => bail!(InvalidArgument, "specialization constant {id} has {size} bytes, not 1, 2, 4 or 8"),
                None => bail!(
                    InvalidArgument,
                    "specialization constant {id} has {size} bytes at offset {offset}, but the data has only {}",
                    self.data.len()
                ),
            };
            values.push(Specialization { stage: self.stage, id, bits });
        }
        Ok(values)
    }

    /// Reads the stage from a module of its own.
    pub(super) fn load(&self, options: &LinkOptions) -> Result<(Loaded, Vec<Shader>)> {
        let name = self.label();
        let (module, chosen, values) = self.parse(&name)?;
        let mut options = Cow::Borrowed(options);
        if !values.is_empty() {
            options.to_mut().specializations.extend(values);
        }
        Loaded::new(&name, module, &[chosen], &options)
    }

    fn parse(&self, name: &str) -> Result<(Module, Chosen, Vec<Specialization>)> {
        let parse = || {
            let mut module = Module::parse_words(self.words)?;
            let chosen = choose_stage(&module, self.stage, self.entry)?;
            edit::extract(&mut module, chosen.entry)?;
            let values = self.specializations(&module)?;
            Ok((module, Chosen { entry: 0, ..chosen }, values))
        };
        parse().map_err(|error: crate::Error| error.within(name))
    }

    /// Reads `text` as a value for one of its constants, by the constant's own type. Public only for the command.
    #[doc(hidden)]
    pub fn parse_specialization(&self, id: u32, text: &str) -> Result<Specialization> {
        let name = self.label();
        let bits = edit::parse_value(&self.parse(&name)?.0, 0, id, text).map_err(|error| error.within(name))?;
        Ok(Specialization { stage: self.stage, id, bits })
    }
}

/// The module for one stage of a linked pipeline.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct LinkedStage {
    /// The stage.
    pub stage: Stage,
    /// The module, in the byte order that it had. If it changed, it has no other entry point.
    pub words: Vec<u32>,
    /// Whether the words differ from those that were given.
    pub changed: bool,
}

impl LinkedStage {
    pub(super) fn new(stage: Stage, given: &[u32], output: Output) -> Self {
        Self { stage, changed: output.is_some(), words: output.unwrap_or_else(|| given.to_vec()) }
    }
}

/// The result of [`link_stages`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct LinkedStages {
    /// One for each input, in the same order.
    pub stages: Vec<LinkedStage>,
    /// What linking did.
    pub report: Report,
}

/// Links the stages of one pipeline, given in any order. Two of them may have the same words.
///
/// If the options have the default target, apart from its costs and extra slots, the Vulkan or OpenGL preset that suits the modules is used.
/// Create the pipeline with the same entry names and specialization data as before.
pub fn link_stages(stages: &[StageInput], options: &LinkOptions) -> Result<LinkedStages> {
    link_stages_with(stages, |preset| Ok(or_preset(options, preset)))
}

pub(super) fn or_preset(options: &LinkOptions, preset: Target) -> Cow<'_, LinkOptions> {
    let mut options = Cow::Borrowed(options);
    let Target { costs, extra_slots, .. } = options.target;
    if options.target == (Target { costs, extra_slots, ..Target::default() }) {
        options.to_mut().target = Target { costs, extra_slots, ..preset };
    }
    options
}

/// As [`link_stages`], with options made from the preset for the modules. Public only for the command.
#[doc(hidden)]
pub fn link_stages_with<'a>(
    stages: &[StageInput],
    options: impl Fn(Target) -> Result<Cow<'a, LinkOptions>>,
) -> Result<LinkedStages> {
    let (mut loaded, mut shaders) = (Vec::with_capacity(stages.len()), Vec::with_capacity(stages.len()));
    let for_vulkan = options(Target::vulkan())?;
    for stage in stages {
        let (one, shader) = stage.load(&for_vulkan)?;
        loaded.push(one);
        shaders.extend(shader);
    }
    let is_opengl = loaded.iter().any(|one| flavor::is_opengl(one.module()));
    let options = if is_opengl { options(Target::opengl())? } else { for_vulkan };
    let (outputs, report) = loaded::link(&loaded.iter().collect::<Vec<_>>(), &mut shaders, &[], &options)?;
    let linked = stages.iter().zip(outputs).map(|(input, output)| LinkedStage::new(input.stage, input.words, output));
    Ok(LinkedStages { stages: linked.collect(), report })
}
