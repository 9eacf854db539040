//! What makes a fragment shader run once for each sample.

use super::path::root_variable;
use crate::ir::{Inst, Location, Mode, Op, Sampling, Shader, Stage, SystemValue, Value, VarFlags, Variable};

/// Whether it declares a `sample` input, interpolates at its sample, or reads which sample that is.
pub(crate) fn asks_for_samples(shader: &Shader) -> bool {
    let is_sample_input = |(_, input): (_, &Variable)| {
        let block = shader.types.as_struct(shader.types.without_arrays(input.ty));
        let mut qualifiers = block.iter().flat_map(|block| &block.members).map(|member| &member.io).chain([&input.io]);
        qualifiers.any(|io| io.flags.contains(VarFlags::SAMPLE))
    };
    let sets_rate = |value: SystemValue| matches!(value, SystemValue::SampleId | SystemValue::SamplePosition);
    let is_rate_variable =
        |variable: &Variable| matches!(variable.io.location, Location::System(value) if sets_rate(value));
    let has_rate_variable = || shader.variables().any(|(_, variable)| is_rate_variable(variable));
    let loads_count = shader.stage == Stage::Fragment && has_rate_variable();
    let may_ask =
        |inst: &Inst| matches!(inst.op, Op::Barycentric | Op::LoadSystem) || (loads_count && inst.op == Op::Load);
    let asks = |inst: Value| match shader[inst].op {
        Op::Barycentric => shader.literals(inst)[1] == Sampling::Sample as u64,
        Op::LoadSystem => SystemValue::from_number(shader.literals(inst)[0]).is_some_and(sets_rate),
        Op::Load => root_variable(shader, shader.args(inst)[0]).is_some_and(|id| is_rate_variable(&shader[id])),
        _ => false,
    };
    shader.stage == Stage::Fragment
        && (shader.variables_of(Mode::Input).any(is_sample_input)
            || shader.picked(may_ask).any(|(value, _)| asks(value)))
}
