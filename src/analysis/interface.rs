//! A shader's inputs or outputs as a flat list of scalars, however the shader spells them.

use crate::hash::FastMap;
use crate::ir::slots::{for_each_leaf, Cell, Lowered};
use crate::ir::{
    Arena, Handle, Interpolation, Location, Mode, Qualifiers, Run, Scalar, Shader, Stage, Table, VarFlags, VarId,
    Variable,
};

counted_handle! {
    pub(crate) struct PortId
}

/// One scalar of an interface.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Port {
    pub(crate) cell: Cell,
    pub(crate) scalar: Scalar,
    pub(crate) io: Qualifiers,
    /// None if it is reached by lowered loads and stores.
    pub(crate) variable: Option<VarId>,
    /// Its place in the vector that it is part of.
    pub(crate) element: u8,
}

impl Port {
    /// Visits those of a variable, in the order of its scalars.
    pub(crate) fn for_each(shader: &Shader, id: VarId, variable: &Variable, mut visit: impl FnMut(Self)) {
        for_each_leaf(shader, variable, &mut |leaf| {
            for index in 0..leaf.count {
                let element = if leaf.io.flags.contains(VarFlags::COMPACT) { 0 } else { index as u8 };
                visit(Self { cell: leaf.cell(index), scalar: leaf.scalar, io: leaf.io, variable: Some(id), element });
            }
        });
    }
}

/// The ports of one side of a shader. Those of a variable are consecutive, in its scalars' order.
#[derive(Clone, Debug)]
pub(crate) struct Interface {
    pub(crate) mode: Mode,
    pub(crate) ports: Arena<PortId, Port>,
    /// Up to its last variable.
    of_variable: Table<VarId, Run<PortId>>,
    /// The lowered port that starts at each component.
    lowered: FastMap<Row, [Option<PortId>; 4]>,
}

/// The scalars of one width in one half of a slot.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Row(u64);

impl Row {
    fn new(location: Location, io: &Qualifiers, scalar: Scalar) -> Self {
        let half = u64::from(io.flags.contains(VarFlags::HIGH_HALF));
        Self(location.key() << 16 | half << 8 | u64::from(scalar.bits))
    }
}

impl Interface {
    pub(crate) fn new(shader: &Shader, mode: Mode) -> Self {
        let (ports, of_variable) = (Arena::with_capacity(18), Table::with_capacity(shader.variable_bound().min(32)));
        let mut this = Self { mode, ports, of_variable, lowered: FastMap::default() };
        shader.variables_of(mode).for_each(|(id, _)| _ = this.add_variable(shader, id));
        let is_framebuffer = shader.stage == Stage::Fragment && mode == Mode::Output;
        if !shader.ios.is_empty() && !is_framebuffer {
            this.lowered.reserve(14);
            Lowered::all(shader, mode).for_each(|access| this.add_lowered(&access));
        }
        this
    }

    /// Adds the ports of a variable that is later than all before it.
    pub(crate) fn add_variable(&mut self, shader: &Shader, id: VarId) -> Run<PortId> {
        let first = self.ports.next_handle();
        Port::for_each(shader, id, &shader[id], |port| _ = self.ports.push(port));
        (self.of_variable.len()..id.index()).for_each(|_| _ = self.of_variable.push(Run::default()));
        self.of_variable.push(self.ports.since(first));
        self.of(id)
    }

    /// The ports of a variable; none if it is not part of the interface.
    pub(crate) fn of(&self, variable: VarId) -> Run<PortId> {
        self.of_variable.get(variable).copied().unwrap_or_default()
    }

    /// The first port of the vector that `port` is part of.
    pub(crate) fn vector_start(&self, port: PortId) -> PortId {
        port.back(self[port].element.into())
    }

    /// The ports of that vector.
    pub(crate) fn vector_of(&self, port: PortId) -> Run<PortId> {
        let later = self.ports.items()[port.index() + 1..].iter().take_while(|next| next.element > 0).count() as u32;
        Run::between(self.vector_start(port), port + 1 + later)
    }

    pub(crate) fn has_variables(&self) -> bool {
        !self.of_variable.is_empty()
    }

    pub(crate) fn has_lowered(&self) -> bool {
        !self.lowered.is_empty()
    }

    /// The ports that belong to no variable.
    pub(crate) fn lowered(&self) -> impl Iterator<Item = PortId> + '_ {
        self.ports.handles().filter(|&port| self[port].variable.is_none())
    }

    /// Whether a load without a barycentric reads an input that only its variable says is interpolated.
    pub(crate) fn declares_interpolation(&self) -> bool {
        let is_flat = |port: &Port| port.io.interpolation == Interpolation::Flat;
        let may_vary =
            |port: &&Port| port.scalar.is_float() && !is_flat(port) && !port.io.flags.contains(VarFlags::PER_PRIMITIVE);
        let mut lowered = self.ports.items().iter().filter(may_vary).filter_map(|port| {
            self.lowered.get(&Row::new(port.cell.location, &port.io, port.scalar))?[usize::from(port.cell.component)]
        });
        self.mode == Mode::Input && lowered.any(|port| is_flat(&self[port]))
    }

    /// Adds the port of each scalar of an access, unless it is masked, for each offset that it can reach.
    pub(crate) fn add_lowered_ports(&self, access: &Lowered, ports: &mut Vec<Option<PortId>>) {
        ports.reserve(16);
        let (mut current, mut row) = (None, &[None; 4]);
        for offset in access.offsets.clone() {
            let leaf = access.leaf(offset);
            for index in 0..access.count {
                let slot = offset + leaf.slot_of(index);
                if current.replace(slot) != Some(slot) {
                    let key = Row::new(access.io.location.offset(slot), &access.io, access.scalar);
                    row = self.lowered.get(&key).unwrap_or(&[None; 4]);
                }
                ports.push(row[usize::from(leaf.component_of(index))].filter(|_| access.mask >> index & 1 != 0));
            }
        }
    }

    /// Adds the ports of an access that are new.
    pub(crate) fn add_lowered(&mut self, access: &Lowered) {
        if !access.io.location.is_known() {
            return;
        }
        let Lowered { io, scalar, .. } = *access;
        for (offset, index) in
            access.offsets.clone().flat_map(|offset| access.scalars().map(move |index| (offset, index)))
        {
            self.add_lowered_port(access.leaf(offset).cell(index), io, scalar);
        }
    }

    pub(crate) fn add_lowered_port(&mut self, cell: Cell, io: Qualifiers, scalar: Scalar) {
        let row = self.lowered.entry(Row::new(cell.location, &io, scalar)).or_default();
        let new = || self.ports.push(Port { cell, scalar, io, variable: None, element: 0 });
        let id = *row[usize::from(cell.component)].get_or_insert_with(new);
        let port = &mut self.ports[id];
        port.io.flags |= io.flags;
        port.io.stream |= io.stream;
        if self.mode == Mode::Input && port.io.interpolation != io.interpolation {
            port.io.flags |= VarFlags::FOREIGN;
        }
    }
}

impl std::ops::Index<PortId> for Interface {
    type Output = Port;

    fn index(&self, port: PortId) -> &Port {
        &self.ports[port]
    }
}
