//! A module's words, with an index of its sections, definitions, names and decorations.
//!
//! After `OpDecorate %7 Location 2`, `decoration(7, Location)` is 2, and `definition(7)` is the `OpVariable`.

mod index;

use super::binary::{Raw, BOUND_WORD, HEADER_WORDS};
use super::generated::op;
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

/// Whether the instruction names or decorates the id in its first operand.
#[inline]
pub(super) fn is_note(opcode: u32) -> bool {
    matches!(opcode, op::Name | op::MemberName | op::Decorate | op::MemberDecorate | op::DecorateId)
        || matches!(opcode, op::DecorateString | op::MemberDecorateString | op::MemberDecorateIdEXT)
}

#[inline]
pub(super) fn is_variable(opcode: u32) -> bool {
    matches!(opcode, op::Variable | op::UntypedVariableKHR)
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
    /// How many instructions the functions hold, and how many of those are variables.
    pub function_instructions: usize,
    pub locals: usize,
    /// The function that each call names.
    pub callees: Vec<u32>,
    /// Words that may be ids, from instructions outside functions that we don't understand. What they
    /// name can be neither removed nor changed.
    pub opaque_uses: Vec<u32>,
    /// The id of the GLSL.std.450 import, or 0.
    pub glsl: u32,
    /// The ids that are decorated as volatile, and the types that hold or point to a member that is.
    pub volatile: Vec<u32>,
    has_groups: bool,
}

impl Module {
    /// Whether its version is 1.`minor` or later.
    pub(super) fn is_at_least(&self, minor: u32) -> bool {
        self.words[1] >> 8 & 0xff >= minor
    }

    /// Its words, in the byte order that it came in.
    pub(super) fn words_as_stored(&self) -> impl Iterator<Item = u32> + '_ {
        self.words.iter().map(|word| if self.swapped { word.swap_bytes() } else { *word })
    }

    pub(super) fn is_stored_as(&self, words: &[u32]) -> bool {
        match self.swapped {
            true => self.words_as_stored().eq(words.iter().copied()),
            false => self.words == words,
        }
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

    /// The first operand of a decoration of anything but a struct, or 0 if it takes none.
    pub(super) fn decoration(&self, id: u32, kind: u32) -> Option<u32> {
        let mut notes = self.notes(id).take(limits::DECORATIONS);
        notes.find(|note| note.opcode() == op::Decorate && note.word(2) == kind).map(|note| note.word(3))
    }

    pub(super) fn name(&self, id: u32) -> String {
        self.notes(id).find(|note| note.opcode() == op::Name).map(|note| note.string(2)).unwrap_or_default()
    }

    pub(super) fn has_capability(&self, capability: u32) -> bool {
        let mut declared = self.instructions(self.section(Section::Capabilities));
        declared.any(|raw| raw.opcode() == op::Capability && raw.word(1) == capability)
    }

    pub(super) fn has_extension(&self, name: &str) -> bool {
        self.instructions(self.section(Section::Extensions)).any(|raw| raw.bytes(1).eq(name.bytes()))
    }

    /// Whether it has one entry point, which calls every other function.
    pub(super) fn is_one_shader(&self) -> bool {
        let mut called = self.callees.clone();
        called.sort_unstable();
        called.dedup();
        self.entry_points.len() == 1 && called.len() + 1 == self.functions.len()
    }

    /// The index of the function that holds an offset.
    #[inline]
    pub(super) fn function_holding(&self, at: usize) -> Option<usize> {
        if at < self.ends[Section::Globals as usize] {
            return None;
        }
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

    /// The id of the type that a variable holds, or 0 if it states none.
    pub(super) fn pointee(&self, variable: Raw) -> u32 {
        match variable.opcode() {
            op::UntypedVariableKHR => variable.word(4),
            _ => self.definition(variable.word(1)).word(3),
        }
    }
}
