//! The decorations of a result.

use super::qualifiers::is_for_tools;
use super::{Purpose, Reader};
use crate::ir::{InstFlags, Type, TypeId};
use crate::spirv::binary::Raw;
use crate::spirv::generated::{decoration, op};

/// What decorations make of an instruction, from the least serious.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Caveat {
    None,
    NonUniform,
    /// A vector must not overflow in any component, and a dead one might once its operands are replaced.
    MustNotWrap,
    Unknown,
}

/// Whether a decoration of a result, function or parameter is one that we know.
fn is_known(kind: u32) -> bool {
    use decoration::*;
    let of_numbers = [RelaxedPrecision, NoContraction, FPFastMathMode, FPRoundingMode, NoSignedWrap, NoUnsignedWrap];
    let of_pointers =
        [Restrict, Aliased, RestrictPointer, AliasedPointer, Volatile, Coherent, NonWritable, NonReadable];
    let hints = [NonUniform, Uniform, UniformId, Alignment, AlignmentId, MaxByteOffset, MaxByteOffsetId];
    of_numbers.contains(&kind) || of_pointers.contains(&kind) || hints.contains(&kind) || is_for_tools(kind)
}

impl Reader<'_> {
    pub(super) fn has_unknown_decoration(&self, id: u32) -> bool {
        self.module.notes(id).any(|note| note.opcode() != op::Name && !is_known(note.word(2)))
    }

    #[inline]
    pub(super) fn read_marks(&mut self, id: u32, ty: TypeId) -> (InstFlags, Caveat) {
        let (mut flags, mut caveat) = (InstFlags::EMPTY, Caveat::None);
        for note in self.module.notes(id).filter(|note| note.opcode() != op::Name) {
            match note.word(2) {
                decoration::RelaxedPrecision => flags |= InstFlags::RELAXED,
                decoration::NoContraction => flags |= InstFlags::EXACT,
                _ => caveat = caveat.max(self.read_rare_mark(note, ty, &mut flags)),
            }
        }
        (flags, caveat)
    }

    #[cold]
    fn read_rare_mark(&mut self, note: Raw, ty: TypeId, flags: &mut InstFlags) -> Caveat {
        let types = &self.shader.types;
        match note.word(2) {
            decoration::FPFastMathMode => {
                let bits = types.scalar_of(ty).filter(|scalar| scalar.is_float()).map(|scalar| scalar.bits.into());
                self.shader.info.flags |= self.source.fast_math.note_instruction(bits, note.word(3));
                *flags |= InstFlags::EXACT;
            }
            decoration::FPRoundingMode => (*flags, self.has_rounding_modes) = (*flags | InstFlags::EXACT, true),
            decoration::NonUniform => return Caveat::NonUniform,
            decoration::NoSignedWrap | decoration::NoUnsignedWrap
                if self.purpose == Purpose::Linking && !matches!(types[ty], Type::Scalar(_)) =>
            {
                return Caveat::MustNotWrap
            }
            kind if !is_known(kind) => return Caveat::Unknown,
            _ => {}
        }
        Caveat::None
    }
}
