//! What each candidate costs in either stage, and on its way between them.

use super::graph::{Candidate, CandidateId, Definition, Graph, Home};
use super::groups::Groups;
use super::plan::read_points;
use super::recipe::Operation;
use crate::analysis::flow::Frequency;
use crate::ir::{Handle, Op, Table};
use crate::link::boundary::{Costs, Lanes, Work};
use crate::link::pipeline::cost::{read_frequencies, simplified};

/// No price is higher, so that no sum of them overflows.
const DEAREST: u64 = 1 << 30;

/// All are for one run of the producer, and scaled by [`Frequency::weight`].
#[derive(Clone, Copy)]
pub(super) struct Price {
    pub(super) in_producer: u64,
    pub(super) in_consumer: u64,
    pub(super) flat: u64,
    pub(super) interpolated: u64,
}

/// The price of what the producer pays once, and the consumer in each of its runs.
pub(super) fn shared(costs: &Costs, by_producer: u32, by_consumer: u32) -> u64 {
    let sum = (u64::from(by_consumer) * u64::from(costs.pixels_per_vertex)).min(DEAREST) + u64::from(by_producer);
    sum * Frequency::ONCE.weight()
}

pub(super) fn of(graph: &Graph, groups: &Groups, lanes: &Lanes, costs: &Costs) -> Table<CandidateId, Price> {
    // What the consumer is given to do is repeated for each way in which it reads the inputs.
    let copies: Vec<_> = groups.list.iter().map(|(_, group)| read_points(groups.pair, group)).collect();
    let (frequencies, is_fused) = (frequencies(graph, groups, lanes), fusion(graph));
    let price = |(id, candidate): (CandidateId, &Candidate)| {
        let (work, frequency) = (work(graph, id, is_fused[id], costs), frequencies[id].unwrap_or(Frequency::ONCE));
        let runs = match (candidate.home, candidate.varies_with) {
            _ if matches!(candidate.definition, Some(Definition::Binding)) => Frequency::ONCE.weight(),
            (Home::Consumer, _) => frequency.weight(),
            // New code goes ahead of all the branches that need it.
            (Home::Producer, group) => {
                let most = || copies.iter().map(|copies| copies.functions).max().unwrap_or(1);
                let copies = group.map_or_else(most, |group| copies[group.index()].points);
                frequency.max(Frequency::ONCE).weight() * u64::from(copies.max(1))
            }
        };
        let scaled = |price: u64, runs: u64| price.saturating_mul(runs).min(DEAREST);
        let in_consumer = |price, runs| scaled(scaled(price, runs), costs.pixels_per_vertex.into());
        Price {
            in_producer: if candidate.home == Home::Consumer { scaled(work, Frequency::ONCE.weight()) } else { 0 },
            in_consumer: in_consumer(work, runs),
            flat: in_consumer(costs.component(false), frequency.weight()),
            interpolated: in_consumer(costs.component(true), frequency.weight()),
        }
    };
    let mut prices = Table::of(graph.candidates.iter().map(price));
    for (lane, step) in absorbed(graph) {
        let Price { in_consumer, flat, .. } = prices[step];
        prices[lane].in_consumer += if costs.flat_component > 0 { in_consumer + flat } else { 0 };
    }
    prices
}

/// The uniform lanes that a driver's own linker would fold into an interpolated one, each with the step
/// that does so, where the rule on rounding keeps us from it. Computing the lane would rob the driver of that.
fn absorbed(graph: &Graph) -> Vec<(CandidateId, CandidateId)> {
    let mut uses = Table::of(graph.candidates.iter().map(|(_, candidate)| u32::from(candidate.is_wanted)));
    graph.candidates.items().iter().flat_map(|candidate| &candidate.operands).for_each(|&operand| uses[operand] += 1);
    let mut found = Vec::new();
    for (id, step) in graph.candidates.iter().filter(|(_, own)| own.home == Home::Consumer && own.travel.is_none()) {
        let (varying, uniform): (Vec<_>, Vec<_>) =
            step.operands.iter().partition(|&&operand| graph[operand].varies_with.is_some());
        if varying.iter().any(|&operand: &CandidateId| uses[operand] == 1) {
            let is_lane = |&operand: &CandidateId| graph[operand].lane().is_some();
            found.extend(uniform.into_iter().filter(is_lane).map(|lane| (lane, id)));
        }
    }
    found
}

/// How often the consumer needs each candidate.
fn frequencies(graph: &Graph, groups: &Groups, lanes: &Lanes) -> Table<CandidateId, Option<Frequency>> {
    let consumer = groups.pair.consumer;
    let reads = consumer.flow().zip(consumer.live()).map(|(flow, live)| read_frequencies(flow, live));
    let read = |candidate: &Candidate| reads.as_ref()?[lanes[candidate.lane()?].ports.input?];
    let own = |id: CandidateId| graph[id].frequency.or_else(|| read(&graph[id]));
    let mut frequencies = Table::filled(graph.candidates.len(), None);
    for (id, candidate) in graph.candidates.iter().rev() {
        frequencies[id] = own(id).or(frequencies[id]);
        for &operand in &candidate.operands {
            frequencies[operand] = frequencies[operand].max(frequencies[id]);
        }
    }
    frequencies
}

/// Whether each candidate would only feed additions in the consumer, none of which takes in another.
fn fusion(graph: &Graph) -> Table<CandidateId, bool> {
    let is = |id: CandidateId, ops: [Op; 2]| matches!(graph[id].definition, Some(Definition::Compute(Operation::Known(op, _))) if ops.contains(&op));
    let mut is_fused = Table::of(graph.candidates.iter().map(|(_, own)| !own.stands_alone && own.lane().is_none()));
    for (id, candidate) in graph.candidates.iter().filter(|(_, candidate)| candidate.home == Home::Producer) {
        let product = candidate.operands.iter().find(|&&operand| is(operand, [Op::FMul, Op::FDiv]));
        let taken_in = product.filter(|_| is(id, [Op::FAdd, Op::FSub]));
        candidate.operands.iter().filter(|&own| Some(own) != taken_in).for_each(|&own| is_fused[own] = false);
    }
    is_fused
}

/// The price of computing a candidate once from its operands.
fn work(graph: &Graph, id: CandidateId, is_fused: bool, costs: &Costs) -> u64 {
    let Candidate { definition, operands, varies_with, .. } = &graph[id];
    let operation = match definition {
        Some(Definition::Compute(operation)) => operation,
        Some(Definition::Binding) => return costs.buffer.into(),
        Some(Definition::Load(_)) | None => return 0,
    };
    let constant = |at: usize| match graph[operands[at]].definition {
        Some(Definition::Compute(Operation::Constant(bits))) => Some(bits),
        _ => None,
    };
    let scalar = graph[operands.last().copied().unwrap_or(id)].scalar;
    let (op, effects, width) = match operation {
        Operation::Part(_) if matches!(graph[operands[0]].definition, Some(Definition::Load(_))) => {
            return u64::from(costs.uniform_load) * u64::from(scalar.components());
        }
        Operation::Part(_) | Operation::Constant(_) | Operation::Cast => return 0,
        Operation::Known(Op::Dot, _) => (Op::Dot, Op::Dot.info().effects, operands.len() as u32 / 2),
        Operation::Known(op, _) => (simplified(*op, scalar, constant), op.info().effects, 1),
        Operation::Foreign(op, ..) => {
            let widths = op.operands.iter().chain([&op.result]).map(|numeric| numeric.rows * numeric.columns);
            (Op::Foreign, op.effects, widths.max().unwrap_or(1))
        }
    };
    costs.of(Work { op, effects, scalar, width, is_fused, is_uniform: varies_with.is_none() })
}
