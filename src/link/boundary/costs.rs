//! What work and varyings cost on a target.

use crate::ir::{Effects, Op, Scalar};

/// Defines the prices, each with its value in the two presets.
macro_rules! prices {
    ($($(#[$doc:meta])* $name:ident: $desktop:expr, $slots:expr;)*) => {
        /// The prices by which code is placed in one stage or another.
        ///
        /// Each is for one scalar in one invocation. Only their ratios matter, and the presets take an addition as 10.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub struct Costs {
            $($(#[$doc])* pub $name: u32,)*
        }

        impl Costs {
            /// The least work for a desktop GPU. This is the default.
            pub const fn desktop() -> Self {
                Self { $($name: $desktop),* }
            }

            /// The fewest slots, at up to 64 operations for each.
            pub const fn slots() -> Self {
                Self { $($name: $slots),* }
            }

            /// Each price by its name.
            pub(crate) const NAMED: &[(fn(&mut Self) -> &mut u32, &str)] =
                &[$((|costs| &mut costs.$name, stringify!($name))),*];
        }
    };
}

prices! {
    /// An addition, a multiplication, a comparison or another simple operation.
    arithmetic: 10, 10;
    /// A multiplication that only feeds additions, which hardware may do in the same step.
    fused_multiply: 0, 10;
    /// A division of floats.
    division: 15, 40;
    /// A root, a power, a sine, a division of integers and the like.
    expensive: 20, 40;
    /// A texture sample, or an access of an image or a storage buffer.
    memory_access: 40, 40;
    /// How many times dearer an operation on doubles is.
    double_factor: 16, 2;
    /// The percentage of its price that is paid for an operation on uniform floats. It is 0 if the
    /// driver does those once for a whole draw.
    uniform_float_percent: 100, 100;
    /// The same for integers and booleans.
    uniform_integer_percent: 0, 100;
    /// A load of a uniform.
    uniform_load: 1, 10;
    /// Reading a uniform buffer at all.
    buffer: 28, 0;
    /// An input component that is interpolated.
    interpolated_component: 20, 0;
    /// Any other input component.
    flat_component: 10, 0;
    /// What is added for each component by which a boundary grows, such as for the register that holds it.
    added_component: 3, u32::MAX;
    /// What moving code must gain in a stage that has branches, since its driver may then flatten one that it did not.
    branch_risk: 30, 0;
    /// A saturation or an export, once the arithmetic that did it in the same step has moved away.
    lone_sequel: 10, 10;
    /// A slot, to the stage that reads it.
    slot: 7, 640;
    /// A slot, to the stage that writes it.
    exported_slot: 10, 0;
    /// How many times a stage runs for each run of the stage before it.
    pixels_per_vertex: 10, 16;
}

impl Default for Costs {
    fn default() -> Self {
        Self::desktop()
    }
}

/// An operation, as far as its price goes.
#[derive(Clone, Copy)]
pub(crate) struct Work {
    pub(crate) op: Op,
    pub(crate) effects: Effects,
    pub(crate) scalar: Scalar,
    /// The length of a dot product, or the most scalars in an operand or result of a foreign operation.
    pub(crate) width: u32,
    /// It is a product that only feeds additions.
    pub(crate) is_fused: bool,
    pub(crate) is_uniform: bool,
}

impl Costs {
    /// The fewest slots, at up to `budget` operations for each.
    pub(crate) const fn with_budget(budget: u32) -> Self {
        Self { slot: budget.saturating_mul(Self::slots().arithmetic), ..Self::slots() }
    }

    pub(crate) fn of(&self, Work { op, effects, scalar, width, is_fused, is_uniform }: Work) -> u64 {
        let (price, count) = match op {
            // Hardware negates an operand for nothing.
            Op::FNeg | Op::Bitcast | Op::Copy => (0, 0),
            _ if effects.contains(Effects::MODIFIER) => (0, 0),
            Op::FMul => (if is_fused { self.fused_multiply } else { self.arithmetic }, 1),
            Op::FDiv => (self.division, 1),
            Op::Mix => (self.arithmetic, 2),
            _ if effects
                .intersects(Effects::TEXTURE | Effects::IMAGE | Effects::READS_MEMORY | Effects::WRITES_MEMORY) =>
            {
                return self.memory_access.into();
            }
            _ if effects.contains(Effects::READS_UNIFORM) => return u64::from(self.uniform_load) * u64::from(width),
            _ if effects.contains(Effects::EXPENSIVE) => (self.expensive, width),
            _ => (self.arithmetic, width),
        };
        let factor = if scalar.is_float() && scalar.bits == 64 { self.double_factor } else { scalar.components() };
        let percent = match is_uniform {
            false => 100,
            true if scalar.is_float() => self.uniform_float_percent,
            true => self.uniform_integer_percent,
        };
        [count, factor, percent].into_iter().fold(price.into(), |all: u64, by| all.saturating_mul(by.into())) / 100
    }

    pub(crate) fn component(&self, is_interpolated: bool) -> u64 {
        if is_interpolated { self.interpolated_component } else { self.flat_component }.into()
    }
}
