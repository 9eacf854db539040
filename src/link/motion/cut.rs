//! A minimum cut, by Dinic's algorithm.

use crate::analysis::cfg::{Edges, UNREACHED};

/// The capacity of an arc that cannot be cut.
pub(super) const UNCUTTABLE: u64 = u64::MAX / 4;

struct Arc {
    to: u32,
    room: u64,
}

/// Node 0 is the source and node 1 the sink.
#[derive(Default)]
pub(super) struct Network {
    /// Each is followed by its reverse.
    arcs: Vec<Arc>,
    leaving: Edges,
    /// By node, its distance from the source over arcs with room.
    levels: Vec<u32>,
}

pub(super) const SOURCE: u32 = 0;
pub(super) const SINK: u32 = 1;

#[derive(Clone, Copy)]
pub(super) struct ArcId(usize);

impl Network {
    pub(super) fn add(&mut self, from: u32, to: u32, capacity: u64) -> ArcId {
        self.arcs.extend([Arc { to, room: capacity }, Arc { to: from, room: 0 }]);
        ArcId(self.arcs.len() - 2)
    }

    /// The flow so far stays good, so the next cut is found sooner.
    pub(super) fn widen(&mut self, arc: ArcId, more: u64) {
        self.arcs[arc.0].room += more;
    }

    /// Finds the cheapest cut, and of those the nearest to the source. Some cut must be finite.
    pub(super) fn cut(&mut self, nodes: usize) {
        if self.levels.is_empty() {
            self.leaving =
                Edges::new(nodes, (0..self.arcs.len() as u32).map(|arc| (self.arcs[arc as usize ^ 1].to, arc)));
            self.levels.resize(nodes, UNREACHED);
        }
        while self.find_levels() {
            self.saturate();
        }
    }

    pub(super) fn is_on_source_side(&self, node: u32) -> bool {
        self.levels[node as usize] != UNREACHED
    }

    /// Returns whether the sink is reached.
    fn find_levels(&mut self) -> bool {
        self.levels.fill(UNREACHED);
        self.levels[SOURCE as usize] = 0;
        let (mut found, mut next) = (Vec::with_capacity(self.levels.len()), 0);
        found.push(SOURCE);
        while let Some(&node) = found.get(next) {
            next += 1;
            for Arc { to, room } in self.leaving.from(node).iter().map(|&arc| &self.arcs[arc as usize]) {
                if *room > 0 && self.levels[*to as usize] == UNREACHED {
                    self.levels[*to as usize] = self.levels[node as usize] + 1;
                    found.push(*to);
                }
            }
        }
        self.is_on_source_side(SINK)
    }

    /// Fills every path to the sink that goes one level further at each step.
    fn saturate(&mut self) {
        let mut tried = vec![0; self.levels.len()];
        let mut path: Vec<usize> = Vec::new();
        loop {
            let node = path.last().map_or(SOURCE, |&arc| self.arcs[arc].to);
            if node == SINK {
                let flow = path.iter().map(|&arc| self.arcs[arc].room).min().unwrap_or(0);
                for arc in path.drain(..) {
                    self.arcs[arc].room -= flow;
                    self.arcs[arc ^ 1].room += flow;
                }
                continue;
            }
            match self.leaving.from(node).get(tried[node as usize]).map(|&arc| (arc as usize, &self.arcs[arc as usize]))
            {
                Some((arc, Arc { to, room: 1.. })) if self.levels[*to as usize] == self.levels[node as usize] + 1 => {
                    path.push(arc)
                }
                Some(_) => tried[node as usize] += 1,
                None => match path.pop() {
                    Some(arc) => tried[self.arcs[arc ^ 1].to as usize] += 1,
                    None => return,
                },
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_cut_follows_the_capacities() {
        let mut network = Network::default();
        let near = [2, 3].map(|node| network.add(SOURCE, node, 2));
        [2, 3].into_iter().for_each(|node| _ = network.add(node, 4, UNCUTTABLE));
        network.add(4, SINK, 5);
        network.cut(5);
        assert!(!network.is_on_source_side(2) && !network.is_on_source_side(4));
        network.widen(near[0], 2);
        network.cut(5);
        assert!((2..5).all(|node| network.is_on_source_side(node)));
    }
}
