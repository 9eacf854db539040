//! The generic scalars between two stages, each output paired with its input.

use super::address::PortAddress;
use super::class::{Class, Rate};
use super::constraints::Constraints;
use super::names::check_located;
use super::pair::{Pair, Sides, SIDES};
use super::stage::LinkStage;
use crate::analysis::accesses::Usage;
use crate::analysis::interface::{Port, PortId};
use crate::error::Result;
use crate::ir::slots::Cell;
use crate::ir::{Arena, Handle, Mode, Scalar, ShaderFlags, Table};

counted_handle! {
    pub(crate) struct LaneId
}

/// What became of a lane's value.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Outcome {
    /// It travels if the consumer needs it.
    #[default]
    Unchanged,
    Unwritten,
    Constant(u64),
    /// The consumer reads this other lane.
    Duplicate(LaneId),
    Uniform,
    Rebuilt,
    Hoisted,
}

/// Whether a result would show a change in the last bits of what a lane is computed from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Tolerance {
    None,
    /// Only at the edge of a step. That allows a blend of equal constants to fold, and a uniform value to be sent flat.
    AwayFromEdges,
    Full,
}

/// Who needs a lane to exist.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Need {
    #[default]
    Nobody,
    Producer,
    Consumer,
}

#[derive(Clone, Debug)]
pub(crate) struct Lane {
    pub(crate) cell: Cell,
    pub(crate) scalar: Scalar,
    /// At least one side has one.
    pub(crate) ports: Sides<Option<PortId>>,
    pub(crate) constraints: Sides<Constraints>,
    pub(crate) class: Class,
    pub(crate) need: Need,
    pub(crate) outcome: Outcome,
    /// It now carries a new value, in place of the one that its outcome is about.
    pub(crate) is_reused: bool,
    /// Neither stage declared it, and its cell is only a name.
    pub(crate) is_new: bool,
    /// It is equal at all vertices of a primitive.
    pub(crate) is_convergent: bool,
    /// Something that must keep its exact bits is computed from it.
    pub(crate) feeds_exact: bool,
    pub(crate) tolerance: Tolerance,
    /// What the consumer's computing its vector would add to the cost of each run, if it could and does not.
    pub(crate) cost_of_moving: Option<i64>,
}

impl Lane {
    fn new(pair: Pair, mode: Mode, id: PortId, output: Option<PortId>) -> Self {
        let (port, output_port) = (&pair.interface(mode)[id], output.map(|output| &pair.producer.outputs[output]));
        let class = Class::new(port, output_port, mode == Mode::Input, pair.is_rasterized());
        let ports = Sides { output, input: (mode == Mode::Input).then_some(id) };
        Self { ports, ..Self::without_ports(port.cell, output_port.unwrap_or(port).scalar, class) }
    }

    pub(super) fn without_ports(cell: Cell, scalar: Scalar, class: Class) -> Self {
        Self {
            cell,
            scalar,
            ports: Sides::default(),
            constraints: Sides::default(),
            class,
            need: Need::Nobody,
            outcome: Outcome::Unchanged,
            is_reused: false,
            is_new: false,
            is_convergent: false,
            feeds_exact: false,
            tolerance: Tolerance::None,
            cost_of_moving: None,
        }
    }

    pub(crate) fn port<'a>(&self, pair: Pair<'a>, mode: Mode) -> Option<&'a Port> {
        Some(&pair.interface(mode)[self.ports[mode]?])
    }

    /// What the code of one side does with it.
    pub(crate) fn usage(&self, pair: Pair, mode: Mode) -> Usage {
        self.ports[mode].map(|port| pair.accesses(mode).usage[port]).unwrap_or_default()
    }

    /// How new code reaches one end.
    pub(crate) fn address(&self, pair: Pair, mode: Mode) -> Option<PortAddress> {
        PortAddress::new(pair.shader(mode), pair.interface(mode), pair.accesses(mode), self.ports[mode]?)
    }

    /// Whether its value may only be loaded and stored whole.
    pub(crate) fn is_storage_only(&self, pair: Pair) -> bool {
        self.scalar.bits < 32 && pair.either_has(ShaderFlags::STORAGE_ONLY_16_BIT)
    }

    pub(crate) fn all_constraints(&self) -> Constraints {
        self.constraints.output | self.constraints.input
    }

    pub(crate) fn carries_new_value(&self) -> bool {
        self.is_reused || self.is_new
    }

    /// Notes that the lane carries a new value.
    pub(crate) fn reuse(&mut self) {
        (self.is_reused, self.is_convergent) = (true, false);
    }

    /// Whether the consumer's reads may be replaced by the producer's value.
    pub(crate) fn is_transparent(&self) -> bool {
        let harmless = Constraints::CAPTURED | Constraints::WITH_BUILTINS;
        harmless.contains(self.constraints.input)
            && (harmless | Constraints::ALWAYS_ACTIVE | Constraints::KEPT | Constraints::BULKY)
                .contains(self.constraints.output)
    }
}

/// The lanes of a boundary, in the order of their cells.
#[derive(Clone, Debug)]
pub(crate) struct Lanes {
    pub(crate) list: Arena<LaneId, Lane>,
    /// A built-in has none.
    of_port: Sides<Table<PortId, Option<LaneId>>>,
    /// How far the packer may go past the highest location that was declared.
    pub(crate) spare_locations: u32,
}

impl Lanes {
    /// Fails if a varying has no location.
    pub(crate) fn new(pair: Pair) -> Result<Self> {
        let mut ends = Vec::with_capacity(pair.producer.outputs.ports.len() + pair.consumer.inputs.ports.len());
        for mode in SIDES {
            check_located(pair.shader(mode), pair.interface(mode))?;
            let generic = pair.interface(mode).ports.iter().filter(|(_, port)| port.cell.is_generic());
            ends.extend(
                generic
                    .map(|(id, port)| (port.cell.rank() << 8 | u32::from(port.scalar.bits), mode == Mode::Input, id)),
            );
        }
        ends.sort_unstable();
        let of_port = Sides::from_fn(|mode| Table::filled(pair.interface(mode).ports.len(), None));
        let mut this = Self { list: Arena::with_capacity(ends.len()), of_port, spare_locations: 0 };
        let mut ends = ends.into_iter().peekable();
        while let Some((place, is_input, port)) = ends.next() {
            let input = ends.next_if(|&(other, follows_as_input, _)| !is_input && follows_as_input && other == place);
            this.push(match input {
                Some((_, _, input)) => Lane::new(pair, Mode::Input, input, Some(port)),
                None if is_input => Lane::new(pair, Mode::Input, port, None),
                None => Lane::new(pair, Mode::Output, port, Some(port)),
            });
        }
        Ok(this)
    }

    fn push(&mut self, lane: Lane) -> LaneId {
        let (ports, id) = (lane.ports, self.list.push(lane));
        SIDES.into_iter().for_each(|mode| ports[mode].into_iter().for_each(|port| self.of_port[mode][port] = Some(id)));
        id
    }

    pub(super) fn connect(&mut self, lane: LaneId, mode: Mode, port: PortId) {
        self.of_port[mode].grow(port.index() + 1, None);
        (self.of_port[mode][port], self[lane].ports[mode]) = (Some(lane), Some(port));
    }

    /// Removes the variables that lowering left behind on both sides. Returns whether there were any.
    pub(crate) fn drop_lowered_variables(&mut self, producer: &mut LinkStage, consumer: &mut LinkStage) -> bool {
        let captures = Pair { producer, consumer }.is_rasterized();
        let dropped = producer.drop_lowered_variables(Mode::Output, captures)
            | consumer.drop_lowered_variables(Mode::Input, false);
        // The ports that are left were all found to have locations.
        if let Some(Ok(fresh)) = dropped.then(|| Self::new(Pair { producer, consumer })) {
            *self = fresh;
        }
        dropped
    }

    /// Works out which lanes cannot move.
    pub(crate) fn find_constraints(&mut self, pair: Pair) {
        for mode in SIDES {
            for (port, mut constraints) in Constraints::of_ports(pair, mode) {
                let Some(lane) = self.of(mode, port) else { continue };
                constraints.set(Constraints::RATES_DIFFER, self[lane].class.rate == Rate::Disputed);
                self[lane].constraints[mode] = constraints;
            }
        }
        for lane in self.overlaps().into_iter().flatten() {
            SIDES.into_iter().for_each(|mode| self[lane].constraints[mode] |= Constraints::OVERLAPS);
        }
    }

    /// Whether a varying may reach further than its default length says.
    pub(crate) fn has_unknown_extent(&self) -> bool {
        self.all().any(|lane| lane.all_constraints().contains(Constraints::SPECIALIZED_LENGTH))
    }

    pub(crate) fn of(&self, mode: Mode, port: PortId) -> Option<LaneId> {
        *self.of_port[mode].get(port)?
    }

    pub(crate) fn all(&self) -> std::slice::Iter<'_, Lane> {
        self.list.items().iter()
    }

    pub(crate) fn all_mut(&mut self) -> std::slice::IterMut<'_, Lane> {
        self.list.items_mut().iter_mut()
    }

    pub(crate) fn needs(&self) -> Table<LaneId, Need> {
        Table::of(self.all().map(|lane| lane.need))
    }

    /// Pairs of lanes that cover some of the same bits.
    pub(crate) fn overlaps(&self) -> Vec<[LaneId; 2]> {
        let (mut found, mut slot, mut owners) = (Vec::new(), None, [None; 8]);
        for (id, lane) in self.list.iter() {
            if slot.replace(lane.cell.location) != Some(lane.cell.location) {
                owners = [None; 8];
            }
            let halves = lane.cell.halves(lane.scalar);
            for (_, owner) in owners.iter_mut().enumerate().filter(|(half, _)| halves >> half & 1 != 0) {
                found.extend(owner.replace(id).map(|other| [other, id]));
            }
        }
        found
    }
}

impl std::ops::Index<LaneId> for Lanes {
    type Output = Lane;

    fn index(&self, lane: LaneId) -> &Lane {
        &self.list[lane]
    }
}

impl std::ops::IndexMut<LaneId> for Lanes {
    fn index_mut(&mut self, lane: LaneId) -> &mut Lane {
        &mut self.list[lane]
    }
}
