//! The things that carry an interface's qualifiers: variables, block members and lowered accesses.

use crate::ir::slots::{leaves, Leaf, Lowered, Part};
use crate::ir::{Mode, Qualifiers, Shader, Type, TypeId, Types, Value, VarId};

#[derive(Clone, Copy)]
pub(super) enum Declaration {
    Variable(VarId),
    /// A member of the block that the variable is, or is an array of.
    Member(VarId, usize),
    Lowered(Value),
}

impl Declaration {
    /// Those of the inputs or outputs, each with the qualifiers that apply to it.
    pub(super) fn all(shader: &Shader, mode: Mode) -> Vec<(Self, Qualifiers)> {
        let types = &shader.types;
        let mut all = Vec::new();
        for (id, variable) in shader.variables_of(mode) {
            if types.block_under_arrays(variable.ty).is_some() {
                let members = Part { ty: types.without_arrays(variable.ty), io: variable.io, slot: 0 }.members(types);
                all.extend(members.enumerate().map(|(index, member)| (Self::Member(id, index), member.io)));
            } else {
                all.push((Self::Variable(id), variable.io));
            }
        }
        all.extend(Lowered::all(shader, mode).map(|access| (Self::Lowered(access.inst), access.io)));
        all
    }

    /// Variables and lowered accesses, with no regard to members.
    pub(super) fn outermost(shader: &Shader, mode: Mode) -> Vec<Self> {
        let variables = shader.variables_of(mode).map(|(id, _)| Self::Variable(id));
        variables.chain(Lowered::instructions(shader, mode).map(Self::Lowered)).collect()
    }

    /// All that the variable or access can reach.
    pub(super) fn leaves(self, shader: &Shader) -> Vec<Leaf> {
        match self {
            Self::Variable(id) | Self::Member(id, _) => leaves(shader, &shader[id]),
            Self::Lowered(inst) => Lowered::of(shader, inst).map_or(Vec::new(), |access| {
                let last = shader.io(inst).slots.saturating_sub(access.leaf(0).slots());
                (0..=last).map(|offset| access.leaf(offset)).collect()
            }),
        }
    }

    /// Changes its own qualifiers. Returns whether they differ.
    pub(super) fn edit(self, shader: &mut Shader, edit: impl Fn(&mut Qualifiers)) -> bool {
        match self {
            Self::Variable(id) => {
                let before = shader[id].io;
                edit(&mut shader[id].io);
                shader[id].io != before
            }
            Self::Member(id, index) => {
                let before = shader[id].ty;
                shader[id].ty = with_member(&mut shader.types, before, index, &edit);
                shader[id].ty != before
            }
            Self::Lowered(value) => {
                let mut io = *shader.io(value);
                edit(&mut io.qualifiers);
                let changed = io != *shader.io(value);
                if changed {
                    shader.set_io(value, io);
                }
                changed
            }
        }
    }
}

/// A type of the same shape in which one member of the innermost struct has other qualifiers.
fn with_member(types: &mut Types, ty: TypeId, index: usize, edit: &dyn Fn(&mut Qualifiers)) -> TypeId {
    let mut edited = types[ty].clone();
    match &mut edited {
        Type::Array { element, .. } => *element = with_member(types, *element, index, edit),
        Type::Struct(fields) => edit(&mut fields.members[index].io),
        _ => {}
    }
    types.intern(edited)
}
