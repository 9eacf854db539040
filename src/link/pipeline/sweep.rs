//! Step 6: removing the code that nothing needs.

use super::explain::Explainer;
use super::liveness;
use super::state::Pipeline;
use crate::link::boundary::LinkStage;

pub(super) fn run(pipeline: &mut Pipeline, explainer: Option<&mut Explainer>) {
    liveness::run(pipeline);
    if let Some(explainer) = explainer {
        explainer.note_unanalysed(&pipeline.stages);
    }
    pipeline.stages.iter_mut().filter(|stage| !stage.is_kept).for_each(LinkStage::sweep);
}
