//! Everything that a choice does to the two stages, worked out before either is touched.

use super::choice::{Choice, Role, Sent};
use super::exits::{at_exit, Computed, Exit};
use super::graph::{CandidateId, Definition, Graph, Home};
use super::groups::{Group, GroupId, Groups};
use super::recipe::{Operation, Placed, Recipe, StepId};
use crate::analysis::interface::PortId;
use crate::analysis::terms::{Head, TermId, Terms};
use crate::hash::FastMap;
use crate::ir::{FunctionId, Handle, Mode, Table, Value};
use crate::link::boundary::{
    store_scalars, LaneId, Lanes, LinkStage, NewLanes, Outcome, Pair, PortAddress, ReadPoint, Sides,
};
use crate::opt::values::replace_scalars;

pub(super) struct Plan {
    producer: Placed<ProducerValue>,
    stores: Vec<Stores>,
    consumer: Placed<Read>,
    /// In order.
    replacements: Vec<Replacement>,
    /// What becomes of each lane whose own value no longer travels.
    outcomes: Vec<(LaneId, Outcome)>,
    reused: Vec<LaneId>,
    /// One for each lane to add.
    added: Vec<NewLanes>,
    /// Whether each stage is to reach those without variables.
    is_lowered: Sides<bool>,
}

/// A value that the producer has at an exit.
enum ProducerValue {
    Computed(Computed),
    /// An input, or an output that is read back.
    Read(PortAddress),
}

/// One end of the lane that carries a value.
#[derive(Clone, Copy)]
enum End {
    Declared(PortAddress),
    /// The one with this index in [`Plan::added`].
    Added(usize),
}

impl End {
    fn of(sent: &Sent, choice: &Choice, address: impl Fn(LaneId) -> Option<PortAddress>) -> Option<Self> {
        match sent.lane {
            Some(lane) => address(lane).map(Self::Declared),
            None => choice.added().position(|added| added.candidate == sent.candidate).map(Self::Added),
        }
    }
}

/// The new values of outputs at one exit.
struct Stores {
    before: Value,
    vertex: Option<Value>,
    values: Vec<(End, StepId)>,
}

/// A read of the vector that holds a declared input, or of an added one alone.
struct Read {
    end: End,
    point: ReadPoint,
}

/// A scalar of the consumer that a step gives from now on.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Replacement {
    old: Computed,
    new: StepId,
}

impl Plan {
    /// None if some part of the choice cannot be carried out, or would be repeated too often.
    pub(super) fn new(graph: &Graph, groups: &mut Groups, lanes: &Lanes, choice: &Choice) -> Option<Self> {
        let pair = groups.pair;
        let (mut recipe, mut stores) = (Recipe::new(pair.producer.shader(), graph.candidates.len()), Vec::new());
        for group in groups.list.handles() {
            stores.extend(send(&mut recipe, graph, groups, group, lanes, choice)?);
        }
        let mut receiver = Receiver {
            pair,
            graph,
            lanes,
            choice,
            recipe: Recipe::new(pair.consumer.shader(), graph.candidates.len()),
            steps: FastMap::default(),
            vectors: FastMap::default(),
        };
        let mut replacements = receiver.replacements()?;
        replacements.sort_unstable();
        let outcome = |(id, &role): (CandidateId, &Role)| {
            let outcome = match role {
                Role::Travels => return None,
                Role::Unused => Outcome::Hoisted,
                Role::Computed if graph[id].varies_with.is_none() => Outcome::Uniform,
                Role::Computed => Outcome::Rebuilt,
            };
            Some((graph[id].lane()?, outcome))
        };
        Some(Self {
            producer: recipe.place(),
            stores,
            consumer: receiver.recipe.place(),
            replacements,
            outcomes: choice.roles.iter().filter_map(outcome).collect(),
            reused: choice.sent.iter().filter_map(|sent| sent.lane).collect(),
            added: choice.added().map(|sent| groups.list[sent.group].like).collect(),
            is_lowered: Sides::from_fn(|mode| is_lowered(pair, mode)),
        })
    }

    pub(super) fn commit(self, producer: &mut LinkStage, consumer: &mut LinkStage, lanes: &mut Lanes) {
        self.outcomes.iter().for_each(|&(lane, outcome)| lanes[lane].outcome = outcome);
        self.reused.iter().for_each(|&lane| lanes[lane].reuse());
        let mut added = Vec::new();
        for alike in self.added.chunk_by(PartialEq::eq) {
            added.extend(lanes.grow(producer, consumer, self.is_lowered, alike[0], alike.len() as u32));
        }
        let address = |end: End| match end {
            End::Declared(address) => address,
            End::Added(index) => added[index].output,
        };
        if !self.stores.is_empty() {
            let shader = producer.shader_mut();
            let values = self.producer.make(consumer.shader(), shader, |b, value| match value {
                ProducerValue::Computed(computed) => computed.fetch(b),
                ProducerValue::Read(address) => address.read_scalar(b, &ReadPoint::PLAIN),
            });
            for Stores { before, vertex, values: steps } in self.stores {
                store_scalars(
                    shader,
                    before,
                    vertex,
                    steps.into_iter().map(|(end, step)| (address(end), values[step])).collect(),
                );
            }
        }
        let shader = consumer.shader_mut();
        let values = self.consumer.make(producer.shader(), shader, |b, read| match read.end {
            End::Declared(address) => address.read_vector(b, &read.point),
            End::Added(index) => added[index].input.read_scalar(b, &read.point),
        });
        for scalars in self.replacements.chunk_by(|a, b| a.old.inst == b.old.inst) {
            replace_scalars(shader, scalars[0].old.inst, |_, index| {
                scalars.binary_search_by_key(&index, |scalar| scalar.old.index).ok().map(|at| values[scalars[at].new])
            });
        }
    }
}

fn is_lowered(pair: Pair, mode: Mode) -> bool {
    !pair.shader(mode).ios.is_empty() && (pair.interface(mode).has_lowered() || !pair.interface(mode).has_variables())
}

/// Plans the stores of a group's new values at each of its exits.
fn send(
    recipe: &mut Recipe<ProducerValue>,
    graph: &Graph,
    groups: &mut Groups,
    group: GroupId,
    lanes: &Lanes,
    choice: &Choice,
) -> Option<Vec<Stores>> {
    let pair = groups.pair;
    let sent: Vec<_> = choice.sent.iter().filter(|sent| sent.group == group).collect();
    if sent.is_empty() {
        return Some(Vec::new());
    }
    let (exits, terms) = groups.exits(group)?;
    let stores = |(index, exit): (usize, &mut Exit)| {
        let before = exit.place(pair.producer.shader())?;
        let vertex = pair.accesses(Mode::Output).of_inst(exit.inst).and_then(|access| access.vertex);
        let mut sender = Sender {
            pair,
            graph,
            lanes,
            terms,
            recipe,
            exit,
            index,
            before,
            of_candidate: FastMap::default(),
            of_term: FastMap::default(),
        };
        let values = sent.iter().map(|sent| {
            Some((
                End::of(sent, choice, |lane| lanes[lane].address(pair, Mode::Output))?,
                sender.candidate(sent.candidate)?,
            ))
        });
        let values = values.collect::<Option<_>>()?;
        recipe.is_in_proportion().then_some(Stores { before, vertex, values })
    };
    exits.0.iter_mut().enumerate().map(stores).collect()
}

/// Plans the producer's steps at one exit.
struct Sender<'a, 's> {
    pair: Pair<'a>,
    graph: &'a Graph,
    lanes: &'a Lanes,
    terms: &'a Terms,
    recipe: &'a mut Recipe<'s, ProducerValue>,
    exit: &'a mut Exit,
    index: usize,
    before: Value,
    of_candidate: FastMap<CandidateId, StepId>,
    of_term: FastMap<TermId, StepId>,
}

impl Sender<'_, '_> {
    fn candidate(&mut self, id: CandidateId) -> Option<StepId> {
        if let Some(&step) = self.of_candidate.get(&id) {
            return Some(step);
        }
        let candidate = &self.graph[id];
        let step = if candidate.home == Home::Consumer {
            let operands =
                self.graph.arguments(id).iter().map(|&operand| self.candidate(operand)).collect::<Option<_>>()?;
            define(self.recipe, self.graph, id, operands, self.before)?
        } else {
            let term = at_exit(self.terms, candidate.travel?.term, self.index);
            let own = match self.exit.has(self.terms, term) {
                true => self.term(term)?,
                false => {
                    let address = self.lanes[candidate.lane()?].address(self.pair, Mode::Output)?;
                    self.recipe.fetch(ProducerValue::Read(address), self.before)
                }
            };
            // A foreign operation takes its operands as the consumer had them.
            let input = candidate.lane().and_then(|lane| self.lanes[lane].port(self.pair, Mode::Input));
            let scalar = input.map_or(candidate.scalar, |input| input.scalar);
            self.recipe.compute(Operation::Cast, scalar, vec![own], self.before)
        };
        self.of_candidate.insert(id, step);
        Some(step)
    }

    fn term(&mut self, term: TermId) -> Option<StepId> {
        if let Some(&step) = self.of_term.get(&term) {
            return Some(step);
        }
        let step = match (self.exit.computed.get(&term), self.terms[term].head) {
            (Some(&computed), _) => self.recipe.fetch(ProducerValue::Computed(computed), self.before),
            (None, Head::Input(port)) => {
                let stage = self.pair.producer;
                let address = PortAddress::new(stage.shader(), &stage.inputs, stage.accesses(Mode::Input), port)?;
                self.recipe.fetch(ProducerValue::Read(address), self.before)
            }
            (None, _) => {
                let operands = self.terms.args(term).iter().map(|&arg| self.term(arg)).collect::<Option<_>>()?;
                self.recipe.compute(Operation::of(self.terms, term)?, self.terms[term].scalar, operands, self.before)
            }
        };
        self.of_term.insert(term, step);
        Some(step)
    }
}

fn define<Leaf>(
    recipe: &mut Recipe<Leaf>,
    graph: &Graph,
    id: CandidateId,
    operands: Vec<StepId>,
    before: Value,
) -> Option<StepId> {
    Some(match graph[id].definition.clone()? {
        Definition::Binding => return None,
        Definition::Load(import) => recipe.load(import, before),
        Definition::Compute(operation) => recipe.compute(operation, graph[id].scalar, operands, before),
    })
}

/// Where and how the consumer reads. Reads with equal scopes share the code that replaces them.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Scope {
    function: FunctionId,
    point: ReadPoint,
}

/// Plans the consumer's steps.
struct Receiver<'a> {
    pair: Pair<'a>,
    graph: &'a Graph,
    lanes: &'a Lanes,
    choice: &'a Choice,
    recipe: Recipe<'a, Read>,
    steps: FastMap<(CandidateId, Scope), StepId>,
    /// By first port.
    vectors: FastMap<(PortId, Scope), StepId>,
}

impl Receiver<'_> {
    fn replacements(&mut self) -> Option<Vec<Replacement>> {
        let pair = self.pair;
        let (shader, accesses) = (pair.consumer.shader(), pair.accesses(Mode::Input));
        let (mut rebuilt, mut all) = (Table::filled(pair.consumer.inputs.ports.len(), None), Vec::new());
        for (id, candidate) in self.graph.candidates.iter() {
            match (self.choice.roles[id], candidate.lane()) {
                (Role::Computed, Some(lane)) => rebuilt[self.lanes[lane].ports.input?] = Some(id),
                (Role::Travels, None) => {
                    for &old in &candidate.results {
                        let scope =
                            Scope { function: shader[shader[old.inst].block()?].function, point: ReadPoint::PLAIN };
                        all.push(Replacement { old, new: self.needed(id, scope, old.inst)? });
                    }
                }
                _ => {}
            }
        }
        for access in accesses.list.iter().filter(|access| !access.is_indirect()) {
            let (ports, function) = (accesses.touched(access), shader[shader[access.inst].block()?].function);
            for (vertex, point) in (0..).zip(ReadPoint::all_of(shader, access)) {
                for (at, &port) in (0..).zip(ports) {
                    let Some(id) = port.and_then(|port| rebuilt[port]) else { continue };
                    let old = Computed { inst: access.inst, index: vertex * ports.len() as u32 + at };
                    all.push(Replacement { old, new: self.needed(id, Scope { function, point }, access.inst)? });
                }
            }
        }
        Some(all)
    }

    fn needed(&mut self, id: CandidateId, scope: Scope, before: Value) -> Option<StepId> {
        let step = self.step(id, scope, before)?;
        self.recipe.need(step, before);
        self.recipe.is_in_proportion().then_some(step)
    }

    fn step(&mut self, id: CandidateId, mut scope: Scope, before: Value) -> Option<StepId> {
        let candidate = &self.graph[id];
        if candidate.varies_with.is_none() && self.choice.roles[id] == Role::Computed {
            scope.point = ReadPoint::PLAIN;
        }
        if let Some(&step) = self.steps.get(&(id, scope)) {
            return Some(step);
        }
        let step = if self.choice.roles[id] == Role::Travels {
            match (candidate.lane(), self.choice.sent.iter().find(|sent| sent.candidate == id)) {
                (Some(lane), _) | (_, Some(&Sent { lane: Some(lane), .. })) => self.read(lane, scope, before)?,
                (None, sent) => {
                    self.recipe.fetch(Read { end: End::of(sent?, self.choice, |_| None)?, point: scope.point }, before)
                }
            }
        } else {
            let operands = self
                .graph
                .arguments(id)
                .iter()
                .map(|&operand| self.step(operand, scope, before))
                .collect::<Option<_>>()?;
            define(&mut self.recipe, self.graph, id, operands, before)?
        };
        self.steps.insert((id, scope), step);
        Some(step)
    }

    fn read(&mut self, lane: LaneId, scope: Scope, before: Value) -> Option<StepId> {
        let (lane, address) = (&self.lanes[lane], self.lanes[lane].address(self.pair, Mode::Input)?);
        let key = (address.vector, scope);
        let vector = *self
            .vectors
            .entry(key)
            .or_insert_with(|| self.recipe.fetch(Read { end: End::Declared(address), point: scope.point }, before));
        Some(self.recipe.compute(
            Operation::Part(address.element),
            lane.port(self.pair, Mode::Input)?.scalar,
            vec![vector],
            before,
        ))
    }
}

/// How many copies there would be of code that replaces the reads of a group.
pub(super) struct Copies {
    pub(super) functions: u32,
    pub(super) points: u32,
}

pub(super) fn read_points(pair: Pair, group: &Group) -> Copies {
    let (shader, accesses) = (pair.consumer.shader(), pair.accesses(Mode::Input));
    let mut is_member = Table::filled(pair.consumer.inputs.ports.len(), false);
    group.members.iter().for_each(|member| is_member[member.input] = true);
    let mut scopes = Vec::new();
    for access in accesses.list.iter().filter(|access| accesses.ports(access).any(|port| is_member[port])) {
        let function = shader[access.inst].block().map(|block| shader[block].function.index());
        scopes.extend(ReadPoint::all_of(shader, access).map(|point| (function, point)));
    }
    scopes.sort_unstable();
    scopes.dedup();
    Copies { functions: scopes.chunk_by(|a, b| a.0 == b.0).count() as u32, points: scopes.len() as u32 }
}
