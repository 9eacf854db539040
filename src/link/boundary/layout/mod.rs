//! Giving the lanes that are needed their places, and rewriting both stages to match.
//!
//! With `vec3 a`, `vec3 b` and `vec2 c`, the [`items`] to place are those three vectors. [`pack`] puts
//! `a` and `b` in a slot each and splits `c` between them, which gives four *packed varyings*. The
//! variables `a` and `b` only get new locations, while `c` is replaced by two new ones.

mod items;
mod lowered;
mod merge;
mod naming;
mod pack;
mod shapes;
mod variables;

pub(crate) use shapes::Shapes;

use super::class::Class;
use super::lanes::{Lane, LaneId, Lanes, Need};
use super::pair::Pair;
use super::stage::{Edit, LinkStage};
use super::target::{Packing, Target};
use crate::analysis::interface::PortId;
use crate::ir::slots::Cell;
use crate::ir::{Arena, Mode, Op, Scalar, Span, Table};
use items::{Form, Items};

handle! {
    struct PackedId
}

/// A scalar, vector or aggregate that travels, alike in both stages.
#[derive(Clone, Debug)]
struct PackedVarying {
    /// Its lanes in the order of its scalars, as a span of [`Layout::lanes`].
    lanes: Span,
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
pub(crate) struct Layout {
    varyings: Arena<PackedId, PackedVarying>,
    lanes: Vec<LaneId>,
    pub(crate) slots: u32,
    /// Both stages are to call each varying by one name.
    is_portable: bool,
    /// Each lane has a place that the target has.
    pub(crate) fits: bool,
}

/// Where one lane goes.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Assignment {
    pub(crate) cell: Cell,
    pub(crate) class: Class,
    varying: PackedId,
    /// Its place among the varying's scalars.
    index: u32,
}

impl Layout {
    /// The best layout for the lanes' `needs`. Unless `may_move`, all stay in their slots.
    pub(crate) fn plan(
        lanes: &Lanes,
        shapes: &Shapes,
        needs: Table<LaneId, Need>,
        target: &Target,
        may_move: bool,
    ) -> Self {
        if target.is_portable && shapes.may_join {
            return Self::plan_portable(lanes, shapes, needs, target, may_move);
        }
        if target.is_portable || !may_move {
            return Items::keeping_starts(lanes, shapes, needs).in_place(lanes, shapes);
        }
        let items = Items::new(lanes, shapes, needs.clone(), true);
        let in_place = items.in_place(lanes, shapes).on(target, lanes);
        // Where nothing can be gained, the shaders are left as their authors wrote them.
        let is_settled = |slots| in_place.fits && in_place.slots == slots && items.is_in_order(lanes, target);
        if lanes.has_unknown_extent() || is_settled(items.fewest_conceivable(lanes, target)) {
            return in_place;
        }
        let split = items.has_splittable.then(|| Items::new(lanes, shapes, needs, false));
        let layouts = [&items].into_iter().chain(&split).filter_map(|items| pack::pack(lanes, shapes, items, target));
        let best = layouts.min_by_key(|layout| layout.slots);
        best.filter(|best| best.slots <= in_place.slots && !is_settled(best.slots)).unwrap_or(in_place)
    }

    /// The same with one whole variable in each slot.
    fn plan_portable(
        lanes: &Lanes,
        shapes: &Shapes,
        needs: Table<LaneId, Need>,
        target: &Target,
        may_move: bool,
    ) -> Self {
        // Some languages have no blocks, arrays or matrices between stages.
        let items = Items::new(lanes, shapes, needs, false);
        let merged = |mut layout: Self| {
            layout.is_portable = true;
            (layout.merge_slots(lanes, shapes, target.packing), layout)
        };
        let (is_whole, in_place) = merged(items.in_place(lanes, shapes).on(target, lanes));
        let is_better = |packed: &Self| {
            !is_whole
                || !in_place.fits && packed.slots <= in_place.slots
                || packed.slots < in_place.slots
                || packed.slots == in_place.slots && !items.is_in_order(lanes, target)
        };
        let packed = (may_move && !lanes.has_unknown_extent()).then(|| pack::pack(lanes, shapes, &items, target));
        packed.flatten().filter(is_better).map_or(in_place, |packed| merged(packed).1)
    }

    /// Finds whether a layout that moves nothing fits a target.
    fn on(self, target: &Target, lanes: &Lanes) -> Self {
        let is_placed = |lane: &Lane| !lane.is_new && lane.cell.number() < target.slots_like(lane.cell);
        Self { fits: self.lanes.iter().all(|&lane| is_placed(&lanes[lane])), ..self }
    }

    fn lanes_of(&self, varying: &PackedVarying) -> &[LaneId] {
        &self.lanes[varying.lanes.range()]
    }

    /// Where each lane goes, if it travels.
    pub(crate) fn assignments(&self, lanes: &Lanes) -> Table<LaneId, Option<Assignment>> {
        let mut assignments = Table::filled(lanes.list.len(), None);
        for (varying, own) in self.varyings.iter() {
            let first = &lanes[self.lanes_of(own)[0]];
            for (index, &lane) in (0..).zip(self.lanes_of(own)) {
                let cell = match own.form {
                    Form::Vector => own.cell.after(index, first.scalar),
                    _ => lanes[lane].cell.shifted(first.cell, own.cell),
                };
                assignments[lane] =
                    Some(Assignment { cell, class: own.class.unwrap_or(lanes[lane].class), varying, index });
            }
        }
        assignments
    }

    /// Rewrites both stages. Returns whether either changed.
    pub(crate) fn apply(
        &self,
        producer: &mut LinkStage,
        consumer: &mut LinkStage,
        lanes: &Lanes,
        packing: Packing,
    ) -> bool {
        let assignments = &self.assignments(lanes);
        let pair = Pair { producer, consumer };
        let (is_rasterized, names) = (pair.is_rasterized(), &naming::shared_names(self, pair, lanes));
        let side = |mode| Side { layout: self, lanes, assignments, names, mode, is_rasterized, packing };
        side(Mode::Output).apply(producer) | side(Mode::Input).apply(consumer)
    }
}

/// A layout as one of the two stages sees it.
struct Side<'a> {
    layout: &'a Layout,
    lanes: &'a Lanes,
    assignments: &'a Table<LaneId, Option<Assignment>>,
    names: &'a Table<PackedId, Option<String>>,
    mode: Mode,
    is_rasterized: bool,
    packing: Packing,
}

impl Side<'_> {
    fn apply(&self, stage: &mut LinkStage) -> bool {
        let mut edit = stage.edit(self.mode);
        let changed =
            (edit.interface.has_variables() && variables::apply(self, &mut edit)) | lowered::apply(self, &mut edit);
        let Edit { shader, accesses, .. } = edit;
        let orphans_code = accesses.list.iter().any(|access| shader[access.inst].op == Op::Removed);
        if changed {
            stage.note_change(orphans_code);
        }
        changed
    }

    fn has(&self, varying: &PackedVarying) -> bool {
        self.mode == Mode::Output || varying.need == Need::Consumer
    }

    fn is_generic(&self, port: PortId) -> bool {
        self.lanes.of(self.mode, port).is_some()
    }

    /// Where a port goes, if this stage still has it.
    fn assignment(&self, port: PortId) -> Option<Assignment> {
        self.assignments[self.lanes.of(self.mode, port)?].filter(|&assignment| self.has(self.varying(assignment)))
    }

    fn varying(&self, assignment: Assignment) -> &PackedVarying {
        &self.layout.varyings[assignment.varying]
    }
}
