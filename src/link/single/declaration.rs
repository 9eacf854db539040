//! The things that carry an interface's qualifiers: variables, block members and lowered accesses.

use crate::ir::slots::Part;
use crate::ir::slots::{for_each_leaf, Leaf};
use crate::ir::{Io, Location, Mode, Op, Qualifiers, Scalar, Shader, Type, TypeId, Types, Value, VarId};

#[derive(Clone, Copy)]
pub(super) enum Declaration {
    Variable(VarId),
    /// A member of the block that the variable is, or is an array of.
    Member(VarId, usize),
    Lowered(Value),
}

/// The slot and component of each 32 bits from where `io` starts.
fn run(io: Qualifiers, count: u32) -> impl Iterator<Item = (Location, u8)> {
    (0..count).map(move |index| Leaf { io, scalar: Scalar::U32, count }.place(index))
}

/// The lowered loads and stores of inputs or of outputs.
pub(super) fn lowered_accesses(shader: &Shader, mode: Mode) -> impl Iterator<Item = Value> + '_ {
    shader.placed().filter(move |&value| match shader[value].op {
        Op::LoadInput | Op::LoadInterpolated => mode == Mode::Input,
        Op::LoadOutput | Op::StoreOutput => mode == Mode::Output,
        _ => false,
    })
}

impl Declaration {
    /// Those of the inputs or outputs, each with the qualifiers that apply to it.
    pub(super) fn all(shader: &Shader, mode: Mode) -> Vec<(Self, Qualifiers)> {
        let types = &shader.types;
        let mut all = Vec::new();
        for (id, variable) in shader.variables_of(mode) {
            let part = Part { ty: types.without_arrays(variable.ty), io: variable.io };
            match types.as_struct(part.ty) {
                Some(fields) if fields.is_block => {
                    all.extend(
                        part.members(types).enumerate().map(|(index, member)| (Self::Member(id, index), member.io)),
                    );
                }
                _ => all.push((Self::Variable(id), variable.io)),
            }
        }
        all.extend(lowered_accesses(shader, mode).map(|value| (Self::Lowered(value), shader.io(value).qualifiers)));
        all
    }

    /// Variables and lowered accesses, with no regard to members.
    pub(super) fn outermost(shader: &Shader, mode: Mode) -> Vec<Self> {
        let variables = shader.variables_of(mode).map(|(id, _)| Self::Variable(id));
        variables.chain(lowered_accesses(shader, mode).map(Self::Lowered)).collect()
    }

    /// Visits each component that the variable or access can reach, with the qualifiers there.
    pub(super) fn for_each_component(self, shader: &Shader, visit: &mut dyn FnMut(&Qualifiers, (Location, u8))) {
        match self {
            Self::Variable(id) | Self::Member(id, _) => {
                for_each_leaf(&shader.types, shader.stage, &shader[id], &mut |leaf| {
                    run(leaf.io, leaf.count * leaf.scalar.components()).for_each(|place| visit(&leaf.io, place));
                })
            }
            Self::Lowered(value) => {
                let Io { slots, qualifiers, .. } = *shader.io(value);
                let data = if shader[value].op == Op::StoreOutput { shader.args(value)[0] } else { value };
                let count =
                    shader.types.as_vector(shader[data].ty).map_or(1, |(scalar, count)| scalar.components() * count);
                let spanned = (u32::from(qualifiers.component) + count).div_ceil(4);
                for offset in 0..=slots.saturating_sub(spanned) {
                    let at = Qualifiers { location: qualifiers.location.offset(offset), ..qualifiers };
                    run(at, count).for_each(|place| visit(&qualifiers, place));
                }
            }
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
