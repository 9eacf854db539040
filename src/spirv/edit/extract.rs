//! Cutting a module down to one of its entry points.

use super::reach::Reach;
use crate::error::Result;
use crate::spirv::binary::{Raw, HEADER_WORDS};
use crate::spirv::generated::op;
use crate::spirv::module::{is_note, is_variable, Module, Section};

/// Removes the other entry points, with all that this one does not use. Its index is then 0.
pub(in crate::spirv) fn extract(module: &mut Module, entry: usize) -> Result<()> {
    if module.entry_points.len() == 1 {
        return Ok(());
    }
    let (own, entry) = (needed(module, entry), module.entry_point(entry));
    let is_gone = |id: u32| {
        let definition = module.definition(id);
        match module.function_holding(definition.at) {
            Some(function) => !own.contains(module.words[module.functions[function].start + 2]),
            None => is_declaration(module, definition) && !own.contains(id),
        }
    };
    let stays = |raw: &Raw| match (raw.opcode(), module.function_holding(raw.at)) {
        (_, Some(function)) => own.contains(module.words[module.functions[function].start + 2]),
        (op::EntryPoint, _) => raw.at == entry.raw.at,
        (op::ExecutionMode | op::ExecutionModeId, _) => raw.word(1) == entry.function(),
        (opcode, _) if is_note(opcode) => !is_gone(raw.word(1)),
        _ => !is_declaration(module, *raw) || own.contains(module.result(*raw)),
    };
    let mut words = module.words[..HEADER_WORDS].to_vec();
    module.all_instructions().filter(stays).for_each(|raw| words.extend(raw.words));
    module.replace(words).map(drop)
}

/// Whether it is a type, a constant or a global variable, which can go if nothing names it.
fn is_declaration(module: &Module, raw: Raw) -> bool {
    module.section(Section::Globals).contains(&raw.at)
        && !matches!(raw.opcode(), op::ExtInst | op::ExtInstWithForwardRefsKHR)
        && module.knows_layout(raw)
        && module.result_word(raw) != 0
}

/// What the entry point uses, and what is named by instructions that stay in any case.
fn needed(module: &Module, entry: usize) -> Reach<'_> {
    let mut reach = Reach::of_entry_points(module, [entry]);
    let (mut named, globals) = (module.opaque_uses.clone(), module.section(Section::Globals));
    for raw in module.all_instructions() {
        let is_outside = module.function_holding(raw.at).is_none();
        let mut name = |id: u32| {
            let definition = module.definition(id);
            if is_outside || globals.contains(&definition.at) && !is_variable(definition.opcode()) {
                named.push(id);
            }
        };
        match raw.opcode() {
            op::DecorateId => raw.tail(3).iter().copied().for_each(name),
            op::MemberDecorateIdEXT => raw.tail(4).iter().copied().for_each(name),
            _ if raw.at < globals.start || is_declaration(module, raw) => {}
            _ if is_outside || module.is_debug_info(raw) => raw.tail(1).iter().for_each(|&word| name(word)),
            _ => {}
        }
    }
    reach.extend(named);
    reach
}
