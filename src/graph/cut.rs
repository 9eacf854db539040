//! A minimum cut, by Dinic's algorithm.

use super::Edges;
use crate::arena::{Arena, Handle, Table};

/// The capacity of an arc that cannot be cut.
pub(crate) const UNCUTTABLE: u64 = u64::MAX / 4;

counted_handle! {
    pub(crate) struct Junction
}

handle! {
    pub(crate) struct ArcId
}

impl ArcId {
    /// Arcs come in pairs, one each way.
    fn reverse(self) -> Self {
        Self::from_index(self.index() ^ 1)
    }
}

struct Arc {
    to: Junction,
    room: u64,
}

pub(crate) struct Network {
    pub(crate) source: Junction,
    pub(crate) sink: Junction,
    arcs: Arena<ArcId, Arc>,
    leaving: Option<Edges<Junction, ArcId>>,
    /// Each junction's distance from the source, over arcs with room.
    levels: Table<Junction, Option<u32>>,
}

impl Network {
    pub(crate) fn new() -> Self {
        let levels = Table::filled(2, None);
        Self { source: Junction::FIRST, sink: Junction::FIRST + 1, arcs: Arena::default(), leaving: None, levels }
    }

    pub(crate) fn junction(&mut self) -> Junction {
        self.levels.push(None)
    }

    /// All arcs must be added before the first cut.
    pub(crate) fn add(&mut self, from: Junction, to: Junction, capacity: u64) -> ArcId {
        self.arcs.push(Arc { to, room: capacity });
        self.arcs.push(Arc { to: from, room: 0 }).reverse()
    }

    /// The flow so far stays good, so the next cut is found sooner.
    pub(crate) fn widen(&mut self, arc: ArcId, more: u64) {
        self.arcs[arc].room += more;
    }

    /// Finds the cheapest cut, and of those the nearest to the source. Some cut must be finite.
    pub(crate) fn cut(&mut self) {
        let by_start = self.arcs.handles().map(|arc| (self.arcs[arc.reverse()].to, arc));
        let leaving = self.leaving.take().unwrap_or_else(|| Edges::new(self.levels.len(), by_start));
        let mut found = Vec::with_capacity(self.levels.len());
        while self.find_levels(&leaving, &mut found) {
            self.saturate(&leaving);
        }
        self.leaving = Some(leaving);
    }

    pub(crate) fn is_on_source_side(&self, junction: Junction) -> bool {
        self.levels[junction].is_some()
    }

    /// Returns whether the sink is reached.
    fn find_levels(&mut self, leaving: &Edges<Junction, ArcId>, found: &mut Vec<Junction>) -> bool {
        self.levels.items_mut().fill(None);
        self.levels[self.source] = Some(0);
        found.clear();
        found.push(self.source);
        let mut next = 0;
        while let Some(&junction) = found.get(next) {
            next += 1;
            for &Arc { to, room } in leaving.from(junction).iter().map(|&arc| &self.arcs[arc]) {
                if room > 0 && self.levels[to].is_none() {
                    self.levels[to] = self.levels[junction].map(|level| level + 1);
                    found.extend((to != self.sink).then_some(to));
                }
            }
        }
        self.is_on_source_side(self.sink)
    }

    /// Fills every path to the sink that goes one level further at each step. The sink's own level does not count,
    /// so that one round serves paths of all lengths.
    fn saturate(&mut self, leaving: &Edges<Junction, ArcId>) {
        let mut tried = Table::filled(self.levels.len(), 0);
        let mut path: Vec<ArcId> = Vec::with_capacity(32);
        loop {
            let at = path.last().map_or(self.source, |&arc| self.arcs[arc].to);
            if at == self.sink {
                let flow = path.iter().map(|&arc| self.arcs[arc].room).min().unwrap_or(0);
                for &arc in &path {
                    self.arcs[arc].room -= flow;
                    self.arcs[arc.reverse()].room += flow;
                }
                path.truncate(path.iter().take_while(|&&arc| self.arcs[arc].room > 0).count());
                continue;
            }
            let (untried, level) = (&leaving.from(at)[tried[at]..], Some(path.len() as u32 + 1));
            let leads_on = |&Arc { to, room }: &Arc| room > 0 && (to == self.sink || self.levels[to] == level);
            match untried.iter().position(|&arc| leads_on(&self.arcs[arc])) {
                Some(skipped) => {
                    tried[at] += skipped;
                    path.push(untried[skipped]);
                }
                None if path.pop().is_some() => self.levels[at] = None,
                None => return,
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_cut_follows_the_capacities() {
        let mut network = Network::new();
        let [a, b, shared] = [(); 3].map(|()| network.junction());
        let near = [a, b].map(|junction| network.add(network.source, junction, 2));
        [a, b].into_iter().for_each(|junction| _ = network.add(junction, shared, UNCUTTABLE));
        network.add(shared, network.sink, 5);
        network.cut();
        assert!(!network.is_on_source_side(a) && !network.is_on_source_side(shared));
        network.widen(near[0], 2);
        network.cut();
        assert!([a, b, shared].into_iter().all(|junction| network.is_on_source_side(junction)));
    }
}
