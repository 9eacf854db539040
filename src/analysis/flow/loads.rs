//! The nodes of loads and stores.

use super::pointers::Reach;
use super::storage::Storage;
use super::walk::{Held, Walk};
use super::{Export, NodeId, What, MAX_SCALARS, UNDEFINED};
use crate::analysis::interface::NONE;
use crate::ir::{Op, Precision, TypeId, View};

impl Walk<'_> {
    #[inline(never)]
    pub(super) fn load(&mut self, inst: &View) {
        let is_plain = inst.op == Op::Load && self.shader.types.is_plain(inst.ty);
        let reach = self.reach(inst.args[0]);
        let site = self.reading_site(inst, reach.as_ref());
        self.read(reach.as_ref(), inst.ty, site, is_plain);
    }

    /// A site on all of its operands. To read an input that is not followed is to read all of it.
    #[inline(always)]
    fn reading_site(&mut self, inst: &View, source: Option<&Reach>) -> NodeId {
        let unfollowed = source.filter(|source| source.storage == Storage::Unfollowed);
        let reads = unfollowed.map_or(0..0, |source| self.read_all_of(source.pointer.variable));
        self.site_on(inst, inst.args, reads).site()
    }

    /// Adds the nodes of a value of type `ty` that is read from `reach`.
    fn read(&mut self, reach: Option<&Reach>, ty: TypeId, site: NodeId, is_plain: bool) {
        let count = self.node_count(ty);
        let Some(Reach { storage, pointer, count: scalars }) = reach else {
            return (0..count).for_each(|_| _ = self.flow.push(What::Opaque, site, &[]));
        };
        let is_lump = !self.is_followed(ty);
        let is_direct = is_plain && pointer.is_exact && !pointer.awaits_vertex && !is_lump;
        let first_result = self.flow.nodes.len() as NodeId;
        let (flow, places) = (&mut self.flow, (0..count).map(|index| pointer.offset.saturating_add(index)));
        match *storage {
            Storage::Cells(first) if is_direct => {
                let is_medium = self.has_medium && self.shader[pointer.variable].io.precision >= Precision::Medium;
                for held in places.map(|at| self.memory.get(first + at)) {
                    // A medium-precision variable may give back fewer bits than it was given.
                    match is_medium && flow.constant(held).is_none() && flow[held].same != UNDEFINED {
                        true => flow.push(What::Compute(Op::Copy), site, &[held]),
                        false => flow.push_copy(site, held),
                    };
                }
            }
            Storage::Input(first) if is_direct => {
                let vertex = &[pointer.vertex][..usize::from(pointer.vertex != NONE)];
                places.for_each(|at| _ = flow.push(What::Input(first + at), site, vertex));
            }
            Storage::Uniform if is_direct && pointer.offset.checked_add(count).is_some() => {
                places.for_each(|at| _ = flow.push(What::Uniform(pointer.variable, at), site, &[]));
            }
            Storage::System(value) => {
                places.for_each(|at| _ = self.system_value(value, site, if is_direct { at } else { NONE }));
            }
            Storage::Lump(lump) => places.for_each(|_| _ = flow.push(What::Opaque, site, &[lump])),
            _ => places.for_each(|_| _ = flow.push(What::Opaque, site, &[])),
        }
        if is_direct && !matches!(storage, Storage::Shared(_)) || *scalars == 0 {
            return;
        }
        let (Storage::Cells(first) | Storage::Input(first) | Storage::Shared(first)) = *storage else { return };
        for index in 0..count {
            self.scratch.clear();
            for way in 0..self.ways(pointer) {
                let start = first + pointer.offset + self.added(pointer, way);
                for at in
                    if is_lump { start..start + scalars } else { start + index % scalars..start + index % scalars + 1 }
                {
                    let source = self.source(*storage, at);
                    self.scratch.push(source);
                }
            }
            self.flow.set_deps(first_result + index, self.scratch.iter().copied());
        }
    }

    /// What a load that may reach this cell or port depends on.
    pub(super) fn source(&mut self, storage: Storage, at: u32) -> NodeId {
        match storage {
            Storage::Input(_) => self.flow.push(What::FromInput(at), NONE, &[]),
            Storage::Shared(_) => self.flow.shared_reads[at as usize],
            _ => self.memory.get(at),
        }
    }

    #[inline(never)]
    pub(super) fn store(&mut self, inst: &View) {
        let (shader, args) = (self.shader, inst.args);
        let value = self.held[args[1]];
        let reads = self.escape(value);
        let site = self.site_on(inst, &args[..1], reads).site();
        let mask = inst.literals.first().copied();
        self.write(self.reach(args[0]), value, self.is_followed(shader[args[1]].ty), mask, site);
    }

    pub(super) fn copy_memory(&mut self, inst: &View) {
        let (shader, args) = (self.shader, inst.args);
        let ty = shader.types.pointee(shader[args[1]].ty).unwrap_or(shader.types.void());
        let source = self.reach(args[1]);
        let site = self.reading_site(inst, source.as_ref());
        self.read(source.as_ref(), ty, site, true);
        let value = Held { first: site + 1, count: self.node_count(ty), pointer: NONE };
        self.write(self.reach(args[0]), value, self.is_followed(ty), None, site);
    }

    fn write(&mut self, reach: Option<Reach>, value: Held, is_followed: bool, mask: Option<u64>, site: NodeId) {
        let is_written = |index: &u32| mask.is_none_or(|mask| mask.checked_shr(*index).unwrap_or(0) & 1 != 0);
        let written = (0..value.count).filter(is_written);
        match reach {
            Some(Reach { storage: storage @ (Storage::Cells(first) | Storage::Shared(first)), pointer, count }) => {
                let is_direct = is_followed && pointer.is_exact && !pointer.awaits_vertex;
                if let (true, Storage::Cells(_), None) = (is_direct && value.count == count, storage, mask) {
                    let cells = first + pointer.offset..;
                    return cells
                        .zip(value.nodes())
                        .for_each(|(cell, node)| self.memory.set(cell, self.flow.push_copy(site, node)));
                }
                for index in (0..if is_followed { value.count } else { count }.min(MAX_SCALARS)).filter(is_written) {
                    let node = self.flow.push_copy(site, value.scalar(index));
                    for way in 0..self.ways(&pointer) {
                        let at = first + pointer.offset + self.added(&pointer, way) + index % count;
                        self.write_scalar(storage, at, node, is_direct, pointer.vertex);
                    }
                }
            }
            Some(Reach { storage: Storage::Lump(lump), .. }) => {
                written.for_each(|index| self.late.push((lump, self.flow.push_copy(site, value.scalar(index)))));
            }
            _ => self.keep_store(site, written.map(|index| value.scalar(index))),
        }
    }

    pub(super) fn keep_store(&mut self, site: NodeId, values: impl Iterator<Item = NodeId>) {
        self.flow.roots.push(site);
        for value in values {
            let copy = self.flow.push_copy(site, value);
            self.flow.roots.push(copy);
        }
    }

    /// Writes `node` to a cell or shared port; unless `is_direct`, the write may go elsewhere.
    pub(super) fn write_scalar(&mut self, storage: Storage, at: u32, node: NodeId, is_direct: bool, vertex: NodeId) {
        if let Storage::Shared(_) = storage {
            let site = self.flow[node].parent;
            let value = if is_direct { node } else { self.flow.push(What::Opaque, NONE, &[node]) };
            self.late.push((self.flow.shared_reads[at as usize], value));
            self.flow.exports.push(Export { port: at, value, site, vertex, segment: self.segment });
        } else {
            let value = if is_direct { node } else { self.flow.push(What::Opaque, NONE, &[node, self.memory.get(at)]) };
            self.memory.set(at, value);
        }
    }
}
