//! The entry point that takes one SPIR-V module for each stage.

use super::call::{call, slk_error, slk_result};
use super::growable::{growable, read_sized_array};
use super::options::{import_options, slk_link_options};
use super::pointers::{array, give, known, optional_output, output, string};
use super::report::slk_report;
use super::spirv::slk_spirv_outputs;
use crate::error::{bail, Result};
use crate::ir::Stage;
use crate::spirv::{self, SpecializationEntry, StageInput};
use std::borrow::Cow;
use std::ffi::{c_char, c_void};

/// Where a constant's value is in the data. It has the layout of VkSpecializationMapEntry.
#[repr(C)]
pub struct slk_specialization_entry {
    /// The constant's id. One that the module lacks is ignored.
    pub id: u32,
    /// The first byte.
    pub offset: u32,
    /// The number of bytes.
    pub size: usize,
}

/// Values for specialization constants. It has the layout of VkSpecializationInfo.
#[repr(C)]
pub struct slk_specialization_info {
    /// The length of `entries`.
    pub entry_count: u32,
    /// The constants.
    pub entries: *const slk_specialization_entry,
    /// The number of bytes in `data`.
    pub data_size: usize,
    /// Their values.
    pub data: *const c_void,
}

/// One stage of a pipeline, as in VkPipelineShaderStageCreateInfo.
#[repr(C)]
pub struct slk_spirv_stage {
    /// sizeof(slk_spirv_stage), in every item of an array.
    pub size: u32,
    /// enum slk_stage
    pub stage: u32,
    /// The module, in either byte order.
    pub words: *const u32,
    /// The length of `words`.
    pub word_count: usize,
    /// The entry point's name, or NULL for the module's only one of this stage.
    pub entry: *const c_char,
    /// NULL for none. Other constants are unknown, unless SLK_LINK_FREEZE_SPECIALIZATIONS is set.
    pub specialization: *const slk_specialization_info,
    /// What errors call the module, or NULL.
    pub name: *const c_char,
}
growable!(slk_spirv_stage, first ended with name);

/// A stage, with what had to be converted.
pub(super) struct Imported<'a> {
    stage: Stage,
    words: &'a [u32],
    entry: Option<Cow<'a, str>>,
    name: Option<Cow<'a, str>>,
    entries: Vec<SpecializationEntry>,
    data: &'a [u8],
}

impl Imported<'_> {
    /// Each pointer in `stage` is null or readable.
    pub(super) unsafe fn new(stage: &slk_spirv_stage) -> Result<Self> {
        let entry = |&slk_specialization_entry { id, offset, size }: &_| SpecializationEntry { id, offset, size };
        // SAFETY: passed on from the caller.
        unsafe {
            let text = |text: *const c_char| (!text.is_null()).then(|| string(text));
            let (entries, data) =
                match array(stage.specialization, usize::from(!stage.specialization.is_null()), "specialization")? {
                    [info] => (
                        array(info.entries, info.entry_count as usize, "specialization: entries")?,
                        array(info.data.cast(), info.data_size, "specialization: data")?,
                    ),
                    _ => Default::default(),
                };
            Ok(Self {
                stage: known(Stage::from_number, stage.stage, "stage")?,
                words: array(stage.words, stage.word_count, "words")?,
                entry: text(stage.entry),
                name: text(stage.name),
                entries: entries.iter().map(entry).collect(),
                data,
            })
        }
    }

    pub(super) fn input(&self) -> StageInput<'_> {
        let input = StageInput::new(self.stage, self.words).specialization(&self.entries, self.data);
        let input = self.entry.as_ref().map_or(input, |entry| input.entry(entry));
        self.name.as_ref().map_or(input, |name| input.name(name))
    }
}

/// Links the stages of one pipeline, given in any order. Two of them may have the same words.
/// `outputs` gets one module for each, with no other entry point if it changed. Create the pipeline
/// with the same entry names and specialization data as before. `options` may be NULL. So may
/// `report`, and linking is then faster.
#[no_mangle]
pub unsafe extern "C" fn slk_link_spirv_stages(
    stages: *const slk_spirv_stage,
    stage_count: u32,
    options: *const slk_link_options,
    outputs: *mut *mut slk_spirv_outputs,
    report: *mut *mut slk_report,
    error: *mut *mut slk_error,
) -> slk_result {
    // SAFETY: the header's contract.
    unsafe {
        call(error, || {
            if stage_count == 0 {
                bail!(InvalidArgument, "stage_count is 0");
            }
            let (outputs, report) = (output(outputs, "outputs")?, optional_output(report, "report")?);
            let import =
                |(index, stage)| Imported::new(stage).map_err(|error| error.within(format!("stages[{index}]")));
            let stages = read_sized_array(stages, stage_count, "stages")?;
            let stages = stages.iter().enumerate().map(import).collect::<Result<Vec<_>>>()?;
            let inputs: Vec<_> = stages.iter().map(Imported::input).collect();
            let options = |preset| import_options(options, report.is_some(), || preset).map(Cow::Owned);
            let linked = spirv::link_stages_with(&inputs, options)?;
            outputs.write(give(slk_spirv_outputs::of_stages(linked.stages)));
            report.map(|report| report.write(slk_report::give(linked.report)));
            Ok(())
        })
    }
}
