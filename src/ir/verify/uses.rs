//! Every operand is available where it is used.

use super::flow::{Flow, Positions};
use super::{Culprit, Verdict};
use crate::analysis::path::is_step;
use crate::error::bail;
use crate::ir::{BlockId, Effects, FunctionId, Op, Shader, Table, Value};
use crate::{limits, Result};

/// Where a value may be used. Passes leave floating values behind, which is harmless until one is used.
#[derive(Clone, Copy, PartialEq)]
enum Scope {
    Anywhere,
    /// It rests on the address of a local.
    Function(FunctionId),
    /// It rests on something that was removed, or on locals of two functions.
    Nowhere,
}

impl Scope {
    fn meet(self, other: Self) -> Self {
        match (self, other) {
            (Self::Anywhere, scope) | (scope, Self::Anywhere) => scope,
            _ if self == other => self,
            _ => Self::Nowhere,
        }
    }

    #[inline]
    fn check(self, user: Option<FunctionId>) -> Result<()> {
        match self {
            Self::Function(owner) if user != Some(owner) => bail!(InvalidShader, "it uses another function's local"),
            Self::Nowhere => bail!(InvalidShader, "it uses an instruction or variable that was removed"),
            _ => Ok(()),
        }
    }
}

struct Uses<'a> {
    shader: &'a Shader,
    positions: &'a Positions,
    flow: &'a Flow,
    scopes: Table<Value, Scope>,
}

pub(super) fn check(shader: &Shader, positions: &Positions, flow: &Flow) -> Verdict {
    let mut uses = Uses { shader, positions, flow, scopes: Table::filled(shader.value_bound(), Scope::Anywhere) };
    for (value, _) in shader.insts.iter().filter(|(_, inst)| inst.block.is_none()) {
        uses.scopes[value] = Culprit::Value(value).blame(uses.floating_scope(value))?;
    }
    for (value, inst) in shader.insts.iter() {
        if let Some(block) = inst.block {
            Culprit::Value(value).blame(uses.check_placed(value, block))?;
        }
    }
    for (id, variable) in shader.variables() {
        if let Some(value) = variable.initializer {
            Culprit::Variable(id).blame(uses.scopes[value].check(variable.function))?;
        }
    }
    Ok(())
}

pub(super) fn check_addresses(shader: &Shader) -> Verdict {
    let mut addresses = shader.values().filter(|&value| is_step(shader, value));
    addresses.try_for_each(|address| Culprit::Value(address).blame(check_steps(shader, address)))
}

/// Passes walk back from every use of an address, which stays linear only if the way is short.
fn check_steps(shader: &Shader, address: Value) -> Result<()> {
    let earlier = |&at: &Value| Some(shader.args(at)[0]).filter(|&base| is_step(shader, base));
    let steps = std::iter::successors(Some(address), earlier).take(limits::ADDRESS_STEPS + 1).count();
    limits::check("the number of steps to an address", steps, limits::ADDRESS_STEPS)
}

impl Uses<'_> {
    fn address_scope(&self, address: Value) -> Scope {
        match self.shader.named(address, 0) {
            id if self.shader.is_declared(id) => self.shader[id].function.map_or(Scope::Anywhere, Scope::Function),
            _ => Scope::Nowhere,
        }
    }

    fn floating_scope(&self, value: Value) -> Result<Scope> {
        let shader = self.shader;
        let is_pure = match shader[value].op {
            Op::Removed => return Ok(Scope::Nowhere),
            Op::Var => return Ok(self.address_scope(value)),
            Op::Foreign => !shader.effects(value).must_keep(),
            Op::Param | Op::Phi | Op::Call => false,
            op => op <= Op::Access,
        };
        ensure!(is_pure, "it must be in a block");
        shader.args(value).iter().try_fold(Scope::Anywhere, |scope, &arg| {
            ensure!(arg < value && shader[arg].block.is_none(), "it floats, so its operands must float before it");
            Ok(scope.meet(self.scopes[arg]))
        })
    }

    #[inline]
    fn check_placed(&self, value: Value, block: BlockId) -> Result<()> {
        let shader = self.shader;
        let (op, function) = (shader[value].op, shader[block].function);
        if op == Op::Var {
            return self.address_scope(value).check(Some(function));
        }
        for (index, &arg) in shader.args(value).iter().enumerate() {
            let Some(home) = shader[arg].block else {
                self.scopes[arg].check(Some(function))?;
                continue;
            };
            // Debug information may go at any time. An unknown instruction's operands are only guessed.
            let may_name_it = || {
                op == Op::Foreign && (shader.is_annotation(value) || !shader.effects(value).contains(Effects::KNOWN))
            };
            ensure!(!shader.is_annotation(arg) || may_name_it(), "operand {index} is debug information");
            let is_earlier = self.positions[arg] < self.positions[value];
            let is_available = if op != Op::Phi && home == block {
                is_earlier
            } else if shader[home].function != function {
                false
            } else if op == Op::Phi {
                let from = shader.named(value, index);
                !self.flow.reaches(from) || self.flow.dominates(home, from)
            } else if self.flow.reaches(block) {
                self.flow.dominates(home, block)
            } else {
                // Dominance means nothing here, but a cycle would hang a walk along operands.
                is_earlier || self.flow.reaches(home)
            };
            ensure!(is_available, "operand {index} is not defined on every path to it");
        }
        Ok(())
    }
}
