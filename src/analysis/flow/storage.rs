//! How the contents of each variable are followed.

use super::walk::{Held, Walk};
use super::{Export, NodeId, What};
use crate::analysis::interface::NONE;
use crate::analysis::slots::slot_type;
use crate::ir::{Location, Mode, Precision, SystemValue, Table, VarFlags, VarId, Variable};
use std::ops::Range;

/// How the contents of a variable are followed.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Storage {
    /// Loads give anything, and every store matters.
    Unfollowed,
    /// Each scalar has a cell of memory; this is the first. An output's cell is its port.
    Cells(u32),
    /// Too large for cells: every load depends on this node, and that on every store.
    Lump(NodeId),
    /// An input, from this port on.
    Input(u32),
    /// An output that other invocations see, from this port on.
    Shared(u32),
    Uniform,
    System(SystemValue),
}

impl Walk<'_> {
    pub(super) fn allocate_variables(&mut self) -> Option<()> {
        let shader = self.shader;
        let ports = self.outputs.ports.len() as u32;
        self.memory.allocate(ports);
        if shader.stage.shares_outputs() {
            self.flow.shared_reads = (0..ports).map(|_| self.flow.push(What::Opaque, NONE, &[])).collect();
        }
        // Locals are laid out function by function, so that a return can forget them as one span.
        if shader.functions.len() == 1 {
            return shader.variables().try_for_each(|(id, variable)| self.allocate(id, variable));
        }
        let mut variables: Vec<_> = shader.variables().collect();
        variables.sort_by_key(|(_, variable)| variable.function);
        variables.into_iter().try_for_each(|(id, variable)| self.allocate(id, variable))
    }

    fn allocate(&mut self, id: VarId, variable: &Variable) -> Option<()> {
        let shader = self.shader;
        self.has_medium |= variable.io.precision >= Precision::Medium;
        if variable.initializer.is_some() {
            self.initialized.push(id);
        }
        let has = |flags| variable.io.flags.intersects(flags);
        let is_plain = || shader.types.is_plain(slot_type(&shader.types, shader.stage, variable));
        let unfollowed = self.escaped.get(id) == Some(&true) || has(VarFlags::PER_VIEW | VarFlags::FRAMEBUFFER_FETCH);
        self.storage[id] = match (variable.mode, variable.io.location) {
            (Mode::Input, _) if !unfollowed && is_plain() => Storage::Input(self.inputs.of(id).start),
            (Mode::Output, _) if !unfollowed && is_plain() => self.output_storage(self.outputs.of(id).start),
            (Mode::Output, _) => {
                self.outputs.of(id).for_each(|port| self.make_unknown(port));
                Storage::Unfollowed
            }
            (Mode::Private | Mode::Local, _) if unfollowed => Storage::Unfollowed,
            (Mode::Private | Mode::Local, _) if self.is_followed(variable.ty) => {
                let count = shader.types.scalar_count(variable.ty);
                self.fuel.burn(count as usize / 4)?;
                let first = self.memory.allocate(count);
                if let Some(function) = variable.function.filter(|_| !self.locals.is_empty()) {
                    let locals = &mut self.locals[function];
                    *locals = if locals.start == locals.end { first } else { locals.start }..first + count;
                }
                Storage::Cells(first)
            }
            (Mode::Private | Mode::Local, _) => Storage::Lump(self.flow.push(What::Opaque, NONE, &[])),
            (Mode::Uniform | Mode::UniformBuffer | Mode::PushConstant, _) => Storage::Uniform,
            (Mode::SystemValue, Location::System(value)) => Storage::System(value),
            _ => Storage::Unfollowed,
        };
        Some(())
    }

    pub(super) fn initialize_variables(&mut self) {
        for id in std::mem::take(&mut self.initialized) {
            let Some(initializer) = self.shader[id].initializer else { continue };
            for (index, cell) in self.cells_of(id).enumerate() {
                self.memory.initialize(cell, self.held[initializer].scalar(index as u32));
            }
            if let Storage::Shared(_) = self.storage[id] {
                self.outputs.of(id).for_each(|port| self.make_unknown(port));
            }
        }
    }

    pub(super) fn output_storage(&self, first: u32) -> Storage {
        if self.shader.stage.shares_outputs() {
            Storage::Shared(first)
        } else {
            Storage::Cells(first)
        }
    }

    /// Lets an output port hold a value that nothing is known of.
    fn make_unknown(&mut self, port: u32) {
        let value = self.flow.push(What::Opaque, NONE, &[]);
        match self.output_storage(port) {
            Storage::Shared(_) => {
                self.flow.exports.push(Export { port, value, site: NONE, vertex: NONE, segment: value })
            }
            _ => self.memory.initialize(port, value),
        }
    }

    pub(super) fn cells_of(&self, variable: VarId) -> Range<u32> {
        match self.storage[variable] {
            Storage::Cells(first) => first..first + self.scalars_in(variable),
            _ => 0..0,
        }
    }

    /// The scalars of a variable, or of one vertex of it.
    pub(super) fn scalars_in(&self, variable: VarId) -> u32 {
        match self.shader[variable].mode {
            Mode::Input => self.inputs.of(variable).len() as u32,
            Mode::Output => self.outputs.of(variable).len() as u32,
            _ => self.shader.types.scalar_count(self.shader[variable].ty),
        }
    }

    /// Notes that a value goes where it cannot be followed. Returns the reads of an input that it
    /// points into.
    pub(super) fn escape(&mut self, value: Held) -> Range<NodeId> {
        let Some(variable) = self.pointers.get(value.pointer as usize).map(|pointer| pointer.variable) else {
            return 0..0;
        };
        if let Storage::Cells(_) | Storage::Lump(_) | Storage::Shared(_) = self.storage[variable] {
            if self.escaped.is_empty() {
                *self.escaped = Table::filled(self.shader.variable_bound(), false);
            }
            self.escaped[variable] = true;
            self.found_escape = true;
        }
        self.read_all_of(variable)
    }

    pub(super) fn read_all_of(&mut self, variable: VarId) -> Range<NodeId> {
        let first = self.flow.nodes.len() as NodeId;
        self.inputs.of(variable).for_each(|port| _ = self.flow.push(What::FromInput(port), NONE, &[]));
        first..self.flow.nodes.len() as NodeId
    }
}
