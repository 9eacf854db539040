//! What the followed variables hold at the current point of the walk.

use super::{Flow, Fuel, NodeId, UNDEFINED};
use crate::ir::{Run, Span, Table};

counted_handle! {
    /// One scalar of a followed variable. The first are those of the output ports, in order.
    pub(super) struct Address
}

#[derive(Clone, Copy)]
pub(super) struct Content {
    pub(super) address: Address,
    pub(super) node: NodeId,
}

/// A node for each address, with a trail of changes so that the walk can go back up the dominator
/// tree. The cost of a join is that of what changed on the ways to it, not of all that exists.
#[derive(Default)]
pub(super) struct Memory {
    nodes: Table<Address, NodeId>,
    /// What each change replaced.
    trail: Vec<Content>,
    /// The changes that each [`Snapshot`] holds.
    saved: Vec<Content>,
    /// During a join, where the nodes of an address start in `rows`, one for each way.
    row_of: Table<Address, Option<u32>>,
    rows: Vec<NodeId>,
    joined: Vec<Address>,
}

/// A point on the trail.
#[derive(Clone, Copy, Default)]
pub(super) struct Mark(usize);

/// How memory differed from a mark at some later point.
#[derive(Clone)]
pub(super) struct Snapshot(Span);

impl Memory {
    pub(super) fn with_capacity(count: usize) -> Self {
        Self { nodes: Table::with_capacity(count), trail: Vec::with_capacity(2 * count), ..Self::default() }
    }

    /// Adds addresses that hold nothing yet.
    pub(super) fn allocate(&mut self, count: u32) -> Run<Address> {
        let first = self.nodes.next_handle();
        self.nodes.grow(self.nodes.len() + count as usize, UNDEFINED);
        Run::new(first, count)
    }

    /// Sets what an address holds before the walk starts.
    pub(super) fn initialize(&mut self, address: Address, node: NodeId) {
        self.nodes[address] = node;
    }

    pub(super) fn get(&self, address: Address) -> NodeId {
        self.nodes[address]
    }

    pub(super) fn set(&mut self, address: Address, node: NodeId) {
        self.trail.push(Content { address, node: std::mem::replace(&mut self.nodes[address], node) });
    }

    pub(super) fn mark(&self) -> Mark {
        Mark(self.trail.len())
    }

    pub(super) fn undo(&mut self, mark: Mark) {
        self.trail.drain(mark.0..).rev().for_each(|old| self.nodes[old.address] = old.node);
    }

    pub(super) fn snapshot(&mut self, since: Mark, fuel: &mut Fuel) -> Option<Snapshot> {
        let (start, changes) = (self.saved.len(), &self.trail[since.0..]);
        fuel.burn(changes.len().min(self.nodes.len()))?;
        let now = |address| Content { address, node: self.nodes[address] };
        if changes.len() <= self.nodes.len() {
            self.saved.extend(changes.iter().map(|change| now(change.address)));
        } else {
            self.saved.extend(self.nodes.handles().map(now));
        }
        Some(Snapshot(Span::since(start, &self.saved)))
    }

    /// From the snapshots' common mark, merges them into memory, apart from `skipped` addresses.
    pub(super) fn join<'a>(
        &mut self,
        ways: impl ExactSizeIterator<Item = &'a Snapshot>,
        key: NodeId,
        skipped: Run<Address>,
        flow: &mut Flow,
        fuel: &mut Fuel,
    ) -> Option<()> {
        let width = ways.len();
        self.row_of.grow(self.nodes.len(), None);
        for (way, Snapshot(span)) in ways.enumerate() {
            for &Content { address, node } in &self.saved[span.range()] {
                let base = self.nodes[address];
                if node == base || skipped.contains(address) {
                    continue;
                }
                let row = *self.row_of[address].get_or_insert(self.rows.len() as u32) as usize;
                if row == self.rows.len() {
                    fuel.burn(width)?;
                    self.rows.resize(row + width, base);
                    self.joined.push(address);
                }
                self.rows[row + way] = node;
            }
        }
        for (address, row) in self.joined.drain(..).zip(self.rows.chunks(width.max(1))) {
            let node = if row.iter().all(|&node| node == row[0]) { row[0] } else { flow.push_merge(key, None, row) };
            self.trail.push(Content { address, node: std::mem::replace(&mut self.nodes[address], node) });
            self.row_of[address] = None;
        }
        self.rows.clear();
        Some(())
    }
}
