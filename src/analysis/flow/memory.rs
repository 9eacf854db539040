//! What the followed variables hold at the current point of the walk.

use super::{Flow, Fuel, NodeId, UNDEFINED};
use crate::analysis::interface::NONE;
use std::ops::Range;

/// A cell for each scalar, with a trail of changes so that the walk can go back up the dominator
/// tree. The cost of a join is that of what changed on the ways to it, not of all that exists.
#[derive(Default)]
pub(super) struct Memory {
    cells: Vec<NodeId>,
    /// Each change, with the node that it replaced.
    trail: Vec<(u32, NodeId)>,
    /// The changes that each [`Snapshot`] holds.
    saved: Vec<(u32, NodeId)>,
    /// By cell: its row in `rows` during a join.
    row_of: Vec<u32>,
    rows: Vec<NodeId>,
    joined: Vec<u32>,
}

/// A point on the trail.
pub(super) type Mark = u32;

/// How the cells differed from a mark at some later point.
#[derive(Clone)]
pub(super) struct Snapshot(Range<u32>);

impl Memory {
    pub(super) fn with_capacity(cells: usize) -> Self {
        Self { cells: Vec::with_capacity(cells), trail: Vec::with_capacity(2 * cells), ..Self::default() }
    }

    /// Adds undefined cells and returns the first.
    pub(super) fn allocate(&mut self, count: u32) -> u32 {
        let first = self.cells.len();
        self.cells.resize(first + count as usize, UNDEFINED);
        first as u32
    }

    /// Sets what a cell holds before the walk starts.
    pub(super) fn initialize(&mut self, cell: u32, node: NodeId) {
        self.cells[cell as usize] = node;
    }

    #[inline]
    pub(super) fn get(&self, cell: u32) -> NodeId {
        self.cells[cell as usize]
    }

    #[inline]
    pub(super) fn set(&mut self, cell: u32, node: NodeId) {
        self.trail.push((cell, std::mem::replace(&mut self.cells[cell as usize], node)));
    }

    pub(super) fn mark(&self) -> Mark {
        self.trail.len() as Mark
    }

    pub(super) fn undo(&mut self, mark: Mark) {
        for (cell, old) in self.trail.drain(mark as usize..).rev() {
            self.cells[cell as usize] = old;
        }
    }

    pub(super) fn snapshot(&mut self, since: Mark, fuel: &mut Fuel) -> Option<Snapshot> {
        let start = self.saved.len() as u32;
        let changes = &self.trail[since as usize..];
        fuel.burn(changes.len().min(self.cells.len()))?;
        if changes.len() <= self.cells.len() {
            self.saved.extend(changes.iter().map(|&(cell, _)| (cell, self.cells[cell as usize])));
        } else {
            self.saved.extend((0..).zip(self.cells.iter().copied()));
        }
        Some(Snapshot(start..self.saved.len() as u32))
    }

    /// From the snapshots' common mark, merges them into the cells, apart from `skipped` ones.
    pub(super) fn join<'a>(
        &mut self,
        ways: impl ExactSizeIterator<Item = &'a Snapshot>,
        key: NodeId,
        skipped: Range<u32>,
        flow: &mut Flow,
        fuel: &mut Fuel,
    ) -> Option<()> {
        let width = ways.len();
        self.row_of.resize(self.cells.len(), NONE);
        for (way, Snapshot(span)) in ways.enumerate() {
            for &(cell, node) in &self.saved[span.start as usize..span.end as usize] {
                let base = self.cells[cell as usize];
                if node == base || skipped.contains(&cell) {
                    continue;
                }
                if self.row_of[cell as usize] == NONE {
                    fuel.burn(width)?;
                    self.row_of[cell as usize] = self.rows.len() as u32;
                    self.rows.resize(self.rows.len() + width, base);
                    self.joined.push(cell);
                }
                self.rows[self.row_of[cell as usize] as usize + way] = node;
            }
        }
        for (cell, row) in self.joined.drain(..).zip(self.rows.chunks(width.max(1))) {
            let node = if row.iter().all(|&node| node == row[0]) { row[0] } else { flow.push_merge(key, NONE, row) };
            self.trail.push((cell, std::mem::replace(&mut self.cells[cell as usize], node)));
            self.row_of[cell as usize] = NONE;
        }
        self.rows.clear();
        Some(())
    }
}
