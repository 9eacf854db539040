//! What makes a fragment shader run once for each sample.

use crate::ir::path::root_variable;
use crate::ir::{Inst, Location, Mode, Op, Sampling, Shader, Stage, SystemValue, VarFlags, Variable};

/// Whether it declares a `sample` input, interpolates at its sample, or reads which sample that is.
pub(crate) fn asks_for_samples(shader: &Shader) -> bool {
    let mut lowered = shader.picked(|inst| matches!(inst.op, Op::Barycentric | Op::LoadSystem));
    let lowered_asks = |(value, inst): (_, &Inst)| match (inst.op, shader.literals(value)) {
        (Op::Barycentric, literals) => literals[1] == Sampling::Sample as u64,
        (_, literals) => SystemValue::from_number(literals[0]).is_some_and(sets_rate),
    };
    shader.stage == Stage::Fragment
        && (shader.variables_of(Mode::Input).any(|(_, input)| is_sample_input(shader, input))
            || reads_sample_variable(shader)
            || lowered.any(lowered_asks))
}

/// Whether the code reads a `sample` input, or a variable that says which sample is shaded.
pub(crate) fn reads_sample_variable(shader: &Shader) -> bool {
    let asks = |variable: &Variable| {
        matches!(variable.io.location, Location::System(value) if sets_rate(value)) || is_sample_input(shader, variable)
    };
    let mut readable = shader.variables_of(Mode::Input).chain(shader.variables_of(Mode::SystemValue));
    if shader.stage != Stage::Fragment || !readable.any(|(_, variable)| asks(variable)) {
        return false;
    }
    let reads = shader.placed().filter_map(|value| match shader[value].op {
        Op::CopyMemory => Some(shader.args(value)[1]),
        op => (op == Op::Load || op.is_interpolate_at()).then(|| shader.args(value)[0]),
    });
    reads.filter_map(|pointer| root_variable(shader, pointer)).any(|id| asks(&shader[id]))
}

/// Whether reading this value makes the shader run once for each sample.
pub(crate) fn sets_rate(value: SystemValue) -> bool {
    matches!(value, SystemValue::SampleId | SystemValue::SamplePosition)
}

fn is_sample_input(shader: &Shader, variable: &Variable) -> bool {
    let block = shader.types.struct_under_arrays(variable.ty);
    let members = block.map_or(&[][..], |block| &block.members).iter().map(|member| &member.io);
    variable.mode == Mode::Input && members.chain([&variable.io]).any(|io| io.flags.contains(VarFlags::SAMPLE))
}
