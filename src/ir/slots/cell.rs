//! The place of one scalar.

use crate::ir::{Location, Qualifiers, Scalar};

/// Where a scalar starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Cell {
    pub(crate) location: Location,
    pub(crate) high_half: bool,
    pub(crate) component: u8,
}

impl Cell {
    /// The component at which something with these qualifiers starts, in whichever half.
    pub(crate) fn start_of(io: &Qualifiers) -> Self {
        Self { location: io.location, high_half: false, component: io.component }
    }

    /// The halves of components that a scalar here covers: low halves in bits 0 to 3, high above.
    pub(crate) fn halves(self, scalar: Scalar) -> u8 {
        match scalar.bits {
            64 => (0x33u32 << self.component) as u8,
            32 => 0x11 << self.component,
            _ => 1 << (self.component + 4 * u8::from(self.high_half)),
        }
    }

    /// The number of a generic or patch slot.
    pub(crate) fn number(self) -> u32 {
        match self.location {
            Location::Generic(number) | Location::Patch(number) => number,
            _ => 0,
        }
    }

    /// The same place in another generic or patch slot.
    pub(crate) fn numbered(self, number: u32) -> Self {
        Self { location: if self.is_patch() { Location::Patch(number) } else { Location::Generic(number) }, ..self }
    }

    /// Where this cell goes when the aggregate that starts at `from` moves to `to`.
    pub(crate) fn shifted(self, from: Self, to: Self) -> Self {
        let component = (self.component + to.component).wrapping_sub(from.component);
        Self { component, ..self.numbered((self.number() + to.number()).saturating_sub(from.number())) }
    }

    /// A number that sorts as generic and patch cells do.
    pub(crate) fn rank(self) -> u32 {
        u32::from(self.is_patch()) << 20
            | self.number() << 3
            | u32::from(self.high_half) << 2
            | u32::from(self.component)
    }

    /// The cell of the `index`th scalar of a vector that starts here and stays in the slot.
    pub(crate) fn after(self, index: u32, scalar: Scalar) -> Self {
        Self { component: self.component + (index * scalar.components()) as u8, ..self }
    }

    /// The cell of each 32 bits of a scalar here.
    pub(crate) fn words(self, scalar: Scalar) -> impl Iterator<Item = Self> {
        (0..scalar.components()).map(move |index| self.after(index, Scalar::U32))
    }

    pub(crate) fn is_patch(self) -> bool {
        matches!(self.location, Location::Patch(_))
    }

    pub(crate) fn is_generic(self) -> bool {
        matches!(self.location, Location::Generic(_) | Location::Patch(_))
    }
}
