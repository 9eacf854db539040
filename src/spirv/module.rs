//! A module's words, with an index of its sections, definitions, names and decorations.

use super::binary::{self, Raw, BOUND_WORD, HEADER_WORDS};
use super::edit;
use super::generated::{decoration, op};
use crate::error::{bail, Result};
use crate::limits;
use std::ops::Range;

/// The parts of a module ahead of its functions, in order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Section {
    Capabilities,
    Extensions,
    Imports,
    EntryPoints,
    Names,
    Processes,
    Decorations,
    Globals,
}

impl Section {
    fn of(opcode: u32) -> Self {
        match opcode {
            op::Capability => Self::Capabilities,
            op::Extension => Self::Extensions,
            op::ExtInstImport => Self::Imports,
            op::MemoryModel | op::SamplerImageAddressingModeNV | op::EntryPoint => Self::EntryPoints,
            op::ExecutionMode | op::ExecutionModeId => Self::EntryPoints,
            op::SourceContinued..=op::String => Self::Names,
            op::ModuleProcessed => Self::Processes,
            op::DecorationGroup | op::GroupDecorate | op::GroupMemberDecorate => Self::Decorations,
            _ if is_note(opcode) => Self::Decorations,
            _ => Self::Globals,
        }
    }
}

/// Whether the instruction names or decorates the id in its first operand.
#[inline]
pub(super) fn is_note(opcode: u32) -> bool {
    matches!(opcode, op::Name | op::MemberName | op::Decorate | op::MemberDecorate | op::DecorateId)
        || matches!(opcode, op::DecorateString | op::MemberDecorateString | op::MemberDecorateIdEXT)
}

#[derive(Clone, Copy, Default)]
struct Id {
    /// The offset of its definition, or 0.
    definition: u32,
    /// One more than the index of its last note, or 0.
    last_note: u32,
}

#[derive(Clone, Copy)]
struct Note {
    at: u32,
    previous: u32,
}

/// A module whose instructions are whole and whose ids are each defined at most once.
#[derive(Default)]
pub(super) struct Module {
    pub words: Vec<u32>,
    /// It came in the other byte order.
    pub swapped: bool,
    ids: Vec<Id>,
    notes: Vec<Note>,
    ends: [usize; Section::Globals as usize + 1],
    /// The offsets of the `OpEntryPoint` instructions.
    pub entry_points: Vec<usize>,
    /// The ids of the global variables.
    pub variables: Vec<u32>,
    /// The words of each function.
    pub functions: Vec<Range<usize>>,
    /// The function that each call names.
    pub callees: Vec<u32>,
    /// Words that may be ids, from instructions outside functions that we don't understand.
    pub pinned: Vec<u32>,
    /// The id of the GLSL.std.450 import, or 0.
    pub glsl: u32,
    pub has_volatile: bool,
    has_groups: bool,
}

impl Module {
    pub(super) fn parse(bytes: &[u8]) -> Result<Self> {
        let (words, swapped) = binary::decode(bytes)?;
        let mut module = Self::index(words, swapped)?;
        if module.has_groups {
            module.replace(edit::flatten_groups(&module)?)?;
        }
        Ok(module)
    }

    /// Takes edited words in place of its own.
    pub(super) fn replace(&mut self, words: Vec<u32>) -> Result<()> {
        *self = Self::index(words, self.swapped)?;
        Ok(())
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
        module.pinned.sort_unstable();
        Ok(module)
    }

    /// Indexes all that precedes the types, and returns the offset after it.
    fn index_preamble(&mut self) -> Result<usize> {
        let mut at = HEADER_WORDS;
        self.ends[0] = at;
        let mut latest = Section::Capabilities;
        while at < self.words.len() {
            let opcode = self.words[at] & 0xffff;
            let section = Section::of(opcode);
            if section == Section::Globals && opcode != op::Nop && super::grammar::Shape::of(opcode).is_some() {
                break;
            }
            let end = self.index_instruction(at)?;
            match opcode {
                op::EntryPoint => self.entry_points.push(at),
                op::ExtInstImport if self.at(at).bytes(2).eq(*b"GLSL.std.450") => self.glsl = self.words[at + 1],
                op::DecorationGroup | op::GroupDecorate | op::GroupMemberDecorate => self.has_groups = true,
                _ if is_note(opcode) => self.index_note(at)?,
                _ if section == Section::Globals => self.pinned.extend(&self.words[at + 1..end]),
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

    fn index_note(&mut self, at: usize) -> Result<()> {
        let note = self.at(at);
        let kind = note.word(if note.opcode() == op::MemberDecorate { 3 } else { 2 });
        let is_volatile = kind == decoration::Volatile && matches!(note.opcode(), op::Decorate | op::MemberDecorate);
        let (target, number) = (note.word(1), self.notes.len() as u32 + 1);
        let previous = std::mem::replace(&mut self.slot(target, at)?.last_note, number);
        self.notes.push(Note { at: at as u32, previous });
        self.has_volatile |= is_volatile;
        Ok(())
    }

    fn index_global(&mut self, at: usize) -> Result<usize> {
        let end = self.index_instruction(at)?;
        let raw = self.at(at);
        let is_foreign = match raw.opcode() {
            op::ExtInst | op::ExtInstWithForwardRefsKHR => !self.is_debug_info(raw),
            op::Line | op::NoLine | op::Nop => false,
            opcode
                if Section::of(opcode) != Section::Globals || !self.functions.is_empty() && raw.shape().is_some() =>
            {
                bail!(InvalidShader, "opcode {opcode} at word {at} is in the wrong part of the module")
            }
            _ => raw.shape().is_none(),
        };
        if raw.opcode() == op::Variable {
            self.variables.push(self.words[at + 2]);
        } else if is_foreign {
            let first = (at + if raw.shape().is_some() { 5 } else { 1 }).min(end);
            self.pinned.extend(&self.words[first..end]);
        }
        Ok(end)
    }

    fn index_function(&mut self, start: usize) -> Result<usize> {
        let mut at = self.index_instruction(start)?;
        while at < self.words.len() {
            let end = self.index_instruction(at)?;
            match self.words[at] & 0xffff {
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

    /// Whether its version is 1.`minor` or later.
    pub(super) fn is_at_least(&self, minor: u32) -> bool {
        self.words[1] >> 8 & 0xff >= minor
    }

    pub(super) fn bound(&self) -> u32 {
        self.words[BOUND_WORD]
    }

    /// The length of a table with a place for every id that is defined or decorated.
    pub(super) fn id_count(&self) -> usize {
        self.ids.len()
    }

    /// The instruction that starts at an offset.
    #[inline]
    pub(super) fn at(&self, at: usize) -> Raw<'_> {
        Raw { at, words: &self.words[at..at + (self.words[at] >> 16) as usize] }
    }

    pub(super) fn instructions(&self, mut range: Range<usize>) -> impl Iterator<Item = Raw<'_>> {
        std::iter::from_fn(move || {
            let raw = (range.start < range.end).then(|| self.at(range.start))?;
            range.start = raw.end();
            Some(raw)
        })
    }

    pub(super) fn all_instructions(&self) -> impl Iterator<Item = Raw<'_>> {
        self.instructions(HEADER_WORDS..self.words.len())
    }

    pub(super) fn section(&self, section: Section) -> Range<usize> {
        let index = section as usize;
        index.checked_sub(1).map_or(HEADER_WORDS, |before| self.ends[before])..self.ends[index]
    }

    /// The instruction that defines an id, or [`Raw::MISSING`].
    #[inline]
    pub(super) fn definition(&self, id: u32) -> Raw<'_> {
        match self.ids.get(id as usize) {
            Some(id) if id.definition != 0 => self.at(id.definition as usize),
            _ => Raw::MISSING,
        }
    }

    /// The names and decorations of an id and of its members, last first.
    #[inline]
    pub(super) fn notes(&self, id: u32) -> impl Iterator<Item = Raw<'_>> {
        let mut number = self.ids.get(id as usize).map_or(0, |id| id.last_note);
        std::iter::from_fn(move || {
            let note = self.notes[number.checked_sub(1)? as usize];
            number = note.previous;
            Some(self.at(note.at as usize))
        })
    }

    /// The first operand of a decoration that an id has, or 0 if it takes none.
    pub(super) fn decoration(&self, id: u32, kind: u32) -> Option<u32> {
        self.notes(id).find(|note| note.opcode() == op::Decorate && note.word(2) == kind).map(|note| note.word(3))
    }

    pub(super) fn name(&self, id: u32) -> String {
        self.notes(id).find(|note| note.opcode() == op::Name).map(|note| note.string(2)).unwrap_or_default()
    }

    pub(super) fn has_capability(&self, capability: u32) -> bool {
        let mut declared = self.instructions(self.section(Section::Capabilities));
        declared.any(|raw| raw.opcode() == op::Capability && raw.word(1) == capability)
    }

    /// The index of the function that holds an offset.
    pub(super) fn function_holding(&self, at: usize) -> Option<usize> {
        let index = self.functions.partition_point(|function| function.end <= at);
        self.functions.get(index)?.contains(&at).then_some(index)
    }

    /// The definition of the type under all of a type's array levels.
    pub(super) fn without_arrays(&self, ty: u32) -> Raw<'_> {
        let element =
            |ty: &Raw| matches!(ty.opcode(), op::TypeArray | op::TypeRuntimeArray).then(|| self.definition(ty.word(2)));
        std::iter::successors(Some(self.definition(ty)), element)
            .take(limits::TYPE_DEPTH)
            .last()
            .unwrap_or(Raw::MISSING)
    }

    /// The id of the type that a variable holds.
    pub(super) fn pointee(&self, variable: Raw) -> u32 {
        self.definition(variable.word(1)).word(3)
    }
}
