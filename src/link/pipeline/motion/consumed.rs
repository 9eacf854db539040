//! The fragment shader's values that its producer could compute: what is affine in interpolated
//! inputs, and what is pure on flat ones.

use super::affine::is_affine;
use super::exits::Computed;
use super::graph::{Candidate, CandidateId, Graph, Home, Travel};
use super::groups::{GroupId, Groups};
use super::portable::Portable;
use super::rounding::Tolerances;
use crate::analysis::flow::{Flow, Live, NodeId, NodeKind};
use crate::analysis::interface::PortId;
use crate::analysis::terms::{Blends, Head, TermId, Terms};
use crate::hash::FastMap;
use crate::ir::{Effects, InstFlags, Interpolation, Mode, Op, Shader, Stage, Table};
use crate::link::boundary::{Lane, Lanes};
use crate::link::pipeline::options::LinkOptions;

/// What a node of the fragment shader follows from.
#[derive(Clone, Copy, PartialEq)]
enum Source {
    /// Something that only the fragment shader has.
    Fixed,
    Uniforms,
    /// The inputs of one group, by steps that may move.
    Inputs(GroupId),
}

/// Adds the fragment shader's candidates, and marks those that the rest of it wants.
pub(super) fn add(
    graph: &mut Graph,
    groups: &mut Groups,
    lanes: &Lanes,
    tolerances: &Tolerances,
    options: &LinkOptions,
) {
    let pair = groups.pair;
    let (shader, producer) = (pair.consumer.shader(), pair.producer.shader());
    let Some((flow, live)) =
        pair.consumer.flow().zip(pair.consumer.live()).filter(|_| !producer.stage.shares_outputs())
    else {
        return graph.want_all_lanes();
    };
    let mut inputs = Table::filled(pair.consumer.inputs.ports.len(), None);
    for id in graph.candidates.handles() {
        let Some(travel @ Travel { lane: Some(lane), .. }) = graph[id].travel else { continue };
        match lanes[lane].ports.input.filter(|_| is_operand(groups, &lanes[lane], travel)) {
            Some(port) => inputs[port] = Some((id, travel.group)),
            None => graph.candidates[id].is_wanted = true,
        }
    }
    let portable = Portable::new(shader, flow, producer, options);
    let (terms, sources) = (Terms::new(flow, Blends::None), Table::filled(flow.nodes.len(), Source::Fixed));
    let mut adder = Adder {
        graph,
        groups,
        shader,
        flow,
        tolerances,
        portable,
        terms,
        inputs,
        sources,
        varying: FastMap::default(),
    };
    for node in flow.nodes.handles().filter(|&node| live.nodes[node] && flow[node].same == node) {
        adder.sources[node] = adder.add_node(node).unwrap_or(Source::Fixed);
    }
    adder.mark_wanted(live);
}

/// Whether arithmetic on a lane can be done where the producer's outputs leave.
fn is_operand(groups: &mut Groups, lane: &Lane, travel: Travel) -> bool {
    let is_variable = lane.port(groups.pair, Mode::Output).is_some_and(|port| port.variable.is_some());
    // After an emit, an output that is read back may hold the new value in place of its own.
    let can_read_back = groups.pair.producer.shader().stage != Stage::Geometry && is_variable;
    lane.scalar.bits == 32
        && !lane.class.is_medium
        && lane.class.interpolation != Some(Interpolation::Explicit)
        && (can_read_back || groups.exits(travel.group).is_some_and(|(exits, terms)| exits.have(terms, travel.term)))
}

struct Adder<'a, 'g> {
    graph: &'a mut Graph,
    groups: &'a Groups<'g>,
    shader: &'a Shader,
    flow: &'a Flow,
    tolerances: &'a Tolerances,
    portable: Portable<'a>,
    terms: Terms,
    inputs: Table<PortId, Option<(CandidateId, GroupId)>>,
    sources: Table<NodeId, Source>,
    varying: FastMap<TermId, CandidateId>,
}

impl Adder<'_, '_> {
    fn source(&self, node: NodeId) -> Source {
        let node = self.flow[node].same;
        if self.flow.constant(node).is_some() {
            Source::Uniforms
        } else {
            self.sources[node]
        }
    }

    fn add_node(&mut self, node: NodeId) -> Option<Source> {
        let flow = self.flow;
        let (op, deps) = match flow[node].kind {
            NodeKind::Uniform(..) => return Some(Source::Uniforms),
            NodeKind::Input(port) => return self.inputs[port].map(|(_, group)| Source::Inputs(group)),
            NodeKind::Compute(op) => (op, flow.deps(node)),
            NodeKind::ForeignPart => (Op::Foreign, flow.deps(flow[node].parent?)),
            _ => return None,
        };
        let source = deps.iter().try_fold(Source::Uniforms, |joined, &dep| match (joined, self.source(dep)) {
            (_, Source::Fixed) => None,
            (Source::Uniforms, source) | (source, Source::Uniforms) => Some(source),
            (_, source) => (source == joined).then_some(source),
        })?;
        let Source::Inputs(group) = source else { return Some(source) };
        let is_interpolated = self.groups.list[group].class.is_interpolated();
        (!is_interpolated || is_affine(op, deps.len(), |at| self.source(deps[at]) == Source::Uniforms)).then_some(())?;
        let (inst, index) = flow.result_of(self.shader, node)?;
        let scalar = self.shader.types.scalar_of(self.shader[inst].ty)?;
        // An instruction that can be undefined needs all of those operands for as long as any of it stays.
        let is_whole = self.shader.effects(inst).undefining(self.shader.args(inst)).is_empty()
            || self.shader.types.scalar_count(self.shader[inst].ty) == 1;
        (matches!(scalar.bits, 1 | 32) && is_whole).then_some(())?;

        let term = self.terms.of(self.shader, flow, node, scalar);
        let is_new = !self.varying.contains_key(&term);
        let id = self.candidate(term).filter(|&id| self.graph[id].home == Home::Consumer)?;
        let candidate = &mut self.graph.candidates[id];
        // Bits that pass through a float could be flushed or quieted.
        let fits = scalar.bits == 32 && (scalar.is_float() || !self.groups.list[group].class.is_float);
        let survives = !is_interpolated || (self.tolerances.tolerates(node) && candidate.safety.is_finite);
        let travels = fits && survives && (is_new || candidate.travel.is_some());
        candidate.travel = travels.then_some(Travel { group, lane: None, term });
        candidate.results.push(Computed { inst, index });
        Some(source)
    }

    /// The candidate of a term, if the producer may compute it for every vertex.
    fn candidate(&mut self, term: TermId) -> Option<CandidateId> {
        let id = match self.terms[term].head {
            Head::Input(port) => return self.inputs[port].map(|(id, _)| id),
            _ if self.terms.is_uniform(term) => self.portable.uniform(self.graph, &self.terms, term, Home::Consumer)?,
            _ => self.varying.get(&term).copied().or_else(|| self.add_varying(term))?,
        };
        self.graph[id].safety.is_speculatable.then_some(id)
    }

    fn add_varying(&mut self, term: TermId) -> Option<CandidateId> {
        // An address that varies is not known to be good at every vertex.
        let reads_resource = self.terms.effects(term).contains(Effects::READS_UNIFORM);
        let is_relaxed = self.terms[term].flags.contains(InstFlags::RELAXED);
        (!reads_resource && !is_relaxed && !self.graph.is_full()).then_some(())?;
        let operation = self.portable.operation(&self.terms, term)?;
        let operands = (0..self.terms.args(term).len())
            .map(|at| self.candidate(self.terms.args(term)[at]))
            .collect::<Option<_>>()?;
        let candidate = Candidate::computed(Home::Consumer, self.terms[term].scalar, operation, operands);
        let id = self.graph.add(candidate, self.portable.safety(&self.terms, term));
        self.varying.insert(term, id);
        Some(id)
    }

    fn candidate_of(&self, node: NodeId) -> Option<CandidateId> {
        let node = self.flow[node].same;
        match (self.sources[node], self.flow[node].kind) {
            (Source::Fixed, _) => None,
            (_, NodeKind::Input(port)) => self.inputs[port].map(|(id, _)| id),
            (Source::Uniforms, _) => self.portable.known(self.terms.built(self.flow, node)?),
            (Source::Inputs(_), _) => self.varying.get(&self.terms.built(self.flow, node)?).copied(),
        }
    }

    fn mark_wanted(&mut self, live: &Live) {
        let flow = self.flow;
        let mut wanted: Vec<_> = flow.ends().filter_map(|node| self.candidate_of(node)).collect();
        for (id, node) in flow.nodes.iter().filter(|&(id, _)| live.nodes[id]) {
            // The operands of some instructions hang on their site, which their results follow.
            let results = flow.nodes.since(id + 1).iter().take_while(|&part| flow[part].parent == Some(id));
            let mut results = results.filter(|&part| live.nodes[part]).peekable();
            let is_covered = match node.kind {
                NodeKind::Site(_) => results.peek().is_some() && results.all(|part| self.stands_for_its_operands(part)),
                _ => self.stands_for_its_operands(id),
            };
            if let NodeKind::FromInput(port) = node.kind {
                wanted.extend(self.inputs[port].map(|(id, _)| id));
            } else if !is_covered {
                let others = flow.deps(id).iter().filter(|&&dep| flow[dep].same != node.same);
                wanted.extend(others.filter_map(|&dep| self.candidate_of(dep)));
            }
        }
        wanted.into_iter().for_each(|id| self.graph.candidates[id].is_wanted = true);
    }

    /// Whether the graph has a node's operation, and so knows what that needs.
    fn stands_for_its_operands(&self, node: NodeId) -> bool {
        let is_operation = matches!(self.flow[node].kind, NodeKind::Compute(_) | NodeKind::ForeignPart);
        is_operation && self.flow[node].same == node && self.candidate_of(node).is_some()
    }
}
