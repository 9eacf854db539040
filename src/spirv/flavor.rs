//! Telling OpenGL's SPIR-V from Vulkan's. A module does not say which it is.

use super::binary::HEADER_WORDS;
use super::generated::{built_in, capability, class, decoration, mode, op};
use super::module::{Module, Section};

/// Whether the module has something that Vulkan forbids and OpenGL allows.
pub(super) fn is_opengl(module: &Module) -> bool {
    module.instructions(HEADER_WORDS..module.section(Section::Globals).end).any(|raw| match raw.opcode() {
        op::Capability => raw.word(1) == capability::AtomicStorage,
        op::ExecutionMode => matches!(raw.word(2), mode::OriginLowerLeft | mode::PixelCenterInteger),
        op::Decorate if raw.word(2) == decoration::BuiltIn => raw.word(3) == built_in::VertexId,
        op::Variable if raw.word(3) == class::UniformConstant => {
            module.decoration(raw.word(2), decoration::Location).is_some()
        }
        _ => false,
    })
}
