//! What the IR calls SPIR-V's operations, built-ins and qualifiers, for reading and writing alike.

use super::generated::{built_in, decoration, op};
use crate::ir::{Builtin, Op, ScalarKind, SystemValue, VarFlags};

/// An opcode with the kinds of scalar that it takes and gives. `Int` allows either signedness.
#[derive(Clone, Copy)]
pub(super) struct Signature {
    pub opcode: u32,
    pub operands: ScalarKind,
    pub result: ScalarKind,
}

macro_rules! componentwise {
    ($($op:ident = $opcode:ident($operands:ident) -> $result:ident $(| $logical:ident)?;)*) => {
        /// The componentwise operation that an opcode stands for.
        #[inline]
        pub(super) fn componentwise_op(opcode: u32) -> Option<Op> {
            #[allow(unreachable_patterns, reason = "one logical opcode serves two operations")]
            match opcode {
                $(op::$opcode $(| op::$logical)? => Some(Op::$op),)*
                _ => None,
            }
        }

        /// The opcode for a componentwise operation on numbers or on booleans.
        pub(super) fn signature(operation: Op, on_booleans: bool) -> Option<Signature> {
            use ScalarKind::*;
            match operation {
                $($(Op::$op if on_booleans => Some(Signature { opcode: op::$logical, operands: Bool, result: Bool }),)?)*
                $(Op::$op => Some(Signature { opcode: op::$opcode, operands: $operands, result: $result }),)*
                _ => None,
            }
        }
    };
}

componentwise! {
    FNeg = FNegate(Float) -> Float;
    FAdd = FAdd(Float) -> Float;
    FSub = FSub(Float) -> Float;
    FMul = FMul(Float) -> Float;
    FDiv = FDiv(Float) -> Float;
    INeg = SNegate(Int) -> Int;
    IAdd = IAdd(Int) -> Int;
    ISub = ISub(Int) -> Int;
    IMul = IMul(Int) -> Int;
    SDiv = SDiv(Int) -> Int;
    UDiv = UDiv(Uint) -> Uint;
    SMod = SMod(Int) -> Int;
    UMod = UMod(Uint) -> Uint;
    Shl = ShiftLeftLogical(Int) -> Int;
    SShr = ShiftRightArithmetic(Int) -> Int;
    UShr = ShiftRightLogical(Int) -> Int;
    IEq = IEqual(Int) -> Bool | LogicalEqual;
    INe = INotEqual(Int) -> Bool | LogicalNotEqual;
    And = BitwiseAnd(Int) -> Int | LogicalAnd;
    Or = BitwiseOr(Int) -> Int | LogicalOr;
    Xor = BitwiseXor(Int) -> Int | LogicalNotEqual;
    Not = Not(Int) -> Int | LogicalNot;
    SLt = SLessThan(Int) -> Bool;
    SLe = SLessThanEqual(Int) -> Bool;
    SGt = SGreaterThan(Int) -> Bool;
    SGe = SGreaterThanEqual(Int) -> Bool;
    ULt = ULessThan(Int) -> Bool;
    ULe = ULessThanEqual(Int) -> Bool;
    UGt = UGreaterThan(Int) -> Bool;
    UGe = UGreaterThanEqual(Int) -> Bool;
    FEq = FOrdEqual(Float) -> Bool;
    FNe = FUnordNotEqual(Float) -> Bool;
    FLt = FOrdLessThan(Float) -> Bool;
    FLe = FOrdLessThanEqual(Float) -> Bool;
    FGt = FOrdGreaterThan(Float) -> Bool;
    FGe = FOrdGreaterThanEqual(Float) -> Bool;
    FToF = FConvert(Float) -> Float;
    SToS = SConvert(Int) -> Int;
    UToU = UConvert(Int) -> Uint;
    SToF = ConvertSToF(Int) -> Float;
    UToF = ConvertUToF(Int) -> Float;
    FToS = ConvertFToS(Float) -> Int;
    FToU = ConvertFToU(Float) -> Uint;
}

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
