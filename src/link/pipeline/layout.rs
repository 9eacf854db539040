//! Step 7: giving what is left its places, and tidying each stage.

use super::explain::Explainer;
use super::fixed_function;
use super::options::LinkOptions;
use super::state::Pipeline;
use crate::ir::Stage;
use crate::link::boundary::{Layout, Pair, Shapes};

/// Returns the slots that are left.
pub(super) fn run(pipeline: &mut Pipeline, mut explainer: Option<&mut Explainer>) -> u32 {
    let mut slots = 0;
    let LinkOptions { target, pack, .. } = pipeline.options;
    for index in 0..pipeline.boundaries.len() {
        let (producer, consumer, lanes) = pipeline.boundary(index);
        let pair = Pair { producer, consumer };
        let shapes = Shapes::new(pair, lanes);
        let layout = match target.is_portable {
            // Joined vectors are stored in parts, which lavapipe loses in a mesh shader.
            true if pair.producer.shader().stage == Stage::Mesh => Layout::plan(lanes, &shapes, lanes.needs(), None),
            true => Layout::plan_portable(lanes, &shapes, lanes.needs(), target, *pack),
            false => Layout::plan(lanes, &shapes, lanes.needs(), pack.then_some(target)),
        };
        if let Some(explainer) = &mut explainer {
            explainer.add_boundary(pair, lanes, &shapes, &layout, target);
        }
        layout.apply(producer, consumer, lanes, target.packing);
        slots += layout.slots;
    }
    for stage in pipeline.stages.iter_mut().filter(|stage| !stage.is_kept) {
        stage.clean_up();
        stage.keep_shading_rate();
    }
    fixed_function::remove_builtins(pipeline);
    slots
}
