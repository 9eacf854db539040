//! Instructions.

use super::{BlockId, Op, Origin, TypeId};

handle! {
    /// An instruction, and the value that it gives.
    pub struct Value
}

named_flags! {
    /// Marks on an instruction.
    pub struct InstFlags {
        /// Must not be fused, reordered or moved: `precise`, or `NoContraction`.
        EXACT = 0, "exact";
        /// May be computed at medium precision.
        RELAXED = 1, "relaxed";
        /// A load or store that must happen.
        VOLATILE = 2, "volatile";
        /// A foreign instruction copied from another stage: the origin tag is that of the one there.
        COPIED = 3, "copied";
    }
}

/// A run of items in one of the shader's pools.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Span {
    start: u32,
    len: u32,
}

impl Span {
    #[inline]
    pub(super) fn append<T: Copy>(pool: &mut Vec<T>, items: &[T]) -> Self {
        let start = pool.len() as u32;
        pool.extend(items.iter().copied());
        Self { start, len: items.len() as u32 }
    }

    #[inline]
    pub(super) fn range(self) -> std::ops::Range<usize> {
        self.start as usize..self.start as usize + self.len as usize
    }
}

/// One operation. Its operands and literals are kept by the [`Shader`](super::Shader).
///
/// An instruction that is in no block *floats*: it is a constant, a variable's address, or a pure
/// operation on earlier floating values, and any function may use it.
#[derive(Clone, Debug)]
pub struct Inst {
    /// What it does.
    pub op: Op,
    /// Marks on it.
    pub flags: InstFlags,
    /// The type of its result, which may be void.
    pub ty: TypeId,
    /// The host's tag. An instruction keeps it while its operation, type and literals stay the
    /// same; its operands may be replaced.
    pub origin: Origin,
    pub(super) args: Span,
    pub(super) literals: Span,
    pub(super) block: Option<BlockId>,
    pub(super) prev: Option<Value>,
    pub(super) next: Option<Value>,
}

impl Inst {
    /// The block that it is in, unless it floats or was removed.
    pub fn block(&self) -> Option<BlockId> {
        self.block
    }

    /// The instruction after it in its block.
    pub fn next(&self) -> Option<Value> {
        self.next
    }
}
