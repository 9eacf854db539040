//! The operands, literals and result of each instruction: values, composites and control flow.

use super::types::Shapes;
use crate::error::bail;
use crate::ir::{BlockId, Effects, FunctionId, Handle, Op, OpKind, Shader, Type, TypeId, Types, Value, VarId, View};
use crate::Result;

/// One instruction whose type and operands exist.
#[derive(Clone, Copy)]
pub(super) struct Signature<'a> {
    pub(super) shader: &'a Shader,
    pub(super) types: &'a Types,
    shapes: &'a Shapes<'a>,
    pub(super) value: Value,
    pub(super) op: Op,
    pub(super) ty: TypeId,
    pub(super) args: &'a [Value],
    pub(super) literals: &'a [u64],
}

/// The width in bits and the number of components of a scalar or vector.
pub(super) type Lanes = (u8, u32);

impl<'a> Signature<'a> {
    #[inline]
    pub(super) fn new(shader: &'a Shader, shapes: &'a Shapes<'a>, inst: View<'a>) -> Self {
        let View { value, op, ty, args, literals, .. } = inst;
        Self { shader, types: &shader.types, shapes, value, op, ty, args, literals }
    }

    /// The commonest instructions are checked in the caller's loop.
    #[inline(always)]
    pub(super) fn check(self) -> Result<()> {
        let (ty, is_bare) = (self.ty, self.literals.is_empty());
        let is_sound = match (self.op, self.args, self.literals) {
            (Op::FAdd | Op::FSub | Op::FMul, &[a, b], _) => is_bare && self.are_numbers_of_its_type([a, b]),
            (Op::Fma, &[a, b, c], _) => is_bare && self.are_numbers_of_its_type([a, b, c]),
            (Op::Load, &[pointer], []) => {
                self.types.pointee(self.shader[pointer].ty) == Some(ty) && ty != self.types.void()
            }
            (Op::Store, &[pointer, value], []) => {
                let (stored, void) = (self.shader[value].ty, self.types.void());
                self.types.pointee(self.shader[pointer].ty) == Some(stored) && stored != void && ty == void
            }
            (Op::Const, [], &[bits]) => {
                matches!(self.types[ty], Type::Scalar(scalar) if bits >> (scalar.bits - 1) <= 1)
            }
            (Op::Extract, &[whole], &[index]) => {
                let whole = &self.types[self.shader[whole].ty];
                matches!(*whole, Type::Vector { element, count } if element == ty && index < count.into())
            }
            _ => false,
        };
        debug_assert!(!is_sound || self.check_in_full().is_ok());
        if is_sound {
            Ok(())
        } else {
            self.check_in_full()
        }
    }

    #[inline(always)]
    fn are_numbers_of_its_type<const N: usize>(&self, args: [Value; N]) -> bool {
        args.iter().all(|&arg| self.shader[arg].ty == self.ty)
            && self.types.scalar_of(self.ty).is_some_and(|scalar| scalar.bits > 1)
    }

    #[inline(never)]
    fn check_in_full(self) -> Result<()> {
        let (info, args, literals) = (self.op.info(), self.args.len() as u32, self.literals.len() as u32);
        ensure!(info.operands.contains(&args), "it cannot have {args} operands");
        ensure!(info.literals.contains(&literals), "it cannot have {literals} literals");
        if !matches!(self.op, Op::Removed | Op::Foreign | Op::Call) {
            let (gives_value, is_void) = (self.op == Op::Param || !self.op.has_effect(), self.ty == self.types.void());
            ensure!(!(gives_value && is_void), "its result cannot be void");
            ensure!(gives_value || is_void, "it gives no value, so its type must be void");
        }
        match self.op {
            Op::Removed | Op::Undef | Op::Param => Ok(()),
            Op::Const if self.literals.is_empty() => Ok(()),
            Op::Const => self.check_bits(self.literals),
            Op::SpecConst => self.check_u32(0).and_then(|()| self.check_bits(&self.literals[1..])),
            Op::Var => self.check_address(),
            Op::Copy => self.expect(0, self.ty),
            Op::Load => self.expect_result(self.pointee(0)?),
            Op::Construct => self.check_construct(),
            Op::Extract => self.expect_result(self.part(self.arg_type(0))?),
            Op::Insert => self.expect(1, self.ty).and_then(|()| self.expect(0, self.part(self.ty)?)),
            Op::Shuffle => self.check_shuffle(),
            Op::Foreign => {
                let effects = u32::try_from(self.literals[1]).ok().and_then(Effects::from_bits);
                ensure!(effects.is_some(), "its effects, {:#x}, hold an unknown flag", self.literals[1]);
                Ok(())
            }
            Op::Call => self.check_call(),
            op if op == Op::Phi || op.is_terminator() => self.check_control(),
            op if op.is_arithmetic() || op.kind() == OpKind::Value => self.check_arithmetic(),
            _ => self.check_memory(),
        }
    }

    #[inline]
    pub(super) fn arg_type(&self, index: usize) -> TypeId {
        self.shader[self.args[index]].ty
    }

    #[inline]
    pub(super) fn agree(&self, a: TypeId, b: TypeId) -> bool {
        self.shapes.agree(a, b)
    }

    #[inline]
    pub(super) fn expect(&self, index: usize, ty: TypeId) -> Result<()> {
        ensure!(self.agree(self.arg_type(index), ty), "operand {index} has the wrong type");
        Ok(())
    }

    #[inline]
    pub(super) fn expect_result(&self, ty: TypeId) -> Result<()> {
        ensure!(self.agree(self.ty, ty), "its result has the wrong type");
        Ok(())
    }

    #[inline]
    pub(super) fn lanes(&self, index: usize) -> Result<Lanes> {
        match self.types.as_vector(self.arg_type(index)) {
            Some((scalar, count)) => Ok((scalar.bits, count)),
            None => bail!(InvalidShader, "operand {index} must be a scalar or vector"),
        }
    }

    #[inline]
    pub(super) fn result_lanes(&self) -> Result<Lanes> {
        match self.types.as_vector(self.ty) {
            Some((scalar, count)) => Ok((scalar.bits, count)),
            None => bail!(InvalidShader, "its result must be a scalar or vector"),
        }
    }

    /// The operand, if there is one, is `count` numbers.
    #[inline]
    pub(super) fn expect_numbers(&self, index: usize, count: u32) -> Result<()> {
        let fits = index >= self.args.len() || matches!(self.lanes(index)?, (8.., lanes) if lanes == count);
        ensure!(fits, "operand {index} must be a number with {count} components");
        Ok(())
    }

    /// The handle in a literal, which must be below `bound`.
    #[inline]
    pub(super) fn handle<H: Handle>(&self, literal: usize, what: &str, bound: usize) -> Result<H> {
        ensure!(self.literals[literal] < bound as u64, "{what} {} does not exist", self.literals[literal]);
        Ok(self.shader.named(self.value, literal))
    }

    pub(super) fn check_u32(&self, literal: usize) -> Result<()> {
        ensure!(u32::try_from(self.literals[literal]).is_ok(), "literal {literal} does not fit in 32 bits");
        Ok(())
    }

    pub(super) fn function(&self) -> Result<FunctionId> {
        match self.shader[self.value].block {
            Some(block) => Ok(self.shader[block].function),
            None => bail!(InvalidShader, "it must be in a block"),
        }
    }

    fn check_bits(&self, components: &[u64]) -> Result<()> {
        let (bits, count) = self.result_lanes()?;
        ensure!(components.len() == count as usize, "it has {} values for {count} components", components.len());
        ensure!(components.iter().all(|&value| value <= u64::MAX >> (64 - bits)), "a value is wider than {bits} bits");
        Ok(())
    }

    fn check_address(&self) -> Result<()> {
        let id: VarId = self.handle(0, "variable", self.shader.variable_bound())?;
        let holds = |pointee| !self.shader.is_declared(id) || self.agree(pointee, self.shader[id].ty);
        ensure!(self.types.pointee(self.ty).is_some_and(holds), "its result must point to the variable's type");
        Ok(())
    }

    fn check_construct(&self) -> Result<()> {
        if let Some((scalar, count)) = self.types.as_vector(self.ty) {
            let mut total = 0u32;
            for index in 0..self.args.len() {
                let (bits, lanes) = self.lanes(index)?;
                ensure!(bits == scalar.bits, "operand {index} has the wrong width");
                total = total.saturating_add(lanes);
            }
            ensure!(total == count, "it has {total} values for {count} components");
            return Ok(());
        }
        let is_composite = self.types.child(self.ty, 0).is_some() || self.types.as_struct(self.ty).is_some();
        ensure!(is_composite, "its result must be a composite");
        let count = self.types.child_count(self.ty);
        ensure!(self.args.len() == count as usize, "it has {} values for {count} parts", self.args.len());
        let parts = (0..count).filter_map(|index| self.types.child(self.ty, index));
        parts.enumerate().try_for_each(|(index, part)| self.expect(index, part))
    }

    /// The part of `ty` that the literals lead to.
    fn part(&self, ty: TypeId) -> Result<TypeId> {
        self.literals.iter().try_fold(ty, |ty, &index| match self.types.child(ty, index as u32) {
            Some(part) if index < self.types.child_count(ty).into() => Ok(part),
            _ => bail!(InvalidShader, "index {index} is out of range"),
        })
    }

    fn check_shuffle(&self) -> Result<()> {
        let (bits, count) = self.result_lanes()?;
        ensure!(self.literals.len() == count as usize, "it picks {} of {count} components", self.literals.len());
        for index in 0..self.args.len() {
            ensure!(self.lanes(index)?.0 == bits, "operand {index} has the wrong width");
        }
        Ok(())
    }

    fn check_call(&self) -> Result<()> {
        let shader = self.shader;
        let callee: FunctionId = self.handle(0, "function", shader.functions.len())?;
        ensure!(callee != shader.entry, "it calls the entry point");
        // The callee may not be checked yet, so only the arguments bound this walk.
        let mut params = shader.insts(shader[callee].blocks[0]).take_while(|&value| shader[value].op == Op::Param);
        for index in 0..self.args.len() {
            let Some(param) = params.next() else { bail!(InvalidShader, "it has too many arguments") };
            self.expect(index, shader[param].ty)?;
        }
        ensure!(params.next().is_none(), "it has too few arguments");
        self.expect_result(shader[callee].result)
    }

    fn check_control(&self) -> Result<()> {
        let function = self.function()?;
        let mut step = 1;
        match self.op {
            Op::Phi => {
                ensure!(self.args.len() == self.literals.len(), "it needs one block for each operand");
                (0..self.args.len()).try_for_each(|index| self.expect(index, self.ty))?;
            }
            Op::Branch => ensure!(self.lanes(0)? == (1, 1), "its condition must be one boolean"),
            Op::Switch => {
                ensure!(
                    self.literals.len() % 2 == 1,
                    "it needs a default block, then a value and a block for each case"
                );
                self.expect_numbers(0, 1)?;
                step = 2;
            }
            Op::Return => {
                let result = self.shader[function].result;
                ensure!(self.args.is_empty() == (result == self.types.void()), "it must return its function's type");
                (0..self.args.len()).try_for_each(|index| self.expect(index, result))?;
            }
            _ => {}
        }
        for literal in (0..self.literals.len()).step_by(step) {
            let block: BlockId = self.handle(literal, "block", self.shader.blocks.len())?;
            ensure!(self.shader[block].function == function, "it names a block of another function");
            let is_first = block == self.shader[function].blocks[0];
            ensure!(self.op == Op::Phi || !is_first, "it branches to its function's first block");
        }
        Ok(())
    }
}
