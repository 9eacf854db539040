//! Removing from a module all that its entry points do not use.

use super::capabilities;
use super::edits::{Body, Edits};
use crate::ir::Stage;
use crate::spirv::binary::Raw;
use crate::spirv::edit::Reach;
use crate::spirv::generated::{built_in, class, decoration, op};
use crate::spirv::module::{is_variable, Module, Section};
use crate::Result;

/// The module's words, in its own byte order. Entry points other than `linked` keep their interfaces.
pub(in crate::spirv) fn strip(module: &Module, linked: &[usize]) -> Result<Vec<u32>> {
    let mut edits = Edits::new(module);
    let mut reach = Reach::of_code(module, 0..module.entry_points.len());
    reach.extend(module.opaque_uses.iter().copied());
    let globals = module.instructions(module.section(Section::Globals));
    reach.extend(globals.filter(|&raw| is_initialized_uniform(raw)).map(|raw| module.result(raw)));
    for index in 0..module.entry_points.len() {
        let entry = module.entry_point(index);
        let mut listed = entry.interface().to_vec();
        if linked.contains(&index) {
            let mut own = Reach::of_code(module, [index]);
            own.extend(module.opaque_uses.iter().copied());
            listed.retain(|&id| own.contains(id) || counts_unused(module, entry.stage(), id));
        }
        reach.extend(listed.iter().copied());
        edits.interfaces.push((entry.raw.at, listed));
    }
    add_named_by_notes(module, &mut reach);
    add_named_by_debug_info(module, &mut reach);

    for raw in module.instructions(module.section(Section::Globals)).filter(|&raw| !always_stays(module, raw)) {
        edits.fates[module.result(raw) as usize].is_removed = !reach.contains(module.result(raw));
    }
    for (body, function) in edits.bodies.iter_mut().zip(&module.functions) {
        if !reach.contains(module.at(function.start).word(2)) {
            *body = Body::Dropped;
        }
    }
    capabilities::drop_unused(&mut edits);
    edits.assemble()
}

/// In OpenGL, one stage's initializer serves the whole program.
fn is_initialized_uniform(raw: Raw) -> bool {
    raw.opcode() == op::Variable && raw.word(3) == class::UniformConstant && raw.word(4) != 0
}

/// Whether an entry point must list a variable even if its code never names it.
fn counts_unused(module: &Module, stage: Option<Stage>, id: u32) -> bool {
    use built_in::*;
    match (module.definition(id).word(3), module.decoration(id, decoration::BuiltIn)) {
        (class::Input, None) => stage != Some(Stage::Vertex),
        // Some others have an effect by being listed, as `SampleId` sets the shading rate.
        (class::Input, Some(number)) => ![
            VertexIndex,
            InstanceIndex,
            VertexId,
            InstanceId,
            BaseVertex,
            BaseInstance,
            DrawIndex,
            ViewIndex,
            DeviceIndex,
            FragCoord,
            FrontFacing,
            BaryCoordKHR,
            BaryCoordNoPerspKHR,
            SubgroupSize,
            SubgroupLocalInvocationId,
        ]
        .contains(&number),
        (class::UniformConstant, _) => is_initialized_uniform(module.definition(id)),
        (class::Uniform | class::PushConstant | class::StorageBuffer, _) => false,
        (class::AtomicCounter | class::Private, _) => false,
        _ => true,
    }
}

/// Whether it is outside functions, and yet no declaration that could be unused.
fn always_stays(module: &Module, raw: Raw) -> bool {
    raw.shape().is_none()
        || module.result(raw) == 0
        || matches!(raw.opcode(), op::ExtInst | op::ExtInstWithForwardRefsKHR)
}

/// Adds what is exported, and what the decorations of all that stays name.
fn add_named_by_notes(module: &Module, reach: &mut Reach) {
    let mut named = Vec::new();
    for note in module.instructions(module.section(Section::Decorations)) {
        match note.opcode() {
            op::Decorate if note.word(2) == decoration::LinkageAttributes => reach.extend([note.word(1)]),
            op::DecorateId | op::MemberDecorateIdEXT => named.push(note),
            _ => {}
        }
    }
    let operands = |note: &Raw| note.tail(if note.opcode() == op::DecorateId { 3 } else { 4 }).to_vec();
    // What they name may have such decorations in turn. After a few rounds, all of them count.
    for is_last in [false, false, false, true] {
        let (reached, waiting): (Vec<_>, _) = named.into_iter().partition(|note| reach.contains(note.word(1)));
        let settled = reached.is_empty();
        reach.extend(reached.iter().chain(if is_last { &waiting[..] } else { &[] }).flat_map(operands));
        named = waiting;
        if settled {
            break;
        }
    }
}

/// Adds the types and constants that debug information needs. It keeps no variable or function alive.
fn add_named_by_debug_info(module: &Module, reach: &mut Reach) {
    let mut named = Vec::new();
    for raw in module.instructions(module.section(Section::Globals).start..module.words.len()) {
        let stays = match module.function_holding(raw.at) {
            Some(index) => {
                module.is_debug_info(raw) && reach.contains(module.at(module.functions[index].start).word(2))
            }
            None => always_stays(module, raw) && raw.opcode() != op::TypeForwardPointer,
        };
        if stays {
            named.extend((module.result_word(raw) == 2).then(|| raw.word(1)));
            module.for_each_id(raw, |index| named.push(raw.word(index)));
        }
    }
    named.retain(|&id| {
        let definition = module.definition(id);
        !is_variable(definition.opcode()) && definition.opcode() != op::Function && !module.is_debug_info(definition)
    });
    reach.extend(named);
}
