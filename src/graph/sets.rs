//! Disjoint sets of handles.

use crate::arena::{Handle, Table};

/// A union-find forest.
pub(crate) struct Sets<H>(Table<H, H>);

impl<H: Handle + Eq> Sets<H> {
    pub(crate) fn new(count: usize) -> Self {
        Self(Table::of((0..count).map(H::from_index)))
    }

    /// The member that stands for the set of `item`.
    pub(crate) fn find(&mut self, mut item: H) -> H {
        while self.0[item] != item {
            self.0[item] = self.0[self.0[item]];
            item = self.0[item];
        }
        item
    }

    /// Adds the set of `item` to that of `other`, whose representative stays.
    pub(crate) fn merge_into(&mut self, item: H, other: H) {
        let (item, other) = (self.find(item), self.find(other));
        self.0[item] = other;
    }

    /// Makes one set of all of `items`.
    pub(crate) fn merge_all(&mut self, mut items: impl Iterator<Item = H>) {
        if let Some(first) = items.next() {
            items.for_each(|item| self.merge_into(item, first));
        }
    }
}
