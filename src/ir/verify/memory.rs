//! The types and literals of loads and stores, through pointers or lowered.

use super::signature::{Lanes, Signature};
use crate::error::bail;
use crate::ir::{Interpolation, IoId, Mode, Op, RegisterId, Sampling, SystemValue, TypeId, Value, VarId};
use crate::{limits, Result};

impl Signature<'_> {
    #[inline]
    pub(super) fn check_memory(&self) -> Result<()> {
        match self.op {
            Op::Access => self.check_access(),
            Op::Store => {
                self.expect(1, self.pointee(0)?)?;
                self.literals.iter().try_for_each(|&mask| check_mask(mask, self.lanes(1)?))
            }
            Op::CopyMemory => self.pointee(0).and_then(|_| self.expect(1, self.arg_type(0))),
            Op::EmitVertex | Op::EndPrimitive => {
                ensure!(self.literals[0] < 4, "stream {} is not from 0 to 3", self.literals[0]);
                Ok(())
            }
            Op::Barycentric => self.check_barycentric(),
            Op::LoadSystem => {
                let number = self.literals[0];
                ensure!(SystemValue::from_number(number).is_some(), "system value {number} is unknown");
                Ok(())
            }
            op if op.is_interpolate_at() => self.check_interpolate_at(),
            _ => self.check_lowered(),
        }
    }

    #[inline]
    pub(super) fn pointee(&self, index: usize) -> Result<TypeId> {
        match self.types.pointee(self.arg_type(index)) {
            Some(ty) if ty != self.types.void() => Ok(ty),
            _ => bail!(InvalidShader, "operand {index} must point to a value"),
        }
    }

    fn check_access(&self) -> Result<()> {
        let mut ty = self.pointee(0)?;
        for (index, &arg) in self.args.iter().enumerate().skip(1) {
            self.expect_numbers(index, 1)?;
            let member = match self.types.as_struct(ty) {
                Some(_) => self.shader.constant_bits(arg).and_then(|member| u32::try_from(member).ok()),
                None => Some(0),
            };
            let Some(member) = member else { bail!(InvalidShader, "operand {index} must be a constant member index") };
            let Some(part) = self.types.child(ty, member) else {
                bail!(InvalidShader, "operand {index} names a part that does not exist")
            };
            ty = part;
        }
        let fits = self.types.pointee(self.ty).is_some_and(|pointee| self.agree(pointee, ty));
        ensure!(fits, "its result has the wrong type");
        Ok(())
    }

    fn check_interpolate_at(&self) -> Result<()> {
        self.expect_result(self.pointee(0)?)?;
        self.expect_numbers(1, if self.op == Op::InterpolateAtOffset { 2 } else { 1 })?;
        let is_input = self.nearby_variable(self.args[0]).is_none_or(|id| self.shader[id].mode == Mode::Input);
        ensure!(is_input, "operand 0 must point to an input");
        Ok(())
    }

    /// The variable behind a pointer, by a walk that is safe on instructions not yet checked.
    fn nearby_variable(&self, pointer: Value) -> Option<VarId> {
        let shader = self.shader;
        let base = |&at: &Value| shader.args(at).first().copied().filter(|_| shader[at].op == Op::Access);
        let root = std::iter::successors(Some(pointer), base).take(limits::TYPE_DEPTH).last()?;
        let is_address = shader[root].op == Op::Var && shader.literals(root).len() == 1;
        is_address.then(|| shader.named(root, 0)).filter(|&id| shader.is_declared(id))
    }

    fn check_barycentric(&self) -> Result<()> {
        let (interpolation, sampling) = (self.literals[0], self.literals[1]);
        ensure!(Interpolation::from_number(interpolation).is_some(), "interpolation {interpolation} is unknown");
        let components = match Sampling::from_number(sampling) {
            None => bail!(InvalidShader, "sampling {sampling} is unknown"),
            Some(Sampling::AtSample) => 1,
            Some(Sampling::AtOffset) => 2,
            Some(_) => 0,
        };
        ensure!(self.args.is_empty() == (components == 0), "it cannot have {} operands", self.args.len());
        self.expect_numbers(0, components)
    }

    fn check_lowered(&self) -> Result<()> {
        let is_store = self.op.has_effect();
        let lanes = if is_store { self.lanes(0)? } else { self.result_lanes()? };
        if is_store {
            check_mask(self.literals[self.literals.len() - 1], lanes)?;
        }
        let offsets_end = if self.op == Op::LoadInterpolated { 1 } else { self.args.len() };
        (usize::from(is_store)..offsets_end).try_for_each(|index| self.expect_numbers(index, 1))?;
        (0..self.literals.len()).try_for_each(|literal| self.check_u32(literal))?;
        match self.op {
            Op::LoadRegister | Op::StoreRegister => {
                let id: RegisterId = self.handle(0, "register", self.shader.registers.len())?;
                let function = self.function()?;
                let is_visible = self.shader.registers[id].function.is_none_or(|owner| owner == function);
                ensure!(is_visible, "it uses another function's register");
            }
            Op::LoadScalars => {
                let mode = Mode::from_number(self.literals[0]);
                let is_valid = matches!(mode, Some(Mode::Input | Mode::Output | Mode::Uniform));
                ensure!(is_valid, "it must read inputs, outputs or uniforms");
            }
            op if op.is_lowered_io() => {
                let id: IoId = self.handle(0, "lowered I/O", self.shader.ios.len())?;
                let component = self.shader.ios[id].qualifiers.component;
                ensure!(lanes.0 < 64 || component % 2 == 0, "a 64-bit value cannot start at component {component}");
            }
            _ => {}
        }
        Ok(())
    }
}

fn check_mask(mask: u64, (_, count): Lanes) -> Result<()> {
    ensure!(mask != 0 && mask >> count == 0, "its mask, {mask:#x}, must pick some of {count} components");
    Ok(())
}
