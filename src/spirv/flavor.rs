//! Telling OpenGL's SPIR-V from Vulkan's. A module does not say which it is.

use super::binary::Raw;
use super::generated::{built_in, capability, class, decoration, mode, op};
use super::module::{Module, Section};

/// Whether the module has something that Vulkan forbids and OpenGL allows.
pub(super) fn is_opengl(module: &Module) -> bool {
    let has_opengl_origin = |raw: Raw| {
        raw.opcode() == op::ExecutionMode && matches!(raw.word(2), mode::OriginLowerLeft | mode::PixelCenterInteger)
    };
    let is_opengl_variable = |&id: &u32| match module.definition(id).word(3) {
        class::UniformConstant => module.decoration(id, decoration::Location).is_some(),
        class::Input => module.decoration(id, decoration::BuiltIn) == Some(built_in::VertexId),
        _ => false,
    };
    module.has_capability(capability::AtomicStorage)
        || module.instructions(module.section(Section::EntryPoints)).any(has_opengl_origin)
        || module.variables.iter().any(is_opengl_variable)
}
