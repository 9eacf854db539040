//! What changed in each stage.

use crate::analysis::flow::Flow;
use crate::analysis::interface::Interface;
use crate::ir::path::root_variable;
use crate::ir::{InstFlags, Location, Mode, Origin, Shader, Stage, Table, Value, VarId, Variable};
use crate::link::boundary::{Costs, LinkStage};
use crate::link::pipeline::cost::Compiled;
use crate::link::pipeline::report::{StageReport, Unused};

/// A stage as it was before linking.
pub(super) struct Original {
    /// Which instructions were in a block.
    placed: Table<Value, bool>,
    cost: Option<u64>,
}

impl Original {
    pub(super) fn of(stage: &LinkStage, costs: &Costs) -> Self {
        let shader = stage.shader();
        let placed = Table::of(shader.code().map(|(_, inst)| inst.block().is_some()));
        Self { placed, cost: stage.flow().map(|flow| estimate(shader, flow, &stage.inputs, &stage.outputs, costs)) }
    }
}

fn estimate(shader: &Shader, flow: &Flow, inputs: &Interface, outputs: &Interface, costs: &Costs) -> u64 {
    let live = flow.live(shader, inputs.ports.len(), &Table::filled(outputs.ports.len(), true));
    Compiled::new(shader, flow, &live).estimate(inputs, outputs, costs)
}

pub(super) fn stage_report(
    shader: &Shader,
    Original { placed: original, cost }: &Original,
    costs: &Costs,
) -> StageReport {
    let (inputs, outputs) = (Interface::new(shader, Mode::Input), Interface::new(shader, Mode::Output));
    let mut is_used = Table::<VarId, bool>::filled(shader.variable_bound(), false);
    for inst in shader.placed().filter(|&inst| !shader.is_annotation(inst)) {
        shader
            .args(inst)
            .iter()
            .filter_map(|&arg| root_variable(shader, arg))
            .for_each(|variable| is_used[variable] = true);
    }
    // Lowering leaves an attribute's variable behind, and reads it by its location.
    let is_lowered = |location| inputs.lowered().any(|port| inputs[port].cell.location == location);
    for (id, _) in shader.variables_of(Mode::Input).filter(|_| inputs.has_lowered()) {
        is_used[id] |= inputs.of(id).iter().any(|port| is_lowered(inputs[port].cell.location));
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
        cost_before: *cost,
        cost_after: Flow::new(shader, &inputs, &outputs).map(|flow| estimate(shader, &flow, &inputs, &outputs, costs)),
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
