//! Finding outputs that are affine in fewer values, which can travel in their place.
//!
//! The consumer repeats the producer's own operations on the interpolated basis. Nothing is solved
//! for, so it divides by nothing new, and cancels only where the producer did.

use super::affine::{last_step, varying_operands, Step};
use super::choose::Move;
use super::cut::{are_independent, Graph};
use super::sight::Sight;
use super::taps::{at_exit, exits, Exit};
use crate::analysis::flow::Flow;
use crate::analysis::sets::Sets;
use crate::analysis::terms::{Head, TermId, Terms};
use crate::hash::FastMap;
use crate::ir::fold::portable_float;
use crate::ir::{InstFlags, Op, Scalar};
use crate::link::stage::Linking;

/// A step with a larger constant may shift or magnify the rounding of interpolation into view.
const LARGEST_CONSTANT: i64 = 1024f32.to_bits() as i64;
const SMALLEST_DIVISOR: i64 = 0.0009765625f32.to_bits() as i64;

/// Lanes that are written at the same places and interpolated alike.
pub(super) struct Family {
    /// `(lane, output port, bundle)`
    pub(super) members: Vec<(u32, u32, TermId)>,
    /// Found when first needed.
    pub(super) exits: Option<Vec<Exit>>,
    steps: FastMap<TermId, Option<Step>>,
}

impl Family {
    /// None if the outputs plainly have nothing in common.
    pub(super) fn new(terms: &mut Terms, members: Vec<(u32, u32, TermId)>) -> Option<Self> {
        let may_share = members.len() > 1
            && !are_independent(members.iter().map(|member| member.2), |term, found| {
                varying_operands(terms, term, found)
            });
        may_share.then(|| Self {
            members,
            exits: None,
            steps: FastMap::with_capacity_and_hasher(56, Default::default()),
        })
    }

    /// Whether an earlier search was stopped by a product, so that another might find more.
    pub(super) fn has_products(&self) -> bool {
        self.steps.values().flatten().any(|step| step.op == Op::Dot)
    }

    /// The moves that send a smaller basis. `products` lets the consumer do dot and matrix products.
    pub(super) fn moves(
        &mut self,
        producer: &Linking,
        flow: &Flow,
        terms: &mut Terms,
        sight: &mut Sight,
        products: bool,
    ) -> Vec<Move> {
        let steps = &mut self.steps;
        let graph = Graph::new(self.members.iter().map(|member| member.2), |term, found| {
            let step =
                steps.entry(term).or_insert_with(|| last_step(terms, term).filter(|step| is_safe(terms, sight, step)));
            if let Some(step) = step.as_ref().filter(|step| products || step.op != Op::Dot) {
                found.extend(step.operands.iter().filter(|&&operand| !terms.is_uniform(operand)));
            }
        });
        if !graph.is_complete() {
            return Vec::new();
        }
        let mut basis = graph.min_cut(|_| true);
        let is_member = |term: TermId| self.members.iter().any(|member| member.2 == term);
        if basis.len() < self.members.len() && !basis.iter().all(|&term| is_member(term)) {
            if self.exits.is_none() {
                self.exits = exits(producer, flow, terms, self.members.iter().map(|member| member.1));
            }
            let is_at_hand = |term: TermId| {
                let has = |(index, exit): (usize, &Exit)| exit.has(terms, at_exit(terms, term, index));
                is_member(term) || self.exits.as_ref().is_some_and(|exits| exits.iter().enumerate().all(has))
            };
            if !basis.iter().all(|&term| is_at_hand(term)) {
                basis = graph.min_cut(is_at_hand);
            }
        }
        if basis.len() >= self.members.len() {
            return Vec::new();
        }
        self.split_into_moves(terms, &graph, &basis)
    }

    /// One move for each set of outputs that share new basis values.
    fn split_into_moves(&self, terms: &mut Terms, graph: &Graph, basis: &[TermId]) -> Vec<Move> {
        let mut carriers: FastMap<TermId, u32> = FastMap::default();
        let mut rebuilt = Vec::new();
        for &(lane, _, term) in &self.members {
            if !basis.contains(&term) || *carriers.entry(term).or_insert(lane) != lane {
                rebuilt.push((lane, term));
            }
        }
        let mut sets = Sets::new(graph.terms.len());
        let mut pending: Vec<_> = rebuilt.iter().map(|&(_, term)| term).collect();
        let mut is_seen = vec![false; graph.terms.len()];
        while let Some(term) = pending.pop() {
            if basis.contains(&term) || std::mem::replace(&mut is_seen[graph.index_of(term) as usize], true) {
                continue;
            }
            for operand in self
                .operands(term)
                .iter()
                .filter(|&&operand| !terms.is_uniform(operand) && !carriers.contains_key(&operand))
            {
                sets.merge_into(graph.index_of(*operand), graph.index_of(term));
                pending.push(*operand);
            }
        }
        let mut set_of = |term| sets.find(graph.index_of(term));
        let mut rebuilt: Vec<_> = rebuilt.into_iter().map(|(lane, term)| (set_of(term), lane, term)).collect();
        let new: Vec<_> =
            basis.iter().filter(|term| !carriers.contains_key(term)).map(|&term| (set_of(term), term)).collect();
        rebuilt.sort_unstable();
        let to_move = |group: &[(u32, u32, TermId)]| {
            let own = new.iter().filter(|(set, _)| *set == group[0].0).map(|&(_, term)| term);
            (own.clone().count() < group.len()).then_some(())?;
            let reused: Vec<_> = group.iter().map(|member| member.1).zip(own).collect();
            let mut known: FastMap<_, _> = FastMap::default();
            let lanes =
                basis.iter().filter_map(|term| Some((*carriers.get(term)?, *term))).chain(reused.iter().copied());
            for (lane, term) in lanes {
                known.insert(term, terms.intern(Head::Carried(lane), Scalar::F32, InstFlags::EMPTY, &[]));
            }
            let recipes = group.iter().map(|&(_, lane, term)| (lane, self.recipe(terms, term, &mut known))).collect();
            Some(Move { recipes, reused })
        };
        rebuilt.chunk_by(|a, b| a.0 == b.0).filter_map(to_move).collect()
    }

    fn step(&self, term: TermId) -> Option<&Step> {
        self.steps.get(&term)?.as_ref()
    }

    fn operands(&self, term: TermId) -> &[TermId] {
        self.step(term).map_or(&[], |step| &step.operands)
    }

    /// A term as the consumer computes it from those that are `known`.
    fn recipe(&self, terms: &mut Terms, term: TermId, known: &mut FastMap<TermId, TermId>) -> TermId {
        let Some(step) = self.step(term).filter(|_| !known.contains_key(&term)) else {
            return known.get(&term).copied().unwrap_or(term);
        };
        let operands: Vec<_> = step.operands.iter().map(|&operand| self.recipe(terms, operand, known)).collect();
        let recipe = terms.intern(Head::Op(step.op), Scalar::F32, step.flags, &operands);
        known.insert(term, recipe);
        recipe
    }
}

fn is_safe(terms: &Terms, sight: &mut Sight, step: &Step) -> bool {
    let magnitude = |operand: TermId| match terms[operand].head {
        Head::Const(bits) => Some(portable_float(bits, 32).map_or(i64::MAX, |float| float.rank().abs())),
        _ => None,
    };
    let divides_safely =
        step.op != Op::FDiv || magnitude(step.operands[1]).is_some_and(|divisor| divisor >= SMALLEST_DIVISOR);
    let is_usable = |&operand: &TermId| match magnitude(operand) {
        Some(magnitude) => magnitude <= LARGEST_CONSTANT,
        None => terms[operand].head != Head::Undefined && (!terms.is_uniform(operand) || sight.allows(terms, operand)),
    };
    divides_safely && step.operands.iter().all(is_usable)
}
