//! Entry points that take SPIR-V words.

use super::call::{call, slk_error, slk_result};
use super::growable::{growable, read_sized};
use super::options::{import_options, slk_link_options};
use super::pointers::{array, check, check_bits, destroy, give, input, known, optional_output, output, string};
use super::report::{slk_report, SLK_NONE};
use super::shader::slk_shader;
use crate::error::{bail, Result};
use crate::ir::Stage;
use crate::spirv::{self, Entry, Input, LinkedStage};
use std::borrow::Cow;
use std::ffi::c_char;

/// A SPIR-V module, in either byte order.
#[repr(C)]
pub struct slk_spirv_module {
    /// Its contents.
    pub words: *const u32,
    /// The length of `words`.
    pub word_count: usize,
    /// What errors call it, or NULL for its index.
    pub name: *const c_char,
}

/// Chooses the entry points of a name. A module in which no choice matches gives all of its own.
#[repr(C)]
pub struct slk_spirv_entry {
    /// The name in the module.
    pub name: *const c_char,
    /// enum slk_stage, or SLK_NONE for any.
    pub stage: u32,
    /// Zero.
    pub reserved: u32,
}

/// The modules of a pipeline. Give a module once, even if it holds several of the stages.
#[repr(C)]
pub struct slk_spirv_inputs {
    /// sizeof(slk_spirv_inputs)
    pub size: u32,
    /// The length of `modules`.
    pub module_count: u32,
    /// The length of `entries`, which may be 0.
    pub entry_count: u32,
    /// Zero.
    pub reserved: u32,
    /// The modules, in any order.
    pub modules: *const slk_spirv_module,
    /// The entry points to use.
    pub entries: *const slk_spirv_entry,
}
growable!(slk_spirv_inputs, first ended with entries);

/// Linked SPIR-V modules.
pub struct slk_spirv_outputs {
    modules: Vec<LinkedModule>,
}

struct LinkedModule {
    words: Vec<u32>,
    changed: bool,
}

impl slk_spirv_outputs {
    pub(super) fn of_stages(stages: Vec<LinkedStage>) -> Self {
        Self {
            modules: stages
                .into_iter()
                .map(|LinkedStage { words, changed, .. }| LinkedModule { words, changed })
                .collect(),
        }
    }

    fn get(&self, index: u32) -> Result<&LinkedModule> {
        match self.modules.get(index as usize) {
            Some(module) => Ok(module),
            None => bail!(InvalidArgument, "index is {index}, out of range: there are {} modules", self.modules.len()),
        }
    }
}

/// Calls `body` with the inputs in Rust's form. `inputs` and each pointer in it is null or readable.
unsafe fn with_inputs<T>(
    inputs: *const slk_spirv_inputs,
    body: impl FnOnce(&[Input], &[Entry]) -> Result<T>,
) -> Result<T> {
    let (mut modules, mut entries) = (Vec::new(), Vec::new());
    // SAFETY: passed on from the caller. Any words are also bytes.
    unsafe {
        let inputs = read_sized(inputs, "inputs")?;
        check_bits(inputs.reserved, 0, "inputs: reserved")?;
        for (index, module) in array(inputs.modules, inputs.module_count as usize, "modules")?.iter().enumerate() {
            let name =
                if module.name.is_null() { Cow::Owned(format!("modules[{index}]")) } else { string(module.name) };
            let words = array(module.words, module.word_count, "words").map_err(|error| error.within(&name))?;
            modules.push((name, std::slice::from_raw_parts(words.as_ptr().cast(), size_of_val(words))));
        }
        for entry in array(inputs.entries, inputs.entry_count as usize, "entries")? {
            check(entry.name, "entries: name")?;
            check_bits(entry.reserved, 0, "entries: reserved")?;
            let stage = (entry.stage != SLK_NONE).then(|| known(Stage::from_number, entry.stage, "entries: stage"));
            entries.push((string(entry.name), stage.transpose()?));
        }
    }
    if modules.is_empty() {
        bail!(InvalidArgument, "module_count is 0");
    }
    let modules: Vec<_> = modules.iter().map(|(name, bytes)| Input { name, bytes }).collect();
    let entries: Vec<_> = entries.iter().map(|(name, stage)| Entry { name, stage: *stage }).collect();
    body(&modules, &entries)
}

/// Links the chosen entry points as one pipeline. All else in the modules stays as it is.
/// `options` may be NULL. So may `report`, and linking is then faster.
#[no_mangle]
pub unsafe extern "C" fn slk_link_spirv(
    inputs: *const slk_spirv_inputs,
    options: *const slk_link_options,
    outputs: *mut *mut slk_spirv_outputs,
    report: *mut *mut slk_report,
    error: *mut *mut slk_error,
) -> slk_result {
    // SAFETY: the header's contract.
    unsafe {
        call(error, || {
            let (outputs, report) = (output(outputs, "outputs")?, optional_output(report, "report")?);
            let (modules, outcome) = with_inputs(inputs, |inputs, entries| {
                let parsed = spirv::Parsed::new(inputs)?;
                let options = import_options(options, report.is_some(), || parsed.target())?;
                let (linked, outcome) = parsed.link(entries, &options)?;
                let module = |(words, input): (Option<Vec<u32>>, &Input)| {
                    // `with_inputs` made the bytes from words.
                    let given = || input.bytes.align_to().1.to_vec();
                    LinkedModule { changed: words.is_some(), words: words.unwrap_or_else(given) }
                };
                Ok((linked.into_iter().zip(inputs).map(module).collect(), outcome))
            })?;
            outputs.write(give(slk_spirv_outputs { modules }));
            report.map(|report| report.write(slk_report::give(outcome)));
            Ok(())
        })
    }
}

/// The linked form of the input module or stage at `index`, in the same byte order. It points
/// into `outputs`.
#[no_mangle]
pub unsafe extern "C" fn slk_spirv_outputs_get(
    outputs: *const slk_spirv_outputs,
    index: u32,
    words: *mut *const u32,
    word_count: *mut usize,
    error: *mut *mut slk_error,
) -> slk_result {
    // SAFETY: the header's contract.
    unsafe {
        call(error, || {
            let outputs = input(outputs, "outputs")?;
            let (words, word_count) = (output(words, "words")?, output(word_count, "word_count")?);
            let module = &outputs.get(index)?.words;
            words.write(module.as_ptr());
            word_count.write(module.len());
            Ok(())
        })
    }
}

/// Says whether the words at `index` differ from those that were given.
#[no_mangle]
pub unsafe extern "C" fn slk_spirv_outputs_changed(
    outputs: *const slk_spirv_outputs,
    index: u32,
    changed: *mut bool,
    error: *mut *mut slk_error,
) -> slk_result {
    // SAFETY: the header's contract.
    unsafe {
        call(error, || {
            let module = input(outputs, "outputs")?.get(index)?;
            optional_output(changed, "changed")?.map(|changed| changed.write(module.changed));
            Ok(())
        })
    }
}

/// Frees linked modules.
#[no_mangle]
pub unsafe extern "C" fn slk_spirv_outputs_destroy(outputs: *mut slk_spirv_outputs) {
    // SAFETY: the header's contract.
    unsafe { destroy(outputs) }
}

/// Makes a shader from the one entry point that `inputs` chooses, to scan, lower or export it.
#[no_mangle]
pub unsafe extern "C" fn slk_shader_read_spirv(
    inputs: *const slk_spirv_inputs,
    shader: *mut *mut slk_shader,
    error: *mut *mut slk_error,
) -> slk_result {
    // SAFETY: the header's contract.
    unsafe {
        call(error, || {
            let shader = output(shader, "shader")?;
            match <[_; 1]>::try_from(with_inputs(inputs, spirv::read)?) {
                Ok([read]) => shader.write(slk_shader::give(read)),
                Err(all) => bail!(InvalidArgument, "the inputs have {} entry points; choose one", all.len()),
            };
            Ok(())
        })
    }
}
