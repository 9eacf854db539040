//! The IR text reader, and the passes behind it.

#![no_main]

use libfuzzer_sys::{fuzz_mutator, fuzz_target};
use stagelink_fuzz::{edits, exercise, mutate};

fuzz_target!(|data: &[u8]| {
    exercise::text(data);
});

fuzz_mutator!(|data: &mut [u8], size: usize, most: usize, seed: u32| {
    mutate(data, size, most, seed, edits::edit_text)
});
