//! The components that a vertex format lacks.

use crate::analysis::interface::{Port, PortId};
use crate::ir::number::Float;
use crate::ir::{Location, Mode, ShaderFlags, Table, VarFlags};
use crate::link::boundary::{replace_reads, LinkStage, Substitute};
use crate::link::pipeline::draw_state::PipelineState;

const ALPHA: u8 = 3;

/// Replaces the reads of missing components by their constants.
pub(super) fn fold_missing(vertex: &mut LinkStage, state: &PipelineState) {
    if state.vertex_formats.is_empty() {
        return;
    }
    let is_storage_only = vertex.shader().info.flags.contains(ShaderFlags::STORAGE_ONLY_16_BIT);
    let constant = |(id, port): (PortId, &Port)| {
        let format = state.vertex_formats.iter().rfind(|own| port.cell.location == Location::Generic(own.location))?;
        // A 64-bit attribute has no defaults.
        let has_default = port.scalar.bits == 32 || port.scalar.bits == 16 && !is_storage_only;
        let is_missing = !format.components.has(port.cell.component) && !port.io.flags.contains(VarFlags::FOREIGN);
        (has_default && is_missing && vertex.accesses(Mode::Input).usage[id].read).then_some(())?;
        Some(Substitute::Constant(match port.cell.component {
            ALPHA if port.scalar.is_float() => Float::nearest(1, port.scalar.bits).bits,
            component => (component == ALPHA).into(),
        }))
    };
    let substitutes = Table::of(vertex.inputs.ports.iter().map(constant));
    if substitutes.items().iter().any(Option::is_some) {
        replace_reads(&mut vertex.edit(Mode::Input), &substitutes);
    }
}
