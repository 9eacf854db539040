//! What one operation does to the size of a value, and to a difference in it.

use crate::ir::number::{sign_extend, Float};
use crate::ir::{Effects, Op, Scalar};

/// A base-2 logarithm, in eighths.
pub(super) type Bits = i16;

const BIT: Bits = 8;
/// A float has 24 bits, a picture shows 10, and an expression may be off by a few of the last.
pub(super) const TOLERATED: Bits = 12 * BIT;
/// The gain ahead of a step, which turns any difference at its edge into another picture.
pub(super) const STEP: Bits = 40 * BIT;
/// The gain ahead of a wrap, which has edges everywhere. Sums stop here.
pub(super) const WRAP: Bits = 100 * BIT;
/// The gain of a value that reaches no result.
pub(super) const UNUSED: Bits = Bits::MIN;
/// Two values that both vary may be nearly equal, and their difference is then scaled up again.
const CANCELLATION: Bits = 10 * BIT;
/// Near a pole, as in a division, a root or a normalization.
const POLE: Bits = 3 * BIT;
/// Of a filtered texture. Samplers drop the last bits of coordinates, so what follows does not count.
const TEXTURE: Bits = 6 * BIT;
/// Medium precision has this many fewer.
pub(super) const RELAXED: Bits = 13 * BIT;

pub(super) fn add(a: Bits, b: Bits) -> Bits {
    if a.max(b) >= WRAP {
        WRAP
    } else {
        (a + b).clamp(-WRAP, WRAP)
    }
}

/// What is known of a value from the way that it is computed.
#[derive(Clone, Copy, Default)]
pub(super) struct Scale {
    pub(super) size: Bits,
    /// The size of the number whose last bit is in doubt, if all the affine steps to it move.
    pub(super) error: Bits,
    pub(super) varies: bool,
    is_negated: bool,
    /// It is a quotient of two values that vary, so it may be nearly any constant.
    is_ratio: bool,
    pub(super) is_integer: bool,
}

impl Scale {
    pub(super) const INPUT: Self =
        Self { size: 0, error: 0, varies: true, is_negated: false, is_ratio: false, is_integer: false };

    /// A window coordinate.
    pub(super) const WINDOW: Self = Self { size: 11 * BIT, error: 11 * BIT, ..Self::INPUT };

    pub(super) fn of_constant(bits: u64, scalar: Scalar) -> Self {
        let width = scalar.bits;
        if !scalar.is_float() {
            let number = sign_extend(bits, width);
            let as_float = Self::of_constant(Float::nearest(number, 32).bits, Scalar::F32);
            return Self { size: as_float.size.max(0), error: 0, is_integer: true, ..as_float };
        }
        let (fraction, bias) = match width {
            16 => (10, 15),
            32 => (23, 127),
            _ => (52, 1023),
        };
        // A float's exponent and top bits are nearly its logarithm.
        let eighths = (bits & u64::MAX >> (65 - width.max(16))) >> (fraction - 3);
        let size = (eighths as Bits - bias * BIT).clamp(-WRAP, WRAP);
        Self { size, error: size, is_negated: bits >> (width - 1) & 1 != 0, ..Self::default() }
    }

    pub(super) fn widest(self, other: Self) -> Self {
        let (size, error) = (self.size.max(other.size), self.error.max(other.error));
        Self {
            size,
            error,
            varies: self.varies || other.varies,
            is_negated: self.is_negated && other.is_negated,
            is_ratio: self.is_ratio || other.is_ratio,
            is_integer: self.is_integer && other.is_integer,
        }
    }

    pub(super) fn varying(self) -> Self {
        Self { varies: true, ..self }
    }

    /// This, made larger by some bits.
    pub(super) fn grown(self, by: Bits) -> Self {
        Self { size: add(self.size, by), ..self }
    }
}

/// The one rule: how much an operation magnifies a difference in its operand `at`.
pub(super) fn slope(op: Op, effects: Effects, operands: &[Scale], at: usize, divides_by_constant: bool) -> Bits {
    let size = |at: usize| operands[at].size;
    let cancels = |a: Scale, b: Scale, subtracts: bool| {
        let is_difference = subtracts != (a.is_negated != b.is_negated);
        Bits::from((a.varies && b.varies || a.is_ratio || b.is_ratio) && is_difference) * CANCELLATION
    };
    let others =
        || operands.iter().enumerate().filter(|&(other, _)| other != at).fold(0, |most, (_, s)| s.size.max(most));
    match (op, at) {
        _ if effects.contains(Effects::WRAPS) || op == Op::Bitcast => WRAP,
        _ if !effects.contains(Effects::CONTINUOUS) => STEP,
        _ if effects.contains(Effects::TEXTURE) => TEXTURE,
        _ if effects.contains(Effects::DERIVATIVE) => WRAP,
        (Op::FAdd | Op::FSub, _) => cancels(operands[0], operands[1], op == Op::FSub),
        (Op::FMul, _) => size(1 - at),
        (Op::Fma, 2) => cancels(product(operands[0], operands[1]), operands[2], false),
        (Op::Fma, _) => add(size(1 - at), cancels(product(operands[0], operands[1]), operands[2], false)),
        (Op::Mix, 2) => size(0).max(size(1)),
        (Op::Mix, _) => add(size(2).max(0), cancels(operands[0], operands[1], false)),
        (Op::Dot, _) => {
            let own = product(operands[at], operands[(at + operands.len() / 2) % operands.len()]);
            let cancellation = products(operands).map(|other| cancels(own, other, false)).max().unwrap_or(0);
            add(size((at + operands.len() / 2) % operands.len()), cancellation)
        }
        (Op::FDiv, 0) if divides_by_constant => -size(1),
        (Op::FDiv, 0) => add(POLE, (-size(1)).max(0)),
        (Op::FDiv, _) => add(POLE, add(size(0), (-2 * size(1)).max(0))),
        _ if effects.contains(Effects::EXPONENTIAL) => POLE.max(add(others(), power(operands))),
        _ if effects.contains(Effects::CANCELS) => {
            // Half of the operands are one vector.
            let (left, right) = operands.split_at(operands.len() / 2);
            let both_vary = [left, right].iter().all(|half| half.iter().any(|operand| operand.varies));
            add(others(), if both_vary { CANCELLATION } else { 0 })
        }
        _ if effects.contains(Effects::STEEP) => POLE.max(others()),
        _ if effects.contains(Effects::COMPONENTWISE) => 0,
        _ => others(),
    }
}

fn product(a: Scale, b: Scale) -> Scale {
    Scale { size: add(a.size, b.size), is_negated: a.is_negated != b.is_negated, ..a.widest(b) }
}

/// The terms of a dot product.
fn products(operands: &[Scale]) -> impl Iterator<Item = Scale> + '_ {
    let (left, right) = operands.split_at(operands.len() / 2);
    left.iter().zip(right).map(|(&a, &b)| product(a, b))
}

/// The size of a base to the power of the last operand. Unless both are floats, the base is about 2.
fn power(operands: &[Scale]) -> Bits {
    let (base, exponent) = match *operands {
        [base, exponent] if !exponent.is_integer => (base.size, exponent),
        [.., exponent] => (BIT + BIT / 2 * Bits::from(!exponent.is_integer), exponent),
        [] => return 0,
    };
    let eighths = exponent.size.clamp(0, 10 * BIT);
    let size = ((i32::from(base) * i32::from(BIT + eighths % BIT)) << (eighths / BIT)) / i32::from(BIT);
    (if exponent.is_negated { -size } else { size }).clamp(0, WRAP.into()) as Bits
}

/// The result of an operation, as far as its size and sign go.
pub(super) fn result(op: Op, effects: Effects, operands: &[Scale]) -> Scale {
    let widest = operands.iter().copied().reduce(Scale::widest).unwrap_or_default();
    match (op, operands) {
        // The size of an address says nothing of what is there.
        _ if effects.contains(Effects::READS_UNIFORM) => Scale { varies: widest.varies, ..Scale::default() },
        (Op::FNeg, &[a]) => Scale { is_negated: !a.is_negated, ..a },
        (Op::FSub, &[a, b]) => a.widest(Scale { is_negated: !b.is_negated, ..b }),
        (Op::FMul, &[a, b]) => product(a, b),
        (Op::Fma, &[a, b, c]) => product(a, b).widest(c),
        (Op::Mix, &[a, b, t]) => Scale { size: add(a.size.max(b.size), t.size.max(0)), ..widest },
        (Op::FDiv, &[a, b]) => Scale { size: add(a.size, -b.size), is_ratio: a.varies && b.varies, ..widest },
        (Op::Select, &[_, a, b]) => Scale { varies: widest.varies, ..a.widest(b) },
        (Op::Dot, _) => products(operands).reduce(Scale::widest).unwrap_or(widest),
        _ if effects.intersects(Effects::UNIT_RANGE | Effects::TEXTURE) => {
            Scale { size: 0, is_negated: false, is_ratio: false, ..widest }
        }
        _ if effects.contains(Effects::EXPONENTIAL) => Scale { size: power(operands), is_negated: false, ..widest },
        (Op::FAdd, _) => widest,
        _ => Scale { size: widest.size.max(0), is_negated: false, is_ratio: false, ..widest },
    }
}
