//! The last resort: a pipeline whose linked form cannot be written comes back as it was.

use crate::link::{Fate, Report, StageReport};
use crate::Error;

/// Makes the report of a link that was thrown away say that nothing changed, and why.
pub(super) fn retract(report: &mut Report, cause: &Error) {
    for boundary in &mut report.boundaries {
        boundary.after.clone_from(&boundary.before);
        boundary.varyings.retain(|varying| varying.from.is_some());
        for varying in &mut boundary.varyings {
            (varying.fate, varying.to, varying.cost_of_moving) = (Fate::Kept, varying.from, None);
            "the pipeline is not linked".clone_into(&mut varying.reason);
        }
    }
    for stage in &mut report.stages {
        *stage = StageReport {
            stage: stage.stage,
            instructions_added: 0,
            instructions_removed: 0,
            cost_before: stage.cost_before,
            cost_after: stage.cost_before,
            unused_attributes: Vec::new(),
            unused_resources: Vec::new(),
        };
    }
    report.warnings = vec![format!("the pipeline is not linked: {cause}")];
}
