//! What an operation is, as far as removal and motion care. A host says it of its own operations.

named_flags! {
    /// The effects of a foreign instruction. With no flag they are unknown, and it is always kept.
    pub struct Effects {
        /// The flags describe the instruction in full. Alone, this means that it is pure: equal
        /// tags and operands give equal results, in any stage.
        KNOWN = 0, "known";
        READS_MEMORY = 1, "reads_memory";
        /// Writes a buffer, an image or shared memory, or through a pointer operand.
        WRITES_MEMORY = 2, "writes_memory";
        /// Matters in some other way even if its result is unused, as a barrier does.
        SIDE_EFFECT = 3, "side_effect";
        /// Its result depends on other invocations, and on which of them are active.
        CROSS_INVOCATION = 4, "cross_invocation";
        /// Cannot be copied to another stage.
        STAGE_BOUND = 5, "stage_bound";
        /// Reads only a resource that is constant during a draw, and that its tag and operands
        /// name in the same way in every stage.
        READS_UNIFORM = 6, "reads_uniform";
        /// Each component of the result depends only on that component of each operand, and the
        /// same tag is valid on scalars.
        COMPONENTWISE = 7, "componentwise";
        /// Debug information: it keeps nothing alive, and goes when one of its operands does.
        ANNOTATION = 8, "annotation";
        /// Costs several times what an addition does.
        EXPENSIVE = 9, "expensive";
        /// Takes derivatives, openly or to choose a level of detail.
        DERIVATIVE = 10, "derivative";
        /// May discard or demote the fragment.
        DISCARD = 11, "discard";
        /// Samples, fetches from or queries a texture.
        TEXTURE = 12, "texture";
        /// Accesses a storage image.
        IMAGE = 13, "image";
        /// The texture or image is a buffer.
        TEXEL_BUFFER = 14, "texel_buffer";
        /// The texture or image is named by a handle.
        BINDLESS = 15, "bindless";
        ATOMIC = 16, "atomic";
        /// The memory that it writes is shared or private, not a buffer or an image.
        LOCAL_MEMORY = 17, "local_memory";
        /// Samples at the level of detail that derivatives give, with no bias.
        PLAIN_SAMPLE = 18, "plain_sample";
        /// Its result wraps around, as `fract` and `mod` do, so hashes built on it turn the last bit
        /// of an operand into another picture.
        WRAPS = 19, "wraps";
        /// Some values of its first operand make its behaviour undefined, so none of that operand's
        /// components is replaced.
        UNDEFINED_BY_FIRST = 20, "undefined_by_first";
        /// The same for its other operands, such as a divisor or an index.
        UNDEFINED_BY_OTHERS = 21, "undefined_by_others";
        /// It is defined for all operands, so it may run where it did not before.
        SPECULATABLE = 22, "speculatable";
        /// It tells NaN or infinity from numbers, as `isnan` does.
        SEES_NON_FINITE = 23, "sees_non_finite";
        /// A small change in an operand gives a small change in the result, as in `min`, `sin` and
        /// `length`, or in a filtered texture sample. Without it, the result may jump, as that of `floor`
        /// does.
        CONTINUOUS = 24, "continuous";
        /// It is continuous, but has poles or a limited domain, as `pow`, `sqrt` and `normalize` do: near
        /// them it magnifies a change, and on them it may give infinity or NaN.
        STEEP = 25, "steep";
        /// A finite result is from -1 to 1.
        UNIT_RANGE = 26, "unit_range";
        /// Its last operand is an exponent, as in `exp`, `pow` and `ldexp`.
        EXPONENTIAL = 27, "exponential";
        /// It takes differences of its operands, as `cross` and `distance` do.
        CANCELS = 28, "cancels";
        /// It costs nothing, since hardware applies it to an operand of the next step, as it does `abs`.
        MODIFIER = 29, "modifier";
    }
}

impl Effects {
    /// Whether the instruction must stay even if its result is unused.
    pub const fn must_keep(self) -> bool {
        !self.contains(Self::KNOWN)
            || self.intersects(Self::WRITES_MEMORY.union(Self::SIDE_EFFECT).union(Self::DISCARD))
    }

    /// Which of `operands` can make its behaviour undefined.
    pub(crate) fn undefining<T>(self, operands: &[T]) -> &[T] {
        let (first, others) = (self.contains(Self::UNDEFINED_BY_FIRST), self.contains(Self::UNDEFINED_BY_OTHERS));
        let end = if others { operands.len() } else { operands.len().min(1) };
        &operands[end.min(usize::from(!first))..end]
    }

    /// Whether equal tags and operands give equal results throughout a draw, in any stage.
    pub fn is_portable(self) -> bool {
        let memory = Self::READS_MEMORY | Self::ATOMIC | Self::LOCAL_MEMORY;
        let images = Self::TEXTURE | Self::IMAGE | Self::TEXEL_BUFFER | Self::BINDLESS | Self::PLAIN_SAMPLE;
        let stage = Self::CROSS_INVOCATION | Self::DERIVATIVE | Self::STAGE_BOUND | Self::ANNOTATION;
        !self.must_keep() && !self.intersects(memory | images | stage)
    }
}
