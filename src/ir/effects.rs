//! What a host says of an instruction that only it understands.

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
        /// Its result depends on other invocations.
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

    }
}

impl Effects {
    /// Whether the instruction must stay even if its result is unused.
    pub fn must_keep(self) -> bool {
        !self.contains(Self::KNOWN) || self.intersects(Self::WRITES_MEMORY | Self::SIDE_EFFECT | Self::DISCARD)
    }

    /// Whether equal tags and operands give equal results throughout a draw, in any stage.
    pub fn is_portable(self) -> bool {
        let harmless = Self::KNOWN | Self::READS_UNIFORM | Self::COMPONENTWISE | Self::EXPENSIVE | Self::WRAPS;
        self.contains(Self::KNOWN) && harmless.contains(self)
    }
}
