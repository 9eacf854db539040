//! The slots of a boundary as they fill: the one place that decides what may go beside what.

use super::class::Class;
use super::target::Packing;
use crate::ir::slots::Cell;
use crate::ir::{Scalar, ScalarKind};

/// A scalar in a slot.
#[derive(Clone, Copy)]
pub(crate) struct Occupant {
    pub(crate) cell: Cell,
    pub(crate) scalar: Scalar,
    pub(crate) class: Class,
    /// It keeps its whole slot.
    pub(crate) is_alone: bool,
}

/// Free components in a slot that has others, from `start` on.
#[derive(Clone, Copy)]
pub(crate) struct Gap {
    pub(crate) start: Cell,
    /// The class that a newcomer would have there.
    pub(crate) class: Class,
    /// How many of its scalars fit.
    pub(crate) room: u32,
}

#[derive(Clone, Copy)]
struct Slot {
    /// As in [`Cell::halves`].
    used: u8,
    /// That of what came first.
    class: Class,
    /// The [`Class::key`] of all that is in it.
    key: Class,
    /// The kind of scalar of something in it whose type cannot change.
    fixed_kind: Option<ScalarKind>,
    /// A bit for each kind of scalar in it.
    kinds: u8,
}

impl Slot {
    /// Whether others may be cast to the kind of something in it that cannot change. Bits that pass through a
    /// float could be flushed or quieted, and what is cast needs a slot that may have full precision.
    fn may_cast_to(&self, kind: ScalarKind) -> bool {
        kind != ScalarKind::Float && !self.key.is_medium
    }
}

pub(crate) struct Grid {
    packing: Packing,
    generic: Vec<Option<Slot>>,
    /// Empty unless patch slots are numbered apart.
    patch: Vec<Option<Slot>>,
}

impl Grid {
    pub(crate) fn new(packing: Packing) -> Self {
        Self { packing, generic: Vec::new(), patch: Vec::new() }
    }

    /// Whether a cell is among patch slots that have numbers of their own.
    pub(crate) fn is_numbered_apart(&self, cell: Cell) -> bool {
        cell.is_patch() && !self.packing.contains(Packing::SHARED_PATCH_NUMBERS)
    }

    fn slots_like(&self, cell: Cell) -> &[Option<Slot>] {
        if self.is_numbered_apart(cell) {
            &self.patch
        } else {
            &self.generic
        }
    }

    fn slot(&self, cell: Cell) -> Option<&Slot> {
        self.slots_like(cell).get(cell.number() as usize)?.as_ref()
    }

    pub(crate) fn slots_in_use(&self) -> u32 {
        self.generic.iter().chain(&self.patch).flatten().count() as u32
    }

    /// The halves of components that a scalar at `cell` keeps from others.
    pub(crate) fn footprint(&self, cell: Cell, scalar: Scalar) -> u8 {
        let halves = cell.halves(scalar);
        if self.packing.contains(Packing::PAIR_16_BIT) {
            halves
        } else {
            halves | halves.rotate_left(4)
        }
    }

    /// Puts a scalar in its cell. Unless `is_fixed`, it may be cast to the kind of its slot mates.
    pub(crate) fn occupy(&mut self, Occupant { cell, scalar, class, is_alone }: Occupant, is_fixed: bool) {
        let (key, halves, number) = (class.key(self.packing), self.footprint(cell, scalar), cell.number() as usize);
        let slots = if self.is_numbered_apart(cell) { &mut self.patch } else { &mut self.generic };
        slots.resize(slots.len().max(number + 1), None);
        let slot = slots[number].get_or_insert(Slot { used: 0, class, key, fixed_kind: None, kinds: 0 });
        let joined =
            slot.key.joined(key).filter(|_| !is_fixed || slot.fixed_kind.is_none_or(|kind| kind == scalar.kind));
        // What the shaders put together against the rules stays so, but nothing joins it.
        slot.used |= if joined.is_none() || is_alone || class.is_solitary() { u8::MAX } else { halves };
        slot.key = joined.unwrap_or(slot.key);
        slot.kinds |= 1 << scalar.kind as u8;
        slot.fixed_kind = slot.fixed_kind.or(is_fixed.then_some(scalar.kind));
    }

    /// Puts scalars that keep their types and their places relative to each other, the first at `start`.
    pub(crate) fn occupy_all(&mut self, scalars: &[Occupant], start: Cell) {
        for &one in scalars {
            self.occupy(Occupant { cell: one.cell.shifted(scalars[0].cell, start), ..one }, true);
        }
    }

    /// The first start for [`Self::occupy_all`] at which they fit. Unless they `shift`, they keep their components.
    pub(crate) fn find_room(&self, scalars: &[Occupant], shift: bool) -> Option<Cell> {
        let first = scalars.first()?.cell;
        let step = scalars.iter().map(|one| one.scalar.components()).max()? as usize;
        let fits = |start: &Cell| {
            scalars.iter().all(|&Occupant { cell, scalar, class, is_alone }| {
                let cell = cell.shifted(first, *start);
                let is_free = |slot: &Slot| {
                    let agrees = slot.key.joined(class.key(self.packing)).is_some()
                        && slot.fixed_kind.is_none_or(|kind| kind == scalar.kind);
                    let may_join = !is_alone
                        && !class.is_solitary()
                        && (slot.kinds == 1 << scalar.kind as u8 || slot.may_cast_to(scalar.kind));
                    agrees && may_join && slot.used & self.footprint(cell, scalar) == 0
                };
                cell.component < 4 && self.slot(cell).is_none_or(is_free)
            })
        };
        let components = if shift { 0..4 } else { first.component..first.component + 1 };
        let slots = (0..=self.slots_like(first).len() as u32).map(|number| first.numbered(number));
        slots
            .flat_map(|cell| components.clone().step_by(step).map(move |component| Cell { component, ..cell }))
            .find(fits)
    }

    /// The start of the first empty slot of the same sort as `like`.
    pub(crate) fn empty_slot(&self, like: Cell) -> Cell {
        let slots = self.slots_like(like);
        let number = slots.iter().position(Option::is_none).unwrap_or(slots.len());
        Cell { component: 0, high_half: false, ..like.numbered(number as u32) }
    }

    /// Each place beside others where a vector of such scalars may start. One that `is_convergent`
    /// may take on the interpolation of a slot.
    pub(crate) fn gaps(&self, like: Occupant, is_convergent: bool) -> impl Iterator<Item = Gap> + '_ {
        let Occupant { cell: first, scalar, .. } = like;
        let halves = [false, true]
            .into_iter()
            .take(1 + usize::from(scalar.bits < 32 && self.packing.contains(Packing::PAIR_16_BIT)));
        let open = (0..).zip(self.slots_like(first)).filter_map(move |(number, slot)| {
            let slot = slot.as_ref().filter(|slot| slot.used != u8::MAX)?;
            Some((first.numbered(number), slot.used, self.class_in(slot, like, is_convergent)?))
        });
        open.flat_map(move |(cell, used, class)| {
            let step = scalar.components() as usize;
            let starts = halves.clone().flat_map(move |high_half| {
                (0..4).step_by(step).map(move |component| Cell { component, high_half, ..cell })
            });
            starts.filter_map(move |start| {
                let is_free = |&component: &u8| used & self.footprint(Cell { component, ..start }, scalar) == 0;
                let room = (start.component..4).step_by(step).take_while(is_free).count() as u32;
                (room > 0).then_some(Gap { start, class, room })
            })
        })
    }

    fn class_in(&self, slot: &Slot, Occupant { scalar, class, .. }: Occupant, is_convergent: bool) -> Option<Class> {
        let converted = || class.converted_to(slot.class, self.packing).filter(|_| is_convergent);
        let class = if slot.key == class.key(self.packing) { class } else { converted()? };
        // Only a float can be interpolated.
        let may_be_cast_to = |kind| kind == scalar.kind || (slot.may_cast_to(kind) && !class.is_interpolated());
        slot.fixed_kind.is_none_or(may_be_cast_to).then_some(class)
    }

    /// The kind of scalar that all in a cell's slot must be cast to, if they differ.
    pub(crate) fn common_kind(&self, cell: Cell) -> Option<ScalarKind> {
        self.slot(cell)
            .filter(|slot| slot.kinds.count_ones() > 1)
            .map(|slot| slot.fixed_kind.unwrap_or(ScalarKind::Uint))
    }
}
