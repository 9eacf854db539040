//! Moving work into the consumer: uniform expressions, and varyings that follow from others.

use super::choose::{choose, Budget, Choice, Move};
use super::emit::{emit, Emitted};
use super::loads::Loads;
use super::rebuild::Family;
use super::sight::Sight;
use super::taps::at_exit;
use crate::analysis::interface::NONE;
use crate::analysis::terms::{Blends, Head, Terms};
use crate::hash::FastMap;
use crate::ir::number::is_finite;
use crate::ir::{Builder, FunctionId, Mode, Op, Scalar, ShaderFlags, Stage, Value, VarFlags};
use crate::link::exports::exported;
use crate::link::lanes::{Lane, Lanes, Need, Outcome};
use crate::link::layout::{Layout, Structure};
use crate::link::pair::Pair;
use crate::link::propagate::arrive_alike;
use crate::link::reads::{replace_reads, store_ports};
use crate::link::stage::{Edit, Linking};
use crate::link::LinkOptions;

/// `terms` are the producer's, if they are at hand. Returns whether the consumer changed.
pub(in crate::link) fn move_forwards(
    producer: &mut Linking,
    consumer: &mut Linking,
    lanes: &mut Lanes,
    terms: Option<Terms>,
    options: &LinkOptions,
) -> bool {
    let pair = Pair { producer, consumer };
    let Some(flow) =
        producer.flow().filter(|_| !pair.either_has(ShaderFlags::FLOAT_CONTROLS) && !lanes.has_unknown_extent())
    else {
        return false;
    };
    let blends = if options.move_code { Blends::of(producer.shader()) } else { Blends::None };
    let mut terms = terms.filter(|_| blends == Blends::None).unwrap_or_else(|| Terms::new(flow, blends));
    let mut sight = Sight::new(producer.shader(), consumer.shader(), options);
    let (uniforms, mut families) = candidates(pair, lanes, &mut terms, &mut sight, options);

    let mut planner = None;
    let mut best = Choice { slots: u32::MAX, ..Choice::default() };
    let mut previous = 0;
    for products in [false, true] {
        let mut moves = uniforms.clone();
        for family in &mut families {
            moves.extend(family.moves(producer, flow, &mut terms, &mut sight, products));
        }
        let vacated = moves.iter().flat_map(Move::vacated).count();
        if vacated > std::mem::replace(&mut previous, vacated) {
            let (structure, budget) = planner.get_or_insert_with(|| {
                let structure = Structure::new(pair, lanes);
                let slots = slots_after(lanes, &structure, &[], options);
                (structure, Budget { slots, per_slot: options.cost_budget, has_later_stage: !pair.is_rasterized() })
            });
            let choice = choose(&terms, &moves, *budget, |moves| slots_after(lanes, structure, moves, options));
            best = std::cmp::min_by_key(best, choice, |choice| (choice.slots, choice.cost));
        }
        if !families.iter().any(Family::has_products) {
            break;
        }
    }
    if best.moves.is_empty() {
        return false;
    }
    send_basis(producer, lanes, &terms, &families, &best.moves);
    compute_in_consumer(producer, consumer, lanes, &terms, &best.moves);
    true
}

fn slots_after(lanes: &Lanes, structure: &Structure, moves: &[&Move], options: &LinkOptions) -> u32 {
    let mut needs = lanes.needs();
    moves.iter().flat_map(|one| one.vacated()).for_each(|lane| needs[lane as usize] = Need::Nobody);
    Layout::plan(lanes, structure, &needs, options.pack.then_some(&options.target)).slots
}

/// Whether a lane travels only for the consumer's direct reads, and may hold another value or none.
pub(super) fn is_negotiable(pair: Pair, lane: &Lane) -> bool {
    if lane.need != Need::Consumer
        || lane.output == NONE
        || lane.pins != [None; 2]
        || lane.feeds_exact
        || pair.is_storage_only(lane)
    {
        return false;
    }
    let (read, written) = (
        pair.accesses(Mode::Input).usage[lane.input as usize],
        pair.accesses(Mode::Output).usage[lane.output as usize],
    );
    let output = &pair.producer.outputs[lane.output];
    // After a return nothing can read an output back, but after an emit or a barrier something can.
    let is_read_later = written.read
        && (output.variable.is_none() || !matches!(pair.producer.shader().stage, Stage::Vertex | Stage::TessEval));
    let keeps_infinities = pair.either_has(ShaderFlags::PRESERVE_INF_NAN) && lane.class.is_interpolated();
    !read.indirect
        && !written.indirect
        && written.written
        && !is_read_later
        && !keeps_infinities
        && !output.io.flags.contains(VarFlags::INVARIANT)
}

/// The moves of uniform expressions, and the families of the other lanes.
fn candidates(
    pair: Pair,
    lanes: &Lanes,
    terms: &mut Terms,
    sight: &mut Sight,
    options: &LinkOptions,
) -> (Vec<Move>, Vec<Family>) {
    let (mut uniforms, mut families) = (Vec::new(), Vec::<(u32, Vec<_>)>::new());
    let Some(flow) = pair.producer.flow() else { return Default::default() };
    for (index, lane) in (0..).zip(&lanes.list).filter(|(_, lane)| is_negotiable(pair, lane)) {
        let (class, value) = (lane.class, exported(pair.producer.shader(), flow, terms, lane.output, lane.scalar));
        if terms.is_uniform(value.value) {
            let is_infinite =
                matches!(terms[value.value].head, Head::Const(bits) if !is_finite(bits, lane.scalar.bits));
            if options.propagate
                && !class.sampling.contains(VarFlags::SAMPLE)
                && !is_infinite
                && sight.allows(terms, value.value)
            {
                uniforms.push(Move { recipes: vec![(index, value.value)], reused: Vec::new() });
            }
        } else if options.move_code && terms[value.value].scalar == Scalar::F32 && class.may_round_differently(lane) {
            let is_kin = |(places, members): &&mut (u32, Vec<(u32, u32, u32)>)| {
                *places == value.places && arrive_alike(pair, &lanes[members[0].0], lane)
            };
            let member = (index, lane.output, value.value);
            match families.iter_mut().find(is_kin) {
                Some((_, members)) => members.push(member),
                None => {
                    let mut members = Vec::with_capacity(16);
                    members.push(member);
                    families.push((value.places, members));
                }
            }
        }
    }
    (uniforms, families.into_iter().filter_map(|(_, members)| Family::new(terms, members)).collect())
}

/// Makes the producer write each new basis value to the lane that it takes over.
fn send_basis(producer: &mut Linking, lanes: &Lanes, terms: &Terms, families: &[Family], moves: &[Move]) {
    if moves.iter().all(|one| one.reused.is_empty()) {
        return;
    }
    let Edit { shader, interface, accesses } = producer.edit(Mode::Output);
    for family in families {
        let is_own = |(lane, _): &&(u32, u32)| family.members.iter().any(|member| member.0 == *lane);
        for (index, exit) in family.exits.iter().flatten().enumerate() {
            // The outputs of one block's stores are all known at its end.
            let block_end = shader[exit.inst]
                .block()
                .and_then(|block| shader[block].last())
                .filter(|_| shader.stage.shares_outputs());
            let mut b = Builder::before(shader, block_end.unwrap_or(exit.inst));
            let vertex = accesses.list.iter().find(|access| access.inst == exit.inst).and_then(|access| access.vertex);
            let mut emitted = Emitted::default();
            let value = |&(lane, bundle): &(u32, u32)| {
                (lanes[lane].output, exit.value(&mut b, terms, at_exit(terms, bundle, index), &mut emitted))
            };
            let values = moves.iter().flat_map(|one| &one.reused).filter(is_own).map(value).collect();
            store_ports(&mut b, interface, &accesses, vertex, values);
        }
    }
}

fn compute_in_consumer(producer: &Linking, consumer: &mut Linking, lanes: &mut Lanes, terms: &Terms, moves: &[Move]) {
    let mut recipes = vec![NONE; consumer.inputs.ports.len()];
    for &(lane, term) in moves.iter().flat_map(|one| &one.recipes) {
        recipes[lanes[lane].input as usize] = term;
        lanes[lane].outcome = if terms.is_uniform(term) { Outcome::Uniform } else { Outcome::Rebuilt };
    }
    moves.iter().flat_map(|one| &one.reused).for_each(|&(lane, _)| lanes[lane].reuse());

    let mut edit = consumer.edit(Mode::Input);
    let roots = recipes.iter().copied().filter(|&term| term != NONE);
    let loads = Loads::declare(producer.shader(), edit.shader, terms, roots);
    // What is uniform is computed once, at the start of each function that needs it.
    let mut preambles: FastMap<FunctionId, (Value, Emitted, Loads)> = FastMap::default();
    for access in &edit.accesses.list {
        let Some(function) = edit.shader[access.inst].block().map(|block| edit.shader[block].function) else {
            continue;
        };
        let start = edit.shader.insts(edit.shader[function].blocks[0]).find(|&inst| edit.shader[inst].op != Op::Param);
        preambles.entry(function).or_insert_with(|| (start.unwrap_or(access.inst), Emitted::default(), loads.clone()));
    }
    replace_reads(
        &mut edit,
        |port| recipes[port as usize] != NONE,
        |b, site, port| {
            let mut preamble = preambles.get_mut(&site.function(b.shader));
            emit(b, terms, recipes[port as usize], &mut Emitted::default(), &mut |b, term| match terms[term].head {
                Head::Carried(lane) => Some(site.read(b, lanes[lane].input)),
                _ if terms.is_uniform(term) => {
                    let (start, emitted, loads) = preamble.as_mut()?;
                    Some(emit(&mut Builder::before(b.shader, *start), terms, term, emitted, &mut |b, term| {
                        loads.load(b, terms, term)
                    }))
                }
                _ => None,
            })
        },
    );
}
