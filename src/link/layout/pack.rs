//! The packer: first fit, largest first, splitting a vector only where that saves a slot.

use super::units::{Form, Unit, Units};
use super::{Carrier, Class, Layout, Structure};
use crate::analysis::interface::{Cell, NONE};
use crate::ir::{Location, Mode, Scalar, ScalarKind};
use crate::link::lanes::{Lanes, Need};
use crate::link::pair::SIDES;
use crate::link::{Packing, Target};
use std::cmp::Reverse;

#[derive(Clone, Copy)]
struct Slot {
    /// As in [`Cell::halves`].
    used: u8,
    /// That of what came first, and its key.
    class: Class,
    key: Class,
    /// The kind of scalar of something in it whose type cannot change.
    fixed_kind: Option<ScalarKind>,
    /// A bit for each kind of scalar in it.
    kinds: u8,
}

struct Packer<'a> {
    lanes: &'a Lanes,
    structure: &'a Structure,
    units: &'a Units,
    packing: Packing,
    /// Generic slots, and patch slots if those are numbered apart.
    spaces: [Vec<Option<Slot>>; 2],
    carriers: Vec<Carrier>,
}

/// None if the units do not fit in the target's slots.
pub(super) fn pack(lanes: &Lanes, structure: &Structure, units: &Units, target: &Target) -> Option<Layout> {
    let packing = target.packing;
    let carriers = Vec::with_capacity(units.list.len() + 4);
    let mut packer = Packer { lanes, structure, units, packing, spaces: Default::default(), carriers };
    let batch = |unit: &Unit| {
        let is_loose = unit.form != Form::Pinned;
        (
            is_loose,
            unit.need == Need::Producer,
            unit.class.is_per_primitive(),
            unit.is_convergent,
            unit.class.key(packing),
        )
    };
    let mut order: Vec<_> = units.list.iter().map(|unit| (batch(unit), unit)).collect();
    order.sort_by_key(|&(batch, unit)| {
        (batch, unit.form == Form::Vector, Reverse((packer.scalar(unit).bits, unit.lanes.len())))
    });
    for batch in order.chunk_by(|a, b| a.0 == b.0) {
        let mut waiting: u32 = batch.iter().map(|(_, unit)| packer.halves_of(unit)).sum();
        for (_, unit) in batch {
            match unit.form {
                Form::Pinned => packer.place_block(unit, lanes[units.lanes_of(unit)[0]].cell),
                Form::Rigid(block, _) => packer.place_block(unit, packer.find_room(unit, block)?),
                Form::Vector => packer.place_vector(unit, waiting),
            }
            waiting -= packer.halves_of(unit);
        }
    }
    packer.finish(target)
}

impl Packer<'_> {
    fn scalar(&self, unit: &Unit) -> Scalar {
        self.lanes[self.units.lanes_of(unit)[0]].scalar
    }

    fn space(&self, class: Class) -> usize {
        usize::from(!class.not_patch && !self.packing.contains(Packing::SHARED_PATCH_NUMBERS))
    }

    /// The halves that a scalar at `cell` keeps from others.
    fn footprint(&self, cell: Cell, scalar: Scalar) -> u8 {
        let halves = cell.halves(scalar);
        if self.packing.contains(Packing::PAIR_16_BIT) {
            halves
        } else {
            halves | halves.rotate_left(4)
        }
    }

    fn halves_of(&self, unit: &Unit) -> u32 {
        let halves = |&lane: &u32| self.footprint(self.lanes[lane].cell, self.lanes[lane].scalar).count_ones();
        self.units.lanes_of(unit).iter().map(halves).sum()
    }

    fn occupy(&mut self, cell: Cell, scalar: Scalar, class: Class, halves: u8, is_fixed: bool) {
        let (key, space, number) = (class.key(self.packing), self.space(class), cell.number() as usize);
        let slots = &mut self.spaces[space];
        slots.resize(slots.len().max(number + 1), None);
        let slot = slots[number].get_or_insert(Slot { used: 0, class, key, fixed_kind: None, kinds: 0 });
        let disagrees = slot.key != key || (is_fixed && slot.fixed_kind.is_some_and(|kind| kind != scalar.kind));
        slot.used |= if disagrees { u8::MAX } else { halves };
        slot.kinds |= 1 << scalar.kind as u8;
        slot.fixed_kind = slot.fixed_kind.or(is_fixed.then_some(scalar.kind));
    }

    /// Whether a lane keeps its whole slot.
    fn closes_slot(&self, unit: &Unit, lane: u32) -> bool {
        let is_vector = matches!(unit.form, Form::Rigid(block, _) if self.structure.blocks[block as usize].is_vector);
        let in_array = self.structure.facts[lane as usize].in_aggregate && !is_vector;
        self.structure.facts[lane as usize].class.is_solitary()
            || (in_array && !self.packing.contains(Packing::FILL_BESIDE_ARRAYS))
    }

    fn place_block(&mut self, unit: &Unit, start: Cell) {
        let lanes = self.units.lanes_of(unit);
        for &index in lanes {
            let lane = &self.lanes[index];
            let cell = lane.cell.shifted(self.lanes[lanes[0]].cell, start);
            let halves = if self.closes_slot(unit, index) { u8::MAX } else { self.footprint(cell, lane.scalar) };
            self.occupy(cell, lane.scalar, self.structure.facts[index as usize].class, halves, true);
        }
        // The members of a struct keep their own qualifiers.
        let is_uniform = matches!(unit.form, Form::Rigid(block, _) if !self.structure.blocks[block as usize].is_struct);
        let class = is_uniform.then_some(unit.class);
        self.carriers.push(Carrier {
            lanes: unit.lanes.clone(),
            cell: start,
            form: unit.form,
            retyped: None,
            class,
            need: unit.need,
        });
    }

    fn find_room(&self, unit: &Unit, block: u32) -> Option<Cell> {
        let block = &self.structure.blocks[block as usize];
        let (first, slots) = (self.lanes[block.lanes[0]].cell, &self.spaces[self.space(unit.class)]);
        let step = block.lanes.iter().map(|&lane| self.lanes[lane].scalar.components()).max()? as usize;
        let fits = |start: &Cell| {
            block.lanes.iter().all(|&index| {
                let lane = &self.lanes[index];
                let cell = lane.cell.shifted(first, *start);
                let is_free = |slot: &Slot| {
                    let agrees = slot.key == self.structure.facts[index as usize].class.key(self.packing)
                        && slot.fixed_kind.is_none_or(|kind| kind == lane.scalar.kind);
                    let may_join = !self.closes_slot(unit, index)
                        && (slot.kinds == 1 << lane.scalar.kind as u8 || !lane.scalar.is_float());
                    agrees && may_join && slot.used & self.footprint(cell, lane.scalar) == 0
                };
                cell.component < 4 && slots.get(cell.number() as usize).and_then(Option::as_ref).is_none_or(is_free)
            })
        };
        let components = if block.shifts { 0..4 } else { first.component..first.component + 1 };
        let starts = (0..=slots.len() as u32).flat_map(|number| {
            components.clone().step_by(step).map(move |component| Cell { component, ..first.numbered(number) })
        });
        block.is_movable.then_some(())?;
        starts.into_iter().find(fits)
    }

    /// The class that a vector would have in a slot, if it may go there.
    fn class_in(&self, unit: &Unit, slot: &Slot) -> Option<Class> {
        // Bits that pass through a float could be flushed or quieted.
        let keeps_bits = slot.fixed_kind != Some(ScalarKind::Float) || self.scalar(unit).is_float();
        let converted = || unit.class.converted_to(slot.class, self.packing).filter(|_| unit.is_convergent);
        let class = if slot.key == unit.class.key(self.packing) { Some(unit.class) } else { converted() };
        class.filter(|class| {
            keeps_bits
                && (!class.is_interpolated() || slot.fixed_kind.is_none_or(|kind| kind == self.scalar(unit).kind))
        })
    }

    /// Each place in an open slot where the unit may start, with the class it would have there
    /// and how many of its scalars fit.
    fn gaps<'a>(&'a self, unit: &'a Unit) -> impl Iterator<Item = (Cell, Class, u32)> + 'a {
        let (scalar, first) = (self.scalar(unit), self.lanes[self.units.lanes_of(unit)[0]].cell);
        let rows = if scalar.bits < 32 && self.packing.contains(Packing::PAIR_16_BIT) { 2 } else { 1 };
        let open = (0..).zip(&self.spaces[self.space(unit.class)]).filter_map(move |(number, slot)| {
            let slot = slot.as_ref().filter(|slot| slot.used != u8::MAX)?;
            Some((first.numbered(number), slot.used, self.class_in(unit, slot)?))
        });
        open.flat_map(move |(cell, used, class)| {
            let step = scalar.components() as usize;
            let starts = (0..rows).flat_map(move |row| {
                (0..4).step_by(step).map(move |component| Cell { component, high_half: row == 1, ..cell })
            });
            starts.filter_map(move |start| {
                let is_free = |&component: &u8| used & self.footprint(Cell { component, ..start }, scalar) == 0;
                let room = (start.component..4).step_by(step).take_while(is_free).count() as u32;
                (room > 0).then_some((start, class, room))
            })
        })
    }

    /// `waiting` counts the halves of this unit and of those of its class that follow.
    fn place_vector(&mut self, unit: &Unit, mut waiting: u32) {
        let (scalar, mut lanes) = (self.scalar(unit), unit.lanes.clone());
        let each = self.halves_of(unit) / lanes.len() as u32;
        while !lanes.is_empty() {
            let count = lanes.len() as u32;
            let mut room_for = 0;
            let mut best: Option<(Cell, Class, u32)> = None;
            for (cell, class, room) in self.gaps(unit) {
                room_for += each;
                let merit = |class: Class, room: u32| (room.min(count), class == unit.class);
                if best.is_none_or(|(_, best_class, best_room)| merit(class, room) > merit(best_class, best_room)) {
                    best = Some((cell, class, room));
                }
            }
            // A slot that must be opened in any case may as well take this vector whole.
            let (cell, class, room) =
                best.filter(|&(_, _, room)| room >= count || room_for >= waiting).unwrap_or_else(|| {
                    let slots = &self.spaces[self.space(unit.class)];
                    let number = slots.iter().position(Option::is_none).unwrap_or(slots.len()) as u32;
                    let first = self.lanes[self.units.lanes_of(unit)[0]].cell;
                    (Cell { component: 0, high_half: false, ..first.numbered(number) }, unit.class, count)
                });
            let taken = room.min(count);
            let halves = (0..taken).fold(0, |halves, index| {
                let component = cell.component + (index * scalar.components()) as u8;
                halves | self.footprint(Cell { component, ..cell }, scalar)
            });
            self.occupy(cell, scalar, class, halves, false);
            let piece = lanes.start..lanes.start + taken;
            self.carriers.push(Carrier {
                lanes: piece,
                cell,
                form: Form::Vector,
                retyped: None,
                class: Some(class),
                need: unit.need,
            });
            lanes.start += taken;
            waiting -= taken * each;
        }
    }

    /// For each space, the slot after the highest that one side declared. A device may have no more.
    fn declared_ends(&self, mode: Mode) -> [u32; 2] {
        let mut ends = [0; 2];
        for lane in self.lanes.list.iter().filter(|lane| lane.port(mode) != NONE || lane.need == Need::Consumer) {
            let end = &mut ends[self.space(lane.class)];
            *end = (lane.cell.number() + 1).max(*end);
        }
        ends
    }

    /// Checks the limits on locations, and gives the vectors in each slot one kind of scalar.
    fn finish(mut self, target: &Target) -> Option<Layout> {
        let mut carriers = std::mem::take(&mut self.carriers);
        let ends = SIDES.map(|mode| self.declared_ends(mode));
        for carrier in carriers.iter_mut().filter(|carrier| carrier.form != Form::Pinned) {
            let lanes = &self.units.lanes[carrier.lanes.start as usize..carrier.lanes.end as usize];
            let first = &self.lanes[lanes[0]];
            let last = lanes.iter().map(|&lane| self.lanes[lane].cell.number()).max()?;
            let is_patch = matches!(carrier.cell.location, Location::Patch(_));
            let limit = if is_patch { target.patch_slots } else { target.slots }.min(crate::limits::LOCATIONS as u32);
            let space = self.space(first.class);
            let end = if carrier.need == Need::Consumer { ends[0][space].min(ends[1][space]) } else { ends[0][space] };
            (carrier.cell.number() + last - first.cell.number() < limit.min(end)).then_some(())?;
            let slot = self.spaces[space][carrier.cell.number() as usize]?;
            let kind = slot.fixed_kind.unwrap_or(ScalarKind::Uint);
            let is_cast = carrier.class.is_some_and(|class| !class.is_interpolated());
            if carrier.form == Form::Vector && is_cast && slot.kinds.count_ones() > 1 {
                carrier.retyped = Some(Scalar { kind, ..first.scalar });
            }
        }
        let slots = self.spaces.iter().flatten().flatten().count() as u32;
        Some(Layout { carriers, lanes: self.units.lanes.clone(), slots })
    }
}
