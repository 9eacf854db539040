//! Makes up valid pipelines, as IR text, that give every pass something to do and something to get wrong.

mod code;
mod expressions;
mod hazards;
mod outputs;
mod places;
mod stage;
mod statements;
mod ty;
mod varyings;

use crate::random::Random;
pub use hazards::Hazard;
use stagelink::ir::Stage::{self, *};

const CHAINS: &[&[Stage]] = &[
    &[Vertex, Fragment],
    &[Vertex, Fragment],
    &[Vertex, Fragment],
    &[Vertex, Fragment],
    &[Vertex, Geometry, Fragment],
    &[Vertex, Geometry, Fragment],
    &[Vertex, TessControl, TessEval, Fragment],
    &[Vertex, TessControl, TessEval, Fragment],
    &[Vertex, TessControl, TessEval, Geometry, Fragment],
    &[Vertex, TessEval, Fragment],
    &[Mesh, Fragment],
    &[Mesh, Fragment],
];

/// Those with invocations that share their outputs.
const SHARING_CHAINS: &[&[Stage]] = &[&[Vertex, TessControl, TessEval, Fragment], &[Mesh, Fragment], &[Mesh, Fragment]];

/// What a pipeline may use. Each has only some features, since most of them block some optimisation.
#[derive(Clone, Copy, Default)]
struct Features {
    aggregates: bool,
    /// 16- and 64-bit values.
    widths: bool,
    /// Interpolation other than smooth and flat, and `interpolateAt*`.
    qualifiers: bool,
    precisions: bool,
    /// Two sides that declare a varying differently.
    differing_sides: bool,
    indirection: bool,
    control_flow: bool,
    functions: bool,
    /// Addresses of inputs and outputs go to functions and foreign instructions.
    escapes: bool,
    feedback: bool,
    /// Invariant outputs, exact operations and infinities.
    strictness: bool,
    specialization: bool,
    /// Mostly float outputs that are affine in each other.
    dependence: bool,
    /// A fragment shader that reads its inputs only to combine them.
    reductions: bool,
    hazard: Option<Hazard>,
}

impl Features {
    fn has(self, hazard: Hazard) -> bool {
        self.hazard == Some(hazard)
    }

    fn new(random: &mut Random) -> Self {
        Self {
            aggregates: random.percent(50),
            widths: random.percent(30),
            qualifiers: random.percent(45),
            precisions: random.percent(25),
            differing_sides: random.percent(35),
            indirection: random.percent(45),
            control_flow: random.percent(60),
            functions: random.percent(45),
            escapes: random.percent(12),
            feedback: random.percent(20),
            strictness: random.percent(25),
            specialization: random.percent(25),
            dependence: random.percent(40),
            reductions: random.percent(35),
            hazard: random.choose(Hazard::ALL).filter(|_| random.percent(30)),
        }
    }
}

/// What a test needs of its pipelines.
#[derive(Clone, Copy, PartialEq)]
pub enum Focus {
    Any,
    /// Both sides declare each varying alike.
    Names,
    /// They have this hazard, and little else that would keep code from moving.
    Hazard(Hazard),
}

/// The text of a pipeline, in stage order.
pub fn pipeline(random: &mut Random, focus: Focus) -> String {
    let (mut features, is_by_name) = (Features::new(random), focus == Focus::Names);
    let mut chain = random.pick(CHAINS);
    if let Focus::Hazard(hazard) = focus {
        let (dependence, reductions) = (hazard == Hazard::Order, hazard == Hazard::Guard);
        features = Features { hazard: Some(hazard), dependence, reductions, ..Features::default() };
        if random.percent(75) {
            chain = if dependence { random.pick(SHARING_CHAINS) } else { CHAINS[0] };
        }
    }
    features.differing_sides &= !is_by_name;
    features.feedback &= !is_by_name;
    if !is_by_name && chain.len() > 2 && random.percent(8) {
        chain = &chain[..chain.len() - 1];
    }
    let skipped = usize::from(!is_by_name && chain.len() > 2 && random.percent(10));
    let mut text = String::from("stagelink 1\n");
    let mut inputs = varyings::attributes(random, chain[0]);
    for (position, &stage) in chain.iter().enumerate() {
        let next = chain.get(position + 1).copied();
        let (outputs, next_inputs) = match stage {
            Fragment => (varyings::colors(random, features), Vec::new()),
            _ => varyings::between(random, features, stage, next.unwrap_or(Fragment), &inputs),
        };
        if position >= skipped {
            text += &stage::write(Random(random.bits()), features, stage, inputs, outputs);
        }
        inputs = next_inputs;
    }
    text
}
