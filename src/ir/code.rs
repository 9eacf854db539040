//! Reading and editing a shader's instructions.

use super::{BlockId, Effects, FunctionId, Handle, Inst, InstFlags, Io, Op, Origin, Shader, Span, TypeId, Value, View};

impl Shader {
    /// Creates a floating instruction, which can then be put in a block.
    #[inline]
    pub fn create(&mut self, op: Op, ty: TypeId, args: &[Value], literals: &[u64]) -> Value {
        let args = Span::append(&mut self.arg_pool, args);
        let literals = Span::append(&mut self.literal_pool, literals);
        self.insts.push(Inst::new(op, ty, args, literals))
    }

    /// The pools of operands and literals, for a reader that fills them itself.
    #[cfg(feature = "spirv")]
    #[inline]
    pub(crate) fn pools_mut(&mut self) -> (&mut Vec<Value>, &mut Vec<u64>) {
        (&mut self.arg_pool, &mut self.literal_pool)
    }

    /// Adds an instruction whose spans are in the pools and its own: at the end of `block`, or floating.
    #[cfg(feature = "spirv")]
    #[inline(always)]
    pub(crate) fn append(&mut self, inst: Inst, block: Option<BlockId>) -> Value {
        let value = Value::from_index(self.insts.len());
        let prev = block.and_then(|block| {
            let block = &mut self.blocks[block];
            let prev = block.last.replace(value);
            *prev.map_or(&mut block.first, |prev| &mut self.insts[prev].next) = Some(value);
            prev
        });
        self.insts.push(Inst { block, prev, ..inst });
        value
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

    /// The operands of one of its instructions.
    #[inline]
    pub(crate) fn args_of(&self, inst: &Inst) -> &[Value] {
        &self.arg_pool[inst.args.range()]
    }

    /// The literals of one of its instructions.
    #[inline]
    pub(crate) fn literals_of(&self, inst: &Inst) -> &[u64] {
        &self.literal_pool[inst.literals.range()]
    }

    /// All of one of its instructions.
    #[inline(always)]
    pub(crate) fn view(&self, value: Value, inst: &Inst) -> View<'_> {
        let Inst { op, flags, ty, block, .. } = *inst;
        let (args, literals) = (self.args_of(inst), self.literals_of(inst));
        View { value, op, flags, ty, block, args, literals }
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
    #[inline]
    pub fn io(&self, value: Value) -> &Io {
        &self.ios[self.named(value, 0)]
    }

    /// Makes a lowered load or store reach something else, keeping its origin.
    pub(crate) fn set_io(&mut self, value: Value, io: Io) {
        let literal = self[value].literals.range().start;
        self.literal_pool[literal] = self.ios.push(io).index() as u64;
    }

    /// Makes a lowered load or store into a new one that differs only in the literal of its [`Io`].
    pub(crate) fn renew(&mut self, value: Value, io: u64) {
        let literal = self[value].literals.range().start;
        (self.literal_pool[literal], self[value].origin) = (io, Origin::NEW);
    }

    /// The effects of an instruction: those of its operation, or a foreign one's own.
    #[inline]
    pub fn effects(&self, value: Value) -> Effects {
        self.view(value, &self[value]).effects()
    }

    /// Whether this is a foreign instruction that only carries debug information.
    #[inline]
    pub(crate) fn is_annotation(&self, value: Value) -> bool {
        self[value].op == Op::Foreign && self.effects(value).contains(Effects::ANNOTATION)
    }

    /// Whether an instruction matters even if nothing uses its result.
    #[inline(always)]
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
        self.code_of(block).map(|(value, _)| value)
    }

    /// A function's instructions, block by block.
    pub(crate) fn function_insts(&self, function: FunctionId) -> impl Iterator<Item = Value> + '_ {
        self[function].blocks.iter().flat_map(|&block| self.insts(block))
    }

    /// As [`Self::insts`], with each instruction itself.
    #[inline]
    pub(crate) fn code_of(&self, block: BlockId) -> impl Iterator<Item = (Value, &Inst)> {
        let mut next = self[block].first;
        std::iter::from_fn(move || {
            let (value, inst) = (next?, &self[next?]);
            next = inst.next;
            Some((value, inst))
        })
    }

    /// As [`Self::values`], with each instruction itself.
    #[inline]
    pub(crate) fn code(&self) -> impl DoubleEndedIterator<Item = (Value, &Inst)> + Clone {
        self.insts.iter()
    }

    /// The first instruction from index `start` on that `picks`, for a loop that changes the shader.
    #[inline]
    pub(crate) fn find_from(&self, start: usize, picks: impl Fn(&Inst) -> bool) -> Option<Value> {
        self.insts.items().get(start..)?.iter().position(picks).map(|offset| Value::from_index(start + offset))
    }

    /// The instructions that `picks`, which is quicker than a filter where they are few.
    #[inline]
    pub(crate) fn picked<P>(&self, picks: P) -> impl Iterator<Item = (Value, &Inst)> + use<'_, P>
    where
        P: Fn(&Inst) -> bool,
    {
        let mut rest = self.insts.items().iter();
        std::iter::from_fn(move || {
            let inst = rest.find(|inst| picks(inst))?;
            Some((Value::from_index(self.insts.len() - rest.len() - 1), inst))
        })
    }

    /// Every instruction that is in a block, in the order of creation.
    pub fn placed(&self) -> impl DoubleEndedIterator<Item = Value> + '_ {
        self.insts.iter().filter(|(_, inst)| inst.block.is_some()).map(|(value, _)| value)
    }

    /// How many scalar steps a rewrite may add by repeating itself, which keeps its result in proportion.
    pub(crate) fn growth_allowance(&self) -> usize {
        self.placed().count().max(1024)
    }

    /// The handle of every instruction so far, floating and removed ones included.
    pub fn values(&self) -> impl DoubleEndedIterator<Item = Value> + use<> {
        self.insts.handles()
    }

    /// The control-flow edges of all functions, and one to each function's first block from a root
    /// that is numbered after the blocks.
    pub(crate) fn control_flow_edges(&self) -> Vec<(BlockId, BlockId)> {
        let mut edges = Vec::with_capacity(2 * self.blocks.len());
        let entries = self.functions.iter().filter_map(|(_, function)| function.blocks.first());
        edges.extend(entries.map(|&entry| (self.blocks.next_handle(), entry)));
        self.blocks.handles().for_each(|block| edges.extend(self.successors(block).map(|to| (block, to))));
        edges
    }

    /// The blocks that a block's terminator names, repeats included.
    pub fn successors(&self, block: BlockId) -> impl Iterator<Item = BlockId> + '_ {
        self[block].last.into_iter().flat_map(|last| self[last].op.targets(self.literals(last)))
    }
}
