//! What a module shows of the API that it is for. It does not say openly whether that is OpenGL or Vulkan.

use super::binary::Raw;
use super::generated::{built_in, capability, class, decoration, mode, op};
use super::module::{Module, Section};

/// Whether its pipeline uses descriptor heaps, where each stage maps bindings to resources in its own way.
pub(super) fn uses_descriptor_heap(module: &Module) -> bool {
    module.has_capability(capability::DescriptorHeapEXT) || module.has_extension("SPV_EXT_descriptor_heap")
}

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
