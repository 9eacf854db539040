//! Choosing the IR operation for an instruction in a block.

use super::effects::NON_SEMANTIC;
use super::marks::Caveat;
use super::{Purpose, Reader};
use crate::error::{bail, Result};
use crate::ir::{BlockId, Effects, Handle, Op, Type, TypeId, Value};
use crate::spirv::binary::Raw;
use crate::spirv::generated::op;
use crate::spirv::operands::Set;
use crate::spirv::operations::Operation;

impl Reader<'_> {
    /// Adds an instruction to a block, and returns its operation. A known operation's operands are
    /// the leading ids, in order.
    #[inline(always)]
    pub(super) fn read_instruction(&mut self, raw: Raw, block: BlockId) -> Result<Op> {
        let (id, ty) = match self.module.result_word(raw) {
            2 => (raw.word(2), self.ty(raw.word(1))?),
            _ => (0, self.shader.types.void()),
        };
        let (mut operation, operands) = match raw.opcode() {
            op::ExtInst => (self.extended_operation(raw), raw.tail(5)),
            opcode => (Operation::of(opcode), raw.tail(3)),
        };
        let (mut flags, caveat) = self.read_marks(id, ty);
        if caveat != Caveat::None {
            operation = self.heed(caveat, operation, raw, ty);
        }
        let known = match operation.op {
            None => None,
            Some(op @ (Op::Load | Op::Store | Op::CopyMemory)) => self.read_memory_access(op, raw, &mut flags)?,
            Some(Op::Construct) if raw.opcode() == op::CompositeConstructReplicateEXT => {
                self.read_replicated(raw.word(3), ty)?
            }
            Some(Op::Call) => {
                let callee = self.function(raw.word(3))?;
                self.literals.push(callee.index() as u64);
                self.known(Op::Call, raw.tail(4))?
            }
            Some(op) if id != 0 => self.read_operation(op, operands, ty)?,
            Some(op) => self.read_control(op, raw)?,
        };
        if known.is_none() {
            self.read_foreign(raw, ty, operation.effects)?;
        }
        let op = known.unwrap_or(Op::Foreign);
        self.create_in(block, raw, id, op, ty, flags).map(|_| op)
    }

    fn extended_operation(&self, raw: Raw) -> Operation {
        match self.module.set_of(raw) {
            Set::Glsl => Operation::of_glsl(raw.word(4)),
            Set::NonSemantic => Operation { op: None, effects: NON_SEMANTIC },
            Set::DebugInfo | Set::Unknown => Operation::UNKNOWN,
        }
    }

    /// What an operation is once its decorations are taken into account.
    #[cold]
    fn heed(&mut self, caveat: Caveat, operation: Operation, raw: Raw, ty: TypeId) -> Operation {
        match (caveat, operation.op) {
            // The decoration is all that such a copy is for.
            (Caveat::NonUniform, Some(Op::Copy)) if self.shader.types.pointee(ty).is_none() => {
                Operation { op: None, ..operation }
            }
            (Caveat::None | Caveat::NonUniform, _) => operation,
            (_, Some(Op::Call)) => {
                self.obstruct(format_args!("the call at word {} has an unknown decoration", raw.at));
                operation
            }
            (Caveat::MustNotWrap, _) => {
                let mut effects = operation.effects | Effects::UNDEFINED_BY_FIRST | Effects::UNDEFINED_BY_OTHERS;
                effects.set(Effects::SPECULATABLE, false);
                Operation { op: None, effects }
            }
            (Caveat::Unknown, _) => Operation::UNKNOWN,
        }
    }

    #[inline(always)]
    pub(super) fn known(&mut self, op: Op, operands: &[u32]) -> Result<Option<Op>> {
        for &id in operands {
            let value = self.value(id)?;
            self.args.push(value);
        }
        Ok(Some(op))
    }

    /// A known operation, provided that its result and operands are scalars, vectors or matrices.
    pub(super) fn numeric(&mut self, op: Op, operands: &[u32], ty: TypeId) -> Result<Option<Op>> {
        self.known(op, operands)?;
        Ok(self.is_numeric(ty).then_some(op))
    }

    pub(super) fn is_numeric(&self, result: TypeId) -> bool {
        let is_numeric = |ty| self.shader.types.scalar_of(ty).is_some();
        is_numeric(result) && self.args.iter().all(|&arg| is_numeric(self.shader[arg].ty))
    }

    /// Reads an operation that gives a value, if the IR has it for these types.
    pub(super) fn read_operation(&mut self, op: Op, operands: &[u32], ty: TypeId) -> Result<Option<Op>> {
        match op {
            Op::Access => self.read_access(operands),
            Op::Extract | Op::Insert | Op::Shuffle => self.read_indexed(op, operands, ty),
            Op::Construct => self.read_construct(operands, ty),
            Op::Undef => self.known(op, &[]),
            Op::Select => {
                self.known(op, operands)?;
                let is_foreign = |&arg: &Value| matches!(self.shader.types[self.shader[arg].ty], Type::Foreign { .. });
                Ok((!self.args.first().is_some_and(is_foreign)).then_some(op))
            }
            Op::Bitcast => {
                let op = self.numeric(op, operands, ty)?;
                let count = |ty| self.shader.types.scalar_count(ty);
                Ok(op.filter(|_| self.args.iter().all(|&arg| count(self.shader[arg].ty) == count(ty))))
            }
            Op::Copy | Op::InterpolateAtCentroid | Op::InterpolateAtSample | Op::InterpolateAtOffset => {
                self.known(op, operands)
            }
            _ => self.numeric(op, operands, ty),
        }
    }

    /// Reads terminators and the instructions that make primitives.
    fn read_control(&mut self, op: Op, raw: Raw) -> Result<Option<Op>> {
        match op {
            Op::Jump => {
                self.literals.push(self.block(raw.word(1))?);
                self.known(op, &[])
            }
            Op::Branch => {
                self.literals.extend([self.block(raw.word(2))?, self.block(raw.word(3))?]);
                self.known(op, &raw.words[1..2])
            }
            Op::Switch => {
                let (words, bits) = (self.module.case_words(raw), self.module.type_of(raw.word(1)).word(2));
                self.literals.push(self.block(raw.word(2))?);
                for case in (3..raw.words.len()).step_by(words + 1) {
                    self.literals.extend([raw.number(case, bits), self.block(raw.word(case + words))?]);
                }
                self.known(op, &raw.words[1..2])
            }
            // Its first operand is a type.
            Op::Halt if raw.opcode() == op::AbortKHR => self.known(op, raw.tail(2)),
            Op::Return | Op::Halt => self.known(op, raw.tail(1)),
            Op::Kill | Op::Unreachable => self.known(op, &[]),
            Op::EmitVertex | Op::EndPrimitive => self.read_stream(op, raw),
            _ => Ok(None),
        }
    }

    fn read_stream(&mut self, op: Op, raw: Raw) -> Result<Option<Op>> {
        let stream = match raw.words.get(1) {
            Some(&id) => self.evaluator.value(self.module, id).filter(|one| !one.is_default).and_then(|one| one.bits),
            None => Some(0),
        };
        if stream.is_none() && self.purpose == Purpose::Keeping {
            bail!(Unsupported, "the geometry stream at word {} is not a fixed number", raw.at);
        }
        self.literals.extend(stream);
        Ok(stream.map(|_| op))
    }
}
