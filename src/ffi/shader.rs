//! The shader handle: getting one, reading it out, and lending it to a pass.

use super::bindings::slk_shader_desc;
use super::call::{call, slk_error, slk_result};
use super::export::{export, Exported};
use super::growable::{check_size, growable, read_sized};
use super::import::import;
use super::pointers::{array, destroy, give, input, optional_output, output};
use crate::error::{bail, Result};
use crate::ir::{Shader, Stage};

growable!(slk_shader_desc, first ended with reserved);

/// One stage of a pipeline, in stagelink's own form.
pub struct slk_shader {
    shader: Shader,
    /// Set while a pass runs, so that it stays set if the pass panics half way.
    is_broken: bool,
}

impl slk_shader {
    /// A new handle for C, to a verified shader.
    pub(super) fn give(mut shader: Shader) -> *mut Self {
        shader.is_sealed = true;
        give(Self { shader, is_broken: false })
    }
}

/// A shader to read. `handle` is null or live.
pub(super) unsafe fn borrow<'a>(handle: *const slk_shader, name: &str) -> Result<&'a Shader> {
    // SAFETY: passed on from the caller.
    let handle = unsafe { input(handle, name) }?;
    if handle.is_broken {
        bail!(InvalidArgument, "{name} cannot be used after an internal error");
    }
    Ok(&handle.shader)
}

/// Lends distinct shaders to `pass`. Each handle comes with its name, and is null or live.
unsafe fn edit_all<T>(
    handles: &[(*mut slk_shader, &str)],
    pass: impl FnOnce(Vec<&mut Shader>) -> Result<T>,
) -> Result<T> {
    for (index, &(handle, name)) in handles.iter().enumerate() {
        // SAFETY: passed on from the caller.
        let stage = unsafe { borrow(handle, name) }?.stage;
        if handles[..index].iter().any(|earlier| earlier.0 == handle) {
            bail!(InvalidArgument, "the same {stage} shader is given twice");
        }
    }
    // SAFETY: the handles are live and distinct, and the flag is apart from the shader that is lent.
    unsafe {
        let set_broken = |is_broken| handles.iter().for_each(|&(handle, _)| (*handle).is_broken = is_broken);
        set_broken(true);
        let result = pass(handles.iter().map(|&(handle, _)| &mut (*handle).shader).collect());
        set_broken(false);
        result
    }
}

/// As [`edit_all`], for C's array of handles, which is null or readable.
pub(super) unsafe fn edit_array<T>(
    shaders: *const *mut slk_shader,
    count: u32,
    pass: impl FnOnce(&mut [&mut Shader]) -> Result<T>,
) -> Result<T> {
    if count as usize > Stage::ALL.len() {
        bail!(InvalidArgument, "shader_count is {count}, but a pipeline has one shader for each stage");
    }
    // SAFETY: passed on from the caller.
    unsafe {
        let shaders = array(shaders, count as usize, "shaders")?;
        let handles: Vec<_> = shaders.iter().map(|&shader| (shader, "one of shaders")).collect();
        edit_all(&handles, |mut shaders| pass(&mut shaders))
    }
}

/// The whole body of an entry point for a pass that says whether it changed anything.
///
/// The handles are null or live, and `changed` and `error` null or writable.
pub(super) unsafe fn run_pass<const N: usize>(
    handles: [(*mut slk_shader, &str); N],
    changed: *mut bool,
    error: *mut *mut slk_error,
    pass: impl FnOnce([&mut Shader; N]) -> Result<bool>,
) -> slk_result {
    // SAFETY: passed on from the caller.
    unsafe {
        call(error, || {
            let changed = optional_output(changed, "changed")?;
            let result = edit_all(&handles, |shaders| pass(shaders.try_into().expect("one shader for each handle")))?;
            changed.map(|changed| changed.write(result));
            Ok(())
        })
    }
}

/// As [`run_pass`], for a pass over two stages.
pub(super) unsafe fn run_on_pair(
    producer: *mut slk_shader,
    consumer: *mut slk_shader,
    changed: *mut bool,
    error: *mut *mut slk_error,
    pass: impl FnOnce(&mut Shader, &mut Shader) -> Result<bool>,
) -> slk_result {
    let handles = [(producer, "producer"), (consumer, "consumer")];
    // SAFETY: passed on from the caller.
    unsafe { run_pass(handles, changed, error, |[producer, consumer]| pass(producer, consumer)) }
}

/// Checks a description and makes a shader from it, which keeps no pointer into it.
#[no_mangle]
pub unsafe extern "C" fn slk_shader_import(
    desc: *const slk_shader_desc,
    shader: *mut *mut slk_shader,
    error: *mut *mut slk_error,
) -> slk_result {
    // SAFETY: the header's contract.
    unsafe {
        call(error, || {
            output(shader, "shader")?.write(slk_shader::give(import(&read_sized(desc, "desc")?)?));
            Ok(())
        })
    }
}

/// Describes a shader. `desc_size` is sizeof(slk_shader_desc). The result owns all that it points
/// to and outlives the shader. Its names are never NULL.
#[no_mangle]
pub unsafe extern "C" fn slk_shader_export(
    shader: *const slk_shader,
    desc_size: u32,
    desc: *mut *mut slk_shader_desc,
    error: *mut *mut slk_error,
) -> slk_result {
    // SAFETY: the header's contract.
    unsafe {
        call(error, || {
            check_size::<slk_shader_desc>(desc_size, "desc")?;
            let mut exported = export(borrow(shader, "shader")?);
            // An older caller may copy its part of the struct, and import that.
            exported.desc.size = desc_size;
            output(desc, "desc")?.write(give(exported).cast());
            Ok(())
        })
    }
}

/// Frees a description that slk_shader_export or slk_shader_export_edits made.
#[no_mangle]
pub unsafe extern "C" fn slk_shader_desc_destroy(desc: *mut slk_shader_desc) {
    // SAFETY: by the header's contract it came from `slk_shader_export`, so it starts an `Exported`.
    unsafe { destroy(desc.cast::<Exported>()) }
}

/// Copies a shader, so that one import can serve several pipelines.
#[no_mangle]
pub unsafe extern "C" fn slk_shader_clone(
    shader: *const slk_shader,
    copy: *mut *mut slk_shader,
    error: *mut *mut slk_error,
) -> slk_result {
    // SAFETY: the header's contract.
    unsafe {
        call(error, || {
            output(copy, "copy")?.write(slk_shader::give(borrow(shader, "shader")?.clone()));
            Ok(())
        })
    }
}

/// Repeats the checks of slk_shader_import, as a debug build of a driver may after each pass.
#[no_mangle]
pub unsafe extern "C" fn slk_shader_verify(shader: *const slk_shader, error: *mut *mut slk_error) -> slk_result {
    // SAFETY: the header's contract.
    unsafe { call(error, || borrow(shader, "shader")?.verify()) }
}

/// Frees a shader.
#[no_mangle]
pub unsafe extern "C" fn slk_shader_destroy(shader: *mut slk_shader) {
    // SAFETY: the header's contract.
    unsafe { destroy(shader) }
}
