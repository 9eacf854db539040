//! Entry points for the IR's text form.

use super::call::{call, slk_error, slk_result};
use super::pointers::{check, output, string};
use super::shader::{borrow, slk_shader};
use super::storage::c_string;
use std::ffi::c_char;

/// Makes a shader from IR text.
#[no_mangle]
pub unsafe extern "C" fn slk_shader_parse(
    text: *const c_char,
    shader: *mut *mut slk_shader,
    error: *mut *mut slk_error,
) -> slk_result {
    // SAFETY: the header's contract.
    unsafe {
        call(error, || {
            check(text, "text")?;
            output(shader, "shader")?.write(slk_shader::give(string(text).parse()?));
            Ok(())
        })
    }
}

/// Writes a shader as IR text, to be freed with slk_string_destroy.
#[no_mangle]
pub unsafe extern "C" fn slk_shader_print(
    shader: *const slk_shader,
    text: *mut *mut c_char,
    error: *mut *mut slk_error,
) -> slk_result {
    // SAFETY: the header's contract.
    unsafe {
        call(error, || {
            output(text, "text")?.write(c_string(borrow(shader, "shader")?.to_string()).into_raw());
            Ok(())
        })
    }
}
