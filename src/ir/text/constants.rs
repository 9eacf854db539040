//! Numbers and booleans.

use super::line::{unsigned, Line};
use crate::ir::{Scalar, ScalarKind};
use crate::Result;

const HALF_INFINITY: u64 = 0x7c00;

/// One component. Infinities and NaNs appear as their bits, so that payloads survive.
pub(super) fn component_text(scalar: Scalar, bits: u64) -> String {
    let (single, double) = (f32::from_bits(bits as u32), f64::from_bits(bits));
    match (scalar.kind, scalar.bits) {
        (ScalarKind::Bool, _) => (bits != 0).to_string(),
        (ScalarKind::Uint, _) => bits.to_string(),
        (ScalarKind::Int, width @ 1..=64) => (((bits << (64 - width)) as i64) >> (64 - width)).to_string(),
        (_, 16) if bits & HALF_INFINITY != HALF_INFINITY => format!("{:?}", from_half(bits)),
        (_, 32) if single.is_finite() => format!("{single:?}"),
        (_, 64) if double.is_finite() => format!("{double:?}"),
        _ => format!("{bits:#x}"),
    }
}

/// A scalar whose spelling gives its type, if it has such a spelling.
pub(super) fn bare_text(scalar: Scalar, bits: u64) -> Option<String> {
    match scalar {
        Scalar::U32 => Some(format!("{bits}u")),
        Scalar::F32 if !f32::from_bits(bits as u32).is_finite() => None,
        Scalar::BOOL | Scalar::I32 | Scalar::F32 => Some(component_text(scalar, bits)),
        _ => None,
    }
}

pub(super) fn read_component(line: &mut Line, scalar: Scalar) -> Result<u64> {
    line.word(format_args!("a value of type {scalar}"), |word| component(scalar, word))
}

pub(super) fn bare(word: &str) -> Option<(Scalar, u64)> {
    let (scalar, word) = match word.strip_suffix('u') {
        Some(digits) => (Scalar::U32, digits),
        None if word == "true" || word == "false" => (Scalar::BOOL, word),
        None if word.contains(['.', 'e']) && !word.starts_with("0x") => (Scalar::F32, word),
        None => (Scalar::I32, word),
    };
    Some((scalar, component(scalar, word)?))
}

fn component(scalar: Scalar, word: &str) -> Option<u64> {
    let unused = 64 - scalar.bits;
    let fitting = |bits: u64| (bits <= u64::MAX >> unused).then_some(bits);
    match (scalar.kind, scalar.bits) {
        _ if word.starts_with("0x") => fitting(unsigned(word)?),
        (ScalarKind::Bool, _) => word.parse::<bool>().ok().map(u64::from),
        (ScalarKind::Uint, _) => fitting(unsigned(word)?),
        (ScalarKind::Int, _) => {
            let value = word.parse::<i64>().ok().filter(|value| (value << unused) >> unused == *value)?;
            Some(value as u64 & (u64::MAX >> unused))
        }
        (_, 16) => to_half(word.parse().ok()?),
        (_, 32) => word.parse::<f32>().ok().filter(|value| value.is_finite()).map(|value| value.to_bits().into()),
        (_, 64) => word.parse::<f64>().ok().filter(|value| value.is_finite()).map(f64::to_bits),
        _ => None,
    }
}

fn from_half(bits: u64) -> f32 {
    let (exponent, fraction) = ((bits >> 10 & 31) as u32, (bits & 1023) as u32);
    let smallest_steps = if exponent == 0 { fraction.into() } else { u64::from(1024 + fraction) << (exponent - 1) };
    let size = smallest_steps as f32 / (1 << 24) as f32;
    f32::from_bits(size.to_bits() | (bits as u32 & 0x8000) << 16)
}

/// The nearest finite 16-bit float.
fn to_half(value: f64) -> Option<u64> {
    let smallest_steps = Some(value.abs()).filter(|size| *size < 65520.0)? * f64::from(1 << 24);
    let shift = (smallest_steps as u64 >> 10).max(1).ilog2();
    let significand = (smallest_steps / (1u64 << shift) as f64).round_ties_even() as u64;
    Some((u64::from(value.is_sign_negative()) << 15) + (u64::from(shift) << 10) + significand)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_16_bit_value_reads_back() {
        for kind in [ScalarKind::Float, ScalarKind::Int, ScalarKind::Uint] {
            let scalar = Scalar { kind, bits: 16 };
            for bits in 0..=0xffff {
                assert_eq!(component(scalar, &component_text(scalar, bits)), Some(bits));
            }
        }
        let half = |word| component(Scalar { kind: ScalarKind::Float, bits: 16 }, word);
        assert_eq!(["1", "-2.0", "0.1", "65520"].map(half), [Some(0x3c00), Some(0xc000), Some(0x2e66), None]);
    }
}
