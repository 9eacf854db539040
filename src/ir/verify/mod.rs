//! The verifier: the one gate between untrusted input and the passes.
//!
//! Handles and limits come first, so that later checks can index freely and walk bounded data.

/// Fails with a formatted message, as an invalid shader, unless the condition holds.
macro_rules! ensure {
    ($condition:expr, $($message:tt)*) => {
        if !$condition {
            $crate::error::bail!(InvalidShader, $($message)*);
        }
    };
}

mod arithmetic;
mod calls;
mod flow;
mod memory;
mod signature;
mod types;
mod uses;
mod variables;

use super::{FunctionId, Handle, Shader, TypeId, Value, VarId};
use crate::{limits, Error, Result};

/// The item that an error is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Culprit {
    Shader,
    Variable(VarId),
    Function(FunctionId),
    Value(Value),
}

/// An error, not yet saying where it is.
pub(super) struct Fault {
    pub(super) culprit: Culprit,
    error: Error,
}

type Verdict<T = ()> = std::result::Result<T, Fault>;

impl Culprit {
    #[inline]
    fn blame<T>(self, result: Result<T>) -> Verdict<T> {
        result.map_err(|error| Fault { culprit: self, error })
    }
}

impl Fault {
    /// The error, naming the stage and the item.
    pub(super) fn describe(self, shader: &Shader) -> Error {
        let item = |kind: &str, name: &str, index: usize| match name {
            "" => format!("{kind} {index}"),
            _ => format!("{kind} {name:?}"),
        };
        let function = |id: FunctionId| item("function", &shader[id].name, id.index());
        let error = match self.culprit {
            Culprit::Shader => self.error,
            Culprit::Variable(id) => self.error.within(item("variable", &shader[id].name, id.index())),
            Culprit::Function(id) => self.error.within(function(id)),
            Culprit::Value(value) => {
                let error = self.error.within(format_args!("instruction {} ({})", value.index(), shader[value].op));
                let owner = shader[value].block.and_then(|block| shader.blocks.get(block)).map(|block| block.function);
                match owner.filter(|&id| shader.functions.get(id).is_some()) {
                    Some(id) => error.within(function(id)),
                    None => error,
                }
            }
        };
        error.within(format_args!("{} shader", shader.stage))
    }
}

impl Shader {
    /// Checks that the shader is well formed and within the [`limits`], as every pass expects.
    pub fn verify(&self) -> Result<()> {
        check(self).map_err(|fault| fault.describe(self))
    }

    /// As [`Self::verify`], for a reader that vouches for what follows from building in order: every
    /// handle exists, only pure operations on floating values float, each block ends in its only
    /// terminator, and each operand of anything but a phi was made before its user.
    #[cfg(feature = "spirv")]
    pub(crate) fn verify_built_in_order(&self) -> Result<()> {
        let opens_block = |(_, inst): (_, &super::Inst)| matches!(inst.op, super::Op::Phi | super::Op::Param);
        if self.blocks.len() > 1 || self.insts.iter().any(opens_block) {
            return self.verify();
        }
        check_straight_line(self).map_err(|fault| fault.describe(self))?;
        debug_assert_eq!(self.verify(), Ok(()));
        Ok(())
    }
}

pub(super) fn check(shader: &Shader) -> Verdict {
    Culprit::Shader.blame(check_sizes(shader).and_then(|()| types::check(&shader.types)))?;
    for value in shader.values() {
        Culprit::Value(value).blame(check_handles(shader, value))?;
    }
    let positions = flow::check_layout(shader)?;
    check_items(shader)?;
    uses::check(shader, &positions, &flow::Flow::new(shader)?)?;
    uses::check_addresses(shader)?;
    calls::check(shader)
}

#[cfg(feature = "spirv")]
fn check_straight_line(shader: &Shader) -> Verdict {
    Culprit::Shader.blame(check_sizes(shader).and_then(|()| types::check(&shader.types)))?;
    Culprit::Function(shader.entry).blame(flow::check_function(shader, shader.entry))?;
    check_items(shader)?;
    uses::check_addresses(shader)
}

/// Checks each variable and instruction on its own.
fn check_items(shader: &Shader) -> Verdict {
    let shapes = types::Shapes::new(&shader.types);
    variables::check(shader, &shapes)?;
    for value in shader.values() {
        Culprit::Value(value).blame(signature::Signature::new(shader, &shapes, value).check())?;
    }
    Ok(())
}

fn check_sizes(shader: &Shader) -> Result<()> {
    limits::check("the number of instructions", shader.value_bound(), limits::INSTRUCTIONS)?;
    limits::check("the number of blocks", shader.blocks.len(), limits::BLOCKS)?;
    let variables = shader.variable_bound() + shader.registers.len();
    limits::check("the number of variables and registers", variables, limits::VARIABLES)?;
    limits::check("the number of output vertices", shader.info.vertices_out as usize, limits::VERTICES)?;
    limits::check("the number of clip distances", shader.info.clip_distances as usize, limits::DISTANCES)?;
    limits::check("the number of cull distances", shader.info.cull_distances as usize, limits::DISTANCES)?;
    ensure!(shader.functions.get(shader.entry).is_some(), "it has no entry point");
    Ok(())
}

#[inline]
fn check_handles(shader: &Shader, value: Value) -> Result<()> {
    check_type_handle(shader, shader[value].ty)?;
    for arg in shader.args(value) {
        ensure!(arg.index() < shader.value_bound(), "its operand, instruction {}, does not exist", arg.index());
    }
    Ok(())
}

#[inline]
fn check_type_handle(shader: &Shader, ty: TypeId) -> Result<()> {
    ensure!(ty.index() < shader.types.count(), "type {} does not exist", ty.index());
    Ok(())
}
