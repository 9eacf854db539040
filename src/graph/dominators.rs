//! Dominance in a directed graph.

use super::Edges;
use crate::arena::{Handle, Table};
use std::ops::Range;

/// The dominator tree of a graph whose root is its last node.
#[derive(Debug)]
pub(crate) struct Dominators<H> {
    /// Each reached node's immediate dominator; the root's is itself.
    parents: Table<H, Option<H>>,
    /// The reached nodes, each before all that it reaches other than by a back edge.
    pub(crate) reverse_postorder: Vec<H>,
    /// The span of each node's subtree in a preorder of the dominator tree.
    spans: Table<H, Range<u32>>,
}

impl<H> Default for Dominators<H> {
    fn default() -> Self {
        Self { parents: Table::default(), reverse_postorder: Vec::new(), spans: Table::default() }
    }
}

impl<H: Handle> Dominators<H> {
    /// The dominators of the graph with these edges, and the edges grouped by their target. This is
    /// Lengauer and Tarjan's algorithm, which stays near linear on deep nests and long ladders.
    pub(crate) fn of(nodes: usize, pairs: &[(H, H)]) -> (Self, Edges<H>) {
        let backward = Edges::new(nodes, pairs.iter().map(|&(from, to)| (to, from)));
        let search = DepthFirst::new(nodes, &Edges::new(nodes, pairs.iter().copied()));
        let idom = search.immediate_dominators(&backward);
        let (mut parents, mut spans) = (Table::filled(nodes, None), Table::filled(nodes, 0..0));
        let mut sizes = Table::<Visit, u32>::filled(idom.len(), 1);
        idom.handles().skip(1).rev().for_each(|at| sizes[idom[at]] += sizes[at]);
        for (at, &node) in search.preorder.iter() {
            let above = search.preorder[idom[at]];
            parents[node] = Some(above);
            // While the tree is laid out, a span's end is the next free place below its node.
            let start = spans[above].end;
            spans[above].end += sizes[at];
            spans[node] = start..start + 1;
        }
        let mut reverse_postorder = search.postorder;
        reverse_postorder.reverse();
        (Self { parents, reverse_postorder, spans }, backward)
    }

    /// A node's immediate dominator, if the root reaches it.
    pub(crate) fn parent(&self, node: H) -> Option<H> {
        *self.parents.get(node)?
    }

    pub(crate) fn reaches(&self, node: H) -> bool {
        self.parents[node].is_some()
    }

    /// Whether every path to `below`, which the root reaches, passes `above`.
    pub(crate) fn dominates(&self, above: H, below: H) -> bool {
        self.reaches(below) && self.spans[above].contains(&self.spans[below].start)
    }
}

handle! {
    /// A node's place in the preorder of the search.
    struct Visit
}

struct DepthFirst<H> {
    preorder: Table<Visit, H>,
    postorder: Vec<H>,
    visits: Table<H, Option<Visit>>,
    found_from: Table<Visit, Visit>,
}

impl<H: Handle> DepthFirst<H> {
    fn new(nodes: usize, edges: &Edges<H>) -> Self {
        let (preorder, postorder) = (Table::with_capacity(nodes), Vec::with_capacity(nodes));
        let mut this =
            Self { preorder, postorder, visits: Table::filled(nodes, None), found_from: Table::with_capacity(nodes) };
        let root = H::from_index(nodes - 1);
        let mut stack = Vec::with_capacity(nodes.min(40));
        stack.push((this.visit(root, Visit::from_index(0)), edges.from(root)));
        while let Some((at, rest)) = stack.last_mut() {
            // Last edge first, so that the reverse postorder follows the source.
            let Some((&to, before)) = rest.split_last() else {
                this.postorder.push(this.preorder[*at]);
                stack.pop();
                continue;
            };
            *rest = before;
            if this.visits[to].is_none() {
                let found = this.visit(to, *at);
                stack.push((found, edges.from(to)));
            }
        }
        this
    }

    fn visit(&mut self, node: H, from: Visit) -> Visit {
        self.visits[node] = Some(self.preorder.push(node));
        self.found_from.push(from)
    }

    fn immediate_dominators(&self, backward: &Edges<H>) -> Table<Visit, Visit> {
        let link = |at| Link { semi: at, best: at, ancestor: None, waiting: None, next_waiting: None };
        let mut forest = Forest { links: Table::of(self.preorder.handles().map(link)), path: Vec::new() };
        let mut idom = Table::filled(self.preorder.len(), Visit::from_index(0));
        for at in self.preorder.handles().skip(1).rev() {
            for from in backward.from(self.preorder[at]).iter().filter_map(|&from| self.visits[from]) {
                let best = forest.lowest_semidominator(from);
                forest.links[at].semi = forest.links[at].semi.min(forest.links[best].semi);
            }
            let (semi, above) = (forest.links[at].semi, self.found_from[at]);
            forest.links[at].next_waiting = forest.links[semi].waiting.replace(at);
            forest.links[at].ancestor = Some(above);
            let mut next = forest.links[above].waiting.take();
            while let Some(waiting) = next {
                let (best, link) = (forest.lowest_semidominator(waiting), forest.links[waiting]);
                idom[waiting] = if forest.links[best].semi < link.semi { best } else { above };
                next = link.next_waiting;
            }
        }
        for at in self.preorder.handles().skip(1) {
            if idom[at] != forest.links[at].semi {
                idom[at] = idom[idom[at]];
            }
        }
        idom
    }
}

#[derive(Clone, Copy)]
struct Link {
    semi: Visit,
    best: Visit,
    ancestor: Option<Visit>,
    /// The head of the list of nodes whose semidominator this is.
    waiting: Option<Visit>,
    next_waiting: Option<Visit>,
}

struct Forest {
    links: Table<Visit, Link>,
    /// Nodes with their ancestors.
    path: Vec<(Visit, Visit)>,
}

impl Forest {
    /// The node with the lowest semidominator on the way to the tree's root, compressing that way.
    fn lowest_semidominator(&mut self, node: Visit) -> Visit {
        let (links, mut at) = (&mut self.links, node);
        while let Some(up) = links[at].ancestor.filter(|&up| links[up].ancestor.is_some()) {
            self.path.push((at, up));
            at = up;
        }
        while let Some((at, up)) = self.path.pop() {
            if links[links[up].best].semi < links[links[at].best].semi {
                links[at].best = links[up].best;
            }
            links[at].ancestor = links[up].ancestor;
        }
        links[node].best
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn reached_without(nodes: u32, pairs: &[(u32, u32)], skipped: u32) -> Vec<bool> {
        let mut reached = vec![false; nodes as usize];
        reached[nodes as usize - 1] = skipped != nodes - 1;
        for _ in 0..nodes {
            for &(from, to) in pairs {
                reached[to as usize] |= reached[from as usize] && to != skipped;
            }
        }
        reached
    }

    #[test]
    fn dominance_agrees_with_its_definition_on_random_graphs() {
        let mut seed = 1u64;
        let mut below = |bound: u32| {
            seed = seed.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
            (seed >> 33) as u32 % bound
        };
        for _ in 0..300 {
            let nodes = 2 + below(12);
            let pairs: Vec<_> = (0..2 * nodes).map(|_| (below(nodes), below(nodes - 1))).collect();
            let node = |index: u32| Visit::from_index(index as usize);
            let edges: Vec<_> = pairs.iter().map(|&(from, to)| (node(from), node(to))).collect();
            let (dominators, _) = Dominators::of(nodes as usize, &edges);
            for above in 0..nodes {
                let reached = reached_without(nodes, &pairs, above);
                for to in (0..nodes).filter(|&to| dominators.reaches(node(to))) {
                    assert_eq!(dominators.dominates(node(above), node(to)), !reached[to as usize], "{pairs:?}");
                }
            }
        }
    }
}
