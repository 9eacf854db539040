//! Where inputs and outputs sit: all arithmetic on slots and components.
//!
//! A `dvec3` at location 2 is one [`Leaf`] of three scalars, each two components wide, so
//! [`Leaf::cell`] puts the third at location 3, component 0. [`Part`] steps down to one element or
//! member of a variable, and [`Lowered`] takes a lowered load or store apart.

mod cell;
mod leaves;
mod lowered;
mod part;

pub(crate) use cell::Cell;
pub(crate) use leaves::*;
pub(crate) use lowered::*;
pub(crate) use part::*;
