//! Hash maps for small integer keys, where the standard hasher would dominate link time.

use std::hash::{BuildHasherDefault, Hasher};

/// A hash map that must never be iterated: results may not depend on its order.
pub(crate) type FastMap<K, V> = std::collections::HashMap<K, V, BuildHasherDefault<FoldHasher>>;

/// Multiplies each word by an odd constant and folds the high half of the product back in.
#[derive(Default)]
pub(crate) struct FoldHasher(u64);

impl Hasher for FoldHasher {
    fn finish(&self) -> u64 {
        self.0
    }

    fn write(&mut self, bytes: &[u8]) {
        let whole = bytes.chunks_exact(8);
        let rest = whole.remainder().iter().fold(1, |word, &byte| word << 8 | u64::from(byte));
        whole.for_each(|chunk| self.write_u64(u64::from_le_bytes(chunk.try_into().unwrap_or_default())));
        self.write_u64(rest);
    }

    fn write_u8(&mut self, value: u8) {
        self.write_u64(value.into());
    }

    fn write_u32(&mut self, value: u32) {
        self.write_u64(value.into());
    }

    fn write_usize(&mut self, value: usize) {
        self.write_u64(value as u64);
    }

    fn write_u64(&mut self, value: u64) {
        let product = u128::from(self.0 ^ value ^ 0x243f_6a88_85a3_08d3) * 0x9e37_79b9_7f4a_7c15;
        self.0 = product as u64 ^ (product >> 64) as u64;
    }
}
