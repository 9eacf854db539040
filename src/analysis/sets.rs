//! Disjoint sets of dense indices.

/// A union-find forest.
pub(crate) struct Sets(Vec<u32>);

impl Sets {
    pub(crate) fn new(count: usize) -> Self {
        Self((0..count as u32).collect())
    }

    /// The member that stands for the set of `item`.
    pub(crate) fn find(&mut self, mut item: u32) -> u32 {
        while self.0[item as usize] != item {
            self.0[item as usize] = self.0[self.0[item as usize] as usize];
            item = self.0[item as usize];
        }
        item
    }

    /// Adds the set of `item` to that of `other`, whose representative stays.
    pub(crate) fn merge_into(&mut self, item: u32, other: u32) {
        let (item, other) = (self.find(item), self.find(other));
        self.0[item as usize] = other;
    }

    /// Makes one set of all of `items`.
    pub(crate) fn merge_all(&mut self, mut items: impl Iterator<Item = u32>) {
        if let Some(first) = items.next() {
            items.for_each(|item| self.merge_into(item, first));
        }
    }
}
