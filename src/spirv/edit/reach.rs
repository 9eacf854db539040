//! The ids that entry points and functions use, directly or not.

use crate::ir::Stage;
use crate::spirv::binary::{Raw, HEADER_WORDS};
use crate::spirv::generated::{decoration, op};
use crate::spirv::module::{is_variable, Module};

/// A set of ids that is closed under use. It may hold too many where an instruction is unknown.
pub(in crate::spirv) struct Reach<'a> {
    module: &'a Module,
    reached: Vec<bool>,
    pending: Vec<u32>,
}

impl<'a> Reach<'a> {
    /// What the entry points with these indices use or list.
    pub(super) fn of_entry_points(module: &'a Module, entries: impl IntoIterator<Item = usize>) -> Self {
        let entries: Vec<_> = entries.into_iter().collect();
        let mut reach = Self::of_code(module, entries.iter().copied());
        reach.extend(entries.into_iter().flat_map(|index| module.entry_point(index).interface()).copied());
        reach
    }

    /// What their code and execution modes use.
    pub(in crate::spirv) fn of_code(module: &'a Module, entries: impl IntoIterator<Item = usize>) -> Self {
        let mut reach = Self { module, reached: vec![false; module.id_count()], pending: Vec::new() };
        let mut has_workgroups = false;
        for entry in entries.into_iter().map(|index| module.entry_point(index)) {
            reach.mark(entry.function());
            has_workgroups |= matches!(entry.stage(), None | Some(Stage::Task | Stage::Mesh | Stage::Compute));
        }
        let is_variable = |id| is_variable(module.definition(id).opcode());
        for raw in module.instructions(HEADER_WORDS..module.functions[0].start) {
            match raw.opcode() {
                op::ExecutionModeId if reach.contains(raw.word(1)) => raw.tail(3).iter().for_each(|&id| reach.mark(id)),
                // A constant that is the workgroup size counts without being named.
                op::Decorate if has_workgroups && raw.word(2) == decoration::BuiltIn && !is_variable(raw.word(1)) => {
                    reach.mark(raw.word(1))
                }
                _ => {}
            }
        }
        reach.extend([]);
        reach
    }

    pub(in crate::spirv) fn contains(&self, id: u32) -> bool {
        self.reached.get(id as usize) == Some(&true)
    }

    /// Adds ids and all that they use.
    pub(in crate::spirv) fn extend(&mut self, ids: impl IntoIterator<Item = u32>) {
        let module = self.module;
        ids.into_iter().for_each(|id| self.mark(id));
        while let Some(id) = self.pending.pop() {
            let definition = module.definition(id);
            match module.function_holding(definition.at).map(|index| module.functions[index].clone()) {
                Some(body) if body.start == definition.at => module.instructions(body).for_each(|raw| self.visit(raw)),
                Some(_) => {}
                None => self.visit(definition),
            }
        }
    }

    fn visit(&mut self, raw: Raw) {
        let module = self.module;
        if module.result_word(raw) == 2 {
            self.mark(raw.word(1));
        }
        // Debug information reaches the whole module's, so only what it names directly counts.
        let is_debug_info = module.is_debug_info(raw);
        module.for_each_id(raw, |index| {
            if !is_debug_info || is_variable(module.definition(raw.word(index)).opcode()) {
                self.mark(raw.word(index));
            }
        });
    }

    fn mark(&mut self, id: u32) {
        if let Some(reached @ false) = self.reached.get_mut(id as usize) {
            *reached = true;
            self.pending.push(id);
        }
    }
}
