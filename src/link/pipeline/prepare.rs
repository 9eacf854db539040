//! Step 2: bringing each stage into the form that the later steps work on.

use super::fixed_function;
use super::state::Pipeline;
use crate::ir::{Mode, Op};
use crate::link::boundary::Pair;
use crate::opt::specialize::specialize;

pub(super) fn run(pipeline: &mut Pipeline) {
    let (options, last) = (pipeline.options, pipeline.boundaries.len());
    for (index, stage) in pipeline.stages.iter_mut().enumerate() {
        let may_specialize = options.freeze_specializations || !options.specializations.is_empty();
        if may_specialize && stage.shader().code().any(|(_, inst)| inst.op == Op::SpecConst) {
            let own = stage.shader().stage;
            let given = |id| options.specializations.iter().rev().find(|given| (given.stage, given.id) == (own, id));
            specialize(stage.shader_mut(), |id| given(id).map(|given| given.bits), options.freeze_specializations);
        }
        stage.spell_out_accesses(&[Mode::Input, Mode::Output][usize::from(index == 0)..1 + usize::from(index < last)]);
    }
    fixed_function::apply_at_ends(pipeline);
    for index in 0..last {
        let (producer, consumer, lanes) = pipeline.boundary(index);
        lanes.find_constraints(Pair { producer, consumer });
    }
}
