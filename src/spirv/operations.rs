//! What each SPIR-V and GLSL.std.450 operation is. One that has no row is unknown, and is kept.

use super::generated::{glsl, op};
use crate::ir::{Effects, Op, ScalarKind};

/// One row of the table.
#[derive(Clone, Copy)]
pub(super) struct Operation {
    /// The IR's own operation for it.
    pub op: Option<Op>,
    /// Its effects as a foreign instruction: if the IR has no operation for it, or none for its types.
    pub effects: Effects,
}

/// An opcode with the kinds of scalar that it takes and gives. `Int` allows either signedness.
#[derive(Clone, Copy)]
pub(super) struct Signature {
    pub opcode: u32,
    pub operands: ScalarKind,
    pub result: ScalarKind,
}

const UNKNOWN: Effects = Effects::EMPTY;
/// Pure, though some operands make its behaviour undefined.
const PARTIAL: Effects = Effects::KNOWN;
/// Pure. Some operands may give an undefined result, but none gives undefined behaviour.
const TOTAL: Effects = PARTIAL.union(Effects::SPECULATABLE);
const BY_FIRST: Effects = Effects::UNDEFINED_BY_FIRST;
const BY_OTHERS: Effects = Effects::UNDEFINED_BY_OTHERS;
const EACH: Effects = Effects::COMPONENTWISE;
const SMOOTH: Effects = Effects::CONTINUOUS;
const STEEP: Effects = SMOOTH.union(Effects::STEEP);
const POWER: Effects = STEEP.union(Effects::EXPONENTIAL);
const CANCELS: Effects = Effects::CANCELS;
const WRAPS: Effects = Effects::WRAPS;
const UNIT: Effects = Effects::UNIT_RANGE;
const SEES_NAN: Effects = Effects::SEES_NON_FINITE;
const COSTLY: Effects = Effects::EXPENSIVE;
const FREE: Effects = Effects::MODIFIER;
/// It needs a capability, or types that only its module has.
const BOUND: Effects = Effects::KNOWN.union(Effects::STAGE_BOUND);
const READS: Effects = BOUND.union(Effects::READS_MEMORY);
const WRITES: Effects = BOUND.union(Effects::WRITES_MEMORY);
const LOCAL: Effects = Effects::LOCAL_MEMORY;
const ATOMIC: Effects = READS.union(Effects::ATOMIC).union(BY_FIRST);
const KEPT: Effects = BOUND.union(Effects::SIDE_EFFECT);
const DISCARD: Effects = Effects::DISCARD;
const COLLECTIVE: Effects = BOUND.union(Effects::CROSS_INVOCATION);
const DERIVATIVE: Effects = COLLECTIVE.union(Effects::DERIVATIVE);
/// The first operand of these is a descriptor, which need be valid only where it is used.
const TEXTURE: Effects = READS.union(Effects::TEXTURE).union(COSTLY).union(BY_FIRST);
const IMAGE: Effects = Effects::IMAGE.union(BY_FIRST).union(BY_OTHERS);

macro_rules! table {
    (
        fn $name:ident($set:ident);
        $(componentwise { $($opcode:ident($operands:ident) -> $result:ident = $op:ident, $($fallback:ident)|+;)* })?
        native { $($($native:ident)|+ = $native_op:ident, $($native_fallback:ident)|+;)* }
        foreign { $($($foreign:ident)|+ => $($effects:ident)|+;)* }
    ) => {
        #[deny(unreachable_patterns)]
        const fn $name(number: u32) -> Operation {
            let (op, effects) = match number {
                $($($set::$opcode => (Some(Op::$op), const { BOUND$(.union($fallback))+ }),)*)?
                $($($set::$native)|+ => (Some(Op::$native_op), const { UNKNOWN$(.union($native_fallback))+ }),)*
                $($($set::$foreign)|+ => (None, const { UNKNOWN$(.union($effects))+ }),)*
                _ => (None, UNKNOWN),
            };
            Operation { op, effects }
        }

        $(
            /// The opcode for a componentwise operation on numbers or on booleans.
            pub(super) fn signature(operation: Op, on_booleans: bool) -> Option<Signature> {
                use ScalarKind::*;
                match operation {
                    Op::Xor if on_booleans => signature(Op::INe, true),
                    $(Op::$op if on_booleans == ($operands == Bool) => {
                        Some(Signature { opcode: $set::$opcode, operands: $operands, result: $result })
                    })*
                    _ => None,
                }
            }
        )?
    };
}

table! {
    fn core(op);
    componentwise {
        FNegate(Float) -> Float = FNeg, TOTAL | SMOOTH;
        FAdd(Float) -> Float = FAdd, TOTAL | SMOOTH;
        FSub(Float) -> Float = FSub, TOTAL | SMOOTH;
        FMul(Float) -> Float = FMul, TOTAL | SMOOTH;
        FDiv(Float) -> Float = FDiv, TOTAL | STEEP | COSTLY;
        SNegate(Int) -> Int = INeg, TOTAL;
        IAdd(Int) -> Int = IAdd, TOTAL;
        ISub(Int) -> Int = ISub, TOTAL;
        IMul(Int) -> Int = IMul, TOTAL;
        SDiv(Int) -> Int = SDiv, BY_FIRST | BY_OTHERS | COSTLY;
        UDiv(Uint) -> Uint = UDiv, BY_OTHERS | COSTLY;
        SMod(Int) -> Int = SMod, BY_FIRST | BY_OTHERS | COSTLY;
        UMod(Uint) -> Uint = UMod, BY_OTHERS | COSTLY;
        ShiftLeftLogical(Int) -> Int = Shl, TOTAL;
        ShiftRightArithmetic(Int) -> Int = SShr, TOTAL;
        ShiftRightLogical(Int) -> Int = UShr, TOTAL;
        BitwiseAnd(Int) -> Int = And, TOTAL;
        BitwiseOr(Int) -> Int = Or, TOTAL;
        BitwiseXor(Int) -> Int = Xor, TOTAL;
        Not(Int) -> Int = Not, TOTAL;
        LogicalAnd(Bool) -> Bool = And, TOTAL;
        LogicalOr(Bool) -> Bool = Or, TOTAL;
        LogicalNot(Bool) -> Bool = Not, TOTAL;
        LogicalEqual(Bool) -> Bool = IEq, TOTAL;
        LogicalNotEqual(Bool) -> Bool = INe, TOTAL;
        IEqual(Int) -> Bool = IEq, TOTAL;
        INotEqual(Int) -> Bool = INe, TOTAL;
        SLessThan(Int) -> Bool = SLt, TOTAL;
        SLessThanEqual(Int) -> Bool = SLe, TOTAL;
        SGreaterThan(Int) -> Bool = SGt, TOTAL;
        SGreaterThanEqual(Int) -> Bool = SGe, TOTAL;
        ULessThan(Int) -> Bool = ULt, TOTAL;
        ULessThanEqual(Int) -> Bool = ULe, TOTAL;
        UGreaterThan(Int) -> Bool = UGt, TOTAL;
        UGreaterThanEqual(Int) -> Bool = UGe, TOTAL;
        FOrdEqual(Float) -> Bool = FEq, TOTAL | SEES_NAN;
        FUnordNotEqual(Float) -> Bool = FNe, TOTAL | SEES_NAN;
        FOrdLessThan(Float) -> Bool = FLt, TOTAL | SEES_NAN;
        FOrdLessThanEqual(Float) -> Bool = FLe, TOTAL | SEES_NAN;
        FOrdGreaterThan(Float) -> Bool = FGt, TOTAL | SEES_NAN;
        FOrdGreaterThanEqual(Float) -> Bool = FGe, TOTAL | SEES_NAN;
        FConvert(Float) -> Float = FToF, TOTAL | SMOOTH;
        SConvert(Int) -> Int = SToS, TOTAL;
        UConvert(Int) -> Uint = UToU, TOTAL;
        ConvertSToF(Int) -> Float = SToF, TOTAL | SMOOTH;
        ConvertUToF(Int) -> Float = UToF, TOTAL | SMOOTH;
        ConvertFToS(Float) -> Int = FToS, BY_FIRST;
        ConvertFToU(Float) -> Uint = FToU, BY_FIRST;
    }
    native {
        Undef = Undef, TOTAL | BOUND;
        CopyObject = Copy, TOTAL | BOUND | SMOOTH;
        CompositeConstruct | CompositeConstructReplicateEXT = Construct, TOTAL | BOUND | SMOOTH;
        CompositeExtract = Extract, TOTAL | BOUND | SMOOTH;
        CompositeInsert = Insert, TOTAL | BOUND | SMOOTH;
        VectorShuffle = Shuffle, TOTAL | BOUND | SMOOTH;
        Select = Select, TOTAL | BOUND | SMOOTH;
        Bitcast = Bitcast, TOTAL | SEES_NAN;
        VectorTimesScalar | MatrixTimesScalar = FMul, TOTAL | BOUND | SMOOTH;
        VectorTimesMatrix | MatrixTimesVector | MatrixTimesMatrix = MatMul, TOTAL | BOUND | SMOOTH;
        Dot = Dot, TOTAL | BOUND | SMOOTH;
        Transpose = Transpose, TOTAL | BOUND | SMOOTH;

        AccessChain | InBoundsAccessChain = Access, BOUND | BY_FIRST | BY_OTHERS;
        Load = Load, READS | BY_FIRST;
        Store = Store, WRITES | BY_FIRST;
        CopyMemory = CopyMemory, READS | WRITES | BY_FIRST | BY_OTHERS;

        EmitVertex | EmitStreamVertex = EmitVertex, UNKNOWN;
        EndPrimitive | EndStreamPrimitive = EndPrimitive, UNKNOWN;
        FunctionCall = Call, UNKNOWN;
        Branch = Jump, UNKNOWN;
        BranchConditional = Branch, UNKNOWN;
        Switch = Switch, UNKNOWN;
        Return | ReturnValue = Return, UNKNOWN;
        Kill | TerminateInvocation = Kill, UNKNOWN;
        AbortKHR | EmitMeshTasksEXT | IgnoreIntersectionKHR | TerminateRayKHR = Halt, UNKNOWN;
        Unreachable = Unreachable, UNKNOWN;
    }
    foreign {
        SRem => PARTIAL | EACH | BY_FIRST | BY_OTHERS | COSTLY;
        FRem | FMod => TOTAL | EACH | WRAPS | COSTLY;
        QuantizeToF16 | BitReverse | BitCount => TOTAL | EACH;
        IsNan | IsInf => TOTAL | EACH | SEES_NAN;
        FUnordEqual | FOrdNotEqual | FUnordLessThan | FUnordGreaterThan | FUnordLessThanEqual
            | FUnordGreaterThanEqual => TOTAL | EACH | SEES_NAN;
        Any | All | BitFieldInsert | BitFieldSExtract | BitFieldUExtract => TOTAL;
        OuterProduct => TOTAL | SMOOTH;
        VectorExtractDynamic | VectorInsertDynamic => PARTIAL | SMOOTH | BY_OTHERS;

        IAddCarry | ISubBorrow | UMulExtended | SMulExtended => TOTAL | BOUND;
        SDot | UDot | SUDot | SDotAccSat | UDotAccSat | SUDotAccSat => TOTAL | BOUND;
        FmaKHR | FDot2MixAcc32VALVE | FDot2MixAcc16VALVE | FDot4MixAcc32VALVE => TOTAL | BOUND | SMOOTH;
        CopyLogical | FreezeKHR => TOTAL | BOUND | SMOOTH;
        PoisonKHR | ExpectKHR | ImageSparseTexelsResident => TOTAL | BOUND;

        ConvertPtrToU | PtrEqual | PtrNotEqual => TOTAL | BOUND;
        ConvertUToPtr | PtrDiff | PtrAccessChain | InBoundsPtrAccessChain => BOUND | BY_FIRST | BY_OTHERS;
        UntypedAccessChainKHR | UntypedInBoundsAccessChainKHR | UntypedPtrAccessChainKHR
            | UntypedInBoundsPtrAccessChainKHR => BOUND | BY_FIRST | BY_OTHERS;
        ArrayLength | UntypedArrayLengthKHR => READS | BY_FIRST;
        ImageTexelPointer => READS | BY_FIRST | BY_OTHERS;
        CopyMemorySized => READS | WRITES | BY_FIRST | BY_OTHERS;
        AtomicLoad => ATOMIC | KEPT;
        AtomicStore | AtomicExchange | AtomicCompareExchange | AtomicCompareExchangeWeak | AtomicIIncrement
            | AtomicIDecrement | AtomicIAdd | AtomicISub | AtomicSMin | AtomicUMin | AtomicSMax | AtomicUMax
            | AtomicAnd | AtomicOr | AtomicXor | AtomicFMinEXT | AtomicFMaxEXT | AtomicFAddEXT => ATOMIC | WRITES;

        SampledImage | Image => BOUND | BY_FIRST | BY_OTHERS;
        ImageRead | ImageSparseRead => READS | IMAGE;
        ImageWrite => WRITES | IMAGE;
        ImageSampleExplicitLod => TEXTURE | SMOOTH;
        ImageSampleImplicitLod => TEXTURE | SMOOTH | DERIVATIVE;
        ImageSampleProjExplicitLod => TEXTURE | STEEP;
        ImageSampleProjImplicitLod => TEXTURE | STEEP | DERIVATIVE;
        // A comparison or a residency code jumps, whatever the filter.
        ImageSampleDrefExplicitLod | ImageSampleProjDrefExplicitLod | ImageSparseSampleExplicitLod
            | ImageSparseSampleDrefExplicitLod | ImageSparseSampleProjExplicitLod
            | ImageSparseSampleProjDrefExplicitLod | ImageDrefGather | ImageSparseDrefGather => TEXTURE;
        ImageSampleDrefImplicitLod | ImageSampleProjDrefImplicitLod | ImageSparseSampleImplicitLod
            | ImageSparseSampleDrefImplicitLod | ImageSparseSampleProjImplicitLod
            | ImageSparseSampleProjDrefImplicitLod | ImageQueryLod => TEXTURE | DERIVATIVE;
        ImageFetch | ImageSparseFetch | ImageGather | ImageSparseGather | FragmentMaskFetchAMD
            | FragmentFetchAMD => TEXTURE | BY_OTHERS;
        ImageQuerySizeLod | ImageQuerySize | ImageQueryLevels | ImageQuerySamples => TEXTURE;
        ColorAttachmentReadEXT | DepthAttachmentReadEXT | StencilAttachmentReadEXT => READS | BY_FIRST | BY_OTHERS;
        IsHelperInvocationEXT => READS;

        DPdx | DPdy | Fwidth | DPdxFine | DPdyFine | FwidthFine | DPdxCoarse | DPdyCoarse
            | FwidthCoarse => DERIVATIVE | SMOOTH;
        GroupAll | GroupAny | GroupIAdd | GroupFAdd | GroupFMin | GroupUMin | GroupSMin | GroupFMax | GroupUMax
            | GroupSMax | GroupIAddNonUniformAMD | GroupFAddNonUniformAMD | GroupFMinNonUniformAMD
            | GroupUMinNonUniformAMD | GroupSMinNonUniformAMD | GroupFMaxNonUniformAMD | GroupUMaxNonUniformAMD
            | GroupSMaxNonUniformAMD | SubgroupBallotKHR | SubgroupFirstInvocationKHR | SubgroupAllKHR
            | SubgroupAnyKHR | SubgroupAllEqualKHR | GroupNonUniformElect | GroupNonUniformAll | GroupNonUniformAny
            | GroupNonUniformAllEqual | GroupNonUniformBroadcastFirst | GroupNonUniformBallot
            | GroupNonUniformBallotBitExtract | GroupNonUniformBallotBitCount | GroupNonUniformBallotFindLSB
            | GroupNonUniformBallotFindMSB | GroupNonUniformShuffle | GroupNonUniformShuffleXor
            | GroupNonUniformShuffleUp | GroupNonUniformShuffleDown | GroupNonUniformQuadSwap
            | GroupNonUniformQuadAllKHR | GroupNonUniformQuadAnyKHR | GroupNonUniformPartitionEXT => COLLECTIVE;
        // These take a cluster size, or a value that must be the same in all invocations.
        GroupBroadcast | SubgroupReadInvocationKHR | GroupNonUniformBroadcast | GroupNonUniformQuadBroadcast
            | GroupNonUniformInverseBallot | GroupNonUniformRotateKHR | GroupNonUniformIAdd | GroupNonUniformFAdd
            | GroupNonUniformIMul | GroupNonUniformFMul | GroupNonUniformSMin | GroupNonUniformUMin
            | GroupNonUniformFMin | GroupNonUniformSMax | GroupNonUniformUMax | GroupNonUniformFMax
            | GroupNonUniformBitwiseAnd | GroupNonUniformBitwiseOr | GroupNonUniformBitwiseXor
            | GroupNonUniformLogicalAnd | GroupNonUniformLogicalOr
            | GroupNonUniformLogicalXor => COLLECTIVE | BY_OTHERS;

        ControlBarrier | MemoryBarrier | BeginInvocationInterlockEXT | EndInvocationInterlockEXT => KEPT | COLLECTIVE;
        SetMeshOutputsEXT => KEPT | COLLECTIVE | BY_FIRST | BY_OTHERS;
        AssumeTrueKHR => KEPT | BY_FIRST;
        ReadClockKHR => KEPT;
        DemoteToHelperInvocation => KEPT | DISCARD;
    }
}

table! {
    fn extended(glsl);
    native {
        Fma = Fma, TOTAL | BOUND | SMOOTH;
        FMix = Mix, TOTAL | BOUND | SMOOTH;
        InterpolateAtCentroid = InterpolateAtCentroid, READS;
        InterpolateAtSample = InterpolateAtSample, READS;
        InterpolateAtOffset = InterpolateAtOffset, READS;
    }
    foreign {
        Round | RoundEven | Trunc | Floor | Ceil | SSign | FindILsb | FindSMsb | FindUMsb => TOTAL | EACH;
        FSign | Step => TOTAL | EACH | UNIT;
        SmoothStep => TOTAL | EACH | UNIT | COSTLY;
        Fract => TOTAL | EACH | UNIT | WRAPS;
        FAbs => TOTAL | EACH | SMOOTH | FREE;
        SAbs | FMin | UMin | SMin | FMax | UMax | SMax | FClamp | UClamp | SClamp | Radians
            | Degrees => TOTAL | EACH | SMOOTH;
        NMin | NMax | NClamp => TOTAL | EACH | SMOOTH | SEES_NAN;
        Ldexp => TOTAL | EACH | POWER;
        Sinh | Cosh | Pow | Exp | Exp2 => TOTAL | EACH | POWER | COSTLY;
        Tanh => TOTAL | EACH | POWER | UNIT | COSTLY;
        Sin | Cos => TOTAL | EACH | SMOOTH | UNIT | COSTLY;
        Asinh => TOTAL | EACH | SMOOTH | COSTLY;
        Tan | Asin | Acos | Atan | Acosh | Atanh | Log | Log2 | Sqrt | InverseSqrt => TOTAL | EACH | STEEP | COSTLY;
        Atan2 => TOTAL | EACH | COSTLY;
        Length | Reflect => TOTAL | SMOOTH | COSTLY;
        Distance | Cross | Determinant => TOTAL | SMOOTH | CANCELS | COSTLY;
        Normalize => TOTAL | STEEP | UNIT | COSTLY;
        Refract => TOTAL | STEEP | COSTLY;
        MatrixInverse => TOTAL | STEEP | CANCELS | COSTLY;
        FaceForward => TOTAL | COSTLY;
        PackSnorm4x8 | PackUnorm4x8 | PackSnorm2x16 | PackUnorm2x16 | PackDouble2x32 | UnpackHalf2x16 => TOTAL;
        PackHalf2x16 | UnpackDouble2x32 => TOTAL | SEES_NAN;
        UnpackSnorm2x16 | UnpackUnorm2x16 | UnpackSnorm4x8 | UnpackUnorm4x8 => TOTAL | UNIT;
        ModfStruct | FrexpStruct => TOTAL | BOUND | WRAPS;
        Modf | Frexp => WRITES | LOCAL | WRAPS | BY_OTHERS;
    }
}

impl Operation {
    pub(super) const UNKNOWN: Self = Self { op: None, effects: UNKNOWN };

    #[inline]
    pub(super) fn of(opcode: u32) -> Self {
        static CORE: [Operation; 512] = {
            let mut table = [Operation::UNKNOWN; 512];
            let mut opcode = 0;
            while opcode < table.len() {
                table[opcode] = core(opcode as u32);
                opcode += 1;
            }
            table
        };
        CORE.get(opcode as usize).copied().unwrap_or_else(|| Self::of_extension(opcode))
    }

    #[cold]
    fn of_extension(opcode: u32) -> Self {
        core(opcode)
    }

    pub(super) fn of_glsl(number: u32) -> Self {
        extended(number)
    }
}

/// How a constant is declared.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Form {
    /// A boolean or number, in its own words.
    Scalar,
    Zero,
    /// A composite that names each part.
    Listed,
    /// A composite that names the one value of all its parts.
    Replicated,
    /// The result of an operation on others.
    Computed,
}

/// What kind of constant an instruction declares.
#[derive(Clone, Copy)]
pub(super) struct Constant {
    pub form: Form,
    /// Specialization may change it.
    pub is_specialized: bool,
}

impl Constant {
    #[inline]
    pub(super) fn of(opcode: u32) -> Option<Self> {
        let (form, is_specialized) = match opcode {
            op::ConstantTrue | op::ConstantFalse | op::Constant => (Form::Scalar, false),
            op::SpecConstantTrue | op::SpecConstantFalse | op::SpecConstant => (Form::Scalar, true),
            op::ConstantNull => (Form::Zero, false),
            op::ConstantComposite => (Form::Listed, false),
            op::SpecConstantComposite => (Form::Listed, true),
            op::ConstantCompositeReplicateEXT => (Form::Replicated, false),
            op::SpecConstantCompositeReplicateEXT => (Form::Replicated, true),
            op::SpecConstantOp => (Form::Computed, true),
            _ => return None,
        };
        Some(Self { form, is_specialized })
    }
}
