//! Choosing the IR operation for an instruction in a block.

use super::Reader;
use crate::error::{bail, Result};
use crate::ir::{BlockId, Handle, InstFlags, Op, Type, TypeId};
use crate::spirv::binary::Raw;
use crate::spirv::generated::{class, decoration, glsl, op};
use crate::spirv::grammar::memory_access;
use crate::spirv::mapping::componentwise_op;
use crate::spirv::operands::Set;

impl Reader<'_> {
    /// Adds an instruction to a block, and returns its operation. A known operation's operands are
    /// the leading ids, in order.
    #[inline(always)]
    pub(super) fn read_instruction(&mut self, raw: Raw, block: BlockId) -> Result<Op> {
        let (id, ty) = match self.module.result_word(raw) {
            2 => (raw.word(2), self.ty(raw.word(1))?),
            _ => (0, self.shader.types.void()),
        };
        let (mut flags, is_non_uniform) = self.read_marks(id);
        let known = match raw.opcode() {
            // The decoration is all that such a copy is for.
            op::CopyObject if is_non_uniform && self.shader.types.pointee(ty).is_none() => None,
            op::Load | op::Store | op::CopyMemory => {
                flags.set(InstFlags::VOLATILE, self.is_volatile(raw));
                self.read_memory_access(raw)?
            }
            op::ExtInst if self.module.set_of(raw) == Set::Glsl => self.read_glsl(raw, ty)?,
            op::FunctionCall => {
                let callee = self.function(raw.word(3))?;
                self.literals.push(callee.index() as u64);
                self.known(Op::Call, raw.tail(4))?
            }
            opcode if id != 0 => self.read_operation(opcode, raw.tail(3), ty)?,
            _ => self.read_control(raw)?,
        };
        if known.is_none() {
            self.read_foreign(raw, ty, flags)?;
            flags.set(InstFlags::VOLATILE, false);
        }
        let op = known.unwrap_or(Op::Foreign);
        self.create_in(block, raw, id, op, ty, flags).map(|_| op)
    }

    /// The flags that a result's decorations give, and whether it is `NonUniform`.
    #[inline]
    fn read_marks(&self, id: u32) -> (InstFlags, bool) {
        let (mut flags, mut is_non_uniform) = (InstFlags::EMPTY, false);
        for note in self.module.notes(id).filter(|note| note.opcode() == op::Decorate) {
            match note.word(2) {
                decoration::RelaxedPrecision => flags |= InstFlags::RELAXED,
                decoration::NoContraction | decoration::FPFastMathMode | decoration::FPRoundingMode => {
                    flags |= InstFlags::EXACT;
                }
                kind => is_non_uniform |= kind == decoration::NonUniform,
            }
        }
        (flags, is_non_uniform)
    }

    #[inline(always)]
    fn known(&mut self, op: Op, operands: &[u32]) -> Result<Option<Op>> {
        for &id in operands {
            let value = self.value(id)?;
            self.args.push(value);
        }
        Ok(Some(op))
    }

    /// A known operation, provided that its result and operands are scalars, vectors or matrices.
    fn numeric(&mut self, op: Op, operands: &[u32], ty: TypeId) -> Result<Option<Op>> {
        self.known(op, operands)?;
        Ok(self.is_numeric(ty).then_some(op))
    }

    pub(super) fn is_numeric(&self, result: TypeId) -> bool {
        let is_numeric =
            |ty| matches!(self.shader.types[ty], Type::Scalar(_) | Type::Vector { .. } | Type::Matrix { .. });
        is_numeric(result) && self.args.iter().all(|&arg| is_numeric(self.shader[arg].ty))
    }

    /// Reads an operation that gives a value, if the IR has it for these types.
    pub(super) fn read_operation(&mut self, opcode: u32, operands: &[u32], ty: TypeId) -> Result<Option<Op>> {
        match opcode {
            op::AccessChain | op::InBoundsAccessChain => {
                self.known(Op::Access, operands)?;
                let base = self.args.first().and_then(|&base| self.shader.types.pointee(self.shader[base].ty));
                let indices = self.args.iter().skip(1).map(|&index| self.shader.constant_bits(index).unwrap_or(0));
                Ok(base.filter(|&base| !self.enters_foreign(base, indices)).map(|_| Op::Access))
            }
            op::CompositeExtract | op::CompositeInsert | op::VectorShuffle => self.read_indexed(opcode, operands),
            op::CompositeConstruct if matches!(self.shader.types[ty], Type::Foreign { .. }) => Ok(None),
            op::CompositeConstruct => self.known(Op::Construct, operands),
            op::CopyObject => self.known(Op::Copy, operands),
            op::Select => self.known(Op::Select, operands),
            op::Undef => self.known(Op::Undef, &[]),
            op::Bitcast => {
                let op = self.numeric(Op::Bitcast, operands, ty)?;
                let count = |ty| self.shader.types.scalar_count(ty);
                Ok(op.filter(|_| self.args.iter().all(|&arg| count(self.shader[arg].ty) == count(ty))))
            }
            op::VectorTimesScalar | op::MatrixTimesScalar => self.numeric(Op::FMul, operands, ty),
            op::VectorTimesMatrix | op::MatrixTimesVector | op::MatrixTimesMatrix => {
                self.numeric(Op::MatMul, operands, ty)
            }
            op::Dot => self.numeric(Op::Dot, operands, ty),
            op::Transpose => self.numeric(Op::Transpose, operands, ty),
            _ => componentwise_op(opcode).map_or(Ok(None), |op| self.numeric(op, operands, ty)),
        }
    }

    fn read_indexed(&mut self, opcode: u32, operands: &[u32]) -> Result<Option<Op>> {
        let (op, count) = match opcode {
            op::CompositeExtract => (Op::Extract, 1),
            op::CompositeInsert => (Op::Insert, 2),
            _ => (Op::Shuffle, 2),
        };
        let Some((ids, indices)) = operands.split_at_checked(count) else { return Ok(None) };
        self.known(op, ids)?;
        self.literals.extend(indices.iter().map(|&index| u64::from(index)));
        let path = self.literals.iter().copied().take(if op == Op::Shuffle { 1 } else { indices.len() });
        Ok((!self.enters_foreign(self.shader[self.args[count - 1]].ty, path)).then_some(op))
    }

    /// Whether the indices lead into a value whose parts the IR cannot see.
    fn enters_foreign(&self, mut ty: TypeId, indices: impl Iterator<Item = u64>) -> bool {
        for index in indices {
            match self.shader.types.child(ty, index as u32) {
                Some(child) => ty = child,
                None => return matches!(self.shader.types[ty], Type::Foreign { .. }),
            }
        }
        false
    }

    /// Reads a load, store or copy, unless a pointer of it is foreign.
    #[inline(always)]
    fn read_memory_access(&mut self, raw: Raw) -> Result<Option<Op>> {
        let is_pointer =
            |reader: &Self, at: usize| reader.shader.types.pointee(reader.shader[reader.args[at]].ty).is_some();
        let op = match raw.opcode() {
            op::Load => self.known(Op::Load, &[raw.word(3)])?,
            op::Store => self.known(Op::Store, &[raw.word(1), raw.word(2)])?,
            _ => self.known(Op::CopyMemory, &[raw.word(1), raw.word(2)])?,
        };
        Ok(op.filter(|&op| is_pointer(self, 0) && (op != Op::CopyMemory || is_pointer(self, 1))))
    }

    #[inline]
    fn is_volatile(&self, raw: Raw) -> bool {
        let (pointer, mask) = if raw.opcode() == op::Load { (3, 4) } else { (1, 3) };
        raw.word(mask) & memory_access::VOLATILE != 0
            || !self.module.volatile.is_empty() && self.may_be_volatile(raw.word(pointer))
    }

    /// Whether the pointer leads into a variable that is volatile in any part, or cannot be traced.
    #[cold]
    fn may_be_volatile(&self, pointer: u32) -> bool {
        let module = self.module;
        let base = |raw: &Raw| {
            let is_derived = matches!(raw.opcode(), op::AccessChain | op::InBoundsAccessChain | op::CopyObject);
            is_derived.then(|| module.definition(raw.word(3)))
        };
        let chain = std::iter::successors(Some(module.definition(pointer)), base);
        let root = chain.take(crate::limits::TYPE_DEPTH).last().unwrap_or(Raw::MISSING);
        let is_marked = |id| module.volatile.binary_search(&id).is_ok();
        let is_traced = root.opcode() == op::Variable || module.definition(root.word(1)).word(2) == class::Function;
        !is_traced || is_marked(root.word(2)) || is_marked(module.without_arrays(module.pointee(root)).word(1))
    }

    fn read_glsl(&mut self, raw: Raw, ty: TypeId) -> Result<Option<Op>> {
        let operands = raw.tail(5);
        match raw.word(4) {
            glsl::Fma => self.numeric(Op::Fma, operands, ty),
            glsl::FMix => self.numeric(Op::Mix, operands, ty),
            glsl::InterpolateAtCentroid => self.known(Op::InterpolateAtCentroid, operands),
            glsl::InterpolateAtSample => self.known(Op::InterpolateAtSample, operands),
            glsl::InterpolateAtOffset => self.known(Op::InterpolateAtOffset, operands),
            _ => Ok(None),
        }
    }

    /// Reads terminators and the instructions that make primitives.
    fn read_control(&mut self, raw: Raw) -> Result<Option<Op>> {
        match raw.opcode() {
            op::Branch => {
                self.literals.push(self.block(raw.word(1))?);
                self.known(Op::Jump, &[])
            }
            op::BranchConditional => {
                self.literals.extend([self.block(raw.word(2))?, self.block(raw.word(3))?]);
                self.known(Op::Branch, &raw.words[1..2])
            }
            op::Switch => {
                let (words, bits) = (self.module.case_words(raw), self.module.type_of(raw.word(1)).word(2));
                self.literals.push(self.block(raw.word(2))?);
                for case in (3..raw.words.len()).step_by(words + 1) {
                    self.literals.extend([raw.number(case, bits), self.block(raw.word(case + words))?]);
                }
                self.known(Op::Switch, &raw.words[1..2])
            }
            op::Return | op::ReturnValue => self.known(Op::Return, raw.tail(1)),
            op::Kill | op::TerminateInvocation => self.known(Op::Kill, &[]),
            op::Unreachable => self.known(Op::Unreachable, &[]),
            op::EmitMeshTasksEXT | op::IgnoreIntersectionKHR | op::TerminateRayKHR => self.known(Op::Halt, raw.tail(1)),
            op::EmitVertex | op::EmitStreamVertex => self.read_stream(Op::EmitVertex, raw),
            op::EndPrimitive | op::EndStreamPrimitive => self.read_stream(Op::EndPrimitive, raw),
            _ => Ok(None),
        }
    }

    fn read_stream(&mut self, op: Op, raw: Raw) -> Result<Option<Op>> {
        let stream = match raw.words.get(1).map(|&id| self.evaluator.value(self.module, id)) {
            None => 0,
            Some(Some(stream)) if !stream.is_default => stream.bits,
            Some(_) => bail!(Unsupported, "the geometry stream at word {} is not a fixed number", raw.at),
        };
        self.literals.push(stream);
        Ok(Some(op))
    }
}
