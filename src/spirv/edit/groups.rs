//! Replacing decoration groups by the decorations that they stand for.

use crate::error::Result;
use crate::limits;
use crate::spirv::binary::{push, Raw, HEADER_WORDS, MAX_INSTRUCTION_WORDS};
use crate::spirv::generated::op;
use crate::spirv::module::{is_note, Module};

/// The module with each group's decorations put on its targets.
pub(in crate::spirv) fn flatten_groups(module: &Module) -> Result<Vec<u32>> {
    let mut out = module.words[..HEADER_WORDS].to_vec();
    let mut expanded = 0;
    for raw in module.all_instructions() {
        let target_words = match raw.opcode() {
            op::GroupDecorate => 1,
            op::GroupMemberDecorate => 2,
            op::DecorationGroup => continue,
            opcode if is_note(opcode) && module.definition(raw.word(1)).opcode() == op::DecorationGroup => continue,
            _ => {
                out.extend(raw.words);
                continue;
            }
        };
        for target in raw.tail(2).chunks_exact(target_words) {
            for note in module.notes(raw.word(1)) {
                expanded += 4 * note.words.len();
                limits::check("the size in bytes of the groups' decorations", expanded, limits::MODULE_BYTES)?;
                copy_decoration(&mut out, note, target);
            }
        }
    }
    Ok(out)
}

fn copy_decoration(out: &mut Vec<u32>, note: Raw, target: &[u32]) {
    let opcode = match (note.opcode(), target) {
        (op::Decorate | op::DecorateId | op::DecorateString, [_]) => note.opcode(),
        _ if note.words.len() == MAX_INSTRUCTION_WORDS => return,
        (op::Decorate, _) => op::MemberDecorate,
        (op::DecorateString, _) => op::MemberDecorateString,
        _ => return,
    };
    push(out, opcode, target, note.tail(2));
}
