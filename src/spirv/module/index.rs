//! The one pass over a module that checks its framing and indexes it.

use super::{is_note, is_variable, Id, Module, Note, Section};
use crate::error::{bail, Result};
use crate::limits;
use crate::spirv::binary::{self, Raw, BOUND_WORD, HEADER_WORDS};
use crate::spirv::edit;
use crate::spirv::generated::{decoration, op};
use crate::spirv::grammar::Shape;
use std::collections::BTreeSet;

impl Section {
    #[inline(always)]
    fn of(opcode: u32) -> Self {
        match opcode {
            op::Capability => Self::Capabilities,
            op::Extension => Self::Extensions,
            op::ExtInstImport => Self::Imports,
            op::MemoryModel | op::SamplerImageAddressingModeNV | op::EntryPoint => Self::EntryPoints,
            op::ExecutionMode | op::ExecutionModeId => Self::EntryPoints,
            op::Source | op::SourceContinued | op::SourceExtension | op::String => Self::Names,
            op::Name | op::MemberName => Self::Names,
            op::ModuleProcessed => Self::Processes,
            op::DecorationGroup | op::GroupDecorate | op::GroupMemberDecorate => Self::Decorations,
            _ if is_note(opcode) => Self::Decorations,
            _ => Self::Globals,
        }
    }
}

impl Module {
    pub(in crate::spirv) fn parse(bytes: &[u8]) -> Result<Self> {
        Self::decoded(binary::decode(bytes)?)
    }

    pub(in crate::spirv) fn parse_words(words: &[u32]) -> Result<Self> {
        Self::decoded(binary::decode_words(words)?)
    }

    fn decoded((words, swapped): (Vec<u32>, bool)) -> Result<Self> {
        let mut module = Self::index(words, swapped)?;
        if module.has_groups {
            module.replace(edit::flatten_groups(&module)?)?;
        }
        Ok(module)
    }

    /// Takes edited words in place of its own, and returns the module as it was.
    pub(in crate::spirv) fn replace(&mut self, words: Vec<u32>) -> Result<Self> {
        let edited = Self::index(words, self.swapped)?;
        Ok(std::mem::replace(self, edited))
    }

    /// The module that the writer made of this one, from words in the byte order that both came in.
    pub(in crate::spirv) fn rewritten(&self, mut words: Vec<u32>) -> Result<Self> {
        if self.swapped {
            binary::swap_bytes(&mut words);
        }
        Self::index(words, self.swapped)
    }

    fn index(words: Vec<u32>, swapped: bool) -> Result<Self> {
        let bound = words[BOUND_WORD] as usize;
        limits::check("the id bound", bound, limits::ID_BOUND)?;
        let mut module = Self { words, swapped, ..Self::default() };
        module.ids = vec![Id::default(); bound.min(module.words.len())];
        module.notes.reserve(64);
        module.variables.reserve(16);
        let mut at = module.index_preamble()?;
        while at < module.words.len() {
            at = match module.words[at] & 0xffff {
                op::Function => module.index_function(at)?,
                _ => module.index_global(at)?,
            };
        }
        module.ends[Section::Globals as usize] = module.functions.first().map_or(at, |first| first.start);
        module.opaque_uses.sort_unstable();
        if !module.volatile.is_empty() {
            module.spread_volatility();
        }
        module.check_note_counts()?;
        Ok(module)
    }

    /// Adds the types that hold a volatile member at any depth.
    #[cold]
    fn spread_volatility(&mut self) {
        let mut marked: BTreeSet<_> = self.volatile.iter().copied().collect();
        for raw in self.instructions(self.section(Section::Globals)) {
            let parts = match raw.opcode() {
                op::TypeStruct | op::TypeArray | op::TypeRuntimeArray => raw.tail(2),
                op::TypePointer => raw.tail(3),
                _ => continue,
            };
            if parts.iter().any(|part| marked.contains(part)) {
                marked.insert(raw.word(1));
            }
        }
        self.volatile = marked.into_iter().collect();
    }

    /// Each use of an id may search its notes. Those of a struct are read only once.
    fn check_note_counts(&self) -> Result<()> {
        let searched = if self.notes.len() > limits::DECORATIONS { 0..self.ids.len() as u32 } else { 0..0 };
        searched.filter(|&id| self.definition(id).opcode() != op::TypeStruct).try_for_each(|id| {
            limits::check("the number of names and decorations of an id", self.notes(id).count(), limits::DECORATIONS)
        })
    }

    /// Indexes all that precedes the types, and returns the offset after it.
    fn index_preamble(&mut self) -> Result<usize> {
        let mut at = HEADER_WORDS;
        self.ends[0] = at;
        let mut latest = Section::Capabilities;
        while at < self.words.len() {
            let opcode = self.words[at] & 0xffff;
            let section = Section::of(opcode);
            if section == Section::Globals && opcode != op::Nop && Shape::of(opcode).is_some() {
                break;
            }
            let end = self.index_instruction(at)?;
            match opcode {
                op::EntryPoint => self.entry_points.push(at),
                op::ExtInstImport if self.at(at).bytes(2).eq(*b"GLSL.std.450") => self.glsl = self.words[at + 1],
                op::DecorationGroup | op::GroupDecorate | op::GroupMemberDecorate => self.has_groups = true,
                _ if is_note(opcode) => self.index_note(at, end)?,
                _ if section == Section::Globals => self.opaque_uses.extend(&self.words[at + 1..end]),
                _ => {}
            }
            if section != Section::Globals {
                if section < std::mem::replace(&mut latest, section) {
                    bail!(InvalidShader, "opcode {opcode} at word {at} is in the wrong part of the module");
                }
                self.ends[section as usize] = end;
            }
            at = end;
        }
        (1..self.ends.len()).for_each(|section| self.ends[section] = self.ends[section].max(self.ends[section - 1]));
        Ok(at)
    }

    #[inline(always)]
    fn index_note(&mut self, at: usize, end: usize) -> Result<()> {
        let note = Raw { at, words: &self.words[at..end] };
        let kind = note.word(if note.opcode() == op::MemberDecorate { 3 } else { 2 });
        if kind == decoration::Volatile && matches!(note.opcode(), op::Decorate | op::MemberDecorate) {
            self.volatile.push(note.word(1));
        }
        let (target, number) = (note.word(1), self.notes.len() as u32 + 1);
        let previous = std::mem::replace(&mut self.slot(target, at)?.last_note, number);
        self.notes.push(Note { at: at as u32, previous });
        Ok(())
    }

    #[inline]
    fn index_global(&mut self, at: usize) -> Result<usize> {
        let end = self.index_instruction(at)?;
        let raw = Raw { at, words: &self.words[at..end] };
        let is_foreign = match raw.opcode() {
            op::TypeVector | op::TypeStruct | op::TypePointer | op::Constant | op::Variable
                if self.functions.is_empty() =>
            {
                false
            }
            op::ExtInst | op::ExtInstWithForwardRefsKHR => !self.is_debug_info(raw),
            op::Line | op::NoLine | op::Nop => false,
            opcode
                if Section::of(opcode) != Section::Globals || !self.functions.is_empty() && raw.shape().is_some() =>
            {
                bail!(InvalidShader, "opcode {opcode} at word {at} is in the wrong part of the module")
            }
            _ => raw.shape().is_none(),
        };
        if is_variable(raw.opcode()) {
            self.variables.push(self.words[at + 2]);
        } else if is_foreign {
            let first = (at + if raw.shape().is_some() { 5 } else { 1 }).min(end);
            self.opaque_uses.extend(&self.words[first..end]);
        }
        Ok(end)
    }

    fn index_function(&mut self, start: usize) -> Result<usize> {
        let mut at = self.index_instruction(start)?;
        while at < self.words.len() {
            let end = self.index_instruction(at)?;
            self.function_instructions += 1;
            match self.words[at] & 0xffff {
                op::Variable => self.locals += 1,
                op::FunctionCall => self.callees.push(self.words[at + 3]),
                op::Function => bail!(InvalidShader, "the function at word {at} starts inside another"),
                op::FunctionEnd => {
                    self.functions.push(start..end);
                    return Ok(end);
                }
                _ => {}
            }
            at = end;
        }
        bail!(InvalidShader, "truncated SPIR-V: the function at word {start} does not end")
    }

    /// Checks an instruction's length, records its result, and returns the offset after it.
    #[inline(always)]
    fn index_instruction(&mut self, at: usize) -> Result<usize> {
        let length = (self.words[at] >> 16) as usize;
        let Some(words) = self.words.get(at..at + length) else {
            bail!(InvalidShader, "truncated SPIR-V: the instruction at word {at} runs past the end");
        };
        let raw = Raw { at, words };
        let shape = raw.shape();
        if length <= shape.map_or(0, |shape| shape.required.into()) {
            bail!(InvalidShader, "opcode {} at word {at} has too few words", self.words[at] & 0xffff);
        }
        let result = shape.map_or_else(|| self.guess_result(raw), |shape| shape.results.into());
        if result != 0 {
            let id = raw.word(result);
            let earlier = std::mem::replace(&mut self.slot(id, at)?.definition, at as u32);
            if earlier != 0 && self.at(earlier as usize).shape().is_some() {
                bail!(InvalidShader, "%{id} is defined twice, at words {earlier} and {at}");
            }
        }
        Ok(at + length)
    }

    /// Which word of an unknown instruction is its result, or 0: a fresh id, alone or after a type.
    #[cold]
    fn guess_result(&self, raw: Raw) -> usize {
        let is_fresh = |id: u32| id != 0 && id < self.bound() && self.definition(id).at == 0;
        if self.result_word(self.definition(raw.word(1))) == 1 && is_fresh(raw.word(2)) {
            return 2;
        }
        usize::from(is_fresh(raw.word(1)))
    }

    #[inline(always)]
    fn slot(&mut self, id: u32, at: usize) -> Result<&mut Id> {
        if id as usize >= self.ids.len() || id == 0 {
            self.make_room(id, at)?;
        }
        Ok(&mut self.ids[id as usize])
    }

    /// The table starts no larger than the module, whatever bound the header claims.
    #[cold]
    fn make_room(&mut self, id: u32, at: usize) -> Result<()> {
        if id >= self.bound() || id == 0 {
            bail!(InvalidShader, "%{id} at word {at} is outside the module's id bound of {}", self.bound());
        }
        let length = (2 * id).min(self.bound()) as usize;
        self.ids.reserve_exact(length - self.ids.len());
        self.ids.resize(length, Id::default());
        Ok(())
    }
}
