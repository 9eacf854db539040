//! The values at a boundary that may either travel or be computed in the consumer.

use super::exits::Computed;
use super::groups::GroupId;
use super::recipe::Operation;
use super::uniforms::Import;
use crate::analysis::flow::Frequency;
use crate::analysis::terms::TermId;
use crate::ir::{Arena, Scalar};
use crate::link::boundary::LaneId;

/// Larger graphs are not grown, which bounds the search.
const MAX_CANDIDATES: usize = 2048;

handle! {
    pub(super) struct CandidateId
}

/// The stage that computes a value now.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Home {
    Producer,
    Consumer,
}

/// How the stage that is not its home can come by a value.
#[derive(Clone, Debug)]
pub(super) enum Definition {
    /// Not a value, but what it takes to read a buffer at all. Loads have it as their operand.
    Binding,
    Load(Import),
    Compute(Operation),
}

/// What holds of a value and of all that it is computed from.
#[derive(Clone, Copy, Debug)]
pub(super) struct Safety {
    /// It may be computed where it was not before.
    pub(super) is_speculatable: bool,
    /// It is finite if the inputs and uniforms are.
    pub(super) is_finite: bool,
}

impl Safety {
    pub(super) const FULL: Self = Self { is_speculatable: true, is_finite: true };
}

/// How a candidate could travel.
#[derive(Clone, Copy, Debug)]
pub(super) struct Travel {
    pub(super) group: GroupId,
    /// The lane that carries it now.
    pub(super) lane: Option<LaneId>,
    /// Its term in its home stage.
    pub(super) term: TermId,
}

#[derive(Debug)]
pub(super) struct Candidate {
    pub(super) home: Home,
    pub(super) scalar: Scalar,
    /// None if only its home can compute it.
    pub(super) definition: Option<Definition>,
    /// All earlier than it is.
    pub(super) operands: Vec<CandidateId>,
    pub(super) travel: Option<Travel>,
    /// The group whose reads it follows from; None if it is uniform.
    pub(super) varies_with: Option<GroupId>,
    pub(super) safety: Safety,
    /// Code that stays in the consumer uses it.
    pub(super) is_wanted: bool,
    /// Where the consumer computes it, if that is its home.
    pub(super) results: Vec<Computed>,
    /// How often the busiest of those runs.
    pub(super) frequency: Option<Frequency>,
    /// In the consumer, something other than an addition uses it.
    pub(super) stands_alone: bool,
    /// The consumer saturates it or writes it out, which hardware does in the step that computes it.
    pub(super) has_free_sequel: bool,
}

impl Candidate {
    pub(super) fn new(home: Home, scalar: Scalar, definition: Option<Definition>, operands: Vec<CandidateId>) -> Self {
        Self {
            home,
            scalar,
            definition,
            operands,
            travel: None,
            varies_with: None,
            safety: Safety::FULL,
            is_wanted: false,
            results: Vec::new(),
            frequency: None,
            stands_alone: false,
            has_free_sequel: false,
        }
    }

    pub(super) fn computed(home: Home, scalar: Scalar, operation: Operation, operands: Vec<CandidateId>) -> Self {
        Self::new(home, scalar, Some(Definition::Compute(operation)), operands)
    }

    /// The lane that carries it now.
    pub(super) fn lane(&self) -> Option<LaneId> {
        self.travel?.lane
    }
}

#[derive(Default)]
pub(super) struct Graph {
    pub(super) candidates: Arena<CandidateId, Candidate>,
}

impl Graph {
    pub(super) fn is_full(&self) -> bool {
        self.candidates.len() >= MAX_CANDIDATES
    }

    /// `own` is the safety of the candidate's own operation.
    pub(super) fn add(&mut self, mut candidate: Candidate, own: Safety) -> CandidateId {
        let operands = || candidate.operands.iter().map(|&operand| &self[operand]);
        // The consumer's arithmetic starts from what arrives, however that was computed.
        let safeties = || operands().filter(|operand| operand.home == candidate.home).map(|operand| operand.safety);
        let varies_with = candidate.varies_with.or(operands().find_map(|operand| operand.varies_with));
        candidate.safety = Safety {
            is_speculatable: own.is_speculatable && safeties().all(|safety| safety.is_speculatable),
            is_finite: own.is_finite && safeties().all(|safety| safety.is_finite),
        };
        candidate.varies_with = varies_with;
        self.candidates.push(candidate)
    }

    /// Says that nothing in the consumer can do without the lanes' values.
    pub(super) fn want_all_lanes(&mut self) {
        for id in self.candidates.handles() {
            self.candidates[id].is_wanted = self[id].lane().is_some();
        }
    }

    /// The operands whose values it takes to compute a candidate.
    pub(super) fn arguments(&self, id: CandidateId) -> &[CandidateId] {
        match self[id].definition {
            Some(Definition::Load(_)) => &[],
            _ => &self[id].operands,
        }
    }
}

impl std::ops::Index<CandidateId> for Graph {
    type Output = Candidate;

    fn index(&self, id: CandidateId) -> &Candidate {
        &self.candidates[id]
    }
}
