//! Another Rust static library in the same program, as a driver with a Rust compiler has.

use std::panic;

/// Allocates, formats and unwinds, so that it needs the same parts of `std` as stagelink does.
#[no_mangle]
pub extern "C" fn neighbour_digits(number: u32) -> usize {
    panic::catch_unwind(|| {
        if number == 0 {
            panic::resume_unwind(Box::new(()));
        }
        number.to_string().len()
    })
    .unwrap_or(0)
}
