//! The report as JSON.

use super::{Boundary, Place, Report, Slot, StageReport, Unused, Varying};
use crate::ir::Stage;
use crate::json::{object, Json};

impl Report {
    /// The report as one line of JSON, with the fields that the command's manual lists.
    pub fn to_json(&self) -> String {
        let report = object! {
            "boundaries": Json::array(self.boundaries.iter().map(boundary)),
            "stages": Json::array(self.stages.iter().map(stage)),
            "warnings": Json::array(self.warnings.iter().map(String::as_str)),
        };
        report.to_string()
    }
}

fn boundary(boundary: &Boundary) -> Json {
    object! {
        "producer": boundary.producer.name(),
        "consumer": boundary.consumer.map(Stage::name),
        "before": Json::array(boundary.before.iter().map(slot)),
        "after": Json::array(boundary.after.iter().map(slot)),
        "varyings": Json::array(boundary.varyings.iter().map(varying)),
    }
}

fn slot(slot: &Slot) -> Json {
    object! {
        "location": slot.location,
        "patch": slot.patch,
        "components": Json::array(slot.components.iter().map(Option::as_deref)),
    }
}

fn varying(varying: &Varying) -> Json {
    object! {
        "name": varying.name.as_str(),
        "fate": varying.fate.name(),
        "reason": varying.reason.as_str(),
        "from": varying.from.map(place),
        "to": varying.to.map(place),
        "cost_of_moving": varying.cost_of_moving,
    }
}

fn place(place: Place) -> Json {
    object! { "location": place.location, "component": place.component, "patch": place.patch }
}

fn stage(stage: &StageReport) -> Json {
    object! {
        "stage": stage.stage.name(),
        "instructions_added": stage.instructions_added,
        "instructions_removed": stage.instructions_removed,
        "cost_before": stage.cost_before,
        "cost_after": stage.cost_after,
        "unused_attributes": Json::array(stage.unused_attributes.iter().map(unused)),
        "unused_resources": Json::array(stage.unused_resources.iter().map(unused)),
    }
}

fn unused(unused: &Unused) -> Json {
    object! {
        "name": unused.name.as_str(),
        "location": unused.location,
        "set": unused.descriptor.map(|(set, _)| set),
        "binding": unused.descriptor.map(|(_, binding)| binding),
    }
}
