//! Putting the original words and the edits together.

use super::edits::{Body, Edits, Loses};
use super::qualifiers::is_qualifier;
use crate::error::Result;
use crate::limits;
use crate::spirv::binary::{self, push, push_string, Raw, BOUND_WORD, HEADER_WORDS, MAX_INSTRUCTION_WORDS};
use crate::spirv::generated::{debug, decoration, op};
use crate::spirv::module::{is_note, Section};
use std::ops::Range;

impl Edits<'_> {
    pub(super) fn assemble(mut self) -> Result<Vec<u32>> {
        if let Some(error) = self.failure.take() {
            return Err(error);
        }
        let module = self.module;
        let added = self.names.len() + self.decorations.len() + self.declarations.len();
        let mut out = Vec::with_capacity(module.words.len().max(self.code.len()) + added + 128);
        out.extend_from_slice(&module.words[..HEADER_WORDS]);
        self.push_requirements(&mut out);
        self.push_entry_points(&mut out)?;
        self.push_notes(&mut out, module.section(Section::Names));
        out.extend_from_slice(&self.names);
        self.push_notes(&mut out, module.section(Section::Processes).start..module.section(Section::Decorations).end);
        out.extend_from_slice(&self.decorations);
        self.push_globals(&mut out);
        self.push_functions(&mut out);
        limits::check("the id bound after linking", self.next_id as usize, limits::ID_BOUND)?;
        out[BOUND_WORD] = self.next_id;
        if module.swapped {
            binary::swap_bytes(&mut out);
        }
        Ok(out)
    }

    fn push_requirements(&self, out: &mut Vec<u32>) {
        let section = |section| self.module.section(section);
        self.push_kept(out, section(Section::Capabilities), |raw| !self.dropped_capabilities.contains(&raw.word(1)));
        for &capability in self.capabilities.iter().filter(|&&capability| !self.module.has_capability(capability)) {
            push(out, op::Capability, &[capability], &[]);
        }
        let is_dropped = |raw: Raw| self.dropped_extensions.iter().any(|name| raw.bytes(1).eq(name.bytes()));
        self.push_kept(out, section(Section::Extensions), |raw| !is_dropped(raw));
        for name in &self.extensions {
            if !self.module.has_extension(name) {
                push_string(out, op::Extension, &[], name);
            }
        }
        out.extend_from_slice(&self.module.words[section(Section::Imports)]);
        if self.glsl != self.module.glsl {
            push_string(out, op::ExtInstImport, &[self.glsl], "GLSL.std.450");
        }
    }

    fn push_entry_points(&self, out: &mut Vec<u32>) -> Result<()> {
        for raw in self.module.instructions(self.module.section(Section::EntryPoints)) {
            match self.interfaces.iter().find(|interface| interface.0 == raw.at) {
                Some((_, listed)) => {
                    let head = &raw.words[1..raw.after_string(3)];
                    limits::check("the words in an entry point", 1 + head.len() + listed.len(), MAX_INSTRUCTION_WORDS)?;
                    push(out, op::EntryPoint, head, listed);
                }
                None => out.extend_from_slice(raw.words),
            }
        }
        Ok(())
    }

    /// Copies the instructions that `keeps` accepts, in runs.
    #[inline]
    fn push_kept(&self, out: &mut Vec<u32>, range: Range<usize>, keeps: impl Fn(Raw) -> bool) {
        let mut run_start = range.start;
        for dropped in self.module.instructions(range.clone()).filter(|&raw| !keeps(raw)) {
            out.extend_from_slice(&self.module.words[run_start..dropped.at]);
            run_start = dropped.end();
        }
        out.extend_from_slice(&self.module.words[run_start..range.end]);
    }

    fn push_notes(&self, out: &mut Vec<u32>, range: Range<usize>) {
        self.push_kept(out, range, |raw| match self.fate(raw.word(1)).loses {
            _ if !is_note(raw.opcode()) => true,
            _ if self.is_gone(raw.word(1)) => false,
            _ if raw.opcode() == op::Name => !self.fate(raw.word(1)).is_renamed,
            Loses::Nothing => true,
            Loses::Qualifiers => !is_qualifier(raw.word(2)),
            Loses::Interface => matches!(raw.word(2), decoration::RestrictPointer | decoration::AliasedPointer),
        });
    }

    #[inline]
    pub(super) fn is_gone(&self, id: u32) -> bool {
        let fate = self.fate(id);
        let function = || self.module.function_holding(self.module.definition(id).at);
        fate.is_removed
            || !fate.is_written && function().is_some_and(|index| !matches!(self.bodies[index], Body::Untouched))
    }

    /// Extended instructions may name variables that are now declared last, and no declaration may
    /// name one of them, so they go after all declarations.
    fn push_globals(&mut self, out: &mut Vec<u32>) {
        let module = self.module;
        let globals = module.section(Section::Globals);
        let is_extended = |raw: Raw| matches!(raw.opcode(), op::ExtInst | op::ExtInstWithForwardRefsKHR);
        let has_extended = std::cell::Cell::new(false);
        self.push_kept(out, globals.clone(), |raw| {
            let fate = self.fate(if raw.opcode() == op::TypeForwardPointer { raw.word(1) } else { module.result(raw) });
            has_extended.set(has_extended.get() || is_extended(raw));
            !is_extended(raw) && !fate.is_removed && !fate.is_redeclared
        });
        out.extend_from_slice(&self.declarations);
        if has_extended.get() {
            module.instructions(globals).filter(|&raw| is_extended(raw)).for_each(|raw| self.push_outside(out, raw));
        }
    }

    fn push_functions(&mut self, out: &mut Vec<u32>) {
        let module = self.module;
        for (index, function) in module.functions.iter().enumerate() {
            match &self.bodies[index] {
                Body::Untouched => out.extend_from_slice(&module.words[function.clone()]),
                Body::Written(words) => out.extend_from_slice(&self.code[words.clone()]),
                Body::Dropped => {}
            }
            let next = module.functions.get(index + 1).map_or(module.words.len(), |next| next.start);
            module.instructions(function.end..next).for_each(|raw| self.push_outside(out, raw));
        }
    }

    /// Copies an instruction from outside the functions. Debug information says "none" for what is gone.
    fn push_outside(&mut self, out: &mut Vec<u32>, raw: Raw) {
        let subject = match raw.word(4) {
            _ if !self.module.is_debug_info(raw) => None,
            debug::DebugGlobalVariable => Some(12),
            // Only the older sets name the function here; in the newer, this is more debug information.
            debug::DebugFunction => Some(14),
            _ => None,
        };
        let Some(subject) = subject.filter(|&index| self.is_gone(raw.word(index))) else {
            return out.extend_from_slice(raw.words);
        };
        let none = self.fresh_id();
        push(out, op::ExtInst, &[raw.word(1), none, raw.word(3), debug::DebugInfoNone], &[]);
        out.extend(raw.words.iter().enumerate().map(|(index, &word)| if index == subject { none } else { word }));
    }
}
