//! Filling in the report.
//!
//! If the lanes of `uv.xy` both ended as duplicates of `st.xy`, the report has one entry for them:
//! `uv  duplicate: always equals st`.

mod stages;
mod varyings;

use super::by_name::crossed;
use super::report::{Boundary, Fate, Report};
use super::state::Pipeline;
use crate::ir::Stage;
use crate::link::boundary::{Constraints, Costs, Lanes, Layout, LinkStage, Outcome, Pair, Shapes, Target};
use stages::{stage_report, Original};
use varyings::{open_boundary, Narrator};

pub(super) struct Explainer {
    report: Report,
    /// By stage.
    original: Vec<Original>,
    costs: Costs,
}

impl Explainer {
    pub(super) fn new(Pipeline { stages, boundaries, options }: &Pipeline) -> Self {
        let costs = options.costs();
        let pairs = stages.windows(2).map(|two| Pair { producer: &two[0], consumer: &two[1] });
        let warnings = pairs.zip(boundaries).flat_map(|(pair, lanes)| crossed(pair, lanes)).collect();
        let original = stages.iter().map(|stage| Original::of(stage, &costs)).collect();
        Self { report: Report { warnings, ..Report::default() }, original, costs }
    }

    pub(super) fn note_unanalysed(&mut self, stages: &[LinkStage]) {
        self.report.warnings.extend(stages.iter().filter(|stage| stage.flow().is_none()).map(|stage| {
            let stage = stage.shader().stage;
            format!("the {stage} shader is too large or tangled to analyse, so all of its code counts as live")
        }));
    }

    pub(super) fn add_boundary(
        &mut self,
        pair: Pair,
        lanes: &Lanes,
        shapes: &Shapes,
        layout: &Layout,
        target: &Target,
    ) {
        let assignments = layout.assignments(lanes);
        let narrator = Narrator { pair, lanes, shapes, assignments: &assignments };
        let (producer, consumer) = (pair.producer.shader().stage, pair.consumer.shader().stage);
        let unwritten = narrator
            .varyings(|lane| (lanes[lane].outcome == Outcome::Unwritten).then(|| (Fate::Removed, String::new())));
        let warnings = unwritten.iter().map(|varying| {
            format!("the {consumer} shader reads `{}`, which the {producer} shader never writes", varying.name)
        });
        self.report.warnings.extend(warnings);
        let is_disputed = |lane| lanes[lane].all_constraints().contains(Constraints::RATES_DIFFER);
        let disputed = narrator.varyings(|lane| is_disputed(lane).then(|| (Fate::Kept, String::new())));
        self.report.warnings.extend(disputed.iter().map(|varying| {
            format!("`{}` is per-primitive in only one of the {producer} and {consumer} shaders", varying.name)
        }));
        let cells = assignments.items().iter().flatten().map(|assigned| assigned.cell);
        if let Some(cell) = cells.filter(|&cell| cell.number() >= target.slots_like(cell)).max() {
            let (location, slots) = (cell.number(), target.slots_like(cell));
            self.report.warnings.push(format!(
                "the {producer} shader still writes location {location}, but the target has only {slots} such slots"
            ));
        }
        let mut varyings = narrator.varyings(|lane| (!lanes[lane].is_new).then(|| narrator.fate(lane)));
        varyings.extend(narrator.varyings(|lane| narrator.new_value(lane)));
        self.report.boundaries.push(Boundary {
            producer,
            consumer: Some(consumer),
            before: narrator.slot_map(|lane| (!lanes[lane].is_new).then_some(lanes[lane].cell)),
            after: narrator.slot_map(|lane| assignments[lane].map(|place| place.cell)),
            varyings,
        });
    }

    pub(super) fn finish(mut self, stages: &[LinkStage]) -> Report {
        if let Some(last) = stages.last().filter(|last| last.shader().stage != Stage::Fragment) {
            self.report.boundaries.extend(open_boundary(last));
        }
        self.report.stages = stages
            .iter()
            .zip(&self.original)
            .map(|(stage, original)| stage_report(stage.shader(), original, &self.costs))
            .collect();
        self.report
    }
}
