//! What one operation does to a difference in an operand.

use super::scale::{add, power, products, Bits, Scale, BIT, HUGE};
use crate::ir::{Effects, Op};

/// A float has 24 bits, a picture shows 10, and an expression may be off by a few of the last.
pub(super) const TOLERATED: Bits = 12 * BIT;
/// The gain ahead of a step, which turns any difference at its edge into another picture.
pub(super) const STEP: Bits = 40 * BIT;
/// The gain ahead of a wrap, which has edges everywhere.
pub(super) const WRAP: Bits = HUGE;
/// The gain of a value that reaches no result.
pub(super) const UNUSED: Bits = Bits::MIN;
/// Two values that both vary may be nearly equal, and their difference is then scaled up again.
const CANCELLATION: Bits = 10 * BIT;
/// Near a pole, as in a division, a root or a normalization.
const POLE: Bits = 3 * BIT;
/// Of a filtered texture. Samplers drop the last bits of coordinates, so what follows does not count.
const TEXTURE: Bits = 6 * BIT;

/// The one rule: how much an operation magnifies a difference in its operand `at`.
pub(super) fn slope(op: Op, effects: Effects, operands: &[Scale], at: usize) -> Bits {
    let size = |at: usize| operands[at].size;
    let smallness = |at: usize| (-operands[at].least).max(0);
    let cancels = |a: Scale, b: Scale, subtracts: bool| {
        let is_difference = subtracts != (a.is_negated != b.is_negated);
        Bits::from((a.varies && b.varies || a.is_ratio || b.is_ratio) && is_difference) * CANCELLATION
    };
    let others =
        || operands.iter().enumerate().filter(|&(other, _)| other != at).fold(0, |most, (_, s)| s.size.max(most));
    // As in `x * x`, where the difference arrives twice.
    let doubling = || BIT * Bits::from(operands.iter().filter(|own| own.origin == operands[at].origin).count() > 1);
    match (op, at) {
        _ if effects.contains(Effects::WRAPS) || op == Op::Bitcast => WRAP,
        _ if !effects.contains(Effects::CONTINUOUS) => STEP,
        _ if effects.contains(Effects::TEXTURE) => TEXTURE,
        _ if effects.contains(Effects::DERIVATIVE) => WRAP,
        (Op::FAdd | Op::FSub, _) => add(doubling(), cancels(operands[0], operands[1], op == Op::FSub)),
        (Op::FMul, _) => add(doubling(), size(1 - at)),
        (Op::Fma, _) => {
            let factor = if at == 2 { 0 } else { size(1 - at) };
            add(factor + doubling(), cancels(operands[0].times(operands[1]), operands[2], false))
        }
        (Op::Mix, 2) => size(0).max(size(1)),
        (Op::Mix, _) => add(size(2).max(0), cancels(operands[0], operands[1], false)),
        (Op::Dot, _) => {
            let mate = (at + operands.len() / 2) % operands.len();
            let own = operands[at].times(operands[mate]);
            add(size(mate), products(operands).map(|other| cancels(own, other, false)).max().unwrap_or(0))
        }
        (Op::FDiv, 0) if operands[1].is_constant => -size(1),
        (Op::FDiv, 0) => add(POLE, smallness(1)),
        (Op::FDiv, _) => add(POLE, add(size(0), 2 * smallness(1))),
        (_, 0) if meets_an_edge(effects, operands) => STEP,
        _ if effects.contains(Effects::EXPONENTIAL) => POLE.max(add(others(), power(operands))),
        _ if effects.contains(Effects::CANCELS) => {
            // Half of the operands are one vector.
            let (left, right) = operands.split_at(operands.len() / 2);
            let both_vary = [left, right].iter().all(|half| half.iter().any(|operand| operand.varies));
            add(others(), if both_vary { CANCELLATION } else { 0 })
        }
        _ if effects.contains(Effects::STEEP) => add(POLE, smallness(at)).max(others()),
        _ if effects.contains(Effects::COMPONENTWISE) => 0,
        _ => others(),
    }
}

/// Whether the first operand may rest at the edge of a domain, as a root's does at zero. Past it lies NaN, and
/// a high root leaps away from it.
fn meets_an_edge(effects: Effects, operands: &[Scale]) -> bool {
    effects.contains(Effects::STEEP | Effects::COMPONENTWISE)
        && match *operands {
            [value] => value.is_unguarded && !effects.contains(Effects::EXPONENTIAL),
            [base, exponent] => !exponent.is_integer && (base.is_unguarded || exponent.size < -3 * BIT / 2),
            _ => false,
        }
}

/// Whether an infinite operand gives a finite result, as it does in `clamp(x * k, 0, 1)`, `exp(-x)` and `1 / x`.
pub(super) fn bounds(op: Op, effects: Effects, at: usize) -> bool {
    match op {
        Op::FDiv => at == 1,
        Op::Foreign if effects.contains(Effects::STEEP) => effects.contains(Effects::COMPONENTWISE),
        Op::Foreign => !effects.intersects(Effects::EXPENSIVE | Effects::MODIFIER),
        _ => false,
    }
}
