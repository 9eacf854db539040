//! Shaders and SPIR-V stages that are prepared once and linked many times.

use super::call::{call, slk_error, slk_result};
use super::growable::read_sized;
use super::options::{import_options, slk_link_options};
use super::pointers::{array, check, destroy, give, input, optional_output, output};
use super::report::slk_report;
use super::shader::{borrow, slk_shader};
use super::spirv::slk_spirv_outputs;
use super::stages::{slk_spirv_stage, Imported};
use crate::error::{bail, Result};
use crate::ir::Stage;
use crate::link::{self, PreparedShader, Target};
use crate::spirv::{self, PreparedStage};
use std::borrow::Cow;

/// A shader with its analysis. It never changes, so threads can share it.
pub struct slk_prepared_shader {
    shader: PreparedShader,
}

/// One stage of a SPIR-V module, specialized, read and analysed. It never changes, so threads can
/// share it.
pub struct slk_prepared_spirv {
    stage: PreparedStage,
}

/// The objects behind an array of handles, which is null or readable. Each handle is null or live.
unsafe fn handles<'a, T>(handles: *const *const T, count: u32) -> Result<Vec<&'a T>> {
    if count == 0 || count as usize > Stage::ALL.len() {
        bail!(InvalidArgument, "stage_count is {count}, but a pipeline has one shader for each stage");
    }
    // SAFETY: passed on from the caller.
    unsafe { array(handles, count as usize, "stages")?.iter().map(|&one| input(one, "one of stages")).collect() }
}

/// Analyses a copy of a shader.
#[no_mangle]
pub unsafe extern "C" fn slk_prepare_shader(
    shader: *const slk_shader,
    prepared: *mut *mut slk_prepared_shader,
    error: *mut *mut slk_error,
) -> slk_result {
    // SAFETY: the header's contract.
    unsafe {
        call(error, || {
            let prepared = output(prepared, "prepared")?;
            let shader = PreparedShader::new(borrow(shader, "shader")?.clone())?;
            prepared.write(give(slk_prepared_shader { shader }));
            Ok(())
        })
    }
}

/// As slk_link_pipeline on copies of the shaders. `linked` has room for `stage_count` new shaders,
/// which come in the order of `stages`.
#[no_mangle]
pub unsafe extern "C" fn slk_link_prepared_shaders(
    stages: *const *const slk_prepared_shader,
    stage_count: u32,
    options: *const slk_link_options,
    linked: *mut *mut slk_shader,
    report: *mut *mut slk_report,
    error: *mut *mut slk_error,
) -> slk_result {
    // SAFETY: the header's contract.
    unsafe {
        call(error, || {
            let stages: Vec<_> = handles(stages, stage_count)?.into_iter().map(|one| &one.shader).collect();
            check(linked, "linked")?;
            let report = optional_output(report, "report")?;
            let result =
                link::link_prepared_shaders(&stages, &import_options(options, report.is_some(), Target::default)?)?;
            for (index, shader) in result.shaders.into_iter().enumerate() {
                linked.add(index).write(slk_shader::give(shader));
            }
            report.map(|report| report.write(slk_report::give(result.report)));
            Ok(())
        })
    }
}

/// Frees a prepared shader. What was linked from it stays.
#[no_mangle]
pub unsafe extern "C" fn slk_prepared_shader_destroy(prepared: *mut slk_prepared_shader) {
    // SAFETY: the header's contract.
    unsafe { destroy(prepared) }
}

/// Specializes, reads and analyses one stage, and keeps no pointer into it. Of `options`, which may
/// be NULL, only those on specialization count.
#[no_mangle]
pub unsafe extern "C" fn slk_prepare_spirv(
    stage: *const slk_spirv_stage,
    options: *const slk_link_options,
    prepared: *mut *mut slk_prepared_spirv,
    error: *mut *mut slk_error,
) -> slk_result {
    // SAFETY: the header's contract.
    unsafe {
        call(error, || {
            let (prepared, stage) = (output(prepared, "prepared")?, read_sized(stage, "stage")?);
            let options = import_options(options, false, Target::vulkan)?;
            let stage = PreparedStage::new(&Imported::new(&stage)?.input(), &options)?;
            prepared.write(give(slk_prepared_spirv { stage }));
            Ok(())
        })
    }
}

/// As slk_link_spirv_stages, in less time. A constant keeps the value that it was prepared with.
/// Options that fix any other cost the time of preparing again.
#[no_mangle]
pub unsafe extern "C" fn slk_link_prepared_spirv(
    stages: *const *const slk_prepared_spirv,
    stage_count: u32,
    options: *const slk_link_options,
    outputs: *mut *mut slk_spirv_outputs,
    report: *mut *mut slk_report,
    error: *mut *mut slk_error,
) -> slk_result {
    // SAFETY: the header's contract.
    unsafe {
        call(error, || {
            let stages: Vec<_> = handles(stages, stage_count)?.into_iter().map(|one| &one.stage).collect();
            let (outputs, report) = (output(outputs, "outputs")?, optional_output(report, "report")?);
            let options = |preset| import_options(options, report.is_some(), || preset).map(Cow::Owned);
            let linked = spirv::link_prepared_with(&stages, options)?;
            outputs.write(give(slk_spirv_outputs::of_stages(linked.stages)));
            report.map(|report| report.write(slk_report::give(linked.report)));
            Ok(())
        })
    }
}

/// Frees a prepared stage. What was linked from it stays.
#[no_mangle]
pub unsafe extern "C" fn slk_prepared_spirv_destroy(prepared: *mut slk_prepared_spirv) {
    // SAFETY: the header's contract.
    unsafe { destroy(prepared) }
}
