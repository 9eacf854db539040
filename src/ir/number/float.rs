//! The bits of IEEE 754 floats.

use super::{truncate, Real};

/// A float of 16, 32 or 64 bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Float {
    pub bits: u64,
    pub width: u8,
}

/// Whether a float's bits are neither infinite nor NaN.
pub(crate) fn is_finite(bits: u64, width: u8) -> bool {
    Float::new(bits, width).magnitude() < infinity(width)
}

fn fraction_bits(width: u8) -> i32 {
    match width {
        16 => 10,
        32 => 23,
        _ => 52,
    }
}

/// The exponent of the smallest denormal.
fn lowest_exponent(width: u8) -> i32 {
    let bias = (infinity(width) >> fraction_bits(width)) as i32 / 2;
    1 - bias - fraction_bits(width)
}

fn infinity(width: u8) -> u64 {
    truncate(u64::MAX << fraction_bits(width), width - 1)
}

impl Float {
    pub(crate) fn new(bits: u64, width: u8) -> Self {
        Self { bits, width }
    }

    /// The nearest float, which may be infinite. A tie goes to the even one.
    pub(crate) fn nearest(number: impl Into<Real>, width: u8) -> Self {
        let number: Real = number.into();
        let last_bit = (number.exponent - fraction_bits(width)).max(lowest_exponent(width));
        let quarters = number.in_units(last_bit - 2);
        let significand = (quarters + 1 + (quarters >> 2 & 1)) >> 2;
        // The leading one, and any carry from rounding, add to the exponent's field.
        let magnitude = (((last_bit - lowest_exponent(width)) as u128) << fraction_bits(width)) + significand;
        Self::signed(number.negative, magnitude.min(infinity(width).into()) as u64, width)
    }

    pub(super) fn non_finite(negative: bool, is_nan: bool, width: u8) -> Self {
        Self::signed(negative, infinity(width) | u64::from(is_nan) << (fraction_bits(width) - 1), width)
    }

    fn signed(negative: bool, magnitude: u64, width: u8) -> Self {
        Self { bits: u64::from(negative) << (width - 1) | magnitude, width }
    }

    /// Its sign, exponent and significand, if it is finite.
    pub(crate) fn real(self) -> Option<Real> {
        let fraction_bits = fraction_bits(self.width);
        let doublings = (self.magnitude() >> fraction_bits).saturating_sub(1);
        let significand = self.magnitude() - (doublings << fraction_bits);
        let scale = lowest_exponent(self.width) + doublings as i32;
        is_finite(self.bits, self.width).then(|| Real::new(self.is_negative(), significand.into(), scale))
    }

    /// The nearest float of another width. A NaN loses its payload.
    pub(crate) fn convert(self, width: u8) -> Self {
        let non_finite = || Self::non_finite(self.is_negative(), self.is_nan(), width);
        self.real().map_or_else(non_finite, |number| Self::nearest(number, width))
    }

    /// An integer that compares with that of another float of its width as they do, unless one is NaN.
    pub(crate) fn rank(self) -> i64 {
        self.magnitude() as i64 * if self.is_negative() { -1 } else { 1 }
    }

    pub(crate) fn is_denormal(self) -> bool {
        (1..1 << fraction_bits(self.width)).contains(&self.magnitude())
    }

    pub(super) fn is_nan(self) -> bool {
        self.magnitude() > infinity(self.width)
    }

    pub(super) fn is_negative(self) -> bool {
        self.bits >> (self.width - 1) & 1 == 1
    }

    fn magnitude(self) -> u64 {
        truncate(self.bits, self.width - 1)
    }
}
