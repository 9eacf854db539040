//! The operations, in one table: name, number, text, kind, operand and literal counts, and effects.
//!
//! A foreign instruction carries its own [`Effects`], so passes ask both sorts the same questions.

use super::{BlockId, Effects, Handle};
use std::ops::RangeInclusive;

/// The groups of operations that are typed and analysed alike.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum OpKind {
    /// Makes, picks or rearranges values, whatever their bits mean.
    Value,
    Float,
    Matrix,
    Integer,
    Comparison,
    Conversion,
    Memory,
    Interpolation,
    LoweredInput,
    LoweredOutput,
    Host,
    /// Passes values between blocks or functions.
    Control,
    Terminator,
    /// A terminator that ends the invocation from any function.
    Exit,
}

/// One row of the table.
pub(crate) struct OpInfo {
    pub(crate) kind: OpKind,
    pub(crate) operands: RangeInclusive<u32>,
    pub(crate) literals: RangeInclusive<u32>,
    pub(crate) effects: Effects,
}

const MANY: u32 = u32::MAX;
const UNKNOWN: Effects = Effects::EMPTY;
const TOTAL: Effects = Effects::KNOWN.union(Effects::SPECULATABLE);
const SMOOTH: Effects = TOTAL.union(Effects::CONTINUOUS);
const EACH: Effects = TOTAL.union(Effects::COMPONENTWISE);
const EACH_SMOOTH: Effects = EACH.union(SMOOTH);
const PARTIAL: Effects = Effects::KNOWN.union(Effects::COMPONENTWISE);
const DIVISION: Effects = PARTIAL.union(Effects::UNDEFINED_BY_OTHERS).union(EXPENSIVE);
const BOUND: Effects = Effects::KNOWN.union(Effects::STAGE_BOUND);
const READS: Effects = BOUND.union(Effects::READS_MEMORY);
const WRITES: Effects = BOUND.union(Effects::WRITES_MEMORY);
const KEPT: Effects = BOUND.union(Effects::SIDE_EFFECT);
const DISCARD: Effects = Effects::DISCARD;
const EXPENSIVE: Effects = Effects::EXPENSIVE;
const SEES_NON_FINITE: Effects = Effects::SEES_NON_FINITE;
const STEEP: Effects = Effects::STEEP;
const UNDEFINED_BY_FIRST: Effects = Effects::UNDEFINED_BY_FIRST;

macro_rules! operations {
    (@count $count:literal) => { $count..=$count };
    (@count $least:literal $most:expr) => { $least..=$most };
    ($(#[$meta:meta])* pub enum Op {$(
        $(#[$doc:meta])* $op:ident = $number:literal, $text:literal,
        $kind:ident($operands:literal $(to $most_operands:expr)?)[$literals:literal $(to $most_literals:expr)?],
        $($effects:ident)|+;
    )*}) => {
        named_enum! { $(#[$meta])* pub enum Op { $($(#[$doc])* $op = $number, $text;)* } }

        impl Op {
            pub(crate) const fn info(self) -> &'static OpInfo {
                match self {
                    $(Self::$op => const { &OpInfo {
                        kind: OpKind::$kind,
                        operands: operations!(@count $operands $($most_operands)?),
                        literals: operations!(@count $literals $($most_literals)?),
                        effects: UNKNOWN$(.union($effects))+,
                    } },)*
                }
            }
        }
    };
}

operations! {
    /// What an instruction does. Below, `(a, b)` are its operands and `[x, y]` its literals.
    ///
    /// An operation says how it reads its operands' bits, so an operand or result may have any
    /// scalar kind of the right width. In arithmetic, a scalar operand stands for all components.
    pub enum Op {
        /// What remains of a removed instruction. It is in no block.
        Removed = 0, "removed", Value(0)[0], TOTAL;
        /// Any value.
        Undef = 1, "undef", Value(0)[0], TOTAL;
        /// `[bits of each component]` of a scalar or vector, or `[]` for the zero of any type.
        Const = 2, "const", Value(0)[0 to 16], TOTAL;
        /// `[id, bits of the default]`: a scalar that is set when the pipeline is created.
        SpecConst = 3, "spec_const", Value(0)[2], BOUND;
        /// `[variable]`: its address.
        Var = 4, "var", Value(0)[1], BOUND;
        /// The function's next parameter. These open its first block.
        Param = 5, "param", Control(0)[0], KEPT;
        /// `(value from each block) [those blocks]`. These open their block.
        Phi = 6, "phi", Control(0 to MANY)[0 to MANY], BOUND;
        /// `(value)`
        Copy = 7, "copy", Value(1)[0], SMOOTH;
        /// `(parts)`: a composite. A vector's parts may be vectors.
        Construct = 8, "construct", Value(0 to MANY)[0], SMOOTH;
        /// `(composite) [indices]`
        Extract = 9, "extract", Value(1)[1 to MANY], SMOOTH;
        /// `(part, composite) [indices]`
        Insert = 10, "insert", Value(2)[1 to MANY], SMOOTH;
        /// `(a) [components]` or `(a, b) [components]`, counting on from `a` into `b`. A
        /// component past both is undefined.
        Shuffle = 11, "shuffle", Value(1 to 2)[1 to 16], SMOOTH;
        /// `(condition, if true, if false)`
        Select = 12, "select", Value(3)[0], EACH_SMOOTH;
        /// `(value)`: the same bits as another type with as many components.
        Bitcast = 13, "bitcast", Value(1)[0], EACH;
        /// `(operands) [tag, effects]`: an operation that only the host knows.
        Foreign = 14, "foreign", Host(0 to MANY)[2], UNKNOWN;
        /// `(arguments) [function]`
        Call = 15, "call", Control(0 to MANY)[1], UNKNOWN;

        FNeg = 20, "fneg", Float(1)[0], EACH_SMOOTH;
        FAdd = 21, "fadd", Float(2)[0], EACH_SMOOTH;
        FSub = 22, "fsub", Float(2)[0], EACH_SMOOTH;
        FMul = 23, "fmul", Float(2)[0], EACH_SMOOTH;
        FDiv = 24, "fdiv", Float(2)[0], EACH_SMOOTH | STEEP | EXPENSIVE;
        /// `(a, b, c)`: `a * b + c`.
        Fma = 25, "fma", Float(3)[0], EACH_SMOOTH;
        /// `(a, b, t)`: `a * (1 - t) + b * t`.
        Mix = 26, "mix", Float(3)[0], EACH_SMOOTH;
        Dot = 27, "dot", Matrix(2)[0], SMOOTH;
        /// `(a, b)`: matrix times matrix, matrix times vector, or vector times matrix.
        MatMul = 28, "matmul", Matrix(2)[0], SMOOTH;
        Transpose = 29, "transpose", Matrix(1)[0], SMOOTH;

        INeg = 40, "ineg", Integer(1)[0], EACH;
        IAdd = 41, "iadd", Integer(2)[0], EACH;
        ISub = 42, "isub", Integer(2)[0], EACH;
        IMul = 43, "imul", Integer(2)[0], EACH;
        SDiv = 44, "sdiv", Integer(2)[0], DIVISION | UNDEFINED_BY_FIRST;
        UDiv = 45, "udiv", Integer(2)[0], DIVISION;
        /// The remainder with the sign of the divisor.
        SMod = 46, "smod", Integer(2)[0], DIVISION | UNDEFINED_BY_FIRST;
        UMod = 47, "umod", Integer(2)[0], DIVISION;
        Shl = 48, "shl", Integer(2)[0], EACH;
        SShr = 49, "sshr", Integer(2)[0], EACH;
        UShr = 50, "ushr", Integer(2)[0], EACH;
        /// On integers or booleans, as are the next three.
        And = 51, "and", Integer(2)[0], EACH;
        Or = 52, "or", Integer(2)[0], EACH;
        Xor = 53, "xor", Integer(2)[0], EACH;
        Not = 54, "not", Integer(1)[0], EACH;

        /// On integers or booleans, as is the next.
        IEq = 60, "ieq", Comparison(2)[0], EACH;
        INe = 61, "ine", Comparison(2)[0], EACH;
        SLt = 62, "slt", Comparison(2)[0], EACH;
        SLe = 63, "sle", Comparison(2)[0], EACH;
        SGt = 64, "sgt", Comparison(2)[0], EACH;
        SGe = 65, "sge", Comparison(2)[0], EACH;
        ULt = 66, "ult", Comparison(2)[0], EACH;
        ULe = 67, "ule", Comparison(2)[0], EACH;
        UGt = 68, "ugt", Comparison(2)[0], EACH;
        UGe = 69, "uge", Comparison(2)[0], EACH;
        FEq = 70, "feq", Comparison(2)[0], EACH | SEES_NON_FINITE;
        /// True if an operand is NaN, unlike the other comparisons.
        FNe = 71, "fne", Comparison(2)[0], EACH | SEES_NON_FINITE;
        FLt = 72, "flt", Comparison(2)[0], EACH | SEES_NON_FINITE;
        FLe = 73, "fle", Comparison(2)[0], EACH | SEES_NON_FINITE;
        FGt = 74, "fgt", Comparison(2)[0], EACH | SEES_NON_FINITE;
        FGe = 75, "fge", Comparison(2)[0], EACH | SEES_NON_FINITE;

        FToF = 80, "ftof", Conversion(1)[0], EACH_SMOOTH;
        SToS = 81, "stos", Conversion(1)[0], EACH_SMOOTH;
        UToU = 82, "utou", Conversion(1)[0], EACH_SMOOTH;
        SToF = 83, "stof", Conversion(1)[0], EACH_SMOOTH;
        UToF = 84, "utof", Conversion(1)[0], EACH_SMOOTH;
        FToS = 85, "ftos", Conversion(1)[0], PARTIAL | UNDEFINED_BY_FIRST;
        FToU = 86, "ftou", Conversion(1)[0], PARTIAL | UNDEFINED_BY_FIRST;

        /// `(pointer, indices)`: the address of a part. A struct's index is a constant.
        Access = 100, "access", Memory(1 to MANY)[0], BOUND;
        /// `(pointer)`
        Load = 101, "load", Memory(1)[0], READS;
        /// `(pointer, value)`, with `[component mask]` to write only part of a vector.
        Store = 102, "store", Memory(2)[0 to 1], WRITES;
        /// `(destination pointer, source pointer)`
        CopyMemory = 103, "copy_memory", Memory(2)[0], READS | WRITES;
        /// `(pointer to an input)`
        InterpolateAtCentroid = 104, "interpolate_at_centroid", Interpolation(1)[0], READS;
        /// `(pointer to an input, sample)`
        InterpolateAtSample = 105, "interpolate_at_sample", Interpolation(2)[0], READS;
        /// `(pointer to an input, offset)`
        InterpolateAtOffset = 106, "interpolate_at_offset", Interpolation(2)[0], READS;
        /// `(pointer to an input, vertex)`
        InterpolateAtVertex = 107, "interpolate_at_vertex", Interpolation(2)[0], READS;
        /// `[stream]`, with any operands that the host needs.
        EmitVertex = 108, "emit_vertex", Memory(0 to MANY)[1], KEPT;
        /// `[stream]`, with any operands that the host needs.
        EndPrimitive = 109, "end_primitive", Memory(0 to MANY)[1], KEPT;

        /// `(slot offset) [io]`, with a last operand for the vertex of arrayed I/O.
        LoadInput = 120, "load_input", LoweredInput(1 to 2)[1], READS;
        /// `(slot offset, barycentric) [io]`
        LoadInterpolated = 121, "load_interpolated", LoweredInput(2)[1], READS;
        /// `(slot offset) [io]`, with a last operand for the vertex of arrayed I/O.
        LoadOutput = 122, "load_output", LoweredOutput(1 to 2)[1], READS;
        /// `(value, slot offset) [io, component mask]`, with a last operand for the vertex.
        StoreOutput = 123, "store_output", LoweredOutput(2 to 3)[2], WRITES;
        /// `[interpolation, sampling]`, with an operand if the sampling takes one.
        Barycentric = 124, "barycentric", Memory(0 to 1)[2], BOUND;
        /// `[system value]`
        LoadSystem = 125, "load_system", Memory(0)[1], BOUND;
        /// `(slot offset) [base, slots]`: a default-block uniform by driver location.
        LoadUniform = 126, "load_uniform", Memory(1)[2], READS;
        /// `[register, constant offset]`, with an operand for a computed offset, in scalars.
        LoadRegister = 127, "load_register", Memory(0 to 1)[2], READS;
        /// `(value) [register, constant offset, component mask]`, with a last operand for a
        /// computed offset.
        StoreRegister = 128, "store_register", Memory(1 to 2)[3], WRITES;
        /// `[mode, constant offset]`, with an operand for a computed offset: inputs, outputs or
        /// uniforms in a layout that counts scalars.
        LoadScalars = 129, "load_scalars", Memory(0 to 1)[2], READS;
        /// `(value) [constant offset, component mask]`, with a last operand for a computed offset:
        /// outputs in a layout that counts scalars.
        StoreScalars = 130, "store_scalars", Memory(1 to 2)[2], WRITES;

        /// `[block]`
        Jump = 200, "jump", Terminator(0)[1], KEPT;
        /// `(condition) [block if true, block if false]`
        Branch = 201, "branch", Terminator(1)[2], KEPT;
        /// `(selector) [default block, then a value and a block for each case]`
        Switch = 202, "switch", Terminator(1)[1 to MANY], KEPT;
        /// `()` or `(value)`
        Return = 203, "return", Terminator(0 to 1)[0], KEPT;
        /// Ends the invocation from any function, as a return from the entry point does. It has
        /// any operands that the host needs.
        Halt = 204, "halt", Exit(0 to MANY)[0], KEPT;
        /// Discards the fragment and ends the invocation.
        Kill = 205, "kill", Exit(0)[0], KEPT | DISCARD;
        Unreachable = 206, "unreachable", Exit(0)[0], KEPT;
    }
}

impl Op {
    pub(crate) const fn kind(self) -> OpKind {
        self.info().kind
    }

    /// Whether it ends a block.
    pub const fn is_terminator(self) -> bool {
        matches!(self.kind(), OpKind::Terminator | OpKind::Exit)
    }

    /// The blocks among its `literals` that it may go to, repeats included.
    #[inline]
    pub(crate) fn targets(self, literals: &[u64]) -> impl Iterator<Item = BlockId> + '_ {
        let (count, step) = match self {
            Self::Jump | Self::Branch => (literals.len(), 1),
            Self::Switch => (literals.len().div_ceil(2), 2),
            _ => (0, 1),
        };
        (0..count).map(move |at| BlockId::from_index(literals[at * step] as usize))
    }

    /// Whether each component of the result depends only on that component of each operand.
    pub fn is_componentwise(self) -> bool {
        self.info().effects.contains(Effects::COMPONENTWISE)
    }

    /// Whether it computes numbers or booleans from others, so that no operand is a pointer.
    pub(crate) fn is_arithmetic(self) -> bool {
        use OpKind::*;
        matches!(self.kind(), Float | Matrix | Integer | Comparison | Conversion)
    }

    /// Whether it is one of the four `interpolateAt*` operations.
    pub fn is_interpolate_at(self) -> bool {
        self.kind() == OpKind::Interpolation
    }

    /// Whether its first literal is an [`IoId`](super::IoId).
    pub fn is_lowered_io(self) -> bool {
        matches!(self.kind(), OpKind::LoweredInput | OpKind::LoweredOutput)
    }

    /// Whether it matters even if no instruction uses its result. Foreign ones say for themselves.
    pub const fn has_effect(self) -> bool {
        !matches!(self, Self::Foreign) && self.info().effects.must_keep()
    }
}
