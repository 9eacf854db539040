//! Which candidates travel.
//!
//! A minimum cut prices each component alike, but a slot is freed only by its last one. So the cut is
//! taken at several prices, each result is split into independent moves, and the packer judges those.

use super::graph::{CandidateId, Graph, Home};
use super::groups::Groups;
use super::plan::read_points;
use crate::graph::cut::{Network, UNCUTTABLE};
use crate::graph::Sets;
use crate::ir::{Handle, Table};
use crate::link::boundary::{LaneId, Lanes, Layout, Need, Shapes};
use crate::link::pipeline::options::LinkOptions;
use std::cell::OnceCell;

/// What becomes of a candidate.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    /// The consumer has no use for it.
    Unused,
    Travels,
    /// The consumer computes it.
    Computed,
}

/// A value that takes over a lane.
#[derive(Clone, Copy)]
pub(super) struct Sent {
    pub(super) candidate: CandidateId,
    pub(super) lane: LaneId,
}

#[derive(Clone)]
pub(super) struct Choice {
    pub(super) roles: Table<CandidateId, Role>,
    pub(super) sent: Vec<Sent>,
    /// The lanes that carry nothing any more.
    vacated: Vec<LaneId>,
    /// That of the work, without the slots.
    cost: u64,
}

/// Candidates that start or stop travelling, where that does not depend on other such changes.
struct Move {
    toggled: Vec<CandidateId>,
    extra_cost: i64,
    vacated: usize,
}

/// A choice and the slots that it leaves.
struct Packed {
    choice: Choice,
    slots: u32,
}

/// How many times dearer the consumer's work is than the producer's.
const CONSUMER_WEIGHT: u64 = 16;
/// Costs are scaled by this in the network, which leaves room to break ties for what is there now.
const TIE_SCALE: u64 = 1 << 14;

/// The best choice, unless that is to leave everything as it is.
pub(super) fn choose(graph: &Graph, groups: &Groups, lanes: &Lanes, options: &LinkOptions) -> Option<Choice> {
    let can_move =
        |(_, candidate): (_, &super::graph::Candidate)| candidate.travel.is_some() && candidate.definition.is_some();
    graph.candidates.iter().any(can_move).then_some(())?;
    let chooser = Chooser::new(graph, groups, lanes, options)?;
    let mut best = None;
    let slot = chooser.slot_price;
    for roles in chooser.cuts([slot / 16, slot / 4, 1 << 32]) {
        chooser.improve(&mut best, chooser.moves(&roles));
    }
    best.map(|best| best.choice).filter(|choice| choice.roles != chooser.present.roles)
}

struct Chooser<'a> {
    graph: &'a Graph,
    groups: &'a Groups<'a>,
    lanes: &'a Lanes,
    options: &'a LinkOptions,
    /// What each candidate costs in the consumer.
    consumer_costs: Table<CandidateId, u64>,
    slot_price: u64,
    present: Choice,
    /// The packer's view of the boundary, and the slots that it takes now.
    packing: OnceCell<(Shapes, u32)>,
}

impl<'a> Chooser<'a> {
    fn new(graph: &'a Graph, groups: &'a Groups<'a>, lanes: &'a Lanes, options: &'a LinkOptions) -> Option<Self> {
        // What the consumer is given to do is repeated for each way in which it reads the inputs.
        let copies: Vec<_> = groups.list.iter().map(|(_, group)| read_points(groups.pair, group)).collect();
        let consumer_costs = Table::of(graph.candidates.iter().map(|(id, candidate)| {
            let copies = match (candidate.home, candidate.varies_with) {
                (Home::Consumer, _) => 1,
                (Home::Producer, Some(group)) => copies[group.index()].points,
                (Home::Producer, None) => copies.iter().map(|copies| copies.functions).max().unwrap_or(1),
            };
            u64::from(graph.work(id)) * u64::from(copies.max(1)) * CONSUMER_WEIGHT
        }));
        let slot_price = u64::from(options.cost_budget) * CONSUMER_WEIGHT;
        let present = Choice { roles: Table::default(), sent: Vec::new(), vacated: Vec::new(), cost: 0 };
        let mut this =
            Self { graph, groups, lanes, options, consumer_costs, slot_price, present, packing: OnceCell::new() };
        this.present = this.weigh([])?;
        Some(this)
    }

    /// The distinct cheapest cuts when a component that travels has each of these rising prices.
    fn cuts(&self, prices: [u64; 3]) -> Vec<Table<CandidateId, Role>> {
        // A candidate has one junction for "the consumer needs it" and one for "the consumer computes it".
        let (mut network, mut travelling) = (Network::new(), Vec::new());
        let junctions = Table::<CandidateId, _>::of(
            self.graph.candidates.handles().map(|_| [network.junction(), network.junction()]),
        );
        let (needed, computed) = (|id| junctions[id][0], |id| junctions[id][1]);
        for (id, candidate) in self.graph.candidates.iter() {
            if candidate.is_wanted {
                network.add(network.source, needed(id), UNCUTTABLE);
            }
            match candidate.travel {
                Some(travel) => {
                    travelling.push(network.add(needed(id), computed(id), 2 + u64::from(travel.lane.is_none())))
                }
                None => _ = network.add(needed(id), computed(id), UNCUTTABLE),
            }
            let saved = if candidate.home == Home::Consumer { u64::from(self.graph.work(id)) } else { 0 };
            let cost = candidate
                .definition
                .as_ref()
                .map_or(UNCUTTABLE, |_| (self.consumer_costs[id] - saved).min(1 << 30) * TIE_SCALE);
            if cost > 0 {
                network.add(computed(id), network.sink, cost);
            }
            candidate.operands.iter().for_each(|&operand| _ = network.add(computed(id), needed(operand), UNCUTTABLE));
        }
        let (mut cuts, mut last_price) = (Vec::new(), 0);
        for price in prices.map(|price| price.min(1 << 32)) {
            travelling.iter().for_each(|&arc| network.widen(arc, (price - last_price) * TIE_SCALE));
            last_price = price;
            network.cut();
            let travels = |id| {
                self.graph[id].travel.is_some()
                    && network.is_on_source_side(needed(id))
                    && !network.is_on_source_side(computed(id))
            };
            let roles = self.roles(travels);
            if roles != self.present.roles && cuts.last() != Some(&roles) {
                cuts.push(roles);
            }
        }
        cuts
    }

    /// What the consumer then needs, if those that it can get by travel do.
    fn roles(&self, travels: impl Fn(CandidateId) -> bool) -> Table<CandidateId, Role> {
        let mut roles = Table::filled(self.graph.candidates.len(), Role::Unused);
        for (id, candidate) in self.graph.candidates.iter().rev() {
            if candidate.is_wanted || roles[id] != Role::Unused {
                roles[id] = if travels(id) { Role::Travels } else { Role::Computed };
            }
            if roles[id] == Role::Computed {
                candidate.operands.iter().for_each(|&operand| roles[operand] = Role::Computed);
            }
        }
        roles
    }

    /// Splits the difference between a cut and the present into moves, the best bargains first.
    fn moves(&self, roles: &Table<CandidateId, Role>) -> Vec<Move> {
        let differs = |id: CandidateId| roles[id] != self.present.roles[id];
        let is_shared = |id: CandidateId| self.graph[id].varies_with.is_none() && self.graph[id].travel.is_none();
        let mut sets = Sets::new(roles.len());
        for (id, candidate) in self.graph.candidates.iter().filter(|&(id, _)| differs(id)) {
            let joined = candidate.operands.iter().filter(|&&operand| differs(operand) && !is_shared(operand));
            joined.for_each(|operand| sets.merge_into(*operand, id));
        }
        let is_toggled = |&id: &CandidateId| {
            roles[id] == if self.graph[id].lane().is_some() { Role::Computed } else { Role::Travels }
        };
        let mut toggled: Vec<_> = roles.handles().filter(is_toggled).map(|id| (sets.find(id), id)).collect();
        toggled.sort_unstable();
        let to_move = |set: &[(CandidateId, CandidateId)]| {
            let mut one = Move { toggled: set.iter().map(|&(_, id)| id).collect(), extra_cost: 0, vacated: 0 };
            let choice = self.weigh([&one])?;
            (one.extra_cost, one.vacated) = (choice.cost as i64 - self.present.cost as i64, choice.vacated.len());
            (one.extra_cost < 0 || one.vacated > 0).then_some(one)
        };
        let mut moves: Vec<_> = toggled.chunk_by(|a, b| a.0 == b.0).filter_map(to_move).collect();
        moves.sort_by_key(|one| 12 * one.extra_cost.max(0) / one.vacated.max(1) as i64);
        moves
    }

    /// The outcome of some moves, unless they send more values than they free lanes for.
    fn weigh<'m>(&self, moves: impl IntoIterator<Item = &'m Move>) -> Option<Choice> {
        let graph = self.graph;
        let mut travels =
            Table::<CandidateId, bool>::of(graph.candidates.iter().map(|(_, candidate)| candidate.lane().is_some()));
        moves.into_iter().flat_map(|one| &one.toggled).for_each(|&id| travels[id] ^= true);
        let roles = self.roles(|id| travels[id]);
        let mut free: Vec<_> = roles
            .iter()
            .filter(|(_, &role)| role != Role::Travels)
            .filter_map(|(id, _)| Some((graph[id].lane()?, graph[id].travel?.group)))
            .collect();
        free.sort_unstable();
        let (mut sent, mut cost) = (Vec::new(), 0);
        let mut is_hoisted = Table::<CandidateId, bool>::filled(roles.len(), false);
        for (id, candidate) in graph.candidates.iter().rev() {
            cost += if roles[id] == Role::Computed { self.consumer_costs[id] } else { 0 };
            if candidate.home == Home::Consumer && (is_hoisted[id] || roles[id] == Role::Travels) {
                cost += u64::from(graph.work(id));
                candidate.operands.iter().for_each(|&operand| is_hoisted[operand] = true);
            }
        }
        for (id, candidate) in
            graph.candidates.iter().filter(|&(id, _)| roles[id] == Role::Travels && graph[id].lane().is_none())
        {
            let at =
                free.iter().position(|&(_, group)| candidate.travel.is_some_and(|travel| travel.group == group))?;
            sent.push(Sent { candidate: id, lane: free.remove(at).0 });
        }
        Some(Choice { roles, sent, vacated: free.into_iter().map(|(lane, _)| lane).collect(), cost })
    }

    /// Looks for a better choice among some moves: the best of their prefixes, without those that it
    /// does not need, and with those that then cost nothing.
    fn improve(&self, best: &mut Option<Packed>, moves: Vec<Move>) {
        let (mut own, mut chosen) = (None, Vec::new());
        let free = moves.iter().take_while(|one| one.extra_cost <= 0).count();
        for count in free.max(1)..=moves.len() {
            if self.offer(&mut own, moves[..count].iter()) {
                chosen = (0..moves.len()).map(|at| at < count).collect();
            }
        }
        for at in (free..chosen.len()).rev() {
            chosen[at] ^= true;
            let picked = moves.iter().zip(&chosen).filter(|(_, &is_chosen)| is_chosen).map(|(one, _)| one);
            chosen[at] ^= !self.offer(&mut own, picked);
        }
        *best = best.take().into_iter().chain(own).min_by_key(|packed| self.merit(&packed.choice, packed.slots));
    }

    /// Less is better.
    fn merit(&self, choice: &Choice, slots: u32) -> (u64, u32, std::cmp::Reverse<usize>) {
        (choice.cost + self.slot_price * u64::from(slots), slots, std::cmp::Reverse(choice.vacated.len()))
    }

    /// Makes the outcome of some moves the best so far, if it is. Returns whether it is.
    fn offer<'m>(&self, best: &mut Option<Packed>, moves: impl Iterator<Item = &'m Move>) -> bool {
        let Some(choice) = self.weigh(moves) else { return false };
        let (shapes, slots_now) = self.packing.get_or_init(|| {
            let shapes = Shapes::new(self.groups.pair, self.lanes);
            let slots = self.slots(&shapes, &self.present);
            (shapes, slots)
        });
        let to_beat =
            best.as_ref().map_or(self.merit(&self.present, *slots_now), |best| self.merit(&best.choice, best.slots));
        let travelling = self.lanes.all().filter(|lane| lane.need != Need::Nobody && lane.scalar.bits >= 32).count();
        let fewest = travelling.saturating_sub(choice.vacated.len()).div_ceil(4) as u32;
        if self.merit(&choice, fewest) >= to_beat {
            return false;
        }
        let slots = self.slots(shapes, &choice);
        let is_better = slots <= *slots_now && self.merit(&choice, slots) < to_beat;
        if is_better {
            *best = Some(Packed { choice, slots });
        }
        is_better
    }

    fn slots(&self, shapes: &Shapes, choice: &Choice) -> u32 {
        let mut needs = self.lanes.needs();
        choice.vacated.iter().for_each(|&lane| needs[lane] = Need::Nobody);
        Layout::plan(self.lanes, shapes, needs, self.options.pack.then_some(&self.options.target)).slots
    }
}
