//! The latest place in a function that comes before two others.

use crate::graph::Dominators;
use crate::ir::{BlockId, Op, Shader, Table, Value};

pub(super) struct Placement<'a> {
    shader: &'a Shader,
    dominators: Dominators<BlockId>,
    /// Each instruction's number in its block.
    positions: Table<Value, u32>,
}

impl<'a> Placement<'a> {
    pub(super) fn new(shader: &'a Shader) -> Self {
        let mut positions = Table::filled(shader.value_bound(), 0);
        for block in shader.blocks().handles() {
            shader.insts(block).zip(0..).for_each(|(inst, position)| positions[inst] = position);
        }
        let count = shader.blocks().len();
        let dominators =
            if count > 1 { Dominators::of(count + 1, &shader.control_flow_edges()).0 } else { Dominators::default() };
        Self { shader, dominators, positions }
    }

    /// The instruction ahead of which a value must be computed to be there ahead of both.
    pub(super) fn before_both(&self, a: Value, b: Value) -> Value {
        let (Some(one), Some(other)) = (self.shader[a].block(), self.shader[b].block()) else { return a };
        if one == other {
            return std::cmp::min_by_key(a, b, |&inst| self.positions[inst]);
        }
        let above = std::iter::successors(Some(one), |&block| self.dominators.parent(block).filter(|&up| up != block));
        let common = above
            .take_while(|&block| self.dominators.reaches(block))
            .find(|&block| self.dominators.dominates(block, other));
        let Some(common) = common else {
            // One of them is in code that never runs.
            let first = self.shader[self.shader[one].function].blocks[0];
            return self.shader.insts(first).find(|&inst| self.shader[inst].op != Op::Param).unwrap_or(a);
        };
        match common {
            block if block == one => a,
            block if block == other => b,
            block => self.shader[block].last().unwrap_or(a),
        }
    }
}
