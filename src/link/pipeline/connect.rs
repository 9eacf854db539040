//! Step 1: putting the stages in order, and pairing each one's outputs with the next one's inputs.

use super::options::LinkOptions;
use super::state::Pipeline;
use crate::error::{bail, Result};
use crate::ir::{Shader, Stage};
use crate::link::boundary::{check_adjacent, check_match, Analysis, Lanes, LinkStage, Pair};

pub(super) fn run<'a>(
    shaders: &'a mut [&mut Shader],
    known: &[&Analysis],
    options: &'a LinkOptions,
) -> Result<Pipeline<'a>> {
    let stage = |shader: &'a mut Shader| match known.iter().find(|analysis| analysis.stage == shader.stage) {
        Some(analysis) => LinkStage::analysed(shader, analysis),
        None => LinkStage::new(shader),
    };
    let mut stages: Vec<_> = shaders.iter_mut().map(|shader| stage(shader)).collect();
    stages.sort_by_key(|stage| stage.shader().stage);
    check_stages(&stages)?;
    for stage in &mut stages {
        stage.is_kept = options.keeps(stage.shader().stage);
        stage.never_runs = options.state.no_fragment && stage.shader().stage == Stage::Fragment;
    }
    let boundaries = stages.windows(2).map(|two| {
        let pair = Pair { producer: &two[0], consumer: &two[1] };
        let lanes = Lanes::new(pair)?;
        if !options.allow_mismatch {
            check_match(pair, &lanes)?;
        }
        Ok(lanes)
    });
    let mut pipeline = Pipeline { boundaries: boundaries.collect::<Result<_>>()?, stages, options };

    // Nothing fails from here on.
    for index in 0..pipeline.boundaries.len() {
        let (producer, consumer, lanes) = pipeline.boundary(index);
        lanes.drop_lowered_variables(producer, consumer);
    }
    Ok(pipeline)
}

fn check_stages(stages: &[LinkStage]) -> Result<()> {
    match stages.last().map(|last| last.shader().stage) {
        None => bail!(InvalidArgument, "there is no shader to link"),
        Some(Stage::Compute) => bail!(InvalidArgument, "a compute shader is not part of a graphics pipeline"),
        Some(_) => {}
    }
    stages.windows(2).try_for_each(|two| match (two[0].shader().stage, two[1].shader().stage) {
        (first, second) if first == second => bail!(InvalidArgument, "there are two {first} shaders"),
        (first, second) => check_adjacent(first, second),
    })
}
