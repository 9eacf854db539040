//! Numbers and booleans.

use super::line::{unsigned, Line};
use crate::ir::number::{is_finite, sign_extend, truncate, Float};
use crate::ir::{Scalar, ScalarKind};
use crate::Result;

/// One component. Infinities and NaNs appear as their bits, so that payloads survive.
pub(super) fn component_text(scalar: Scalar, bits: u64) -> String {
    match (scalar.kind, scalar.bits) {
        (ScalarKind::Bool, _) => (bits != 0).to_string(),
        (ScalarKind::Uint, _) => bits.to_string(),
        (ScalarKind::Int, width) => sign_extend(bits, width).to_string(),
        (_, width @ (16 | 32 | 64)) if is_finite(bits, width) => {
            Float::new(bits, width).convert(width.max(32)).to_string()
        }
        _ => format!("{bits:#x}"),
    }
}

/// A scalar whose spelling gives its type, if it has such a spelling.
pub(super) fn bare_text(scalar: Scalar, bits: u64) -> Option<String> {
    match scalar {
        Scalar::U32 => Some(format!("{bits}u")),
        Scalar::F32 if !is_finite(bits, 32) => None,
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
    let fitting = |bits: u64| (truncate(bits, scalar.bits) == bits).then_some(bits);
    match (scalar.kind, scalar.bits) {
        _ if word.starts_with("0x") => fitting(unsigned(word)?),
        (ScalarKind::Bool, _) => word.parse::<bool>().ok().map(u64::from),
        (ScalarKind::Uint, _) => fitting(unsigned(word)?),
        (ScalarKind::Int, width) => {
            let value = word.parse::<i64>().ok()?;
            (sign_extend(value as u64, width) == value).then(|| truncate(value as u64, width))
        }
        (_, width @ (16 | 32 | 64)) => Some(Float::parse(word, width)?.bits).filter(|&bits| is_finite(bits, width)),
        _ => None,
    }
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
