//! The fragment shader's values that its producer could compute: what is affine in interpolated
//! inputs, and what is pure on flat ones.

use super::affine::is_affine;
use super::exits::Computed;
use super::graph::{Candidate, CandidateId, Graph, Home, Travel};
use super::groups::{GroupId, Groups};
use super::portable::Portable;
use super::rounding::Tolerances;
use super::screen::operation;
use crate::analysis::flow::{Flow, Live, NodeId, NodeKind};
use crate::analysis::interface::PortId;
use crate::analysis::terms::{Blends, Head, TermId, Terms};
use crate::hash::FastMap;
use crate::ir::fold::is_number;
use crate::ir::path::root_variable;
use crate::ir::{Effects, InstFlags, Interpolation, Mode, Op, Scalar, Shader, ShaderFlags, Stage, Table};
use crate::link::boundary::{Lane, Lanes, Tolerance};
use crate::link::pipeline::cost::Compiled;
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
    let compiled = Compiled::new(shader, flow, live);
    let uniform_groups = groups.add_uniform(Interpolation::Flat).zip(groups.add_uniform(Interpolation::Smooth));
    let mut adder = Adder {
        steers: compiled.steering(),
        compiled,
        uniform_groups: uniform_groups.map(|(flat, smooth)| UniformGroups { flat, smooth }),
        of_node: Table::filled(flow.nodes.len(), None),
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
    // A driver merges the arithmetic on both sides of a flat value, once that is in one stage.
    let may_merge = lane.class.is_interpolated() || !lane.scalar.is_float() || lane.tolerance == Tolerance::Full;
    lane.scalar.bits == 32
        && may_merge
        && !lane.class.is_medium
        && lane.class.interpolation != Some(Interpolation::Explicit)
        && (can_read_back || groups.exits(travel.group).is_some_and(|(exits, terms)| exits.have(terms, travel.term)))
}

/// The value that a node clamps between 0 and 1, if it has that shape.
fn saturated(flow: &Flow, node: NodeId) -> Option<NodeId> {
    let (Op::Foreign, &[value, low, high]) = operation(flow, node)? else { return None };
    (flow.constant(low)? == 0 && is_number(flow.constant(high)?, 32, 1)).then_some(value)
}

/// Where uniform values would travel.
#[derive(Clone, Copy)]
struct UniformGroups {
    flat: GroupId,
    /// These may also fill gaps in interpolated slots.
    smooth: GroupId,
}

struct Adder<'a, 'g> {
    compiled: Compiled<'a>,
    steers: Table<NodeId, bool>,
    uniform_groups: Option<UniformGroups>,
    /// The candidates whose travelling would replace these nodes.
    of_node: Table<NodeId, Option<CandidateId>>,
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
            NodeKind::Uniform(..) => {
                self.of_node[node] = self.add_uniform_load(node);
                return Some(Source::Uniforms);
            }
            NodeKind::Input(port) => return self.inputs[port].map(|(_, group)| Source::Inputs(group)),
            _ => operation(flow, node)?,
        };
        let source = deps.iter().try_fold(Source::Uniforms, |joined, &dep| match (joined, self.source(dep)) {
            (_, Source::Fixed) => None,
            (Source::Uniforms, source) | (source, Source::Uniforms) => Some(source),
            (_, source) => (source == joined).then_some(source),
        })?;
        let Source::Inputs(group) = source else {
            self.add_uniform(node);
            return Some(source);
        };
        let class = self.groups.list[group].like.class;
        let is_uniform = |at: usize| self.source(deps[at]) == Source::Uniforms;
        (!class.is_interpolated() || is_affine(op, deps.len(), is_uniform)).then_some(())?;
        let (id, term) = self.add_result(node)?;
        let Candidate { scalar, safety, .. } = self.graph[id];
        // Bits that pass through a float could be flushed or quieted.
        let fits = scalar.bits == 32 && (scalar.is_float() || !class.is_float);
        let survives = !class.is_interpolated() || (self.tolerances.may_be_interpolated(node) && safety.is_finite);
        self.allow(id, term, (fits && survives).then_some(group));
        Some(source)
    }

    fn add_uniform_load(&mut self, node: NodeId) -> Option<CandidateId> {
        let scalar = self.shader.types.scalar_of(self.shader[self.flow.inst_of(node)?].ty)?;
        let term = self.terms.of(self.shader, self.flow, node, scalar);
        self.portable.uniform(self.graph, &self.terms, term, Home::Consumer)
    }

    fn add_uniform(&mut self, node: NodeId) -> Option<()> {
        let (id, term) = self.add_result(node)?;
        let candidate = &self.graph[id];
        let is_free =
            candidate.scalar == Scalar::F32 && !self.steers[node] && self.tolerances.of(node) > Tolerance::None;
        let was_flat = |flat| candidate.travel.is_some_and(|travel| travel.group == flat);
        let survives =
            self.tolerances.may_be_interpolated(node) && candidate.safety.is_finite && self.may_interpolate();
        let group = |UniformGroups { flat, smooth }| if survives && !was_flat(flat) { smooth } else { flat };
        self.allow(id, term, self.uniform_groups.filter(|_| is_free).map(group));
        Some(())
    }

    fn may_interpolate(&self) -> bool {
        !self.groups.pair.either_has(ShaderFlags::PRESERVE_INF_NAN)
    }

    /// Notes a node as one of the places where the consumer computes a candidate.
    fn add_result(&mut self, node: NodeId) -> Option<(CandidateId, TermId)> {
        let (shader, flow) = (self.shader, self.flow);
        let (inst, index) = flow.result_of(shader, node)?;
        let scalar = shader.types.scalar_of(shader[inst].ty)?;
        // An instruction that can be undefined needs all of those operands for as long as any of it stays.
        let is_whole = shader.effects(inst).undefining(shader.args(inst)).is_empty()
            || shader.types.scalar_count(shader[inst].ty) == 1;
        (matches!(scalar.bits, 1 | 32) && is_whole).then_some(())?;
        let term = self.terms.of(shader, flow, node, scalar);
        let is_operation = !matches!(self.terms[term].head, Head::Input(_) | Head::Uniform(..));
        let id = self.candidate(term).filter(|_| is_operation)?;
        let candidate = &mut self.graph.candidates[id];
        candidate.results.push(Computed { inst, index });
        candidate.frequency = candidate.frequency.max(Some(flow.frequency(node)));
        candidate.stands_alone |= !self.compiled.is_fused(node);
        self.of_node[node] = Some(id);
        Some((id, term))
    }

    /// A candidate travels only if each of its results allows that.
    fn allow(&mut self, id: CandidateId, term: TermId, group: Option<GroupId>) {
        let candidate = &mut self.graph.candidates[id];
        let is_open = candidate.results.len() == 1 || candidate.travel.is_some();
        candidate.travel = group.filter(|_| is_open).map(|group| Travel { group, lane: None, term });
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
        match self.flow[node].kind {
            NodeKind::Input(port) => self.inputs[port].map(|(id, _)| id),
            _ => self.of_node[node],
        }
    }

    fn mark_wanted(&mut self, live: &Live) {
        let flow = self.flow;
        let mut wanted: Vec<_> = flow.ends().filter_map(|node| self.candidate_of(node)).collect();
        let saturated = flow.nodes.handles().filter(|&node| live.nodes[node]).filter_map(|node| saturated(flow, node));
        for id in saturated.filter_map(|node| self.candidate_of(node)).chain(wanted.clone()).collect::<Vec<_>>() {
            self.graph.candidates[id].has_free_sequel = true;
        }
        for (id, node) in flow.nodes.iter().filter(|&(id, _)| live.nodes[id]) {
            // The operands of some instructions hang on their site, which their results follow.
            let results = flow.nodes.since(id + 1).iter().take_while(|&part| flow[part].parent == Some(id));
            let mut results = results.filter(|&part| live.nodes[part]).peekable();
            let is_covered = match node.kind {
                NodeKind::Site(_) => results.peek().is_some() && results.all(|part| self.stands_for_its_operands(part)),
                _ => self.stands_for_its_operands(id),
            };
            wanted.extend(self.buffer_read_by(id));
            if let NodeKind::FromInput(port) = node.kind {
                wanted.extend(self.inputs[port].map(|(id, _)| id));
            } else if !is_covered {
                let others = flow.deps(id).iter().filter(|&&dep| flow[dep].same != node.same);
                wanted.extend(others.filter_map(|&dep| self.candidate_of(dep)));
            }
        }
        wanted.into_iter().for_each(|id| self.graph.candidates[id].is_wanted = true);
    }

    /// The binding that a load needs, if the graph does not have that load.
    fn buffer_read_by(&self, node: NodeId) -> Option<CandidateId> {
        let load =
            self.flow.inst_of(node).filter(|&inst| self.shader[inst].op == Op::Load && self.of_node[node].is_none())?;
        self.portable.binding(root_variable(self.shader, self.shader.args(load)[0])?)
    }

    /// Whether the graph has a node's operation, and so knows what that needs.
    fn stands_for_its_operands(&self, node: NodeId) -> bool {
        let is_operation = matches!(self.flow[node].kind, NodeKind::Compute(_) | NodeKind::ForeignPart);
        is_operation && self.flow[node].same == node && self.candidate_of(node).is_some()
    }
}
