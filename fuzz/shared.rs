//! What the fuzz targets share with the mutation tests.

#[path = "../tests/suite/common.rs"]
pub mod common;
#[path = "../tests/suite/mutation/edits.rs"]
pub mod edits;
#[path = "../tests/suite/mutation/exercise.rs"]
pub mod exercise;
#[path = "../tests/suite/random.rs"]
pub mod random;

use random::Random;

/// Changes an input in place with `edit`, or now and then as libFuzzer would, and returns its new size.
pub fn mutate(data: &mut [u8], size: usize, most: usize, seed: u32, edit: fn(&[u8], &mut Random) -> Vec<u8>) -> usize {
    let mut random = Random(seed.into());
    if random.percent(25) {
        return libfuzzer_sys::fuzzer_mutate(data, size, most);
    }
    let edited = edit(&data[..size], &mut random);
    let size = edited.len().min(most);
    data[..size].copy_from_slice(&edited[..size]);
    size
}
