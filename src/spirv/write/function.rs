//! Writing functions, and the instructions in them that kept their origin.

use super::edits::Body;
use super::{Local, Writer};
use crate::ir::calls::reachable_functions;
use crate::ir::{BlockId, FunctionId, Handle, Inst, InstFlags, Op, TypeId, Value};
use crate::spirv::binary::{push, Raw};
use crate::spirv::generated::{decoration, op};

impl<'m> Writer<'_, 'm> {
    pub(super) fn write_functions(&mut self) {
        let mut locals = std::mem::take(&mut self.locals);
        locals.sort_unstable();
        let mut called = reachable_functions(self.shader);
        called.sort_unstable();
        for function in self.shader.functions.handles() {
            let Some(index) = self.module.function_holding(self.shader[function].origin.0 as usize) else {
                self.refuse("a new function");
                continue;
            };
            self.edits.bodies[index] = Body::Dropped;
            if called.binary_search(&function).is_ok() {
                let own = locals.partition_point(|local| local.0 < function)
                    ..locals.partition_point(|local| local.0 <= function);
                let start = self.edits.code.len();
                self.write_function(function, &locals[own]);
                self.edits.bodies[index] = Body::Written(start..self.edits.code.len());
            }
        }
    }

    fn label(&self, block: BlockId) -> Raw<'m> {
        self.module.at(self.shader[block].origin.0 as usize)
    }

    /// Copies an instruction, and keeps the names and decorations of its result.
    #[inline]
    fn copy(&mut self, raw: Raw, result: u32) {
        self.edits.code.extend_from_slice(raw.words);
        self.edits.fates[result as usize].is_written = true;
    }

    fn write_function(&mut self, function: FunctionId, locals: &[Local]) {
        let module = self.module;
        let first_label = self.label(self.shader[function].blocks[0]);
        for raw in module.instructions(self.shader[function].origin.0 as usize..first_label.end()) {
            self.copy(raw, module.result(raw));
        }
        for &(_, local, initializer) in locals {
            let written = self.variables[local.index()];
            self.declare_variable(written, initializer);
            if let Some(fate) = self.edits.fates.get_mut(written.id as usize) {
                fate.is_written = true;
            }
        }
        let prologue_at = self.edits.code.len();
        let mut phis = Vec::new();
        for number in 0..self.shader[function].blocks.len() {
            let block = self.shader[function].blocks[number];
            if number > 0 {
                self.copy(self.label(block), self.label(block).word(1));
            }
            self.write_block(block, &mut phis);
        }
        phis.into_iter().for_each(|(phi, at)| self.finish_phi(phi, at));
        push(&mut self.edits.code, op::FunctionEnd, &[], &[]);
        if !self.in_prologue.is_empty() {
            self.edits.code.splice(prologue_at..prologue_at, self.prologue.drain(..));
            self.in_prologue.drain(..).for_each(|value| self.value_ids[value.index()] = 0);
        }
    }

    /// Leaves in `phis` the phis that still need their values.
    #[inline(never)]
    fn write_block(&mut self, block: BlockId, phis: &mut Vec<(Value, usize)>) {
        let words = &self.module.words[..];
        // Words of the module that are yet to be copied.
        let mut run = 0..0;
        let mut next = self.shader[block].first();
        while let Some(value) = next {
            let inst = &self.shader[value];
            next = inst.next();
            let unchanged = self.unchanged(value, inst);
            if unchanged.is_none_or(|raw| raw.at != run.end) && !run.is_empty() {
                self.edits.code.extend_from_slice(&words[std::mem::take(&mut run)]);
            }
            if let Some(raw) = unchanged {
                run = if run.is_empty() { raw.at } else { run.start }..raw.end();
                self.edits.fates[self.source.value_ids[value.index()] as usize].is_written = true;
                continue;
            }
            let op = self.shader[value].op;
            match op {
                Op::Param => {}
                Op::Phi => phis.push((value, self.start_phi(value))),
                _ if self.is_original(value) && !self.must_rebuild(value) => self.write_original(value),
                _ => self.write_in_place(value),
            }
        }
    }

    /// The words of an instruction that plainly needs no change. A terminator never counts, so it ends every run.
    #[inline(always)]
    fn unchanged(&self, value: Value, inst: &Inst) -> Option<Raw<'m>> {
        let op = inst.op;
        let is_special = matches!(op, Op::Param | Op::Phi) || op.is_terminator();
        if is_special || !self.is_original(value) || self.keeps_ids_of_retyped && !op.is_componentwise() {
            return None;
        }
        let raw = self.module.at(inst.origin.0 as usize);
        let (args, words) = (self.shader.args_of(inst), raw.tail(self.first_operand(value, raw)));
        let is_aligned = !matches!(op, Op::Foreign | Op::Construct) || args.len() == words.len();
        (is_aligned && args.iter().zip(words).all(|(arg, &id)| self.value_ids[arg.index()] == id)).then_some(raw)
    }

    /// The word at which the operands of a known operation start.
    #[inline]
    pub(super) fn first_operand(&self, value: Value, raw: Raw) -> usize {
        match raw.opcode() {
            op::ExtInst => 5,
            op::FunctionCall => 4,
            op::AbortKHR => 2,
            _ if self.source.value_ids[value.index()] != 0 => 3,
            _ => 1,
        }
    }

    #[inline(never)]
    fn write_original(&mut self, value: Value) {
        let mut patches = std::mem::take(&mut self.patches);
        let module = self.module;
        let raw = module.at(self.shader[value].origin.0 as usize);
        let (op, id) = (self.shader[value].op, self.source.value_ids[value.index()]);
        let first = self.first_operand(value, raw);
        let (mut arg, count) = (0, self.shader.args(value).len());
        let check = |index: usize| {
            let operand = self.shader.args(value)[arg];
            arg += 1;
            if self.id(operand) != raw.word(index) {
                patches.push((index, self.replacement(operand, raw.word(index))));
            }
        };
        if op == Op::Foreign {
            module.for_each_foreign_operand(raw, check);
        } else {
            // A replicated composite has one word for all its parts.
            (first..raw.words.len().min(first + count)).for_each(check);
        }
        if !patches.is_empty() && !module.knows_layout(raw) {
            patches.retain(|&(index, _)| module.function_holding(module.definition(raw.word(index)).at).is_some());
            if !patches.is_empty() {
                self.refuse(format_args!("a new operand for unknown opcode {}", raw.opcode()));
            }
        }
        if op.is_terminator() {
            let merge = self.shader[value].block().map_or(0, |block| self.source.merges[block.index()]);
            if merge != 0 {
                self.copy(module.at(merge as usize), 0);
            }
        }
        let start = self.edits.code.len();
        self.copy(raw, id);
        patches.drain(..).for_each(|(index, id)| self.edits.code[start + index] = id);
        self.patches = patches;
    }

    /// The id to put where the module had `original`, which may be of another kind of scalar.
    fn replacement(&mut self, operand: Value, original: u32) -> u32 {
        let Some(before) = self.source.value(original) else { return self.id(operand) };
        let (ty, type_id) = (self.shader[before].ty, self.module.definition(original).word(1));
        let id = self.operand_like(operand, ty, type_id);
        let is_rebuilt = before == operand && self.shader[operand].op != Op::Copy;
        let is_computed = self.shader[operand].block().is_some() && self.shader.types.is_plain(ty);
        if is_rebuilt || !is_computed || self.module.decoration(original, decoration::NonUniform).is_none() {
            return id;
        }
        let copy = self.emit(op::CopyObject, ty, &[id]).id;
        self.edits.decorate(&[copy], &[decoration::NonUniform]);
        copy
    }

    /// An operand of the type with this id. The IR's type of a dead pointer does not tell its storage class.
    fn operand_like(&mut self, operand: Value, ty: TypeId, type_id: u32) -> u32 {
        if self.shader[operand].op == Op::Undef && !self.is_original(operand) && self.shader.types.pointee(ty).is_some()
        {
            return self.edits.intern(op::Undef, Some(type_id), &[]);
        }
        self.operand(operand, ty).id
    }

    /// Writes a phi without its values, and returns the place of the first.
    fn start_phi(&mut self, phi: Value) -> usize {
        let id = if self.is_original(phi) { self.value_ids[phi.index()] } else { self.edits.fresh_id() };
        let ty = match self.is_original(phi) {
            true => self.module.definition(id).word(1),
            false => self.type_id(self.shader[phi].ty),
        };
        let sources = 0..self.shader.args(phi).len();
        let pairs: Vec<_> = sources.flat_map(|index| [0, self.label(self.shader.named(phi, index)).word(1)]).collect();
        push(&mut self.edits.code, op::Phi, &[ty, id], &pairs);
        self.value_ids[phi.index()] = id;
        if let Some(fate) = self.edits.fates.get_mut(id as usize) {
            fate.is_written = true;
        }
        self.edits.code.len() - pairs.len()
    }

    fn finish_phi(&mut self, phi: Value, at: usize) {
        let end = self.edits.code.len();
        self.refuse_retyped_pointers(phi);
        for index in 0..self.shader.args(phi).len() {
            let (operand, type_id) = (self.shader.args(phi)[index], self.edits.code[at - 2]);
            self.edits.code[at + 2 * index] = self.operand_like(operand, self.shader[phi].ty, type_id);
        }
        if self.edits.code.len() != end {
            self.refuse("a phi of values of different types");
        }
    }

    /// Writes an instruction that is new, or whose pointers have changed.
    #[inline(never)]
    fn write_in_place(&mut self, value: Value) {
        let first_fresh = self.edits.next_id;
        self.is_exact = self.shader[value].flags.contains(InstFlags::EXACT);
        let mut id = self.write_new(value);
        self.is_exact = false;
        let original = self.source.value_ids.get(value.index()).copied().unwrap_or(0);
        let is_computed = id >= first_fresh && !matches!(self.shader[value].op, Op::Const | Op::Undef | Op::Copy);
        if is_computed {
            self.write_marks(value, id, original);
        }
        if self.source.has_unknown_layout && original != 0 {
            let ty = match self.pointer(value) {
                Some(pointer) => self.pointer_type(pointer),
                None => self.type_id(self.shader[value].ty),
            };
            push(&mut self.edits.code, op::CopyObject, &[ty, original, id], &[]);
            self.write_marks(value, original, original);
            id = original;
        }
        self.value_ids[value.index()] = id;
    }

    fn write_marks(&mut self, value: Value, id: u32, original: u32) {
        let inst = &self.shader[value];
        let scalar = self.shader.types.scalar_of(inst.ty);
        if inst.flags.contains(InstFlags::RELAXED) && scalar.is_some_and(|scalar| scalar.bits == 32) {
            self.edits.decorate(&[id], &[decoration::RelaxedPrecision]);
        }
        if self.module.decoration(original, decoration::NonUniform).is_some() {
            self.edits.decorate(&[id], &[decoration::NonUniform]);
        }
    }
}
