//! Step 5: moving computation across a boundary, as one weighted cut between the two stages.
//!
//! ```text
//! vertex:   view = -pos; light = u.light - pos;     fragment: ... = uv * 2.0
//! ```
//!
//! Each scalar here is a *candidate*: it either travels, or the consumer computes it from other
//! candidates. The cheapest cut sends `pos` in place of `view` and `light`, and `uv * 2.0` in place
//! of `uv`. The steps are:
//!
//! 1. Unless [`screen`] finds nothing, [`produced`] and [`consumed`] fill the [`graph`] with what may legally move.
//! 2. [`choose`] finds the cut, and asks the packer what it does to the slots.
//! 3. [`plan`] works out every new instruction and declaration, and only then edits the shaders.

mod affine;
mod choice;
mod choose;
mod consumed;
mod driver;
mod exact;
mod exits;
mod graph;
mod groups;
mod limit;
mod placement;
mod plan;
mod portable;
mod prices;
mod produced;
mod recipe;
mod rounding;
mod screen;
mod uniforms;

pub(super) use exact::harmless_blends;

use super::options::LinkOptions;
use super::state::Pipeline;
use crate::analysis::terms::{Blends, Terms};
use crate::ir::ShaderFlags;
use crate::link::boundary::{Lanes, Pair};
use choose::{Chooser, Forgone};
use graph::Graph;
use plan::Plan;
use rounding::Tolerances;

/// Works out which lanes would show a change of rounding. Returns the same of a fragment shader's values.
pub(super) fn assess(pipeline: &mut Pipeline) -> Option<Tolerances> {
    exact::mark_exact(&pipeline.stages, &mut pipeline.boundaries);
    rounding::assess_rounding(&pipeline.stages, &mut pipeline.boundaries).filter(|_| pipeline.options.move_code)
}

/// Moves what is worth moving across each boundary. `terms` are each producer's, where they are at hand.
pub(super) fn run(pipeline: &mut Pipeline, mut terms: Vec<Option<Terms>>) {
    let pairs = pipeline.stages.windows(2).map(|two| Pair { producer: &two[0], consumer: &two[1] });
    let mut boundaries = pairs.zip(&pipeline.boundaries).zip(&mut terms);
    if !boundaries.any(|((pair, lanes), terms)| screen::may_move(pair, lanes, terms.as_mut(), pipeline.options)) {
        return;
    }
    let (options, tolerances, mut producer_changed) = (pipeline.options, assess(pipeline), false);
    for (index, terms) in terms.into_iter().enumerate() {
        let (producer, consumer, lanes) = pipeline.boundary(index);
        let pair = Pair { producer, consumer };
        let (terms, tolerances) =
            (terms.filter(|_| !producer_changed), tolerances.as_ref().filter(|_| pair.is_rasterized()));
        lanes.spare_locations = if pair.is_rasterized() { options.target.extra_slots } else { 0 };
        let mut forgone = Vec::new();
        let plan = plan(pair, lanes, terms, tolerances, options, &mut forgone);
        forgone.into_iter().for_each(|Forgone { lane, cost }| lanes[lane].cost_of_moving = Some(cost));
        producer_changed = plan.map(|plan| plan.commit(producer, consumer, lanes)).is_some();
        if !lanes.all().any(|lane| lane.is_new) {
            lanes.spare_locations = 0;
        }
    }
}

fn plan(
    pair: Pair,
    lanes: &Lanes,
    terms: Option<Terms>,
    tolerances: Option<&Tolerances>,
    options: &LinkOptions,
    forgone: &mut Vec<Forgone>,
) -> Option<Plan> {
    if !pair.are_both_linked() || pair.either_has(ShaderFlags::FLOAT_CONTROLS) || lanes.has_unknown_extent() {
        return None;
    }
    let flow = pair.producer.values()?;
    let blends = if options.move_code { Blends::of(pair.producer.shader()) } else { Blends::None };
    let terms = terms.filter(|_| blends == Blends::None).unwrap_or_else(|| Terms::new(flow, blends));
    let mut groups = groups::Groups::new(pair, lanes, flow, terms, options);
    let mut graph = Graph::default();
    produced::add(&mut graph, &mut groups, lanes, options);
    limit::apply(&mut graph, options);
    match tolerances {
        Some(tolerances) => consumed::add(&mut graph, &mut groups, lanes, tolerances, options),
        None => graph.want_all_lanes(),
    }
    let chooser = Chooser::new(&graph, &groups, lanes, options)?;
    let best = chooser.best();
    if options.report {
        *forgone = chooser.forgone(best.as_ref());
    }
    Plan::new(&graph, &mut groups, lanes, &best?.choice)
}
