//! How far a change in the last bits of a value can grow on its way to a result.
//!
//! Arithmetic that crosses an interpolator is rounded differently. The difference starts at the last
//! bit of the largest value in the moved expression, and each later operation multiplies it by its
//! [`slope`]. A value tolerates that if the product stays too small to see. All of this is reckoned
//! in powers of two, taking a number that is not a constant to be about one.

use super::affine::is_affine;
use crate::analysis::flow::{Flow, NodeId, What};
use crate::analysis::interface::NONE;
use crate::ir::{Builtin, Effects, InstFlags, Location, Mode, Op, Shader, Stage, SystemValue, Value};
use crate::link::lanes::{Lanes, Tolerance};
use crate::link::stage::Linking;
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
        Self { size, error, varies: self.varies || other.varies, is_negated: false }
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
        _ if effects.contains(Effects::STEEP) => add(POLE, others()),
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
        (Op::FMul, &[a, b]) => product(a, b),
        (Op::Fma, &[a, b, c]) => product(a, b).widest(c),
        (Op::Mix, &[a, b, t]) => Scale { size: add(a.size.max(b.size), t.size.max(0)), ..widest },
        (Op::FDiv, &[a, b]) => Scale { size: add(a.size, -b.size), ..widest },
        (Op::Dot, _) => {
            let (left, right) = operands.split_at(operands.len() / 2);
            left.iter().zip(right).map(|(&a, &b)| product(a, b)).reduce(Scale::widest).unwrap_or(widest)
        }
        _ if effects.intersects(Effects::UNIT_RANGE | Effects::TEXTURE) => Scale { size: 0, ..widest },
        _ => Scale { size: widest.size.max(0), ..widest },
    }
}

/// The scale and gain of each node of one stage.
pub(in crate::link) struct Tolerances {
    scales: Vec<Scale>,
    /// The most that any result magnifies a difference in it.
    gains: Vec<Bits>,
}

/// Sets which lanes tolerate a change of rounding, and returns the same of a fragment shader's nodes.
pub(in crate::link) fn assess_rounding(stages: &[Linking], boundaries: &mut [Lanes]) -> Option<Tolerances> {
    // By stage and by lane of the boundary after it.
    let (mut all, mut carried) = (Vec::new(), Vec::<Vec<Scale>>::new());
    for (index, stage) in stages.iter().enumerate() {
        let before = index.checked_sub(1).map(|before| (&boundaries[before], &carried[before]));
        let input = |port| before.and_then(|(lanes, scales)| scales.get(lanes.of(Mode::Input, port) as usize).copied());
        let own =
            stage.flow().map(|flow| Tolerances::new(stage.shader(), flow, |port| input(port).unwrap_or(Scale::INPUT)));
        let leaving = |port: u32| match stage.flow().zip(own.as_ref()).filter(|_| port != NONE) {
            Some((flow, own)) => {
                flow.exports(port).map(|export| own.scales[export.value as usize]).reduce(Scale::widest)
            }
            None => None,
        };
        let lanes = boundaries.get(index).map_or(&[][..], |lanes| &lanes.list);
        carried.push(lanes.iter().map(|lane| leaving(lane.output).unwrap_or(Scale::INPUT)).collect());
        all.push(own);
    }
    let mut later: Vec<Bits> = Vec::new();
    for (index, stage) in stages.iter().enumerate().skip(1).rev() {
        let output = |port: u32| match stage.outputs[port].cell.location {
            location if is_color(stage.shader(), location) => 0,
            _ if stage.outputs[port].io.is_captured() => STEP,
            // Positions, depth and the other built-ins decide which pixels are drawn.
            _ => boundaries
                .get(index)
                .and_then(|lanes| later.get(lanes.of(Mode::Output, port) as usize))
                .map_or(STEP, |&gain| gain),
        };
        let inputs = stage.flow().zip(all[index].as_mut()).and_then(|(flow, own)| own.find_gains(stage, flow, output));
        let gain =
            |port: u32| inputs.as_ref().map_or(WRAP, |gains| gains.get(port as usize).map_or(UNUSED, |&gain| gain));
        later = boundaries[index - 1].list.iter().map(|lane| gain(lane.input)).collect();
        for ((lane, &gain), scale) in boundaries[index - 1].list.iter_mut().zip(&later).zip(&carried[index - 1]) {
            lane.tolerance = tolerance(scale.error, gain);
        }
        if inputs.is_none() {
            all[index] = None;
        }
    }
    all.pop().flatten().filter(|_| stages.len() > 1 && stages[stages.len() - 1].shader().stage == Stage::Fragment)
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
    match flow[node].what {
        What::Compute(op) if flow[node].same == node && op != Op::Copy => Some((op, flow.inst(flow[node].parent)?)),
        What::Site(inst) if is_sink(shader, inst) => None,
        What::Site(inst)
            if shader[inst].op == Op::Foreign && !shader.effects(inst).contains(Effects::COMPONENTWISE) =>
        {
            Some((Op::Foreign, inst))
        }
        _ => None,
    }
}

impl Tolerances {
    /// Whether a value may be computed ahead of an interpolator.
    pub(super) fn tolerates(&self, node: NodeId) -> bool {
        tolerance(self.scales[node as usize].error, self.gains[node as usize]) == Tolerance::Full
    }

    fn new(shader: &Shader, flow: &Flow, input: impl Fn(u32) -> Scale) -> Self {
        let mut this = Self { scales: Vec::with_capacity(flow.nodes.len()), gains: Vec::new() };
        let mut operands = Vec::new();
        for (id, node) in (0..).zip(&flow.nodes) {
            let scale = match node.what {
                _ if node.same != id => this.scales[node.same.min(id - 1) as usize],
                What::Const(_) | What::Uniform(..) | What::Undefined | What::Block => Scale::default(),
                What::Input(port) | What::FromInput(port) => input(port),
                What::System(SystemValue::FragCoord, 0 | 1) => Scale { size: WINDOW, error: WINDOW, ..Scale::INPUT },
                What::ForeignPart => this.scales[node.parent as usize],
                What::Opaque if node.parent != NONE && flow.deps(id).is_empty() => {
                    Scale { varies: true, ..this.scales[node.parent as usize] }
                }
                What::Site(_) | What::Compute(_) => match operation(flow, shader, id) {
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
        flow.constant(node).map_or(self.scales[node as usize], |bits| Scale::of_constant(bits, width))
    }

    /// Leaves the scales of a node's operands in `operands`. A constant that is no float has none.
    fn gather(&self, shader: &Shader, flow: &Flow, node: NodeId, inst: Value, operands: &mut Vec<Scale>) {
        let scalar = shader.args(inst).last().and_then(|&arg| shader.types.scalar_of(shader[arg].ty));
        let width = scalar.filter(|scalar| scalar.is_float()).map(|scalar| scalar.bits);
        operands.clear();
        operands.extend(flow.deps(node).iter().map(|&dep| match width {
            Some(width) => self.scale(flow, dep, width),
            None => self.scales[dep as usize],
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
    fn find_gains(&mut self, stage: &Linking, flow: &Flow, output: impl Fn(u32) -> Bits) -> Option<Vec<Bits>> {
        let (shader, mut gains) = (stage.shader(), vec![UNUSED; flow.nodes.len()]);
        let mut inputs = vec![UNUSED; stage.inputs.ports.len()];
        // What the shader stores, it may read back and do anything with.
        let is_output =
            |root: NodeId| flow.inst(root).or(flow.inst(flow[root].parent)).is_some_and(|inst| is_sink(shader, inst));
        flow.roots().for_each(|root| gains[root as usize] = if is_output(root) { 0 } else { WRAP });
        for port in 0..stage.outputs.ports.len() as u32 {
            flow.exports(port)
                .for_each(|export| gains[export.value as usize] = gains[export.value as usize].max(output(port)));
        }
        // Nearly all dependencies point backwards. Those that do not are visited again.
        let (mut again, mut operands, mut fuel) = (BinaryHeap::new(), Vec::new(), 16 * flow.nodes.len());
        for cursor in (0..flow.nodes.len() as NodeId).rev() {
            let mut next = Some(cursor).filter(|_| gains[cursor as usize] != UNUSED);
            while let Some(id) = next {
                let (node, gain) = (&flow[id], gains[id as usize]);
                let mut raise = |other: NodeId, gain: Bits| {
                    if gains.get(other as usize).is_some_and(|&old| old < gain) {
                        gains[other as usize] = gain;
                        again.extend((other >= cursor).then_some(other));
                    }
                };
                raise(node.parent, gain);
                match (node.what, operation(flow, shader, id)) {
                    (What::Copy(source), _) => raise(source, gain),
                    (What::Input(port) | What::FromInput(port), _) => {
                        inputs[port as usize] = inputs[port as usize].max(gain)
                    }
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
