//! The target's limit on what a consumer may compute in place of one input component.

use super::graph::{CandidateId, Graph};
use super::prices::work;
use crate::ir::Table;
use crate::link::boundary::Costs;
use crate::link::pipeline::options::LinkOptions;

/// Makes each lane whose expression is too dear one that only the producer can compute.
pub(super) fn apply(graph: &mut Graph, options: &LinkOptions) {
    let limit = u64::from(options.target.expression_limit);
    if limit == 0 {
        return;
    }
    let costs = Costs { uniform_float_percent: 100, uniform_integer_percent: 100, buffer: 0, ..options.costs() };
    let mut counted_for = Table::filled(graph.candidates.len(), None);
    for id in graph.candidates.handles() {
        if graph[id].lane().is_some() && price(graph, id, &costs, &mut counted_for) > limit {
            let candidate = &mut graph.candidates[id];
            (candidate.definition, candidate.operands) = (None, Vec::new());
        }
    }
}

/// The price of computing `root` from uniforms and from the other lanes that vary.
fn price(
    graph: &Graph,
    root: CandidateId,
    costs: &Costs,
    counted_for: &mut Table<CandidateId, Option<CandidateId>>,
) -> u64 {
    let (mut pending, mut sum) = (vec![root], 0u64);
    while let Some(id) = pending.pop() {
        let arrives = id != root && graph[id].lane().is_some() && graph[id].varies_with.is_some();
        if !arrives && counted_for[id].replace(root) != Some(root) {
            sum = sum.saturating_add(work(graph, id, false, false, costs));
            pending.extend(&graph[id].operands);
        }
    }
    sum
}
