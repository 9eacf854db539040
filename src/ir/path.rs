//! From a pointer back to its variable, and what instructions do with pointers.

use crate::ir::{Effects, Op, Shader, TypeId, Value, VarId};

/// Whether the instruction only leads from one address to another.
#[inline]
pub(crate) fn is_step(shader: &Shader, value: Value) -> bool {
    let op = shader[value].op;
    op == Op::Access || (op == Op::Copy && shader.types.pointee(shader[value].ty).is_some())
}

/// The value that `pointer` is derived from by indexing and copying.
#[inline]
pub(crate) fn base(shader: &Shader, mut pointer: Value) -> Value {
    while is_step(shader, pointer) {
        pointer = shader.args(pointer)[0];
    }
    pointer
}

/// The variable that `pointer` points into, unless it comes from a parameter or a computation.
#[inline(always)]
pub(crate) fn root_variable(shader: &Shader, pointer: Value) -> Option<VarId> {
    let base = base(shader, pointer);
    (shader[base].op == Op::Var).then(|| shader.named(base, 0))
}

/// As [`root_variable`], leaving in `indices` the way from the variable to the part pointed at.
pub(crate) fn trace(shader: &Shader, mut pointer: Value, indices: &mut Vec<Value>) -> Option<VarId> {
    indices.clear();
    while is_step(shader, pointer) {
        let args = shader.args(pointer);
        indices.extend(args[1..].iter().rev());
        pointer = args[0];
    }
    indices.reverse();
    root_variable(shader, pointer)
}

/// The type of the part of `whole` that the indices of an access lead to.
pub(crate) fn part_type(shader: &Shader, whole: TypeId, indices: &[Value]) -> Option<TypeId> {
    indices.iter().try_fold(whole, |ty, &index| shader.types.child(ty, shader.constant_bits(index).unwrap_or(0) as u32))
}

/// What an instruction does through a pointer.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Action {
    Read,
    Write,
    /// A foreign instruction may write, and may read too.
    Update,
    /// The address is passed on, stored or chosen from, so anything may happen later.
    Escape,
}

/// A pointer among the operands of an instruction.
#[derive(Clone, Copy)]
pub(crate) struct PointerUse {
    pub(crate) user: Value,
    pub(crate) position: usize,
    pub(crate) pointer: Value,
}

impl PointerUse {
    /// Those of one instruction, unless it only leads to another address or is debug information.
    pub(crate) fn all_by(shader: &Shader, user: Value) -> impl Iterator<Item = Self> + '_ {
        let is_use = !matches!(shader[user].op, Op::Access | Op::Copy) && !shader.is_annotation(user);
        let args = if is_use { shader.args(user) } else { &[] };
        let pointers = args.iter().enumerate().filter(|(_, &arg)| shader.types.pointee(shader[arg].ty).is_some());
        pointers.map(move |(position, &pointer)| Self { user, position, pointer })
    }

    pub(crate) fn action(self, shader: &Shader) -> Action {
        let user = &shader[self.user];
        match user.op {
            Op::Store | Op::CopyMemory if self.position == 0 => Action::Write,
            op if matches!(op, Op::Load | Op::CopyMemory) || op.is_interpolate_at() => Action::Read,
            Op::Foreign if shader.types.pointee(user.ty).is_none() => {
                match shader.effects(self.user) & (Effects::KNOWN | Effects::WRITES_MEMORY) {
                    Effects::KNOWN => Action::Read,
                    _ => Action::Update,
                }
            }
            _ => Action::Escape,
        }
    }

    /// The components that a store writes, unless it writes them all.
    pub(crate) fn write_mask(self, shader: &Shader) -> Option<u64> {
        shader.literals(self.user).first().copied().filter(|_| shader[self.user].op == Op::Store)
    }
}
