//! Per-sample shading, which a SPIR-V shader can ask for only by using certain inputs.

use crate::analysis::sampling::reads_sample_variable;
use crate::ir::{Builder, Location, Mode, Scalar, Shader, SystemValue, Variable};

/// Reads the sample's index, unless something else asks for per-sample shading.
pub(super) fn request(shader: &mut Shader) {
    if reads_sample_variable(shader) {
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
