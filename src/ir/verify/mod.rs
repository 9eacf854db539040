//! The verifier: the one gate between untrusted input and the passes.
//!
//! Handles and limits come first, so that later checks can index freely. One walk then checks the
//! instructions, so a check that looks at any other must expect it to be malformed.
//!
//! For `%c = fadd %a, %b` it checks that the three types agree, and that `%a` and `%b` dominate `%c`.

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

use super::{BlockId, FunctionId, Handle, Op, Shader, TypeId, Value, VarId, View};
use crate::{limits, Error, Result};
use signature::Signature;
use types::Shapes;
use uses::Uses;
pub(crate) use variables::check_reach;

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
    /// Checks that the shader is well formed and within the [`limits`], as every pass does first.
    pub fn verify(&self) -> Result<()> {
        check(self).map_err(|fault| fault.describe(self))
    }

    /// Every public pass begins with this, since a Rust caller may have built or edited the shader.
    pub(crate) fn verify_unless_sealed(&self) -> Result<()> {
        if self.is_sealed {
            Ok(())
        } else {
            self.verify()
        }
    }

    /// As [`Self::verify`], for a reader that vouches for what follows from building in order: every
    /// handle exists, only pure operations on floating values float, each block ends in its only
    /// terminator, and each operand of anything but a phi was made before its user. It also
    /// says whether there is any phi.
    #[cfg(feature = "spirv")]
    pub(crate) fn verify_built_in_order(&self, has_phis: bool) -> Result<()> {
        let first = self.blocks.handles().next().and_then(|block| self[block].first);
        let has_parameters = first.is_some_and(|first| self[first].op == Op::Param);
        let is_straight = self.blocks.len() <= 1 && !has_parameters && !has_phis;
        let verdict = check_declarations(self).and_then(|shapes| {
            if is_straight {
                check_straight_line(self, &shapes)
            } else {
                check_code(self, &shapes)
            }
        });
        verdict.map_err(|fault| fault.describe(self))?;
        debug_assert_eq!(self.verify(), Ok(()));
        Ok(())
    }
}

pub(super) fn check(shader: &Shader) -> Verdict {
    check_handles(shader)?;
    check_code(shader, &check_declarations(shader)?)
}

/// Checks all but the instructions, whose handles exist.
fn check_declarations(shader: &Shader) -> Verdict<Shapes<'_>> {
    Culprit::Shader.blame(check_sizes(shader).and_then(|()| types::check(&shader.types)))?;
    flow::check_functions(shader)?;
    let shapes = Shapes::new(&shader.types);
    variables::check(shader, &shapes)?;
    Ok(shapes)
}

fn check_code(shader: &Shader, shapes: &Shapes) -> Verdict {
    let mut uses = Uses::new(shader);
    let mut placed = shader.value_bound();
    for (value, inst) in shader.picked(|inst| inst.block.is_none()) {
        let view = shader.view(value, inst);
        Culprit::Value(value).blame(check_floating(shader, shapes, &mut uses, view))?;
        placed -= 1;
    }
    let mut joins = Vec::new();
    for (id, function) in shader.functions.iter() {
        for (number, &block) in function.blocks.iter().enumerate() {
            check_block(shader, shapes, &mut uses, block)?;
            Culprit::Function(id).blame(flow::check_end(shader, block, number))?;
            joins.extend(shader[block].first.filter(|&first| shader[first].op == Op::Phi).map(|_| block));
        }
    }
    Culprit::Shader.blame(uses.check_count(placed))?;
    uses.finish(&flow::Flow::new(shader, &joins)?)?;
    uses::check_addresses(shader, uses.steps)?;
    calls::check(shader)
}

fn check_floating(shader: &Shader, shapes: &Shapes, uses: &mut Uses, inst: View) -> Result<()> {
    Signature::new(shader, shapes, inst).check()?;
    uses.add_floating(&inst)
}

#[inline(never)]
fn check_block(shader: &Shader, shapes: &Shapes, uses: &mut Uses, block: BlockId) -> Verdict {
    uses.enter_block();
    let mut previous = None;
    for (value, inst) in shader.code_of(block) {
        let (culprit, inst) = (Culprit::Value(value), shader.view(value, inst));
        culprit.blame(flow::check_place(shader, &inst, block, previous, uses.is_new(value)))?;
        culprit.blame(Signature::new(shader, shapes, inst).check())?;
        uses.add_placed(&inst);
        previous = Some(inst.op);
    }
    Ok(())
}

#[cfg(feature = "spirv")]
fn check_straight_line(shader: &Shader, shapes: &Shapes) -> Verdict {
    let mut steps = 0;
    shader.code().try_for_each(|(value, inst)| {
        steps += usize::from(uses::may_be_step(inst.op));
        Culprit::Value(value).blame(Signature::new(shader, shapes, shader.view(value, inst)).check())
    })?;
    uses::check_addresses(shader, steps)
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

fn check_handles(shader: &Shader) -> Verdict {
    // Only a fault, or what is left of a removed instruction, needs a closer look.
    let (values, types) = (Value::from_index(shader.value_bound()), TypeId::from_index(shader.types.count()));
    let all_exist = shader.arg_pool.iter().fold(true, |all, &arg| all & (arg < values))
        && shader.insts.items().iter().all(|inst| inst.ty < types);
    let mut suspects = shader.values().take_while(|_| !all_exist);
    suspects.try_for_each(|value| Culprit::Value(value).blame(check_handles_of(shader, value)))
}

fn check_handles_of(shader: &Shader, value: Value) -> Result<()> {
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
