//! Strings that go to C.

use std::ffi::{c_char, CString};

/// `text` with any NUL replaced.
pub(super) fn c_string(text: String) -> CString {
    CString::new(text.replace('\0', "\u{fffd}")).unwrap_or_default()
}

/// Frees a string that a call gave through a `char **`.
#[no_mangle]
pub unsafe extern "C" fn slk_string_destroy(string: *mut c_char) {
    if !string.is_null() {
        // SAFETY: by the header's contract, it came from `CString::into_raw`.
        drop(unsafe { CString::from_raw(string) });
    }
}

/// The strings of one result, which stay in place until it is dropped.
#[derive(Default)]
pub(super) struct Strings {
    /// None grows past its first capacity.
    chunks: Vec<Vec<u8>>,
}

impl Strings {
    const CHUNK_BYTES: usize = 512;

    /// A copy of `text` that ends in a NUL.
    pub(super) fn add(&mut self, text: &str) -> *const c_char {
        if text.is_empty() {
            return c"".as_ptr();
        }
        if self.chunks.last().is_none_or(|chunk| chunk.capacity() - chunk.len() <= text.len()) {
            self.chunks.push(Vec::with_capacity(Self::CHUNK_BYTES.max(text.len() + 1)));
        }
        let last = self.chunks.len() - 1;
        let chunk = &mut self.chunks[last];
        let start = chunk.len();
        chunk.extend_from_slice(text.as_bytes());
        chunk.push(0);
        chunk.as_ptr().wrapping_add(start).cast()
    }
}
