//! The nodes of loads and stores.

use super::memory::Address;
use super::pointers::Reach;
use super::storage::{Spot, Storage};
use super::walk::{Dependency, Held, Walk};
use super::{Export, NodeId, NodeKind, MAX_SCALARS};
use crate::analysis::interface::PortId;
use crate::ir::{Op, Precision, Run, Stage, TypeId, View};

impl Walk<'_> {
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
        let reads = unfollowed.map_or(Run::default(), |source| self.read_all_of(source.pointer.variable));
        self.site_on(inst, inst.args, reads).site()
    }

    /// Adds the nodes of a value of type `ty` that is read from `reach`.
    fn read(&mut self, reach: Option<&Reach>, ty: TypeId, site: NodeId, is_plain: bool) {
        let (count, parent) = (self.node_count(ty), Some(site));
        let Some(Reach { storage, pointer, count: scalars }) = reach else {
            return (0..count).for_each(|_| _ = self.flow.push(NodeKind::Opaque, parent, &[]));
        };
        let is_lump = !self.is_followed(ty);
        let is_direct = is_plain && pointer.is_direct() && !is_lump;
        let results = Run::new(self.flow.nodes.next_handle(), count);
        let (flow, places) = (&mut self.flow, (0..count).map(|index| pointer.offset.saturating_add(index)));
        match *storage {
            Storage::Followed(Spot::Memory(first)) if is_direct => {
                let (types, variable) = (&self.shader.types, &self.shader[pointer.variable]);
                for at in places {
                    let copy = self.flow.push_copy(site, self.memory.get(first + at));
                    if types.precision_at(variable, at) >= Precision::Medium {
                        self.relax(copy);
                    }
                }
            }
            Storage::Followed(Spot::Input(first)) if is_direct => {
                places.for_each(|at| _ = flow.push(NodeKind::Input(first + at), parent, pointer.vertex.as_slice()));
            }
            Storage::Followed(first) => {
                places.for_each(|_| _ = flow.push(NodeKind::Opaque, parent, &[]));
                for (index, result) in (0..).zip(results.iter()).filter(|_| *scalars > 0) {
                    let within = if is_lump { 0..*scalars } else { index % scalars..index % scalars + 1 };
                    self.scratch.clear();
                    for (way, at) in pointer.ways().flat_map(|way| within.clone().map(move |at| (way, at))) {
                        let source = self.source(first + (pointer.offset + self.offsets[way] + at));
                        self.scratch.push(source);
                    }
                    self.flow.set_deps(result, self.scratch.iter().copied());
                }
            }
            Storage::Uniform if is_direct && pointer.offset.checked_add(count).is_some() => {
                places.for_each(|at| _ = flow.push(NodeKind::Uniform(pointer.variable, at), parent, &[]));
            }
            Storage::System(value) => places.for_each(|at| _ = self.system_value(value, site, is_direct.then_some(at))),
            Storage::Lump(lump) => places.for_each(|_| _ = flow.push(NodeKind::Opaque, parent, &[lump])),
            _ => places.for_each(|_| _ = flow.push(NodeKind::Opaque, parent, &[])),
        }
    }

    /// What a load that may reach a scalar depends on.
    pub(super) fn source(&mut self, spot: Spot) -> NodeId {
        match spot {
            Spot::Input(port) => self.flow.push(NodeKind::FromInput(port), None, &[]),
            Spot::Shared(port) => self.flow.shared_reads[port],
            Spot::Memory(address) => self.memory.get(address),
        }
    }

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
        self.write(self.reach(args[0]), Held::after(site, self.node_count(ty)), self.is_followed(ty), None, site);
    }

    fn write(&mut self, reach: Option<Reach>, value: Held, is_followed: bool, mask: Option<u64>, site: NodeId) {
        let is_written = |index: &u32| mask.is_none_or(|mask| mask.checked_shr(*index).unwrap_or(0) & 1 != 0);
        let written = (0..value.nodes.count).filter(is_written);
        match reach {
            Some(Reach { storage: Storage::Followed(first @ (Spot::Memory(_) | Spot::Shared(_))), pointer, count }) => {
                let (first, is_direct) = (first + pointer.offset, is_followed && pointer.is_direct());
                let is_simple = is_direct && value.nodes.count == count && self.shader.stage != Stage::Geometry;
                if let (true, Spot::Memory(first), None) = (is_simple, first, mask) {
                    let stores = Run::new(first, count).iter().zip(value.nodes.iter());
                    return stores
                        .for_each(|(address, node)| self.memory.set(address, self.flow.push_copy(site, node)));
                }
                for index in
                    (0..if is_followed { value.nodes.count } else { count }.min(MAX_SCALARS)).filter(is_written)
                {
                    let node = self.flow.push_copy(site, value.scalar(index));
                    for way in pointer.ways() {
                        self.write_scalar(first + (self.offsets[way] + index % count), node, is_direct, pointer.vertex);
                    }
                }
            }
            Some(Reach { storage: Storage::Lump(lump), .. }) => {
                let copies = written.map(|index| self.flow.push_copy(site, value.scalar(index)));
                self.late.extend(copies.map(|on| Dependency { node: lump, on }));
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

    /// Writes `node` to a scalar; unless `is_direct`, the write may go elsewhere.
    pub(super) fn write_scalar(&mut self, spot: Spot, node: NodeId, is_direct: bool, vertex: Option<NodeId>) {
        if let (Stage::Geometry, Spot::Memory(address)) = (self.shader.stage, spot) {
            let port = Some(address - Address::FIRST).filter(|&index| (index as usize) < self.outputs.ports.len());
            self.writing_segments.extend(port.map(|index| (PortId::FIRST + index, self.segment)));
        }
        match spot {
            Spot::Shared(port) => {
                let value = if is_direct { node } else { self.flow.push(NodeKind::Opaque, None, &[node]) };
                self.late.push(Dependency { node: self.flow.shared_reads[port], on: value });
                self.flow.exports.push(Export {
                    port,
                    value,
                    site: self.flow[node].parent,
                    vertex,
                    segment: self.segment,
                });
            }
            Spot::Memory(address) if is_direct => self.memory.set(address, node),
            Spot::Memory(address) => {
                self.memory.set(address, self.flow.push(NodeKind::Opaque, None, &[node, self.memory.get(address)]));
            }
            Spot::Input(_) => {}
        }
    }
}
