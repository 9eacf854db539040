//! Runs whole pipelines on made-up attributes and resources, recording all that an application could see.

mod arithmetic;
mod datum;
mod foreign;
mod hazards;
mod interface;
mod invocation;
pub mod layout;
mod memory;
mod pipeline;
mod subgroup;
mod tests;

use datum::{truncate, Datum};
use hazards::Hazards;
use layout::Place;
pub use pipeline::{run, CORNERS};
use stagelink::ir::{Scalar, ScalarKind, Stage};
use stagelink::link::{Packing, Specialization};
use std::collections::BTreeMap;

/// The tag of the cross-invocation instruction that orders the uses of shared outputs.
pub const BARRIER: u64 = 0xba44;
/// The tag of the one that gives the operand of the first active invocation.
pub const READ_FIRST: u64 = 0xf125;

/// What a pipeline runs with.
#[derive(Clone, Default)]
pub struct Draw {
    /// Decides attributes, resources and the places of fragments.
    pub seed: u64,
    /// How the hardware interpolates.
    pub packing: Packing,
    pub specializations: Vec<Specialization>,
    /// Other specialization constants take their defaults, not arbitrary values.
    pub uses_defaults: bool,
}

impl Draw {
    fn specialized(&self, stage: Stage, scalar: Scalar, id: u32, default: u64) -> Datum {
        match self.specializations.iter().find(|given| given.stage == stage && given.id == id) {
            Some(given) if scalar.kind == ScalarKind::Bool => Datum::of((given.bits != 0).into()),
            Some(given) => Datum::of(truncate(given.bits, scalar.bits)),
            None if self.uses_defaults => Datum::of(default),
            None => Datum::arbitrary(scalar, (self.seed, stage, id)),
        }
    }
}

/// A scalar that an application could see. `number` counts the stage's vertices or fragments.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Event {
    SideEffect {
        stage: Stage,
        number: usize,
        invocation: usize,
        order: usize,
        index: usize,
    },
    Output {
        stage: Stage,
        number: usize,
        place: Place,
    },
    Captured {
        buffer: u32,
        byte: u32,
    },
    /// Whether a fragment was not discarded.
    Covered(usize),
}

/// All that a draw did.
#[derive(Default)]
pub struct Trace {
    events: BTreeMap<Event, (Scalar, Datum)>,
    hazards: Hazards,
    /// A comparison or conversion was so close that other rounding could have changed it.
    pub has_close_call: bool,
}

/// How two traces may differ.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Tolerance {
    /// Not in any bit.
    Exact,
    /// Floats that are not invariant or exact may differ by [`arithmetic::MARGIN`] times the sum of
    /// their running error bounds.
    Rounding,
    /// Likewise for every float, and outputs may be narrower.
    Precision,
}

impl Trace {
    fn merge(&mut self, other: Self) {
        self.events.extend(other.events);
        self.hazards.merge(other.hazards);
        self.has_close_call |= other.has_close_call;
    }

    /// Whether the draw has undefined behaviour. A pass is then free to add more of that kind.
    pub fn has_fault(&self) -> bool {
        !self.hazards.faults.is_empty()
    }

    /// A 64-bit output that was stored as two words.
    fn joined_words(&self, event: Event, scalar: Scalar) -> Option<(Scalar, Datum)> {
        let mut next = event;
        match &mut next {
            Event::Output { place, .. } if scalar.bits == 64 => place.component += 1,
            Event::Captured { byte, .. } if scalar.bits == 64 => *byte += 4,
            _ => return None,
        }
        let word = |event| self.events.get(&event).filter(|word| word.0.bits == 32).map(|word| word.1);
        let (low, high) = (word(event)?, word(next)?);
        Some((scalar, Datum::derived(high.bits << 32 | low.bits, &[low, high])))
    }

    /// Checks that `other` does all that this does. What is undefined here may be anything there.
    pub fn admits(&self, other: &Self, tolerance: Tolerance) -> Result<(), String> {
        self.hazards.admits(&other.hazards)?;
        let is_new_effect = |event: &&Event| !matches!(event, Event::Output { .. } | Event::Captured { .. });
        if let Some(event) = other.events.keys().filter(is_new_effect).find(|event| !self.events.contains_key(event)) {
            return Err(format!("an event is new: {event:?}"));
        }
        for (event, &expected) in self.events.iter().filter(|(_, (_, datum))| datum.is_defined) {
            let found = other
                .joined_words(*event, expected.0)
                .or(other.events.get(event).copied())
                .unwrap_or((expected.0, unwritten(*event)));
            if let Some(fault) = difference(expected, found, tolerance) {
                return Err(format!("{fault}: {event:?} was {}, is {}", describe(expected), describe(found)));
            }
        }
        Ok(())
    }
}

/// What the rasterizer takes in place of an output: the first layer and viewport.
fn unwritten(event: Event) -> Datum {
    use stagelink::ir::{Builtin, Location};
    match event {
        Event::Output { place, .. }
            if matches!(place.location, Location::Builtin(Builtin::Layer | Builtin::Viewport)) =>
        {
            Datum::derived(0, &[])
        }
        _ => Datum::UNDEFINED,
    }
}

fn difference(
    (scalar, old): (Scalar, Datum),
    (found, new): (Scalar, Datum),
    tolerance: Tolerance,
) -> Option<&'static str> {
    let (x, y) = (old.float(scalar.bits), new.float(found.bits));
    let may_round = scalar.is_float() && tolerance > if old.is_exact { Tolerance::Rounding } else { Tolerance::Exact };
    let is_same =
        (old.bits == new.bits && scalar.bits == found.bits) || (scalar.is_float() && x.is_nan() && y.is_nan());
    let is_far = x.is_finite() && (x - y).abs() > arithmetic::MARGIN * (old.error + new.error);
    match () {
        () if !new.is_defined => Some("a value is lost"),
        () if new.losses & !(old.losses | if may_round { datum::BLENDED } else { 0 }) != 0 => {
            Some("a value is less precise")
        }
        () if scalar.bits != found.bits && tolerance != Tolerance::Precision => Some("a value changes width"),
        () if is_same || (may_round && !is_far) => None,
        () => Some("a value changes"),
    }
}

fn describe((scalar, datum): (Scalar, Datum)) -> String {
    match scalar.kind {
        _ if !datum.is_defined => "undefined".into(),
        ScalarKind::Float => format!("{:?} ± {:.1e} (losses {})", datum.float(scalar.bits), datum.error, datum.losses),
        _ => format!("{:#x} (losses {})", datum.bits, datum.losses),
    }
}
