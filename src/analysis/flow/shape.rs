//! What the walk needs to know of the control flow beforehand.

use super::loops::loop_writes;
use super::Fuel;
use crate::analysis::cfg::{flow_edges, Dominators, Edges};
use crate::ir::{BlockId, Handle, Shader};

/// Blocks and functions are named by index.
#[derive(Default)]
pub(super) struct Shape {
    pub(super) dominators: Dominators,
    pub(super) predecessors: Edges,
    /// By function: its blocks down the dominator tree, each after all that lead to it.
    pub(super) order: Edges,
    /// By block: the blocks whose branch decides whether it runs.
    pub(super) controllers: Edges,
    /// The blocks from which there is no way out of their function, in order.
    pub(super) trapped: Vec<u32>,
    /// By loop header: what the loop may write; see [`loop_writes`].
    pub(super) loop_writes: Edges,
}

impl Shape {
    pub(super) fn new(shader: &Shader, fuel: &mut Fuel) -> Option<Self> {
        let count = shader.blocks().len();
        if count == shader.functions.len() {
            let blocks = shader.blocks().iter().map(|(id, block)| (block.function.index() as u32, id.index() as u32));
            return Some(Self { order: Edges::new(count, blocks), ..Self::default() });
        }
        let mut edges = flow_edges(shader);
        let (dominators, predecessors) = Dominators::of(count + 1, &edges);
        edges.retain(|&(from, _)| from as usize != count && dominators.reaches(from));
        let order = walk_order(shader, &dominators);
        let (controllers, trapped) = control_dependence(count, &dominators, &edges, fuel)?;
        let loop_writes = loop_writes(shader, &dominators, &predecessors, &edges, fuel)?;
        Some(Self { dominators, predecessors, order, controllers, trapped, loop_writes })
    }

    /// Whether control comes back to this block.
    pub(super) fn is_loop_header(&self, block: u32) -> bool {
        self.predecessors.from(block).iter().any(|&from| self.dominators.dominates(block, from))
    }
}

fn walk_order(shader: &Shader, dominators: &Dominators) -> Edges {
    let blocks = &dominators.reverse_postorder[1..];
    let parent = |block: u32| dominators.parent[block as usize] as usize;
    // For each block, the size of its subtree and the next free place in it.
    let mut subtrees = vec![(1u32, 0u32); dominators.parent.len()];
    blocks.iter().rev().for_each(|&block| subtrees[parent(block)].0 += subtrees[block as usize].0);
    let mut order = vec![0; blocks.len()];
    for &block in blocks {
        let place = subtrees[parent(block)].1;
        subtrees[parent(block)].1 += subtrees[block as usize].0;
        subtrees[block as usize].1 = place + 1;
        order[place as usize] = block;
    }
    let function = |block: u32| shader[BlockId::from_index(block as usize)].function.index() as u32;
    Edges::new(shader.functions.len(), order.iter().map(|&block| (function(block), block)))
}

fn control_dependence(
    count: usize,
    dominators: &Dominators,
    edges: &[(u32, u32)],
    fuel: &mut Fuel,
) -> Option<(Edges, Vec<u32>)> {
    let exit = count as u32;
    let reached = || (0..exit).filter(|&block| dominators.reaches(block));
    let mut is_exit = vec![true; count];
    edges.iter().for_each(|&(from, _)| is_exit[from as usize] = false);
    let mut reversed: Vec<_> = edges.iter().map(|&(from, to)| (to, from)).collect();
    reversed.extend(reached().filter(|&block| is_exit[block as usize]).map(|block| (exit, block)));
    let mut after = Dominators::of(count + 1, &reversed).0;
    let trapped: Vec<_> = reached().filter(|&block| !after.reaches(block)).collect();
    if !trapped.is_empty() {
        reversed.extend(trapped.iter().map(|&block| (exit, block)));
        after = Dominators::of(count + 1, &reversed).0;
    }
    let mut controlled = Vec::with_capacity(edges.len());
    for &(branch, mut block) in edges.iter().filter(|(from, _)| trapped.binary_search(from).is_err()) {
        while block != after.parent[branch as usize] && block != exit {
            fuel.burn(1)?;
            controlled.push((block, branch));
            block = after.parent[block as usize];
        }
    }
    Some((Edges::new(count, controlled.into_iter()), trapped))
}
