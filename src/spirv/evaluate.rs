//! The values of integer constants, which array lengths and execution modes need before any IR exists.

use super::binary::Raw;
use super::generated::{decoration, op};
use super::module::{Module, Section};
use super::operations::{Constant, Form, Operation};
use crate::hash::FastMap;
use crate::ir::fold::evaluate_integer;
use crate::ir::Op;

/// The most components of a vector that are evaluated.
const COMPONENTS: u32 = 4;

/// An integer or boolean constant, or a component of a vector of them.
#[derive(Clone, Copy)]
pub(super) struct Integer {
    /// None if it is undefined, as after a division by zero.
    pub bits: Option<u64>,
    /// Specialization can change it, and `bits` is the default.
    pub is_default: bool,
}

/// Evaluates constants, and all of a module's `OpSpecConstantOp` the first time that one is needed.
#[derive(Default)]
pub(super) struct Evaluator {
    /// By id and component.
    operations: Option<FastMap<(u32, u32), Integer>>,
}

impl Evaluator {
    pub(super) fn value(&mut self, module: &Module, id: u32) -> Option<Integer> {
        self.component(module, id, 0)
    }

    pub(super) fn component(&mut self, module: &Module, id: u32, index: u32) -> Option<Integer> {
        let part = constituent(module, id, index).unwrap_or(id);
        if self.operations.is_none() && module.definition(part).opcode() == op::SpecConstantOp {
            self.evaluate_all(module);
        }
        self.known(module, id, index)
    }

    #[cold]
    fn evaluate_all(&mut self, module: &Module) {
        self.operations = Some(FastMap::default());
        let globals = module.instructions(module.section(Section::Globals));
        for raw in globals.filter(|raw| raw.opcode() == op::SpecConstantOp) {
            for index in 0..components(module, raw.word(2)).min(COMPONENTS) {
                let value = self.operation(module, raw, index);
                self.operations.get_or_insert_default().extend(value.map(|value| ((raw.word(2), index), value)));
            }
        }
    }

    /// A scalar is its own every component.
    fn known(&self, module: &Module, id: u32, index: u32) -> Option<Integer> {
        let id = constituent(module, id, index).unwrap_or(id);
        let raw = module.definition(id);
        let bits = match raw.opcode() {
            op::Constant | op::SpecConstant => raw.number(3, width(module, id).into()),
            op::ConstantTrue | op::SpecConstantTrue => 1,
            op::ConstantFalse | op::SpecConstantFalse | op::ConstantNull => 0,
            _ => return self.operations.as_ref()?.get(&(id, index.min(components(module, id) - 1))).copied(),
        };
        Some(Integer { bits: Some(bits), is_default: module.decoration(id, decoration::SpecId).is_some() })
    }

    fn operation(&self, module: &Module, raw: Raw, index: u32) -> Option<Integer> {
        let operand = |number: usize| self.known(module, raw.word(4 + number), index);
        match (Operation::of(raw.word(3)).op, raw.tail(4)) {
            (Some(Op::Extract), &[whole, ref outer @ .., last]) => {
                let whole = outer.iter().try_fold(whole, |id, &index| constituent(module, id, index))?;
                match constituent(module, whole, last) {
                    Some(part) => self.known(module, part, index),
                    None => self.known(module, whole, last).filter(|_| components(module, whole) > 1),
                }
            }
            (Some(Op::Insert), &[_, whole, at]) if components(module, whole) > 1 => operand(usize::from(at != index)),
            (Some(Op::Shuffle), &[first, second, ref picks @ ..]) => {
                let pick = *picks.get(index as usize).filter(|&&pick| pick != u32::MAX)?;
                match pick.checked_sub(components(module, first)) {
                    Some(pick) => self.known(module, second, pick),
                    None => self.known(module, first, pick),
                }
            }
            (Some(Op::Select), _) => {
                let condition = operand(0)?;
                let chosen = operand(if condition.bits? != 0 { 1 } else { 2 })?;
                Some(Integer { is_default: chosen.is_default || condition.is_default, ..chosen })
            }
            (Some(Op::Extract | Op::Insert | Op::Shuffle), _) => None,
            (_, operands) => {
                let (a, b) = (operand(0)?, operand(usize::from(operands.len() > 1))?);
                let (result, width) = (width(module, raw.word(2)), width(module, raw.word(4)));
                let bits = a.bits.zip(b.bits).and_then(|(a, b)| apply(raw.word(3), a, b, result, width));
                Some(Integer { bits, is_default: a.is_default || b.is_default })
            }
        }
    }
}

/// The id of a part of a composite constant.
fn constituent(module: &Module, id: u32, index: u32) -> Option<u32> {
    let composite = module.definition(id);
    match Constant::of(composite.opcode())?.form {
        Form::Listed => composite.tail(3).get(index as usize).copied(),
        Form::Replicated => Some(composite.word(3)),
        _ => None,
    }
}

fn components(module: &Module, id: u32) -> u32 {
    Some(module.type_of(id)).filter(|ty| ty.opcode() == op::TypeVector).map_or(1, |ty| ty.word(3).max(1))
}

/// The type of a scalar, or of a vector's components.
pub(super) fn scalar_type(module: &Module, id: u32) -> Raw<'_> {
    let ty = module.type_of(id);
    Some(ty).filter(|ty| ty.opcode() == op::TypeVector).map_or(ty, |ty| module.definition(ty.word(2)))
}

/// A boolean's type has no width, and counts as one bit.
pub(super) fn width(module: &Module, id: u32) -> u8 {
    scalar_type(module, id).word(2).clamp(1, 64) as u8
}

fn apply(opcode: u32, a: u64, b: u64, result: u8, width: u8) -> Option<u64> {
    let evaluate = |op, a, b| evaluate_integer(op, result, width, a, b);
    match opcode {
        op::SRem => evaluate(Op::ISub, a, evaluate(Op::SDiv, a, b)?.wrapping_mul(b)),
        _ => evaluate(Operation::of(opcode).op?, a, b),
    }
}
