//! Step 7: giving what is left its places, and tidying each stage.

use super::explain::Explainer;
use super::fixed_function;
use super::state::Pipeline;
use crate::link::boundary::{Layout, Pair, Shapes};

pub(super) fn run(pipeline: &mut Pipeline, mut explainer: Option<&mut Explainer>) {
    let target = pipeline.options.pack.then_some(&pipeline.options.target);
    for index in 0..pipeline.boundaries.len() {
        let (producer, consumer, lanes) = pipeline.boundary(index);
        let pair = Pair { producer, consumer };
        let shapes = Shapes::new(pair, lanes);
        let layout = Layout::plan(lanes, &shapes, lanes.needs(), target);
        if let Some(explainer) = &mut explainer {
            explainer.add_boundary(pair, lanes, &shapes, &layout);
        }
        layout.apply(producer, consumer, lanes);
    }
    for stage in pipeline.stages.iter_mut().filter(|stage| !stage.is_kept) {
        stage.clean_up();
        stage.keep_shading_rate();
    }
    fixed_function::remove_builtins(pipeline);
}
