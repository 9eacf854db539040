//! Reading the values that are declared outside functions.

use super::{Item, Reader};
use crate::error::{bail, Result};
use crate::ir::{Effects, Op, TypeId, Value};
use crate::spirv::binary::Raw;
use crate::spirv::generated::{decoration, op};
use crate::spirv::mapping::Tag;
use crate::spirv::module::{is_variable, Section};
use crate::spirv::operations::{Constant, Form, Operation};

impl Reader<'_> {
    /// Reads a global value, after those that it is made of. Chains of them can be long.
    #[inline(never)]
    pub(super) fn read_global(&mut self, root: u32) -> Result<Value> {
        let (mut id, mut waiting) = (root, Vec::new());
        loop {
            let value = match self.item(id) {
                Item::Value(value) => Some(value),
                _ => self.try_global(id, &mut waiting)?,
            };
            match (waiting.pop(), value) {
                (Some(next), _) => id = next,
                (None, Some(value)) => return Ok(value),
                (None, None) => bail!(InvalidShader, "%{root} cannot be read"),
            }
        }
    }

    /// Reads a value, or else queues it again behind its unread parts.
    fn try_global(&mut self, id: u32, waiting: &mut Vec<u32>) -> Result<Option<Value>> {
        let module = self.module;
        let raw = module.definition(id);
        if raw.at >= module.section(Section::Globals).end || module.result_word(raw) != 2 {
            bail!(InvalidShader, "%{id} is used as a value, but no value is defined for it before");
        }
        let ty = self.ty(raw.word(1))?;
        if let Some(value) = self.read_plain_constant(raw, ty)? {
            return Ok(Some(value));
        }
        let (before, mut later) = (waiting.len(), None);
        let has_parts = |constant: Constant| matches!(constant.form, Form::Listed | Form::Replicated | Form::Computed);
        if raw.opcode() == op::Variable || Constant::of(raw.opcode()).is_some_and(has_parts) {
            module.for_each_id(raw, |index| {
                later = later.or(Some(raw.word(index)).filter(|&part| module.definition(part).at >= raw.at));
                if !matches!(self.item(raw.word(index)), Item::Value(_)) {
                    waiting.push(raw.word(index));
                }
            });
        }
        if let Some(later) = later {
            bail!(InvalidShader, "%{id} uses %{later} before that is defined");
        } else if waiting.len() > before {
            waiting[before..].reverse();
            waiting.insert(before, id);
            return Ok(None);
        }
        // The instruction that needs this value has operands of its own pending.
        let pending = (std::mem::take(&mut self.args), std::mem::take(&mut self.literals));
        let value = self.read_compound(raw, ty)?;
        (self.args, self.literals) = pending;
        Ok(Some(value))
    }

    /// Reads a constant that needs no operands.
    fn read_plain_constant(&mut self, raw: Raw, ty: TypeId) -> Result<Option<Value>> {
        let module = self.module;
        let id = raw.word(2);
        let mut bits = [0; 16];
        let (op, count) = match (raw.opcode(), self.shader.types.as_vector(ty)) {
            (op::Undef, _) => (Op::Undef, 0),
            (op::ConstantNull, _) => (Op::Const, 0),
            (op::ConstantComposite | op::ConstantCompositeReplicateEXT, Some((scalar, count))) => {
                let (parts, is_replicated) = (raw.tail(3), raw.opcode() == op::ConstantCompositeReplicateEXT);
                if parts.len() != if is_replicated { 1 } else { count as usize } {
                    return Ok(None);
                }
                for (bits, &part) in bits.iter_mut().zip(parts.iter().cycle()).take(count as usize) {
                    let part = module.definition(part);
                    let is_fixed = Constant::of(part.opcode()).is_some_and(|constant| !constant.is_specialized);
                    match scalar_bits(part, scalar.bits) {
                        Some(value) if is_fixed => *bits = value,
                        _ => return Ok(None),
                    }
                }
                (Op::Const, count as usize)
            }
            (_, Some((scalar, 1))) => {
                let Some(value) = scalar_bits(raw, scalar.bits) else { return Ok(None) };
                let spec_id = module.decoration(id, decoration::SpecId);
                bits[..2].copy_from_slice(&[spec_id.map_or(value, u64::from), value]);
                spec_id.map_or((Op::Const, 1), |_| (Op::SpecConst, 2))
            }
            _ => return Ok(None),
        };
        let value = self.shader.create(op, ty, &[], &bits[..count]);
        self.adopt(raw, id, value).map(Some)
    }

    fn read_compound(&mut self, raw: Raw, ty: TypeId) -> Result<Value> {
        if is_variable(raw.opcode()) {
            return self.read_variable(raw, None);
        }
        let known = match Constant::of(raw.opcode()).map(|constant| constant.form) {
            Some(Form::Listed) => self.read_construct(raw.tail(3), ty)?,
            Some(Form::Replicated) => self.read_replicated(raw.word(3), ty)?,
            Some(Form::Computed) if self.shader.types.pointee(ty).is_none() => match Operation::of(raw.word(3)).op {
                Some(op) => self.read_operation(op, raw.tail(4), ty)?,
                None => None,
            },
            _ => None,
        };
        if known.is_none() {
            let tag = Tag { opcode: raw.opcode(), extended: 0, at: raw.at as u32 };
            self.args.clear();
            self.literals = vec![tag.pack(), (Effects::KNOWN | Effects::STAGE_BOUND).bits().into()];
        }
        self.create(raw, raw.word(2), known.unwrap_or(Op::Foreign), ty)
    }
}

/// The value or default of a scalar constant.
fn scalar_bits(raw: Raw, width: u8) -> Option<u64> {
    match raw.opcode() {
        op::Constant | op::SpecConstant => Some(raw.number(3, width.into())),
        op::ConstantTrue | op::SpecConstantTrue => Some(1),
        op::ConstantFalse | op::SpecConstantFalse => Some(0),
        _ => None,
    }
}
