//! A list of targets for each node, all in one allocation.

use crate::arena::Handle;
use std::marker::PhantomData;

/// By default no node has any.
#[derive(Clone, Debug)]
pub(crate) struct Edges<From, To = From> {
    /// For each node and one more, where its targets start.
    starts: Vec<u32>,
    targets: Vec<To>,
    from: PhantomData<From>,
}

impl<From, To> Default for Edges<From, To> {
    fn default() -> Self {
        Self { starts: Vec::new(), targets: Vec::new(), from: PhantomData }
    }
}

impl<From: Handle, To: Copy> Edges<From, To> {
    /// Groups `(from, to)` pairs by their source, keeping their order.
    pub(crate) fn new(nodes: usize, pairs: impl DoubleEndedIterator<Item = (From, To)> + Clone) -> Self {
        let Some((_, filler)) = pairs.clone().next() else { return Self::default() };
        let mut starts = vec![0u32; nodes + 1];
        pairs.clone().for_each(|(from, _)| starts[from.index()] += 1);
        let mut end = 0;
        for start in &mut starts {
            end += *start;
            *start = end;
        }
        let mut targets = vec![filler; end as usize];
        for (from, to) in pairs.rev() {
            starts[from.index()] -= 1;
            targets[starts[from.index()] as usize] = to;
        }
        Self { starts, targets, from: PhantomData }
    }

    pub(crate) fn from(&self, node: From) -> &[To] {
        match self.starts.get(node.index()..node.index() + 2) {
            Some(span) => &self.targets[span[0] as usize..span[1] as usize],
            None => &[],
        }
    }
}
