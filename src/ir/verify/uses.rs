//! Every operand is available where it is used.
//!
//! Most operands come from earlier in their user's block, and are accepted on sight. Only the other users wait for
//! the dominator tree.

use super::flow::Flow;
use super::{Culprit, Verdict};
use crate::error::bail;
use crate::ir::path::is_step;
use crate::ir::{Effects, FunctionId, Op, OpKind, Shader, Table, Value, View};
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

/// What is known of a value, as the functions and their blocks are read in order.
#[derive(Clone, Copy)]
struct Definition {
    /// For a placed instruction, its number in that order from 1; else 0.
    position: u32,
    /// A later instruction whose block starts at or before this position can use it with no further check. That is
    /// its own position, which admits the rest of its block, or the maximum if it dominates every block.
    horizon: u32,
}

pub(super) struct Uses<'a> {
    shader: &'a Shader,
    definitions: Table<Value, Definition>,
    /// Of each floating value that cannot be used just anywhere, in order.
    scopes: Vec<(Value, Scope)>,
    /// The instructions in blocks that have been read so far.
    placed: u32,
    /// Those of all instructions that [`may_be_step`].
    pub(super) steps: usize,
    /// The position at which the current block starts.
    block_start: u32,
    /// The maximum while the current block dominates every other; else 0.
    least_horizon: u32,
    /// The instructions that can be judged only once all are read.
    pending: Vec<Value>,
}

impl<'a> Uses<'a> {
    pub(super) fn new(shader: &'a Shader) -> Self {
        let definitions = Table::filled(shader.value_bound(), Definition { position: 0, horizon: 0 });
        Self {
            shader,
            definitions,
            scopes: Vec::new(),
            placed: 0,
            steps: 0,
            block_start: 0,
            least_horizon: 0,
            pending: Vec::new(),
        }
    }

    /// Floating instructions come first, in their order.
    pub(super) fn add_floating(&mut self, inst: &View) -> Result<()> {
        let scope = self.floating_scope(inst)?;
        self.steps += usize::from(may_be_step(inst.op));
        if scope != Scope::Anywhere {
            self.scopes.push((inst.value, scope));
        }
        if scope == Scope::Anywhere || (scope != Scope::Nowhere && self.shader.functions.len() == 1) {
            self.definitions[inst.value].horizon = u32::MAX;
        }
        Ok(())
    }

    pub(super) fn enter_block(&mut self) {
        self.block_start = self.placed + 1;
        // The first block of a sole function comes before every other.
        self.least_horizon = if self.placed == 0 && self.shader.functions.len() == 1 { u32::MAX } else { 0 };
    }

    #[inline]
    pub(super) fn is_new(&self, value: Value) -> bool {
        self.definitions[value].position == 0
    }

    #[inline(always)]
    pub(super) fn add_placed(&mut self, inst: &View) {
        let is_plainly_available = |&arg: &Value| self.definitions[arg].horizon >= self.block_start;
        if matches!(inst.op, Op::Var | Op::Phi) || !inst.args.iter().all(is_plainly_available) {
            self.pending.push(inst.value);
        }
        self.placed += 1;
        self.steps += usize::from(may_be_step(inst.op));
        let horizon = if inst.is_annotation() { 0 } else { self.placed.max(self.least_horizon) };
        self.definitions[inst.value] = Definition { position: self.placed, horizon };
    }

    pub(super) fn check_count(&self, placed: usize) -> Result<()> {
        ensure!(placed == self.placed as usize, "an instruction is missing from its block");
        Ok(())
    }

    pub(super) fn finish(&self, flow: &Flow) -> Verdict {
        self.pending.iter().try_for_each(|&value| Culprit::Value(value).blame(self.check_placed(value, flow)))?;
        for (id, variable) in self.shader.variables() {
            if let Some(value) = variable.initializer {
                Culprit::Variable(id).blame(self.scope(value).check(variable.function))?;
            }
        }
        Ok(())
    }

    fn scope(&self, value: Value) -> Scope {
        self.scopes.binary_search_by_key(&value, |entry| entry.0).map_or(Scope::Anywhere, |at| self.scopes[at].1)
    }

    fn address_scope(&self, address: Value) -> Scope {
        match self.shader.named(address, 0) {
            id if self.shader.is_declared(id) => self.shader[id].function.map_or(Scope::Anywhere, Scope::Function),
            _ => Scope::Nowhere,
        }
    }

    fn floating_scope(&self, inst: &View) -> Result<Scope> {
        let (shader, value) = (self.shader, inst.value);
        let is_pure = match inst.op {
            Op::Removed => return Ok(Scope::Nowhere),
            Op::Var => return Ok(self.address_scope(value)),
            Op::Foreign => !inst.effects().must_keep(),
            op => op == Op::Access || op.kind() == OpKind::Value || op.is_arithmetic(),
        };
        ensure!(is_pure, "it must be in a block");
        inst.args.iter().try_fold(Scope::Anywhere, |scope, &arg| {
            ensure!(arg < value && shader[arg].block.is_none(), "it floats, so its operands must float before it");
            Ok(scope.meet(self.scope(arg)))
        })
    }

    fn check_placed(&self, value: Value, flow: &Flow) -> Result<()> {
        let shader = self.shader;
        let Some(block) = shader[value].block else { return Ok(()) };
        let (op, function) = (shader[value].op, shader[block].function);
        if op == Op::Var {
            return self.address_scope(value).check(Some(function));
        }
        for (index, &arg) in shader.args(value).iter().enumerate() {
            let Some(home) = shader[arg].block else {
                self.scope(arg).check(Some(function))?;
                continue;
            };
            // Debug information may go at any time. An unknown instruction's operands are only guessed.
            let may_name_it = || {
                op == Op::Foreign && (shader.is_annotation(value) || !shader.effects(value).contains(Effects::KNOWN))
            };
            ensure!(!shader.is_annotation(arg) || may_name_it(), "operand {index} is debug information");
            let is_earlier = self.definitions[arg].position < self.definitions[value].position;
            let is_available = if op != Op::Phi && home == block {
                is_earlier
            } else if shader[home].function != function {
                false
            } else if op == Op::Phi {
                let from = shader.named(value, index);
                !flow.reaches(from) || flow.dominates(home, from)
            } else if flow.reaches(block) {
                flow.dominates(home, block)
            } else {
                // Dominance means nothing here, but a cycle would hang a walk along operands.
                is_earlier || flow.reaches(home)
            };
            ensure!(is_available, "operand {index} is not defined on every path to it");
        }
        Ok(())
    }
}

#[inline]
pub(super) fn may_be_step(op: Op) -> bool {
    matches!(op, Op::Access | Op::Copy)
}

/// `steps` counts the instructions that [`may_be_step`].
pub(super) fn check_addresses(shader: &Shader, steps: usize) -> Verdict {
    if steps <= limits::ADDRESS_STEPS {
        return Ok(());
    }
    let mut addresses = shader.values().filter(|&value| is_step(shader, value));
    addresses.try_for_each(|address| Culprit::Value(address).blame(check_steps(shader, address)))
}

/// Passes walk back from every use of an address, which stays linear only if the way is short.
fn check_steps(shader: &Shader, address: Value) -> Result<()> {
    let earlier = |&at: &Value| Some(shader.args(at)[0]).filter(|&base| is_step(shader, base));
    let steps = std::iter::successors(Some(address), earlier).take(limits::ADDRESS_STEPS + 1).count();
    limits::check("the number of steps to an address", steps, limits::ADDRESS_STEPS)
}
