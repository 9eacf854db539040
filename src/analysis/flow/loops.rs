//! Which blocks each loop holds, and which variables it may write.

use super::Fuel;
use crate::graph::{Dominators, Edges, Sets};
use crate::ir::{BlockId, FunctionId, Op, Shader, Table, Value, VarId};

/// Something that a loop writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Written {
    LoweredOutputs,
    Variable(VarId),
    /// Whatever this parameter points to.
    Parameter(Value),
}

/// The loops of a shader, each named by its header.
#[derive(Default)]
pub(super) struct Loops {
    pub(super) writes: Edges<BlockId, Written>,
    /// The innermost loop around each block, other than one that it heads. Empty if there are no loops.
    enclosing: Table<BlockId, Option<BlockId>>,
}

impl Loops {
    pub(super) fn around(&self, block: BlockId) -> Option<BlockId> {
        *self.enclosing.get(block)?
    }

    pub(super) fn contains(&self, header: BlockId, block: BlockId) -> bool {
        std::iter::successors(Some(block), |&inner| self.around(inner)).any(|outer| outer == header)
    }
}

/// None if a loop has a second way in.
pub(super) fn find_loops(
    shader: &Shader,
    dominators: &Dominators<BlockId>,
    predecessors: &Edges<BlockId>,
    edges: &[(BlockId, BlockId)],
    fuel: &mut Fuel,
) -> Option<Loops> {
    let count = shader.blocks().len();
    let mut rank = Table::filled(count + 1, 0);
    dominators.reverse_postorder.iter().enumerate().for_each(|(at, &block)| rank[block] = at);
    let mut back: Vec<_> = edges.iter().copied().filter(|&(from, to)| rank[to] <= rank[from]).collect();
    if back.is_empty() {
        return Some(Loops::default());
    }
    if back.iter().any(|&(latch, header)| !dominators.dominates(header, latch)) {
        return None;
    }

    // Inner loops come first, and then stand for all their blocks in the loops around them.
    back.sort_unstable_by_key(|&(_, header)| std::cmp::Reverse(rank[header]));
    let mut writers = Writers { shader, of_function: Table::filled(shader.functions.len(), None), fuel };
    let (mut outermost, mut enclosing) = (Sets::new(count), Table::filled(count, None));
    let mut sets = Table::<BlockId, Option<Vec<Written>>>::filled(count, None);
    for latches in back.chunk_by(|a, b| a.1 == b.1) {
        let header = latches[0].1;
        let mut set = Vec::new();
        writers.add_block(header, &mut set)?;
        let mut pending: Vec<_> = latches.iter().map(|&(latch, _)| latch).collect();
        while let Some(block) = pending.pop() {
            let block = outermost.find(block);
            if block == header {
                continue;
            }
            outermost.merge_into(block, header);
            enclosing[block] = Some(header);
            match &sets[block] {
                Some(inner) => set.extend(inner),
                None => writers.add_block(block, &mut set)?,
            }
            pending.extend(predecessors.from(block).iter().filter(|&&from| dominators.reaches(from)));
        }
        sets[header] = Some(writers.distinct(set)?);
    }
    let pairs = sets.iter().flat_map(|(header, set)| set.iter().flatten().map(move |&w| (header, w)));
    Some(Loops { writes: Edges::new(count, pairs), enclosing })
}

struct Writers<'a> {
    shader: &'a Shader,
    /// The globals that a call may write.
    of_function: Table<FunctionId, Option<Vec<Written>>>,
    fuel: &'a mut Fuel,
}

impl Writers<'_> {
    fn add_block(&mut self, block: BlockId, set: &mut Vec<Written>) -> Option<()> {
        let shader = self.shader;
        for inst in shader.insts(block) {
            let pointers = match shader[inst].op {
                Op::Store | Op::CopyMemory => &shader.args(inst)[..1],
                Op::Call => {
                    self.add_callee(shader.named(inst, 0), set)?;
                    shader.args(inst)
                }
                Op::StoreOutput => {
                    set.push(Written::LoweredOutputs);
                    continue;
                }
                _ => continue,
            };
            set.extend(pointers.iter().filter_map(|&pointer| root(shader, pointer)));
        }
        Some(())
    }

    fn add_callee(&mut self, callee: FunctionId, set: &mut Vec<Written>) -> Option<()> {
        if self.of_function[callee].is_none() {
            let mut own = Vec::new();
            for block in &self.shader[callee].blocks {
                self.add_block(*block, &mut own)?;
            }
            own.retain(|&written| match written {
                Written::Variable(variable) => self.shader[variable].function.is_none(),
                Written::Parameter(_) => false,
                Written::LoweredOutputs => true,
            });
            self.of_function[callee] = Some(self.distinct(own)?);
        }
        let globals = self.of_function[callee].as_deref()?;
        set.extend(globals);
        self.fuel.burn(globals.len())
    }

    fn distinct(&mut self, mut set: Vec<Written>) -> Option<Vec<Written>> {
        self.fuel.burn(set.len())?;
        set.sort_unstable();
        set.dedup();
        Some(set)
    }
}

fn root(shader: &Shader, pointer: Value) -> Option<Written> {
    let base = crate::ir::path::base(shader, pointer);
    shader.types.pointee(shader[base].ty)?;
    match shader[base].op {
        Op::Var => Some(Written::Variable(shader.named(base, 0))),
        Op::Param => Some(Written::Parameter(base)),
        _ => None,
    }
}
