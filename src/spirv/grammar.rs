//! How the words of each instruction are laid out.

use super::generated;

/// What follows an instruction's leading ids.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Rest {
    Ids,
    Literals,
    LiteralThenIds,
    /// A mask of image operands, then their ids.
    ImageOperands,
    /// Masks, each followed by an alignment and scope ids as its bits ask.
    MemoryAccesses,
    Unknown,
}

/// The layout of the words after an opcode.
#[derive(Clone, Copy)]
pub(super) struct Shape {
    /// The fewest words that there can be.
    pub required: u8,
    /// 1 for a result id, 2 for a result type and a result id.
    pub results: u8,
    /// The ids that come next.
    pub ids: u8,
    pub rest: Rest,
}

impl Shape {
    pub(super) const fn new(required: u8, results: u8, ids: u8, rest: Rest) -> Self {
        Self { required, results, ids, rest }
    }

    /// The layout of an opcode that the grammar has.
    #[inline]
    pub(super) fn of(opcode: u32) -> Option<Self> {
        static CORE: [Option<Shape>; 512] = {
            let mut table = [None; 512];
            let mut opcode = 0;
            while opcode < table.len() {
                table[opcode] = generated::shape(opcode as u32);
                opcode += 1;
            }
            table
        };
        CORE.get(opcode as usize).copied().unwrap_or_else(|| Self::of_extension(opcode))
    }

    #[cold]
    fn of_extension(opcode: u32) -> Option<Self> {
        generated::shape(opcode)
    }
}
