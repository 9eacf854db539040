//! Instructions.

use super::{BlockId, Effects, Op, Origin, TypeId};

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

/// A run of items in a pool.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Span {
    pub(crate) start: u32,
    pub(crate) len: u32,
}

impl Span {
    #[inline]
    pub(crate) fn append<T: Copy>(pool: &mut Vec<T>, items: &[T]) -> Self {
        let start = pool.len() as u32;
        // Most runs have one or two items, where `extend` costs more than it saves.
        items.iter().for_each(|&item| pool.push(item));
        Self { start, len: items.len() as u32 }
    }

    /// The items of a pool from `start` to its end.
    pub(crate) fn since<T>(start: usize, pool: &[T]) -> Self {
        Self { start: start as u32, len: (pool.len() - start) as u32 }
    }

    #[inline]
    pub(crate) fn range(self) -> std::ops::Range<usize> {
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
    /// A floating instruction.
    #[inline]
    pub(crate) fn new(op: Op, ty: TypeId, args: Span, literals: Span) -> Self {
        let (flags, origin) = (InstFlags::EMPTY, Origin::NEW);
        Self { op, flags, ty, origin, args, literals, block: None, prev: None, next: None }
    }

    /// The block that it is in, unless it floats or was removed.
    pub fn block(&self) -> Option<BlockId> {
        self.block
    }

    /// The instruction before it in its block.
    #[cfg(feature = "ffi")]
    pub(crate) fn previous(&self) -> Option<Value> {
        self.prev
    }

    /// The instruction after it in its block.
    pub fn next(&self) -> Option<Value> {
        self.next
    }
}

/// An instruction with its operands and literals at hand, for the loops that visit every one.
#[derive(Clone, Copy)]
pub(crate) struct View<'a> {
    pub(crate) value: Value,
    pub(crate) op: Op,
    pub(crate) flags: InstFlags,
    pub(crate) ty: TypeId,
    pub(crate) block: Option<BlockId>,
    pub(crate) args: &'a [Value],
    pub(crate) literals: &'a [u64],
}

impl View<'_> {
    /// Those of its operation, or a foreign instruction's own.
    #[inline]
    pub(crate) fn effects(&self) -> Effects {
        match self.op {
            Op::Foreign => Effects::from_bits(self.literals[1] as u32).unwrap_or_default(),
            op => op.info().effects,
        }
    }

    /// Whether it is a foreign instruction that only carries debug information.
    #[inline]
    pub(crate) fn is_annotation(&self) -> bool {
        self.op == Op::Foreign && self.effects().contains(Effects::ANNOTATION)
    }
}
