//! Folding one scalar operation whose operands are partly or wholly constant.

use super::number::{sign_extend, truncate, Float, Real};
use super::{Op, Scalar};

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
        return evaluate(op, result.bits, operand.bits, constants).map_or(Folded::Unknown, Folded::Const);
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
        Op::FMul if is_number(constant, result.bits, 1) => vanishes,
        _ => Folded::Unknown,
    }
}

/// As [`fold`], where the sign of a zero does not matter, so that adding one changes nothing.
pub(crate) fn fold_ignoring_zeros(op: Op, result: Scalar, operand: Scalar, constants: &[Option<u64>]) -> Folded {
    let is_zero = |bits| is_number(bits, result.bits, 0);
    match (op, constants) {
        (Op::FAdd | Op::FSub, &[None, Some(zero)]) if is_zero(zero) => Folded::Operand { chosen: 0, needed: 1 },
        (Op::FAdd, &[Some(zero), None]) if is_zero(zero) => Folded::Operand { chosen: 1, needed: 0 },
        _ => fold(op, result, operand, constants),
    }
}

fn ones(width: u8) -> u64 {
    truncate(u64::MAX, width)
}

/// A 32- or 64-bit float, unless targets differ on it: NaN, infinite or denormal.
pub(crate) fn portable_float(bits: u64, width: u8) -> Option<Float> {
    Some(Float::new(bits, width)).filter(|float| width >= 32 && float.real().is_some() && !float.is_denormal())
}

/// Whether a float equals a whole number. Both zeros equal 0.
pub(crate) fn is_number(bits: u64, width: u8, number: i64) -> bool {
    portable_float(bits, width).is_some_and(|float| float.rank() == Float::nearest(number, width).rank())
}

fn evaluate(op: Op, result: u8, width: u8, operands: &[Option<u64>]) -> Option<u64> {
    let (a, b) = ((*operands.first()?)?, operands.get(1).copied().flatten().unwrap_or(0));
    let (signed_a, signed_b) = (sign_extend(a, width), sign_extend(b, width));
    match op {
        Op::Bitcast => Some(a),
        Op::FNeg => Some(a ^ 1 << (width - 1)),
        // Vulkan and OpenGL leave this undefined, and targets do differ.
        Op::SMod if signed_a < 0 || signed_b < 0 => None,
        // Targets round large integers differently.
        Op::SToF if signed_a.unsigned_abs() <= 1 << 24 => Some(round(signed_a.into(), result)?.bits),
        Op::UToF if a <= 1 << 24 => Some(round((a as i64).into(), result)?.bits),
        _ => evaluate_integer(op, result, width, a, b).or_else(|| evaluate_float(op, result, width, operands)),
    }
}

/// An operation on integers or booleans of `width` bits, with a result of `result` bits, where SPIR-V defines it.
pub(crate) fn evaluate_integer(op: Op, result: u8, width: u8, a: u64, b: u64) -> Option<u64> {
    let (signed_a, signed_b) = (sign_extend(a, width), sign_extend(b, width));
    let shift = || (b < result.into()).then_some(b);
    let bits = match op {
        Op::UToU => a,
        Op::SToS => signed_a as u64,
        Op::INeg => a.wrapping_neg(),
        Op::IAdd => a.wrapping_add(b),
        Op::ISub => a.wrapping_sub(b),
        Op::IMul => a.wrapping_mul(b),
        Op::SDiv | Op::SMod if signed_b == -1 && a == 1 << (width - 1) => return None,
        Op::SDiv => signed_a.checked_div(signed_b)? as u64,
        Op::UDiv => a.checked_div(b)?,
        Op::SMod => match signed_a.checked_rem(signed_b)? {
            remainder if remainder.signum() == -signed_b.signum() => (remainder + signed_b) as u64,
            remainder => remainder as u64,
        },
        Op::UMod => a.checked_rem(b)?,
        Op::Shl => a << shift()?,
        Op::SShr => (sign_extend(a, result) >> shift()?) as u64,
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
        _ => return None,
    };
    Some(truncate(bits, result))
}

fn round(number: Real, width: u8) -> Option<Float> {
    portable_float(Float::nearest(number, width).bits, width)
}

fn evaluate_float(op: Op, result: u8, width: u8, operands: &[Option<u64>]) -> Option<u64> {
    let float = |at: usize| portable_float((*operands.get(at)?)?, width);
    let operand = |at: usize| float(at)?.real();
    let rounded = |number: Real| round(number, width)?.real();
    let order = || Some(float(0)?.rank().cmp(&float(1)?.rank()));
    let (a, b) = (operand(0)?, operand(1));
    let whole_below = |limit: u64| a.to_integer().filter(|whole| whole.abs() < limit.into());
    let number = match op {
        Op::FAdd => a + b?,
        Op::FSub => a + -b?,
        Op::FMul => a * b?,
        Op::FDiv => a.checked_div(b?)?,
        Op::FToF => a,
        // A target may round the product or not, but must do the same in every precise `fma`.
        Op::Fma => {
            let fused = round(a * b? + operand(2)?, result)?;
            return (round(rounded(a * b?)? + operand(2)?, result)? == fused).then_some(fused.bits);
        }
        Op::Mix => rounded(a * rounded(Real::from(1) + -operand(2)?)?)? + rounded(b? * operand(2)?)?,
        Op::Dot => {
            let length = operands.len() / 2;
            let product = |at| rounded(operand(at)? * operand(length + at)?);
            (1..length).try_fold(product(0)?, |sum, at| rounded(sum + product(at)?))?
        }
        Op::FEq => return Some(order()?.is_eq().into()),
        Op::FNe => return Some(order()?.is_ne().into()),
        Op::FLt => return Some(order()?.is_lt().into()),
        Op::FLe => return Some(order()?.is_le().into()),
        Op::FGt => return Some(order()?.is_gt().into()),
        Op::FGe => return Some(order()?.is_ge().into()),
        Op::FToS => return Some(truncate(whole_below(ones(result) / 2)? as u64, result)),
        Op::FToU if !a.negative || a.is_zero() => return Some(whole_below(ones(result))? as u64),
        _ => return None,
    };
    Some(round(number, result)?.bits)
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
    fn undefined_behaviour_is_left_alone() {
        let on_integers = |op, a: i32, b: i32| {
            fold(op, Scalar::I32, Scalar::I32, &[a, b].map(|operand| Some((operand as u32).into())))
        };
        assert_eq!(on_integers(Op::SDiv, i32::MIN, -1), Folded::Unknown);
        assert_eq!(on_integers(Op::SDiv, i32::MIN, -2), Folded::Const(1 << 30));
        assert_eq!(on_integers(Op::SMod, -7, 2), Folded::Unknown);
        assert_eq!(on_integers(Op::SMod, 7, 0), Folded::Unknown);
        assert_eq!(on_floats(Op::FToS, &[2147483648.0]), Folded::Unknown);
        assert_eq!(on_floats(Op::FToS, &[-2.9]), Folded::Const(0xffff_fffe));
        assert_eq!(on_floats(Op::FToU, &[-0.5]), Folded::Unknown);
        assert_eq!(on_floats(Op::FToU, &[4294967296.0]), Folded::Unknown);
        assert_eq!(on_floats(Op::FToU, &[4294967040.0]), Folded::Const(0xffff_ff00));
    }

    #[test]
    fn fma_folds_only_where_fusing_makes_no_difference() {
        assert_eq!(on_floats(Op::Fma, &[0.1, 0.1, -(0.1 * 0.1)]), Folded::Unknown);
        assert_eq!(on_floats(Op::Fma, &[0.1, 0.1, 8.0]), Folded::Const(8.01f32.to_bits().into()));
    }

    #[test]
    fn a_modulus_has_the_sign_of_its_divisor() {
        let modulus = |(a, b): (i8, i8)| evaluate_integer(Op::SMod, 8, 8, (a as u8).into(), (b as u8).into());
        assert_eq!([(7, 3), (-7, 3), (7, -3), (-7, -3), (6, -3)].map(modulus), [1, 2, 0xfe, 0xff, 0].map(Some));
    }

    #[test]
    fn integers_wrap_and_keep_their_sign() {
        let minus_eight = Some(u64::from(-8i32 as u32));
        assert_eq!(fold(Op::SShr, Scalar::I32, Scalar::U32, &[minus_eight, Some(1)]), Folded::Const(0xffff_fffc));
        assert_eq!(fold(Op::IAdd, Scalar::I32, Scalar::I32, &[minus_eight, Some(9)]), Folded::Const(1));
        assert_eq!(fold(Op::SLt, Scalar::BOOL, Scalar::I32, &[minus_eight, Some(0)]), Folded::Const(1));
    }
}
