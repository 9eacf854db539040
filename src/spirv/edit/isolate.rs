//! Giving an entry point its own copy of the functions and variables that linking may change.

use super::reach::Reach;
use crate::error::{bail, Result};
use crate::spirv::binary::{Raw, BOUND_WORD, HEADER_WORDS};
use crate::spirv::generated::{class, debug, op};
use crate::spirv::module::{is_note, Module};

/// Copies what the entry point shares with other entry points, or with functions that it never calls.
/// Returns the module as it was, if there was any.
pub(in crate::spirv) fn isolate(module: &mut Module, entry: usize) -> Result<Option<Module>> {
    if module.is_one_shader() && module.opaque_uses.is_empty() {
        return Ok(None);
    }
    let own = Reach::of_entry_points(module, [entry]);
    let mut others = Reach::of_entry_points(module, (0..module.entry_points.len()).filter(|&other| other != entry));
    let functions = module.functions.iter().map(|function| module.words[function.start + 2]);
    others.extend(functions.filter(|id| !own.contains(*id) || module.opaque_uses.binary_search(id).is_ok()));

    let mut copier = Copier::new(module);
    let is_shared = |id: u32| own.contains(id) && others.contains(id);
    for &variable in module.variables.iter().filter(|&&variable| is_shared(variable)) {
        if matches!(module.definition(variable).word(3), class::Input | class::Output | class::Private) {
            copier.rename(variable);
        }
    }
    for function in module.functions.iter().filter(|function| is_shared(module.words[function.start + 2])) {
        for raw in module.instructions(function.clone()).filter(|&raw| module.result_word(raw) != 0) {
            copier.rename(module.result(raw));
        }
    }
    if copier.next_id == module.bound() {
        return Ok(None);
    }
    let words = copier.rewrite(entry, &own)?;
    module.replace(words).map(Some)
}

struct Copier<'a> {
    module: &'a Module,
    /// The id of each id's copy, or 0.
    copies: Vec<u32>,
    next_id: u32,
    out: Vec<u32>,
}

impl<'a> Copier<'a> {
    fn new(module: &'a Module) -> Self {
        let out = module.words[..HEADER_WORDS].to_vec();
        Self { module, copies: vec![0; module.id_count()], next_id: module.bound(), out }
    }

    fn rename(&mut self, id: u32) {
        self.copies[id as usize] = self.next_id;
        self.next_id += 1;
    }

    fn copy_of(&self, id: u32) -> Option<u32> {
        self.copies.get(id as usize).copied().filter(|&copy| copy != 0)
    }

    fn rewrite(mut self, entry: usize, own: &Reach) -> Result<Vec<u32>> {
        let module = self.module;
        let entry = module.entry_point(entry).raw;
        let keeps_function = |&at: &usize| at != entry.at && module.at(at).word(2) == entry.word(2);
        let shares_function = module.entry_points.iter().any(keeps_function);
        let mut at = HEADER_WORDS;
        while at < module.words.len() {
            let raw = module.at(at);
            at = raw.end();
            match raw.opcode() {
                op::EntryPoint if raw.at == entry.at => {
                    self.push_renamed(raw, [2].into_iter().chain(raw.after_string(3)..raw.words.len()));
                }
                // A mode may only name a function that is still an entry point.
                op::ExecutionMode | op::ExecutionModeId if raw.word(1) == entry.word(2) => match shares_function {
                    true => self.push_with_copy(raw, 1),
                    false => self.push_renamed(raw, [1]),
                },
                op::Variable => self.push_with_copy(raw, 2),
                op::Function => at = self.push_function(raw, own.contains(raw.word(2)))?,
                opcode if is_note(opcode) => self.push_with_copy(raw, 1),
                _ => self.out.extend(raw.words),
            }
        }
        self.out[BOUND_WORD] = self.next_id;
        Ok(self.out)
    }

    fn push_renamed(&mut self, raw: Raw, id_words: impl IntoIterator<Item = usize>) {
        let start = self.out.len();
        self.out.extend(raw.words);
        for index in id_words {
            self.out[start + index] = self.copy_of(raw.word(index)).unwrap_or(raw.word(index));
        }
    }

    fn push_with_copy(&mut self, raw: Raw, id_word: usize) {
        self.out.extend(raw.words);
        if self.copy_of(raw.word(id_word)).is_some() {
            self.push_renamed(raw, [id_word]);
        }
    }

    /// Returns the offset after the function.
    fn push_function(&mut self, header: Raw, is_own: bool) -> Result<usize> {
        let module = self.module;
        let Some(function) = module.function_holding(header.at) else { return Ok(header.end()) };
        let body = module.functions[function].clone();
        let is_copied = self.copy_of(header.word(2)).is_some();
        if is_copied || !is_own {
            self.out.extend(&module.words[body.clone()]);
        }
        let mut id_words = Vec::new();
        for raw in module.instructions(body.clone()).filter(|_| is_own) {
            // A source function has one definition at most.
            if is_copied && module.is_debug_info(raw) && raw.word(4) == debug::DebugFunctionDefinition {
                continue;
            }
            module.for_each_id(raw, |index| id_words.push(index));
            if !module.knows_layout(raw) && id_words.iter().any(|&index| self.copy_of(raw.word(index)).is_some()) {
                let (opcode, at) = (raw.opcode(), raw.at);
                bail!(Unsupported, "unknown opcode {opcode} at word {at} is in code that must be copied to be linked");
            }
            id_words.extend(Some(module.result_word(raw)).filter(|&index| index != 0));
            self.push_renamed(raw, id_words.drain(..));
        }
        Ok(body.end)
    }
}
