//! Reading one stage's uniforms in another.

use super::emit::for_each_term;
use crate::analysis::path::trace;
use crate::analysis::terms::{Head, TermId, Terms};
use crate::hash::FastMap;
use crate::ir::{
    Builder, Effects, Location, Member, Mode, Op, Origin, Shader, Struct, Type, TypeId, Types, Value, VarFlags, VarId,
    Variable,
};
use crate::link::reads::address_of_vector;
use crate::link::{LinkOptions, ResourceId};

/// Decides which uniform terms of one stage another may compute.
pub(super) struct Access<'a> {
    from: &'a Shader,
    to: &'a Shader,
    options: &'a LinkOptions,
    /// The uniform variables that `to` reads, each with a member that it reads if that is known.
    used: Option<Vec<(VarId, Option<u32>)>>,
    /// The variables that `to` would have to be given.
    copied: Vec<VarId>,
    verdicts: FastMap<TermId, bool>,
}

/// How a stage comes by a scalar of another's uniform.
enum Route {
    /// It declares it, as this scalar of this variable.
    Declared(VarId, u32),
    /// Its own declaration of the block, if it has one, needs this member of the other's.
    AddMember(Option<VarId>, u32),
    CopyVariable,
}

impl<'a> Access<'a> {
    pub(super) fn new(from: &'a Shader, to: &'a Shader, options: &'a LinkOptions) -> Self {
        Self { from, to, options, used: None, copied: Vec::new(), verdicts: FastMap::default() }
    }

    pub(super) fn allows(&mut self, terms: &Terms, term: TermId) -> bool {
        if let Some(&verdict) = self.verdicts.get(&term) {
            return verdict;
        }
        let own = match terms[term].head {
            Head::Uniform(variable, index) => self.allows_scalar(variable, index),
            Head::Foreign(index) => self.allows_effects(terms.foreign[index as usize].0.effects),
            _ => true,
        };
        // A stage may lack the capabilities for narrow types that the other has.
        let is_common = !matches!(terms[term].scalar.bits, 8 | 16);
        let verdict =
            own && is_common && !terms[term].has_exact && terms.args(term).iter().all(|&arg| self.allows(terms, arg));
        self.verdicts.insert(term, verdict);
        verdict
    }

    pub(super) fn allows_effects(&self, effects: Effects) -> bool {
        self.options.shared_resources || !effects.contains(Effects::READS_UNIFORM)
    }

    pub(super) fn allows_scalar(&mut self, id: VarId, index: u32) -> bool {
        let (from, variable) = (self.from, &self.from[id]);
        let is_listed = || self.options.shared_resources || self.is_listed(variable, index);
        match route(from, id, index, self.to) {
            None => false,
            Some(Route::Declared(own, index)) => is_listed() || self.is_used(own, index),
            Some(Route::AddMember(own, _)) => {
                is_listed() || own.is_some_and(|own| variable.mode == Mode::UniformBuffer && self.is_used(own, 0))
            }
            Some(Route::CopyVariable) => is_listed() && self.has_room_for(id),
        }
    }

    fn is_listed(&self, variable: &Variable, index: u32) -> bool {
        let types = &self.from.types;
        let mut resources = self.options.visible.iter().filter(|listed| listed.stage == self.to.stage);
        resources.any(|listed| match (listed.resource, variable.mode) {
            (ResourceId::Descriptor { set, binding }, Mode::UniformBuffer) => {
                (variable.set, variable.binding) == (set, Some(binding))
            }
            (ResourceId::PushConstants { offset, size }, Mode::PushConstant) => {
                let member = types.as_struct(variable.ty).zip(types.child_holding(variable.ty, index));
                let bytes = member.and_then(|(block, member)| extent(types, &block.members[member as usize]));
                bytes.is_some_and(|(start, end)| start >= offset.into() && end <= u64::from(offset) + u64::from(size))
            }
            _ => false,
        })
    }

    /// A layout shows a stage a whole descriptor, but only a range of the push constants.
    fn is_used(&mut self, id: VarId, index: u32) -> bool {
        let to = self.to;
        let member = to.types.child_holding(to[id].ty, index).filter(|_| to[id].mode == Mode::PushConstant);
        let is_use =
            |&(used, own): &(VarId, Option<u32>)| used == id && (member.is_none() || own.is_none() || own == member);
        self.used.get_or_insert_with(|| uniform_reads(to)).iter().any(is_use)
    }

    fn has_room_for(&mut self, id: VarId) -> bool {
        let (mode, target) = (self.from[id].mode, &self.options.target);
        let size = |shader: &Shader, variable: &Variable| match mode {
            Mode::Uniform => u64::from(crate::analysis::slots::slot_count(&shader.types, variable.ty)) * 4,
            _ => u64::from(
                shader.types.scalar_count(variable.ty)
                    / shader.types.scalar_count(shader.types.without_arrays(variable.ty)).max(1),
            ),
        };
        if self.copied.contains(&id) {
            return true;
        }
        let added = self.copied.iter().chain([&id]).map(|&id| &self.from[id]).filter(|variable| variable.mode == mode);
        let total = self.to.variables_of(mode).map(|(_, own)| size(self.to, own)).sum::<u64>()
            + added.map(|new| size(self.from, new)).sum::<u64>();
        let fits =
            total <= if mode == Mode::Uniform { target.uniform_components } else { target.uniform_buffers }.into();
        self.copied.extend(fits.then_some(id));
        fits
    }
}

fn uniform_reads(shader: &Shader) -> Vec<(VarId, Option<u32>)> {
    let mut indices = Vec::new();
    let loads = shader.placed().filter(|&inst| shader[inst].op == Op::Load);
    let mut reads: Vec<_> = loads
        .filter_map(|load| {
            let id = trace(shader, shader.args(load)[0], &mut indices)?;
            let member = indices.first().and_then(|&index| shader.constant_bits(index)).map(|member| member as u32);
            matches!(shader[id].mode, Mode::Uniform | Mode::UniformBuffer | Mode::PushConstant).then_some((id, member))
        })
        .collect();
    reads.sort_unstable();
    reads.dedup();
    reads
}

fn route(from: &Shader, id: VarId, index: u32, to: &Shader) -> Option<Route> {
    let variable = &from[id];
    let is_same = |(_, own): &(VarId, &Variable)| match (variable.mode, variable.binding, variable.io.location) {
        (Mode::PushConstant, ..) => true,
        (Mode::UniformBuffer, Some(_), _) => (own.set, own.binding) == (variable.set, variable.binding),
        (Mode::Uniform, _, Location::Generic(_)) => own.io.location == variable.io.location,
        _ => own.name == variable.name,
    };
    let is_identified = variable.mode == Mode::PushConstant
        || (variable.mode == Mode::UniformBuffer && variable.binding.is_some())
        || (variable.mode == Mode::Uniform
            && (variable.io.location != Location::Unassigned || !variable.name.is_empty()));
    (is_identified && !variable.io.flags.contains(VarFlags::FOREIGN)).then_some(())?;
    let own: Vec<_> = to.variables_of(variable.mode).filter(is_same).collect();
    let declared = |(id, own): (VarId, &Variable)| {
        Some(Route::Declared(id, counterpart(&from.types, variable.ty, index, &to.types, own.ty)?))
    };
    if let Some(route) = own.iter().copied().find_map(declared) {
        return Some(route);
    }
    match (variable.mode, &own[..]) {
        (Mode::PushConstant, []) => add_member(from, variable, index, to, None),
        (Mode::PushConstant | Mode::UniformBuffer, &[(own, _)]) => add_member(from, variable, index, to, Some(own)),
        (_, []) => {
            // Some OpenGL drivers mislink a default-block struct that two stages declare.
            let is_struct = from.types.as_struct(from.types.without_arrays(variable.ty)).is_some();
            let is_simple = variable.initializer.is_none() && (variable.mode != Mode::Uniform || !is_struct);
            (is_simple && is_portable(&from.types, variable.ty, &mut 4096)).then_some(Route::CopyVariable)
        }
        _ => None,
    }
}

/// The scalar of `other` that is stored where the `index`th of `ty` is.
fn counterpart(types: &Types, mut ty: TypeId, mut index: u32, other_types: &Types, mut other: TypeId) -> Option<u32> {
    let mut found = 0u32;
    loop {
        if let (Type::Scalar(a), Type::Scalar(b)) = (&types[ty], &other_types[other]) {
            return (a == b).then_some(found);
        }
        let at = types.child_holding(ty, index)?;
        let other_at = match (&types[ty], &other_types[other]) {
            (Type::Struct(a), Type::Struct(b)) => {
                let layout = |member: &Member| (member.offset, member.matrix_stride, member.row_major);
                let member = &a.members[at as usize];
                b.members.iter().position(|own| {
                    layout(own) == layout(member)
                        && (own.offset.is_some() || own.name == member.name && !own.name.is_empty())
                })? as u32
            }
            (Type::Array { stride: a, .. }, Type::Array { stride: b, .. }) if a == b => at,
            (Type::Matrix { .. }, Type::Matrix { .. }) | (Type::Vector { .. }, Type::Vector { .. }) => at,
            _ => return None,
        };
        (other_at < other_types.child_count(other)).then_some(())?;
        let ((child, ahead), (other_child, other_ahead)) =
            (types.child_at(ty, at)?, other_types.child_at(other, other_at)?);
        (ty, index, other, found) = (child, index - ahead, other_child, found.checked_add(other_ahead)?);
    }
}

fn add_member(from: &Shader, variable: &Variable, index: u32, to: &Shader, own: Option<VarId>) -> Option<Route> {
    let at = from.types.child_holding(variable.ty, index)?;
    let member = &from.types.as_struct(variable.ty)?.members[at as usize];
    let (start, end) = extent(&from.types, member).filter(|_| is_portable(&from.types, member.ty, &mut 4096))?;
    if let Some(own) = own {
        // A member may not start in the padding after an aggregate.
        let padded =
            |types: &Types, ty, end: u64| if types.as_vector(ty).is_some() { end } else { end.next_multiple_of(16) };
        let is_clear = |other: &Member| {
            extent(&to.types, other).is_some_and(|(other_start, other_end)| {
                padded(&to.types, other.ty, other_end) <= start || padded(&from.types, member.ty, end) <= other_start
            })
        };
        let names_block = |&arg: &Value| to[arg].op == Op::Var && to.named::<VarId>(arg, 0) == own;
        let takes_member =
            |inst: Value| to.is_annotation(inst) || (to[inst].op == Op::Access && to.args(inst).len() > 1);
        let is_only_indexed = to.values().all(|inst| !to.args(inst).iter().any(names_block) || takes_member(inst));
        (to.types.as_struct(to[own].ty)?.members.iter().all(is_clear) && is_only_indexed).then_some(())?;
    }
    Some(Route::AddMember(own, at))
}

/// The bytes that a member of a block takes.
fn extent(types: &Types, member: &Member) -> Option<(u64, u64)> {
    let count = u64::from(types.child_count(member.ty));
    let size = match &types[member.ty] {
        Type::Array { stride: stride @ 1.., .. } if count > 0 => u64::from(*stride) * count,
        Type::Matrix { column, .. } => {
            u64::from(member.matrix_stride) * if member.row_major { types.child_count(*column).into() } else { count }
        }
        Type::Struct(fields) => extent(types, fields.members.iter().max_by_key(|member| member.offset)?)?.1,
        Type::Foreign { bits: 64, .. } => 8,
        _ => types.as_vector(member.ty).map(|(scalar, count)| u64::from(scalar.bits / 8) * u64::from(count))?,
    };
    member.offset.map(|offset| (offset.into(), u64::from(offset) + size))
}

/// Whether any stage can declare this type, and it has at most `parts` parts.
fn is_portable(types: &Types, ty: TypeId, parts: &mut u32) -> bool {
    *parts = parts.saturating_sub(1);
    *parts > 0
        && types.is_plain(ty)
        && match &types[ty] {
            Type::Struct(fields) => fields.members.iter().all(|member| is_portable(types, member.ty, parts)),
            Type::Array { element, .. } => is_portable(types, *element, parts),
            _ => types.scalar_of(ty).is_some_and(|scalar| !matches!(scalar.bits, 8 | 16)),
        }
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

/// Loads the scalars of another stage's uniforms at one place.
#[derive(Clone)]
pub(super) struct Loads {
    /// The variable and scalar here, for each one there.
    places: FastMap<(VarId, u32), (VarId, u32)>,
    /// The vectors loaded so far, by variable and first scalar.
    loaded: FastMap<(VarId, u32), Value>,
}

impl Loads {
    /// Gives `to` what it lacks of the uniforms under `roots`, which [`Access`] has allowed.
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
