//! How a call ends: a result code, an error with a message, and never a panic.

use super::pointers::give;
use super::storage::c_string;
use crate::Result;
use std::ffi::{c_char, CString};
use std::panic::{catch_unwind, AssertUnwindSafe};

/// SLK_OK, or one of the SLK_ERROR codes. Later versions may add codes.
pub type slk_result = u32;

/// Success.
pub const SLK_OK: slk_result = 0;
/// An argument or option makes no sense.
pub const SLK_ERROR_INVALID_ARGUMENT: slk_result = 1;
/// A shader is malformed.
pub const SLK_ERROR_INVALID_SHADER: slk_result = 2;
/// The stages are each valid but do not fit together.
pub const SLK_ERROR_MISMATCH: slk_result = 3;
/// The input is valid but cannot be handled safely.
pub const SLK_ERROR_UNSUPPORTED: slk_result = 4;
/// The input is past one of the library's limits or one of the target's.
pub const SLK_ERROR_LIMIT: slk_result = 5;
/// The shader is not in the state that the pass needs.
pub const SLK_ERROR_PRECONDITION: slk_result = 6;
/// A bug in stagelink. Shaders that the call was changing can only be destroyed.
pub const SLK_ERROR_INTERNAL: slk_result = 255;

/// Why a call failed.
pub struct slk_error {
    message: CString,
}

/// Runs the body of an entry point and reports how it ended.
///
/// `error` is null or writable.
pub(super) unsafe fn call(error: *mut *mut slk_error, body: impl FnOnce() -> Result<()>) -> slk_result {
    let (code, message) = match catch_unwind(AssertUnwindSafe(body)) {
        Ok(Ok(())) => return SLK_OK,
        Ok(Err(failure)) => (failure.kind() as slk_result, failure.to_string()),
        Err(panic) => {
            let text = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
            (SLK_ERROR_INTERNAL, format!("internal error in stagelink: {}", text.unwrap_or("panic")))
        }
    };
    if !error.is_null() {
        // SAFETY: the caller says that it is writable.
        unsafe { error.write_unaligned(give(slk_error { message: c_string(message) })) };
    }
    code
}

/// A message that names the cause, valid until the error is destroyed. For NULL it is empty.
#[no_mangle]
pub unsafe extern "C" fn slk_error_message(error: *const slk_error) -> *const c_char {
    // SAFETY: the header's contract.
    unsafe { error.as_ref() }.map_or(c"".as_ptr(), |error| error.message.as_ptr())
}

/// Frees an error.
#[no_mangle]
pub unsafe extern "C" fn slk_error_destroy(error: *mut slk_error) {
    // SAFETY: the header's contract.
    unsafe { super::pointers::destroy(error) }
}
