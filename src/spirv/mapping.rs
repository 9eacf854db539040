//! What the IR calls SPIR-V's built-ins and qualifiers, for reading and writing alike.

use super::generated::{built_in, decoration};
use crate::ir::{Builtin, SystemValue, VarFlags};

/// The tag of a foreign instruction. Without `at`, it means the same in every module.
pub(super) struct Tag {
    pub opcode: u32,
    /// The number in GLSL.std.450, or 0.
    pub extended: u32,
    /// The offset of an instruction that is tied to its module.
    pub at: u32,
}

impl Tag {
    pub(super) fn pack(self) -> u64 {
        u64::from(self.opcode | self.extended << 16) | u64::from(self.at) << 32
    }

    pub(super) fn unpack(tag: u64) -> Self {
        Self { opcode: tag as u32 & 0xffff, extended: tag as u32 >> 16, at: (tag >> 32) as u32 }
    }
}

/// Decorations without operands that each stand for one flag.
pub(super) const FLAG_DECORATIONS: [(u32, VarFlags); 7] = [
    (decoration::Centroid, VarFlags::CENTROID),
    (decoration::Sample, VarFlags::SAMPLE),
    (decoration::Patch, VarFlags::PATCH),
    (decoration::Invariant, VarFlags::INVARIANT),
    (decoration::PerPrimitiveEXT, VarFlags::PER_PRIMITIVE),
    (decoration::PerViewNV, VarFlags::PER_VIEW),
    (decoration::PerVertexKHR, VarFlags::PER_VERTEX),
];

/// Built-ins that one stage writes for a later stage or for fixed function. The usual meaning comes first.
pub(super) const BUILTINS: [(u32, Builtin); 25] = [
    (built_in::Position, Builtin::Position),
    (built_in::PointSize, Builtin::PointSize),
    (built_in::ClipDistance, Builtin::ClipDistance0),
    (built_in::CullDistance, Builtin::CullDistance0),
    (built_in::PrimitiveId, Builtin::PrimitiveId),
    (built_in::Layer, Builtin::Layer),
    (built_in::ViewportIndex, Builtin::Viewport),
    (built_in::TessLevelOuter, Builtin::TessLevelOuter),
    (built_in::TessLevelInner, Builtin::TessLevelInner),
    (built_in::FragDepth, Builtin::FragDepth),
    (built_in::FragStencilRefEXT, Builtin::FragStencil),
    (built_in::SampleMask, Builtin::SampleMask),
    (built_in::PrimitiveShadingRateKHR, Builtin::Face),
    (built_in::ViewportMaskNV, Builtin::ViewportMask),
    (built_in::CullPrimitiveEXT, Builtin::BoundingBox0),
    (built_in::PrimitiveCountNV, Builtin::TessLevelOuter),
    (built_in::PrimitiveIndicesNV, Builtin::TessLevelInner),
    (built_in::PrimitivePointIndicesEXT, Builtin::TessLevelInner),
    (built_in::PrimitiveLineIndicesEXT, Builtin::TessLevelInner),
    (built_in::PrimitiveTriangleIndicesEXT, Builtin::TessLevelInner),
    (built_in::SecondaryPositionNV, Builtin::Other),
    (built_in::SecondaryViewportMaskNV, Builtin::Other),
    (built_in::PositionPerViewNV, Builtin::Other),
    (built_in::ViewportMaskPerViewNV, Builtin::Other),
    (built_in::LayerPerViewNV, Builtin::Other),
];

/// Built-in inputs that the hardware supplies.
pub(super) const SYSTEM_VALUES: [(u32, SystemValue); 21] = [
    (built_in::VertexIndex, SystemValue::VertexId),
    (built_in::VertexId, SystemValue::VertexId),
    (built_in::InstanceIndex, SystemValue::InstanceId),
    (built_in::InstanceId, SystemValue::InstanceId),
    (built_in::DrawIndex, SystemValue::DrawId),
    (built_in::BaseVertex, SystemValue::BaseVertex),
    (built_in::BaseInstance, SystemValue::BaseInstance),
    (built_in::PrimitiveId, SystemValue::PrimitiveId),
    (built_in::InvocationId, SystemValue::InvocationId),
    (built_in::PatchVertices, SystemValue::PatchVertices),
    (built_in::TessCoord, SystemValue::TessCoord),
    (built_in::FragCoord, SystemValue::FragCoord),
    (built_in::FrontFacing, SystemValue::FrontFace),
    (built_in::PointCoord, SystemValue::PointCoord),
    (built_in::SampleId, SystemValue::SampleId),
    (built_in::SamplePosition, SystemValue::SamplePosition),
    (built_in::SampleMask, SystemValue::SampleMask),
    (built_in::NumWorkgroups, SystemValue::GridSize),
    (built_in::WorkgroupSize, SystemValue::BlockSize),
    (built_in::LocalInvocationId, SystemValue::ThreadId),
    (built_in::WorkgroupId, SystemValue::BlockId),
];

/// What a table pairs with a SPIR-V number.
pub(super) fn meaning<T: Copy>(table: &[(u32, T)], number: u32) -> Option<T> {
    table.iter().find(|entry| entry.0 == number).map(|entry| entry.1)
}

/// The first SPIR-V number that a table pairs with `meaning`.
pub(super) fn number<T: PartialEq>(table: &[(u32, T)], meaning: T) -> Option<u32> {
    table.iter().find(|entry| entry.1 == meaning).map(|entry| entry.0)
}
