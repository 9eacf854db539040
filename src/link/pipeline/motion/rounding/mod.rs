//! How far a change in the last bits of a value can grow on its way to a result.
//!
//! Arithmetic that crosses an interpolator is rounded differently. The difference starts at the last
//! bit of the largest value in the moved expression, and each later operation multiplies it by its
//! [`slope`]. A value tolerates that if the product stays too small to see. All of this is reckoned
//! in powers of two, taking a number that is not a constant to be about one.

mod rule;
mod scale;

use super::affine::is_affine;
use crate::analysis::flow::{Flow, NodeId, NodeKind};
use crate::analysis::interface::PortId;
use crate::hash::FastMap;
use crate::ir::{Builtin, Effects, Location, Mode, Op, Shader, Stage, SystemValue, Table, Value};
use crate::link::boundary::{Lane, LaneId, Lanes, LinkStage, Tolerance};
use crate::link::pipeline::cost::worked_on;
use std::collections::BinaryHeap;

use rule::{bounds, slope, STEP, TOLERATED, UNUSED, WRAP};
use scale::{add, result, Bits, Origin, Scale, BIT};

/// How many turns a loop is taken to make, if each makes a value larger.
const TURNS: Bits = 16;
/// The size of a counter after that many.
const COUNTER: Bits = 4 * BIT;

/// The scale and gain of each node of one stage.
pub(crate) struct Tolerances {
    scales: Table<NodeId, Scale>,
    /// The most that any result magnifies a difference in it.
    gains: Table<NodeId, Bits>,
    /// Whether some result would be finite though it were not.
    is_bounded: Table<NodeId, bool>,
}

/// Sets which lanes tolerate a change of rounding, and returns the same of a fragment shader's nodes.
pub(crate) fn assess_rounding(stages: &[LinkStage], boundaries: &mut [Lanes]) -> Option<Tolerances> {
    let (mut all, carried) = find_scales(stages, boundaries);
    let mut later = Table::default();
    for (index, stage) in stages.iter().enumerate().skip(1).rev() {
        let output = |port: PortId| match stage.outputs[port].cell.location {
            location if is_color(stage.shader(), location) => 0,
            _ if stage.outputs[port].io.is_captured() => STEP,
            // Positions, depth and the other built-ins decide which pixels are drawn.
            _ => boundaries.get(index).and_then(|lanes| lanes.of(Mode::Output, port)).map_or(STEP, |lane| later[lane]),
        };
        let inputs =
            stage.values().zip(all[index].as_mut()).and_then(|(flow, own)| own.find_gains(stage, flow, output));
        all[index].take_if(|_| inputs.is_none());
        let gain =
            |lane: &Lane| lane.ports.input.map_or(UNUSED, |port| inputs.as_ref().map_or(WRAP, |gains| gains[port]));
        let lanes = &mut boundaries[index - 1];
        later = Table::of(lanes.all().map(gain));
        lanes
            .list
            .handles()
            .for_each(|lane| lanes[lane].tolerance = tolerance(carried[index - 1][lane].error, later[lane]));
    }
    all.pop().flatten()
}

/// The scales of each stage's nodes, and of the lanes of each boundary.
fn find_scales(stages: &[LinkStage], boundaries: &[Lanes]) -> (Vec<Option<Tolerances>>, Vec<Table<LaneId, Scale>>) {
    let (mut all, mut carried) = (Vec::new(), Vec::<Table<LaneId, Scale>>::new());
    for (index, stage) in stages.iter().enumerate() {
        let input = |port| Some(carried.last()?[boundaries[index - 1].of(Mode::Input, port)?]);
        let own = stage
            .values()
            .map(|flow| Tolerances::new(stage.shader(), flow, |port| input(port).unwrap_or(Scale::input())));
        let leaving = |lane: &Lane| {
            let (flow, own) = stage.values().zip(own.as_ref())?;
            let exports = flow.exports(lane.ports.output?);
            exports.iter().map(|export| own.scale(flow, export.value)).reduce(Scale::either).map(Scale::arriving)
        };
        carried.extend(
            boundaries
                .get(index)
                .map(|lanes| Table::of(lanes.all().map(|lane| leaving(lane).unwrap_or(Scale::input())))),
        );
        all.push(own);
    }
    (all, carried)
}

fn tolerance(error: Bits, gain: Bits) -> Tolerance {
    match gain {
        _ if gain == UNUSED || add(error, gain) <= TOLERATED => Tolerance::Full,
        _ if gain > STEP / 2 && add(error, gain - STEP) <= TOLERATED && gain < WRAP => Tolerance::AwayFromEdges,
        _ => Tolerance::None,
    }
}

fn is_color(shader: &Shader, output: Location) -> bool {
    shader.stage == Stage::Fragment && matches!(output, Location::Generic(_) | Location::Builtin(Builtin::FragColor))
}

/// Whether an instruction only hands its operands to the world outside, as an image store does.
fn is_sink(shader: &Shader, inst: Value) -> bool {
    let effects = shader.effects(inst);
    if shader[inst].op == Op::StoreOutput {
        return is_color(shader, shader.io(inst).qualifiers.location);
    }
    shader[inst].op == Op::Foreign
        && shader[inst].ty == shader.types.void()
        && effects.contains(Effects::KNOWN)
        && !effects.intersects(Effects::LOCAL_MEMORY | Effects::READS_MEMORY | Effects::DISCARD)
}

/// The instruction whose operands are a node's dependencies.
fn operation(flow: &Flow, shader: &Shader, node: NodeId) -> Option<(Op, Value)> {
    match flow[node].kind {
        NodeKind::Compute(op) if flow[node].same == node && op != Op::Copy => Some((op, flow.inst_of(node)?)),
        NodeKind::Site(inst) if is_sink(shader, inst) => None,
        NodeKind::Site(inst)
            if shader[inst].op == Op::Foreign && !shader.effects(inst).contains(Effects::COMPONENTWISE) =>
        {
            Some((Op::Foreign, inst))
        }
        _ => None,
    }
}

/// Whether `next` is the value that a loop carries, plus or minus a constant.
fn counts(flow: &Flow, carried: NodeId, next: NodeId) -> bool {
    let next = flow[next].same;
    matches!(flow[next].kind, NodeKind::Compute(Op::IAdd | Op::ISub | Op::FAdd | Op::FSub))
        && flow.deps(next).iter().any(|&dep| flow[dep].same == carried)
        && flow.deps(next).iter().any(|&dep| flow.constant(dep).is_some())
}

impl Tolerances {
    pub(super) fn of(&self, node: NodeId) -> Tolerance {
        tolerance(self.scales[node].error, self.gains[node])
    }

    /// Whether a node could go through an interpolator, which also turns infinity into NaN.
    pub(super) fn may_be_interpolated(&self, node: NodeId) -> bool {
        self.of(node) == Tolerance::Full && !(self.scales[node].may_be_infinite && self.is_bounded[node])
    }

    /// A value that a loop carries starts at its first size. If the first turn makes it larger, it gets that size.
    /// If the next does so again, it gets the growth of many turns.
    fn new(shader: &Shader, flow: &Flow, input: impl Fn(PortId) -> Scale) -> Self {
        let mut carried = FastMap::default();
        let mut this = Self::with_carried(shader, flow, &input, &mut carried);
        for turns in [1, TURNS] {
            let mut has_grown = false;
            for (&node, growth) in &mut carried {
                let back =
                    flow.deps(node).iter().filter(|&&dep| dep > node).map(|&dep| this.scale(flow, dep).size).max();
                let more = back.map_or(0, |back| back - this.scales[node].size).max(0);
                *growth = add(*growth, (more * turns).min(WRAP));
                has_grown |= more > 0;
            }
            if !has_grown {
                break;
            }
            this = Self::with_carried(shader, flow, &input, &mut carried);
        }
        this
    }

    /// `carried` has the growth of the values that loops carry, and gets an entry for each.
    fn with_carried(
        shader: &Shader,
        flow: &Flow,
        input: impl Fn(PortId) -> Scale,
        carried: &mut FastMap<NodeId, Bits>,
    ) -> Self {
        let mut this = Self {
            scales: Table::with_capacity(flow.nodes.len()),
            gains: Table::default(),
            is_bounded: Table::default(),
        };
        let mut operands = Vec::new();
        for (id, node) in flow.nodes.iter() {
            let of_site = |this: &Self| node.parent.map_or(Scale::input(), |site| this.scales[site]);
            let scale = match node.kind {
                // Those that use it ask the other.
                _ if node.same != id => Scale::default(),
                NodeKind::Const(bits) => Scale::of_untyped(u64::from_ne_bytes(bits)),
                NodeKind::Uniform(..) => Scale::uniform(),
                NodeKind::Undefined | NodeKind::Block(_) => Scale::default(),
                NodeKind::Input(port) | NodeKind::FromInput(port) => input(port),
                NodeKind::System(SystemValue::FragCoord, 0 | 1) => Scale::pixels(),
                NodeKind::ForeignPart => of_site(&this),
                NodeKind::Opaque if flow.deps(id).is_empty() => Scale { varies: true, ..of_site(&this) },
                // It most likely keeps its default, or gets a value of that order.
                NodeKind::Site(inst) if shader[inst].op == Op::SpecConst => {
                    let scalar = shader.types.scalar_of(shader[inst].ty).zip(shader.literals(inst).get(1));
                    scalar.map_or(Scale::input(), |(scalar, &bits)| {
                        Scale::input().either(Scale::of_constant(bits, scalar))
                    })
                }
                // It has passed through medium precision.
                NodeKind::Compute(Op::Copy) => this.scale(flow, flow.deps(id)[0]),
                NodeKind::Site(_) | NodeKind::Compute(_) => match operation(flow, shader, id) {
                    Some((op, inst)) => this.computed(shader, flow, id, op, inst, &mut operands),
                    None => Scale::default(),
                },
                _ => {
                    let earlier = flow.deps(id).iter().filter(|&&dep| dep < id);
                    let first = earlier.fold(Scale::input(), |all, &dep| all.either(this.scale(flow, dep)));
                    let mut later = flow.deps(id).iter().filter(|&&dep| dep > id).peekable();
                    match later.peek().is_some().then(|| later.all(|&dep| counts(flow, id, dep))) {
                        None => first,
                        Some(true) => Scale { size: first.size.max(COUNTER), ..first },
                        Some(false) => {
                            Scale { origin: Some(Origin::Node(id)), ..first.grown(*carried.entry(id).or_insert(0)) }
                        }
                    }
                }
            };
            this.scales.push(scale);
        }
        this
    }

    fn scale(&self, flow: &Flow, node: NodeId) -> Scale {
        self.scales.get(flow[node].same).copied().unwrap_or(Scale::input())
    }

    /// Leaves the scales of a node's operands in `operands`. Constants are read as of the last one's type.
    fn gather(&self, shader: &Shader, flow: &Flow, node: NodeId, inst: Value, operands: &mut Vec<Scale>) {
        let scalar_of = |value: Value| shader.types.scalar_of(shader[value].ty);
        let last = shader.args(inst).last().and_then(|&arg| scalar_of(arg));
        let scalar = last.map(|last| worked_on(scalar_of(inst).unwrap_or(last), last));
        let is_integer = scalar.is_some_and(|scalar| !scalar.is_float());
        operands.clear();
        operands.extend(flow.deps(node).iter().map(|&dep| {
            let constant = flow.constant(dep).zip(scalar).map(|(bits, scalar)| Scale::of_constant(bits, scalar));
            let own = constant.unwrap_or_else(|| self.scale(flow, dep));
            let itself = match flow[flow[dep].same].kind {
                NodeKind::Input(port) => Origin::Input(port),
                _ => Origin::Node(flow[dep].same),
            };
            Scale { is_integer, origin: own.origin.or(Some(itself)), ..own }
        }));
    }

    fn computed(
        &self,
        shader: &Shader,
        flow: &Flow,
        node: NodeId,
        op: Op,
        inst: Value,
        operands: &mut Vec<Scale>,
    ) -> Scale {
        self.gather(shader, flow, node, inst, operands);
        let effects = shader.effects(inst);
        let gives_integers = shader.types.scalar_of(shader[inst].ty).is_some_and(|scalar| !scalar.is_float());
        let mut scale = result(op, effects, operands, gives_integers);
        scale.origin = flow.deps(node).iter().filter_map(|&dep| self.scale(flow, dep).origin).max();
        scale.error = scale.size;
        if is_affine(op, operands.len(), |at| !operands[at].varies) {
            for (at, operand) in operands.iter().enumerate().filter(|(_, operand)| operand.varies) {
                scale.error = scale.error.max(add(operand.error, slope(op, effects, operands, at)));
            }
        }
        scale
    }

    /// Returns the gain of each input port, given that of each output. None if loops keep raising them.
    fn find_gains(
        &mut self,
        stage: &LinkStage,
        flow: &Flow,
        output: impl Fn(PortId) -> Bits,
    ) -> Option<Table<PortId, Bits>> {
        let (shader, mut gains) = (stage.shader(), Table::filled(flow.nodes.len(), UNUSED));
        let mut is_bounded = Table::filled(flow.nodes.len(), false);
        let mut inputs = Table::filled(stage.inputs.ports.len(), UNUSED);
        // What the shader stores, it may read back and do anything with.
        let is_output = |root: NodeId| flow.inst(root).or(flow.inst_of(root)).is_some_and(|inst| is_sink(shader, inst));
        flow.roots().for_each(|root| gains[root] = if is_output(root) { 0 } else { WRAP });
        for port in stage.outputs.ports.handles() {
            flow.exports(port).iter().for_each(|export| gains[export.value] = gains[export.value].max(output(port)));
        }
        // Nearly all dependencies point backwards. Those that do not are visited again.
        let (mut again, mut operands, mut fuel) = (BinaryHeap::new(), Vec::new(), 16 * flow.nodes.len());
        for cursor in flow.nodes.handles().rev() {
            let mut next = Some(cursor).filter(|_| gains[cursor] != UNUSED);
            while let Some(id) = next {
                let (node, gain, bounded) = (&flow[id], gains[id], is_bounded[id]);
                let mut raise = |other: NodeId, gain: Bits, bounded: bool| {
                    if gains[other] < gain || bounded && !is_bounded[other] {
                        (gains[other], is_bounded[other]) = (gains[other].max(gain), is_bounded[other] || bounded);
                        again.extend((other >= cursor).then_some(other));
                    }
                };
                node.parent.into_iter().for_each(|parent| raise(parent, gain, bounded));
                match (node.kind, operation(flow, shader, id)) {
                    (NodeKind::Copy(source), _) => raise(source, gain, bounded),
                    (NodeKind::Input(port) | NodeKind::FromInput(port), _) => inputs[port] = inputs[port].max(gain),
                    (_, Some((op, inst))) => {
                        self.gather(shader, flow, id, inst, &mut operands);
                        let (effects, deps) = (shader.effects(inst), flow.deps(id));

                        // What follows a texture or a step sees only their results.
                        let is_cut_off = effects.contains(Effects::TEXTURE) || !effects.contains(Effects::CONTINUOUS);
                        let onward = if is_cut_off { 0 } else { gain };
                        let bounded = bounded && !effects.intersects(Effects::TEXTURE | Effects::UNIT_RANGE);
                        for (at, &dep) in deps.iter().enumerate() {
                            raise(
                                dep,
                                add(onward, slope(op, effects, &operands, at)),
                                bounded || bounds(op, effects, at),
                            );
                        }
                    }
                    _ => {}
                }
                if operation(flow, shader, id).is_none() {
                    flow.deps(id).iter().for_each(|&dep| raise(dep, gain, bounded));
                }
                fuel = fuel.checked_sub(1)?;
                next = again.pop();
            }
        }
        (self.gains, self.is_bounded) = (gains, is_bounded);
        Some(inputs)
    }
}
