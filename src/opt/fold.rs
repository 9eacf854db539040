//! Folding one scalar operation whose operands are partly or wholly constant.

use crate::ir::{Op, Scalar};

/// What is known of a result.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Folded {
    Unknown,
    Const(u64),
    /// It equals the operand `chosen`, and besides that only the operand `needed` matters.
    Operand {
        chosen: usize,
        needed: usize,
    },
}

/// Folds only what every conformant target computes alike, or may. `operand` is the type of the
/// last operand. For `Dot`, the operands are one vector's scalars and then the other's.
pub(crate) fn fold(op: Op, result: Scalar, operand: Scalar, constants: &[Option<u64>]) -> Folded {
    if let (Op::Select, [Some(condition), ..]) = (op, constants) {
        return Folded::Operand { chosen: if *condition != 0 { 1 } else { 2 }, needed: 0 };
    }
    if !constants.contains(&None) {
        let folded = evaluate(op, result.bits, operand.bits, constants);
        return folded.map_or(Folded::Unknown, |bits| Folded::Const(bits & ones(result.bits)));
    }
    let (constant, at) = match *constants {
        [Some(constant), None] => (constant, 0),
        [None, Some(constant)] => (constant, 1),
        _ => return Folded::Unknown,
    };
    let absorbs = Folded::Operand { chosen: at, needed: at };
    let vanishes = Folded::Operand { chosen: 1 - at, needed: at };
    match op {
        Op::And | Op::IMul if constant == 0 => absorbs,
        Op::Or if constant == ones(result.bits) => absorbs,
        Op::And if constant == ones(result.bits) => vanishes,
        Op::Or | Op::Xor if constant == 0 => vanishes,
        Op::FMul if float(constant, result.bits) == Some(1.0) => vanishes,
        _ => Folded::Unknown,
    }
}

fn ones(width: u8) -> u64 {
    u64::MAX >> (64 - width)
}

fn signed(bits: u64, width: u8) -> i64 {
    (bits << (64 - width)) as i64 >> (64 - width)
}

/// A 32- or 64-bit float, unless targets differ on it: NaN, infinite or denormal.
pub(crate) fn float(bits: u64, width: u8) -> Option<f64> {
    let single = f32::from_bits(bits as u32);
    let (value, is_normal) = match width {
        32 => (single.into(), single.is_normal()),
        64 => (f64::from_bits(bits), f64::from_bits(bits).is_normal()),
        _ => return None,
    };
    (is_normal || value == 0.0).then_some(value)
}

fn float_bits(value: f64, width: u8) -> Option<u64> {
    let bits = if width == 32 { (value as f32).to_bits().into() } else { value.to_bits() };
    float(bits, width).map(|_| bits)
}

/// Whether a float's bits are neither infinite nor NaN.
pub(crate) fn is_finite(bits: u64, width: u8) -> bool {
    let exponent = match width {
        16 => 0x7c00,
        32 => 0x7f80_0000,
        _ => 0x7ff0_0000_0000_0000,
    };
    bits & exponent != exponent
}

fn evaluate(op: Op, result: u8, width: u8, operands: &[Option<u64>]) -> Option<u64> {
    let (a, b) = ((*operands.first()?)?, operands.get(1).copied().flatten().unwrap_or(0));
    let (signed_a, signed_b) = (signed(a, width), signed(b, width));
    let shift = || (b < result.into()).then_some(b);
    Some(match op {
        Op::Bitcast | Op::UToU => a,
        Op::SToS => signed_a as u64,
        Op::FNeg => a ^ 1 << (width - 1),
        Op::INeg => a.wrapping_neg(),
        Op::IAdd => a.wrapping_add(b),
        Op::ISub => a.wrapping_sub(b),
        Op::IMul => a.wrapping_mul(b),
        Op::SDiv => signed_a.checked_div(signed_b)? as u64,
        Op::UDiv => a.checked_div(b)?,
        Op::SMod if signed_a >= 0 && signed_b > 0 => a % b,
        Op::UMod => a.checked_rem(b)?,
        Op::Shl => a << shift()?,
        Op::SShr => (signed(a, result) >> shift()?) as u64,
        Op::UShr => a >> shift()?,
        Op::And => a & b,
        Op::Or => a | b,
        Op::Xor => a ^ b,
        Op::Not => !a,
        Op::IEq => (a == b).into(),
        Op::INe => (a != b).into(),
        Op::SLt => (signed_a < signed_b).into(),
        Op::SLe => (signed_a <= signed_b).into(),
        Op::SGt => (signed_a > signed_b).into(),
        Op::SGe => (signed_a >= signed_b).into(),
        Op::ULt => (a < b).into(),
        Op::ULe => (a <= b).into(),
        Op::UGt => (a > b).into(),
        Op::UGe => (a >= b).into(),
        // Targets round large integers differently.
        Op::SToF if signed_a.unsigned_abs() <= 1 << 24 => float_bits(signed_a as f64, result)?,
        Op::UToF if a <= 1 << 24 => float_bits(a as f64, result)?,
        _ => evaluate_float(op, result, width, operands)?,
    })
}

fn evaluate_float(op: Op, result: u8, width: u8, operands: &[Option<u64>]) -> Option<u64> {
    let operand = |at: usize| float((*operands.get(at)?)?, width);
    let rounded = |value: f64| float(float_bits(value, width)?, width);
    let (a, b) = (operand(0)?, operand(1));
    let value = match op {
        Op::FAdd => a + b?,
        Op::FSub => a - b?,
        Op::FMul => a * b?,
        Op::FDiv => a / b?,
        Op::FToF => a,
        Op::Fma => rounded(a * b?)? + operand(2)?,
        Op::Mix => rounded(a * rounded(1.0 - operand(2)?)?)? + rounded(b? * operand(2)?)?,
        Op::Dot => {
            let length = operands.len() / 2;
            (0..length).try_fold(-0.0, |sum, at| rounded(sum + rounded(operand(at)? * operand(length + at)?)?))?
        }
        Op::FEq => return Some((a == b?).into()),
        Op::FNe => return Some((a != b?).into()),
        Op::FLt => return Some((a < b?).into()),
        Op::FLe => return Some((a <= b?).into()),
        Op::FGt => return Some((a > b?).into()),
        Op::FGe => return Some((a >= b?).into()),
        Op::FToS if a.abs() < (ones(result) / 2) as f64 => return Some(a as i64 as u64),
        Op::FToU if (0.0..ones(result) as f64).contains(&a) => return Some(a as u64),
        _ => return None,
    };
    float_bits(value, result)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn on_floats(op: Op, operands: &[f32]) -> Folded {
        let constants: Vec<_> = operands.iter().map(|value| Some(value.to_bits().into())).collect();
        fold(op, Scalar::F32, Scalar::F32, &constants)
    }

    #[test]
    fn floats_round_to_their_own_width() {
        assert_eq!(on_floats(Op::FAdd, &[0.1, 0.2]), Folded::Const((0.1f32 + 0.2).to_bits().into()));
        assert_eq!(on_floats(Op::Dot, &[1.0, 2.0, 3.0, 4.0]), Folded::Const(11f32.to_bits().into()));
    }

    #[test]
    fn what_targets_differ_on_is_left_alone() {
        assert_eq!(on_floats(Op::FDiv, &[1.0, 0.0]), Folded::Unknown);
        assert_eq!(on_floats(Op::FMul, &[1e-30, 1e-10]), Folded::Unknown);
        assert_eq!(fold(Op::FMul, Scalar::F32, Scalar::F32, &[None, Some(0)]), Folded::Unknown);
        assert_eq!(fold(Op::Shl, Scalar::U32, Scalar::U32, &[Some(1), Some(32)]), Folded::Unknown);
        assert_eq!(fold(Op::UDiv, Scalar::U32, Scalar::U32, &[Some(1), Some(0)]), Folded::Unknown);
    }

    #[test]
    fn integers_wrap_and_keep_their_sign() {
        let minus_eight = Some(u64::from(-8i32 as u32));
        assert_eq!(fold(Op::SShr, Scalar::I32, Scalar::U32, &[minus_eight, Some(1)]), Folded::Const(0xffff_fffc));
        assert_eq!(fold(Op::IAdd, Scalar::I32, Scalar::I32, &[minus_eight, Some(9)]), Folded::Const(1));
        assert_eq!(fold(Op::SLt, Scalar::BOOL, Scalar::I32, &[minus_eight, Some(0)]), Folded::Const(1));
    }
}
