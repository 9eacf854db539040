//! The nodes of lowered loads and stores.

use super::storage::Storage;
use super::walk::Walk;
use super::{NodeId, What};
use crate::analysis::interface::{Interface, NONE};
use crate::analysis::lowered::Lowered;
use crate::ir::{Mode, Value, VarFlags, View};

impl Walk<'_> {
    pub(super) fn lowered_access(&mut self, inst: &View) {
        let Some(access) = Lowered::of_view(self.shader, inst) else {
            self.opaque(inst, What::Opaque);
            return;
        };
        let site = self.site_on(inst, &inst.args[usize::from(access.stored.is_some())..], 0..0).site();
        let vertex = access.vertex.map_or(NONE, |vertex| self.held[vertex].first);
        let interface = if access.mode == Mode::Input { self.inputs } else { self.outputs };
        let mut ports = std::mem::take(&mut self.scratch);
        ports.clear();
        interface.add_lowered_ports(&access, &mut ports);
        let touched = Touched { interface, access: &access, ports: &ports };
        match access.stored {
            Some(value) => self.lowered_store(touched, value, site, vertex),
            None => self.lowered_load(touched, site, vertex),
        }
        self.scratch = ports;
    }

    fn lowered_store(&mut self, touched: Touched, value: Value, site: NodeId, vertex: NodeId) {
        let (value, storage) = (self.held[value], self.output_storage(0));
        for index in touched.access.scalars() {
            if let Some(port) = touched.direct_port(index) {
                let node = self.flow.push_copy(site, value.scalar(index));
                self.write_scalar(storage, port, node, true, vertex);
            } else if touched.ports(index).next().is_some() {
                let node = self.flow.push_copy(site, value.scalar(index));
                touched.ports(index).for_each(|port| self.write_scalar(storage, port, node, false, vertex));
            } else {
                self.keep_store(site, std::iter::once(value.scalar(index)));
            }
        }
    }

    fn lowered_load(&mut self, touched: Touched, site: NodeId, vertex: NodeId) {
        let Touched { interface, access, .. } = touched;
        let storage = if access.mode == Mode::Input { Storage::Input(0) } else { self.output_storage(0) };
        // A port has one value only if all of its loads sample it at one point.
        let is_plain = |&port: &u32| {
            let (flags, sampling) = (interface[port].io.flags, VarFlags::CENTROID | VarFlags::SAMPLE);
            let is_mixed = flags.contains(sampling) || flags & sampling != access.io.flags & sampling;
            access.mode == Mode::Input && !is_mixed && !flags.contains(VarFlags::MUST_BE_INPUT)
        };
        for index in 0..access.count {
            match touched.direct_port(index).filter(is_plain) {
                Some(port) => self.flow.push(What::Input(port), site, &[vertex][..usize::from(vertex != NONE)]),
                None => self.flow.push(What::Opaque, site, &[]),
            };
        }
        for (index, node) in (0..access.count).zip(site + 1..) {
            if matches!(self.flow[node].what, What::Opaque) {
                let sources: Vec<_> = touched.ports(index).map(|port| self.source(storage, port)).collect();
                self.flow.set_deps(node, sources.into_iter());
            }
        }
    }
}

/// An access, with the ports of its scalars at each offset.
#[derive(Clone, Copy)]
struct Touched<'a> {
    interface: &'a Interface,
    access: &'a Lowered,
    ports: &'a [u32],
}

impl Touched<'_> {
    /// The ports that its `index`th scalar can reach.
    fn ports(&self, index: u32) -> impl Iterator<Item = u32> + '_ {
        let column = self.ports[index as usize..].iter().step_by(self.access.count as usize);
        column.copied().filter(|&port| port != NONE)
    }

    /// The port that it surely is. One with qualifiers of the host's may stand for several values.
    #[inline]
    fn direct_port(&self, index: u32) -> Option<u32> {
        let port = self.ports[index as usize];
        let flags = self.interface.ports.get(port as usize)?.io.flags;
        (!self.access.is_indirect && !flags.intersects(VarFlags::FOREIGN | VarFlags::PER_VIEW)).then_some(port)
    }
}
