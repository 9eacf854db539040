//! The pipeline linker: seven steps over all the stages at once.
//!
//! Take a vertex shader with `tint = vec4(1); view = -pos; world = pos; spare = normal`, and a fragment
//! shader that reads all but `spare`.
//!
//! 1. [`connect`] pairs the outputs with the inputs, and is the only step that can fail.
//! 2. [`prepare`] fixes specialization constants, applies the [`fixed_function`] state, and finds what must stay where it is.
//! 3. [`propagate`] gives the fragment shader the constant `tint`.
//! 4. [`liveness`] finds that nothing needs `spare`, nor `tint` any more.
//! 5. [`motion`] has the fragment shader compute `view` from `world`.
//! 6. [`sweep`] removes the code that only fed those three.
//! 7. [`layout`] packs `world` into the first slot.

mod builder;
mod builtins;
mod by_name;
mod connect;
mod cost;
pub(super) mod draw_state;
mod explain;
mod fixed_function;
mod layout;
mod liveness;
mod motion;
pub(super) mod options;
mod prepare;
mod prepared;
mod propagate;
pub(super) mod report;
#[doc(hidden)]
pub mod settings;
mod stand_ins;
mod state;
mod sweep;
mod unindex;

pub use builder::LinkOptionsBuilder;
pub use prepared::{link_prepared_shaders, LinkedShaders, PreparedShader};

use crate::ir::{Mode, Shader, Stage};
use crate::link::boundary::Analysis;
use crate::opt::unused::remove_if_unused;
use crate::Result;
use explain::Explainer;
use options::{LinkOptions, MatchBy};
use report::Report;
use state::Pipeline;
use std::borrow::Cow;

/// Links the stages of one pipeline, given in any order.
///
/// The inputs of the first stage and the outputs of the last are left as they are, so part of a
/// pipeline can be linked as long as no stage is missing from its middle. Driver locations are to
/// be assigned afterwards.
pub fn link_pipeline(shaders: &mut [&mut Shader], options: &LinkOptions) -> Result<Report> {
    shaders.iter().try_for_each(|shader| shader.verify_unless_sealed())?;
    link_verified(shaders, &[], options)
}

fn link_verified(shaders: &mut [&mut Shader], known: &[&Analysis], options: &LinkOptions) -> Result<Report> {
    let report = link_stages(shaders, known, options)?;
    for shader in shaders.iter_mut().filter(|shader| !options.keeps(shader.stage)) {
        if options.strip_unused {
            strip_unused(shader);
        }
        shader.refresh_masks();
    }
    Ok(report)
}

fn strip_unused(shader: &mut Shader) {
    // In OpenGL, one stage's initializer serves the whole program.
    let resources = [Mode::Uniform, Mode::UniformBuffer, Mode::PushConstant, Mode::StorageBuffer];
    remove_if_unused(shader, &resources, |_, variable| variable.initializer.is_none());
    if shader.stage == Stage::Vertex {
        remove_if_unused(shader, &[Mode::Input], |_, _| true);
    }
}

/// As [`link_pipeline`], for a caller that has no use for the masks, and strips the results itself.
/// `known` has the analyses that are at hand.
pub(crate) fn link_stages(shaders: &mut [&mut Shader], known: &[&Analysis], options: &LinkOptions) -> Result<Report> {
    let mut options = Cow::Borrowed(options);
    if options.portable {
        options.to_mut().target = options.target.portable();
    }
    let link = |shaders: &mut [&mut Shader], known| {
        stand_ins::link_with(shaders, &options, |all| run_steps(all, known, &options))
    };
    if options.match_by == MatchBy::Location {
        return link(shaders, known);
    }
    // On copies, since a later check may still fail.
    let mut copies: Vec<_> = shaders.iter().map(|shader| Shader::clone(shader)).collect();
    let mut stages: Vec<_> = copies.iter_mut().collect();
    by_name::relocate_all(&mut stages, &options)?;
    let report = link(&mut stages, &[])?;
    shaders.iter_mut().zip(copies).for_each(|(shader, copy)| **shader = copy);
    Ok(report)
}

fn run_steps(shaders: &mut [&mut Shader], known: &[&Analysis], options: &LinkOptions) -> Result<Report> {
    let pipeline = connect::run(shaders, known, options)?;
    let copy = || pipeline.stages.iter().map(|stage| stage.shader().clone()).collect::<Vec<_>>();
    let copies = unindex::is_worth_trying(&pipeline).then(copy);
    let plain = Linking::new(pipeline).link();
    let Some(mut copies) = copies else { return Ok(plain.report) };
    let Some(freed) = link_freeing_arrays(&mut copies, options).filter(|freed| freed.slots < plain.slots) else {
        return Ok(plain.report);
    };
    for copy in copies {
        if let Some(shader) = shaders.iter_mut().find(|shader| shader.stage == copy.stage) {
            **shader = copy;
        }
    }
    Ok(freed.report)
}

/// None if no array can be freed of its indices.
fn link_freeing_arrays(shaders: &mut [Shader], options: &LinkOptions) -> Option<Linked> {
    let mut shaders: Vec<_> = shaders.iter_mut().collect();
    let mut linking = Linking::new(connect::run(&mut shaders, &[], options).ok()?);
    unindex::run(&mut linking.pipeline).then(|| linking.link())
}

/// A pipeline after step 2.
struct Linking<'a> {
    pipeline: Pipeline<'a>,
    explainer: Option<Explainer>,
}

struct Linked {
    report: Report,
    /// At all boundaries together.
    slots: u32,
}

impl<'a> Linking<'a> {
    fn new(mut pipeline: Pipeline<'a>) -> Self {
        let explainer = pipeline.options.report.then(|| Explainer::new(&pipeline));
        prepare::run(&mut pipeline);
        Self { pipeline, explainer }
    }

    fn link(self) -> Linked {
        let Self { mut pipeline, mut explainer } = self;
        let terms = propagate::run(&mut pipeline);
        if pipeline.options.propagate || pipeline.options.move_code {
            liveness::run(&mut pipeline);
            motion::run(&mut pipeline, terms);
        }
        sweep::run(&mut pipeline, explainer.as_mut());
        let slots = layout::run(&mut pipeline, explainer.as_mut());
        Linked { report: explainer.map(|explainer| explainer.finish(&pipeline.stages)).unwrap_or_default(), slots }
    }
}
