//! The nodes of loads and stores.

use super::walk::{Held, Walk};
use super::{Export, NodeId, What, MAX_SCALARS, UNDEFINED};
use crate::analysis::interface::{Lowered, NONE};
use crate::analysis::slots::{is_arrayed, slot_type};
use crate::ir::{Location, Mode, Op, Precision, SystemValue, TypeId, Value, VarFlags, VarId};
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

/// Where a pointer may point.
#[derive(Clone)]
pub(super) struct Pointer {
    pub(super) variable: VarId,
    /// The scalars ahead of it, in the variable or in one vertex of it.
    offset: u32,
    /// What computed indices may add to that, as a span of [`Walk::offsets`]; empty if none do.
    spread: Range<u32>,
    /// False after a computed index.
    is_exact: bool,
    /// The next index picks a vertex.
    awaits_vertex: bool,
    vertex: NodeId,
}

/// A load or store, whether it goes through a pointer or is lowered.
struct Reach {
    storage: Storage,
    pointer: Pointer,
    /// The scalars at each offset.
    count: u32,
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
        let mut variables: Vec<_> = shader.variables().collect();
        if shader.functions.len() > 1 {
            variables.sort_by_key(|(_, variable)| variable.function);
        }
        for (id, variable) in variables {
            let has = |flags| variable.io.flags.intersects(flags);
            let is_plain = || shader.types.is_plain(slot_type(&shader.types, shader.stage, variable));
            let unfollowed = self.escaped[id] || has(VarFlags::PER_VIEW | VarFlags::FRAMEBUFFER_FETCH);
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
                    if let Some(function) = variable.function {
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
        }
        Some(())
    }

    pub(super) fn initialize_variables(&mut self) {
        for (id, variable) in self.shader.variables() {
            let Some(initializer) = variable.initializer else { continue };
            for (index, cell) in self.cells_of(id).enumerate() {
                self.memory.initialize(cell, self.held[initializer].scalar(index as u32));
            }
            if let Storage::Shared(_) = self.storage[id] {
                self.outputs.of(id).for_each(|port| self.make_unknown(port));
            }
        }
    }

    fn output_storage(&self, first: u32) -> Storage {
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
            Storage::Shared(_) => self.flow.exports.push(Export { port, value, site: NONE, vertex: NONE }),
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
    fn scalars_in(&self, variable: VarId) -> u32 {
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
            self.escaped[variable] = true;
            self.found_escape = true;
        }
        self.read_all_of(variable)
    }

    fn read_all_of(&mut self, variable: VarId) -> Range<NodeId> {
        let first = self.flow.nodes.len() as NodeId;
        self.inputs.of(variable).for_each(|port| _ = self.flow.push(What::FromInput(port), NONE, &[]));
        first..self.flow.nodes.len() as NodeId
    }

    fn hold_pointer(&mut self, inst: Value, site: NodeId, pointer: Option<Pointer>) {
        self.flow.push(What::Opaque, site, &[]);
        if let Some(pointer) = pointer {
            self.held[inst].pointer = self.pointers.len() as u32;
            self.pointers.push(pointer);
        }
    }

    pub(super) fn variable(&mut self, inst: Value) {
        let (shader, variable) = (self.shader, self.shader.named(inst, 0));
        // A floating address may outlive its variable.
        let pointer = shader.is_declared(variable).then(|| {
            let awaits_vertex = is_arrayed(&shader.types, shader.stage, &shader[variable]);
            Pointer { variable, offset: 0, spread: 0..0, is_exact: true, awaits_vertex, vertex: NONE }
        });
        let site = self.site(inst, self.flow.deps.len() as u32);
        self.hold_pointer(inst, site, pointer);
    }

    pub(super) fn access(&mut self, inst: Value) {
        let (shader, types, args) = (self.shader, &self.shader.types, self.shader.args(inst));
        let start = self.flow.deps.len() as u32;
        self.flow.deps.extend(args.iter().map(|&arg| self.held[arg].first));
        let site = self.site(inst, start);
        let pointer = self.pointers.get(self.held[args[0]].pointer as usize).cloned().and_then(|mut pointer| {
            let mut ty = types.pointee(shader[args[0]].ty)?;
            for (operand, &index) in args.iter().enumerate().skip(1) {
                let node = self.held[index].first;
                let constant = self.flow.constant(node).filter(|&index| index < types.child_count(ty).into());
                let (child, ahead) = types.child_at(ty, constant.unwrap_or(0) as u32)?;
                if std::mem::take(&mut pointer.awaits_vertex) {
                    pointer.vertex = node;
                } else if let Some(bits) = constant {
                    pointer.offset = pointer.offset.saturating_add(ahead);
                    let is_io = matches!(shader[pointer.variable].mode, Mode::Input | Mode::Output);
                    if is_io && shader[index].op != Op::Const {
                        self.flow.known_indices.push((inst, operand, bits));
                    }
                } else {
                    self.spread(&mut pointer, types.child_count(ty), types.scalar_count(child));
                }
                ty = child;
            }
            Some(pointer)
        });
        self.hold_pointer(inst, site, pointer);
    }

    fn spread(&mut self, pointer: &mut Pointer, count: u32, stride: u32) {
        if let Storage::Cells(_) | Storage::Input(_) | Storage::Shared(_) = self.storage[pointer.variable] {
            let start = self.offsets.len() as u32;
            for way in 0..self.ways(pointer) {
                let base = self.added(pointer, way);
                self.offsets.extend((0..if stride == 0 { 1 } else { count }).map(|element| base + element * stride));
            }
            pointer.spread = start..self.offsets.len() as u32;
        }
        pointer.is_exact = false;
    }

    /// How many places a pointer may point to.
    fn ways(&self, pointer: &Pointer) -> u32 {
        if pointer.is_exact {
            1
        } else {
            pointer.spread.len() as u32
        }
    }

    fn added(&self, pointer: &Pointer, way: u32) -> u32 {
        if pointer.is_exact {
            0
        } else {
            self.offsets[(pointer.spread.start + way) as usize]
        }
    }

    fn reach(&self, pointer: Value) -> Option<Reach> {
        let ty = self.shader.types.pointee(self.shader[pointer].ty)?;
        let pointer = self.pointers.get(self.held[pointer].pointer as usize)?.clone();
        let count = match pointer.awaits_vertex {
            true => self.scalars_in(pointer.variable),
            false => self.shader.types.scalar_count(ty),
        };
        Some(Reach { storage: self.storage[pointer.variable], pointer, count })
    }

    pub(super) fn load(&mut self, inst: Value) {
        let args = self.shader.args(inst);
        let is_plain = self.shader[inst].op == Op::Load && self.shader.types.is_plain(self.shader[inst].ty);
        let reach = self.reach(args[0]);
        let unfollowed = reach.as_ref().filter(|reach| reach.storage == Storage::Unfollowed);
        let reads = unfollowed.map_or(0..0, |reach| self.read_all_of(reach.pointer.variable));
        let start = self.flow.deps.len() as u32;
        self.flow.deps.extend(args.iter().flat_map(|&arg| self.held[arg].nodes()).chain(reads));
        let site = self.site(inst, start);
        self.read(reach.as_ref(), self.shader[inst].ty, site, is_plain);
    }

    /// Adds the nodes of a value of type `ty` that is read from `reach`.
    fn read(&mut self, reach: Option<&Reach>, ty: TypeId, site: NodeId, is_plain: bool) {
        let count = self.node_count(ty);
        let Some(Reach { storage, pointer, count: scalars }) = reach else {
            return (0..count).for_each(|_| _ = self.flow.push(What::Opaque, site, &[]));
        };
        let is_lump = !self.is_followed(ty);
        let is_direct = is_plain && pointer.is_exact && !pointer.awaits_vertex && !is_lump;
        let is_medium = self.shader[pointer.variable].io.precision >= Precision::Medium;
        let vertex = [pointer.vertex];
        let vertex = &vertex[..usize::from(pointer.vertex != NONE)];
        let first_result = self.flow.nodes.len() as NodeId;
        for index in 0..count {
            let at = pointer.offset.saturating_add(index);
            match *storage {
                Storage::Cells(first) if is_direct => match self.memory.get(first + at) {
                    // A medium-precision variable may give back fewer bits than it was given.
                    held if is_medium && self.flow.constant(held).is_none() && self.flow[held].same != UNDEFINED => {
                        self.flow.push(What::Compute(Op::Copy), site, &[held])
                    }
                    held => self.flow.push_copy(site, held),
                },
                Storage::Input(first) if is_direct => self.flow.push(What::Input(first + at), site, vertex),
                Storage::Uniform if is_direct && at != u32::MAX => {
                    self.flow.push(What::Uniform(pointer.variable, at), site, &[])
                }
                Storage::System(value) => self.system_value(value, site, if is_direct { at } else { NONE }),
                Storage::Lump(lump) => self.flow.push(What::Opaque, site, &[lump]),
                _ => self.flow.push(What::Opaque, site, &[]),
            };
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
    fn source(&mut self, storage: Storage, at: u32) -> NodeId {
        match storage {
            Storage::Input(_) => self.flow.push(What::FromInput(at), NONE, &[]),
            Storage::Shared(_) => self.flow.shared_reads[at as usize],
            _ => self.memory.get(at),
        }
    }

    pub(super) fn store(&mut self, inst: Value) {
        let (shader, args) = (self.shader, self.shader.args(inst));
        let value = self.held[args[1]];
        let reads = self.escape(value);
        let start = self.flow.deps.len() as u32;
        self.flow.deps.extend(self.held[args[0]].nodes().chain(reads));
        let site = self.site(inst, start);
        let mask = shader.literals(inst).first().copied();
        self.write(self.reach(args[0]), value, self.is_followed(shader[args[1]].ty), mask, site);
    }

    pub(super) fn copy_memory(&mut self, inst: Value) {
        let (shader, args) = (self.shader, self.shader.args(inst));
        let ty = shader.types.pointee(shader[args[1]].ty).unwrap_or(shader.types.void());
        let source = self.reach(args[1]);
        let unfollowed = source.as_ref().filter(|source| source.storage == Storage::Unfollowed);
        let reads = unfollowed.map_or(0..0, |source| self.read_all_of(source.pointer.variable));
        let start = self.flow.deps.len() as u32;
        self.flow.deps.extend(args.iter().map(|&arg| self.held[arg].first).chain(reads));
        let site = self.site(inst, start);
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

    fn keep_store(&mut self, site: NodeId, values: impl Iterator<Item = NodeId>) {
        self.flow.roots.push(site);
        for value in values {
            let copy = self.flow.push_copy(site, value);
            self.flow.roots.push(copy);
        }
    }

    /// Writes `node` to a cell or shared port; unless `is_direct`, the write may go elsewhere.
    fn write_scalar(&mut self, storage: Storage, at: u32, node: NodeId, is_direct: bool, vertex: NodeId) {
        if let Storage::Shared(_) = storage {
            let site = self.flow[node].parent;
            let value = if is_direct { node } else { self.flow.push(What::Opaque, NONE, &[node]) };
            self.late.push((self.flow.shared_reads[at as usize], value));
            self.flow.exports.push(Export { port: at, value, site, vertex });
        } else {
            let value = if is_direct { node } else { self.flow.push(What::Opaque, NONE, &[node, self.memory.get(at)]) };
            self.memory.set(at, value);
        }
    }

    pub(super) fn lowered_access(&mut self, inst: Value) {
        let shader = self.shader;
        let Some(access) = Lowered::of(shader, inst) else {
            self.opaque(inst, What::Opaque);
            return;
        };
        let (interface, storage) = match access.mode {
            Mode::Input => (self.inputs, Storage::Input(0)),
            _ => (self.outputs, self.output_storage(0)),
        };
        let addressing = &shader.args(inst)[usize::from(access.stored.is_some())..];
        let start = self.flow.deps.len() as u32;
        self.flow.deps.extend(addressing.iter().flat_map(|&arg| self.held[arg].nodes()));
        let site = self.site(inst, start);
        let vertex = access.vertex.map_or(NONE, |vertex| self.held[vertex].first);
        let ports = |index| {
            let access = &access;
            access
                .offsets
                .clone()
                .map(move |offset| interface.lowered_port(access, offset, index))
                .filter(|&port| port != NONE)
        };
        // One port may have several meanings where the host qualifies its accesses in its own way.
        let is_known = |port: u32| !interface[port].io.flags.intersects(VarFlags::FOREIGN | VarFlags::PER_VIEW);
        let direct = |index| ports(index).next().filter(|&port| !access.is_indirect && is_known(port));
        if let Some(value) = access.stored.map(|value| self.held[value]) {
            for index in access.scalars() {
                if ports(index).next().is_none() {
                    self.keep_store(site, std::iter::once(value.scalar(index)));
                }
                let node = self.flow.push_copy(site, value.scalar(index));
                ports(index).for_each(|port| self.write_scalar(storage, port, node, direct(index).is_some(), vertex));
            }
            return;
        }
        let is_plain = |port: &u32| {
            let flags = interface[*port].io.flags;
            !flags.contains(VarFlags::MUST_BE_INPUT)
                && !flags.contains(VarFlags::CENTROID | VarFlags::SAMPLE)
                && flags & (VarFlags::CENTROID | VarFlags::SAMPLE)
                    == access.io.flags & (VarFlags::CENTROID | VarFlags::SAMPLE)
        };
        for index in 0..access.count {
            match (direct(index).filter(is_plain), storage) {
                (Some(port), Storage::Input(_)) => {
                    self.flow.push(What::Input(port), site, &[vertex][..usize::from(vertex != NONE)])
                }
                _ => self.flow.push(What::Opaque, site, &[]),
            };
        }
        for index in 0..access.count {
            if self.flow[site + 1 + index].what == What::Opaque {
                let sources: Vec<_> = ports(index).map(|port| self.source(storage, port)).collect();
                self.flow.set_deps(site + 1 + index, sources.into_iter());
            }
        }
    }
}
