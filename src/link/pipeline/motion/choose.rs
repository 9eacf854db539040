//! Which candidates travel.
//!
//! A minimum cut prices each component alike, but a slot is freed only by its last one, and room for
//! new ones is scarce. So the cut is taken at several prices, each result is split into independent
//! moves, and the packer judges those.

use super::choice::{fare, roles, Choice, Role};
use super::graph::{Candidate, CandidateId, Graph};
use super::groups::Groups;
use super::prices::{self, shared, Price};
use crate::graph::cut::{Junction, Network, UNCUTTABLE};
use crate::graph::Sets;
use crate::ir::{Handle, Table};
use crate::link::boundary::{Costs, LaneId, Lanes, Layout, Need, Shapes};
use crate::link::pipeline::cost::slots;
use crate::link::pipeline::options::LinkOptions;
use std::cell::OnceCell;

/// Costs are scaled by this in the network, which leaves room to break ties for what is there now.
const TIE_SCALE: u64 = 1 << 14;
/// A price at which as few components travel as can.
const PROHIBITIVE: u64 = 1 << 32;

/// Candidates that start or stop travelling, where that does not depend on other such changes.
struct Move {
    toggled: Vec<CandidateId>,
    extra_cost: i64,
    growth: i64,
}

#[derive(Clone, Copy)]
struct Junctions {
    needed: Junction,
    computed: Junction,
}

/// How good a choice is. Less is better.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Merit {
    overflows: bool,
    cost: u64,
    slots: u32,
    growth: i64,
}

pub(super) struct Judged {
    pub(super) choice: Choice,
    merit: Merit,
}

/// What moving the vector of a lane would have added to each run of the consumer.
pub(super) struct Forgone {
    pub(super) lane: LaneId,
    pub(super) cost: i64,
}

pub(super) struct Chooser<'a> {
    graph: &'a Graph,
    groups: &'a Groups<'a>,
    lanes: &'a Lanes,
    options: &'a LinkOptions,
    costs: Costs,
    prices: Table<CandidateId, Price>,
    present: Choice,
    declared_slots: u32,
    shapes: OnceCell<Shapes>,
    present_merit: OnceCell<Merit>,
}

impl<'a> Chooser<'a> {
    /// None if there is nothing to choose.
    pub(super) fn new(
        graph: &'a Graph,
        groups: &'a Groups<'a>,
        lanes: &'a Lanes,
        options: &'a LinkOptions,
    ) -> Option<Self> {
        graph
            .candidates
            .items()
            .iter()
            .find(|candidate| candidate.travel.is_some() && candidate.definition.is_some())?;
        let costs = options.costs();
        let prices = prices::of(graph, groups, lanes, &costs);
        let present = Choice::new(graph, groups, &prices, roles(graph, |id| graph[id].lane().is_some()))?;
        let (shapes, present_merit) = (OnceCell::new(), OnceCell::new());
        let declared_slots = slots(&groups.pair.producer.outputs);
        Some(Self { graph, groups, lanes, options, costs, prices, present, declared_slots, shapes, present_merit })
    }

    /// The best choice, unless that is to leave everything as it is.
    pub(super) fn best(&self) -> Option<Judged> {
        let (slot, operation) = (self.slot_price(), shared(&self.costs, 0, self.costs.arithmetic));
        let mut premiums = [0, slot / 16, slot / 4, 2 * operation, 8 * operation, PROHIBITIVE];
        premiums.sort_unstable();
        let found = self.cuts(&premiums).into_iter().filter_map(|roles| self.search(self.moves(&roles)));
        found.min_by_key(|judged| judged.merit).filter(|best| best.choice.roles != self.present.roles)
    }

    fn slot_price(&self) -> u64 {
        shared(&self.costs, self.costs.exported_slot, self.costs.slot)
    }

    /// The distinct cheapest cuts when each component that travels costs each of these rising premiums more.
    fn cuts(&self, premiums: &[u64]) -> Vec<Table<CandidateId, Role>> {
        // A candidate has a junction for "the consumer needs it", and if it may travel another for "the consumer
        // computes it". What costs nothing either way has none.
        let (mut network, mut travelling) = (Network::new(), Vec::new());
        let mut junctions = Table::<CandidateId, Option<Junctions>>::with_capacity(self.graph.candidates.len());
        for (id, candidate) in self.graph.candidates.iter() {
            let (price, tie) = (self.prices[id], 2 + u64::from(candidate.lane().is_none()));
            let cost = price.in_consumer.saturating_sub(price.in_producer) * TIE_SCALE;
            let cost = candidate.definition.as_ref().map_or(UNCUTTABLE, |_| cost);
            let operands = candidate.operands.iter().filter_map(|&operand| junctions[operand]);
            let fare = fare(self.graph, self.groups, id, price);
            if fare.is_none() && cost == 0 && operands.clone().next().is_none() {
                junctions.push(None);
                continue;
            }
            let needed = network.junction();
            let computed = fare.map_or(needed, |_| network.junction());
            if candidate.is_wanted {
                network.add(network.source, needed, UNCUTTABLE);
            }
            travelling.extend(fare.map(|fare| network.add(needed, computed, fare * TIE_SCALE + tie)));
            if cost > 0 {
                network.add(computed, network.sink, cost);
            }
            operands.for_each(|operand| _ = network.add(computed, operand.needed, UNCUTTABLE));
            junctions.push(Some(Junctions { needed, computed }));
        }
        let (mut cuts, mut last) = (Vec::new(), 0);
        for premium in premiums.iter().map(|&premium| premium.min(PROHIBITIVE)) {
            travelling.iter().for_each(|&arc| network.widen(arc, (premium - last) * TIE_SCALE));
            last = premium;
            network.cut();
            let is_cut =
                |own: Junctions| network.is_on_source_side(own.needed) && !network.is_on_source_side(own.computed);
            let roles = roles(self.graph, |id| junctions[id].is_some_and(is_cut));
            if roles != self.present.roles && cuts.last() != Some(&roles) {
                cuts.push(roles);
            }
        }
        cuts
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
            let toggled: Vec<_> = set.iter().map(|&(_, id)| id).collect();
            let choice = self.changed(&self.present, &toggled)?;
            Some(Move { toggled, extra_cost: choice.cost as i64 - self.present.cost as i64, growth: choice.growth() })
        };
        let mut moves: Vec<_> = toggled.chunk_by(|a, b| a.0 == b.0).filter_map(to_move).collect();
        moves.sort_by_key(|one| 12 * one.extra_cost / one.growth.abs().max(1));
        moves
    }

    fn changed<'t>(&self, base: &Choice, toggled: impl IntoIterator<Item = &'t CandidateId>) -> Option<Choice> {
        let travels = |(id, candidate): (CandidateId, &Candidate)| match base.roles[id] {
            Role::Unused => candidate.lane().is_some(),
            role => role == Role::Travels,
        };
        let mut travels = Table::<CandidateId, bool>::of(self.graph.candidates.iter().map(travels));
        toggled.into_iter().for_each(|&id| travels[id] ^= true);
        Choice::new(self.graph, self.groups, &self.prices, roles(self.graph, |id| travels[id]))
    }

    /// Takes the best prefix of the moves that free components, without those that it does not need, and
    /// then as many of the others as there is room for.
    fn search(&self, moves: Vec<Move>) -> Option<Judged> {
        let (freeing, growing): (Vec<_>, Vec<_>) = moves.iter().partition(|one| one.growth < 0);
        let (mut best, mut chosen) = (None, Vec::new());
        let free = freeing.iter().take_while(|one| one.extra_cost <= 0).count();
        for count in free.max(1)..=freeing.len() {
            if self.offer(&mut best, &freeing[..count]) == Verdict::Best {
                chosen = freeing[..count].to_vec();
            }
        }
        for at in (free..chosen.len()).rev() {
            let dropped = chosen.remove(at);
            if self.offer(&mut best, &chosen) != Verdict::Best {
                chosen.insert(at, dropped);
            }
        }
        // Some pay only together, as when they take the last reads of a buffer with them.
        for one in growing {
            chosen.push(one);
            if self.offer(&mut best, &chosen) == Verdict::NoRoom {
                chosen.pop();
            }
        }
        best
    }

    /// Makes the outcome of some moves the best so far, if it is.
    fn offer(&self, best: &mut Option<Judged>, moves: &[&Move]) -> Verdict {
        let Some(choice) = self.changed(&self.present, moves.iter().flat_map(|one| &one.toggled)) else {
            return Verdict::NoRoom;
        };
        if !self.groups.may_take_over(choice.sent.iter().filter_map(|sent| sent.lane)) {
            return Verdict::Worse;
        }
        let present = self.present_merit();
        let to_beat = best.as_ref().map_or(present, |best| best.merit);
        let most = present.slots.max(self.declared_slots).saturating_add(self.lanes.spare_locations);
        let travelling = self.lanes.all().filter(|lane| lane.need != Need::Nobody && lane.scalar.bits >= 32).count();
        let fewest = (travelling as i64 + choice.growth() + 3).max(0) as u32 / 4;
        let is_growing = choice.added().next().is_some();
        if fewest > most || (!is_growing && self.merit(&choice, fewest, false) >= to_beat) {
            return if fewest > most { Verdict::NoRoom } else { Verdict::Worse };
        }
        let merit = self.judge(&choice);
        if merit.slots > most || (merit.overflows && is_growing) {
            Verdict::NoRoom
        } else if merit < to_beat {
            *best = Some(Judged { choice, merit });
            Verdict::Best
        } else {
            Verdict::Worse
        }
    }

    /// What a choice has to beat.
    fn present_merit(&self) -> Merit {
        *self.present_merit.get_or_init(|| {
            let has_branches = self.groups.pair.consumer.flow().is_none_or(|flow| !flow.branches().is_empty());
            let risk = shared(&self.costs, 0, if has_branches { self.costs.branch_risk } else { 0 });
            let merit = self.judge(&self.present);
            Merit { cost: merit.cost.saturating_sub(risk), ..merit }
        })
    }

    fn merit(&self, choice: &Choice, slots: u32, overflows: bool) -> Merit {
        let growth = choice.growth();
        let added = shared(&self.costs, 0, self.costs.added_component) * growth.max(0) as u64;
        Merit { overflows, cost: choice.cost + added + self.slot_price() * u64::from(slots), slots, growth }
    }

    /// Asks the packer what a choice does to the slots.
    fn judge(&self, choice: &Choice) -> Merit {
        let pair = self.groups.pair;
        let plan = |lanes: &Lanes, shapes: &Shapes| {
            let mut needs = lanes.needs();
            choice.vacated.iter().for_each(|&lane| needs[lane] = Need::Nobody);
            Layout::plan(lanes, shapes, needs, &self.options.target, self.options.pack)
        };
        let added: Vec<_> = choice.added().collect();
        if added.is_empty() {
            let layout = plan(self.lanes, self.shapes.get_or_init(|| Shapes::new(pair, self.lanes)));
            return self.merit(choice, layout.slots, !layout.fits);
        }
        let mut lanes = self.lanes.clone();
        for alike in added.chunk_by(|a, b| a.group == b.group) {
            lanes.reserve(self.groups.list[alike[0].group].like, alike.len() as u32);
        }
        let layout = plan(&lanes, &Shapes::new(pair, &lanes));
        let mut merit = self.merit(choice, layout.slots, !layout.fits);
        for (sent, assignment) in added.iter().zip(&layout.assignments(&lanes).items()[self.lanes.list.len()..]) {
            let price = self.prices[sent.candidate];
            if self.groups.list[sent.group].like.is_convergent
                && assignment.is_some_and(|own| own.class.is_interpolated())
            {
                merit.cost += price.interpolated.saturating_sub(price.flat);
            }
        }
        merit
    }

    /// Prices the moving of each vector that still travels, and that the consumer could compute.
    pub(super) fn forgone(&self, best: Option<&Judged>) -> Vec<Forgone> {
        let base = best.map_or(&self.present, |best| &best.choice);
        let vector = |lane: LaneId| {
            let port =
                self.lanes[lane].ports.input.filter(|&port| self.groups.pair.consumer.inputs[port].variable.is_some());
            (
                self.lanes[lane].cell.location,
                port.map(|port| self.groups.pair.consumer.inputs.vector_start(port).index()),
            )
        };
        let movable = self
            .graph
            .candidates
            .iter()
            .filter(|&(id, own)| base.roles[id] == Role::Travels && own.definition.is_some());
        let mut movable: Vec<_> = movable.filter_map(|(id, candidate)| Some((candidate.lane()?, id))).collect();
        movable.sort_unstable();
        let mut all = Vec::new();
        for own in movable.chunk_by(|a, b| vector(a.0) == vector(b.0)) {
            let Some(choice) = self.changed(base, own.iter().map(|(_, id)| id)) else { continue };
            let extra = self.judge(&choice).cost as i64
                - best.map_or_else(|| self.present_merit(), |best| best.merit).cost as i64;
            let cost = extra / shared(&self.costs, 0, 1).max(1) as i64;
            all.extend(own.iter().map(|&(lane, _)| Forgone { lane, cost }));
        }
        all
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Verdict {
    Best,
    Worse,
    NoRoom,
}
