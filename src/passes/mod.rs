//! Passes by name, as `stagelink run` and the file tests call them.
//!
//! The request `lower_io:modes=in+out:split_doubles` finds the row `lower_io` in the table of `lowering`. That
//! row reads the two options into [`IoOptions`](crate::lower::IoOptions), and calls
//! [`lower_io`](crate::lower::lower_io) on each shader.

mod linking;
mod lowering;
mod matching;
mod options;

use crate::error::{bail, Result};
use crate::ir::Shader;
use options::Options;

/// What running a pass gave, besides the shaders.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Outcome {
    /// Whether any shader changed.
    pub changed: bool,
    /// Whatever else the pass returns, as lines for people to read.
    pub notes: String,
}

impl From<bool> for Outcome {
    fn from(changed: bool) -> Self {
        Self { changed, notes: String::new() }
    }
}

struct Pass {
    name: &'static str,
    /// The names of its options, with spaces between them.
    options: &'static str,
    run: fn(&mut [Shader], &Options) -> Result<Outcome>,
}

const TABLES: &[&[Pass]] = &[linking::PASSES, lowering::PASSES, matching::PASSES];

fn all() -> impl Iterator<Item = &'static Pass> {
    TABLES.iter().copied().flatten()
}

/// The name of each pass, and the names of its options with spaces between them.
pub fn list() -> impl Iterator<Item = (&'static str, &'static str)> {
    all().map(|pass| (pass.name, pass.options))
}

/// Runs one pass, given as `name` or `name:option=value:option=value`.
///
/// A pass for one shader runs on each in turn, and a pass for two on each neighbouring pair. An
/// error stops it there, with the earlier shaders done. An invalid shader stops it before it begins.
pub fn run(request: &str, shaders: &mut [Shader]) -> Result<Outcome> {
    let (name, options) = request.split_once(':').unwrap_or((request, ""));
    let Some(pass) = all().find(|pass| pass.name == name) else {
        let names: Vec<_> = all().map(|pass| pass.name).collect();
        bail!(InvalidArgument, "there is no pass {name:?}; the passes are {}", names.join(", "));
    };
    shaders.iter().try_for_each(Shader::verify)?;
    (pass.run)(shaders, &Options::new(pass, options)?)
}

impl Outcome {
    fn add(mut self, other: impl Into<Self>) -> Self {
        let other = other.into();
        self.changed |= other.changed;
        self.notes += &other.notes;
        self
    }
}

fn each_shader<T: Into<Outcome>>(
    shaders: &mut [Shader],
    mut pass: impl FnMut(&mut Shader) -> Result<T>,
) -> Result<Outcome> {
    shaders.iter_mut().try_fold(Outcome::default(), |outcome, shader| Ok(outcome.add(pass(shader)?)))
}

fn each_pair<T: Into<Outcome>>(
    shaders: &mut [Shader],
    mut pass: impl FnMut(&mut Shader, &mut Shader) -> Result<T>,
) -> Result<Outcome> {
    if shaders.len() < 2 {
        bail!(InvalidArgument, "this pass needs a producer and a consumer");
    }
    (1..shaders.len()).try_fold(Outcome::default(), |outcome, consumer| {
        let (before, after) = shaders.split_at_mut(consumer);
        Ok(outcome.add(pass(&mut before[consumer - 1], &mut after[0])?))
    })
}
