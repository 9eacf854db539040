//! What is known of a value from the way that it is computed.

use crate::analysis::flow::NodeId;
use crate::analysis::interface::PortId;
use crate::ir::number::{sign_extend, Float};
use crate::ir::{Effects, Op, Scalar};

/// A base-2 logarithm, in eighths.
pub(super) type Bits = i16;

pub(super) const BIT: Bits = 8;
/// Sums stop here.
pub(super) const HUGE: Bits = 100 * BIT;

pub(super) fn add(a: Bits, b: Bits) -> Bits {
    if a.max(b) >= HUGE {
        HUGE
    } else {
        (a + b).clamp(-HUGE, HUGE)
    }
}

/// Two operands with one origin change together.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Origin {
    Input(PortId),
    Node(NodeId),
}

#[derive(Clone, Copy, Default)]
pub(super) struct Scale {
    pub(super) size: Bits,
    /// The smallest size that the code reckons with, as `max(x, 1e-6)` does.
    pub(super) least: Bits,
    /// The size of the number whose last bit is in doubt, if all the affine steps to it move.
    pub(super) error: Bits,
    pub(super) varies: bool,
    pub(super) is_constant: bool,
    pub(super) is_negated: bool,
    /// It is a quotient of two values that vary, so it may be nearly any constant.
    pub(super) is_ratio: bool,
    /// The operation takes it as an integer.
    pub(super) is_integer: bool,
    /// It may be exactly zero all over a primitive, and nothing keeps it from being just below.
    pub(super) is_unguarded: bool,
    /// An application can make it infinite through a uniform.
    pub(super) may_be_infinite: bool,
    /// The value that a loop carries, and that this follows from. An operand without one is its own origin.
    pub(super) origin: Option<Origin>,
}

impl Scale {
    /// Of a value that varies, and of which nothing is known.
    pub(super) fn input() -> Self {
        Self { varies: true, is_unguarded: true, ..Self::default() }
    }

    pub(super) fn uniform() -> Self {
        Self { may_be_infinite: true, ..Self::default() }
    }

    /// A window coordinate, or the size of a texture.
    pub(super) fn pixels() -> Self {
        Self { size: 11 * BIT, ..Self::input() }
    }

    pub(super) fn of_constant(bits: u64, scalar: Scalar) -> Self {
        let width = scalar.bits;
        if !scalar.is_float() {
            let as_float = Self::of_constant(Float::nearest(sign_extend(bits, width), 32).bits, Scalar::F32);
            return Self { size: as_float.size.max(0), ..as_float };
        }
        let (fraction, bias) = match width {
            16 => (10, 15),
            32 => (23, 127),
            _ => (52, 1023),
        };
        // A float's exponent and top bits are nearly its logarithm.
        let eighths = (bits & u64::MAX >> (65 - width.max(16))) >> (fraction - 3);
        let size = (eighths as Bits - bias * BIT).clamp(-HUGE, HUGE);
        let (least, is_negated) = (if eighths == 0 { 0 } else { size }, bits >> (width - 1) & 1 != 0);
        Self { size, least, error: size, is_constant: true, is_negated, ..Self::default() }
    }

    /// For a constant that meets others where no type is at hand. An integer's bits make an absurd float.
    pub(super) fn of_untyped(bits: u64) -> Self {
        let width = if bits >> 32 == 0 { 32 } else { 64 };
        let (float, integer) = (Scalar { bits: width, ..Scalar::F32 }, Scalar { bits: width, ..Scalar::I32 });
        let is_absurd = bits != 0 && Self::of_constant(bits, float).size.abs() == HUGE;
        Self::of_constant(bits, if is_absurd { integer } else { float })
    }

    /// What is still known of it in the next stage.
    pub(super) fn arriving(self) -> Self {
        Self { is_constant: false, is_unguarded: true, may_be_infinite: false, origin: None, ..self }
    }

    /// Of a value that is one or the other.
    pub(super) fn either(self, other: Self) -> Self {
        Self {
            size: self.size.max(other.size),
            least: self.least.min(other.least),
            error: self.error.max(other.error),
            varies: self.varies || other.varies,
            is_constant: false,
            is_negated: self.is_negated && other.is_negated,
            is_ratio: self.is_ratio || other.is_ratio,
            is_integer: false,
            is_unguarded: self.is_unguarded || other.is_unguarded,
            may_be_infinite: self.may_be_infinite || other.may_be_infinite,
            origin: self.origin.max(other.origin),
        }
    }

    /// This, made larger by some bits.
    pub(super) fn grown(self, by: Bits) -> Self {
        Self { size: add(self.size, by), is_constant: false, ..self }
    }

    fn negated(self) -> Self {
        Self { is_negated: !self.is_negated, ..self }
    }

    /// A term that varies may vanish, and then leaves the other.
    fn plus(self, other: Self) -> Self {
        let least = match (self.varies, other.varies) {
            (true, false) => other.least,
            (false, true) => self.least,
            _ => self.least.max(other.least),
        };
        Self { least: least.min(0), ..self.either(other) }
    }

    pub(super) fn times(self, other: Self) -> Self {
        let either = self.either(other);
        Self {
            size: add(self.size, other.size),
            least: add(self.least, other.least),
            is_negated: self.is_negated != other.is_negated,
            // A square is not negative.
            is_unguarded: either.is_unguarded && self.origin != other.origin,
            ..either
        }
    }

    fn over(self, divisor: Self) -> Self {
        Self {
            size: add(self.size, -divisor.least),
            least: add(self.least, -divisor.size),
            is_ratio: self.varies && divisor.varies,
            may_be_infinite: self.may_be_infinite,
            ..self.either(divisor)
        }
    }
}

/// The terms of a dot product.
pub(super) fn products(operands: &[Scale]) -> impl Iterator<Item = Scale> + '_ {
    let (left, right) = operands.split_at(operands.len() / 2);
    left.iter().zip(right).map(|(&a, &b)| a.times(b))
}

/// The size of a base to the power of the last operand. Unless both are floats, the base is about 2.
pub(super) fn power(operands: &[Scale]) -> Bits {
    let (base, exponent) = match *operands {
        [base, exponent] if !exponent.is_integer => (base.size, exponent),
        [.., exponent] => (BIT + BIT / 2 * Bits::from(!exponent.is_integer), exponent),
        [] => return 0,
    };
    let eighths = exponent.size.clamp(0, 10 * BIT);
    let size = ((i32::from(base) * i32::from(BIT + eighths % BIT)) << (eighths / BIT)) / i32::from(BIT);
    (if exponent.is_negated { -size } else { size }).clamp(0, HUGE.into()) as Bits
}

/// The result of an operation, but for its error and origin.
pub(super) fn result(op: Op, effects: Effects, operands: &[Scale], gives_integers: bool) -> Scale {
    let any = |operands: &[Scale]| operands.iter().copied().reduce(Scale::either).unwrap_or_default();
    let (all, is_rounded) = (any(operands), effects.contains(Effects::EXPENSIVE));
    let plain = Scale { varies: all.varies, ..Scale::default() };
    // As in `abs(x)`, `max(x, 0)` and `clamp(x, 1e-3, 1)`.
    let is_guarded =
        effects.contains(Effects::MODIFIER) || operands.iter().any(|bound| bound.is_constant && bound.size < -3 * BIT);
    let other = Scale {
        size: all.size.max(0),
        least: all.least.min(0),
        is_unguarded: all.is_unguarded && !is_guarded && !is_rounded,
        may_be_infinite: all.may_be_infinite && !matches!(op, Op::SToF | Op::UToF),
        ..plain
    };
    match (op, operands) {
        // The size of an address says nothing of what is there.
        _ if effects.contains(Effects::READS_UNIFORM) => Scale { varies: all.varies, ..Scale::uniform() },
        (Op::FNeg, &[a]) => a.negated(),
        (Op::FAdd, &[a, b]) => a.plus(b),
        (Op::FSub, &[a, b]) => a.plus(b.negated()),
        (Op::FMul | Op::IMul, &[a, b]) => a.times(b),
        (Op::Fma, &[a, b, c]) => a.times(b).plus(c),
        (Op::Mix, &[a, b, t]) => Scale { size: add(a.size.max(b.size), t.size.max(0)), ..a.either(b).plus(t) },
        (Op::FDiv, &[a, b]) => a.over(b),
        (Op::Select, &[_, a, b]) => Scale { varies: all.varies, ..a.either(b) },
        (Op::Dot, _) => products(operands).reduce(Scale::plus).unwrap_or(all),
        (Op::Shl, &[a, by]) => a.grown(power(&[by])),
        _ if effects.contains(Effects::TEXTURE) && gives_integers => Scale::pixels(),
        _ if effects.intersects(Effects::UNIT_RANGE | Effects::TEXTURE) => plain,
        _ if effects.contains(Effects::EXPONENTIAL) => Scale { size: power(operands), ..other },
        _ if effects.contains(Effects::CANCELS) => {
            let (left, right) = operands.split_at(operands.len() / 2);
            Scale { size: other.size.max(add(any(left).size, any(right).size)), ..other }
        }
        _ => other,
    }
}
