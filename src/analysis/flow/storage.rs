//! How the contents of each variable are followed.

use super::memory::Address;
use super::walk::{Held, Walk};
use super::{Export, NodeId, NodeKind};
use crate::analysis::interface::PortId;
use crate::ir::slots::slot_type;
use crate::ir::{Location, Mode, Run, SystemValue, Table, VarFlags, VarId, Variable};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Storage {
    /// Loads give anything, and every store matters.
    Unfollowed,
    /// Scalar by scalar, from this one on.
    Followed(Spot),
    /// Too large for that: every load depends on this node, and that on every store.
    Lump(NodeId),
    Uniform,
    System(SystemValue),
}

/// Where one followed scalar is.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Spot {
    Memory(Address),
    Input(PortId),
    /// An output that other invocations see.
    Shared(PortId),
}

impl std::ops::Add<u32> for Spot {
    type Output = Self;

    fn add(self, count: u32) -> Self {
        match self {
            Self::Memory(address) => Self::Memory(address + count),
            Self::Input(port) => Self::Input(port + count),
            Self::Shared(port) => Self::Shared(port + count),
        }
    }
}

pub(super) fn output_address(port: PortId) -> Address {
    Address::FIRST + (port - PortId::FIRST)
}

impl Walk<'_> {
    pub(super) fn allocate_variables(&mut self) -> Option<()> {
        let shader = self.shader;
        self.memory.allocate(self.outputs.ports.len() as u32);
        if shader.stage.shares_outputs() {
            self.flow.shared_reads = Table::of(self.outputs.ports.handles().map(|_| self.unknown()));
        }
        // Locals are laid out function by function, so that a return can forget them as one run.
        if shader.functions.len() == 1 {
            return shader.variables().try_for_each(|(id, variable)| self.allocate(id, variable));
        }
        let mut variables: Vec<_> = shader.variables().collect();
        variables.sort_by_key(|(_, variable)| variable.function);
        variables.into_iter().try_for_each(|(id, variable)| self.allocate(id, variable))
    }

    /// A new node that nothing is known of.
    pub(super) fn unknown(&mut self) -> NodeId {
        self.flow.push(NodeKind::Opaque, None, &[])
    }

    fn allocate(&mut self, id: VarId, variable: &Variable) -> Option<()> {
        let shader = self.shader;
        if variable.initializer.is_some() {
            self.initialized.push(id);
        }
        let has = |flags| variable.io.flags.intersects(flags);
        let is_plain = || shader.types.is_plain(slot_type(&shader.types, shader.stage, variable));
        let unfollowed =
            self.lessons.escaped.get(id) == Some(&true) || has(VarFlags::PER_VIEW | VarFlags::FRAMEBUFFER_FETCH);
        self.storage[id] = match (variable.mode, variable.io.location) {
            (Mode::Input, _) if !unfollowed && is_plain() => Storage::Followed(Spot::Input(self.inputs.of(id).first)),
            (Mode::Output, _) if !unfollowed && is_plain() => Storage::Followed(self.output(self.outputs.of(id).first)),
            (Mode::Output, _) => {
                self.make_unknown(id);
                Storage::Unfollowed
            }
            (Mode::Private | Mode::Local, _) if unfollowed => Storage::Unfollowed,
            (Mode::Private | Mode::Local, _) if self.is_followed(variable.ty) => {
                let own = self.memory.allocate(shader.types.scalar_count(variable.ty));
                self.fuel.burn(own.count as usize / 4)?;
                if let Some(function) = variable.function.filter(|_| !self.locals.is_empty()) {
                    let locals = &mut self.locals[function];
                    *locals = if locals.is_empty() { own } else { Run::between(locals.first, own.first + own.count) };
                }
                Storage::Followed(Spot::Memory(own.first))
            }
            (Mode::Private | Mode::Local, _) => Storage::Lump(self.unknown()),
            (Mode::Uniform | Mode::UniformBuffer | Mode::PushConstant, _) => Storage::Uniform,
            (Mode::SystemValue, Location::System(value)) => Storage::System(value),
            _ => Storage::Unfollowed,
        };
        Some(())
    }

    pub(super) fn initialize_variables(&mut self) {
        for id in std::mem::take(&mut self.initialized) {
            let Some(initializer) = self.shader[id].initializer else { continue };
            for (index, address) in (0..).zip(self.addresses_of(id).iter()) {
                self.memory.initialize(address, self.held[initializer].scalar(index));
            }
            if let Storage::Followed(Spot::Shared(_)) = self.storage[id] {
                self.make_unknown(id);
            }
        }
    }

    pub(super) fn output(&self, port: PortId) -> Spot {
        if self.shader.stage.shares_outputs() {
            Spot::Shared(port)
        } else {
            Spot::Memory(output_address(port))
        }
    }

    /// Lets an output hold a value that nothing is known of.
    fn make_unknown(&mut self, output: VarId) {
        for port in self.outputs.of(output).iter() {
            let value = self.unknown();
            match self.output(port) {
                Spot::Memory(address) => self.memory.initialize(address, value),
                _ => self.flow.exports.push(Export { port, value, site: None, vertex: None, segment: value }),
            }
        }
    }

    pub(super) fn addresses_of(&self, variable: VarId) -> Run<Address> {
        match self.storage[variable] {
            Storage::Followed(Spot::Memory(first)) => Run::new(first, self.scalars_in(variable)),
            _ => Run::default(),
        }
    }

    /// The scalars of a variable, or of one vertex of it.
    pub(super) fn scalars_in(&self, variable: VarId) -> u32 {
        match self.shader[variable].mode {
            Mode::Input => self.inputs.of(variable).count,
            Mode::Output => self.outputs.of(variable).count,
            _ => self.shader.types.scalar_count(self.shader[variable].ty),
        }
    }

    /// Notes that a value goes where it cannot be followed. Returns the reads of an input that it
    /// points into.
    pub(super) fn escape(&mut self, value: Held) -> Run<NodeId> {
        let Some(variable) = value.pointer.map(|pointer| self.pointers[pointer].variable) else {
            return Run::default();
        };
        if let Storage::Followed(Spot::Memory(_) | Spot::Shared(_)) | Storage::Lump(_) = self.storage[variable] {
            self.lessons.escaped.grow(self.shader.variable_bound(), false);
            (self.lessons.escaped[variable], self.must_restart) = (true, true);
        }
        self.read_all_of(variable)
    }

    pub(super) fn read_all_of(&mut self, variable: VarId) -> Run<NodeId> {
        let first = self.flow.nodes.next_handle();
        self.inputs.of(variable).iter().for_each(|port| _ = self.flow.push(NodeKind::FromInput(port), None, &[]));
        self.flow.nodes.since(first)
    }
}
