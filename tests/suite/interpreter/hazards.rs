//! What a draw does that the specifications leave undefined, or define only if the application is ready for it.

use super::layout::Place;
use std::collections::{BTreeMap, BTreeSet};

/// A kind of undefined behaviour. The run goes on, with an undefined value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fault {
    ZeroDivisor,
    DivisionOverflow,
    ConversionOutOfRange,
    IndexOutOfRange,
    /// An operand that a foreign instruction's effects warn of is zero.
    ForeignOperand,
    DataRace,
    DivergentBarrier,
}

/// Something that need not be bound, or no larger than the shaders' use of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Resource {
    Buffer { set: u32, binding: Option<u32>, element: usize },
    Foreign { tag: u64 },
}

#[derive(Default)]
pub struct Hazards {
    pub faults: BTreeSet<Fault>,
    /// The offset of the last scalar that is touched in each.
    resources: BTreeMap<Resource, u32>,
}

impl Hazards {
    pub fn touch(&mut self, resource: Resource, byte: u32) {
        let last = self.resources.entry(resource).or_default();
        *last = byte.max(*last);
    }

    pub fn merge(&mut self, other: Self) {
        self.faults.extend(other.faults);
        other.resources.into_iter().for_each(|(resource, byte)| self.touch(resource, byte));
    }

    /// Checks that `other` is safe wherever this is.
    pub fn admits(&self, other: &Self) -> Result<(), String> {
        if let Some(fault) = other.faults.difference(&self.faults).next() {
            return Err(format!("behaviour is newly undefined by {fault:?}"));
        }
        other.resources.iter().try_for_each(|(resource, byte)| match self.resources.get(resource) {
            None => Err(format!("a resource is newly touched: {resource:?}")),
            Some(last) if last < byte => Err(format!("a buffer is read further: {resource:?} at {byte}, past {last}")),
            _ => Ok(()),
        })
    }
}

/// Who has used each output of a patch or workgroup since the last barrier.
#[derive(Default)]
pub struct OutputUses(BTreeMap<(Option<usize>, Place), Vec<Use>>);

#[derive(Clone, Copy)]
pub struct Use {
    pub invocation: usize,
    /// None for a read.
    pub written: Option<u64>,
}

impl OutputUses {
    /// Notes a use, and returns whether it races with another. Invocations may all write the same bits.
    pub fn races(&mut self, vertex: Option<usize>, place: Place, new: Use) -> bool {
        let uses = self.0.entry((vertex, place)).or_default();
        // Reading its own write adds nothing: another's write either agrees or races already.
        if new.written.is_none() && uses.iter().any(|old| old.invocation == new.invocation) {
            return false;
        }
        uses.push(new);
        uses.iter().any(|old| old.invocation != new.invocation && old.written != new.written)
    }
}
