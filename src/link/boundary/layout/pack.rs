//! The order of packing: first fit, largest first, splitting a vector only where that saves a slot.

use super::items::{Form, Item, Items};
use super::{Class, Layout, PackedId, PackedVarying, Shapes};
use crate::ir::slots::Cell;
use crate::ir::{Arena, Interpolation, Mode, Scalar, Span};
use crate::link::boundary::grid::{Gap, Grid, Occupant};
use crate::link::boundary::lanes::{Lane, LaneId, Lanes, Need};
use crate::link::boundary::target::{Packing, Target};
use std::cmp::Reverse;

struct Packer<'a> {
    lanes: &'a Lanes,
    shapes: &'a Shapes,
    items: &'a Items,
    target: &'a Target,
    grid: Grid,
    varyings: Arena<PackedId, PackedVarying>,
}

/// None if the items do not fit in the slots that there are.
pub(super) fn pack(lanes: &Lanes, shapes: &Shapes, items: &Items, target: &Target) -> Option<Layout> {
    let varyings = Arena::with_capacity(items.list.len() + 4);
    let mut packer = Packer { lanes, shapes, items, target, grid: Grid::new(target.packing), varyings };
    let batch = |item: &Item| {
        let is_loose = item.form != Form::Fixed;
        (
            is_loose,
            item.need == Need::Producer,
            item.class.is_per_primitive(),
            item.is_convergent,
            item.class.key(target.packing),
        )
    };
    let mut order: Vec<_> = items.list.iter().map(|item| (batch(item), item)).collect();
    order.sort_by_key(|&(batch, item)| {
        (batch, item.form == Form::Vector, Reverse((packer.first(item).scalar.bits, item.lanes.len)))
    });
    for batch in order.chunk_by(|a, b| a.0 == b.0) {
        let mut waiting: u32 = batch.iter().map(|(_, item)| packer.halves_of(item)).sum();
        for (_, item) in batch {
            match item.form {
                Form::Vector => packer.place_vector(item, waiting),
                _ => packer.place_whole(item)?,
            }
            waiting -= packer.halves_of(item);
        }
    }
    packer.varyings.items().iter().all(|varying| packer.is_within_limits(varying)).then_some(())?;
    Some(Layout {
        slots: packer.grid.slots_in_use(),
        lanes: items.lanes.clone(),
        is_portable: false,
        fits: true,
        varyings: packer.retype(),
    })
}

impl Packer<'_> {
    fn first(&self, item: &Item) -> &Lane {
        &self.lanes[self.items.lanes_of(item)[0]]
    }

    fn halves_of(&self, item: &Item) -> u32 {
        let halves = |&lane: &LaneId| self.grid.footprint(self.lanes[lane].cell, self.lanes[lane].scalar).count_ones();
        self.items.lanes_of(item).iter().map(halves).sum()
    }

    fn push(&mut self, item: &Item, lanes: Span, cell: Cell, class: Option<Class>) {
        self.varyings.push(PackedVarying { lanes, cell, form: item.form, retyped: None, class, need: item.need });
    }

    /// Places a lane that is fixed, or an aggregate.
    fn place_whole(&mut self, item: &Item) -> Option<()> {
        let aggregate = match item.form {
            Form::Aggregate(id, _) => Some(&self.shapes.aggregates[id]),
            _ => None,
        };
        let takes_mates =
            self.target.packing.contains(Packing::FILL_BESIDE_ARRAYS) || aggregate.is_some_and(|own| own.is_vector);
        let occupant = |&lane: &LaneId| {
            let (Lane { cell, scalar, .. }, shape) = (&self.lanes[lane], &self.shapes.lanes[lane]);
            // A member takes its whole location.
            let is_member = aggregate.map_or(shape.in_struct, |own| own.is_struct);
            let is_alone = self.target.is_portable || is_member || shape.in_aggregate && !takes_mates;
            Occupant { cell: *cell, scalar: *scalar, class: shape.class, is_alone }
        };
        let scalars: Vec<_> = self.items.lanes_of(item).iter().map(occupant).collect();
        let start = match aggregate {
            Some(own) => self.grid.find_room(&scalars, own.shifts).filter(|_| own.is_movable)?,
            None => scalars[0].cell,
        };
        self.grid.occupy_all(&scalars, start);
        // The members of a struct keep their own qualifiers.
        self.push(item, item.lanes, start, aggregate.filter(|own| !own.is_struct).map(|_| item.class));
        Some(())
    }

    /// `waiting` counts the halves of components in this item and in those of its class that follow.
    fn place_vector(&mut self, item: &Item, mut waiting: u32) {
        let (&Lane { cell, scalar, is_new, .. }, mut rest) = (self.first(item), item.lanes);
        let (like, each) =
            (Occupant { cell, scalar, class: item.class, is_alone: false }, self.halves_of(item) / rest.len);
        // A flat input is the cheaper to read, but an author's own stays as it was declared where it can.
        let mut flat = item.class;
        flat.interpolation = Some(Interpolation::Flat);
        let as_flat = (is_new && item.is_convergent).then(|| item.class.converted_to(flat, self.target.packing));
        let preferred = as_flat.flatten().unwrap_or(item.class);
        while rest.len > 0 {
            let mut free_halves = 0;
            let gaps = self.grid.gaps(like, item.is_convergent).inspect(|_| free_halves += each);
            let best = gaps.min_by_key(|gap| Reverse((gap.room.min(rest.len), gap.class == preferred)));
            // A slot that must be opened in any case may as well take this vector whole.
            let Gap { start, class, room } = best
                .filter(|gap| gap.room >= rest.len || free_halves >= waiting)
                .unwrap_or_else(|| Gap { start: self.grid.empty_slot(cell), class: preferred, room: rest.len });
            let taken = room.min(rest.len);
            (0..taken).for_each(|index| {
                self.grid.occupy(Occupant { cell: start.after(index, scalar), class, ..like }, false)
            });
            self.push(item, Span { len: taken, ..rest }, start, Some(class));
            rest = Span { start: rest.start + taken, len: rest.len - taken };
            waiting -= taken * each;
        }
    }

    /// Whether a varying is within the target's slots, and no higher than its stages already went.
    /// A device may have no more locations than those.
    fn is_within_limits(&self, varying: &PackedVarying) -> bool {
        let own = || self.items.lanes[varying.lanes.range()].iter().map(|&lane| self.lanes[lane].cell.number());
        let last = varying.cell.number() + own().max().unwrap_or(0) - own().next().unwrap_or(0);
        let went_so_far = |mode: Mode| {
            last < self.lanes.spare_locations
                || self.lanes.all().rev().any(|lane| {
                    let is_declared = !lane.is_new && (lane.ports[mode].is_some() || lane.need == Need::Consumer);
                    is_declared
                        && self.grid.is_numbered_apart(lane.cell) == self.grid.is_numbered_apart(varying.cell)
                        && lane.cell.number() >= last - self.lanes.spare_locations
                })
        };

        varying.form == Form::Fixed
            || (last < self.target.slots_like(varying.cell)
                && went_so_far(Mode::Output)
                && (varying.need != Need::Consumer || went_so_far(Mode::Input)))
    }

    /// Gives the vectors in each slot one kind of scalar.
    fn retype(mut self) -> Arena<PackedId, PackedVarying> {
        let is_cast = |varying: &&mut PackedVarying| {
            varying.form == Form::Vector && varying.class.is_some_and(|class| !class.is_interpolated())
        };
        for varying in self.varyings.items_mut().iter_mut().filter(is_cast) {
            let scalar = self.lanes[self.items.lanes[varying.lanes.start as usize]].scalar;
            varying.retyped = self.grid.common_kind(varying.cell).map(|kind| Scalar { kind, ..scalar });
        }
        self.varyings
    }
}
