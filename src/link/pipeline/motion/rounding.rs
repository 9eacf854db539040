//! How far a change in the last bits of a value can grow on its way to a result.
//!
//! Arithmetic that crosses an interpolator is rounded differently. The difference starts at the last
//! bit of the largest value in the moved expression, and each later operation multiplies it by its
//! [`slope`]. A value tolerates that if the product stays too small to see. All of this is reckoned
//! in powers of two, taking a number that is not a constant to be about one.

use super::affine::is_affine;
use crate::analysis::flow::{Flow, NodeId, NodeKind};
use crate::analysis::interface::PortId;
use crate::ir::{Builtin, Effects, InstFlags, Location, Mode, Op, Shader, Stage, SystemValue, Table, Value};
use crate::link::boundary::{Lane, LaneId, Lanes, LinkStage, Tolerance};
use std::collections::BinaryHeap;

/// A base-2 logarithm, in eighths.
type Bits = i16;

const BIT: Bits = 8;
/// A float has 24 bits, a picture shows 10, and an expression may be off by a few of the last.
const TOLERATED: Bits = 12 * BIT;
/// The gain ahead of a step, which turns any difference at its edge into another picture.
const STEP: Bits = 40 * BIT;
/// The gain ahead of a wrap, which has edges everywhere. Sums stop here.
const WRAP: Bits = 100 * BIT;
/// The gain of a value that reaches no result.
const UNUSED: Bits = Bits::MIN;
/// Two values that both vary may be nearly equal, and their difference is then scaled up again.
const CANCELLATION: Bits = 10 * BIT;
/// Near a pole, as in a division, a root or a normalization.
const POLE: Bits = 3 * BIT;
/// Of a filtered texture. Samplers drop the last bits of coordinates, so what follows does not count.
const TEXTURE: Bits = 6 * BIT;
/// Medium precision has this many fewer.
const RELAXED: Bits = 13 * BIT;
/// The size of a window coordinate.
const WINDOW: Bits = 11 * BIT;

fn add(a: Bits, b: Bits) -> Bits {
    if a.max(b) >= WRAP {
        WRAP
    } else {
        (a + b).clamp(-WRAP, WRAP)
    }
}

/// What is known of a value from the way that it is computed.
#[derive(Clone, Copy, Default)]
struct Scale {
    size: Bits,
    /// The size of the number whose last bit is in doubt, if all the affine steps to it move.
    error: Bits,
    varies: bool,
    is_negated: bool,
}

impl Scale {
    const INPUT: Self = Self { size: 0, error: 0, varies: true, is_negated: false };

    fn of_constant(bits: u64, width: u8) -> Self {
        let (fraction, bias) = match width {
            16 => (10, 15),
            32 => (23, 127),
            _ => (52, 1023),
        };
        // A float's exponent and top bits are nearly its logarithm.
        let eighths = (bits & u64::MAX >> (65 - width.max(16))) >> (fraction - 3);
        let size = (eighths as Bits - bias * BIT).clamp(-WRAP, WRAP);
        Self { size, error: size, varies: false, is_negated: bits >> (width - 1) & 1 != 0 }
    }

    fn widest(self, other: Self) -> Self {
        let (size, error) = (self.size.max(other.size), self.error.max(other.error));
        Self { size, error, varies: self.varies || other.varies, is_negated: self.is_negated && other.is_negated }
    }
}

/// The one rule: how much an operation magnifies a difference in its operand `at`.
fn slope(op: Op, effects: Effects, operands: &[Scale], at: usize, divides_by_constant: bool) -> Bits {
    let size = |at: usize| operands[at].size;
    let cancels = |a: Scale, b: Scale, subtracts: bool| {
        let is_difference = subtracts != (a.is_negated != b.is_negated);
        Bits::from(a.varies && b.varies && is_difference) * CANCELLATION
    };
    let others =
        || operands.iter().enumerate().filter(|&(other, _)| other != at).fold(0, |most, (_, s)| s.size.max(most));
    match (op, at) {
        _ if effects.contains(Effects::WRAPS) || op == Op::Bitcast => WRAP,
        _ if !effects.contains(Effects::CONTINUOUS) => STEP,
        _ if effects.contains(Effects::TEXTURE) => TEXTURE,
        _ if effects.contains(Effects::DERIVATIVE) => WRAP,
        (Op::FAdd | Op::FSub, _) => cancels(operands[0], operands[1], op == Op::FSub),
        (Op::FMul, _) => size(1 - at),
        (Op::Fma, 2) => cancels(product(operands[0], operands[1]), operands[2], false),
        (Op::Fma, _) => add(size(1 - at), cancels(product(operands[0], operands[1]), operands[2], false)),
        (Op::Mix, 2) => size(0).max(size(1)),
        (Op::Mix, _) => size(2).max(0),
        (Op::Dot, _) => size((at + operands.len() / 2) % operands.len()),
        (Op::FDiv, 0) if divides_by_constant => -size(1),
        (Op::FDiv, 0) => add(POLE, (-size(1)).max(0)),
        (Op::FDiv, _) => add(POLE, add(size(0), (-2 * size(1)).max(0))),
        _ if effects.contains(Effects::STEEP) => POLE.max(others()),
        _ if effects.contains(Effects::COMPONENTWISE) => 0,
        _ => others(),
    }
}

fn product(a: Scale, b: Scale) -> Scale {
    Scale { size: add(a.size, b.size), is_negated: a.is_negated != b.is_negated, ..a.widest(b) }
}

/// The result of an operation, as far as its size and sign go.
fn result(op: Op, effects: Effects, operands: &[Scale]) -> Scale {
    let widest = operands.iter().copied().reduce(Scale::widest).unwrap_or_default();
    match (op, operands) {
        (Op::FNeg, &[a]) => Scale { is_negated: !a.is_negated, ..a },
        (Op::FSub, &[a, b]) => a.widest(Scale { is_negated: !b.is_negated, ..b }),
        (Op::FMul, &[a, b]) => product(a, b),
        (Op::Fma, &[a, b, c]) => product(a, b).widest(c),
        (Op::Mix, &[a, b, t]) => Scale { size: add(a.size.max(b.size), t.size.max(0)), ..widest },
        (Op::FDiv, &[a, b]) => Scale { size: add(a.size, -b.size), ..widest },
        (Op::Dot, _) => {
            let (left, right) = operands.split_at(operands.len() / 2);
            left.iter().zip(right).map(|(&a, &b)| product(a, b)).reduce(Scale::widest).unwrap_or(widest)
        }
        _ if effects.intersects(Effects::UNIT_RANGE | Effects::TEXTURE) => {
            Scale { size: 0, is_negated: false, ..widest }
        }
        (Op::FAdd, _) => widest,
        _ => Scale { size: widest.size.max(0), is_negated: false, ..widest },
    }
}

/// The scale and gain of each node of one stage.
pub(crate) struct Tolerances {
    scales: Table<NodeId, Scale>,
    /// The most that any result magnifies a difference in it.
    gains: Table<NodeId, Bits>,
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
            .map(|flow| Tolerances::new(stage.shader(), flow, |port| input(port).unwrap_or(Scale::INPUT)));
        let leaving = |lane: &Lane| {
            let (exports, own) = (stage.values()?.exports(lane.ports.output?), own.as_ref()?);
            exports.iter().map(|export| own.scales[export.value]).reduce(Scale::widest)
        };
        carried.extend(
            boundaries.get(index).map(|lanes| Table::of(lanes.all().map(|lane| leaving(lane).unwrap_or(Scale::INPUT)))),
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

impl Tolerances {
    pub(super) fn of(&self, node: NodeId) -> Tolerance {
        tolerance(self.scales[node].error, self.gains[node])
    }

    fn new(shader: &Shader, flow: &Flow, input: impl Fn(PortId) -> Scale) -> Self {
        let mut this = Self { scales: Table::with_capacity(flow.nodes.len()), gains: Table::default() };
        let mut operands = Vec::new();
        for (id, node) in flow.nodes.iter() {
            let of_site = |this: &Self| node.parent.map_or(Scale::INPUT, |site| this.scales[site]);
            let scale = match node.kind {
                _ if node.same != id => this.scales.get(node.same).copied().unwrap_or(Scale::INPUT),
                NodeKind::Const(_) | NodeKind::Uniform(..) | NodeKind::Undefined | NodeKind::Block(_) => {
                    Scale::default()
                }
                NodeKind::Input(port) | NodeKind::FromInput(port) => input(port),
                NodeKind::System(SystemValue::FragCoord, 0 | 1) => {
                    Scale { size: WINDOW, error: WINDOW, ..Scale::INPUT }
                }
                NodeKind::ForeignPart => of_site(&this),
                NodeKind::Opaque if flow.deps(id).is_empty() => Scale { varies: true, ..of_site(&this) },
                NodeKind::Site(_) | NodeKind::Compute(_) => match operation(flow, shader, id) {
                    Some((op, inst)) => this.computed(shader, flow, id, op, inst, &mut operands),
                    None => Scale::default(),
                },
                // A value that a loop carries is taken at its first size.
                _ => flow
                    .deps(id)
                    .iter()
                    .filter(|&&dep| dep < id)
                    .fold(Scale::INPUT, |all, &dep| all.widest(this.scale(flow, dep, 32))),
            };
            this.scales.push(scale);
        }
        this
    }

    fn scale(&self, flow: &Flow, node: NodeId, width: u8) -> Scale {
        flow.constant(node).map_or(self.scales[node], |bits| Scale::of_constant(bits, width))
    }

    /// Leaves the scales of a node's operands in `operands`. A constant that is no float has none.
    fn gather(&self, shader: &Shader, flow: &Flow, node: NodeId, inst: Value, operands: &mut Vec<Scale>) {
        let scalar = shader.args(inst).last().and_then(|&arg| shader.types.scalar_of(shader[arg].ty));
        let width = scalar.filter(|scalar| scalar.is_float()).map(|scalar| scalar.bits);
        operands.clear();
        operands.extend(flow.deps(node).iter().map(|&dep| match width {
            Some(width) => self.scale(flow, dep, width),
            None => self.scales[dep],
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
        let mut scale = result(op, effects, operands);
        scale.error = scale.size;
        if is_affine(op, operands.len(), |at| !operands[at].varies) {
            let by_constant = op == Op::FDiv && flow.constant(flow.deps(node)[1]).is_some();
            for (at, operand) in operands.iter().enumerate().filter(|(_, operand)| operand.varies) {
                scale.error = scale.error.max(add(operand.error, slope(op, effects, operands, at, by_constant)));
            }
            if shader[inst].flags.contains(InstFlags::RELAXED) {
                scale.error = scale.error.max(add(scale.size, RELAXED));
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
                let (node, gain) = (&flow[id], gains[id]);
                let mut raise = |other: NodeId, gain: Bits| {
                    if gains[other] < gain {
                        gains[other] = gain;
                        again.extend((other >= cursor).then_some(other));
                    }
                };
                node.parent.into_iter().for_each(|parent| raise(parent, gain));
                match (node.kind, operation(flow, shader, id)) {
                    (NodeKind::Copy(source), _) => raise(source, gain),
                    (NodeKind::Input(port) | NodeKind::FromInput(port), _) => inputs[port] = inputs[port].max(gain),
                    (_, Some((op, inst))) => {
                        self.gather(shader, flow, id, inst, &mut operands);
                        let (effects, deps) = (shader.effects(inst), flow.deps(id));
                        let by_constant = op == Op::FDiv && flow.constant(deps[1]).is_some();
                        // What follows a texture or a step sees only their results.
                        let is_cut_off = effects.contains(Effects::TEXTURE) || !effects.contains(Effects::CONTINUOUS);
                        let onward = if is_cut_off { 0 } else { gain };
                        for (at, &dep) in deps.iter().enumerate() {
                            raise(dep, add(onward, slope(op, effects, &operands, at, by_constant)));
                        }
                    }
                    _ => {}
                }
                if operation(flow, shader, id).is_none() {
                    flow.deps(id).iter().for_each(|&dep| raise(dep, gain));
                }
                fuel = fuel.checked_sub(1)?;
                next = again.pop();
            }
        }
        self.gains = gains;
        Some(inputs)
    }
}
