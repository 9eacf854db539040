//! The nodes of lowered loads and stores.

use super::storage::Storage;
use super::walk::Walk;
use super::{NodeId, What};
use crate::analysis::interface::{Interface, Lowered, NONE};
use crate::ir::{Mode, Value, VarFlags};

impl Walk<'_> {
    pub(super) fn lowered_access(&mut self, inst: Value) {
        let Some(access) = Lowered::of(self.shader, inst) else {
            self.opaque(inst, What::Opaque);
            return;
        };
        let addressing = &self.shader.args(inst)[usize::from(access.stored.is_some())..];
        let site = self.site_on(inst, addressing, 0..0);
        let vertex = access.vertex.map_or(NONE, |vertex| self.held[vertex].first);
        match access.stored {
            Some(value) => self.lowered_store(&access, value, site, vertex),
            None => self.lowered_load(&access, site, vertex),
        }
    }

    fn lowered_store(&mut self, access: &Lowered, value: Value, site: NodeId, vertex: NodeId) {
        let (value, storage, outputs) = (self.held[value], self.output_storage(0), self.outputs);
        for index in access.scalars() {
            if ports(outputs, access, index).next().is_none() {
                self.keep_store(site, std::iter::once(value.scalar(index)));
            }
            let (node, is_direct) =
                (self.flow.push_copy(site, value.scalar(index)), direct_port(outputs, access, index).is_some());
            ports(outputs, access, index).for_each(|port| self.write_scalar(storage, port, node, is_direct, vertex));
        }
    }

    fn lowered_load(&mut self, access: &Lowered, site: NodeId, vertex: NodeId) {
        let (interface, storage) = match access.mode {
            Mode::Input => (self.inputs, Storage::Input(0)),
            _ => (self.outputs, self.output_storage(0)),
        };
        // A port has one value only if all of its loads sample it at one point.
        let is_plain = |&port: &u32| {
            let (flags, sampling) = (interface[port].io.flags, VarFlags::CENTROID | VarFlags::SAMPLE);
            let is_mixed = flags.contains(sampling) || flags & sampling != access.io.flags & sampling;
            access.mode == Mode::Input && !is_mixed && !flags.contains(VarFlags::MUST_BE_INPUT)
        };
        for index in 0..access.count {
            match direct_port(interface, access, index).filter(is_plain) {
                Some(port) => self.flow.push(What::Input(port), site, &[vertex][..usize::from(vertex != NONE)]),
                None => self.flow.push(What::Opaque, site, &[]),
            };
        }
        for (index, node) in (0..access.count).zip(site + 1..) {
            if self.flow[node].what == What::Opaque {
                let sources: Vec<_> = ports(interface, access, index).map(|port| self.source(storage, port)).collect();
                self.flow.set_deps(node, sources.into_iter());
            }
        }
    }
}

/// The ports that an access's `index`th scalar can reach.
fn ports<'a>(interface: &'a Interface, access: &'a Lowered, index: u32) -> impl Iterator<Item = u32> + 'a {
    access.offsets.clone().map(move |offset| interface.lowered_port(access, offset, index)).filter(|&port| port != NONE)
}

/// The port that it surely is. One with qualifiers of the host's may stand for several values.
fn direct_port(interface: &Interface, access: &Lowered, index: u32) -> Option<u32> {
    let is_known = |port: u32| !interface[port].io.flags.intersects(VarFlags::FOREIGN | VarFlags::PER_VIEW);
    ports(interface, access, index).next().filter(|&port| !access.is_indirect && is_known(port))
}
