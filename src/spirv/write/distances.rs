//! The capabilities of clip and cull distances that have gone.

use super::Writer;
use crate::analysis::accesses::accesses_builtins;
use crate::ir::{Builtin, Location, Mode};
use crate::spirv::generated::capability;

impl Writer<'_, '_> {
    /// A block of built-ins keeps its members, and to some drivers only the capability says whether those count.
    pub(super) fn drop_distance_capabilities(&mut self) {
        let (shader, before) = (&*self.shader, self.source.distances);
        for (capability, builtins, is_gone) in [
            (capability::ClipDistance, Builtin::CLIP, shader.info.clip_distances < before.clip),
            (capability::CullDistance, Builtin::CULL, shader.info.cull_distances < before.cull),
        ] {
            let is_declared = || shader.variables().any(|(_, own)| own.io.location == Location::Builtin(builtins[0]));
            let is_read = || accesses_builtins(shader, Mode::Input, builtins);
            if is_gone && self.module.is_one_shader() && !is_declared() && !is_read() {
                self.edits.dropped_capabilities.push(capability);
            }
        }
    }
}
