//! One scalar at run time, and what is known of how it came about.

use stagelink::ir::{Scalar, ScalarKind, ShaderFlags};
use std::hash::{DefaultHasher, Hash, Hasher};

/// The value passed through an interpolator that may not reproduce a constant.
pub const BLENDED: u8 = 1;
/// The value passed through medium precision or 16 bits.
pub const COARSE: u8 = 2;

#[derive(Clone, Copy, Debug, Default)]
pub struct Datum {
    pub bits: u64,
    pub is_defined: bool,
    /// How far a float can be from what arithmetic without rounding gives.
    pub error: f64,
    /// The losses that it has suffered. A pass may not add one.
    pub losses: u8,
    /// It is invariant or the result of an exact operation, so no rounding of it may change.
    pub is_exact: bool,
}

impl Datum {
    pub const UNDEFINED: Self = Self { bits: 0, is_defined: false, error: 0.0, losses: 0, is_exact: false };

    pub fn of(bits: u64) -> Self {
        Self { bits, is_defined: true, ..Self::UNDEFINED }
    }

    pub fn of_float(value: f64, width: u8) -> Self {
        Self::of(encode(value, width))
    }

    /// A value that `key` decides. Integers are small, so that they can count and index.
    pub fn arbitrary(scalar: Scalar, key: impl Hash) -> Self {
        let noise = hash(key);
        match scalar.kind {
            ScalarKind::Float => Self::of_float(4.0 * unit(noise) - 2.0, scalar.bits),
            ScalarKind::Bool => Self::of(noise & 1),
            _ => Self::of(noise % 61),
        }
    }

    /// A result that depends on all of `operands`.
    pub fn derived(bits: u64, operands: &[Self]) -> Self {
        let losses = operands.iter().fold(0, |losses, operand| losses | operand.losses);
        Self { bits, is_defined: operands.iter().all(|operand| operand.is_defined), losses, ..Self::UNDEFINED }
    }

    /// A float result, whose operands' errors add up to `error` before it is rounded.
    pub fn rounded(value: f64, error: f64, width: u8, operands: &[Self]) -> Self {
        let (relative, smallest) = match width {
            16 => (1e-3, 6e-8),
            32 => (f32::EPSILON.into(), 0.0),
            _ => (f64::EPSILON, 0.0),
        };
        Self { error: error + value.abs() * relative + smallest, ..Self::derived(encode(value, width), operands) }
    }

    pub fn float(self, width: u8) -> f64 {
        match width {
            16 => half_value(self.bits),
            32 => f32::from_bits(self.bits as u32).into(),
            _ => f64::from_bits(self.bits),
        }
    }

    /// What an operation makes of a float. Unless the shader preserves them, it may assume that none is infinite or NaN.
    pub fn as_seen(self, width: u8, flags: ShaderFlags) -> Self {
        let is_seen = flags.contains(ShaderFlags::PRESERVE_INF_NAN) || self.float(width).is_finite();
        Self { is_defined: self.is_defined && is_seen, ..self }
    }

    pub fn signed(self, width: u8) -> i64 {
        ((self.bits << (64 - width)) as i64) >> (64 - width)
    }

    pub fn index(self) -> Option<usize> {
        usize::try_from(self.bits).ok().filter(|_| self.is_defined)
    }
}

pub fn hash(key: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    key.hash(&mut hasher);
    hasher.finish()
}

/// From 0 up to 1.
pub fn unit(noise: u64) -> f64 {
    (noise >> 11) as f64 / (1u64 << 53) as f64
}

pub fn truncate(bits: u64, width: u8) -> u64 {
    bits & (u64::MAX >> (64 - width))
}

fn half_value(bits: u64) -> f64 {
    let fraction = (bits & 0x3ff) as f64 / 1024.0;
    let size = match bits >> 10 & 0x1f {
        0 => fraction / 16384.0,
        0x1f if fraction == 0.0 => f64::INFINITY,
        0x1f => f64::NAN,
        exponent => (1.0 + fraction) * (1u64 << exponent) as f64 / 32768.0,
    };
    size.copysign(if bits & 0x8000 == 0 { 1.0 } else { -1.0 })
}

/// Bisects the positive halves, which are in the order of their bits.
fn nearest_half(size: f64) -> u64 {
    let steps = (0..15).rev().map(|bit| 1 << bit);
    let below = steps.fold(0, |bits, step| if half_value(bits + step) <= size { bits + step } else { bits });
    let middle = (half_value(below) + half_value(below + 1).min(65536.0)) / 2.0;
    below + u64::from(below < 0x7c00 && (size > middle || (size == middle && below % 2 == 1)))
}

fn encode(value: f64, width: u8) -> u64 {
    match width {
        16 if value.is_nan() => 0x7e00,
        16 => nearest_half(value.abs()) | u64::from(value.is_sign_negative()) << 15,
        32 => (value as f32).to_bits().into(),
        _ => value.to_bits(),
    }
}
