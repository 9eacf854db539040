//! The values of integer constants, which array lengths and execution modes need before any IR exists.

use super::binary::{sign_extend, truncate, Raw};
use super::generated::{decoration, op};
use super::module::{Module, Section};
use crate::hash::FastMap;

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
            op::Constant | op::SpecConstant => raw.number(3, width(module, id)),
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
        let bits = apply(raw.word(3), operands, width(module, raw.word(4)))?;
        Some(Integer { bits: truncate(bits, width(module, raw.word(2))), is_default })
    }
}

fn width(module: &Module, id: u32) -> u32 {
    module.type_of(id).word(2)
}

fn apply(opcode: u32, [a, b, c]: [u64; 3], width: u32) -> Option<u64> {
    let (signed_a, signed_b) = (sign_extend(a, width), sign_extend(b, width));
    let shift = u32::try_from(b).unwrap_or(u32::MAX);
    Some(match opcode {
        op::UConvert => a,
        op::SConvert => signed_a as u64,
        op::SNegate => a.wrapping_neg(),
        op::Not | op::LogicalNot => !a,
        op::IAdd => a.wrapping_add(b),
        op::ISub => a.wrapping_sub(b),
        op::IMul => a.wrapping_mul(b),
        op::UDiv => a.checked_div(b)?,
        op::UMod => a.checked_rem(b)?,
        op::SDiv => signed_a.checked_div(signed_b)? as u64,
        op::SRem => signed_a.checked_rem(signed_b)? as u64,
        op::SMod => signed_a.checked_rem(signed_b)?.checked_add(signed_b)?.checked_rem(signed_b)? as u64,
        op::ShiftLeftLogical => a.checked_shl(shift)?,
        op::ShiftRightLogical => a.checked_shr(shift)?,
        op::ShiftRightArithmetic => signed_a.checked_shr(shift)? as u64,
        op::BitwiseOr | op::LogicalOr => a | b,
        op::BitwiseAnd | op::LogicalAnd => a & b,
        op::BitwiseXor => a ^ b,
        op::Select => [c, b][usize::from(a != 0)],
        op::IEqual | op::LogicalEqual => (a == b).into(),
        op::INotEqual | op::LogicalNotEqual => (a != b).into(),
        op::ULessThan => (a < b).into(),
        op::ULessThanEqual => (a <= b).into(),
        op::UGreaterThan => (a > b).into(),
        op::UGreaterThanEqual => (a >= b).into(),
        op::SLessThan => (signed_a < signed_b).into(),
        op::SLessThanEqual => (signed_a <= signed_b).into(),
        op::SGreaterThan => (signed_a > signed_b).into(),
        op::SGreaterThanEqual => (signed_a >= signed_b).into(),
        _ => return None,
    })
}
