//! The reader of C structs, and the passes behind it.

#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    stagelink::fuzz_structs(data);
});
