//! The generic scalars between two stages, each output paired with its input.

use super::layout::Class;
use super::mismatch::check_located;
use super::pair::{Pair, SIDES};
use super::pins::Pins;
use crate::analysis::interface::{Cell, Port, NONE};
use crate::error::Result;
use crate::ir::{Mode, Scalar};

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

/// Whether a result would show a change in the last bits of what a lane is computed from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Tolerance {
    None,
    /// Only at the edge of a step, which a value that is the same all over a primitive never crosses.
    AwayFromEdges,
    Full,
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
    pub(super) pins: [Pins; 2],
    pub(super) class: Class,
    pub(super) need: Need,
    pub(super) outcome: Outcome,
    /// It now carries a new value, in place of the one that its outcome is about.
    pub(super) is_reused: bool,
    /// It is equal at all vertices of a primitive.
    pub(super) is_convergent: bool,
    /// Something that must keep its exact bits is computed from it.
    pub(super) feeds_exact: bool,
    pub(super) tolerance: Tolerance,
}

impl Lane {
    pub(super) fn port(&self, mode: Mode) -> u32 {
        if mode == Mode::Input {
            self.input
        } else {
            self.output
        }
    }

    pub(super) fn pins(&self, mode: Mode) -> Pins {
        self.pins[usize::from(mode == Mode::Input)]
    }

    pub(super) fn all_pins(&self) -> Pins {
        self.pins[0] | self.pins[1]
    }

    /// Notes that the lane carries a new value.
    pub(super) fn reuse(&mut self) {
        (self.is_reused, self.is_convergent) = (true, false);
    }

    /// Whether the consumer's reads may be replaced by the producer's value.
    pub(super) fn is_transparent(&self) -> bool {
        let harmless = Pins::CAPTURED | Pins::WITH_BUILTINS;
        self.input != NONE
            && harmless.contains(self.pins(Mode::Input))
            && (harmless | Pins::ALWAYS_ACTIVE).contains(self.pins(Mode::Output))
    }
}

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
                    pins: [Pins::EMPTY; 2],
                    class: Class::default(),
                    need: Need::Nobody,
                    outcome: Outcome::Unchanged,
                    is_reused: false,
                    is_convergent: false,
                    feeds_exact: false,
                    tolerance: Tolerance::None,
                }),
            }
            this.of_port[side][index as usize] = this.list.len() as u32 - 1;
            previous = (key, side);
        }
        this.list.iter_mut().for_each(|lane| lane.class = Class::of(pair, lane));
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
    pub(super) fn overlaps(&self) -> Vec<(u32, u32)> {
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
