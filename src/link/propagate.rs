//! Replacing the consumer's reads of unwritten, constant and duplicate outputs.

use super::exports::{exported, Exported};
use super::lanes::{Lane, Lanes, Outcome, Tolerance};
use super::pair::Pair;
use super::reads::{replace_reads, replace_scalars, same_spelling, PortAddress, Substitute};
use super::stage::{Edit, Linking};
use crate::analysis::interface::NONE;
use crate::analysis::terms::{Blends, Head, Rate, Terms};
use crate::ir::number::is_finite;
use crate::ir::{Mode, ShaderFlags, VarFlags};

/// Sets the outcome of each lane that the consumer reads and need not. With `by_value`, that takes
/// in constants and duplicates, and the terms that were built for it are returned.
pub(super) fn decide(pair: Pair, lanes: &mut Lanes, by_value: Option<Blends>) -> Option<Terms> {
    if lanes.has_unknown_extent() {
        return None;
    }
    let reads = &pair.accesses(Mode::Input).usage;
    let is_open = |lane: &Lane| lane.is_transparent() && reads[lane.input as usize].read && !pair.is_storage_only(lane);
    for lane in lanes.list.iter_mut().filter(|lane| is_open(lane)) {
        if !pair.accesses(Mode::Output).usage.get(lane.output as usize).is_some_and(|usage| usage.written) {
            lane.outcome = Outcome::Unwritten;
        }
    }
    let terms = by_value.and_then(|blends| Some((pair.producer.flow()?, blends))).map(|(flow, blends)| {
        let mut terms = Terms::new(flow, blends);
        let mut values = Vec::with_capacity(lanes.list.len());
        for (index, lane) in
            (0..).zip(&mut lanes.list).filter(|(_, lane)| is_open(lane) && lane.outcome == Outcome::Unchanged)
        {
            let value = exported(pair.producer.shader(), flow, &mut terms, lane.output, lane.scalar);
            let is_interpolated = lane.class.is_interpolated();
            match terms[value.value].head {
                Head::Undefined => lane.outcome = Outcome::Unwritten,
                // Interpolation turns an infinity into NaN.
                Head::Const(bits) if is_interpolated && !is_finite(bits, lane.scalar.bits) => {}
                Head::Const(bits) => lane.outcome = Outcome::Constant(bits),
                _ => {
                    let may_be_flat = !pair.either_has(ShaderFlags::PRESERVE_INF_NAN);
                    lane.is_convergent = may_be_flat && terms[value.value].rate <= Rate::Primitive;
                    values.extend((!terms.has_blends() || lane.tolerance == Tolerance::Full).then_some((value, index)));
                }
            }
        }
        find_duplicates(pair, lanes, &mut values);
        terms
    });
    keep_indexed_arrays(pair, lanes);
    keep_shading_rate(pair, lanes);
    terms
}

fn find_duplicates(pair: Pair, lanes: &mut Lanes, values: &mut [(Exported, u32)]) {
    // A lane that stays in any case is the best one to keep.
    let must_stay =
        |lane: &Lane| !lane.all_pins().is_empty() || pair.accesses(Mode::Input).usage[lane.input as usize].indirect;
    values.sort_unstable_by_key(|&(value, lane)| (value, !must_stay(&lanes[lane]), lane));
    for equal in values.chunk_by(|a, b| a.0 == b.0).filter(|equal| equal.len() > 1) {
        for (at, &(_, lane)) in equal.iter().enumerate() {
            let mut earlier = equal[..at].iter().map(|&(_, other)| other);
            let is_source = |&other: &u32| {
                lanes[other].outcome == Outcome::Unchanged && arrive_alike(pair, &lanes[other], &lanes[lane])
            };
            if let Some(source) = earlier.find(is_source) {
                lanes[lane].outcome = Outcome::Duplicate(source);
            }
        }
    }
}

/// Whether equal values written to two lanes are equal when they are read.
pub(super) fn arrive_alike(pair: Pair, a: &Lane, b: &Lane) -> bool {
    let written = |lane: &Lane| {
        let io = &pair.producer.outputs[lane.output].io;
        (io.precision, io.flags & (VarFlags::INVARIANT | VarFlags::PER_PRIMITIVE))
    };
    let precision = |lane: &Lane| pair.consumer.inputs[lane.input].io.precision;
    (a.class, written(a), precision(a)) == (b.class, written(b), precision(b))
        && same_spelling(pair.consumer.shader(), &pair.consumer.inputs, a.input, b.input)
}

/// An indirect read can be replaced only if all that it can reach is one constant.
fn keep_indexed_arrays(pair: Pair, lanes: &mut Lanes) {
    let reads = pair.accesses(Mode::Input);
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for access in reads.list.iter().filter(|access| access.is_indirect()) {
            let reached: Vec<_> = reads.ports(access).map(|port| lanes.of(Mode::Input, port)).collect();
            if common_constant(lanes, reached.iter().copied()).is_none() {
                for lane in reached.into_iter().filter(|&lane| lane != NONE) {
                    changed |= std::mem::take(&mut lanes[lane].outcome) != Outcome::Unchanged;
                }
            }
        }
    }
}

fn common_constant(lanes: &Lanes, reached: impl Iterator<Item = u32>) -> Option<u64> {
    let mut common = None;
    for lane in reached {
        match lanes.list.get(lane as usize)?.outcome {
            Outcome::Unwritten => {}
            Outcome::Constant(bits) if common.is_none_or(|common| common == bits) => common = Some(bits),
            _ => return None,
        }
    }
    Some(common.unwrap_or(0))
}

/// Some drivers shade per sample only if a sample input is really read, so the last one stays.
fn keep_shading_rate(pair: Pair, lanes: &mut Lanes) {
    let reads = &pair.accesses(Mode::Input).usage;
    let is_sampled = |lane: &Lane| {
        pair.port(lane, Mode::Input)
            .is_some_and(|port| port.io.flags.contains(VarFlags::SAMPLE) && reads[lane.input as usize].read)
    };
    if pair.is_rasterized() && !lanes.list.iter().any(|lane| is_sampled(lane) && lane.outcome == Outcome::Unchanged) {
        let is_constant = |lane: &&mut Lane| is_sampled(lane) && matches!(lane.outcome, Outcome::Constant(_));
        let mut constants = lanes.list.iter_mut().filter(is_constant).peekable();
        // Which components matter is not known yet, so keep those of one slot.
        let slot = constants.peek().map(|lane| lane.cell.location);
        constants.filter(|lane| Some(lane.cell.location) == slot).for_each(|lane| lane.outcome = Outcome::Unchanged);
    }
}

/// Rewrites the consumer for what [`decide`] found. Returns whether that changed it.
pub(super) fn apply(consumer: &mut Linking, lanes: &Lanes) -> bool {
    if lanes.list.iter().all(|lane| lane.outcome == Outcome::Unchanged) {
        return false;
    }
    let mut edit = consumer.edit(Mode::Input);
    let interface = edit.interface;
    let substitute = |port: u32| match lanes.list.get(lanes.of(Mode::Input, port) as usize)?.outcome {
        Outcome::Constant(bits) => Some(Substitute::Constant(bits)),
        // Any value will do for one that is undefined.
        Outcome::Unwritten => Some(Substitute::Constant(0)),
        Outcome::Duplicate(source) => {
            PortAddress::new(edit.shader, interface, &edit.accesses, lanes[source].input).map(Substitute::Port)
        }
        _ => None,
    };
    let substitutes: Vec<_> = (0..interface.ports.len() as u32).map(substitute).collect();
    replace_reads(&mut edit, &substitutes);
    let Edit { shader, accesses, .. } = edit;
    for access in accesses.list.iter().filter(|access| access.is_indirect()) {
        // An index into an empty array reaches no port.
        let Some(first) = accesses.ports(access).next() else { continue };
        if let Some(bits) = common_constant(lanes, accesses.ports(access).map(|port| lanes.of(Mode::Input, port))) {
            replace_scalars(shader, access.inst, |b, _| Some(b.constant(interface[first].scalar, bits)));
        }
    }
    true
}
