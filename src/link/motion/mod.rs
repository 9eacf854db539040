//! Moving computation across a boundary, as one weighted cut between the two stages.
//!
//! ```text
//! vertex:   view = -pos; light = u.light - pos;     fragment: ... = uv * 2.0
//! ```
//!
//! Each scalar here is a *candidate*: it either travels, or the consumer computes it from other
//! candidates. The cheapest cut sends `pos` in place of `view` and `light`, and `uv * 2.0` in place
//! of `uv`. The steps are:
//!
//! 1. [`produced`] and [`consumed`] fill the [`graph`] with what may legally move.
//! 2. [`choose`] finds the cut, and asks the packer what it does to the slots.
//! 3. [`plan`] works out every new instruction and declaration, and only then edits the shaders.

mod affine;
mod choose;
mod consumed;
mod cut;
mod exact;
mod exits;
mod graph;
mod groups;
mod placement;
mod plan;
mod portable;
mod produced;
mod recipe;
mod rounding;
mod uniforms;

pub(super) use exact::{harmless_blends, mark_exact};
pub(super) use rounding::{assess_rounding, Tolerances};

use super::lanes::Lanes;
use super::pair::Pair;
use super::stage::Linking;
use super::LinkOptions;
use crate::analysis::terms::{Blends, Terms};
use crate::ir::ShaderFlags;
use graph::Graph;
use plan::Plan;

/// What is already known of the two stages.
pub(super) struct Known<'a> {
    /// The producer's terms, if they are at hand.
    pub(super) terms: Option<Terms>,
    /// Those of a fragment shader's values, if its arithmetic may move.
    pub(super) tolerances: Option<&'a Tolerances>,
}

/// Moves what is worth moving across one boundary. Returns whether the stages changed.
pub(super) fn move_code(
    producer: &mut Linking,
    consumer: &mut Linking,
    lanes: &mut Lanes,
    known: Known,
    options: &LinkOptions,
) -> bool {
    let plan = plan(Pair { producer, consumer }, lanes, known, options);
    plan.map(|plan| plan.commit(producer, consumer, lanes)).is_some()
}

fn plan(pair: Pair, lanes: &Lanes, known: Known, options: &LinkOptions) -> Option<Plan> {
    if pair.either_has(ShaderFlags::FLOAT_CONTROLS) || lanes.has_unknown_extent() {
        return None;
    }
    let flow = pair.producer.flow()?;
    let blends = if options.move_code { Blends::of(pair.producer.shader()) } else { Blends::None };
    let terms = known.terms.filter(|_| blends == Blends::None).unwrap_or_else(|| Terms::new(flow, blends));
    let mut groups = groups::Groups::new(pair, lanes, flow, terms);
    let mut graph = Graph::default();
    produced::add(&mut graph, &mut groups, lanes, options);
    match known.tolerances {
        Some(tolerances) => consumed::add(&mut graph, &mut groups, lanes, tolerances, options),
        None => graph.want_all_lanes(),
    }
    let choice = choose::choose(&graph, &groups, lanes, options)?;
    Plan::new(&graph, &mut groups, lanes, &choice)
}
