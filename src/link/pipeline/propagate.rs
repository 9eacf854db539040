//! Step 3: sending constants and duplicates forwards through the stages.

use super::state::Pipeline;
use super::{builtins, fixed_function, motion};
use crate::analysis::terms::{Blends, Terms};
use crate::ir::Stage;
use crate::link::boundary::{substitute, Pair};

/// Returns each producer's terms, where they were needed.
pub(super) fn run(pipeline: &mut Pipeline) -> Vec<Option<Terms>> {
    let (options, count) = (pipeline.options, pipeline.boundaries.len());
    let may_blend = options.move_code && pipeline.stages.iter().any(|stage| stage.shader().stage == Stage::TessEval);
    if may_blend {
        motion::assess(pipeline);
    }
    let step = |index| {
        let (producer, consumer, lanes) = pipeline.boundary(index);
        if consumer.is_kept || consumer.never_runs {
            return None;
        }
        let pair = Pair { producer, consumer };
        let blends = if may_blend { motion::harmless_blends(pair, lanes) } else { Blends::None };
        let terms = substitute::decide(pair, lanes, options.propagate.then_some(blends));
        substitute::apply(consumer, lanes);
        if options.propagate {
            builtins::fold(producer, consumer, options);
        }
        terms
    };
    let terms = (0..count).map(step).collect();
    fixed_function::ignore_builtins(pipeline);
    terms
}
