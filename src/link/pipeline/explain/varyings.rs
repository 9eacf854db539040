//! What became of each varying.

use crate::analysis::interface::PortId;
use crate::ir::number::{sign_extend, Float};
use crate::ir::slots::Cell;
use crate::ir::{Location, Mode, Scalar, ScalarKind, Table};
use crate::link::boundary::{
    swizzled_name, Assignment, Constraints, Lane, LaneId, Lanes, LinkStage, Need, Outcome, Pair, Shapes, SIDES,
};
use crate::link::pipeline::report::{Boundary, Fate, Place, Slot, Varying};

pub(super) struct Narrator<'a> {
    pub(super) pair: Pair<'a>,
    pub(super) lanes: &'a Lanes,
    pub(super) shapes: &'a Shapes,
    pub(super) assignments: &'a Table<LaneId, Option<Assignment>>,
}

impl Narrator<'_> {
    /// The stage whose name for a lane is shown: the producer, unless it has none.
    fn namer(&self, lane: &Lane) -> Mode {
        let is_named = |&mode: &Mode| {
            lane.port(self.pair, mode)
                .and_then(|port| port.variable)
                .is_some_and(|id| !self.pair.shader(mode)[id].name.is_empty())
        };
        SIDES.into_iter().find(is_named).unwrap_or(if lane.ports.output.is_none() { Mode::Input } else { Mode::Output })
    }

    fn name(&self, lanes: &[LaneId]) -> String {
        let mode = self.namer(&self.lanes[lanes[0]]);
        let ports: Vec<_> = lanes.iter().filter_map(|&lane| self.lanes[lane].ports[mode]).collect();
        swizzled_name(self.pair.shader(mode), self.pair.interface(mode), &ports)
    }

    /// What the lanes of one vector have in common: its first port, or its slot if it is lowered.
    fn vector(&self, lane: LaneId) -> (Mode, Result<PortId, Location>) {
        let (lane, mode) = (&self.lanes[lane], self.namer(&self.lanes[lane]));
        let (interface, port) = (self.pair.interface(mode), lane.ports[mode]);
        let declared = port.filter(|&port| interface[port].variable.is_some());
        (mode, declared.map(|port| interface.vector_start(port)).ok_or(lane.cell.location))
    }

    /// An entry for each run of a vector's lanes of which `tell` says the same.
    pub(super) fn varyings(&self, tell: impl Fn(LaneId) -> Option<(Fate, String)>) -> Vec<Varying> {
        let told: Vec<_> = self.lanes.list.handles().filter_map(|lane| Some((lane, tell(lane)?))).collect();
        let to = |lane: LaneId, fate| {
            self.assignments[lane].filter(|_| self.lanes[lane].carries_new_value() == (fate == Fate::Added))
        };
        let together = |(a, told_a): &(LaneId, (Fate, String)), (b, told_b): &(LaneId, (Fate, String))| {
            let slot = |lane| to(lane, told_a.0).map(|assigned| assigned.cell.location);
            let same_reason =
                told_a == told_b || (told_a.0 == told_b.0 && matches!(told_a.0, Fate::Constant | Fate::Duplicate));
            let same_source = match (self.lanes[*a].outcome, self.lanes[*b].outcome) {
                (Outcome::Duplicate(a), Outcome::Duplicate(b)) => self.vector(a) == self.vector(b),
                _ => true,
            };
            same_reason && same_source && self.vector(*a) == self.vector(*b) && slot(*a) == slot(*b)
        };
        let entry = |run: &[(LaneId, (Fate, String))]| {
            let (first, (fate, reason)) = &run[0];
            let lanes: Vec<_> = run.iter().map(|&(lane, _)| lane).collect();
            Varying {
                name: self.name(&lanes),
                fate: *fate,
                reason: self
                    .replacement(&lanes)
                    .filter(|_| matches!(fate, Fate::Constant | Fate::Duplicate))
                    .unwrap_or_else(|| reason.clone()),
                from: (*fate != Fate::Added).then(|| place(self.lanes[*first].cell)),
                to: to(*first, *fate).map(|assigned| place(assigned.cell)),
                cost_of_moving: lanes.iter().find_map(|&lane| self.lanes[lane].cost_of_moving),
            }
        };
        told.chunk_by(together).map(entry).collect()
    }

    /// What stands in for constant or duplicate lanes.
    fn replacement(&self, lanes: &[LaneId]) -> Option<String> {
        let (mut constants, mut sources) = (Vec::new(), Vec::new());
        for lane in lanes.iter().map(|&lane| &self.lanes[lane]) {
            match lane.outcome {
                Outcome::Constant(bits) => constants.push(constant_text(lane.scalar, bits)),
                Outcome::Duplicate(source) => sources.push(source),
                _ => return None,
            }
        }
        Some(match &constants[..] {
            [] => format!("always equals {}", self.name(&sources)),
            [only] => format!("always {only}"),
            _ => format!("always ({})", constants.join(", ")),
        })
    }

    pub(super) fn fate(&self, index: LaneId) -> (Fate, String) {
        let (lane, shape) = (&self.lanes[index], &self.shapes.lanes[index]);
        let (producer, consumer) = (self.pair.producer.shader().stage, self.pair.consumer.shader().stage);
        if let Some(assigned) = self.assignments[index].filter(|_| !lane.is_reused) {
            let reason = match (shape.constraints.reason(), lane.need) {
                (Some(reason), _) => reason.to_owned(),
                _ if shape.is_rigid && lane.is_storage_only(self.pair) => {
                    "16-bit values here can only be copied whole".to_owned()
                }
                _ if shape.is_rigid => "indexed at run time, so it stays in one piece".to_owned(),
                (_, Need::Consumer) => format!("read by the {consumer} shader"),
                (_, Need::Producer) => format!("read back by the {producer} shader"),
                (_, Need::Nobody) => "comes before a component that is read, and packing is off".to_owned(),
            };
            return (if assigned.cell == lane.cell { Fate::Kept } else { Fate::Moved }, reason);
        }
        match lane.outcome {
            Outcome::Unchanged if self.pair.consumer.never_runs => {
                (Fate::Removed, "no fragment shader runs".to_owned())
            }
            Outcome::Unchanged if lane.ports.input.is_none() => {
                (Fate::Removed, format!("the {consumer} shader has no such input"))
            }
            Outcome::Unchanged => (Fate::Removed, format!("nothing in the {consumer} shader needs it")),
            Outcome::Unwritten => (Fate::Removed, format!("the {producer} shader never writes it")),
            Outcome::Constant(_) => (Fate::Constant, String::new()),
            Outcome::Duplicate(_) => (Fate::Duplicate, String::new()),
            Outcome::Uniform => (Fate::Uniform, format!("the {consumer} shader computes it from uniforms")),
            Outcome::Rebuilt => (Fate::Rebuilt, format!("the {consumer} shader computes it from other varyings")),
            Outcome::Hoisted => (Fate::Hoisted, format!("the {producer} shader now does the arithmetic that read it")),
        }
    }

    pub(super) fn new_value(&self, index: LaneId) -> Option<(Fate, String)> {
        let lane = &self.lanes[index];
        let reason = match lane.outcome {
            _ if lane.is_new => "carries a value that moving code has made",
            Outcome::Hoisted => "now carries the result of that arithmetic",
            _ => "now carries a value that others are computed from",
        };
        (lane.carries_new_value() && self.assignments[index].is_some()).then(|| (Fate::Added, reason.to_owned()))
    }

    pub(super) fn slot_map(&self, cell_of: impl Fn(LaneId) -> Option<Cell>) -> Vec<Slot> {
        slot_map(
            self.lanes
                .list
                .handles()
                .filter_map(|lane| Some((cell_of(lane)?, self.lanes[lane].scalar, self.name(&[lane])))),
        )
    }
}

fn place(cell: Cell) -> Place {
    Place { patch: cell.is_patch(), location: cell.number(), component: cell.component }
}

fn slot_map(scalars: impl Iterator<Item = (Cell, Scalar, String)>) -> Vec<Slot> {
    let mut scalars: Vec<_> = scalars.collect();
    scalars.sort_by_key(|&(cell, ..)| cell);
    let slot = |scalars: &[(Cell, Scalar, String)]| {
        let Place { patch, location, .. } = place(scalars[0].0);
        let mut slot = Slot { location, patch, ..Slot::default() };
        for (cell, scalar, name) in scalars {
            for held in slot.components.iter_mut().skip(cell.component.into()).take(scalar.components() as usize) {
                *held = Some(held.take().map_or_else(|| name.clone(), |other| format!("{other}+{name}")));
            }
        }
        slot
    };
    scalars.chunk_by(|a, b| a.0.location == b.0.location).map(slot).collect()
}

fn constant_text(scalar: Scalar, bits: u64) -> String {
    match (scalar.kind, scalar.bits) {
        (ScalarKind::Float, 32 | 64) => Float::new(bits, scalar.bits).to_string(),
        (ScalarKind::Float, _) => format!("{bits:#x}"),
        (ScalarKind::Int, _) => sign_extend(bits, scalar.bits).to_string(),
        _ => bits.to_string(),
    }
}

/// The outputs of a stage whose consumer was not given, if it has any.
pub(super) fn open_boundary(stage: &LinkStage) -> Option<Boundary> {
    let (shader, outputs) = (stage.shader(), &stage.outputs);
    let ports: Vec<_> = outputs.ports.handles().filter(|&port| outputs[port].cell.is_generic()).collect();
    let slots = slot_map(
        ports.iter().map(|&port| (outputs[port].cell, outputs[port].scalar, swizzled_name(shader, outputs, &[port]))),
    );
    let varying = |ports: &[PortId]| {
        let (first, here) = (&outputs[ports[0]], Some(place(outputs[ports[0]].cell)));
        let reason =
            Constraints::CAPTURED.reason().filter(|_| first.io.is_captured()).unwrap_or("the next stage was not given");
        Varying {
            name: swizzled_name(shader, outputs, ports),
            fate: Fate::Kept,
            reason: reason.to_owned(),
            from: here,
            to: here,
            cost_of_moving: None,
        }
    };
    let varyings: Vec<_> = ports.chunk_by(|_, &next| outputs[next].element > 0).map(varying).collect();
    (!varyings.is_empty()).then(|| Boundary {
        producer: shader.stage,
        consumer: None,
        before: slots.clone(),
        after: slots,
        varyings,
    })
}
