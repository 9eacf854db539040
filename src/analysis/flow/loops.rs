//! Which variables each loop may write.

use super::Fuel;
use crate::analysis::cfg::{Dominators, Edges};
use crate::analysis::sets::Sets;
use crate::ir::{BlockId, FunctionId, Handle, Op, Shader, Table, Value, VarId};

/// Something that a loop writes, as one number.
#[derive(Clone, Copy)]
pub(super) enum Written {
    Variable(VarId),
    /// Whatever this parameter points to.
    Parameter(Value),
    LoweredOutputs,
}

impl Written {
    fn encode(self) -> u32 {
        match self {
            Self::LoweredOutputs => 0,
            Self::Variable(variable) => 2 * variable.index() as u32 + 2,
            Self::Parameter(parameter) => 2 * parameter.index() as u32 + 1,
        }
    }

    pub(super) fn decode(number: u32) -> Self {
        match number as usize {
            0 => Self::LoweredOutputs,
            even if even % 2 == 0 => Self::Variable(VarId::from_index(even / 2 - 1)),
            odd => Self::Parameter(Value::from_index(odd / 2)),
        }
    }
}

/// By loop header, each encoded [`Written`] of the loop. None if a loop has a second way in.
pub(super) fn loop_writes(
    shader: &Shader,
    dominators: &Dominators,
    predecessors: &Edges,
    edges: &[(u32, u32)],
    fuel: &mut Fuel,
) -> Option<Edges> {
    let count = shader.blocks().len();
    let mut rank = vec![0; count + 1];
    dominators.reverse_postorder.iter().enumerate().for_each(|(at, &block)| rank[block as usize] = at);
    let mut back: Vec<_> =
        edges.iter().copied().filter(|&(from, to)| rank[to as usize] <= rank[from as usize]).collect();
    if back.is_empty() {
        return Some(Edges::default());
    }
    if back.iter().any(|&(latch, header)| !dominators.dominates(header, latch)) {
        return None;
    }

    // Inner loops come first, and then stand for all their blocks in the loops around them.
    back.sort_unstable_by_key(|&(_, header)| std::cmp::Reverse(rank[header as usize]));
    let mut writers = Writers { shader, of_function: Table::filled(shader.functions.len(), None), fuel };
    let mut enclosing = Sets::new(count);
    let mut sets: Vec<Option<Vec<u32>>> = vec![None; count];
    for latches in back.chunk_by(|a, b| a.1 == b.1) {
        let header = latches[0].1;
        let mut set = Vec::new();
        writers.add_block(header, &mut set)?;
        let mut pending: Vec<_> = latches.iter().map(|&(latch, _)| latch).collect();
        while let Some(block) = pending.pop() {
            let block = enclosing.find(block);
            if block == header {
                continue;
            }
            enclosing.merge_into(block, header);
            match &sets[block as usize] {
                Some(inner) => set.extend(inner),
                None => writers.add_block(block, &mut set)?,
            }
            pending.extend(predecessors.from(block).iter().filter(|&&from| dominators.reaches(from)));
        }
        sets[header as usize] = Some(writers.distinct(set)?);
    }
    let pairs =
        sets.iter().enumerate().flat_map(|(header, set)| set.iter().flatten().map(move |&w| (header as u32, w)));
    Some(Edges::new(count, pairs))
}

struct Writers<'a> {
    shader: &'a Shader,
    /// The globals that a call may write.
    of_function: Table<FunctionId, Option<Vec<u32>>>,
    fuel: &'a mut Fuel,
}

impl Writers<'_> {
    fn add_block(&mut self, block: u32, set: &mut Vec<u32>) -> Option<()> {
        let shader = self.shader;
        for inst in shader.insts(BlockId::from_index(block as usize)) {
            let pointers = match shader[inst].op {
                Op::Store | Op::CopyMemory => &shader.args(inst)[..1],
                Op::Call => {
                    self.add_callee(shader.named(inst, 0), set)?;
                    shader.args(inst)
                }
                Op::StoreOutput => {
                    set.push(Written::LoweredOutputs.encode());
                    continue;
                }
                _ => continue,
            };
            set.extend(pointers.iter().filter_map(|&pointer| root(shader, pointer)).map(Written::encode));
        }
        Some(())
    }

    fn add_callee(&mut self, callee: FunctionId, set: &mut Vec<u32>) -> Option<()> {
        if self.of_function[callee].is_none() {
            let mut own = Vec::new();
            for block in &self.shader[callee].blocks {
                self.add_block(block.index() as u32, &mut own)?;
            }
            own.retain(|&written| match Written::decode(written) {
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

    fn distinct(&mut self, mut set: Vec<u32>) -> Option<Vec<u32>> {
        self.fuel.burn(set.len())?;
        set.sort_unstable();
        set.dedup();
        Some(set)
    }
}

fn root(shader: &Shader, pointer: Value) -> Option<Written> {
    let base = crate::analysis::path::base(shader, pointer);
    shader.types.pointee(shader[base].ty)?;
    match shader[base].op {
        Op::Var => Some(Written::Variable(shader.named(base, 0))),
        Op::Param => Some(Written::Parameter(base)),
        _ => None,
    }
}
