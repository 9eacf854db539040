//! Passes that lower one stage's variables and I/O for a back end.
//!
//! [`lower_io`] turns `load (access @colors, %i)`, of an input array at location 2, into
//! `load_input %i [location=2 slots=4]`. Like the other passes it asks `usage` which variables it can
//! rewrite, has `access` reduce their loads and stores to scalars and vectors, and then replaces those.
//!
//! Each returns whether it changed the shader, and leaves it as it was on an error.

mod access;
mod blocks;
mod io;
mod io_emit;
mod mediump;
pub(crate) mod numbering;
mod offset;
mod registers;
mod scalar;
mod scalar_early;
mod scalar_layout;
mod select;
mod shadow;
pub(crate) mod usage;

pub use io::{lower_io, IoFlags, IoOptions, TypeSize};
pub use mediump::{lower_mediump_io, MediumpFlags, MediumpOptions};
pub use registers::{lower_variables_scalar, ScalarFlags};
pub use scalar::{lower_io_to_scalar, lower_io_to_scalar_if};
pub use scalar_early::{lower_io_to_scalar_early, SplitFlags};

pub(crate) use blocks::split_blocks;
pub(crate) use mediump::agreed_varyings;

use crate::error::bail;
use crate::ir::slots::{ByScalar, Lowered};
use crate::ir::{Handle, Mode, Op, Shader, VarId};
use crate::opt::tidy::Baseline;
use crate::{limits, Result};

named_flags! {
    /// The kinds of variable that a pass works on.
    pub struct Modes {
        INPUTS = 0, "in";
        OUTPUTS = 1, "out";
        /// Default-block uniforms, which only [`lower_io`] takes.
        UNIFORMS = 2, "uniform";
    }
}

impl Modes {
    /// Inputs and outputs.
    pub const IO: Self = Self::INPUTS.union(Self::OUTPUTS);

    pub(crate) fn of(mode: Mode) -> Self {
        match mode {
            Mode::Input => Self::INPUTS,
            Mode::Output => Self::OUTPUTS,
            Mode::Uniform => Self::UNIFORMS,
            _ => Self::EMPTY,
        }
    }

    pub(crate) fn has(self, mode: Mode) -> bool {
        self.intersects(Self::of(mode))
    }

    fn without(mut self, other: Self) -> Self {
        self.set(other, false);
        self
    }

    /// Those that the code accesses by slot. Their driver locations are in use, so no other layout can
    /// replace them.
    fn by_slot(shader: &Shader) -> Self {
        let mode_of = |op| Lowered::mode_of(op).or((op == Op::LoadUniform).then_some(Mode::Uniform));
        shader.code().filter_map(|(_, inst)| mode_of(inst.op)).map(Self::of).fold(Self::EMPTY, Self::union)
    }

    /// Likewise, those that it accesses by scalar offset.
    pub(crate) fn by_scalar(shader: &Shader) -> Self {
        let accesses = shader.values().filter_map(|inst| ByScalar::of(shader, inst));
        accesses.map(|access| Self::of(access.mode)).fold(Self::EMPTY, Self::union)
    }

    /// The loads and stores by slot of these modes.
    fn accesses(self, shader: &Shader) -> impl Iterator<Item = Lowered> + '_ {
        shader.values().filter_map(|inst| Lowered::of(shader, inst)).filter(move |access| self.has(access.mode))
    }

    fn iter(self) -> impl Iterator<Item = Mode> {
        [Mode::Input, Mode::Output, Mode::Uniform].into_iter().filter(move |&mode| self.has(mode))
    }

    fn check_only_io(self, pass: &str) -> Result<()> {
        if self.contains(Self::UNIFORMS) {
            bail!(Precondition, "{pass} takes inputs and outputs, not uniforms");
        }
        Ok(())
    }
}

/// Runs `pass` on a copy, which replaces the shader only if the pass succeeds and changes it.
pub(crate) fn transact(shader: &mut Shader, pass: impl FnOnce(&mut Shader) -> Result<bool>) -> Result<bool> {
    let mut copy = shader.clone();
    let outcome = pass(&mut copy).and_then(|changed| check_room(&copy, 0).map(|()| changed));
    if !outcome.map_err(|error| error.within(format_args!("{} shader", shader.stage)))? {
        return Ok(false);
    }
    Baseline::of(shader).tidy(&mut copy);
    copy.refresh_masks();
    *shader = copy;
    Ok(true)
}

/// Fails if `more` instructions would take the shader past the limit.
fn check_room(shader: &Shader, more: usize) -> Result<()> {
    let count = shader.value_bound().saturating_add(more);
    limits::check("the number of instructions after lowering", count, limits::INSTRUCTIONS)
}

/// A variable as a message names it.
pub(crate) fn describe(shader: &Shader, id: VarId) -> String {
    let kind = match shader[id].mode {
        Mode::Input => "input",
        Mode::Output => "output",
        Mode::Uniform => "uniform",
        _ => "variable",
    };
    match shader[id].name.as_str() {
        "" => format!("{kind} {}", id.index()),
        name => format!("{kind} {name:?}"),
    }
}
