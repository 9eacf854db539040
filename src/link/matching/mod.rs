//! Matching an OpenGL program's varyings by name, and giving them locations.
//!
//! `out vec2 uv; out float fog;` and `in float fog; in vec2 uv;` have no locations. [`match_varyings`]
//! pairs them by name, checks their types, and puts `uv` at location 0 and `fog` beside it.

mod capture;
mod declared_layout;
mod interface;
mod names;
mod options;
mod places;
mod rules;
mod varying;

pub use options::{Capture, CaptureMode, GlslVersion, MatchOptions, Matched, XfbLimits};

use super::boundary::check_adjacent;
use crate::error::{bail, Result};
use crate::ir::{Mode, Op, Shader, Stage, Value};
use interface::Interface;

/// Matches each stage's outputs to the next one's inputs, by location or else by name, resolves
/// the transform-feedback list, and gives out locations. `shaders` are in pipeline order.
///
/// Varyings that nothing reads or captures become private variables.
///
/// # Errors
///
/// The program breaks one of GLSL's linking rules or a limit, or its I/O is already lowered.
pub fn match_varyings(shaders: &mut [&mut Shader], options: &MatchOptions) -> Result<Matched> {
    shaders.iter().try_for_each(|shader| shader.verify_unless_sealed())?;
    options.check()?;
    check_program(shaders)?;
    let mut matched = Matched::default();
    let capturing = shaders.iter().rposition(|shader| shader.stage != Stage::Fragment);
    let capturing =
        capturing.filter(|&at| matches!(shaders[at].stage, Stage::Vertex | Stage::TessEval | Stage::Geometry));
    if capturing.is_none() && !options.xfb_varyings.is_empty() {
        bail!(
            Mismatch,
            "transform feedback needs a vertex, tess_eval or geometry shader as the last stage before rasterization"
        );
    }
    let layout = capturing.map(|at| capture::resolve(shaders[at], options, &mut matched.warnings)).transpose()?;

    // Interface `at` lies ahead of shader `at`. Nothing changes until all of them are planned.
    let mut plans = Vec::new();
    for at in 0..=shaders.len() {
        let before = at.checked_sub(1);
        let producer = before.map(|before| &*shaders[before]).filter(|shader| has_output_varyings(shader.stage));
        let consumer = shaders.get(at).map(|shader| &**shader).filter(|shader| has_input_varyings(shader.stage));
        let layout = layout.as_ref().filter(|_| before == capturing);
        plans.push(Interface::new(producer, consumer, options)?.plan(layout, &mut matched.warnings)?);
    }
    for (at, shader) in shaders.iter_mut().enumerate() {
        for edit in plans[at].inputs.iter().chain(&plans[at + 1].outputs) {
            matched.changed |= edit.apply(shader);
        }
        shader.refresh_masks();
    }
    if let Some((at, layout)) = capturing.zip(layout) {
        matched.captures = layout.captures(shaders[at]);
        matched.strides = layout.strides;
    }
    Ok(matched)
}

fn has_output_varyings(stage: Stage) -> bool {
    !matches!(stage, Stage::Fragment | Stage::Task | Stage::Compute)
}

fn has_input_varyings(stage: Stage) -> bool {
    !matches!(stage, Stage::Vertex | Stage::Task | Stage::Mesh | Stage::Compute)
}

fn check_program(shaders: &[&mut Shader]) -> Result<()> {
    if shaders.is_empty() {
        bail!(InvalidArgument, "a program needs at least one shader");
    }
    shaders.windows(2).try_for_each(|pair| check_adjacent(pair[0].stage, pair[1].stage))?;
    for shader in shaders {
        let is_lowered = |value: Value| match shader[value].op {
            Op::LoadScalars => Mode::from_number(shader.literals(value)[0]) != Some(Mode::Uniform),
            op => op.is_lowered_io() || op == Op::StoreScalars,
        };
        if shader.placed().any(is_lowered) {
            bail!(Precondition, "the {} shader's I/O is lowered, but matching by name needs variables", shader.stage);
        }
    }
    Ok(())
}
