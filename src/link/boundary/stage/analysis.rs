//! What can be worked out about a shader before its neighbours are known.

use super::LinkStage;
use crate::analysis::accesses::Accesses;
use crate::analysis::flow::Flow;
use crate::analysis::interface::Interface;
use crate::analysis::sampling::asks_for_samples;
use crate::ir::{Mode, Shader, Stage};
use std::cell::OnceCell;
use std::sync::Arc;

/// It holds for every copy of its shader, until that copy changes.
pub(crate) struct Analysis {
    pub(crate) stage: Stage,
    inputs: Interface,
    outputs: Interface,
    reads: Accesses,
    writes: Accesses,
    flow: Option<Arc<Flow>>,
    asks_for_samples: bool,
}

impl Analysis {
    pub(crate) fn of(shader: &Shader) -> Self {
        let (inputs, outputs) = (Interface::new(shader, Mode::Input), Interface::new(shader, Mode::Output));
        Self {
            stage: shader.stage,
            reads: Accesses::new(shader, &inputs),
            writes: Accesses::new(shader, &outputs),
            flow: Flow::new(shader, &inputs, &outputs).map(Arc::new),
            asks_for_samples: asks_for_samples(shader),
            inputs,
            outputs,
        }
    }
}

impl<'a> LinkStage<'a> {
    /// As [`Self::new`], for a copy of the shader that was analysed.
    pub(crate) fn analysed(shader: &'a mut Shader, analysis: &Analysis) -> Self {
        let Analysis { inputs, outputs, reads, writes, flow, asks_for_samples, .. } = analysis;
        Self {
            reads: OnceCell::from(reads.clone()),
            writes: OnceCell::from(writes.clone()),
            flow: OnceCell::from(flow.clone()),
            ..Self::with_interfaces(shader, inputs.clone(), outputs.clone(), *asks_for_samples)
        }
    }
}
