//! What lowered loads and stores refer to in place of variables.

use super::{Op, Qualifiers, TypeId, VarFlags};

handle! {
    /// The [`Io`] of a lowered load or store.
    pub struct IoId
}

handle! {
    /// A register of a shader.
    pub struct RegisterId
}

/// Which input or output a lowered load or store reaches.
///
/// The access starts at `qualifiers.component` of the slot `qualifiers.location` plus the
/// instruction's offset operand. Components past the fourth run on into the next slot.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Io {
    /// The driver location of the first slot.
    pub base: u32,
    /// How many slots the access can reach through its offset.
    pub slots: u32,
    /// The location, component and other qualifiers.
    pub qualifiers: Qualifiers,
}

/// Storage for a back end without variables.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Register {
    /// May be empty.
    pub name: String,
    /// A scalar, a vector, or an array of scalars.
    pub ty: TypeId,
    /// The function that it belongs to, unless it is global.
    pub function: Option<super::FunctionId>,
}

impl Register {
    /// A global register.
    pub fn new(name: impl Into<String>, ty: TypeId) -> Self {
        Self { name: name.into(), ty, function: None }
    }
}

named_enum! {
    /// The point of a pixel at which an input is interpolated.
    pub enum Sampling {
        Center = 0, "center";
        Centroid = 1, "centroid";
        /// The sample that is being shaded.
        Sample = 2, "sample";
        /// The sample that an operand names.
        AtSample = 3, "at_sample";
        /// The offset from the centre that an operand gives.
        AtOffset = 4, "at_offset";
    }
}

impl Sampling {
    /// The point that an input's qualifiers ask for.
    pub(crate) fn of(flags: VarFlags) -> Self {
        match () {
            () if flags.contains(VarFlags::SAMPLE) => Self::Sample,
            () if flags.contains(VarFlags::CENTROID) => Self::Centroid,
            () => Self::Center,
        }
    }

    /// The point at which a load or an `interpolateAt*` reads an input with these qualifiers.
    pub(crate) fn of_read(op: Op, flags: VarFlags) -> Self {
        match op {
            Op::InterpolateAtSample => Self::AtSample,
            Op::InterpolateAtOffset => Self::AtOffset,
            Op::InterpolateAtCentroid => Self::Centroid,
            _ => Self::of(flags),
        }
    }

    /// What a read at this point says of the input's qualifiers.
    pub(crate) fn flags(self) -> VarFlags {
        match self {
            Self::Center => VarFlags::EMPTY,
            Self::Centroid => VarFlags::CENTROID,
            Self::Sample => VarFlags::SAMPLE,
            Self::AtSample | Self::AtOffset => VarFlags::MUST_BE_INPUT,
        }
    }
}
