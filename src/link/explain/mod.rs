//! Filling in the report.

mod stages;
mod varyings;

use crate::ir::{Stage, Table, Value};
use crate::link::lanes::{Lanes, Outcome};
use crate::link::layout::{Layout, Structure};
use crate::link::pair::Pair;
use crate::link::pins::Pins;
use crate::link::stage::Linking;
use crate::link::{Boundary, Fate, Report};
use stages::stage_report;
use varyings::{open_boundary, Story};

pub(super) struct Explainer {
    report: Report,
    /// By stage: which instructions were in a block at first.
    original: Vec<Table<Value, bool>>,
}

impl Explainer {
    pub(super) fn new(stages: &[Linking]) -> Self {
        let placed = |stage: &Linking| {
            let mut placed = Table::filled(stage.shader().value_bound(), false);
            stage.shader().placed().for_each(|inst| placed[inst] = true);
            placed
        };
        Self { report: Report::default(), original: stages.iter().map(placed).collect() }
    }

    pub(super) fn note_unanalysed(&mut self, stages: &[Linking]) {
        self.report.warnings.extend(stages.iter().filter(|stage| stage.flow().is_none()).map(|stage| {
            let stage = stage.shader().stage;
            format!("the {stage} shader is too large or tangled to analyse, so all of its code counts as live")
        }));
    }

    pub(super) fn add_boundary(&mut self, pair: Pair, lanes: &Lanes, structure: &Structure, layout: &Layout) {
        let seats = layout.seats(lanes);
        let story = Story { pair, lanes, structure, seats: &seats };
        let (producer, consumer) = (pair.producer.shader().stage, pair.consumer.shader().stage);
        let unwritten =
            story.varyings(|lane| (lanes[lane].outcome == Outcome::Unwritten).then(|| (Fate::Removed, String::new())));
        let warnings = unwritten.iter().map(|varying| {
            format!("the {consumer} shader reads `{}`, which the {producer} shader never writes", varying.name)
        });
        self.report.warnings.extend(warnings);
        let is_disputed = |lane: u32| lanes[lane].all_pins().contains(Pins::RATES_DIFFER);
        let disputed = story.varyings(|lane| is_disputed(lane).then(|| (Fate::Kept, String::new())));
        self.report.warnings.extend(disputed.iter().map(|varying| {
            format!("`{}` is per-primitive in only one of the {producer} and {consumer} shaders", varying.name)
        }));
        let mut varyings = story.varyings(|lane| Some(story.fate(lane)));
        varyings.extend(story.varyings(|lane| story.new_value(lane)));
        self.report.boundaries.push(Boundary {
            producer,
            consumer: Some(consumer),
            before: story.slot_map(|lane| Some(lanes[lane].cell)),
            after: story.slot_map(|lane| seats[lane as usize].map(|seat| seat.cell)),
            varyings,
        });
    }

    pub(super) fn finish(mut self, stages: &[Linking]) -> Report {
        if let Some(last) = stages.last().filter(|last| last.shader().stage != Stage::Fragment) {
            self.report.boundaries.extend(open_boundary(last));
        }
        self.report.stages =
            stages.iter().zip(&self.original).map(|(stage, original)| stage_report(stage.shader(), original)).collect();
        self.report
    }
}
