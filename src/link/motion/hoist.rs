//! Moving a fragment shader's arithmetic on its inputs into the producer.

use super::cut::{Graph, MAX_VERTICES};
use super::emit::{emit, for_each_term, Emitted};
use super::loads::Loads;
use super::movable::{scalar_type, Movable};
use super::sight::Sight;
use super::taps::{at_exit, exits, Exit};
use crate::analysis::flow::{Flow, Live, Node, NodeId, What};
use crate::analysis::terms::{Blends, Head, TermId, Terms};
use crate::ir::{Builder, Mode, Shader, ShaderFlags, Stage, Value};
use crate::link::exports::exported;
use crate::link::lanes::{Lanes, Outcome};
use crate::link::needs::mark_last;
use crate::link::pair::Pair;
use crate::link::propagate::arrive_alike;
use crate::link::reads::{load_port, read_anywhere, replace_scalars, store_ports};
use crate::link::stage::{Edit, Linking};
use crate::link::LinkOptions;
use std::collections::BTreeSet;

pub(in crate::link) fn move_backwards(
    producer: &mut Linking,
    consumer: &mut Linking,
    lanes: &mut Lanes,
    options: &LinkOptions,
) {
    mark_last(consumer);
    let pair = Pair { producer, consumer };
    let applies = pair.is_rasterized() && !producer.shader().stage.shares_outputs() && !lanes.has_unknown_extent();
    if !applies || pair.either_has(ShaderFlags::FLOAT_CONTROLS) {
        return;
    }
    if let Some(plan) = Plan::new(pair, lanes, options) {
        plan.apply(producer, consumer, lanes);
    }
}

struct Plan {
    terms: Terms,
    /// `(lane, term)`: the results that travel, in the lanes of inputs that no longer need to.
    sent: Vec<(u32, TermId)>,
    /// `(instruction, scalar, lane)`: where the consumer had them.
    replaced: Vec<(Value, u32, u32)>,
    /// The lanes whose own values no longer travel.
    freed: Vec<u32>,
}

impl Plan {
    fn new(pair: Pair, lanes: &Lanes, options: &LinkOptions) -> Option<Self> {
        let (shader, flow, live) = (pair.consumer.shader(), pair.consumer.flow()?, pair.consumer.live()?);
        let mut sight = Sight::new(shader, pair.producer.shader(), options);
        let mut terms = None;
        let families = Movable::find(pair, lanes, &mut sight, &mut terms)?;
        let mut terms = terms.unwrap_or_else(|| Terms::new(flow, Blends::None));
        let (mut movable, mut newest, mut distinct) = (Vec::new(), 0, 0);
        for node in (0..flow.nodes.len() as NodeId).filter(|&node| families.family(node).is_some()) {
            let scalar = match flow[node].what {
                What::Input(port) => pair.consumer.inputs[port].scalar,
                _ => scalar_type(shader, flow, node),
            };
            let term = terms.of(shader, flow, node, scalar);
            movable.push((term, node));
            // Each of them would be in the graph, so there is no use in going on.
            (newest, distinct) = (newest.max(term), distinct + usize::from(term > newest));
            (distinct < MAX_VERTICES).then_some(())?;
        }
        let wanted = families.wanted(flow, live);
        let mut wanted_terms: Vec<_> =
            movable.iter().filter(|(_, node)| wanted[*node as usize]).map(|&(term, _)| term).collect();
        // An input that is also interpolated elsewhere in the pixel must still travel.
        let held_port = |(id, node): (usize, &Node)| match node.what {
            What::FromInput(port) if live.nodes[id] => Some(port),
            _ => None,
        };
        let held: BTreeSet<_> = flow.nodes.iter().enumerate().filter_map(held_port).collect();
        let inputs =
            movable.iter().filter(|&&(term, _)| matches!(terms[term].head, Head::Input(port) if held.contains(&port)));
        wanted_terms.extend(inputs.map(|&(term, _)| term));

        let graph = Graph::new(wanted_terms.into_iter(), |term, found| {
            found.extend(terms.args(term).iter().filter(|&&arg| !terms.is_uniform(arg)));
        });
        let is_input = |term: TermId| matches!(terms[term].head, Head::Input(_));
        let is_understood = |&term: &TermId| {
            matches!(terms[term].head, Head::Input(_) | Head::Op(_) | Head::Foreign(_) | Head::Part(_))
        };
        (graph.is_complete() && graph.terms.iter().all(is_understood)).then_some(())?;
        let node_of = |term: TermId| movable.iter().find(|(own, _)| *own == term).map(|&(_, node)| node);
        let can_travel = |term: TermId| {
            let fits = |node: NodeId| {
                terms[term].scalar.is_float()
                    || families.family(node).is_some_and(|lane| !lanes[lane].scalar.is_float())
            };
            terms[term].scalar.bits == 32 && node_of(term).is_some_and(fits)
        };
        let cut = graph.min_cut(|term| is_input(term) || can_travel(term));

        let mut freed = Vec::new();
        for_each_term(&terms, cut.iter().copied(), |term| {
            if let (Head::Input(port), false) = (terms[term].head, cut.contains(&term)) {
                freed.push(lanes.of(Mode::Input, port));
            }
        });
        freed.sort_unstable();
        let mut spare = freed.clone();
        let mut plan = Self { sent: Vec::new(), replaced: Vec::new(), freed, terms };
        for term in cut.into_iter().filter(|&term| !matches!(plan.terms[term].head, Head::Input(_))) {
            let family = &lanes[families.family(node_of(term)?)?];
            // Bits that pass through a float could be flushed or quieted.
            let fits = |&lane: &u32| {
                arrive_alike(pair, &lanes[lane], family)
                    && (plan.terms[term].scalar.is_float() || !lanes[lane].scalar.is_float())
            };
            let lane = spare.remove(spare.iter().position(fits)?);
            plan.sent.push((lane, term));
            let results =
                movable.iter().filter(|(own, _)| *own == term).filter_map(|&(_, node)| flow.result_of(shader, node));
            plan.replaced.extend(results.map(|(inst, index)| (inst, index, lane)));
        }
        (!plan.sent.is_empty() && (!spare.is_empty() || plan.spares_an_instruction(shader, flow, live, &movable)))
            .then_some(plan)
    }

    /// Whether the fragment shader no longer needs any scalar of some instruction.
    fn spares_an_instruction(&self, shader: &Shader, flow: &Flow, live: &Live, movable: &[(TermId, NodeId)]) -> bool {
        let is_sent = |term: TermId| self.sent.iter().any(|&(_, sent)| sent == term);
        movable.iter().filter(|&&(term, _)| is_sent(term)).map(|&(_, node)| flow[node].parent).any(|site| {
            let count = flow.inst(site).map_or(0, |inst| shader.types.scalar_count(shader[inst].ty));
            (site + 1..=site + count)
                .all(|node| !live.nodes[node as usize] || self.terms.built(flow, node).is_some_and(is_sent))
        })
    }

    fn apply(mut self, producer: &mut Linking, consumer: &mut Linking, lanes: &mut Lanes) -> Option<()> {
        self.compute_in_producer(producer, consumer, lanes)?;
        self.freed.iter().for_each(|&lane| lanes[lane].outcome = Outcome::Hoisted);
        self.sent.iter().for_each(|&(lane, _)| lanes[lane].reuse());
        let Edit { shader, interface, accesses } = consumer.edit(Mode::Input);
        self.replaced.sort_unstable();
        for scalars in self.replaced.chunk_by(|a, b| a.0 == b.0) {
            replace_scalars(shader, scalars[0].0, |b, _, index| {
                let &(_, _, lane) = scalars.iter().find(|scalar| scalar.1 == index)?;
                read_anywhere(b, interface, &accesses, lanes[lane].input)
            });
        }
        Some(())
    }

    /// None, with nothing changed, if the old outputs cannot be had at every exit.
    fn compute_in_producer(&self, producer: &mut Linking, consumer: &Linking, lanes: &Lanes) -> Option<()> {
        let flow = producer.flow()?;
        let mut ports = Vec::new();
        for_each_term(&self.terms, self.sent.iter().map(|&(_, term)| term), |term| {
            if let Head::Input(port) = self.terms[term].head {
                ports.push((port, lanes[lanes.of(Mode::Input, port)].output));
            }
        });
        let mut own = Terms::new(flow, Blends::None);
        let mut value_of =
            |output| exported(producer.shader(), flow, &mut own, output, producer.outputs[output].scalar).value;
        let values: Vec<_> = ports.iter().map(|&(_, output)| value_of(output)).collect();
        let mut exits = exits(producer, flow, &mut own, ports.iter().map(|&(_, output)| output))?;
        // Where a value is not at hand, the output is read back. After an emit, that would find
        // the new value in place of one that the shader wrote once for all its vertices.
        let emits = producer.shader().stage == Stage::Geometry;
        let can_read_back = !emits && ports.iter().all(|&(_, output)| producer.outputs[output].variable.is_some());
        let has_all =
            |(index, exit): (usize, &Exit)| values.iter().all(|&value| exit.has(&own, at_exit(&own, value, index)));
        let is_at_hand = exits.iter().enumerate().all(has_all);
        (is_at_hand || can_read_back).then_some(())?;
        if !is_at_hand {
            exits.sort_by_key(|exit| exit.inst);
            exits.dedup_by_key(|exit| exit.inst);
        }

        let Edit { shader, interface, accesses } = producer.edit(Mode::Output);
        let loads = Loads::declare(consumer.shader(), shader, &self.terms, self.sent.iter().map(|&(_, term)| term));
        for (index, exit) in exits.iter().enumerate() {
            let mut b = Builder::before(shader, exit.inst);
            let (mut loads, mut emitted, mut tapped) = (loads.clone(), Emitted::default(), Emitted::default());
            let mut given = |b: &mut Builder, term: TermId| {
                let Head::Input(port) = self.terms[term].head else { return loads.load(b, &self.terms, term) };
                let at = ports.iter().position(|&(input, _)| input == port)?;
                let value = match is_at_hand {
                    true => exit.value(b, &own, at_exit(&own, values[at], index), &mut tapped),
                    false => load_port(b, interface, ports[at].1)?,
                };
                let ty = b.shader.types.scalar(self.terms[term].scalar);
                Some(b.cast(value, ty))
            };
            let results: Vec<_> =
                self.sent.iter().map(|&(_, term)| emit(&mut b, &self.terms, term, &mut emitted, &mut given)).collect();
            let ports = self.sent.iter().map(|&(lane, _)| lanes[lane].output);
            store_ports(&mut b, interface, &accesses, None, ports.zip(results).collect());
        }
        Some(())
    }
}
