//! From decorations to the qualifiers of a variable or member.

use crate::ir::{Builtin, Interpolation, Location, Precision, Qualifiers, VarFlags};
use crate::spirv::generated::{built_in, decoration};
use crate::spirv::mapping::{meaning, BUILTINS, FLAG_DECORATIONS};

/// Whether a decoration is only for reflection, and means nothing to a driver.
pub(super) fn is_for_tools(kind: u32) -> bool {
    matches!(kind, decoration::UserSemantic | decoration::UserTypeGOOGLE | decoration::CounterBuffer)
}

/// Applies one decoration. An `Offset` counts only where transform feedback can capture.
pub(super) fn decorate(io: &mut Qualifiers, kind: u32, operand: u32, can_capture: bool) {
    let small = u8::try_from(operand).unwrap_or(u8::MAX);
    match kind {
        decoration::Location if !matches!(io.location, Location::Builtin(_)) => {
            io.location = Location::Generic(operand);
            io.flags |= VarFlags::EXPLICIT_LOCATION;
        }
        decoration::BuiltIn => {
            io.location = Location::Builtin(meaning(&BUILTINS, operand).unwrap_or(Builtin::Other));
            io.flags |= match operand {
                built_in::ClipDistance | built_in::CullDistance => VarFlags::COMPACT,
                built_in::TessLevelOuter | built_in::TessLevelInner => VarFlags::COMPACT | VarFlags::PATCH,
                _ => VarFlags::EMPTY,
            };
        }
        decoration::Component => io.component = small,
        decoration::Index => io.index = small,
        decoration::Stream => io.stream = small,
        decoration::RelaxedPrecision => io.precision = Precision::Medium,
        decoration::Flat if io.interpolation != Interpolation::Explicit => io.interpolation = Interpolation::Flat,
        decoration::NoPerspective if io.interpolation == Interpolation::None => {
            io.interpolation = Interpolation::NoPerspective;
        }
        decoration::PerVertexKHR => {
            (io.interpolation, io.flags) = (Interpolation::Explicit, io.flags | VarFlags::PER_VERTEX);
        }
        decoration::ExplicitInterpAMD => {
            (io.interpolation, io.flags) = (Interpolation::Explicit, io.flags | VarFlags::FOREIGN);
        }
        decoration::XfbBuffer => (io.xfb.buffer, io.flags) = (operand, io.flags | VarFlags::EXPLICIT_XFB_BUFFER),
        decoration::XfbStride => (io.xfb.stride, io.flags) = (operand, io.flags | VarFlags::EXPLICIT_XFB_STRIDE),
        decoration::Offset if can_capture => {
            (io.xfb.offset, io.flags) = (operand, io.flags | VarFlags::EXPLICIT_XFB_OFFSET);
        }
        decoration::Location | decoration::Flat | decoration::NoPerspective | decoration::Offset => {}
        // These say nothing of how a value travels between stages.
        decoration::ColMajor | decoration::Restrict | decoration::Aliased | decoration::Coherent => {}
        decoration::NonWritable | decoration::NonReadable | decoration::NonUniform | decoration::NoContraction => {}
        decoration::RestrictPointer | decoration::AliasedPointer | decoration::InputAttachmentIndex => {}
        _ if is_for_tools(kind) => {}
        _ => io.flags |= meaning(&FLAG_DECORATIONS, kind).unwrap_or(VarFlags::FOREIGN),
    }
}

/// Moves a patch varying's location to the patch slots, once all decorations are known.
pub(super) fn settle_patch(io: &mut Qualifiers) {
    if let (true, Location::Generic(slot)) = (io.flags.contains(VarFlags::PATCH), io.location) {
        io.location = Location::Patch(slot);
    }
}
