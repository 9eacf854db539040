//! A shader's inputs or outputs as a flat list of scalars, however the shader spells them.

use super::slots::for_each_leaf;
use crate::hash::FastMap;
use crate::ir::{
    Builtin, Interpolation, Location, Mode, Op, Qualifiers, Sampling, Scalar, Shader, Stage, Table, Value, VarFlags,
    VarId,
};
use crate::limits;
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
    spans: Table<VarId, Range<u32>>,
    lowered: FastMap<(Cell, u8), u32>,
}

impl Interface {
    pub(crate) fn new(shader: &Shader, mode: Mode) -> Self {
        let mut ports = Vec::with_capacity(16);
        let mut spans = Table::filled(shader.variable_bound(), 0..0);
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
            spans[id] = first..ports.len() as u32;
        }
        let mut this = Self { mode, ports, spans, lowered: FastMap::default() };
        if !shader.ios.is_empty() {
            this.lowered.reserve(28);
            Lowered::all(shader, mode).for_each(|(_, access)| this.add_lowered(shader, &access));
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
        (self.ports.len() - self.lowered.len()) as u32..self.ports.len() as u32
    }

    /// Whether a load without a barycentric reads an input that only its variable says is interpolated.
    pub(crate) fn declares_interpolation(&self) -> bool {
        let is_flat = |port: &Port| port.io.interpolation == Interpolation::Flat;
        let may_vary =
            |port: &&Port| port.scalar.is_float() && !is_flat(port) && !port.io.flags.contains(VarFlags::PER_PRIMITIVE);
        let lowered =
            self.ports.iter().filter(may_vary).filter_map(|port| self.lowered.get(&(port.cell, port.scalar.bits)));
        self.mode == Mode::Input && lowered.into_iter().any(|&port| is_flat(&self[port]))
    }

    /// The port that a lowered access reaches with its `index`th scalar, at a slot offset.
    pub(crate) fn lowered_port(&self, access: &Lowered, offset: u32, index: u32) -> u32 {
        self.lowered.get(&(access.cell(offset, index), access.scalar.bits)).copied().unwrap_or(NONE)
    }

    fn add_lowered(&mut self, shader: &Shader, access: &Lowered) {
        let nameless = matches!(access.io.location, Location::Unassigned | Location::Builtin(Builtin::Other));
        let to_framebuffer = shader.stage == Stage::Fragment && access.mode == Mode::Output;
        if nameless || to_framebuffer {
            return;
        }
        for (offset, index) in access.offsets.clone().flat_map(|offset| access.scalars().map(move |k| (offset, k))) {
            let cell = access.cell(offset, index);
            let next = self.ports.len() as u32;
            let at = *self.lowered.entry((cell, access.scalar.bits)).or_insert(next);
            match self.ports.get_mut(at as usize) {
                None => {
                    self.ports.push(Port { cell, scalar: access.scalar, io: access.io, variable: None, element: 0 })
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

impl std::ops::Index<u32> for Interface {
    type Output = Port;
    fn index(&self, port: u32) -> &Port {
        &self.ports[port as usize]
    }
}

/// A lowered load or store, taken apart.
pub(crate) struct Lowered {
    pub(crate) mode: Mode,
    /// Its qualifiers, with the interpolation that its operation implies.
    pub(crate) io: Qualifiers,
    pub(crate) scalar: Scalar,
    pub(crate) count: u32,
    pub(crate) mask: u64,
    /// The slot offsets that it can reach.
    pub(crate) offsets: Range<u32>,
    pub(crate) is_indirect: bool,
    pub(crate) stored: Option<Value>,
    pub(crate) vertex: Option<Value>,
}

impl Lowered {
    #[inline]
    pub(crate) fn of(shader: &Shader, inst: Value) -> Option<Self> {
        shader[inst].op.is_lowered_io().then(|| Self::take_apart(shader, inst))?
    }

    /// Every lowered access of a shader's inputs or outputs.
    pub(crate) fn all(shader: &Shader, mode: Mode) -> impl Iterator<Item = (Value, Self)> + '_ {
        let own = shader.values().filter(move |&inst| Self::mode_of(shader[inst].op) == Some(mode));
        own.filter_map(|inst| Some((inst, Self::take_apart(shader, inst)?)))
    }

    #[inline]
    pub(crate) fn mode_of(op: Op) -> Option<Mode> {
        op.is_lowered_io().then_some(if op <= Op::LoadInterpolated { Mode::Input } else { Mode::Output })
    }

    #[inline(never)]
    fn take_apart(shader: &Shader, inst: Value) -> Option<Self> {
        let op = shader[inst].op;
        let (stored, operands) = match shader.args(inst) {
            [value, rest @ ..] if op == Op::StoreOutput => (Some(*value), rest),
            all => (None, all),
        };
        let (scalar, count) = shader.types.as_vector(shader[stored.unwrap_or(inst)].ty)?;
        let mut io = shader.io(inst).qualifiers;
        let slots = shader.io(inst).slots.clamp(1, limits::LOCATIONS as u32);
        let direct = shader.constant_bits(operands[0]).filter(|&offset| offset < limits::LOCATIONS as u64);
        let vertex = operands.get(1).copied().filter(|_| op != Op::LoadInterpolated);
        if op == Op::LoadInterpolated {
            apply_barycentric(shader, operands[1], &mut io);
        } else if op == Op::LoadInput && shader.stage == Stage::Fragment {
            io.interpolation = if vertex.is_some() { Interpolation::Explicit } else { Interpolation::Flat };
        }
        Some(Self {
            mode: Self::mode_of(op)?,
            io,
            scalar,
            count,
            mask: shader.literals(inst).get(1).copied().unwrap_or(u64::MAX),
            offsets: direct.map_or(0..slots, |offset| offset as u32..offset as u32 + 1),
            is_indirect: direct.is_none(),
            stored,
            vertex,
        })
    }

    /// The scalars that it loads or stores.
    pub(crate) fn scalars(&self) -> impl Iterator<Item = u32> + use<> {
        let mask = self.mask;
        (0..self.count).filter(move |index| mask >> index & 1 != 0)
    }

    fn cell(&self, offset: u32, index: u32) -> Cell {
        let component = u32::from(self.io.component) + index * self.scalar.components();
        let location = self.io.location.offset(offset + component / 4);
        Cell { location, component: (component % 4) as u8, high_half: self.io.flags.contains(VarFlags::HIGH_HALF) }
    }
}

fn apply_barycentric(shader: &Shader, barycentric: Value, io: &mut Qualifiers) {
    let (Op::Barycentric, &[interpolation, sampling]) = (shader[barycentric].op, shader.literals(barycentric)) else {
        io.flags |= VarFlags::FOREIGN;
        return;
    };
    io.interpolation = Interpolation::from_number(interpolation).unwrap_or_default();
    io.flags |= match Sampling::from_number(sampling) {
        Some(Sampling::Centroid) => VarFlags::CENTROID,
        Some(Sampling::Sample) => VarFlags::SAMPLE,
        Some(Sampling::AtSample | Sampling::AtOffset) => VarFlags::MUST_BE_INPUT,
        _ => VarFlags::EMPTY,
    };
}
