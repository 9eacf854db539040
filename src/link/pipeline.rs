//! Linking a whole pipeline.

use super::builtins::fold_constant_builtins;
use super::explain::Explainer;
use super::lanes::Lanes;
use super::layout::{Layout, Structure};
use super::motion::Known;
use super::order::check_adjacent;
use super::pair::Pair;
use super::single::drop_lowered_variables;
use super::stage::Linking;
use super::{motion, needs, propagate, LinkOptions, Report};
use crate::analysis::terms::{Blends, Terms};
use crate::error::{bail, Result};
use crate::ir::{Mode, Shader, Stage};
use crate::opt::specialize::specialize;

/// Links the stages of one pipeline, given in any order.
///
/// The inputs of the first stage and the outputs of the last are left as they are, so part of a
/// pipeline can be linked as long as no stage is missing from its middle. Driver locations are to
/// be assigned afterwards.
pub fn link_pipeline(shaders: &mut [&mut Shader], options: &LinkOptions) -> Result<Report> {
    let report = link_stages(shaders, options)?;
    shaders.iter_mut().for_each(|shader| shader.refresh_masks());
    Ok(report)
}

/// As [`link_pipeline`], for a caller that has no use for the masks.
pub(crate) fn link_stages(shaders: &mut [&mut Shader], options: &LinkOptions) -> Result<Report> {
    let mut stages: Vec<_> = shaders.iter_mut().map(|shader| Linking::new(shader)).collect();
    stages.sort_by_key(|stage| stage.shader().stage);
    check_stages(&stages)?;
    let boundaries = stages.windows(2).map(|two| {
        let pair = Pair { producer: &two[0], consumer: &two[1] };
        let lanes = Lanes::new(pair)?;
        if !options.allow_mismatch {
            lanes.check_match(pair)?;
        }
        Ok(lanes)
    });
    let mut pipeline = Pipeline { boundaries: boundaries.collect::<Result<_>>()?, stages, options };

    // Nothing fails from here on.
    for index in 0..pipeline.boundaries.len() {
        let (producer, consumer, lanes) = pipeline.boundary(index);
        drop_lowered_variables(producer, consumer, lanes);
    }
    let mut explainer = options.report.then(|| Explainer::new(&pipeline.stages));
    pipeline.prepare();
    let terms = pipeline.propagate();
    if options.propagate || options.move_code {
        pipeline.move_code(terms);
    }
    pipeline.remove_dead(explainer.as_mut());
    pipeline.lay_out(explainer.as_mut());
    for stage in &mut pipeline.stages {
        stage.clean_up();
        stage.keep_shading_rate();
    }
    Ok(explainer.map(|explainer| explainer.finish(&pipeline.stages)).unwrap_or_default())
}

fn check_stages(stages: &[Linking]) -> Result<()> {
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

struct Pipeline<'a> {
    stages: Vec<Linking<'a>>,
    /// The one after each stage but the last.
    boundaries: Vec<Lanes>,
    options: &'a LinkOptions,
}

impl<'a> Pipeline<'a> {
    /// The producer, consumer and lanes of a boundary.
    fn boundary(&mut self, index: usize) -> (&mut Linking<'a>, &mut Linking<'a>, &mut Lanes) {
        let (before, after) = self.stages.split_at_mut(index + 1);
        (&mut before[index], &mut after[0], &mut self.boundaries[index])
    }

    fn prepare(&mut self) {
        let (options, last) = (self.options, self.boundaries.len());
        for (index, stage) in self.stages.iter_mut().enumerate() {
            if options.freeze_specializations || !options.specializations.is_empty() {
                let own = stage.shader().stage;
                let given =
                    |id| options.specializations.iter().rev().find(|given| (given.stage, given.id) == (own, id));
                specialize(stage.shader_mut(), |id| given(id).map(|given| given.bits), options.freeze_specializations);
            }
            stage.spell_out_accesses(
                &[Mode::Input, Mode::Output][usize::from(index == 0)..1 + usize::from(index < last)],
            );
        }
        for index in 0..last {
            let (producer, consumer, lanes) = self.boundary(index);
            lanes.find_pins(Pair { producer, consumer });
        }
    }

    /// Constants travel forwards. Returns each producer's terms, where they were needed.
    fn propagate(&mut self) -> Vec<Option<Terms>> {
        let (options, count) = (self.options, self.boundaries.len());
        let by_value = options.propagate;
        let may_blend = options.move_code && self.stages.iter().any(|stage| stage.shader().stage == Stage::TessEval);
        if may_blend {
            motion::mark_exact(&self.stages, &mut self.boundaries);
            motion::assess_rounding(&self.stages, &mut self.boundaries);
        }
        let step = |index| {
            let (producer, consumer, lanes) = self.boundary(index);
            let pair = Pair { producer, consumer };
            let blends = if may_blend { motion::harmless_blends(pair, lanes) } else { Blends::None };
            let terms = propagate::decide(pair, lanes, by_value.then_some(blends));
            propagate::apply(consumer, lanes);
            if by_value {
                fold_constant_builtins(producer, consumer);
            }
            terms
        };
        (0..count).map(step).collect()
    }

    /// Need travels backwards.
    fn mark(&mut self) {
        self.stages.last_mut().into_iter().for_each(needs::mark_last);
        for index in (0..self.boundaries.len()).rev() {
            let (producer, consumer, lanes) = self.boundary(index);
            needs::mark_producer(producer, consumer, lanes);
        }
    }

    fn move_code(&mut self, terms: Vec<Option<Terms>>) {
        let options = self.options;
        self.mark();
        motion::mark_exact(&self.stages, &mut self.boundaries);
        let tolerances =
            options.move_code.then(|| motion::assess_rounding(&self.stages, &mut self.boundaries)).flatten();
        let mut is_stale = false;
        for (index, terms) in terms.into_iter().enumerate() {
            let is_last = index + 1 == self.boundaries.len();
            let (producer, consumer, lanes) = self.boundary(index);
            let known =
                Known { terms: terms.filter(|_| !is_stale), tolerances: tolerances.as_ref().filter(|_| is_last) };
            is_stale = motion::move_code(producer, consumer, lanes, known, options);
        }
    }

    fn remove_dead(&mut self, explainer: Option<&mut Explainer>) {
        self.mark();
        if let Some(explainer) = explainer {
            explainer.note_unanalysed(&self.stages);
        }
        self.stages.iter_mut().for_each(Linking::sweep);
    }

    fn lay_out(&mut self, mut explainer: Option<&mut Explainer>) {
        let target = self.options.pack.then_some(&self.options.target);
        for index in 0..self.boundaries.len() {
            let (producer, consumer, lanes) = self.boundary(index);
            let pair = Pair { producer, consumer };
            let structure = Structure::new(pair, lanes);
            let layout = Layout::plan(lanes, &structure, &lanes.needs(), target);
            if let Some(explainer) = &mut explainer {
                explainer.add_boundary(pair, lanes, &structure, &layout);
            }
            layout.apply(producer, consumer, lanes);
        }
    }
}
