//! What follows from sending some candidates and not others.

use super::graph::{CandidateId, Graph, Home};
use super::groups::{GroupId, Groups};
use super::prices::Price;
use crate::ir::Table;
use crate::link::boundary::LaneId;

/// What becomes of a candidate.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    /// The consumer has no use for it.
    Unused,
    Travels,
    /// The consumer computes it.
    Computed,
}

/// A value that starts to travel.
#[derive(Clone, Copy)]
pub(super) struct Sent {
    pub(super) candidate: CandidateId,
    pub(super) group: GroupId,
    /// The lane that it takes over, unless it needs a new one.
    pub(super) lane: Option<LaneId>,
}

#[derive(Clone, Default)]
pub(super) struct Choice {
    pub(super) roles: Table<CandidateId, Role>,
    /// In the order of their groups.
    pub(super) sent: Vec<Sent>,
    /// The lanes that carry nothing any more.
    pub(super) vacated: Vec<LaneId>,
    /// That of the work and the components, without the slots.
    pub(super) cost: u64,
}

/// What the consumer needs, if those candidates travel for which `travels` holds.
pub(super) fn roles(graph: &Graph, travels: impl Fn(CandidateId) -> bool) -> Table<CandidateId, Role> {
    let mut roles = Table::filled(graph.candidates.len(), Role::Unused);
    for (id, candidate) in graph.candidates.iter().rev() {
        if candidate.is_wanted || roles[id] != Role::Unused {
            roles[id] = if travels(id) || candidate.definition.is_none() { Role::Travels } else { Role::Computed };
        }
        if roles[id] == Role::Computed {
            candidate.operands.iter().for_each(|&operand| roles[operand] = Role::Computed);
        }
    }
    roles
}

/// The price of a candidate's travelling. One that is uniform is taken to be flat until it has been packed.
pub(super) fn fare(graph: &Graph, groups: &Groups, id: CandidateId, price: Price) -> Option<u64> {
    let like = groups.list[graph[id].travel?.group].like;
    Some(if like.class.is_interpolated() && !like.is_convergent { price.interpolated } else { price.flat })
}

impl Choice {
    /// None if something must travel that cannot.
    pub(super) fn new(
        graph: &Graph,
        groups: &Groups,
        prices: &Table<CandidateId, Price>,
        roles: Table<CandidateId, Role>,
    ) -> Option<Self> {
        let (mut sent, mut free, mut cost) = (Vec::new(), Vec::new(), 0);
        let mut is_hoisted = Table::<CandidateId, bool>::filled(roles.len(), false);
        for (id, candidate) in graph.candidates.iter().rev() {
            cost += match roles[id] {
                Role::Unused => 0,
                Role::Travels => fare(graph, groups, id, prices[id])?,
                Role::Computed => prices[id].in_consumer,
            };
            if candidate.home == Home::Consumer && (is_hoisted[id] || roles[id] == Role::Travels) {
                cost += prices[id].in_producer;
                candidate.operands.iter().for_each(|&operand| is_hoisted[operand] = true);
            }
            let Some(travel) = candidate.travel else { continue };
            match (travel.lane, roles[id] == Role::Travels) {
                (None, true) => sent.push(Sent { candidate: id, group: travel.group, lane: None }),
                (Some(lane), false) => free.push((lane, travel.group)),
                _ => {}
            }
        }
        free.sort_unstable();
        sent.sort_unstable_by_key(|sent| (sent.group, sent.candidate));
        for sent in &mut sent {
            sent.lane = free.iter().position(|&(_, group)| group == sent.group).map(|at| free.remove(at).0);
            (sent.lane.is_some() || groups.list[sent.group].may_grow).then_some(())?;
        }
        Some(Self { roles, sent, vacated: free.into_iter().map(|(lane, _)| lane).collect(), cost })
    }

    /// The values that need new lanes.
    pub(super) fn added(&self) -> impl Iterator<Item = &Sent> {
        self.sent.iter().filter(|sent| sent.lane.is_none())
    }

    /// How many more components travel than now.
    pub(super) fn growth(&self) -> i64 {
        self.added().count() as i64 - self.vacated.len() as i64
    }
}
