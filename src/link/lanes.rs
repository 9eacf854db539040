//! The generic scalars between two stages, each output paired with its input.

use super::names::describe_port;
use super::stage::Linking;
use crate::analysis::accesses::Accesses;
use crate::analysis::interface::{Cell, Interface, Port, NONE};
use crate::analysis::slots::slot_type;
use crate::error::{bail, Result};
use crate::ir::{
    Length, Location, Mode, Scalar, ScalarKind, Shader, ShaderFlags, Stage, Type, TypeId, Types, VarFlags,
};

/// Why a varying cannot move. Those before [`Pin::Stream`] cannot be removed either.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Pin {
    Captured,
    AlwaysActive,
    Foreign,
    PerView,
    Escapes,
    Initialized,
    Overlaps,
    SpecializedLength,
    WithBuiltins,
    Stream,
    Shape,
    Neighbour,
}

impl Pin {
    pub(super) fn keeps(self) -> bool {
        self < Self::Stream
    }

    pub(super) fn reason(self) -> &'static str {
        match self {
            Self::Captured => "captured by transform feedback",
            Self::AlwaysActive => "always active",
            Self::Foreign => "has a type or qualifier that the linker does not know",
            Self::PerView => "has a value for each view",
            Self::Escapes => "its address is passed on",
            Self::Initialized => "is shared by invocations and has an initializer",
            Self::Overlaps => "overlaps another varying",
            Self::SpecializedLength => "its length is a specialization constant",
            Self::WithBuiltins => "shares a block with built-ins",
            Self::Stream => "belongs to another vertex stream",
            Self::Shape => "its layout cannot be changed alike in both stages",
            Self::Neighbour => "shares a variable with a value that cannot move",
        }
    }
}

/// What became of a lane's value.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Outcome {
    /// It travels if the consumer needs it.
    #[default]
    Unchanged,
    Unwritten,
    Constant(u64),
    /// The consumer reads this other lane.
    Duplicate(u32),
    Uniform,
    Rebuilt,
    Hoisted,
}

/// Who needs a lane to exist.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Need {
    #[default]
    Nobody,
    Producer,
    Consumer,
}

#[derive(Clone, Debug)]
pub(super) struct Lane {
    pub(super) cell: Cell,
    pub(super) scalar: Scalar,
    /// The producer's port, or [`NONE`].
    pub(super) output: u32,
    /// The consumer's port, or [`NONE`].
    pub(super) input: u32,
    /// Why the output or the input cannot move, in that order.
    pub(super) pins: [Option<Pin>; 2],
    pub(super) need: Need,
    pub(super) outcome: Outcome,
    /// It now carries a new value, in place of the one that its outcome is about.
    pub(super) is_reused: bool,
    /// It is equal at all vertices of a primitive.
    pub(super) is_convergent: bool,
    /// Something that must keep its exact bits is computed from it.
    pub(super) feeds_exact: bool,
}

impl Lane {
    pub(super) fn port(&self, mode: Mode) -> u32 {
        if mode == Mode::Input {
            self.input
        } else {
            self.output
        }
    }

    pub(super) fn pin(&self, mode: Mode) -> Option<Pin> {
        self.pins[usize::from(mode == Mode::Input)]
    }

    /// Notes that the lane carries a new value.
    pub(super) fn reuse(&mut self) {
        (self.is_reused, self.is_convergent) = (true, false);
    }

    /// Whether the consumer's reads may be replaced by the producer's value.
    pub(super) fn is_transparent(&self) -> bool {
        let hides = |pin: &Pin| !matches!(pin, Pin::Captured | Pin::AlwaysActive | Pin::WithBuiltins);
        self.input != NONE && !self.pins.iter().flatten().any(hides) && self.pin(Mode::Input) != Some(Pin::AlwaysActive)
    }
}

/// Both stages of a boundary.
#[derive(Clone, Copy)]
pub(super) struct Pair<'a, 'p, 'c> {
    pub(super) producer: &'a Linking<'p>,
    pub(super) consumer: &'a Linking<'c>,
}

impl Pair<'_, '_, '_> {
    /// The shader that has the boundary as its inputs or outputs.
    pub(super) fn shader(&self, mode: Mode) -> &Shader {
        if mode == Mode::Input {
            self.consumer.shader()
        } else {
            self.producer.shader()
        }
    }

    pub(super) fn interface(&self, mode: Mode) -> &Interface {
        if mode == Mode::Input {
            &self.consumer.inputs
        } else {
            &self.producer.outputs
        }
    }

    pub(super) fn accesses(&self, mode: Mode) -> &Accesses {
        if mode == Mode::Input {
            self.consumer.accesses(mode)
        } else {
            self.producer.accesses(mode)
        }
    }

    pub(super) fn port(&self, lane: &Lane, mode: Mode) -> Option<&Port> {
        self.interface(mode).ports.get(lane.port(mode) as usize)
    }

    /// The port whose qualifiers count: the input's, if there is one.
    pub(super) fn leading_port(&self, lane: &Lane) -> &Port {
        self.port(lane, Mode::Input).unwrap_or_else(|| &self.producer.outputs[lane.output])
    }

    pub(super) fn is_rasterized(&self) -> bool {
        self.consumer.shader().stage == Stage::Fragment
    }

    /// Whether either shader has one of `flags`.
    pub(super) fn either_has(&self, flags: ShaderFlags) -> bool {
        SIDES.iter().any(|&mode| self.shader(mode).info.flags.intersects(flags))
    }

    /// Whether a lane's value may only be loaded and stored whole.
    pub(super) fn is_storage_only(&self, lane: &Lane) -> bool {
        lane.scalar.bits < 32 && self.either_has(ShaderFlags::STORAGE_ONLY_16_BIT)
    }
}

/// The producer's side of a boundary, and the consumer's.
pub(super) const SIDES: [Mode; 2] = [Mode::Output, Mode::Input];

/// The lanes of a boundary, in the order of their cells.
#[derive(Debug)]
pub(super) struct Lanes {
    pub(super) list: Vec<Lane>,
    /// By output port and by input port: its lane, or [`NONE`] for a built-in.
    of_port: [Vec<u32>; 2],
}

impl Lanes {
    /// Fails if a varying has no location.
    pub(super) fn new(pair: Pair) -> Result<Self> {
        let mut ends = Vec::with_capacity(pair.producer.outputs.ports.len() + pair.consumer.inputs.ports.len());
        for (side, mode) in SIDES.into_iter().enumerate() {
            check_located(pair.shader(mode), pair.interface(mode))?;
            let generic = (0u32..).zip(&pair.interface(mode).ports).filter(|(_, port)| port.cell.is_generic());
            ends.extend(
                generic.map(|(index, port)| (port.cell.rank() << 8 | u32::from(port.scalar.bits), side, index)),
            );
        }
        ends.sort_unstable();
        let of_port = SIDES.map(|mode| vec![NONE; pair.interface(mode).ports.len()]);
        let mut this = Self { list: Vec::with_capacity(ends.len()), of_port };
        let mut previous = (NONE, 1);
        for (key, side, index) in ends {
            let Port { cell, scalar, .. } = pair.interface(SIDES[side])[index];
            match this.list.last_mut() {
                Some(lane) if side == 1 && previous == (key, 0) => lane.input = index,
                _ => this.list.push(Lane {
                    cell,
                    scalar,
                    output: if side == 0 { index } else { NONE },
                    input: if side == 1 { index } else { NONE },
                    pins: [None; 2],
                    need: Need::Nobody,
                    outcome: Outcome::Unchanged,
                    is_reused: false,
                    is_convergent: false,
                    feeds_exact: false,
                }),
            }
            this.of_port[side][index as usize] = this.list.len() as u32 - 1;
            previous = (key, side);
        }
        Ok(this)
    }

    /// The lane of a port, or [`NONE`].
    pub(super) fn of(&self, mode: Mode, port: u32) -> u32 {
        self.of_port[usize::from(mode == Mode::Input)].get(port as usize).copied().unwrap_or(NONE)
    }

    pub(super) fn indices(&self) -> std::ops::Range<u32> {
        0..self.list.len() as u32
    }

    pub(super) fn needs(&self) -> Vec<Need> {
        self.list.iter().map(|lane| lane.need).collect()
    }

    /// Pairs of lanes that cover some of the same bits.
    fn overlaps(&self) -> Vec<(u32, u32)> {
        let mut found = Vec::new();
        let mut owners = [NONE; 8];
        for (index, lane) in (0..).zip(&self.list) {
            if index > 0 && self[index - 1].cell.location != lane.cell.location {
                owners = [NONE; 8];
            }
            let halves = lane.cell.halves(lane.scalar);
            for (_, owner) in owners.iter_mut().enumerate().filter(|(half, _)| halves >> half & 1 != 0) {
                found.extend(Some((std::mem::replace(owner, index), index)).filter(|&(other, _)| other != NONE));
            }
        }
        found
    }

    /// Fails if the variables of the two stages do not fit together.
    pub(super) fn check_match(&self, pair: Pair) -> Result<()> {
        let declared = |lane: &Lane, mode| pair.port(lane, mode).is_some_and(|port| port.variable.is_some());
        let differ = |output: &Lane, input: &Lane| -> Result<()> {
            let (written, read) =
                (pair.producer.outputs[output.output].scalar, pair.consumer.inputs[input.input].scalar);
            let (output, input) =
                (describe(pair, Mode::Output, output.output), describe(pair, Mode::Input, input.input));
            bail!(Mismatch, "{input} is {read}, but {output} is {written}")
        };
        for (a, b) in self.overlaps().into_iter().map(|(a, b)| (&self[a], &self[b])) {
            if declared(a, Mode::Output) && declared(b, Mode::Output) {
                let (a, b) = (describe(pair, Mode::Output, a.output), describe(pair, Mode::Output, b.output));
                bail!(Mismatch, "{a} overlaps {b}");
            }
            for (output, input) in [(a, b), (b, a)] {
                if declared(output, Mode::Output)
                    && declared(input, Mode::Input)
                    && output.scalar.bits != input.scalar.bits
                {
                    return differ(output, input);
                }
            }
        }
        for lane in self.list.iter().filter(|lane| declared(lane, Mode::Input) && declared(lane, Mode::Output)) {
            let kinds = SIDES.map(|mode| pair.interface(mode)[lane.port(mode)].scalar.kind);
            if kinds[0] != kinds[1] && kinds.contains(&ScalarKind::Float) {
                return differ(lane, lane);
            }
        }
        self.check_declared(pair)
    }

    fn check_declared(&self, pair: Pair) -> Result<()> {
        // Lowered outputs are not declared, so one that is missing is only unwritten.
        if !pair.producer.outputs.lowered().is_empty() || self.list.iter().all(|lane| lane.output != NONE) {
            return Ok(());
        }
        let has_output = |lane: &Lane| self.list.iter().any(|other| other.cell == lane.cell && other.output != NONE);
        for (input, _) in pair.consumer.shader().variables_of(Mode::Input) {
            let ports = pair.consumer.inputs.of(input);
            let mut lanes = ports.clone().filter_map(|port| self.list.get(self.of(Mode::Input, port) as usize));
            let is_read = |port| pair.accesses(Mode::Input).usage[port as usize].read;
            if lanes.clone().next().is_some() && ports.clone().any(is_read) && !lanes.any(has_output) {
                let (input, producer) = (describe(pair, Mode::Input, ports.start), pair.producer.shader().stage);
                bail!(Mismatch, "{input} is read, but the {producer} shader has no output there");
            }
        }
        Ok(())
    }

    /// Works out which lanes cannot move, from their qualifiers and from the code as it is now.
    pub(super) fn find_pins(&mut self, pair: Pair) {
        for (side, mode) in SIDES.into_iter().enumerate() {
            let (shader, interface, usage) = (pair.shader(mode), pair.interface(mode), &pair.accesses(mode).usage);
            let mut last = (None, None);
            for (index, port) in interface.ports.iter().enumerate().filter(|(_, port)| port.cell.is_generic()) {
                if port.variable != last.0 {
                    last = (
                        port.variable,
                        port.variable.and_then(|id| {
                            let has_builtins = interface.of(id).any(|port| !interface[port].cell.is_generic());
                            let sized =
                                is_specialized(&shader.types, slot_type(&shader.types, shader.stage, &shader[id]));
                            [
                                (sized, Pin::SpecializedLength),
                                (shader[id].initializer.is_some(), Pin::Initialized),
                                (has_builtins, Pin::WithBuiltins),
                            ]
                            .into_iter()
                            .find_map(|(holds, pin)| holds.then_some(pin))
                        }),
                    );
                }
                let has = |flag| port.io.flags.contains(flag);
                let reasons = [
                    (last.1 == Some(Pin::SpecializedLength), Pin::SpecializedLength),
                    (has(VarFlags::FOREIGN) || port.scalar == Scalar::BOOL, Pin::Foreign),
                    (has(VarFlags::PER_VIEW), Pin::PerView),
                    (usage[index].escapes, Pin::Escapes),
                    (mode == Mode::Output && pair.is_rasterized() && port.io.is_captured(), Pin::Captured),
                    (has(VarFlags::ALWAYS_ACTIVE), Pin::AlwaysActive),
                    (has(VarFlags::COMPACT), Pin::Foreign),
                    (mode == Mode::Output && port.io.stream != 0, Pin::Stream),
                ];
                let pin = reasons.into_iter().find_map(|(holds, pin)| holds.then_some(pin)).or(last.1);
                self.list[self.of_port[side][index] as usize].pins[side] = pin;
            }
        }
        for lane in self.overlaps().into_iter().flat_map(|(a, b)| [a, b]) {
            self.list[lane as usize].pins = [Some(Pin::Overlaps); 2];
        }
    }

    /// Whether a varying may reach further than its default length says.
    pub(super) fn has_unknown_extent(&self) -> bool {
        self.list.iter().any(|lane| lane.pins.contains(&Some(Pin::SpecializedLength)))
    }
}

impl std::ops::Index<u32> for Lanes {
    type Output = Lane;
    fn index(&self, lane: u32) -> &Lane {
        &self.list[lane as usize]
    }
}

impl std::ops::IndexMut<u32> for Lanes {
    fn index_mut(&mut self, lane: u32) -> &mut Lane {
        &mut self.list[lane as usize]
    }
}

fn is_specialized(types: &Types, ty: TypeId) -> bool {
    match &types[ty] {
        _ if types.is_plain(ty) => false,
        Type::Array { length, element, .. } => !matches!(length, Length::Fixed(_)) || is_specialized(types, *element),
        Type::Struct(fields) => fields.members.iter().any(|member| is_specialized(types, member.ty)),
        _ => false,
    }
}

fn describe(pair: Pair, mode: Mode, port: u32) -> String {
    describe_port(pair.shader(mode), pair.interface(mode), port)
}

/// Fails if a port has no location.
pub(super) fn check_located(shader: &Shader, interface: &Interface) -> Result<()> {
    match interface.ports.iter().position(|port| port.cell.location == Location::Unassigned) {
        Some(port) => bail!(
            Precondition,
            "{} has no location; match varyings first",
            describe_port(shader, interface, port as u32)
        ),
        None => Ok(()),
    }
}
