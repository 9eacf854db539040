//! Shaders that are analysed once and linked many times.

use super::options::LinkOptions;
use super::report::Report;
use crate::ir::Shader;
use crate::link::boundary::Analysis;
use crate::Result;

/// A verified shader with its analysis. It never changes, so threads can share it.
pub struct PreparedShader {
    pub(crate) shader: Shader,
    pub(crate) analysis: Analysis,
}

impl PreparedShader {
    /// Fails if the shader is not valid.
    pub fn new(shader: Shader) -> Result<Self> {
        shader.verify_unless_sealed()?;
        Ok(Self::of_verified(shader))
    }

    pub(crate) fn of_verified(shader: Shader) -> Self {
        Self { analysis: Analysis::of(&shader), shader }
    }

    /// The shader as it was given.
    pub fn shader(&self) -> &Shader {
        &self.shader
    }
}

/// The result of [`link_prepared_shaders`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct LinkedShaders {
    /// One for each prepared shader, in the same order.
    pub shaders: Vec<Shader>,
    /// What linking did.
    pub report: Report,
}

/// Gives what [`link_pipeline`](super::link_pipeline) would make of copies of the shaders.
pub fn link_prepared_shaders(prepared: &[&PreparedShader], options: &LinkOptions) -> Result<LinkedShaders> {
    let (mut shaders, known): (Vec<_>, Vec<_>) = prepared.iter().map(|one| (one.shader.clone(), &one.analysis)).unzip();
    let report = super::link_verified(&mut shaders.iter_mut().collect::<Vec<_>>(), &known, options)?;
    Ok(LinkedShaders { shaders, report })
}
