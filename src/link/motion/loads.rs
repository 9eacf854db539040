//! Declaring and loading one stage's uniforms in another.

use super::emit::for_each_term;
use super::routes::{route, Route};
use crate::analysis::terms::{Head, TermId, Terms};
use crate::hash::FastMap;
use crate::ir::{Builder, Member, Op, Origin, Shader, Struct, Type, TypeId, Types, Value, VarFlags, VarId, Variable};
use crate::link::reads::address_of_vector;

/// Loads the scalars of another stage's uniforms at one place.
#[derive(Clone)]
pub(super) struct Loads {
    /// The variable and scalar here, for each one there.
    places: FastMap<(VarId, u32), (VarId, u32)>,
    /// The vectors loaded so far, by variable and first scalar.
    loaded: FastMap<(VarId, u32), Value>,
}

impl Loads {
    /// Gives `to` what it lacks of the uniforms under `roots`, which [`Sight`] has allowed.
    pub(super) fn declare(from: &Shader, to: &mut Shader, terms: &Terms, roots: impl Iterator<Item = TermId>) -> Self {
        let mut scalars = Vec::new();
        for_each_term(terms, roots, |term| {
            if let Head::Uniform(variable, index) = terms[term].head {
                scalars.push((variable, index));
            }
        });
        scalars.sort_unstable();
        for &(id, index) in &scalars {
            match route(from, id, index, to) {
                Some(Route::AddMember(own, member)) => declare_member(from, id, member, to, own),
                Some(Route::CopyVariable) => {
                    let mut copy =
                        Variable { ty: import_type(&from.types, from[id].ty, &mut to.types), ..from[id].clone() };
                    copy.io.flags |= VarFlags::COPIED;
                    to.add_variable(copy);
                }
                _ => {}
            }
        }
        let place = |(id, index)| match route(from, id, index, to)? {
            Route::Declared(own, own_index) => Some(((id, index), (own, own_index))),
            _ => None,
        };
        Self { places: scalars.into_iter().filter_map(place).collect(), loaded: FastMap::default() }
    }

    /// The value of a term, if it is a uniform.
    pub(super) fn load(&mut self, b: &mut Builder, terms: &Terms, term: TermId) -> Option<Value> {
        let Head::Uniform(variable, index) = terms[term].head else { return None };
        let &(id, index) = self.places.get(&(variable, index))?;
        let (whole, ty) = (b.address(id), b.shader[id].ty);
        let (pointer, element) = address_of_vector(b, whole, None, ty, index);
        let vector = *self.loaded.entry((id, index - element)).or_insert_with(|| b.load(pointer));
        Some(b.extract(vector, element))
    }
}

/// Replaces the block `own` by one with a member more, or declares a block of that member alone.
fn declare_member(from: &Shader, id: VarId, member: u32, to: &mut Shader, own: Option<VarId>) {
    let Some(source) = from.types.as_struct(from[id].ty) else { return };
    let empty = || Struct { members: Vec::new(), ..source.clone() };
    let mut block = own.and_then(|own| to.types.as_struct(to[own].ty)).cloned().unwrap_or_else(empty);
    let member = &source.members[member as usize];
    block.members.push(Member { ty: import_type(&from.types, member.ty, &mut to.types), ..member.clone() });
    block.origin = Origin::NEW;
    let ty = to.types.intern(Type::Struct(Box::new(block)));
    let model = own.map_or(&from[id], |own| &to[own]).clone();
    let mut variable = Variable { ty, origin: Origin::NEW, ..model };
    variable.io.flags.set(VarFlags::COPIED, false);
    let new = to.add_variable(variable);
    let Some(own) = own else { return };
    let address = Builder::at_start(to, to.entry_block()).address(new);
    let names_old = |to: &Shader, value: Value| to[value].op == Op::Var && to.named::<VarId>(value, 0) == own;
    for inst in to.values() {
        if to[inst].op == Op::Access && names_old(to, to.args(inst)[0]) {
            to.args_mut(inst)[0] = address;
        }
    }
    for inst in to.values() {
        if to.is_annotation(inst) && to.args(inst).iter().any(|&arg| names_old(to, arg)) {
            to.remove(inst);
        }
    }
    to.values().for_each(|inst| {
        if names_old(to, inst) {
            to.remove(inst)
        }
    });
    to.remove_variable(own);
}

fn import_type(from: &Types, ty: TypeId, to: &mut Types) -> TypeId {
    let mut copy = from[ty].clone();
    match &mut copy {
        Type::Vector { element: child, .. } | Type::Matrix { column: child, .. } => {
            *child = import_type(from, *child, to)
        }
        Type::Array { element, origin, .. } => (*element, *origin) = (import_type(from, *element, to), Origin::NEW),
        Type::Struct(fields) => {
            fields.origin = Origin::NEW;
            fields.members.iter_mut().for_each(|member| member.ty = import_type(from, member.ty, to));
        }
        _ => {}
    }
    to.intern(copy)
}
