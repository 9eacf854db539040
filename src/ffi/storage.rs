//! Strings and arrays that go to C.

use std::any::Any;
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

/// What one result points to, which stays in place until it is dropped.
#[derive(Default)]
pub(super) struct Storage {
    /// None grows past its first capacity.
    chunks: Vec<Vec<u8>>,
    arrays: Vec<Box<dyn Any>>,
}

impl Storage {
    const CHUNK_BYTES: usize = 512;

    /// Converts and keeps `items`. Returns their address and count.
    pub(super) fn array<T, C: 'static>(&mut self, items: &[T], convert: fn(&mut Self, &T) -> C) -> (*const C, u32) {
        let converted: Vec<C> = items.iter().map(|item| convert(self, item)).collect();
        let array = (converted.as_ptr(), converted.len() as u32);
        self.arrays.push(Box::new(converted));
        array
    }

    /// A copy of `text` that ends in a NUL.
    pub(super) fn string(&mut self, text: &str) -> *const c_char {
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
