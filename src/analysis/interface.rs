//! A shader's inputs or outputs as a flat list of scalars, however the shader spells them.

use super::lowered::Lowered;
use super::slots::for_each_leaf;
use crate::hash::FastMap;
use crate::ir::{
    Builtin, Handle, Interpolation, Location, Mode, Qualifiers, Scalar, Shader, Stage, Table, VarFlags, VarId,
};
use std::ops::Range;

/// Stands for no port, node or other index.
pub(crate) const NONE: u32 = u32::MAX;

/// Where a scalar starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Cell {
    pub(crate) location: Location,
    pub(crate) high_half: bool,
    pub(crate) component: u8,
}

impl Cell {
    /// The halves of components that a scalar here covers: low halves in bits 0 to 3, high above.
    pub(crate) fn halves(self, scalar: Scalar) -> u8 {
        match scalar.bits {
            64 => (0x33u32 << self.component) as u8,
            32 => 0x11 << self.component,
            _ => 1 << (self.component + 4 * u8::from(self.high_half)),
        }
    }

    /// The number of a generic or patch slot.
    pub(crate) fn number(self) -> u32 {
        match self.location {
            Location::Generic(number) | Location::Patch(number) => number,
            _ => 0,
        }
    }

    /// The same place in another generic or patch slot.
    pub(crate) fn numbered(self, number: u32) -> Self {
        let is_patch = matches!(self.location, Location::Patch(_));
        Self { location: if is_patch { Location::Patch(number) } else { Location::Generic(number) }, ..self }
    }

    /// Where this cell goes when the block that starts at `from` moves to `to`.
    pub(crate) fn shifted(self, from: Self, to: Self) -> Self {
        let component = (self.component + to.component).wrapping_sub(from.component);
        Self { component, ..self.numbered((self.number() + to.number()).saturating_sub(from.number())) }
    }

    /// A number that sorts as generic and patch cells do.
    pub(crate) fn rank(self) -> u32 {
        let is_patch = matches!(self.location, Location::Patch(_));
        u32::from(is_patch) << 20 | self.number() << 3 | u32::from(self.high_half) << 2 | u32::from(self.component)
    }

    pub(crate) fn is_generic(self) -> bool {
        matches!(self.location, Location::Generic(_) | Location::Patch(_))
    }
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

/// The ports of one side of a shader. Those of a variable are consecutive, in its scalars' order.
#[derive(Debug)]
pub(crate) struct Interface {
    pub(crate) mode: Mode,
    pub(crate) ports: Vec<Port>,
    /// Up to its last variable.
    spans: Table<VarId, Range<u32>>,
    first_lowered: u32,
    /// The lowered port that starts at each component, or [`NONE`].
    lowered: FastMap<Row, [u32; 4]>,
}

/// The scalars of one width in one half of a slot.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Row(u64);

impl Row {
    #[inline]
    fn new(location: Location, io: &Qualifiers, scalar: Scalar) -> Self {
        let half = u64::from(io.flags.contains(VarFlags::HIGH_HALF));
        Self(location.key() << 16 | half << 8 | u64::from(scalar.bits))
    }
}

impl Interface {
    pub(crate) fn new(shader: &Shader, mode: Mode) -> Self {
        let mut ports = Vec::with_capacity(18);
        let mut spans = Table::default();
        spans.reserve(shader.variables_of(mode).last().map_or(0, |(id, _)| id.index() + 1));
        for (id, variable) in shader.variables_of(mode) {
            let first = ports.len() as u32;
            for_each_leaf(&shader.types, shader.stage, variable, &mut |leaf| {
                ports.extend((0..leaf.count).map(|index| {
                    let (location, component) = leaf.place(index);
                    let cell = Cell { location, component, high_half: leaf.io.flags.contains(VarFlags::HIGH_HALF) };
                    let element = if leaf.io.flags.contains(VarFlags::COMPACT) { 0 } else { index as u8 };
                    Port { cell, scalar: leaf.scalar, io: leaf.io, variable: Some(id), element }
                }));
            });
            (spans.len()..id.index()).for_each(|_| _ = spans.push(0..0));
            spans.push(first..ports.len() as u32);
        }
        let mut this = Self { mode, first_lowered: ports.len() as u32, ports, spans, lowered: FastMap::default() };
        let is_framebuffer = shader.stage == Stage::Fragment && mode == Mode::Output;
        if !shader.ios.is_empty() && !is_framebuffer {
            this.lowered.reserve(14);
            Lowered::all(shader, mode).for_each(|(_, access)| this.add_lowered(&access));
        }
        this
    }

    /// The ports of a variable; none if it is not part of the interface.
    pub(crate) fn of(&self, variable: VarId) -> Range<u32> {
        self.spans.get(variable).cloned().unwrap_or(0..0)
    }

    /// The ports of the vector that `port` is part of.
    pub(crate) fn vector_of(&self, port: u32) -> Range<u32> {
        let later = self.ports[port as usize + 1..].iter().take_while(|next| next.element > 0).count() as u32;
        port - u32::from(self[port].element)..port + 1 + later
    }

    /// The ports that belong to no variable.
    pub(crate) fn lowered(&self) -> Range<u32> {
        self.first_lowered..self.ports.len() as u32
    }

    /// Whether a load without a barycentric reads an input that only its variable says is interpolated.
    pub(crate) fn declares_interpolation(&self) -> bool {
        let is_flat = |port: &Port| port.io.interpolation == Interpolation::Flat;
        let may_vary =
            |port: &&Port| port.scalar.is_float() && !is_flat(port) && !port.io.flags.contains(VarFlags::PER_PRIMITIVE);
        let lowered = self.ports.iter().filter(may_vary).filter_map(|port| {
            let row = self.lowered.get(&Row::new(port.cell.location, &port.io, port.scalar))?;
            self.ports.get(row[usize::from(port.cell.component)] as usize)
        });
        self.mode == Mode::Input && lowered.into_iter().any(is_flat)
    }

    /// Adds the port of each scalar of an access, or [`NONE`], for each offset that it can reach.
    pub(crate) fn add_lowered_ports(&self, access: &Lowered, ports: &mut Vec<u32>) {
        ports.reserve(16);
        let (mut current, mut row) = (NONE, &[NONE; 4]);
        for offset in access.offsets.clone() {
            for index in 0..access.count {
                let (slot, component) = access.place(offset, index);
                if slot != std::mem::replace(&mut current, slot) {
                    let key = Row::new(access.io.location.offset(slot), &access.io, access.scalar);
                    row = self.lowered.get(&key).unwrap_or(&[NONE; 4]);
                }
                ports.push(if access.mask >> index & 1 != 0 { row[usize::from(component)] } else { NONE });
            }
        }
    }

    fn add_lowered(&mut self, access: &Lowered) {
        if matches!(access.io.location, Location::Unassigned | Location::Builtin(Builtin::Other)) {
            return;
        }
        let high_half = access.io.flags.contains(VarFlags::HIGH_HALF);
        let (mut current, mut location, mut row) = (NONE, access.io.location, &mut [NONE; 4]);
        for offset in access.offsets.clone() {
            for index in access.scalars() {
                let (slot, component) = access.place(offset, index);
                if slot != std::mem::replace(&mut current, slot) {
                    location = access.io.location.offset(slot);
                    row = self.lowered.entry(Row::new(location, &access.io, access.scalar)).or_insert([NONE; 4]);
                }
                let at = &mut row[usize::from(component)];
                match self.ports.get_mut(*at as usize) {
                    None => {
                        *at = self.ports.len() as u32;
                        let cell = Cell { location, high_half, component };
                        self.ports.push(Port {
                            cell,
                            scalar: access.scalar,
                            io: access.io,
                            variable: None,
                            element: 0,
                        });
                    }
                    Some(port) => {
                        port.io.flags |= access.io.flags;
                        port.io.stream |= access.io.stream;
                        if self.mode == Mode::Input && port.io.interpolation != access.io.interpolation {
                            port.io.flags |= VarFlags::FOREIGN;
                        }
                    }
                }
            }
        }
    }
}

impl std::ops::Index<u32> for Interface {
    type Output = Port;
    fn index(&self, port: u32) -> &Port {
        &self.ports[port as usize]
    }
}
