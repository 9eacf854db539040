//! Step 7: giving what is left its places, and tidying each stage.

use super::explain::Explainer;
use super::fixed_function;
use super::options::LinkOptions;
use super::state::Pipeline;
use crate::link::boundary::{Layout, Pair, Shapes};

/// Returns the slots that are left.
pub(super) fn run(pipeline: &mut Pipeline, mut explainer: Option<&mut Explainer>) -> u32 {
    let mut slots = 0;
    let LinkOptions { target, pack, .. } = pipeline.options;
    for index in 0..pipeline.boundaries.len() {
        let (producer, consumer, lanes) = pipeline.boundary(index);
        let pair = Pair { producer, consumer };
        let shapes = Shapes::new(pair, lanes);
        let layout = Layout::plan(lanes, &shapes, lanes.needs(), target, *pack);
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
