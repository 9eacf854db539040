//! The values of integer constants, which array lengths and execution modes need before any IR exists.

use super::binary::Raw;
use super::generated::{decoration, op};
use super::mapping::componentwise_op;
use super::module::{Module, Section};
use crate::hash::FastMap;
use crate::ir::fold::evaluate_integer;
use crate::ir::number::truncate;
use crate::ir::Op;

/// An integer or boolean constant.
#[derive(Clone, Copy)]
pub(super) struct Integer {
    pub bits: u64,
    /// Specialization can change it, and `bits` is the default.
    pub is_default: bool,
}

/// Evaluates constants, and all of a module's `OpSpecConstantOp` the first time that one is needed.
#[derive(Default)]
pub(super) struct Evaluator {
    operations: Option<FastMap<u32, Integer>>,
}

impl Evaluator {
    pub(super) fn value(&mut self, module: &Module, id: u32) -> Option<Integer> {
        if self.operations.is_none() && module.definition(id).opcode() == op::SpecConstantOp {
            self.operations = Some(FastMap::default());
            let globals = module.instructions(module.section(Section::Globals));
            for raw in globals.filter(|raw| raw.opcode() == op::SpecConstantOp) {
                if let Some(value) = self.operation(module, raw) {
                    self.operations.as_mut()?.insert(raw.word(2), value);
                }
            }
        }
        self.known(module, id)
    }

    fn known(&self, module: &Module, id: u32) -> Option<Integer> {
        let raw = module.definition(id);
        let bits = match raw.opcode() {
            op::Constant | op::SpecConstant => raw.number(3, width(module, id).into()),
            op::ConstantTrue | op::SpecConstantTrue => 1,
            op::ConstantFalse | op::SpecConstantFalse | op::ConstantNull => 0,
            _ => return self.operations.as_ref()?.get(&id).copied(),
        };
        Some(Integer { bits, is_default: module.decoration(id, decoration::SpecId).is_some() })
    }

    fn operation(&self, module: &Module, raw: Raw) -> Option<Integer> {
        if raw.word(3) == op::CompositeExtract {
            let part = raw.tail(5).iter().try_fold(raw.word(4), |id, &index| {
                let composite = module.definition(id);
                let is_listed = matches!(composite.opcode(), op::ConstantComposite | op::SpecConstantComposite);
                composite.tail(3).get(index as usize).copied().filter(|_| is_listed)
            });
            return self.known(module, part?);
        }
        let (mut operands, mut is_default) = ([0; 3], false);
        for (operand, &id) in operands.iter_mut().zip(raw.tail(4)) {
            let value = self.known(module, id)?;
            (*operand, is_default) = (value.bits, is_default || value.is_default);
        }
        let bits = apply(raw.word(3), operands, width(module, raw.word(2)), width(module, raw.word(4)))?;
        Some(Integer { bits, is_default })
    }
}

/// A boolean's type has no width, and counts as one bit.
fn width(module: &Module, id: u32) -> u8 {
    module.type_of(id).word(2).clamp(1, 64) as u8
}

fn apply(opcode: u32, [a, b, c]: [u64; 3], result: u8, width: u8) -> Option<u64> {
    let evaluate = |op, a, b| evaluate_integer(op, result, width, a, b);
    match opcode {
        op::Select => Some(truncate(if a != 0 { b } else { c }, result)),
        op::SRem => evaluate(Op::ISub, a, evaluate(Op::SDiv, a, b)?.wrapping_mul(b)),
        _ => evaluate(componentwise_op(opcode)?, a, b),
    }
}
