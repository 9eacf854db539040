//! Which of one stage's uniforms another may read.

use super::routes::{extent, route, Route};
use crate::analysis::path::trace;
use crate::analysis::slots::slot_count;
use crate::analysis::terms::{Head, TermId, Terms};
use crate::hash::FastMap;
use crate::ir::{Effects, Mode, Op, Shader, Value, VarId, Variable};
use crate::link::{LinkOptions, ResourceId};

/// Decides which uniform terms of one stage another may compute.
pub(super) struct Sight<'a> {
    from: &'a Shader,
    to: &'a Shader,
    options: &'a LinkOptions,
    /// The uniform variables that `to` reads, each with a member that it reads if that is known.
    used: Option<Vec<(VarId, Option<u32>)>>,
    /// The variables of `to` that are used other than by member, and so cannot get another.
    taken_whole: Option<Vec<VarId>>,
    /// The variables that `to` would have to be given.
    copied: Vec<VarId>,
    verdicts: FastMap<TermId, bool>,
    /// The searching that is left. Each search scans `to`, so without a bound the whole would be quadratic.
    effort: usize,
}

impl<'a> Sight<'a> {
    pub(super) fn new(from: &'a Shader, to: &'a Shader, options: &'a LinkOptions) -> Self {
        let effort = (1 << 16) + 16 * (from.value_bound() + to.value_bound());
        let (used, taken_whole) = (None, None);
        Self { from, to, options, used, taken_whole, copied: Vec::new(), verdicts: FastMap::default(), effort }
    }

    pub(super) fn allows(&mut self, terms: &Terms, term: TermId) -> bool {
        if let Some(&verdict) = self.verdicts.get(&term) {
            return verdict;
        }
        let own = match terms[term].head {
            Head::Uniform(variable, index) => self.allows_scalar(variable, index),
            Head::Foreign(index) => {
                let op = &terms.foreign[index as usize].0;
                // Drivers emulate functions of doubles, at length and not alike in every stage.
                let is_emulated = op
                    .operands
                    .iter()
                    .chain([&op.result])
                    .any(|value| value.scalar.bits == 64 && value.scalar.is_float());
                !is_emulated && self.allows_effects(op.effects)
            }
            _ => true,
        };
        // A stage may lack the capabilities for narrow types that the other has.
        let is_common = !matches!(terms[term].scalar.bits, 8 | 16);
        let verdict =
            own && is_common && !terms[term].has_exact && terms.args(term).iter().all(|&arg| self.allows(terms, arg));
        self.verdicts.insert(term, verdict);
        verdict
    }

    fn allows_effects(&self, effects: Effects) -> bool {
        self.options.shared_resources || !effects.contains(Effects::READS_UNIFORM)
    }

    fn allows_scalar(&mut self, id: VarId, index: u32) -> bool {
        let (from, variable) = (self.from, &self.from[id]);
        if self.effort == 0 {
            return false;
        }
        let found = route(from, id, index, self.to);
        let members = from.types.as_struct(variable.ty).map_or(0, |block| block.members.len());
        self.effort = self.effort.saturating_sub(self.to.variable_bound() + members);
        let is_listed = || self.options.shared_resources || self.is_listed(variable, index);
        match found {
            None => false,
            Some(Route::Declared(own, index)) => is_listed() || self.is_used(own, index),
            Some(Route::AddMember(own, _)) => {
                let is_visible =
                    is_listed() || own.is_some_and(|own| variable.mode == Mode::UniformBuffer && self.is_used(own, 0));
                is_visible
                    && own.is_none_or(|own| {
                        self.taken_whole.get_or_insert_with(|| taken_whole(self.to)).binary_search(&own).is_err()
                    })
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
            Mode::Uniform => u64::from(slot_count(&shader.types, variable.ty)) * 4,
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

fn taken_whole(shader: &Shader) -> Vec<VarId> {
    let takes_member =
        |inst: Value| shader.is_annotation(inst) || (shader[inst].op == Op::Access && shader.args(inst).len() > 1);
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
