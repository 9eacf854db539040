//! The lanes that are needed, gathered into the pieces that the packer places.

use super::{Carrier, Class, Layout, Structure};
use crate::analysis::interface::NONE;
use crate::ir::{Location, TypeId};
use crate::link::lanes::{Lanes, Need};
use crate::link::{Packing, Target};
use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Form {
    /// One lane that stays where it is, as does its variable.
    Pinned,
    /// A block, with its index and its type in each stage.
    Rigid(u32, [Option<TypeId>; 2]),
    /// Scalars of one vector, which close up and may be split.
    Vector,
}

#[derive(Clone, Debug)]
pub(super) struct Unit {
    /// A span of [`Units::lanes`].
    pub(super) lanes: Range<u32>,
    pub(super) form: Form,
    pub(super) class: Class,
    pub(super) need: Need,
    pub(super) is_convergent: bool,
}

pub(super) struct Units {
    pub(super) list: Vec<Unit>,
    pub(super) lanes: Vec<u32>,
    /// Some are aggregates that could be taken apart.
    has_splittable: bool,
}

impl Units {
    /// With `keep_starts`, a vector loses only its end, so that no new component offset appears.
    pub(super) fn new(lanes: &Lanes, structure: &Structure, needs: &[Need], keep_starts: bool) -> Self {
        let mut needs = needs.to_vec();
        let facts = &structure.facts;
        for lane in (1..needs.len()).rev().filter(|_| keep_starts) {
            let same_vector = facts[lane].vectors == facts[lane - 1].vectors && facts[lane].vectors != [NONE; 2];
            if same_vector && facts[lane].is_free() {
                needs[lane - 1] = needs[lane - 1].max(needs[lane]);
            }
        }
        Self::gather(lanes, structure, needs, true)
    }

    pub(super) fn with_aggregates_split(&self, lanes: &Lanes, structure: &Structure, needs: &[Need]) -> Option<Self> {
        self.has_splittable.then(|| Self::gather(lanes, structure, needs.to_vec(), false))
    }

    fn gather(lanes: &Lanes, structure: &Structure, mut needs: Vec<Need>, keep_aggregates: bool) -> Self {
        let (facts, count) = (&structure.facts, needs.len());
        let mut this =
            Self { list: Vec::with_capacity(count), lanes: Vec::with_capacity(count), has_splittable: false };
        widen_pinned(structure, &mut needs);
        let mut blocks: Vec<_> = (0..).zip(&structure.blocks).collect();
        // A whole variable takes in the rigid parts of it.
        blocks.sort_by_key(|(index, block)| facts[block.lanes[0] as usize].whole != *index);
        for (index, block) in blocks {
            let first = &facts[block.lanes[0] as usize];
            let block_needs = block.lanes.iter().map(|&lane| needs[lane as usize]);
            let need = block_needs.clone().max().unwrap_or_default();
            let is_whole = first.whole == index;
            let fits = !is_whole || (keep_aggregates && block_needs.min() == Some(need));
            if need != Need::Nobody && first.pins.is_empty() && fits {
                this.has_splittable |= is_whole;
                this.push(&block.lanes, Form::Rigid(index, block.types), first.class, need, false);
                block.lanes.iter().for_each(|&lane| needs[lane as usize] = Need::Nobody);
            }
        }
        let mut previous = None;
        for (index, lane) in (0..).zip(&lanes.list).filter(|&(index, _)| needs[index as usize] != Need::Nobody) {
            let (facts, need) = (&facts[index as usize], needs[index as usize]);
            let is_convergent = lane.is_convergent && facts.class.interpolation.is_some();
            let key = Some((
                facts.vectors,
                lane.cell.location,
                lane.cell.high_half,
                lane.scalar,
                facts.class,
                need,
                is_convergent,
            ));
            match this.list.last_mut() {
                _ if facts.is_pinned() => this.push(&[index], Form::Pinned, facts.class, need, false),
                Some(last) if last.form == Form::Vector && previous == key => {
                    this.lanes.push(index);
                    last.lanes.end += 1;
                }
                _ => this.push(&[index], Form::Vector, facts.class, need, is_convergent),
            }
            previous = key;
        }
        this
    }

    fn push(&mut self, lanes: &[u32], form: Form, class: Class, need: Need, is_convergent: bool) {
        let start = self.lanes.len() as u32;
        self.lanes.extend(lanes);
        self.list.push(Unit { lanes: start..self.lanes.len() as u32, form, class, need, is_convergent });
    }

    pub(super) fn lanes_of(&self, unit: &Unit) -> &[u32] {
        &self.lanes[unit.lanes.start as usize..unit.lanes.end as usize]
    }

    /// The distinct slots that the units are in now, in order.
    fn locations(&self, lanes: &Lanes) -> Vec<Location> {
        let mut locations: Vec<_> = self.lanes.iter().map(|&lane| lanes[lane].cell.location).collect();
        locations.sort_unstable();
        locations.dedup();
        locations
    }

    /// The layout in which nothing moves.
    pub(super) fn in_place(&self, lanes: &Lanes) -> Layout {
        let mut carriers: Vec<Carrier> = Vec::with_capacity(self.list.len());
        for unit in &self.list {
            let mut start = unit.lanes.start;
            let adjoin = |a: &u32, b: &u32| {
                let (a, b) = (&lanes[*a], &lanes[*b]);
                unit.form != Form::Vector
                    || u32::from(a.cell.component) + a.scalar.components() == b.cell.component.into()
            };
            for run in self.lanes_of(unit).chunk_by(adjoin) {
                let (span, cell) = (start..start + run.len() as u32, lanes[run[0]].cell);
                start = span.end;
                carriers.push(Carrier {
                    lanes: span,
                    cell,
                    form: unit.form,
                    retyped: None,
                    class: None,
                    need: unit.need,
                });
            }
        }
        Layout { carriers, lanes: self.lanes.clone(), slots: self.locations(lanes).len() as u32 }
    }

    /// A bound that no layout can beat.
    pub(super) fn fewest_conceivable(&self, lanes: &Lanes, target: &Target) -> u32 {
        let pairs = target.packing.contains(Packing::PAIR_16_BIT);
        let halves =
            |&lane: &u32| if pairs && lanes[lane].scalar.bits < 32 { 1 } else { 2 * lanes[lane].scalar.components() };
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
        let movable = self.list.iter().filter(|unit| unit.form != Form::Pinned);
        let rank = |unit: &Unit| (unit.class.not_patch, unit.need == Need::Producer, unit.class.is_per_primitive());
        let mut ranks: Vec<_> =
            movable.map(|unit| (unit.class.not_patch, lanes[self.lanes_of(unit)[0]].cell, rank(unit))).collect();
        ranks.sort_unstable();
        is_dense && ranks.is_sorted_by_key(|&(_, _, rank)| rank)
    }
}

/// A pinned variable stays whole if any of it is needed, and an input that stays needs its output.
fn widen_pinned(structure: &Structure, needs: &mut [Need]) {
    let pinned = || structure.facts.iter().enumerate().filter(|(_, facts)| facts.is_pinned());
    for block in structure.blocks.iter().filter(|block| structure.facts[block.lanes[0] as usize].is_pinned()) {
        let need = block.lanes.iter().map(|&lane| needs[lane as usize]).max().unwrap_or_default();
        block.lanes.iter().for_each(|&lane| needs[lane as usize] = need);
    }
    for (side, need) in [(1, Need::Consumer), (0, Need::Producer)] {
        let needed = pinned().filter(|&(lane, _)| needs[lane] >= need).map(|(_, facts)| facts.variables[side]);
        let mut staying: Vec<_> = needed.filter(|&variable| variable != NONE).collect();
        staying.sort_unstable();
        for (lane, _) in pinned().filter(|(_, facts)| staying.binary_search(&facts.variables[side]).is_ok()) {
            needs[lane] = needs[lane].max(need);
        }
    }
}
