//! The operations.

use super::{BlockId, Handle};

named_enum! {
    /// What an instruction does. Below, `(a, b)` are its operands and `[x, y]` its literals.
    ///
    /// An operation says how it reads its operands' bits, so an operand or result may have any
    /// scalar kind of the right width. In arithmetic, a scalar operand stands for all components.
    pub enum Op {
        /// What remains of a removed instruction. It is in no block.
        Removed = 0, "removed";
        /// Any value.
        Undef = 1, "undef";
        /// `[bits of each component]` of a scalar or vector, or `[]` for the zero of any type.
        Const = 2, "const";
        /// `[id, bits of the default]`: a scalar that is set when the pipeline is created.
        SpecConst = 3, "spec_const";
        /// `[variable]`: its address.
        Var = 4, "var";
        /// The function's next parameter. These open its first block.
        Param = 5, "param";
        /// `(value from each block) [those blocks]`. These open their block.
        Phi = 6, "phi";
        /// `(value)`
        Copy = 7, "copy";
        /// `(parts)`: a composite. A vector's parts may be vectors.
        Construct = 8, "construct";
        /// `(composite) [indices]`
        Extract = 9, "extract";
        /// `(part, composite) [indices]`
        Insert = 10, "insert";
        /// `(a) [components]` or `(a, b) [components]`, counting on from `a` into `b`. A
        /// component past both is undefined.
        Shuffle = 11, "shuffle";
        /// `(condition, if true, if false)`
        Select = 12, "select";
        /// `(value)`: the same bits as another type with as many components.
        Bitcast = 13, "bitcast";
        /// `(operands) [tag, effects]`: an operation that only the host knows.
        Foreign = 14, "foreign";
        /// `(arguments) [function]`
        Call = 15, "call";

        FNeg = 20, "fneg";
        FAdd = 21, "fadd";
        FSub = 22, "fsub";
        FMul = 23, "fmul";
        FDiv = 24, "fdiv";
        /// `(a, b, c)`: `a * b + c`.
        Fma = 25, "fma";
        /// `(a, b, t)`: `a * (1 - t) + b * t`.
        Mix = 26, "mix";
        Dot = 27, "dot";
        /// `(a, b)`: matrix times matrix, matrix times vector, or vector times matrix.
        MatMul = 28, "matmul";
        Transpose = 29, "transpose";

        INeg = 40, "ineg";
        IAdd = 41, "iadd";
        ISub = 42, "isub";
        IMul = 43, "imul";
        SDiv = 44, "sdiv";
        UDiv = 45, "udiv";
        /// The remainder with the sign of the divisor.
        SMod = 46, "smod";
        UMod = 47, "umod";
        Shl = 48, "shl";
        SShr = 49, "sshr";
        UShr = 50, "ushr";
        /// On integers or booleans, as are the next three.
        And = 51, "and";
        Or = 52, "or";
        Xor = 53, "xor";
        Not = 54, "not";

        /// On integers or booleans, as is the next.
        IEq = 60, "ieq";
        INe = 61, "ine";
        SLt = 62, "slt";
        SLe = 63, "sle";
        SGt = 64, "sgt";
        SGe = 65, "sge";
        ULt = 66, "ult";
        ULe = 67, "ule";
        UGt = 68, "ugt";
        UGe = 69, "uge";
        FEq = 70, "feq";
        /// True if an operand is NaN, unlike the other comparisons.
        FNe = 71, "fne";
        FLt = 72, "flt";
        FLe = 73, "fle";
        FGt = 74, "fgt";
        FGe = 75, "fge";

        FToF = 80, "ftof";
        SToS = 81, "stos";
        UToU = 82, "utou";
        SToF = 83, "stof";
        UToF = 84, "utof";
        FToS = 85, "ftos";
        FToU = 86, "ftou";

        /// `(pointer, indices)`: the address of a part. A struct's index is a constant.
        Access = 100, "access";
        /// `(pointer)`
        Load = 101, "load";
        /// `(pointer, value)`, with `[component mask]` to write only part of a vector.
        Store = 102, "store";
        /// `(destination pointer, source pointer)`
        CopyMemory = 103, "copy_memory";
        /// `(pointer to an input)`
        InterpolateAtCentroid = 104, "interpolate_at_centroid";
        /// `(pointer to an input, sample)`
        InterpolateAtSample = 105, "interpolate_at_sample";
        /// `(pointer to an input, offset)`
        InterpolateAtOffset = 106, "interpolate_at_offset";
        /// `(pointer to an input, vertex)`
        InterpolateAtVertex = 107, "interpolate_at_vertex";
        /// `[stream]`, with any operands that the host needs.
        EmitVertex = 108, "emit_vertex";
        /// `[stream]`, with any operands that the host needs.
        EndPrimitive = 109, "end_primitive";

        /// `(slot offset) [io]`, with a last operand for the vertex of arrayed I/O.
        LoadInput = 120, "load_input";
        /// `(slot offset, barycentric) [io]`
        LoadInterpolated = 121, "load_interpolated";
        /// `(slot offset) [io]`, with a last operand for the vertex of arrayed I/O.
        LoadOutput = 122, "load_output";
        /// `(value, slot offset) [io, component mask]`, with a last operand for the vertex.
        StoreOutput = 123, "store_output";
        /// `[interpolation, sampling]`, with an operand if the sampling takes one.
        Barycentric = 124, "barycentric";
        /// `[system value]`
        LoadSystem = 125, "load_system";
        /// `(slot offset) [base, slots]`: a default-block uniform by driver location.
        LoadUniform = 126, "load_uniform";
        /// `[register, constant offset]`, with an operand for a computed offset, in scalars.
        LoadRegister = 127, "load_register";
        /// `(value) [register, constant offset, component mask]`, with a last operand for a
        /// computed offset.
        StoreRegister = 128, "store_register";
        /// `[mode, constant offset]`, with an operand for a computed offset: inputs, outputs or
        /// uniforms in a layout that counts scalars.
        LoadScalars = 129, "load_scalars";
        /// `(value) [constant offset, component mask]`, with a last operand for a computed offset:
        /// outputs in a layout that counts scalars.
        StoreScalars = 130, "store_scalars";

        /// `[block]`
        Jump = 200, "jump";
        /// `(condition) [block if true, block if false]`
        Branch = 201, "branch";
        /// `(selector) [default block, then a value and a block for each case]`
        Switch = 202, "switch";
        /// `()` or `(value)`
        Return = 203, "return";
        /// Ends the invocation from any function, as a return from the entry point does. It has
        /// any operands that the host needs.
        Halt = 204, "halt";
        /// Discards the fragment and ends the invocation.
        Kill = 205, "kill";
        Unreachable = 206, "unreachable";
    }
}

impl Op {
    /// Whether it ends a block.
    pub const fn is_terminator(self) -> bool {
        self as u8 >= Self::Jump as u8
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
        matches!(self, Self::Select | Self::Bitcast)
            || (Self::FNeg..=Self::Mix).contains(&self)
            || (Self::INeg..=Self::FToU).contains(&self)
    }

    /// Whether it is one of the four `interpolateAt*` operations.
    pub fn is_interpolate_at(self) -> bool {
        (Self::InterpolateAtCentroid..=Self::InterpolateAtVertex).contains(&self)
    }

    /// Whether its first literal is an [`IoId`](super::IoId).
    pub fn is_lowered_io(self) -> bool {
        (Self::LoadInput..=Self::StoreOutput).contains(&self)
    }

    /// Whether it matters even if no instruction uses its result. Foreign ones say for themselves.
    pub const fn has_effect(self) -> bool {
        use Op::*;
        let stores = matches!(self, Store | CopyMemory | StoreOutput | StoreRegister | StoreScalars);
        stores || self.is_terminator() || matches!(self, Call | Param | EmitVertex | EndPrimitive)
    }
}
