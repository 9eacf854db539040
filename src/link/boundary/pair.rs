//! The two stages of a boundary, seen together.

use super::stage::LinkStage;
use crate::analysis::accesses::Accesses;
use crate::analysis::interface::Interface;
use crate::ir::{Mode, Shader, ShaderFlags, Stage};

/// The producer's side of a boundary, and the consumer's.
pub(crate) const SIDES: [Mode; 2] = [Mode::Output, Mode::Input];

/// One thing for each side of a boundary, indexed by the mode that the side has there.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Sides<T> {
    pub(crate) output: T,
    pub(crate) input: T,
}

impl<T> Sides<T> {
    pub(crate) fn from_fn(mut of: impl FnMut(Mode) -> T) -> Self {
        Self { output: of(Mode::Output), input: of(Mode::Input) }
    }
}

impl<T> std::ops::Index<Mode> for Sides<T> {
    type Output = T;

    fn index(&self, mode: Mode) -> &T {
        if mode == Mode::Input {
            &self.input
        } else {
            &self.output
        }
    }
}

impl<T> std::ops::IndexMut<Mode> for Sides<T> {
    fn index_mut(&mut self, mode: Mode) -> &mut T {
        if mode == Mode::Input {
            &mut self.input
        } else {
            &mut self.output
        }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Pair<'a> {
    pub(crate) producer: &'a LinkStage<'a>,
    pub(crate) consumer: &'a LinkStage<'a>,
}

impl<'a> Pair<'a> {
    /// The stage that has the boundary as its inputs or outputs.
    pub(super) fn stage(self, mode: Mode) -> &'a LinkStage<'a> {
        Sides { output: self.producer, input: self.consumer }[mode]
    }

    pub(crate) fn shader(self, mode: Mode) -> &'a Shader {
        self.stage(mode).shader()
    }

    pub(crate) fn interface(self, mode: Mode) -> &'a Interface {
        self.stage(mode).interface(mode)
    }

    pub(crate) fn accesses(self, mode: Mode) -> &'a Accesses {
        self.stage(mode).accesses(mode)
    }

    pub(crate) fn is_rasterized(self) -> bool {
        self.consumer.shader().stage == Stage::Fragment
    }

    /// Whether the producer may get a store to part of a vector. Some drivers lose one in a mesh shader.
    pub(crate) fn allows_partial_stores(self) -> bool {
        self.producer.shader().stage != Stage::Mesh
    }

    /// Whether both shaders run, and both may change.
    pub(crate) fn are_both_linked(self) -> bool {
        !(self.producer.is_kept || self.consumer.is_kept || self.consumer.never_runs)
    }

    /// Whether either shader has one of `flags`.
    pub(crate) fn either_has(self, flags: ShaderFlags) -> bool {
        SIDES.iter().any(|&mode| self.shader(mode).info.flags.intersects(flags))
    }
}
