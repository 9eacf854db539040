//! Giving the lanes that are needed their places, and rewriting both stages to match.

mod class;
mod lowered;
mod pack;
mod structure;
mod units;
mod variables;

pub(super) use class::{Class, Rate};
pub(super) use structure::Structure;

use super::lanes::{Lanes, Need};
use super::pair::Pair;
use super::stage::{Edit, Linking};
use super::Target;
use crate::analysis::interface::{Cell, NONE};
use crate::ir::{Mode, Op, Scalar};
use std::ops::Range;
use units::{Form, Units};

/// A scalar, vector or rigid aggregate that travels, alike in both stages.
#[derive(Clone, Debug)]
pub(super) struct Carrier {
    /// Its lanes in the order of its scalars, as a span of [`Layout::lanes`].
    lanes: Range<u32>,
    /// Where its first lane goes.
    cell: Cell,
    form: Form,
    /// The type of a vector's scalars, if it is not the lanes' own.
    retyped: Option<Scalar>,
    /// The qualifiers that it takes; None if it keeps its own.
    class: Option<Class>,
    need: Need,
}

/// Where everything that travels goes.
#[derive(Debug)]
pub(super) struct Layout {
    carriers: Vec<Carrier>,
    lanes: Vec<u32>,
    pub(super) slots: u32,
}

/// Where one lane goes.
#[derive(Clone, Copy, Debug)]
pub(super) struct Seat {
    pub(super) cell: Cell,
    carrier: u32,
    /// Its place among the carrier's scalars.
    index: u32,
}

impl Layout {
    /// The best layout for the lanes' `needs`. Without a `target` nothing moves.
    pub(super) fn plan(lanes: &Lanes, structure: &Structure, needs: &[Need], target: Option<&Target>) -> Self {
        let units = Units::new(lanes, structure, needs, target.is_none());
        let in_place = units.in_place(lanes);
        let Some(target) = target.filter(|_| !lanes.has_unknown_extent()) else { return in_place };
        // Where nothing can be gained, the shaders are left as their authors wrote them.
        let is_settled = |slots| in_place.slots == slots && units.is_in_order(lanes, target);
        if is_settled(units.fewest_conceivable(lanes, target)) {
            return in_place;
        }
        let mut best = pack::pack(lanes, structure, &units, target);
        if let Some(split) = units.with_aggregates_split(lanes, structure, needs) {
            let layouts = best.into_iter().chain(pack::pack(lanes, structure, &split, target));
            best = layouts.min_by_key(|layout| layout.slots);
        }
        best.filter(|best| best.slots <= in_place.slots && !is_settled(best.slots)).unwrap_or(in_place)
    }

    fn lanes_of(&self, carrier: &Carrier) -> &[u32] {
        &self.lanes[carrier.lanes.start as usize..carrier.lanes.end as usize]
    }

    /// By lane, where it goes if it travels.
    pub(super) fn seats(&self, lanes: &Lanes) -> Vec<Option<Seat>> {
        let mut seats = vec![None; lanes.list.len()];
        for (carrier, own) in (0..).zip(&self.carriers) {
            let first = &lanes[self.lanes_of(own)[0]];
            for (index, &lane) in (0..).zip(self.lanes_of(own)) {
                let cell = match own.form {
                    Form::Vector => {
                        Cell { component: own.cell.component + (index * first.scalar.components()) as u8, ..own.cell }
                    }
                    _ => lanes[lane].cell.shifted(first.cell, own.cell),
                };
                seats[lane as usize] = Some(Seat { cell, carrier, index });
            }
        }
        seats
    }

    /// Rewrites both stages. Returns whether either changed.
    pub(super) fn apply(&self, producer: &mut Linking, consumer: &mut Linking, lanes: &Lanes) -> bool {
        let seats = self.seats(lanes);
        let is_rasterized = Pair { producer, consumer }.is_rasterized();
        let side = |mode| Side { layout: self, lanes, seats: &seats, mode, is_rasterized };
        side(Mode::Output).apply(producer) | side(Mode::Input).apply(consumer)
    }
}

/// A layout as one of the two stages sees it.
struct Side<'a> {
    layout: &'a Layout,
    lanes: &'a Lanes,
    seats: &'a [Option<Seat>],
    mode: Mode,
    is_rasterized: bool,
}

impl Side<'_> {
    fn apply(&self, stage: &mut Linking) -> bool {
        let mut edit = stage.edit(self.mode);
        let has_variables = edit.interface.lowered().start > 0;
        let changed = (has_variables && variables::apply(self, &mut edit)) | lowered::apply(self, &mut edit);
        let Edit { shader, accesses, .. } = edit;
        let orphans_code = accesses.list.iter().any(|access| shader[access.inst].op == Op::Removed);
        if changed {
            stage.note_change(orphans_code);
        }
        changed
    }

    fn has(&self, carrier: &Carrier) -> bool {
        self.mode == Mode::Output || carrier.need == Need::Consumer
    }

    fn is_varying(&self, port: u32) -> bool {
        self.lanes.of(self.mode, port) != NONE
    }

    /// Where a port goes, if this stage still has it.
    fn seat(&self, port: u32) -> Option<Seat> {
        let seat = (*self.seats.get(self.lanes.of(self.mode, port) as usize)?)?;
        self.has(self.carrier(seat)).then_some(seat)
    }

    fn carrier(&self, seat: Seat) -> &Carrier {
        &self.layout.carriers[seat.carrier as usize]
    }
}
