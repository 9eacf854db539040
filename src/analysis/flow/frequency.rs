//! A guess at how often code runs.

/// Runs for each invocation, as a base-2 logarithm.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Frequency(i8);

impl Frequency {
    pub(crate) const ONCE: Self = Self(0);
    /// One side of a branch.
    pub(super) const ARM: Self = Self(-1);
    /// The head of a loop.
    pub(super) const LOOP: Self = Self(3);
    const RAREST: i8 = -4;

    /// As a multiple of the rarest, which makes it a whole number.
    pub(crate) const fn weight(self) -> u64 {
        1 << (self.0 - Self::RAREST)
    }
}

impl std::ops::Mul for Frequency {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        Self(self.0.saturating_add(other.0).clamp(Self::RAREST, 3 * Self::LOOP.0))
    }
}
