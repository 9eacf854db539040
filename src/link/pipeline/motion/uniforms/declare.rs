//! Giving a stage the declarations that its imports need.

use super::{Import, Place};
use crate::hash::FastMap;
use crate::ir::{Builder, Member, Op, Origin, Shader, Struct, Type, TypeId, Types, Value, VarFlags, VarId, Variable};
use crate::opt::values::address_of_vector;

impl Place {
    /// Loads the vector that starts here.
    pub(crate) fn load(self, b: &mut Builder) -> Value {
        let (whole, ty) = (b.address(self.variable), b.shader[self.variable].ty);
        let (pointer, _) = address_of_vector(b, whole, None, ty, self.scalar);
        b.load(pointer)
    }
}

/// Declares what is missing, and returns where each import then is.
pub(crate) fn declare(from: &Shader, to: &mut Shader, imports: &[Import]) -> Vec<Place> {
    let mut copies = FastMap::default();
    let mut places = Vec::with_capacity(imports.len());
    let mut extensions: Vec<Extension> = Vec::new();
    for (index, &import) in imports.iter().enumerate() {
        places.push(match import {
            Import::Declared(place) => place,
            Import::Variable(source) => {
                let variable =
                    *copies.entry(source.variable).or_insert_with(|| copy_variable(from, source.variable, to));
                Place { variable, ..source }
            }
            Import::Member { source, member, own } => {
                let added = Added { import: index, member };
                match extensions.iter_mut().find(|extension| extension.source == source.variable) {
                    Some(extension) => extension.added.push(added),
                    None => extensions.push(Extension { source: source.variable, own, added: vec![added] }),
                }
                source
            }
        });
    }
    extensions.iter().for_each(|extension| extension.apply(from, to, imports, &mut places));
    places
}

fn copy_variable(from: &Shader, id: VarId, to: &mut Shader) -> VarId {
    let mut copy = Variable { ty: import_type(&from.types, from[id].ty, &mut to.types), ..from[id].clone() };
    copy.io.flags |= VarFlags::COPIED;
    to.add_variable(copy)
}

struct Added {
    import: usize,
    member: u32,
}

/// The members of one of the other stage's blocks that join the block `own`, or make a new one.
struct Extension {
    source: VarId,
    own: Option<VarId>,
    added: Vec<Added>,
}

/// Where a member of the new block comes from.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Source {
    Own(u32),
    Imported(u32),
}

impl Extension {
    /// Replaces the block by one with more members, and brings `places` up to date.
    fn apply(&self, from: &Shader, to: &mut Shader, imports: &[Import], places: &mut [Place]) {
        let fields = |shader: &Shader, id: VarId| shader.types.as_struct(shader[id].ty).cloned().unwrap_or_default();
        let source = fields(from, self.source);
        let old = self.own.map_or_else(|| Struct { members: Vec::new(), ..source.clone() }, |own| fields(to, own));
        let mut members: Vec<_> =
            (0..).zip(&old.members).map(|(at, member)| (Source::Own(at), member.clone())).collect();
        for added in &self.added {
            let member = &source.members[added.member as usize];
            let ty = import_type(&from.types, member.ty, &mut to.types);
            members.push((Source::Imported(added.member), Member { ty, ..member.clone() }));
        }
        // Translators to other languages take members to be in the order of their offsets.
        members.sort_by_key(|(source, member)| (member.offset, *source));
        members.dedup_by_key(|(source, _)| *source);
        let (sources, members): (Vec<_>, Vec<_>) = members.into_iter().unzip();
        let indices: FastMap<Source, u32> = sources.into_iter().zip(0..).collect();

        let ty = to.types.intern(Type::Struct(Box::new(Struct { members, origin: Origin::NEW, ..old })));
        let model = self.own.map_or(&from[self.source], |own| &to[own]).clone();
        let (old_type, mut variable) = (model.ty, Variable { ty, origin: Origin::NEW, ..model });
        variable.io.flags.set(VarFlags::COPIED, false);
        let variable = to.add_variable(variable);

        let start = |types: &Types, ty, member| types.child_at(ty, member).map_or(0, |(_, ahead)| ahead);
        for added in &self.added {
            let within = places[added.import].scalar - start(&from.types, from[self.source].ty, added.member);
            let scalar = start(&to.types, ty, indices[&Source::Imported(added.member)]) + within;
            places[added.import] = Place { variable, scalar };
        }
        let Some(own) = self.own else { return };
        for (place, _) in places
            .iter_mut()
            .zip(imports)
            .filter(|(_, import)| matches!(import, Import::Declared(at) if at.variable == own))
        {
            let member = to.types.child_holding(old_type, place.scalar).unwrap_or_default();
            let within = place.scalar - start(&to.types, old_type, member);
            *place = Place { variable, scalar: start(&to.types, ty, indices[&Source::Own(member)]) + within };
        }
        redirect(to, own, variable, |member| indices[&Source::Own(member)]);
    }
}

/// Makes each access of a member of `old` go to `new`, and removes `old`.
fn redirect(shader: &mut Shader, old: VarId, new: VarId, new_index: impl Fn(u32) -> u32) {
    let address = Builder::at_start(shader, shader.entry_block()).address(new);
    let names_old =
        |shader: &Shader, value: Value| shader[value].op == Op::Var && shader.named::<VarId>(value, 0) == old;
    for inst in shader.values() {
        if shader.is_annotation(inst) && shader.args(inst).iter().any(|&arg| names_old(shader, arg)) {
            shader.remove(inst);
        } else if shader[inst].op == Op::Access && names_old(shader, shader.args(inst)[0]) {
            let mut args = shader.args(inst).to_vec();
            (args[0], shader.args_mut(inst)[0]) = (address, address);
            let renumbered = shader.constant_bits(args[1]).map(|index| (index as u32, new_index(index as u32)));
            if let Some((_, index)) = renumbered.filter(|(old, new)| old != new) {
                args[1] = Builder::before(shader, inst).index(index);
                shader.redefine(inst, Op::Access, &args, &[]);
            }
        }
    }
    for inst in shader.values() {
        if names_old(shader, inst) {
            shader.remove(inst);
        }
    }
    shader.remove_variable(old);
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
