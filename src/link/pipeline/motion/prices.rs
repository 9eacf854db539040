//! What each candidate costs in either stage, and on its way between them.

use super::driver::{absorbed, fusion, loaded, plainly_uniform};
use super::graph::{Candidate, CandidateId, Definition, Graph, Home};
use super::groups::Groups;
use super::plan::read_points;
use super::recipe::Operation;
use crate::analysis::flow::Frequency;
use crate::ir::{Handle, Op, Table};
use crate::link::boundary::{Costs, Lanes, Work};
use crate::link::pipeline::cost::{read_frequencies, simplified, worked_on};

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
    let (is_loaded, is_plain, absorbed) = (loaded(graph), plainly_uniform(graph), absorbed(graph, groups, lanes));
    let price = |(id, candidate): (CandidateId, &Candidate)| {
        let frequency = frequencies[id].unwrap_or(Frequency::ONCE);
        let port = candidate.lane().and_then(|lane| lanes[lane].ports.input);
        let is_absorbed = absorbed.as_ref().zip(port).is_some_and(|(absorbed, port)| absorbed[port]);
        // Computing it would rob the driver of a step and of the component itself.
        let robbed = if is_absorbed { 2 * costs.component(false) } else { 0 };
        let work = robbed + work(graph, id, is_fused[id], is_loaded[id], costs);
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
        let loses_sequel = candidate.has_free_sequel && candidate.home == Home::Consumer && work > 0;
        let sequel = if loses_sequel { costs.lone_sequel.into() } else { 0 };
        Price {
            in_producer: if candidate.home == Home::Consumer { scaled(work, Frequency::ONCE.weight()) } else { 0 },
            in_consumer: in_consumer(work, runs),
            flat: in_consumer(sequel + costs.component(false), frequency.weight()),
            interpolated: in_consumer(sequel + costs.component(!(is_plain[id] && port.is_some())), frequency.weight()),
        }
    };
    Table::of(graph.candidates.iter().map(price))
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

/// The price of computing a candidate once from its operands.
pub(super) fn work(graph: &Graph, id: CandidateId, is_fused: bool, is_loaded: bool, costs: &Costs) -> u64 {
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
    let scalar = worked_on(graph[id].scalar, graph[operands.last().copied().unwrap_or(id)].scalar);
    let (op, effects, width) = match operation {
        Operation::Part(_) if matches!(graph[operands[0]].definition, Some(Definition::Load(_))) => {
            return u64::from(costs.uniform_load) * u64::from(scalar.components());
        }
        Operation::Part(_) | Operation::Constant(_) | Operation::Cast => return 0,
        // It moves bits, as integer operations do.
        Operation::Known(Op::Select, _) if is_loaded => {
            return u64::from(costs.arithmetic) * u64::from(costs.uniform_integer_percent) / 100
        }
        Operation::Known(Op::Dot, _) => (Op::Dot, Op::Dot.info().effects, operands.len() as u32 / 2),
        Operation::Known(op, _) => (simplified(*op, scalar, constant), op.info().effects, 1),
        Operation::Foreign(op, ..) => {
            let widths = op.operands.iter().chain([&op.result]).map(|numeric| numeric.rows * numeric.columns);
            (Op::Foreign, op.effects, widths.max().unwrap_or(1))
        }
    };
    costs.of(Work { op, effects, scalar, width, is_fused, is_uniform: varies_with.is_none() })
}
