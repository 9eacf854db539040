//! Entry points of the pipeline linker and of its steps.

use super::call::{call, slk_error, slk_result};
use super::modes::import_mode;
use super::options::{import_options, import_target, slk_link_options, slk_target};
use super::pointers::{input, optional_output};
use super::report::slk_report;
use super::shader::{edit_array, run_on_pair, run_pass, slk_shader};
use crate::error::bail;
use crate::link::{self, Target, UsedSlots};

/// Links the stages of one pipeline, given in any order. `options` may be NULL. So may `report`,
/// and linking is then faster.
#[no_mangle]
pub unsafe extern "C" fn slk_link_pipeline(
    shaders: *const *mut slk_shader,
    shader_count: u32,
    options: *const slk_link_options,
    report: *mut *mut slk_report,
    error: *mut *mut slk_error,
) -> slk_result {
    // SAFETY: the header's contract.
    unsafe {
        call(error, || {
            if shader_count == 0 {
                bail!(InvalidArgument, "shader_count is 0, but a pipeline has one shader for each stage");
            }
            let report = optional_output(report, "report")?;
            let options = import_options(options, report.is_some(), Target::default)?;
            let outcome = edit_array(shaders, shader_count, |shaders| link::link_pipeline(shaders, &options))?;
            report.map(|report| report.write(slk_report::give(outcome)));
            Ok(())
        })
    }
}

/// The slots that the other stage uses, as one mask for each component.
#[repr(C)]
pub struct slk_used_slots {
    /// Built-ins by number, then generic slots from bit 32.
    pub slots: [u64; 4],
    /// Generic patch slots from bit 0.
    pub patch: [u64; 4],
}

/// Makes private each input or output of which the other stage uses no component. `mode` is
/// SLK_INPUTS or SLK_OUTPUTS, or the enum slk_mode of either.
#[no_mangle]
pub unsafe extern "C" fn slk_remove_unused_io_vars(
    shader: *mut slk_shader,
    mode: u32,
    used: *const slk_used_slots,
    changed: *mut bool,
    error: *mut *mut slk_error,
) -> slk_result {
    // SAFETY: the header's contract.
    unsafe {
        run_pass([(shader, "shader")], changed, error, |[shader]| {
            let &slk_used_slots { slots, patch } = input(used, "used")?;
            link::remove_unused_io_vars(shader, import_mode(mode)?, &UsedSlots { slots, patch })
        })
    }
}

/// Makes private each output that the consumer lacks, and each input that the producer lacks.
#[no_mangle]
pub unsafe extern "C" fn slk_remove_unused_varyings(
    producer: *mut slk_shader,
    consumer: *mut slk_shader,
    changed: *mut bool,
    error: *mut *mut slk_error,
) -> slk_result {
    // SAFETY: the header's contract.
    unsafe { run_on_pair(producer, consumer, changed, error, link::remove_unused_varyings) }
}

/// Replaces the consumer's reads of constant and duplicate outputs.
#[no_mangle]
pub unsafe extern "C" fn slk_link_opt_varyings(
    producer: *mut slk_shader,
    consumer: *mut slk_shader,
    changed: *mut bool,
    error: *mut *mut slk_error,
) -> slk_result {
    // SAFETY: the header's contract.
    unsafe { run_on_pair(producer, consumer, changed, error, link::link_opt_varyings) }
}

/// Moves varyings, alike on both sides, so that they take the fewest slots. `target` may be NULL
/// for SLK_TARGET_DEFAULT, where "none" counts as smooth and precisions stay apart; see
/// SLK_PACKING_UNQUALIFIED_IS_DISTINCT and SLK_PACKING_MIX_PRECISION.
#[no_mangle]
pub unsafe extern "C" fn slk_compact_varyings(
    producer: *mut slk_shader,
    consumer: *mut slk_shader,
    target: *const slk_target,
    changed: *mut bool,
    error: *mut *mut slk_error,
) -> slk_result {
    // SAFETY: the header's contract.
    unsafe {
        run_on_pair(producer, consumer, changed, error, |producer, consumer| {
            link::compact_varyings(producer, consumer, &import_target(target)?.unwrap_or_default())
        })
    }
}
