//! Operations on scalars, with a running bound on the rounding error of floats.

use super::datum::{truncate, Datum, COARSE};
use super::hazards::Fault;
use stagelink::ir::Op;

/// Values this many times their error apart count as different.
pub const MARGIN: f64 = 8.0;

pub fn add(a: Datum, b: Datum, width: u8) -> Datum {
    Datum::rounded(a.float(width) + b.float(width), a.error + b.error, width, &[a, b])
}

pub fn multiply(a: Datum, b: Datum, width: u8) -> Datum {
    let (x, y) = (a.float(width), b.float(width));
    Datum::rounded(x * y, x.abs() * b.error + y.abs() * a.error + a.error * b.error, width, &[a, b])
}

pub fn dot(pairs: impl Iterator<Item = (Datum, Datum)>, width: u8) -> Datum {
    pairs.map(|(a, b)| multiply(a, b, width)).reduce(|sum, term| add(sum, term, width)).unwrap()
}

fn negate(a: Datum, width: u8) -> Datum {
    Datum { bits: a.bits ^ 1 << (width - 1), is_exact: false, ..a }
}

/// What SPIR-V holds against running [`component`]. An undefined operand may have the worst value.
pub fn fault(op: Op, operands: &[Datum], width: u8, result: u8) -> Option<Fault> {
    let may_be = |at: usize, bits: u64| !operands[at].is_defined || operands[at].bits == truncate(bits, width);
    match op {
        Op::SDiv | Op::SMod | Op::UDiv | Op::UMod if may_be(1, 0) => Some(Fault::ZeroDivisor),
        Op::SDiv | Op::SMod if may_be(0, 1 << (width - 1)) && may_be(1, u64::MAX) => Some(Fault::DivisionOverflow),
        Op::FToS | Op::FToU => {
            let half = 2f64.powi(i32::from(result) - 1);
            let range = if op == Op::FToS { -half..half } else { 0.0..2.0 * half };
            let fits = operands[0].is_defined && range.contains(&operands[0].float(width).trunc());
            (!fits).then_some(Fault::ConversionOutOfRange)
        }
        _ => None,
    }
}

/// One component of an operation whose first operand has `width` bits and whose result has `result` bits.
/// Sets `is_close` if other rounding could have led to a result that is not merely rounded differently.
pub fn component(op: Op, operands: &[Datum], width: u8, result: u8, is_close: &mut bool) -> Datum {
    let (a, b) = (operands[0], operands[operands.len().min(2) - 1]);
    let (x, y) = (a.float(width), b.float(width));
    let mut decide = |bits: u64, gap: f64, error: f64| {
        *is_close |= error > 0.0 && gap.abs() <= MARGIN * error;
        Datum::derived(truncate(bits, result), operands)
    };
    let mut compare = |holds: bool| decide(holds.into(), x - y, a.error + b.error);
    match op {
        Op::Bitcast => a,
        Op::Select if !a.is_defined => Datum::UNDEFINED,
        Op::Select => operands[2 - a.bits as usize],
        Op::FNeg => negate(a, width),
        Op::FAdd => add(a, b, width),
        Op::FSub => add(a, negate(b, width), width),
        Op::FMul => multiply(a, b, width),
        Op::FDiv => {
            let error = (a.error + (x / y).abs() * b.error) / (y.abs() - b.error).max(0.0);
            Datum::rounded(x / y, error, width, operands)
        }
        Op::Fma => add(multiply(a, b, width), operands[2], width),
        Op::Mix => {
            let rest = add(Datum::of_float(1.0, width), negate(operands[2], width), width);
            dot([(a, rest), (b, operands[2])].into_iter(), width)
        }
        Op::FEq => compare(x == y),
        Op::FNe => compare(x != y),
        Op::FLt => compare(x < y),
        Op::FLe => compare(x <= y),
        Op::FGt => compare(x > y),
        Op::FGe => compare(x >= y),
        Op::FToF => {
            let converted = Datum::rounded(x, a.error, result, operands);
            Datum { losses: converted.losses | if result == 16 { COARSE } else { 0 }, ..converted }
        }
        Op::SToF => Datum::rounded(a.signed(width) as f64, 0.0, result, operands),
        Op::UToF => Datum::rounded(a.bits as f64, 0.0, result, operands),
        Op::FToS | Op::FToU => decide(x as i128 as u64, x - x.round(), a.error),
        _ => integer(op, a, b, width).map_or(Datum::UNDEFINED, |bits| Datum::derived(truncate(bits, result), operands)),
    }
}

fn integer(op: Op, a: Datum, b: Datum, width: u8) -> Option<u64> {
    let (u, v, s, t) = (a.bits, b.bits, a.signed(width), b.signed(width));
    let shift = Some(v).filter(|&shift| shift < width.into());
    Some(match op {
        Op::INeg => u.wrapping_neg(),
        Op::IAdd => u.wrapping_add(v),
        Op::ISub => u.wrapping_sub(v),
        Op::IMul => u.wrapping_mul(v),
        Op::SDiv => s.checked_div(t)? as u64,
        Op::UDiv => u.checked_div(v)?,
        Op::SMod => s.checked_rem(t)?.wrapping_add(t).checked_rem(t)? as u64,
        Op::UMod => u.checked_rem(v)?,
        Op::Shl => u << shift?,
        Op::SShr => (s >> shift?) as u64,
        Op::UShr => u >> shift?,
        Op::And => u & v,
        Op::Or => u | v,
        Op::Xor => u ^ v,
        Op::Not => !u,
        Op::IEq => (u == v).into(),
        Op::INe => (u != v).into(),
        Op::SLt => (s < t).into(),
        Op::SLe => (s <= t).into(),
        Op::SGt => (s > t).into(),
        Op::SGe => (s >= t).into(),
        Op::ULt => (u < v).into(),
        Op::ULe => (u <= v).into(),
        Op::UGt => (u > v).into(),
        Op::UGe => (u >= v).into(),
        Op::SToS => s as u64,
        Op::UToU => u,
        _ => panic!("{op} is not arithmetic"),
    })
}
