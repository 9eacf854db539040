//! Replacing the consumer's reads of unwritten, constant and duplicate outputs.

use super::address::{replace_reads, PortAddress, Substitute};
use super::exports::{exported, Exported};
use super::lanes::{Lane, LaneId, Lanes, Outcome, Tolerance};
use super::pair::Pair;
use super::stage::{Edit, LinkStage};
use crate::analysis::accesses::{Access, Accesses};
use crate::analysis::flow::Flow;
use crate::analysis::terms::{Blends, Head, Rate, Terms};
use crate::ir::number::{is_finite, truncate};
use crate::ir::slots::vertex_count;
use crate::ir::{Mode, ShaderFlags, Stage, Table, VarFlags};
use crate::opt::values::replace_scalars;

/// Sets the outcome of each lane that the consumer reads and need not. With `by_value`, that takes
/// in constants and duplicates, and the terms that were built for it are returned.
pub(crate) fn decide(pair: Pair, lanes: &mut Lanes, by_value: Option<Blends>) -> Option<Terms> {
    if lanes.has_unknown_extent() {
        return None;
    }
    for lane in lanes.all_mut().filter(|lane| is_open(pair, lane) && !lane.usage(pair, Mode::Output).written) {
        lane.outcome = Outcome::Unwritten;
    }
    let terms = by_value.and_then(|blends| Some(decide_by_value(pair, lanes, pair.producer.values()?, blends)));
    keep_indexed_arrays(pair, lanes);
    keep_shading_rate(pair, lanes);
    terms
}

fn is_open(pair: Pair, lane: &Lane) -> bool {
    let is_read = lane.usage(pair, Mode::Input).read;
    is_read && lane.outcome == Outcome::Unchanged && lane.is_transparent() && !lane.is_storage_only(pair)
}

fn decide_by_value(pair: Pair, lanes: &mut Lanes, flow: &Flow, blends: Blends) -> Terms {
    let mut terms = Terms::new(flow, blends);
    let mut values = Vec::with_capacity(lanes.list.len());
    for (id, lane) in lanes.list.handles().zip(lanes.all_mut()).filter(|(_, lane)| is_open(pair, lane)) {
        let Some(output) = lane.ports.output else { continue };
        let value = exported(pair.producer.shader(), flow, &mut terms, output, lane.scalar);
        match terms[value.value].head {
            Head::Undefined => lane.outcome = Outcome::Unwritten,
            // Interpolation turns an infinity into NaN.
            Head::Const(bits) if lane.class.is_interpolated() && !is_finite(bits, lane.scalar.bits) => {}
            Head::Const(bits) => lane.outcome = Outcome::Constant(bits),
            _ => {
                let may_be_flat = !pair.either_has(ShaderFlags::PRESERVE_INF_NAN);
                // A flat output need only be written for the provoking vertex.
                let is_at_every_vertex = lane.class.is_interpolated()
                    || value.is_certain && matches!(pair.producer.shader().stage, Stage::Vertex | Stage::TessEval);
                lane.is_convergent = may_be_flat && is_at_every_vertex && terms[value.value].rate <= Rate::Primitive;
                values.extend((!terms.has_blends() || lane.tolerance == Tolerance::Full).then_some((value, id)));
            }
        }
    }
    find_duplicates(pair, lanes, &mut values);
    terms
}

fn find_duplicates(pair: Pair, lanes: &mut Lanes, values: &mut [(Exported, LaneId)]) {
    // A lane that stays in any case is the best one to keep.
    let must_stay = |lane: &Lane| !lane.all_constraints().is_empty() || lane.usage(pair, Mode::Input).indirect;
    values.sort_unstable_by_key(|&(value, lane)| (value, !must_stay(&lanes[lane]), lane));
    for equal in values.chunk_by(|a, b| a.0 == b.0).filter(|equal| equal.len() > 1) {
        for (at, &(_, lane)) in equal.iter().enumerate() {
            let is_source = |&other: &LaneId| {
                lanes[other].outcome == Outcome::Unchanged && arrive_alike(pair, &lanes[other], &lanes[lane])
            };
            if let Some(source) = equal[..at].iter().map(|&(_, other)| other).find(is_source) {
                lanes[lane].outcome = Outcome::Duplicate(source);
            }
        }
    }
}

/// Whether equal values written to two lanes are equal when they are read, and one read can stand for the other.
pub(crate) fn arrive_alike(pair: Pair, a: &Lane, b: &Lane) -> bool {
    let shader = pair.consumer.shader();
    let delivery = |lane: &Lane| {
        let (output, input) = (lane.port(pair, Mode::Output)?, lane.port(pair, Mode::Input)?);
        let vertices = input.variable.map(|id| vertex_count(shader, &shader[id]));
        let flags = output.io.flags & (VarFlags::INVARIANT | VarFlags::PER_PRIMITIVE);
        Some((output.io.precision, flags, input.io.precision, vertices))
    };
    a.class == b.class && delivery(a) == delivery(b)
}

/// An indirect read can be replaced only if all that it can reach is one constant.
fn keep_indexed_arrays(pair: Pair, lanes: &mut Lanes) {
    let reads = pair.accesses(Mode::Input);
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for access in reads.list.iter().filter(|access| access.is_indirect()) {
            if common_constant(lanes, reads, access).is_none() {
                for port in reads.ports(access) {
                    let Some(lane) = lanes.of(Mode::Input, port) else { continue };
                    changed |= std::mem::take(&mut lanes[lane].outcome) != Outcome::Unchanged;
                }
            }
        }
    }
}

fn common_constant(lanes: &Lanes, reads: &Accesses, access: &Access) -> Option<u64> {
    let mut common = None;
    for port in reads.ports(access) {
        match lanes[lanes.of(Mode::Input, port)?].outcome {
            Outcome::Unwritten => {}
            Outcome::Constant(bits) if common.is_none_or(|common| common == bits) => common = Some(bits),
            _ => return None,
        }
    }
    // What is unwritten takes the same bits, so it must have room for them.
    let fits =
        |bits, port| lanes.of(Mode::Input, port).is_some_and(|lane| truncate(bits, lanes[lane].scalar.bits) == bits);
    Some(common.unwrap_or(0)).filter(|&bits| reads.ports(access).all(|port| fits(bits, port)))
}

/// Some drivers shade per sample only if a sample input is really read, so the last one stays.
fn keep_shading_rate(pair: Pair, lanes: &mut Lanes) {
    let is_sampled = |lane: &Lane| lane.class.sampling.contains(VarFlags::SAMPLE) && lane.usage(pair, Mode::Input).read;
    if !lanes.all().any(|lane| is_sampled(lane) && lane.outcome == Outcome::Unchanged) {
        let is_constant = |lane: &&mut Lane| is_sampled(lane) && matches!(lane.outcome, Outcome::Constant(_));
        let mut constants = lanes.all_mut().filter(is_constant).peekable();
        // Which components matter is not known yet, so keep those of one slot.
        let slot = constants.peek().map(|lane| lane.cell.location);
        constants.filter(|lane| Some(lane.cell.location) == slot).for_each(|lane| lane.outcome = Outcome::Unchanged);
    }
}

/// Rewrites the consumer for what [`decide`] found. Returns whether that changed it.
pub(crate) fn apply(consumer: &mut LinkStage, lanes: &Lanes) -> bool {
    if lanes.all().all(|lane| lane.outcome == Outcome::Unchanged) {
        return false;
    }
    let mut edit = consumer.edit(Mode::Input);
    let interface = edit.interface;
    let substitute = |port| match lanes[lanes.of(Mode::Input, port)?].outcome {
        Outcome::Constant(bits) => Some(Substitute::Constant(bits)),
        // Any value will do for one that is undefined.
        Outcome::Unwritten => Some(Substitute::Constant(0)),
        Outcome::Duplicate(source) => {
            PortAddress::new(edit.shader, interface, &edit.accesses, lanes[source].ports.input?).map(Substitute::Port)
        }
        _ => None,
    };
    let substitutes = Table::of(interface.ports.handles().map(substitute));
    replace_reads(&mut edit, &substitutes);
    let Edit { shader, accesses, .. } = edit;
    for access in accesses.list.iter().filter(|access| access.is_indirect()) {
        // An index into an empty array reaches no port.
        if let Some((first, bits)) = accesses.ports(access).next().zip(common_constant(lanes, &accesses, access)) {
            replace_scalars(shader, access.inst, |b, _| Some(b.constant(interface[first].scalar, bits)));
        }
    }
    true
}
