//! The numbers that constants hold, as the low `width` bits of a `u64`.
//!
//! The library runs on the application's threads, where the processor may trap on an inexact result,
//! round another way or flush denormals. So it has no `f32` or `f64`, and computes with integers:
//!
//! ```text
//! "0.1" ─parse─► Float 0x3dcccccd ─real─► Real ─* 3─► Real ─round─► Float 0x3e99999a ─display─► "0.3"
//! ```

mod decimal;
mod float;
mod real;
#[cfg(test)]
mod tests;

pub(crate) use float::{is_finite, Float};
pub(crate) use real::Real;

/// The low `width` bits of a number.
pub(crate) fn truncate(number: u64, width: impl Into<u32>) -> u64 {
    number & u64::MAX >> (64 - width.into().clamp(1, 64))
}

/// The low `width` bits of a number, read as signed.
pub(crate) fn sign_extend(number: u64, width: impl Into<u32>) -> i64 {
    let unused = 64 - width.into().clamp(1, 64);
    (number << unused) as i64 >> unused
}
