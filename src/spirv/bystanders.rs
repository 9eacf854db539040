//! Warnings about the entry points that were not linked, and whose neighbours were.

use super::entry::Chosen;
use super::module::Module;
use super::read::{self, Purpose};
use crate::analysis::interface::Interface;
use crate::ir::{Mode, Stage};
use crate::limits;
use crate::link::{check_adjacent, Boundary, Fate, Place, Report, Slot};

/// An entry point that is not part of the pipeline, with the places of its generic varyings.
pub(super) struct Bystander {
    description: String,
    stage: Stage,
    inputs: Vec<Place>,
    outputs: Vec<Place>,
}

/// Those of a module. One that cannot be read is no concern of this pipeline.
pub(super) fn of(name: &str, module: &Module, chosen: &[Chosen]) -> Vec<Bystander> {
    let others = (0..module.entry_points.len()).filter(|&entry| chosen.iter().all(|one| one.entry != entry));
    let mut budget = limits::INSTRUCTIONS;
    let read = |index| {
        let entry = module.entry_point(index);
        let stage = entry.stage().filter(|&stage| stage != Stage::Compute && budget > 0)?;
        let read = read::read(module, index, stage, Purpose::Linking);
        budget = budget.saturating_sub(read.as_ref().map_or(module.function_instructions, |it| it.0.value_bound()));
        let shader = read.ok()?.0;
        let [inputs, outputs] = [Mode::Input, Mode::Output].map(|mode| {
            let interface = Interface::new(&shader, mode);
            let cells = interface.ports.items().iter().map(|port| port.cell).filter(|cell| cell.is_generic());
            cells
                .map(|cell| Place { patch: cell.is_patch(), location: cell.number(), component: cell.component })
                .collect()
        });
        Some(Bystander { description: format!("{entry} in {name}"), stage, inputs, outputs })
    };
    others.take(limits::ENTRY_POINTS).filter_map(read).collect()
}

/// Warns of each that fitted a stage of the pipeline, and no longer does.
pub(super) fn warn(bystanders: &[Bystander], report: &mut Report) {
    for bystander in bystanders {
        let left = report.boundaries.iter().filter_map(|boundary| bystander.lost_partner(boundary));
        let description = &bystander.description;
        report.warnings.extend(left.map(|stage| format!("{description} no longer matches the linked {stage} shader")));
    }
}

impl Bystander {
    fn lost_partner(&self, boundary: &Boundary) -> Option<Stage> {
        let (before, after) = (|place| held(&boundary.before, place), |place| held(&boundary.after, place));
        let fitted_producer = check_adjacent(boundary.producer, self.stage).is_ok()
            && self.inputs.iter().all(|&place| before(place).is_some());
        let is_reused = |place: Place| {
            let added = boundary.varyings.iter().filter(|varying| varying.fate == Fate::Added);
            added.filter_map(|varying| varying.to).any(|to| (to.patch, to.location) == (place.patch, place.location))
        };
        if fitted_producer && self.inputs.iter().any(|&place| after(place) != before(place) || is_reused(place)) {
            return Some(boundary.producer);
        }
        // A consumer that was linked relies on its producer's values as well as on their places.
        let consumer = boundary.consumer.filter(|&consumer| check_adjacent(self.stage, consumer).is_ok())?;
        let mut relied_on = boundary.varyings.iter().filter(|varying| varying.fate != Fate::Removed);
        let fitted = relied_on.clone().filter_map(|varying| varying.from).all(|place| self.outputs.contains(&place));
        (fitted && relied_on.any(|varying| varying.fate != Fate::Kept)).then_some(consumer)
    }
}

/// The name of what is in a component.
fn held(slots: &[Slot], place: Place) -> Option<&str> {
    let slot = slots.iter().find(|slot| (slot.patch, slot.location) == (place.patch, place.location))?;
    slot.components.get(usize::from(place.component))?.as_deref()
}
