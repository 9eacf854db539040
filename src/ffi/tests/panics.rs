//! A bug in a pass comes back to C as an error.

use crate::ffi::call::*;
use crate::ffi::shader::*;
use crate::ir::{Shader, Stage};
use std::ffi::CStr;
use std::ptr::null_mut;

#[test]
fn a_panic_is_an_internal_error_and_retires_the_shader() {
    let shader = slk_shader::give(Shader::new(Stage::Vertex));
    let (mut first, mut second) = (null_mut(), null_mut());
    // SAFETY: the handle is live until the end, and the errors are those that the calls gave.
    unsafe {
        let result = run_pass([(shader, "shader")], null_mut(), &mut first, |_| panic!("index {}", 7));
        assert_eq!(result, SLK_ERROR_INTERNAL);
        assert_eq!(CStr::from_ptr(slk_error_message(first)), c"internal error in stagelink: index 7");
        assert_eq!(slk_shader_verify(shader, &mut second), SLK_ERROR_INVALID_ARGUMENT);
        assert_eq!(CStr::from_ptr(slk_error_message(second)), c"shader cannot be used after an internal error");
        slk_error_destroy(first);
        slk_error_destroy(second);
        slk_shader_destroy(shader);
    }
}
