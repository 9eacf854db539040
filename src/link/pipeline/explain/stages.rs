//! What changed in each stage.

use crate::ir::path::root_variable;
use crate::ir::{InstFlags, Location, Mode, Origin, Shader, Stage, Table, Value, VarId, Variable};
use crate::link::pipeline::report::{StageReport, Unused};

pub(super) fn stage_report(shader: &Shader, original: &Table<Value, bool>) -> StageReport {
    let mut is_used = Table::<VarId, bool>::filled(shader.variable_bound(), false);
    for inst in shader.placed().filter(|&inst| !shader.is_annotation(inst)) {
        shader
            .args(inst)
            .iter()
            .filter_map(|&arg| root_variable(shader, arg))
            .for_each(|variable| is_used[variable] = true);
    }
    let unused = |is_picked: &dyn Fn(&Variable) -> bool| {
        let variables = shader.variables().filter(|&(id, variable)| !is_used[id] && is_picked(variable));
        variables.map(|(_, variable)| unused(shader, variable)).collect()
    };
    // An instruction that a pass rebuilt under a new handle counts as neither added nor removed.
    let is_old = |inst: Value| {
        original.get(inst).is_some_and(|&placed| placed)
            || shader[inst].origin != Origin::NEW && !shader[inst].flags.contains(InstFlags::COPIED)
    };
    let (before, kept) =
        (original.iter().filter(|(_, &placed)| placed).count(), shader.placed().filter(|&inst| is_old(inst)).count());
    StageReport {
        stage: shader.stage,
        instructions_added: (shader.placed().count() - kept) as u32,
        instructions_removed: before.saturating_sub(kept) as u32,
        unused_attributes: unused(&|variable| shader.stage == Stage::Vertex && variable.mode == Mode::Input),
        unused_resources: unused(&|variable| {
            matches!(variable.mode, Mode::Uniform | Mode::UniformBuffer | Mode::PushConstant | Mode::StorageBuffer)
        }),
    }
}

fn unused(shader: &Shader, variable: &Variable) -> Unused {
    let block = shader.types.struct_under_arrays(variable.ty).filter(|_| variable.name.is_empty());
    Unused {
        name: block.map_or(&variable.name, |block| &block.name).clone(),
        location: match variable.io.location {
            Location::Generic(location) => Some(location),
            _ => None,
        },
        descriptor: variable.binding.map(|binding| (variable.set, binding)),
    }
}
