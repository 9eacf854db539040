//! The lanes that are needed, gathered into the items that the packer places.

use super::shapes::{AggregateId, Shapes};
use super::{Class, Layout, PackedVarying};
use crate::ir::{Arena, Location, Mode, Span, Table, TypeId};
use crate::link::boundary::lanes::{LaneId, Lanes, Need};
use crate::link::boundary::pair::Sides;
use crate::link::boundary::target::{Packing, Target};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Form {
    /// One lane that stays where it is, as does its variable.
    Fixed,
    /// With its type in each stage.
    Aggregate(AggregateId, Sides<Option<TypeId>>),
    /// Scalars of one vector, which close up and may be split.
    Vector,
}

#[derive(Clone, Debug)]
pub(super) struct Item {
    /// A span of [`Items::lanes`].
    pub(super) lanes: Span,
    pub(super) form: Form,
    pub(super) class: Class,
    pub(super) need: Need,
    pub(super) is_convergent: bool,
}

pub(super) struct Items {
    pub(super) list: Vec<Item>,
    pub(super) lanes: Vec<LaneId>,
    /// Some are aggregates that could be taken apart.
    pub(super) has_splittable: bool,
}

impl Items {
    /// A vector loses only its end, so that no new component offset appears.
    pub(super) fn keeping_starts(lanes: &Lanes, shapes: &Shapes, mut needs: Table<LaneId, Need>) -> Self {
        for lane in needs.handles().skip(1).rev() {
            if shapes.continues_vector(lane) {
                needs[lane.back(1)] = needs[lane.back(1)].max(needs[lane]);
            }
        }
        for lane in needs.handles().skip(1) {
            if shapes.continues_vector(lane) && needs[lane] != Need::Nobody {
                needs[lane] = needs[lane.back(1)];
            }
        }
        Self::new(lanes, shapes, needs, true)
    }

    pub(super) fn new(lanes: &Lanes, shapes: &Shapes, mut needs: Table<LaneId, Need>, keep_aggregates: bool) -> Self {
        let count = needs.len();
        let mut this =
            Self { list: Vec::with_capacity(count), lanes: Vec::with_capacity(count), has_splittable: false };
        widen_fixed(shapes, &mut needs);
        this.add_aggregates(shapes, &mut needs, keep_aggregates);
        let mut previous = None;
        for (id, lane) in lanes.list.iter().filter(|&(id, _)| needs[id] != Need::Nobody) {
            let (shape, need) = (&shapes.lanes[id], needs[id]);
            let is_convergent = lane.is_convergent && shape.class.interpolation.is_some();
            let vector = (shape.vectors, lane.cell.location, lane.cell.high_half);
            let key = Some((vector, lane.scalar, shape.class, need, is_convergent));
            match this.list.last_mut() {
                _ if shape.is_fixed() => this.push(&[id], Form::Fixed, shape.class, need, false),
                Some(last) if last.form == Form::Vector && previous == key => {
                    this.lanes.push(id);
                    last.lanes.len += 1;
                }
                _ => this.push(&[id], Form::Vector, shape.class, need, is_convergent),
            }
            previous = key;
        }
        this
    }

    /// Takes the lanes of each aggregate that is placed whole out of `needs`.
    fn add_aggregates(&mut self, shapes: &Shapes, needs: &mut Table<LaneId, Need>, keep_whole: bool) {
        let mut aggregates: Vec<_> = shapes.aggregates.iter().collect();
        // A whole variable takes in the indexed parts of it.
        aggregates.sort_by_key(|&(id, aggregate)| shapes.lanes[aggregate.lanes[0]].whole != Some(id));
        for (id, aggregate) in aggregates {
            let first = &shapes.lanes[aggregate.lanes[0]];
            let own_needs = aggregate.lanes.iter().map(|&lane| needs[lane]);
            let (need, is_whole) = (own_needs.clone().max().unwrap_or_default(), first.whole == Some(id));
            let fits = !is_whole || (keep_whole && own_needs.min() == Some(need));
            if need != Need::Nobody && !first.is_fixed() && fits {
                self.has_splittable |= is_whole;
                self.push(&aggregate.lanes, Form::Aggregate(id, aggregate.types), first.class, need, false);
                aggregate.lanes.iter().for_each(|&lane| needs[lane] = Need::Nobody);
            }
        }
    }

    fn push(&mut self, lanes: &[LaneId], form: Form, class: Class, need: Need, is_convergent: bool) {
        self.list.push(Item { lanes: Span::append(&mut self.lanes, lanes), form, class, need, is_convergent });
    }

    pub(super) fn lanes_of(&self, item: &Item) -> &[LaneId] {
        &self.lanes[item.lanes.range()]
    }

    /// The distinct slots that the items are in now, in order.
    fn locations(&self, lanes: &Lanes) -> Vec<Location> {
        let mut locations: Vec<_> = self.lanes.iter().map(|&lane| lanes[lane].cell.location).collect();
        locations.sort_unstable();
        locations.dedup();
        locations
    }

    /// The layout in which nothing moves.
    pub(super) fn in_place(&self, lanes: &Lanes, shapes: &Shapes) -> Layout {
        let mut varyings = Arena::<_, PackedVarying>::with_capacity(self.list.len());
        for item @ &Item { form, need, .. } in &self.list {
            let mut start = item.lanes.start;
            let adjoin = |&a: &LaneId, &b: &LaneId| {
                form != Form::Vector || lanes[a].cell.after(1, lanes[a].scalar) == lanes[b].cell
            };
            for run in self.lanes_of(item).chunk_by(adjoin) {
                let (span, cell) = (Span { start, len: run.len() as u32 }, lanes[run[0]].cell);
                start += span.len;
                // What the packer could have told apart is still one vector.
                let goes_on = |last: &&mut PackedVarying| {
                    (last.form, form, last.need) == (Form::Vector, Form::Vector, need)
                        && shapes.continues_vector(run[0])
                        && self.lanes[span.start as usize - 1] == run[0].back(1)
                };
                match varyings.items_mut().last_mut().filter(goes_on) {
                    Some(last) => last.lanes.len += span.len,
                    None => {
                        _ = varyings.push(PackedVarying { lanes: span, cell, form, retyped: None, class: None, need })
                    }
                }
            }
        }
        Layout {
            varyings,
            lanes: self.lanes.clone(),
            slots: self.locations(lanes).len() as u32,
            fits: true,
            is_portable: false,
        }
    }

    /// A bound that no layout can beat.
    pub(super) fn fewest_conceivable(&self, lanes: &Lanes, target: &Target) -> u32 {
        let pairs = target.packing.contains(Packing::PAIR_16_BIT);
        let halves = |&lane: &LaneId| {
            if pairs && lanes[lane].scalar.bits < 32 {
                1
            } else {
                2 * lanes[lane].scalar.components()
            }
        };
        self.lanes.iter().map(halves).sum::<u32>().div_ceil(8)
    }

    /// Whether the slots are numbered without a gap, with what must come last at the end.
    pub(super) fn is_in_order(&self, lanes: &Lanes, target: &Target) -> bool {
        let locations = self.locations(lanes);
        let patches = locations.iter().filter(|location| matches!(location, Location::Patch(_))).count() as u32;
        let (all, shared) = (locations.len() as u32, target.packing.contains(Packing::SHARED_PATCH_NUMBERS));
        let is_dense = locations.iter().all(|&location| match location {
            Location::Generic(slot) | Location::Patch(slot) if shared => slot < all,
            Location::Patch(slot) => slot < patches,
            _ => location < Location::Generic(all - patches),
        });
        let movable = self.list.iter().filter(|item| item.form != Form::Fixed);
        let rank = |item: &Item| (item.class.not_patch, item.need == Need::Producer, item.class.is_per_primitive());
        let mut ranks: Vec<_> =
            movable.map(|item| (item.class.not_patch, lanes[self.lanes_of(item)[0]].cell, rank(item))).collect();
        ranks.sort_unstable();
        is_dense && ranks.is_sorted_by_key(|&(_, _, rank)| rank)
    }
}

/// A fixed variable stays whole if any of it is needed, and an input that stays needs its output.
fn widen_fixed(shapes: &Shapes, needs: &mut Table<LaneId, Need>) {
    let fixed = || shapes.lanes.iter().filter(|(_, shape)| shape.is_fixed());
    for aggregate in shapes.aggregates.items().iter().filter(|aggregate| shapes.lanes[aggregate.lanes[0]].is_fixed()) {
        let need = aggregate.lanes.iter().map(|&lane| needs[lane]).max().unwrap_or_default();
        aggregate.lanes.iter().for_each(|&lane| needs[lane] = need);
    }
    for (mode, need) in [(Mode::Input, Need::Consumer), (Mode::Output, Need::Producer)] {
        let mut staying: Vec<_> =
            fixed().filter(|&(lane, _)| needs[lane] >= need).filter_map(|(_, shape)| shape.variables[mode]).collect();
        staying.sort_unstable();
        for (lane, _) in
            fixed().filter(|(_, shape)| shape.variables[mode].is_some_and(|own| staying.binary_search(&own).is_ok()))
        {
            needs[lane] = needs[lane].max(need);
        }
    }
}
