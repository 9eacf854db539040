//! Reading functions and their blocks.

use super::effects::ANNOTATION;
use super::{Item, Reader};
use crate::error::{bail, Result};
use crate::ir::{BlockId, FunctionId, Handle, InstFlags, Op, Origin, Value};
use crate::limits;
use crate::spirv::binary::Raw;
use crate::spirv::generated::{decoration, op};

/// Where the next instruction of a function goes.
struct Cursor<'a> {
    block: BlockId,
    /// The block has its label and no terminator yet.
    is_open: bool,
    /// Debug information waits here until it is certain that no phi follows.
    annotations: Vec<Raw<'a>>,
    phis: Vec<(Value, Raw<'a>)>,
}

impl<'a> Reader<'a> {
    /// The function with this id. Its body is read later.
    pub(super) fn function(&mut self, id: u32) -> Result<FunctionId> {
        if let Item::Function(function) = self.item(id) {
            return Ok(function);
        }
        let raw = self.module.definition(id);
        if raw.opcode() != op::Function {
            bail!(InvalidShader, "%{id} is used as a function, but is not one: the module may be truncated");
        }
        let name = self.module.name(id);
        if self.module.decoration(id, decoration::LinkageAttributes).is_some() {
            bail!(Unsupported, "function %{id} {name:?} is imported or exported: resolve that with spirv-link first");
        }
        if self.has_unknown_decoration(id) {
            self.obstruct(format_args!("function %{id} {name:?} has an unknown decoration"));
        }
        let result = self.ty(raw.word(1))?;
        let function = self.shader.add_function(name, result);
        self.shader[function].origin = Origin(raw.at as u64);
        self.source.items[id as usize] = Item::Function(function);
        Ok(function)
    }

    /// Reads the functions found so far, and those that they call.
    pub(super) fn read_bodies(&mut self) -> Result<()> {
        let mut next = 0;
        while next < self.shader.functions.len() {
            self.read_body(FunctionId::from_index(next))?;
            next += 1;
        }
        Ok(())
    }

    fn read_body(&mut self, function: FunctionId) -> Result<()> {
        let module = self.module;
        let header = module.at(self.shader[function].origin.0 as usize);
        let end = module.function_holding(header.at).map_or(0, |index| module.functions[index].end);
        for label in module.instructions(header.end()..end).filter(|raw| raw.opcode() == op::Label) {
            limits::check("the number of blocks", self.shader.blocks().len() + 1, limits::BLOCKS)?;
            let block = self.shader.add_block(function);
            self.shader[block].origin = Origin(label.at as u64);
            self.source.items[label.word(1) as usize] = Item::Block(block);
            self.source.merges.push(0);
        }
        let Some(&block) = self.shader[function].blocks.first() else {
            bail!(InvalidShader, "function %{} has no body", header.word(2));
        };
        let first_label = self.shader[block].origin.0 as usize;
        for raw in module.instructions(header.end()..first_label).filter(|raw| raw.opcode() == op::FunctionParameter) {
            let ty = self.ty(raw.word(1))?;
            self.create_in(block, raw, raw.word(2), Op::Param, ty, InstFlags::EMPTY)?;
        }
        let mut cursor = Cursor { block, is_open: false, annotations: Vec::new(), phis: Vec::new() };
        for raw in module.instructions(first_label..end) {
            self.read_in_body(raw, function, &mut cursor)?;
        }
        self.has_phis |= !cursor.phis.is_empty();
        for (phi, raw) in cursor.phis {
            for (index, pair) in raw.tail(3).chunks_exact(2).enumerate() {
                self.shader.args_mut(phi)[index] = self.value(pair[0])?;
            }
        }
        Ok(())
    }

    #[inline]
    fn read_in_body(&mut self, raw: Raw<'a>, function: FunctionId, cursor: &mut Cursor<'a>) -> Result<()> {
        match raw.opcode() {
            op::Label | op::FunctionEnd if cursor.is_open => return self.unterminated(cursor.block),
            op::Label => {
                (cursor.block, cursor.is_open) = (BlockId::from_index(self.block(raw.word(1))? as usize), true)
            }
            op::FunctionEnd => {}
            _ if self.module.is_debug_info(raw) => {
                limits::check("the number of instructions", cursor.annotations.len() + 1, limits::INSTRUCTIONS)?;
                cursor.annotations.push(raw);
            }
            opcode if !cursor.is_open => bail!(InvalidShader, "opcode {opcode} at word {} is in no block", raw.at),
            op::SelectionMerge | op::LoopMerge => self.source.merges[cursor.block.index()] = raw.at as u32,
            op::Variable => _ = self.read_variable(raw, Some(function))?,
            op::UntypedVariableKHR => bail!(Unsupported, "local variable %{} has no type", raw.word(2)),
            op::Phi => {
                let phi = self.read_phi(raw)?;
                self.shader.place(phi, cursor.block, None);
                cursor.phis.push((phi, raw));
            }
            _ => {
                if !cursor.annotations.is_empty() {
                    self.place_annotations(cursor)?;
                }
                cursor.is_open = !self.read_instruction(raw, cursor.block)?.is_terminator();
            }
        }
        Ok(())
    }

    /// Its operands may come later in the function, so it names itself until that is read.
    fn read_phi(&mut self, raw: Raw) -> Result<Value> {
        let ty = self.ty(raw.word(1))?;
        for pair in raw.tail(3).chunks_exact(2) {
            self.args.push(Value::from_index(self.shader.value_bound()));
            self.literals.push(self.block(pair[1])?);
        }
        let phi = self.create(raw, raw.word(2), Op::Phi, ty)?;
        self.shader[phi].flags = self.read_marks(raw.word(2), ty).0 & InstFlags::RELAXED;
        Ok(phi)
    }

    fn place_annotations(&mut self, cursor: &mut Cursor) -> Result<()> {
        let module = self.module;
        for raw in cursor.annotations.drain(..) {
            // A note on a value that does not exist yet has no place in SSA.
            let mut is_early = false;
            module.for_each_foreign_operand(raw, |index| {
                let is_unread = matches!(self.item(raw.word(index)), Item::Unread);
                is_early |= is_unread && module.definition(raw.word(index)).at > raw.at;
            });
            if !is_early {
                let ty = if module.result_word(raw) == 2 { self.ty(raw.word(1))? } else { self.shader.types.void() };
                self.read_foreign(raw, ty, ANNOTATION)?;
                let annotation = self.create(raw, module.result(raw), Op::Foreign, ty)?;
                self.shader.place(annotation, cursor.block, None);
            }
        }
        Ok(())
    }

    #[cold]
    fn unterminated(&self, block: BlockId) -> Result<()> {
        let origin = |origin: Origin| self.module.at(origin.0 as usize);
        let label = origin(self.shader[block].origin).word(1);
        match self.shader[block].last().map(|last| origin(self.shader[last].origin)) {
            Some(last) if last.shape().is_none() => {
                bail!(Unsupported, "block %{label} ends in unknown opcode {}, which may branch", last.opcode())
            }
            _ => bail!(InvalidShader, "block %{label} has no terminator"),
        }
    }
}
