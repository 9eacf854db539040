//! Directed graphs over dense indices, and dominance in them.

use crate::ir::{Handle, Shader};

/// Marks a node that the root does not reach.
pub(crate) const UNREACHED: u32 = u32::MAX;

/// Each node's outgoing edges, stored together. By default no node has any.
#[derive(Clone, Debug, Default)]
pub(crate) struct Edges {
    /// For each node and one more, where its targets start; then the targets.
    table: Vec<u32>,
    nodes: usize,
}

impl Edges {
    /// Groups `(from, to)` pairs by their source, keeping their order.
    pub(crate) fn new(nodes: usize, pairs: impl DoubleEndedIterator<Item = (u32, u32)> + Clone) -> Self {
        let mut table = Vec::with_capacity(nodes + 1 + pairs.size_hint().0);
        table.resize(nodes + 1, 0u32);
        pairs.clone().for_each(|(from, _)| table[from as usize] += 1);
        let mut end = nodes as u32 + 1;
        for start in &mut table {
            end += *start;
            *start = end;
        }
        table.resize(end as usize, 0);
        for (from, to) in pairs.rev() {
            table[from as usize] -= 1;
            let at = table[from as usize] as usize;
            table[at] = to;
        }
        Self { table, nodes }
    }

    pub(crate) fn node_count(&self) -> usize {
        self.nodes
    }

    #[inline]
    pub(crate) fn from(&self, node: u32) -> &[u32] {
        match self.table.get(node as usize..node as usize + 2) {
            Some(span) => &self.table[span[0] as usize..span[1] as usize],
            None => &[],
        }
    }
}

/// The control-flow edges of all functions, by block index, and an edge to each function's first
/// block from a root that is numbered after the blocks.
pub(crate) fn flow_edges(shader: &Shader) -> Vec<(u32, u32)> {
    let root = shader.blocks().len() as u32;
    let mut pairs = Vec::with_capacity(2 * root as usize);
    let entries = shader.functions.iter().filter_map(|(_, function)| function.blocks.first());
    pairs.extend(entries.map(|entry| (root, entry.index() as u32)));
    for block in shader.blocks().handles() {
        pairs.extend(shader.successors(block).map(|to| (block.index() as u32, to.index() as u32)));
    }
    pairs
}

/// The dominator tree of a graph whose root is its last node.
#[derive(Debug, Default)]
pub(crate) struct Dominators {
    /// Each node's immediate dominator; the root's is itself.
    pub(crate) parent: Vec<u32>,
    /// The reached nodes, each before all that it reaches other than by a back edge.
    pub(crate) reverse_postorder: Vec<u32>,
    /// The span of each node's subtree in a preorder of the dominator tree.
    spans: Vec<(u32, u32)>,
}

impl Dominators {
    /// Lengauer and Tarjan's algorithm, which stays near linear on deep nests and long ladders.
    pub(crate) fn new(forward: &Edges, backward: &Edges) -> Self {
        let search = DepthFirst::new(forward);
        let idom = search.immediate_dominators(backward);
        let mut parent = vec![UNREACHED; forward.node_count()];
        let mut spans = vec![(UNREACHED, 0); forward.node_count()];
        let mut sizes = vec![1u32; idom.len()];
        (1..idom.len()).rev().for_each(|at| sizes[idom[at] as usize] += sizes[at]);
        for (at, &node) in search.preorder.iter().enumerate() {
            let above = search.preorder[idom[at] as usize];
            parent[node as usize] = above;
            // While the tree is laid out, a span's end is the next free place below its node.
            let start = if at == 0 { 0 } else { spans[above as usize].1 };
            spans[above as usize].1 += sizes[at];
            spans[node as usize] = (start, start + 1);
        }
        let mut reverse_postorder = search.postorder;
        reverse_postorder.reverse();
        Self { parent, reverse_postorder, spans }
    }

    /// The dominators of the graph with these edges, and the edges grouped by their target.
    pub(crate) fn of(nodes: usize, pairs: &[(u32, u32)]) -> (Self, Edges) {
        let forward = Edges::new(nodes, pairs.iter().copied());
        let backward = Edges::new(nodes, pairs.iter().map(|&(from, to)| (to, from)));
        (Self::new(&forward, &backward), backward)
    }

    pub(crate) fn reaches(&self, node: u32) -> bool {
        self.parent[node as usize] != UNREACHED
    }

    /// Whether every path to the reached node `below` passes `above`.
    #[inline]
    pub(crate) fn dominates(&self, above: u32, below: u32) -> bool {
        let (start, end) = self.spans[above as usize];
        (start..end).contains(&self.spans[below as usize].0)
    }
}

struct DepthFirst {
    preorder: Vec<u32>,
    postorder: Vec<u32>,
    /// Each node's place in `preorder`.
    number: Vec<u32>,
    /// By place in `preorder`, the place of the node that it was found from.
    found_from: Vec<u32>,
}

impl DepthFirst {
    fn new(edges: &Edges) -> Self {
        let nodes = edges.node_count();
        let root = nodes as u32 - 1;
        let list = || Vec::with_capacity(nodes);
        let mut this = Self { preorder: list(), postorder: list(), number: vec![UNREACHED; nodes], found_from: list() };
        this.visit(root, 0);
        let mut stack = Vec::with_capacity(nodes.min(40));
        stack.push((root, edges.from(root)));
        while let Some((node, rest)) = stack.last_mut() {
            // Last edge first, so that the reverse postorder follows the source.
            let Some((&to, before)) = rest.split_last() else {
                this.postorder.push(*node);
                stack.pop();
                continue;
            };
            *rest = before;
            if this.number[to as usize] == UNREACHED {
                this.visit(to, this.number[*node as usize]);
                stack.push((to, edges.from(to)));
            }
        }
        this
    }

    fn visit(&mut self, node: u32, from: u32) {
        self.number[node as usize] = self.preorder.len() as u32;
        self.preorder.push(node);
        self.found_from.push(from);
    }

    /// By place in `preorder`, the place of each node's immediate dominator.
    fn immediate_dominators(&self, backward: &Edges) -> Vec<u32> {
        let count = self.preorder.len() as u32;
        let link = |at| Link { semi: at, best: at, ancestor: UNREACHED, waiting: UNREACHED, next_waiting: UNREACHED };
        let mut forest = Forest { links: (0..count).map(link).collect(), path: Vec::new() };
        let mut idom = vec![0; count as usize];
        for at in (1..count as usize).rev() {
            let sources = backward.from(self.preorder[at]).iter().map(|&from| self.number[from as usize]);
            for from in sources.filter(|&from| from != UNREACHED) {
                let best = forest.lowest_semidominator(from);
                forest.links[at].semi = forest.links[at].semi.min(forest.links[best as usize].semi);
            }
            let (semi, above) = (forest.links[at].semi as usize, self.found_from[at]);
            forest.links[at].next_waiting = std::mem::replace(&mut forest.links[semi].waiting, at as u32);
            forest.links[at].ancestor = above;
            let mut waiting = std::mem::replace(&mut forest.links[above as usize].waiting, UNREACHED);
            while waiting != UNREACHED {
                let best = forest.lowest_semidominator(waiting);
                let link = forest.links[waiting as usize];
                idom[waiting as usize] = if forest.links[best as usize].semi < link.semi { best } else { above };
                waiting = link.next_waiting;
            }
        }
        for at in 1..count as usize {
            if idom[at] != forest.links[at].semi {
                idom[at] = idom[idom[at] as usize];
            }
        }
        idom
    }
}

#[derive(Clone, Copy)]
struct Link {
    semi: u32,
    best: u32,
    ancestor: u32,
    /// The head of the list of nodes whose semidominator this is.
    waiting: u32,
    next_waiting: u32,
}

struct Forest {
    links: Vec<Link>,
    path: Vec<u32>,
}

impl Forest {
    /// The node with the lowest semidominator on the way to the tree's root, compressing that way.
    fn lowest_semidominator(&mut self, node: u32) -> u32 {
        let links = &mut self.links;
        let mut at = node;
        while links.get(links[at as usize].ancestor as usize).is_some_and(|up| up.ancestor != UNREACHED) {
            self.path.push(at);
            at = links[at as usize].ancestor;
        }
        while let Some(at) = self.path.pop() {
            let (link, up) = (links[at as usize], links[links[at as usize].ancestor as usize]);
            if links[up.best as usize].semi < links[link.best as usize].semi {
                links[at as usize].best = up.best;
            }
            links[at as usize].ancestor = up.ancestor;
        }
        links[node as usize].best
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
            let (dominators, _) = Dominators::of(nodes as usize, &pairs);
            for above in 0..nodes {
                let reached = reached_without(nodes, &pairs, above);
                for node in (0..nodes).filter(|&node| dominators.reaches(node)) {
                    assert_eq!(dominators.dominates(above, node), !reached[node as usize], "{pairs:?}");
                }
            }
        }
    }
}
