//! The producer's values that the consumer could compute: uniform expressions, and varyings that are
//! affine in other values.
//!
//! The consumer would repeat the producer's own operations. Nothing is solved for, so it divides by
//! nothing new, and cancels only where the producer did.

use super::affine::Steps;
use super::graph::{Candidate, CandidateId, Graph, Home, Safety, Travel};
use super::groups::{GroupId, Groups, Member};
use super::portable::Portable;
use super::recipe::Operation;
use crate::analysis::terms::{Head, TermId};
use crate::hash::FastMap;
use crate::ir::number::is_finite;
use crate::ir::{InstFlags, Scalar, ShaderFlags, VarFlags};
use crate::link::boundary::{Lanes, Tolerance};
use crate::link::pipeline::options::LinkOptions;

/// Adds a candidate for each lane of the groups, and for all that it could be computed from.
pub(super) fn add(graph: &mut Graph, groups: &mut Groups, lanes: &Lanes, options: &LinkOptions) {
    let (from, to) = (groups.pair.producer.shader(), groups.pair.consumer.shader());
    let portable = Portable::new(from, groups.flow, to, options);
    let steps = Steps::new(groups.flow);
    let mut adder = Adder { graph, groups, lanes, portable, steps, options, varying: FastMap::default() };
    adder.groups.list.handles().for_each(|group| adder.add_group(group));
}

struct Adder<'a, 'g> {
    graph: &'a mut Graph,
    groups: &'a mut Groups<'g>,
    lanes: &'a Lanes,
    options: &'a LinkOptions,
    portable: Portable<'a>,
    steps: Steps,
    /// The candidates of the current group.
    varying: FastMap<TermId, CandidateId>,
}

impl Adder<'_, '_> {
    fn add_group(&mut self, group: GroupId) {
        self.varying.clear();
        let members = self.groups.list[group].members.clone();
        let values = members.iter().map(|member| member.value.value);
        let rebuilds = self.may_rebuild(group) && !self.steps.are_independent(&mut self.groups.terms, values);
        for member in members {
            let (lane, term) = (&self.lanes[member.lane], member.value.value);
            let same = match self.groups.terms.is_uniform(term) {
                true => self.uniform(member),
                false if rebuilds => Some(self.varying(group, term, member.value.is_certain)),
                false => None,
            };
            if same.is_some_and(|same| self.graph[same].lane() == Some(member.lane)) {
                continue;
            }
            // The equal value may be rebuilt, or be equal only as a blend.
            let same = same.filter(|_| self.groups.terms.is_uniform(term) || lane.tolerance == Tolerance::Full);
            let mut candidate = match same {
                Some(same) => Candidate::computed(Home::Producer, lane.scalar, Operation::Part(0), vec![same]),
                None => Candidate::new(Home::Producer, lane.scalar, None, Vec::new()),
            };
            candidate.travel = Some(Travel { group, lane: Some(member.lane), term });
            candidate.varies_with = Some(group).filter(|_| same.is_none());
            self.graph.add(candidate, Safety::FULL);
        }
    }

    fn may_rebuild(&self, group: GroupId) -> bool {
        let (pair, own) = (self.groups.pair, &self.groups.list[group]);
        let keeps_non_finite = |flags: ShaderFlags| flags.contains(ShaderFlags::PRESERVE_INF_NAN);
        self.options.move_code
            && self.lanes[own.members[0].lane].scalar == Scalar::F32
            && !own.like.class.is_medium
            && keeps_non_finite(pair.producer.shader().info.flags)
                <= keeps_non_finite(pair.consumer.shader().info.flags)
    }

    fn uniform(&mut self, Member { lane, value, .. }: Member) -> Option<CandidateId> {
        let (lane, terms) = (&self.lanes[lane], &self.groups.terms);
        let is_infinite = matches!(terms[value.value].head, Head::Const(bits) if !is_finite(bits, lane.scalar.bits));
        (self.options.propagate && !lane.class.sampling.contains(VarFlags::SAMPLE) && !is_infinite).then_some(())?;
        // A driver would merge its arithmetic with the consumer's, and round it differently.
        let is_computed = lane.scalar.is_float() && !terms.args(value.value).is_empty();
        (!(is_computed || terms.has_blends()) || lane.tolerance == Tolerance::Full).then_some(())?;
        self.uniform_operand(value.value, value.is_certain)
    }

    fn uniform_operand(&mut self, term: TermId, is_certain: bool) -> Option<CandidateId> {
        let candidate = self.portable.uniform(self.graph, &self.groups.terms, term, Home::Producer)?;
        (is_certain || self.graph[candidate].safety.is_speculatable).then_some(candidate)
    }

    fn varying(&mut self, group: GroupId, term: TermId, is_certain: bool) -> CandidateId {
        if let Some(&known) = self.varying.get(&term) {
            return known;
        }
        let lane =
            self.groups.list[group].members.iter().find(|member| member.value.value == term).map(|member| member.lane);
        let mut candidate = Some(())
            .filter(|()| lane.is_none_or(|lane| self.lanes[lane].tolerance == Tolerance::Full) && !self.graph.is_full())
            .and_then(|()| self.rebuilt(group, term, is_certain))
            .unwrap_or(Candidate::new(Home::Producer, Scalar::F32, None, Vec::new()));
        let is_at_hand =
            lane.is_some() || self.groups.exits(group).is_some_and(|(exits, terms)| exits.have(terms, term));
        candidate.travel = is_at_hand.then_some(Travel { group, lane, term });
        candidate.varies_with = Some(group);
        let id = self.graph.add(candidate, Safety::FULL);
        self.varying.insert(term, id);
        id
    }

    fn rebuilt(&mut self, group: GroupId, term: TermId, is_certain: bool) -> Option<Candidate> {
        let step = self.steps.last(&mut self.groups.terms, term)?;
        let operation = Operation::known(step.op, InstFlags::EMPTY, step.operands.len())?;
        let operand = |&operand: &TermId| match self.groups.terms.is_uniform(operand) {
            true => self.uniform_operand(operand, is_certain),
            false => Some(self.varying(group, operand, is_certain)),
        };
        let operands = step.operands.iter().map(operand).collect::<Option<_>>()?;
        Some(Candidate::computed(Home::Producer, Scalar::F32, operation, operands))
    }
}
