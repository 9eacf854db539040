//! Loads, stores and copies, and the many ways of saying that an access must happen.

use super::{Purpose, Reader};
use crate::error::Result;
use crate::ir::{InstFlags, Op};
use crate::limits;
use crate::spirv::binary::Raw;
use crate::spirv::generated::{class, decoration, image_operand, memory_access, op};
use crate::spirv::grammar::Rest;
use crate::spirv::operands::memory_accesses;

/// The memory operands that an access may lose with no change in meaning.
const HINTS: u32 = memory_access::Aligned | memory_access::Nontemporal;

impl Reader<'_> {
    /// Reads a load, store or copy, unless it must be foreign.
    #[inline(always)]
    pub(super) fn read_memory_access(&mut self, op: Op, raw: Raw, flags: &mut InstFlags) -> Result<Option<Op>> {
        let (first, end) = if op == Op::Load { (3, 4) } else { (1, 3) };
        self.known(op, &raw.words[first..end])?;
        let pointers = 1 + usize::from(op == Op::CopyMemory);
        if !self.args[..pointers].iter().all(|&pointer| self.is_typed_pointer(self.shader[pointer].ty)) {
            return Ok(None);
        }
        if raw.words.len() == end && self.module.volatile.is_empty() && !self.has_rounding_modes {
            return Ok(Some(op));
        }
        Ok(self.read_qualified_access(op, raw, flags))
    }

    /// The linker splits, merges and moves the IR's own accesses, and what makes this one special would be lost.
    #[inline(never)]
    fn read_qualified_access(&mut self, op: Op, raw: Raw, flags: &mut InstFlags) -> Option<Op> {
        let is_volatile = self.is_volatile(raw);
        // SPIR-V lets a conversion with a rounding mode go nowhere but straight into an output or buffer.
        let is_rounded = op == Op::Store && self.module.decoration(raw.word(2), decoration::FPRoundingMode).is_some();
        if self.purpose == Purpose::Keeping || !(is_volatile || is_rounded || memory_operands(raw) & !HINTS != 0) {
            flags.set(InstFlags::VOLATILE, is_volatile);
            return Some(op);
        }
        (0..1 + usize::from(op == Op::CopyMemory)).for_each(|at| self.make_varying_foreign(self.args[at]));
        None
    }

    /// Whether a read matters even if its result does not.
    pub(super) fn must_happen(&self, raw: Raw) -> bool {
        // Later reads rely on what it has made visible.
        let makes_visible = memory_operands(raw) & memory_access::MakePointerVisible != 0
            || image_operands(raw) & image_operand::MakeTexelVisible != 0;
        makes_visible || self.is_volatile(raw)
    }

    fn is_volatile(&self, raw: Raw) -> bool {
        memory_operands(raw) & memory_access::Volatile != 0
            || image_operands(raw) & image_operand::VolatileTexel != 0
            || !self.module.volatile.is_empty() && self.touches_volatile(raw)
    }

    #[cold]
    fn touches_volatile(&self, raw: Raw) -> bool {
        let touched = match raw.opcode() {
            op::Load | op::ImageRead | op::ImageSparseRead => 3..4,
            op::Store => 1..2,
            op::CopyMemory | op::CopyMemorySized => 1..3,
            _ => return false,
        };
        touched.into_iter().any(|index| self.may_be_volatile(raw.word(index)))
    }

    /// Whether a pointer or image comes from a variable that is volatile in any part, or cannot be traced.
    fn may_be_volatile(&self, mut id: u32) -> bool {
        let module = self.module;
        let is_marked = |id| module.volatile.binary_search(&id).is_ok();
        let mut was_loaded = false;
        for _ in 0..limits::TYPE_DEPTH {
            let raw = module.definition(id);
            let storage = module.definition(raw.word(1)).word(2);
            match raw.opcode() {
                _ if is_marked(id) => return true,
                op::AccessChain | op::InBoundsAccessChain | op::CopyObject => {}
                op::Load if !std::mem::replace(&mut was_loaded, true) => {}
                // What a local holds may have come from anywhere.
                op::Variable if was_loaded => return storage != class::UniformConstant,
                op::Variable => return is_marked(raw.word(1)),
                _ => return was_loaded || storage != class::Function,
            }
            id = raw.word(3);
        }
        true
    }
}

/// The bits of all of an instruction's memory access masks.
fn memory_operands(raw: Raw) -> u32 {
    let first = first_mask(raw, Rest::MemoryAccesses).unwrap_or(raw.words.len());
    memory_accesses(raw, first).fold(0, |all, (mask, _)| all | raw.word(mask))
}

pub(super) fn image_operands(raw: Raw) -> u32 {
    first_mask(raw, Rest::ImageOperands).map_or(0, |mask| raw.word(mask))
}

fn first_mask(raw: Raw, kind: Rest) -> Option<usize> {
    raw.shape().filter(|shape| shape.rest == kind).map(|shape| 1 + usize::from(shape.results + shape.ids))
}
