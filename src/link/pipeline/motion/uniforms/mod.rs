//! Reading one stage's uniforms in another.
//!
//! If the vertex shader has `layout(binding = 0) uniform U { vec4 a; vec4 b; }` and the fragment
//! shader declares only `a` there, then `b.x` is *imported* by adding a member to that block.
//! [`Imports`] allows each import only if it fits with all before it, so any of them can be
//! [declared](declare) together.

mod declare;
mod identity;
mod layout;

pub(super) use declare::declare;
pub(super) use layout::buffer_position;

use crate::ir::path::trace;
use crate::ir::slots::slot_count;
use crate::ir::{Member, Mode, Op, Shader, Value, VarId, Variable};
use crate::link::pipeline::options::{LinkOptions, ResourceId};
use identity::same_resource;
use layout::{can_be_declared, counterpart, extent, lie_apart};
use std::cell::OnceCell;
use std::ops::Range;

/// A scalar of a variable, counted over all its parts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Place {
    pub(super) variable: VarId,
    pub(super) scalar: u32,
}

/// How a stage comes by a vector of another's uniforms, named by its first scalar.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Import {
    /// It has this declaration of its own.
    Declared(Place),
    /// Its own block, if it has one, gains the member that holds the other stage's vector.
    Member { source: Place, member: u32, own: Option<VarId> },
    /// It gains a copy of the other stage's whole variable.
    Variable(Place),
}

/// Decides which uniforms of one stage another may read.
pub(super) struct Imports<'a> {
    from: &'a Shader,
    to: &'a Shader,
    options: &'a LinkOptions,
    /// The uniform variables that `to` reads, each with a member that it reads if that is known.
    reads: OnceCell<Vec<(VarId, Option<u32>)>>,
    /// The variables of `to` that are used other than by member, and so cannot get another.
    taken_whole: OnceCell<Vec<VarId>>,
    /// The variables of `from` that give `to` a declaration or a member.
    donors: Vec<VarId>,
    /// The searching that is left. Each search scans `to`, so without a bound the whole would be quadratic.
    effort: usize,
}

impl<'a> Imports<'a> {
    pub(super) fn new(from: &'a Shader, to: &'a Shader, options: &'a LinkOptions) -> Self {
        let effort = (1 << 16) + 16 * (from.value_bound() + to.value_bound());
        Self { from, to, options, reads: OnceCell::new(), taken_whole: OnceCell::new(), donors: Vec::new(), effort }
    }

    /// The import of the vector that holds a scalar, and the scalar's place in it.
    pub(super) fn import(&mut self, source: Place) -> Option<(Import, u32)> {
        let (from, to, variable) = (self.from, self.to, &self.from[source.variable]);
        let members = from.types.as_struct(variable.ty).map_or(0, |block| block.members.len());
        self.effort = self.effort.checked_sub(to.variable_bound() + members)?;
        let own = same_resource(from, variable, to, self.options)?;
        let (_, _, element) = from.types.path_to(variable.ty, source.scalar, |ty| from.types.as_vector(ty).is_some());
        let member = from.types.as_struct(variable.ty).zip(from.types.child_holding(variable.ty, source.scalar));
        let bytes = || member.and_then(|(block, member)| extent(&from.types, &block.members[member as usize]));
        let is_listed = self.options.shared_resources || self.is_listed(variable, bytes);
        // A stage may use only one block of push constants.
        let may_use = |&block: &VarId| own.len() == 1 && self.may_use_block(variable, block);
        (variable.mode != Mode::PushConstant || own.iter().all(may_use)).then_some(())?;
        let precision = from.types.precision_at(variable, source.scalar);
        let declared = own.iter().filter_map(|&own| {
            let scalar = counterpart(&from.types, variable.ty, source.scalar, &to.types, to[own].ty)?;
            Some(Place { variable: own, scalar })
        });
        let is_as_precise = |place: &Place| to.types.precision_at(&to[place.variable], place.scalar) <= precision;
        if let Some(place) = declared.clone().filter(is_as_precise).find(|&place| is_listed || self.is_read(place)) {
            return Some((Import::Declared(Place { scalar: place.scalar - element, ..place }), element));
        }
        let vector = Place { scalar: source.scalar - element, ..source };
        let import = match (variable.mode, &own[..]) {
            _ if declared.count() > 0 => return None,
            (_, &[own]) if to[own].io.precision > precision => return None,
            // In GLSL it becomes a uniform struct, which two stages must declare alike.
            (Mode::PushConstant, []) if self.options.portable => (self.options.shared_resources
                && can_be_declared(&from.types, variable.ty))
            .then_some(Import::Variable(vector))?,
            (Mode::PushConstant, []) if is_listed => self.new_member(vector, None)?,
            (Mode::PushConstant, &[own]) if is_listed => self.new_member(vector, Some(own))?,
            (Mode::UniformBuffer, &[own]) if is_listed || self.is_read(Place { variable: own, scalar: 0 }) => {
                self.new_member(vector, Some(own))?
            }
            (Mode::UniformBuffer | Mode::Uniform, []) if is_listed => {
                let is_plain = variable.initializer.is_none() && can_be_declared(&from.types, variable.ty);
                (is_plain && self.has_room_for(source.variable)).then_some(Import::Variable(vector))?
            }
            _ => return None,
        };
        self.admit_donor(source.variable).then_some((import, element))
    }

    /// Whether the other stage reads the buffer of an import as it is.
    pub(super) fn reads_buffer_of(&self, import: Import) -> bool {
        match import {
            Import::Declared(Place { variable, .. }) | Import::Member { own: Some(variable), .. } => {
                self.is_read(Place { variable, scalar: 0 })
            }
            Import::Member { own: None, .. } | Import::Variable(_) => false,
        }
    }

    /// The members of one declaration fit together, but those of two that alias may not.
    fn admit_donor(&mut self, id: VarId) -> bool {
        if self.donors.contains(&id) {
            return true;
        }
        let aliases = same_resource(self.from, &self.from[id], self.from, self.options).unwrap_or_default();
        let is_first = !self.donors.iter().any(|donor| aliases.contains(donor));
        self.donors.extend(is_first.then_some(id));
        is_first
    }

    fn new_member(&self, source: Place, own: Option<VarId>) -> Option<Import> {
        let (types, variable) = (&self.from.types, &self.from[source.variable]);
        let at = types.child_holding(variable.ty, source.scalar)?;
        let member = &types.as_struct(variable.ty)?.members[at as usize];
        (can_be_declared(types, member.ty) && extent(types, member).is_some()).then_some(())?;
        if let Some(own) = own {
            let is_clear = |other: &Member| lie_apart(types, member, &self.to.types, other);
            self.to.types.as_struct(self.to[own].ty)?.members.iter().all(is_clear).then_some(())?;
            self.taken_whole.get_or_init(|| taken_whole(self.to)).binary_search(&own).err()?;
        }
        Some(Import::Member { source, member: at, own })
    }

    /// A block of push constants that a stage uses must lie wholly within its range. One that it only declares need not.
    fn may_use_block(&self, source: &Variable, own: VarId) -> bool {
        let is_used = self.reads.get_or_init(|| uniform_reads(self.to)).iter().any(|&(read, _)| read == own);
        let bytes = || block_extent(self.to, &self.to[own]);
        let is_within_source = || {
            let both = bytes().zip(block_extent(self.from, source));
            both.is_some_and(|(own, source)| source.start <= own.start && own.end <= source.end)
        };
        is_used || self.options.shared_resources && is_within_source() || self.is_listed(source, bytes)
    }

    /// Whether the options list a resource, and of push constants these bytes.
    fn is_listed(&self, variable: &Variable, bytes: impl Fn() -> Option<Range<u64>>) -> bool {
        let mut resources = self.options.visible.iter().filter(|listed| listed.stage == self.to.stage);
        resources.any(|listed| match (listed.resource, variable.mode) {
            (ResourceId::Descriptor { set, binding }, Mode::UniformBuffer) => {
                (variable.set, variable.binding) == (set, Some(binding))
            }
            (ResourceId::PushConstants { offset, size }, Mode::PushConstant) => bytes()
                .is_some_and(|bytes| bytes.start >= offset.into() && bytes.end <= u64::from(offset) + u64::from(size)),
            _ => false,
        })
    }

    /// A layout shows a stage a whole descriptor, but only a range of the push constants.
    fn is_read(&self, Place { variable, scalar }: Place) -> bool {
        let to = self.to;
        let member =
            to.types.child_holding(to[variable].ty, scalar).filter(|_| to[variable].mode == Mode::PushConstant);
        let is_use = |&(read, own): &(VarId, Option<u32>)| {
            read == variable && (member.is_none() || own.is_none() || own == member)
        };
        self.reads.get_or_init(|| uniform_reads(to)).iter().any(is_use)
    }

    fn has_room_for(&self, id: VarId) -> bool {
        let (mode, target) = (self.from[id].mode, &self.options.target);
        let size = |shader: &Shader, variable: &Variable| {
            let types = &shader.types;
            match mode {
                Mode::Uniform => u64::from(slot_count(types, variable.ty)) * 4,
                _ => (types.scalar_count(variable.ty) / types.scalar_count(types.without_arrays(variable.ty)).max(1))
                    .into(),
            }
        };
        let added = self.donors.iter().filter(|&&donor| donor != id).chain([&id]).map(|&id| &self.from[id]);
        let total = self.to.variables_of(mode).map(|(_, own)| size(self.to, own)).sum::<u64>()
            + added.filter(|new| new.mode == mode).map(|new| size(self.from, new)).sum::<u64>();
        total <= if mode == Mode::Uniform { target.uniform_components } else { target.uniform_buffers }.into()
    }
}

fn block_extent(shader: &Shader, block: &Variable) -> Option<Range<u64>> {
    let members = shader.types.as_struct(block.ty)?.members.iter().map(|member| extent(&shader.types, member));
    members.reduce(|a, b| a.zip(b).map(|(a, b)| a.start.min(b.start)..a.end.max(b.end)))?
}

fn taken_whole(shader: &Shader) -> Vec<VarId> {
    // A floating access could not name the block that replaces its own, which is newer.
    let takes_member = |inst: Value| {
        shader.is_annotation(inst)
            || (shader[inst].op == Op::Access && shader.args(inst).len() > 1 && shader[inst].block().is_some())
    };
    let operands = shader.values().filter(|&inst| !takes_member(inst)).flat_map(|inst| shader.args(inst));
    let mut variables: Vec<_> =
        operands.filter(|&&arg| shader[arg].op == Op::Var).map(|&arg| shader.named(arg, 0)).collect();
    variables.sort_unstable();
    variables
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
