//! The nodes of lowered loads and stores.

use super::storage::Spot;
use super::walk::Walk;
use super::{NodeId, NodeKind};
use crate::analysis::interface::{Interface, PortId};
use crate::ir::slots::Lowered;
use crate::ir::{Mode, Run, Value, VarFlags, View};

impl Walk<'_> {
    pub(super) fn lowered_access(&mut self, inst: &View) {
        let Some(access) = Lowered::of_view(self.shader, inst) else {
            self.opaque(inst, NodeKind::Opaque);
            return;
        };
        let site = self.site_on(inst, &inst.args[usize::from(access.stored.is_some())..], Run::default()).site();
        let vertex = access.vertex.map(|vertex| self.held[vertex].nodes.first);
        let interface = if access.mode == Mode::Input { self.inputs } else { self.outputs };
        let mut ports = std::mem::take(&mut self.ports);
        ports.clear();
        interface.add_lowered_ports(&access, &mut ports);
        let touched = Touched { interface, access: &access, ports: &ports };
        match access.stored {
            Some(value) => self.lowered_store(touched, value, site, vertex),
            None => self.lowered_load(touched, site, vertex),
        }
        self.ports = ports;
    }

    fn lowered_store(&mut self, touched: Touched, value: Value, site: NodeId, vertex: Option<NodeId>) {
        let value = self.held[value];
        for index in touched.access.scalars() {
            if touched.ports(index).next().is_none() {
                self.keep_store(site, std::iter::once(value.scalar(index)));
                continue;
            }
            let (node, is_direct) =
                (self.flow.push_copy(site, value.scalar(index)), touched.direct_port(index).is_some());
            touched.ports(index).for_each(|port| self.write_scalar(self.output(port), node, is_direct, vertex));
        }
    }

    fn lowered_load(&mut self, touched: Touched, site: NodeId, vertex: Option<NodeId>) {
        let Touched { interface, access, .. } = touched;
        // A port has one value only if all of its loads sample it at one point.
        let is_plain = |&port: &PortId| {
            let (flags, sampling) = (interface[port].io.flags, VarFlags::CENTROID | VarFlags::SAMPLE);
            let is_mixed = flags.contains(sampling) || flags & sampling != access.io.flags & sampling;
            access.mode == Mode::Input && !is_mixed && !flags.contains(VarFlags::MUST_BE_INPUT)
        };
        for index in 0..access.count {
            match touched.direct_port(index).filter(is_plain) {
                Some(port) => self.flow.push(NodeKind::Input(port), Some(site), vertex.as_slice()),
                None => self.flow.push(NodeKind::Opaque, Some(site), &[]),
            };
        }
        for (index, node) in (0..access.count).map(|index| (index, site + 1 + index)) {
            if self.flow[node].kind == NodeKind::Opaque {
                let source =
                    |port| self.source(if access.mode == Mode::Input { Spot::Input(port) } else { self.output(port) });
                let sources: Vec<_> = touched.ports(index).map(source).collect();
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
    ports: &'a [Option<PortId>],
}

impl Touched<'_> {
    /// The ports that its `index`th scalar can reach.
    fn ports(&self, index: u32) -> impl Iterator<Item = PortId> + '_ {
        self.ports[index as usize..].iter().step_by(self.access.count as usize).flatten().copied()
    }

    /// The port that it surely is. One with qualifiers of the host's may stand for several values.
    fn direct_port(&self, index: u32) -> Option<PortId> {
        let is_plain =
            |&port: &PortId| !self.interface[port].io.flags.intersects(VarFlags::FOREIGN | VarFlags::PER_VIEW);
        self.ports[index as usize].filter(|_| !self.access.is_indirect).filter(is_plain)
    }
}
