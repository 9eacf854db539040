//! Arithmetic on finite numbers, before rounding.

use std::ops::{Add, Mul, Neg};

/// The bit of a significand that holds its leading one.
const LEADING_BIT: u32 = 126;

/// A finite number. One that needs more bits than it has ends in a one, so it still rounds correctly.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Real {
    pub negative: bool,
    /// The magnitude is at least `2^exponent`, and less than twice that. Zero has the lowest of all.
    pub exponent: i32,
    significand: u128,
}

impl Real {
    /// `±integer * 2^scale`, for an integer below `2^127`.
    pub(crate) fn new(negative: bool, integer: u128, scale: i32) -> Self {
        match integer.checked_ilog2() {
            Some(top) => Self { negative, exponent: scale + top as i32, significand: integer << (LEADING_BIT - top) },
            None => Self { negative, exponent: i16::MIN.into(), significand: 0 },
        }
    }

    pub(crate) fn is_zero(self) -> bool {
        self.significand == 0
    }

    /// The first `count` bits of the significand, its leading one included.
    pub(crate) fn top_bits(self, count: u32) -> u128 {
        self.significand >> (LEADING_BIT + 1 - count)
    }

    /// The magnitude in units of `2^scale`, which must leave it below `2^127`. If that is not whole, it is made odd.
    pub(super) fn in_units(self, scale: i32) -> u128 {
        let dropped = ((scale - self.exponent + LEADING_BIT as i32) as u32).min(127);
        self.significand >> dropped | u128::from(self.significand.trailing_zeros() < dropped)
    }

    /// Without its fraction, if the magnitude fits 64 bits.
    pub(crate) fn to_integer(self) -> Option<i128> {
        let magnitude = (self.exponent < 64).then(|| self.in_units(-1) as i128 >> 1)?;
        Some(if self.negative { -magnitude } else { magnitude })
    }

    /// The quotient of two numbers of at most 60 bits, unless the divisor is zero.
    pub(crate) fn checked_div(self, divisor: Self) -> Option<Self> {
        let (above, below) = (self.top_bits(124), divisor.top_bits(60));
        let quotient = above.checked_div(below)? | u128::from(above % below != 0);
        Some(Self::new(self.negative != divisor.negative, quotient, self.exponent - divisor.exponent - 64))
    }
}

impl From<i64> for Real {
    fn from(integer: i64) -> Self {
        Self::new(integer < 0, integer.unsigned_abs().into(), 0)
    }
}

impl Neg for Real {
    type Output = Self;

    fn neg(self) -> Self {
        Self { negative: !self.negative, ..self }
    }
}

impl Add for Real {
    type Output = Self;

    /// Each operand is a float, or the product of two.
    fn add(self, other: Self) -> Self {
        let scale = self.exponent.max(other.exponent) - 124;
        let signed = |term: Self| term.in_units(scale) as i128 * if term.negative { -1 } else { 1 };
        let sum = signed(self) + signed(other);
        Self::new(sum < 0 || (self.negative && other.negative), sum.unsigned_abs(), scale)
    }
}

impl Mul for Real {
    type Output = Self;

    /// Exact, for operands of at most 60 bits.
    fn mul(self, other: Self) -> Self {
        let product = self.top_bits(60) * other.top_bits(60);
        Self::new(self.negative != other.negative, product, self.exponent + other.exponent - 2 * 59)
    }
}
