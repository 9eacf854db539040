//! The fewest values from which others can be computed: a minimum vertex cut.

use crate::analysis::cfg::Edges;
use crate::analysis::interface::NONE;
use crate::analysis::terms::TermId;
use crate::hash::FastMap;

/// Larger graphs are not grown, which bounds the search.
pub(super) const MAX_VERTICES: usize = 1024;

/// Terms, each with those that it can be computed from. One with none must be given.
#[derive(Default)]
pub(super) struct Graph {
    pub(super) terms: Vec<TermId>,
    /// `(term, operand)` as indices into `terms`.
    pub(super) edges: Vec<(u32, u32)>,
    /// The wanted terms are the first.
    wanted: usize,
    index: FastMap<TermId, u32>,
}

impl Graph {
    /// All that `wanted` is computed from, where `operands` adds a term's to a list.
    pub(super) fn new(
        wanted: impl Iterator<Item = TermId>,
        mut operands: impl FnMut(TermId, &mut Vec<TermId>),
    ) -> Self {
        let mut graph = Self::default();
        graph.index.reserve(32);
        wanted.for_each(|term| _ = graph.vertex(term));
        graph.wanted = graph.terms.len();
        let (mut next, mut found) = (0, Vec::new());
        while next < graph.terms.len() && graph.terms.len() < MAX_VERTICES {
            operands(graph.terms[next], &mut found);
            for operand in found.drain(..) {
                let operand = graph.vertex(operand);
                graph.edges.push((next as u32, operand));
            }
            next += 1;
        }
        graph
    }

    pub(super) fn is_complete(&self) -> bool {
        self.terms.len() < MAX_VERTICES
    }

    fn vertex(&mut self, term: TermId) -> u32 {
        *self.index.entry(term).or_insert_with(|| {
            self.terms.push(term);
            self.terms.len() as u32 - 1
        })
    }

    pub(super) fn index_of(&self, term: TermId) -> u32 {
        self.index[&term]
    }

    /// Of the smallest sets of terms that `can_travel` and from which all the wanted ones follow,
    /// the one nearest to them. Either the wanted terms or those with no operands can all travel.
    pub(super) fn min_cut(&self, can_travel: impl Fn(TermId) -> bool) -> Vec<TermId> {
        let count = self.terms.len() as u32;
        let (source, sink, plenty) = (2 * count, 2 * count + 1, i32::MAX / 2);
        // A vertex is split into an entry and an exit. Each arc is followed by its reverse.
        let mut arcs: Vec<(u32, i32)> = Vec::with_capacity(6 * count as usize + 2 * self.edges.len());
        let mut add = |from: u32, to: u32, capacity: i32| arcs.extend([(to, capacity), (from, 0)]);
        let mut is_leaf = vec![true; count as usize];
        for &(term, operand) in &self.edges {
            is_leaf[term as usize] = false;
            add(2 * term + 1, 2 * operand, plenty);
        }
        for (vertex, &term) in (0..).zip(&self.terms) {
            add(2 * vertex, 2 * vertex + 1, if can_travel(term) { 1 } else { plenty });
            if is_leaf[vertex as usize] {
                add(2 * vertex + 1, sink, plenty);
            }
        }
        (0..self.wanted as u32).for_each(|vertex| add(source, 2 * vertex, plenty));
        let leaving = Edges::new(sink as usize + 1, (0..arcs.len() as u32).map(|arc| (arcs[arc as usize ^ 1].0, arc)));

        let mut came_by = vec![NONE; sink as usize + 1];
        let mut pending = Vec::new();
        for _ in 0..=count {
            came_by.fill(NONE);
            came_by[source as usize] = 0;
            pending.clear();
            pending.push(source);
            while let Some(node) = pending.pop().filter(|_| came_by[sink as usize] == NONE) {
                for &arc in leaving.from(node) {
                    let (to, capacity) = arcs[arc as usize];
                    if capacity > 0 && came_by[to as usize] == NONE {
                        came_by[to as usize] = arc;
                        pending.push(to);
                    }
                }
            }
            if came_by[sink as usize] == NONE {
                break;
            }
            let mut node = sink;
            while node != source {
                let arc = came_by[node as usize] as usize;
                arcs[arc].1 -= 1;
                arcs[arc ^ 1].1 += 1;
                node = arcs[arc ^ 1].0;
            }
        }
        let is_cut = |vertex: &usize| came_by[2 * vertex] != NONE && came_by[2 * vertex + 1] == NONE;
        (0..count as usize).filter(is_cut).map(|vertex| self.terms[vertex]).collect()
    }
}

/// Whether each wanted term has a way of its own to a term with no operands, so that no smaller cut
/// exists. It is a quick test that may miss such ways, and it spares most shaders the full search.
pub(super) fn are_independent(
    wanted: impl Iterator<Item = TermId> + Clone,
    mut operands: impl FnMut(TermId, &mut Vec<TermId>),
) -> bool {
    let (mut taken, mut found) = (Vec::with_capacity(64), Vec::with_capacity(8));
    for term in wanted.clone() {
        if taken.contains(&term) {
            return false;
        }
        taken.push(term);
    }
    wanted.into_iter().all(|mut term| loop {
        found.clear();
        operands(term, &mut found);
        match found.iter().find(|operand| !taken.contains(operand)) {
            Some(&next) if taken.len() < MAX_VERTICES => term = next,
            _ => return found.is_empty(),
        }
        taken.push(term);
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cut(wanted: &[TermId], edges: &[(TermId, TermId)], can_travel: impl Fn(TermId) -> bool) -> Vec<TermId> {
        let operands =
            |term, found: &mut Vec<_>| found.extend(edges.iter().filter(|edge| edge.0 == term).map(|edge| edge.1));
        Graph::new(wanted.iter().copied(), operands).min_cut(can_travel)
    }

    #[test]
    fn a_shared_operand_replaces_what_follows_from_it() {
        assert_eq!(cut(&[1, 2], &[(1, 3), (2, 3), (3, 4)], |_| true), [3]);
    }

    #[test]
    fn without_a_gain_the_wanted_terms_stay() {
        assert_eq!(cut(&[1, 2], &[(1, 3), (1, 4), (2, 3), (2, 4)], |_| true), [1, 2]);
    }

    #[test]
    fn a_term_that_cannot_travel_is_passed_over() {
        assert_eq!(cut(&[1, 2], &[(1, 3), (2, 3), (3, 4)], |term| term != 3), [4]);
    }
}
