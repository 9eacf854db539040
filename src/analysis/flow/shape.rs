//! What the walk needs to know of the control flow beforehand.

use super::loops::{find_loops, Loops};
use super::{Frequency, Fuel};
use crate::graph::{Dominators, Edges};
use crate::ir::{BlockId, FunctionId, Shader, Table};

#[derive(Default)]
pub(super) struct Shape {
    pub(super) dominators: Dominators<BlockId>,
    pub(super) predecessors: Edges<BlockId>,
    /// A function's blocks down the dominator tree, each after all that lead to it.
    pub(super) order: Edges<FunctionId, BlockId>,
    /// The blocks whose branch decides whether a block runs.
    pub(super) controllers: Edges<BlockId>,
    /// The blocks from which there is no way out of their function, in order.
    pub(super) trapped: Vec<BlockId>,
    pub(super) loops: Loops,
    /// How often each block runs for one run of its function. Empty if no function has two.
    frequencies: Table<BlockId, Frequency>,
}

impl Shape {
    pub(super) fn new(shader: &Shader, fuel: &mut Fuel) -> Option<Self> {
        let count = shader.blocks().len();
        if count == shader.functions.len() {
            let blocks = shader.blocks().iter().map(|(id, block)| (block.function, id));
            return Some(Self { order: Edges::new(count, blocks), ..Self::default() });
        }
        let mut edges = shader.control_flow_edges();
        let (dominators, predecessors) = Dominators::of(count + 1, &edges);
        edges.retain(|&(from, _)| from != shader.blocks().next_handle() && dominators.reaches(from));
        let order = walk_order(shader, &dominators);
        let (controllers, trapped) = control_dependence(shader, &dominators, &edges, fuel)?;
        let loops = find_loops(shader, &dominators, &predecessors, &edges, fuel)?;
        let mut this = Self { dominators, predecessors, order, controllers, trapped, loops, ..Self::default() };
        this.frequencies = this.guess_frequencies(count);
        Some(this)
    }

    fn guess_frequencies(&self, count: usize) -> Table<BlockId, Frequency> {
        let (mut by_branches, mut by_loops) =
            (Table::filled(count + 1, Frequency::ONCE), Table::filled(count, Frequency::ONCE));
        for &block in &self.dominators.reverse_postorder[1..] {
            let Some(above) = self.dominators.parent(block) else { continue };
            let is_arm = self.controllers.from(block).contains(&above);
            by_branches[block] = by_branches[above] * if is_arm { Frequency::ARM } else { Frequency::ONCE };
            let outer = self.loops.around(block).map_or(Frequency::ONCE, |header| by_loops[header]);
            by_loops[block] = outer * if self.is_loop_header(block) { Frequency::LOOP } else { Frequency::ONCE };
        }
        Table::of(by_loops.iter().map(|(block, &frequency)| frequency * by_branches[block]))
    }

    pub(super) fn frequency(&self, block: BlockId) -> Frequency {
        self.frequencies.get(block).copied().unwrap_or(Frequency::ONCE)
    }

    /// Whether control comes back to this block.
    pub(super) fn is_loop_header(&self, block: BlockId) -> bool {
        self.predecessors.from(block).iter().any(|&from| self.dominators.dominates(block, from))
    }
}

fn walk_order(shader: &Shader, dominators: &Dominators<BlockId>) -> Edges<FunctionId, BlockId> {
    let blocks = &dominators.reverse_postorder[1..];
    let parent = |block| dominators.parent(block).unwrap_or(block);
    let mut subtree_sizes = Table::filled(shader.blocks().len() + 1, 1);
    blocks.iter().rev().for_each(|&block| subtree_sizes[parent(block)] += subtree_sizes[block]);
    let (mut order, mut next_free) = (blocks.to_vec(), Table::filled(subtree_sizes.len(), 0));
    for &block in blocks {
        let place = next_free[parent(block)];
        next_free[parent(block)] += subtree_sizes[block];
        (order[place], next_free[block]) = (block, place + 1);
    }
    Edges::new(shader.functions.len(), order.iter().map(|&block| (shader[block].function, block)))
}

fn control_dependence(
    shader: &Shader,
    dominators: &Dominators<BlockId>,
    edges: &[(BlockId, BlockId)],
    fuel: &mut Fuel,
) -> Option<(Edges<BlockId>, Vec<BlockId>)> {
    let (count, exit) = (shader.blocks().len(), shader.blocks().next_handle());
    let reached = || shader.blocks().handles().filter(|&block| dominators.reaches(block));
    let mut is_exit = Table::filled(count, true);
    edges.iter().for_each(|&(from, _)| is_exit[from] = false);
    let mut reversed: Vec<_> = edges.iter().map(|&(from, to)| (to, from)).collect();
    reversed.extend(reached().filter(|&block| is_exit[block]).map(|block| (exit, block)));
    let mut after = Dominators::of(count + 1, &reversed).0;
    let trapped: Vec<_> = reached().filter(|&block| !after.reaches(block)).collect();
    if !trapped.is_empty() {
        reversed.extend(trapped.iter().map(|&block| (exit, block)));
        after = Dominators::of(count + 1, &reversed).0;
    }
    let mut controlled = Vec::with_capacity(edges.len());
    for &(branch, mut block) in edges.iter().filter(|(from, _)| trapped.binary_search(from).is_err()) {
        while Some(block) != after.parent(branch) && block != exit {
            fuel.burn(1)?;
            controlled.push((block, branch));
            block = after.parent(block)?;
        }
    }
    Some((Edges::new(count, controlled.into_iter()), trapped))
}
