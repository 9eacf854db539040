//! Walking a loop once for each iteration, where constants decide how many there are.

use super::walk::{Arrival, Frame, Held, Visit, Walk};
use crate::ir::{BlockId, Op, Value};

/// Drivers seldom unroll longer loops.
const MOST_ITERATIONS: u32 = 32;

/// Loops that are unrolled inside or after each other, each of which takes some stack.
const DEEPEST: u32 = 16;

impl Walk<'_> {
    pub(super) fn may_unroll(&self, block: BlockId) -> bool {
        let is_allowed = self.lessons.rolled.as_ref().is_some_and(|rolled| !rolled[block]);
        is_allowed && self.unrolling < DEEPEST && self.shape.is_loop_header(block)
    }

    /// Walks `blocks`, which are a loop's header and all that it dominates.
    pub(super) fn unroll(&mut self, blocks: &[BlockId], frame: &mut Frame) -> Option<()> {
        let header = blocks[0];
        for _ in 0..=MOST_ITERATIONS {
            let first_edge = self.flow.taken.len();
            self.fuel.burn(blocks.len())?;
            self.visits[header].is_unrolled = true;
            self.block(header, frame)?;
            self.unrolling += 1;
            self.blocks(&blocks[1..], frame)?;
            self.unrolling -= 1;

            let arrivals = std::mem::take(&mut self.visits[header].arrivals);
            let latch = match arrivals[..] {
                [] => return Some(()),
                [Arrival { from, .. }] if !self.left_since(first_edge, header) => from,
                _ => break,
            };
            self.pass_to_phis(latch, header)?;
            self.note_controllers(blocks)?;
            blocks.iter().for_each(|&block| self.visits[block] = Visit::default());
            self.visits[header] = Visit { arrivals, is_reached: true, has_phis: true, ..Visit::default() };
        }
        self.lessons.rolled.as_mut()?[header] = true;
        self.must_restart = true;
        Some(())
    }

    fn left_since(&self, first_edge: usize, header: BlockId) -> bool {
        let is_inside = |block| self.shape.loops.contains(header, block);
        self.flow.taken[first_edge..].iter().any(|&(from, to)| is_inside(from) && !is_inside(to))
    }

    /// All at once, since one phi may be the next value of another.
    fn pass_to_phis(&mut self, latch: BlockId, header: BlockId) -> Option<()> {
        let phis = self.shader.insts(header).take_while(|&inst| self.shader[inst].op == Op::Phi);
        let next = |phi| self.incoming(phi).find(|&(_, from)| from == latch).map(|(value, _)| (phi, self.held[value]));
        let values: Vec<(Value, Held)> = phis.map(next).collect::<Option<_>>()?;
        values.into_iter().for_each(|(phi, value)| self.held[phi] = value);
        Some(())
    }
}
