//! Per-sample shading, which a SPIR-V shader can ask for only by using certain inputs.

use crate::analysis::path::root_variable;
use crate::ir::{Builder, Location, Mode, Op, Scalar, Shader, Stage, SystemValue, VarFlags, Variable};

/// Whether the code uses an input that makes it run once for each sample.
pub(super) fn is_requested(shader: &Shader) -> bool {
    let requests = |variable: &Variable| {
        let block = shader.types.as_struct(shader.types.without_arrays(variable.ty));
        let members = block.into_iter().flat_map(|block| &block.members).map(|member| &member.io);
        matches!(variable.io.location, Location::System(SystemValue::SampleId | SystemValue::SamplePosition))
            || variable.mode == Mode::Input
                && members.chain([&variable.io]).any(|io| io.flags.contains(VarFlags::SAMPLE))
    };
    if shader.stage != Stage::Fragment || !shader.variables().any(|(_, variable)| requests(variable)) {
        return false;
    }
    let reads = shader.placed().filter_map(|value| match shader[value].op {
        Op::CopyMemory => Some(shader.args(value)[1]),
        op => (op == Op::Load || op.is_interpolate_at()).then(|| shader.args(value)[0]),
    });
    reads.filter_map(|pointer| root_variable(shader, pointer)).any(|id| requests(&shader[id]))
}

/// Reads the sample's index, unless something else asks for per-sample shading.
pub(super) fn request(shader: &mut Shader) {
    if is_requested(shader) {
        return;
    }
    let location = Location::System(SystemValue::SampleId);
    let declared = shader.variables().find(|(_, variable)| variable.io.location == location);
    let sample_id = declared.map(|(id, _)| id).unwrap_or_else(|| {
        let mut variable = Variable::new("gl_SampleID", shader.types.scalar(Scalar::I32), Mode::SystemValue);
        variable.io.location = location;
        shader.add_variable(variable)
    });
    let mut builder = Builder::at_start(shader, shader.entry_block());
    let address = builder.address(sample_id);
    builder.load(address);
}
