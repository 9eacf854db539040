//! Functions, blocks and the edges between them.

use super::{check_type_handle, Culprit, Verdict};
use crate::graph::{Dominators, Edges};
use crate::ir::{BlockId, FunctionId, Handle, Op, Shader, View};
use crate::Result;

pub(super) fn check_functions(shader: &Shader) -> Verdict {
    shader.functions.handles().try_for_each(|id| Culprit::Function(id).blame(check_function(shader, id)))?;
    Culprit::Shader.blame(check_block_count(shader))
}

fn check_block_count(shader: &Shader) -> Result<()> {
    let listed: usize = shader.functions.iter().map(|(_, function)| function.blocks.len()).sum();
    ensure!(listed == shader.blocks.len(), "a block is missing from its function's list");
    Ok(())
}

fn check_function(shader: &Shader, id: FunctionId) -> Result<()> {
    let function = &shader[id];
    check_type_handle(shader, function.result)?;
    ensure!(id != shader.entry || function.result == shader.types.void(), "the entry point cannot return a value");
    ensure!(!function.blocks.is_empty(), "it has no blocks");
    for (number, &block) in function.blocks.iter().enumerate() {
        let block = shader.blocks.get(block).filter(|block| block.function == id);
        ensure!(block.is_some(), "its block {number} does not belong to it");
    }
    Ok(())
}

pub(super) fn check_end(shader: &Shader, block: BlockId, number: usize) -> Result<()> {
    ensure!(
        shader[block].last.is_some_and(|last| shader[last].op.is_terminator()),
        "its block {number} lacks a terminator"
    );
    Ok(())
}

#[inline(always)]
pub(super) fn check_place(
    shader: &Shader,
    inst: &View,
    block: BlockId,
    previous: Option<Op>,
    is_new: bool,
) -> Result<()> {
    ensure!(is_new && inst.block == Some(block), "it is in two places");
    ensure!(!previous.is_some_and(Op::is_terminator), "it follows its block's terminator");
    ensure!(inst.op != Op::Removed, "it was removed");
    if matches!(inst.op, Op::Param | Op::Phi) {
        let function = shader[block].function;
        let in_first_block = shader[function].blocks[0] == block;
        ensure!(previous.is_none_or(|op| op == inst.op), "it must open its block");
        ensure!(inst.op == Op::Param || !in_first_block, "a function's first block has no predecessors");
        ensure!(inst.op == Op::Phi || in_first_block, "it must be in its function's first block");
        ensure!(inst.op == Op::Phi || function != shader.entry, "the entry point cannot have parameters");
    }
    Ok(())
}

/// Dominance between blocks, which shaders without branches never need computed.
pub(super) struct Flow(Option<Dominators<BlockId>>);

impl Flow {
    /// Also checks the phis of `joins` against their predecessors.
    pub(super) fn new(shader: &Shader, joins: &[BlockId]) -> Verdict<Self> {
        if shader.blocks.len() == shader.functions.len() {
            return Ok(Self(None));
        }
        let (dominators, predecessors) = Dominators::of(shader.blocks.len() + 1, &shader.control_flow_edges());
        check_phis(shader, joins, &predecessors)?;
        Ok(Self(Some(dominators)))
    }

    #[inline]
    pub(super) fn reaches(&self, block: BlockId) -> bool {
        self.0.as_ref().is_none_or(|tree| tree.reaches(block))
    }

    /// Both blocks are of one function, and `below` is reached.
    #[inline]
    pub(super) fn dominates(&self, above: BlockId, below: BlockId) -> bool {
        self.0.as_ref().is_none_or(|tree| tree.dominates(above, below))
    }
}

fn check_phis(shader: &Shader, joins: &[BlockId], predecessors: &Edges<BlockId>) -> Verdict {
    // Each phi moves every predecessor's mark on by one, so a stranger or a repeat has the wrong mark.
    let mut marks = Vec::new();
    let mut mark = 0u32;
    for &block in joins {
        let phis = shader.insts(block).take_while(|&value| shader[value].op == Op::Phi);
        marks.resize(shader.blocks.len(), 0);
        mark += 1;
        let sources = predecessors.from(block).iter();
        let count = sources.filter(|&&from| std::mem::replace(&mut marks[from.index()], mark) != mark).count();
        for phi in phis {
            Culprit::Value(phi).blame(check_sources(shader.literals(phi), count, &mut marks, mark))?;
            mark += 1;
        }
    }
    Ok(())
}

fn check_sources(sources: &[u64], count: usize, marks: &mut [u32], mark: u32) -> Result<()> {
    let each_once = sources.iter().all(|&from| std::mem::replace(&mut marks[from as usize], mark + 1) == mark);
    ensure!(each_once && sources.len() == count, "it must name each of its block's {count} predecessors once");
    Ok(())
}
