//! Reading and editing a shader's instructions.

use super::inst::Span;
use super::{BlockId, Effects, Handle, Inst, InstFlags, Io, Op, Origin, Shader, TypeId, Value};

impl Shader {
    /// Creates a floating instruction, which can then be put in a block.
    #[inline]
    pub fn create(&mut self, op: Op, ty: TypeId, args: &[Value], literals: &[u64]) -> Value {
        let args = Span::append(&mut self.arg_pool, args);
        let literals = Span::append(&mut self.literal_pool, literals);
        let (flags, origin) = (InstFlags::EMPTY, Origin::NEW);
        self.insts.push(Inst { op, flags, ty, origin, args, literals, block: None, prev: None, next: None })
    }

    /// Puts a floating instruction in `block`, ahead of `next` or else at the end.
    #[inline]
    pub fn place(&mut self, value: Value, block: BlockId, next: Option<Value>) {
        let prev = match next {
            Some(next) => self[next].prev.replace(value),
            None => self[block].last.replace(value),
        };
        match prev {
            Some(prev) => self[prev].next = Some(value),
            None => self[block].first = Some(value),
        }
        let inst = &mut self[value];
        (inst.block, inst.prev, inst.next) = (Some(block), prev, next);
    }

    /// Removes an instruction that nothing uses any more.
    pub fn remove(&mut self, value: Value) {
        let inst = &mut self[value];
        (inst.op, inst.args, inst.literals) = (Op::Removed, Span::default(), Span::default());
        let (prev, next) = (inst.prev.take(), inst.next.take());
        let Some(block) = inst.block.take() else { return };
        match prev {
            Some(prev) => self[prev].next = next,
            None => self[block].first = next,
        }
        match next {
            Some(next) => self[next].prev = prev,
            None => self[block].last = prev,
        }
    }

    /// Makes an instruction into a new one of the same type, keeping its place and its uses.
    pub fn redefine(&mut self, value: Value, op: Op, args: &[Value], literals: &[u64]) {
        let args = Span::append(&mut self.arg_pool, args);
        let literals = Span::append(&mut self.literal_pool, literals);
        let inst = &mut self[value];
        (inst.op, inst.args, inst.literals) = (op, args, literals);
        (inst.flags, inst.origin) = (InstFlags::EMPTY, Origin::NEW);
    }

    /// Makes the uses of `value` see `replacement`, by turning it into a copy of that.
    pub fn replace(&mut self, value: Value, replacement: Value) {
        self.redefine(value, Op::Copy, &[replacement], &[]);
    }

    /// Puts a copy of an instruction, origin and all, ahead of it, so that it can be redefined.
    pub(crate) fn duplicate(&mut self, value: Value) -> Value {
        let (args, literals) = (self.args(value).to_vec(), self.literals(value).to_vec());
        let copy = self.create(self[value].op, self[value].ty, &args, &literals);
        (self[copy].flags, self[copy].origin) = (self[value].flags, self[value].origin);
        if let Some(block) = self[value].block {
            self.place(copy, block, Some(value));
        }
        copy
    }

    /// An instruction's operands.
    #[inline]
    pub fn args(&self, value: Value) -> &[Value] {
        &self.arg_pool[self[value].args.range()]
    }

    /// An instruction's operands, to replace them.
    #[inline]
    pub fn args_mut(&mut self, value: Value) -> &mut [Value] {
        let range = self[value].args.range();
        &mut self.arg_pool[range]
    }

    /// An instruction's literals.
    #[inline]
    pub fn literals(&self, value: Value) -> &[u64] {
        &self.literal_pool[self[value].literals.range()]
    }

    /// The variable, function, block, register or I/O that a literal names.
    #[inline]
    pub fn named<H: Handle>(&self, value: Value, literal: usize) -> H {
        H::from_index(usize::try_from(self.literals(value)[literal]).unwrap_or(usize::MAX))
    }

    /// What a lowered load or store reaches.
    pub fn io(&self, value: Value) -> &Io {
        &self.ios[self.named(value, 0)]
    }

    /// Makes a lowered load or store reach something else, keeping its origin.
    pub(crate) fn set_io(&mut self, value: Value, io: Io) {
        let literal = self[value].literals.range().start;
        self.literal_pool[literal] = self.ios.push(io).index() as u64;
    }

    /// The effects of a foreign instruction.
    pub fn effects(&self, value: Value) -> Effects {
        Effects::from_bits(self.literals(value)[1] as u32).unwrap_or_default()
    }

    /// Whether this is a foreign instruction that only carries debug information.
    pub(crate) fn is_annotation(&self, value: Value) -> bool {
        self[value].op == Op::Foreign && self.effects(value).contains(Effects::ANNOTATION)
    }

    /// Whether an instruction matters even if nothing uses its result.
    pub(crate) fn has_effect(&self, value: Value) -> bool {
        match self[value].op {
            Op::Foreign => self.effects(value).must_keep(),
            op => op.has_effect() || self[value].flags.contains(InstFlags::VOLATILE),
        }
    }

    /// The bits of a scalar constant.
    #[inline]
    pub fn constant_bits(&self, value: Value) -> Option<u64> {
        let is_scalar = || self.types.scalar_count(self[value].ty) == 1;
        (self[value].op == Op::Const && is_scalar()).then(|| self.literals(value).first().copied().unwrap_or(0))
    }

    /// A block's instructions, in order.
    pub fn insts(&self, block: BlockId) -> impl Iterator<Item = Value> + '_ {
        std::iter::successors(self[block].first, |&value| self[value].next)
    }

    /// Every instruction that is in a block, in the order of creation.
    pub fn placed(&self) -> impl DoubleEndedIterator<Item = Value> + '_ {
        self.insts.iter().filter(|(_, inst)| inst.block.is_some()).map(|(value, _)| value)
    }

    /// The handle of every instruction so far, floating and removed ones included.
    pub fn values(&self) -> impl DoubleEndedIterator<Item = Value> + use<> {
        self.insts.handles()
    }

    /// The blocks that a block's terminator names, repeats included.
    pub fn successors(&self, block: BlockId) -> impl Iterator<Item = BlockId> + '_ {
        let (targets, step) = match self[block].last.map(|last| (self[last].op, self.literals(last))) {
            Some((Op::Jump | Op::Branch, targets)) => (targets, 1),
            Some((Op::Switch, cases)) => (cases, 2),
            _ => (&[][..], 1),
        };
        targets.iter().step_by(step).map(|&target| BlockId::from_index(target as usize))
    }
}
