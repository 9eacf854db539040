//! Which moves into the consumer are worth their cost.

use super::emit::cost;
use crate::analysis::terms::{TermId, Terms};

/// A change that lets some lanes go.
#[derive(Clone, Debug, Default)]
pub(super) struct Move {
    /// `(lane, term)`: what the consumer computes in place of reading the lane.
    pub(super) recipes: Vec<(u32, TermId)>,
    /// `(lane, bundle)`: those of the lanes that carry a new value.
    pub(super) reused: Vec<(u32, TermId)>,
}

impl Move {
    pub(super) fn vacated(&self) -> impl Iterator<Item = u32> + '_ {
        self.recipes.iter().map(|&(lane, _)| lane).filter(|lane| self.reused.iter().all(|(reused, _)| reused != lane))
    }
}

/// Some moves, with the slots that they leave and what they cost.
#[derive(Default)]
pub(super) struct Choice {
    pub(super) moves: Vec<Move>,
    pub(super) slots: u32,
    pub(super) cost: u32,
}

fn cost_of(terms: &Terms, moves: &[&Move]) -> u32 {
    cost(terms, moves.iter().flat_map(|one| &one.recipes).map(|&(_, term)| term))
}

/// What a consumer may be given to do.
#[derive(Clone, Copy)]
pub(super) struct Budget {
    /// The slots that the boundary takes now.
    pub(super) slots: u32,
    /// The cost allowed for each slot freed.
    pub(super) per_slot: u32,
    /// The consumer may pass values on, so a move that frees nothing more here may do so later.
    pub(super) has_later_stage: bool,
}

/// The moves that free the most slots within the budget. Into the last stage, every one of them
/// costs nothing or is needed to free a slot.
pub(super) fn choose(terms: &Terms, moves: &[Move], budget: Budget, slots_after: impl Fn(&[&Move]) -> u32) -> Choice {
    let before = budget.slots;
    let mut ranked: Vec<_> = moves.iter().map(|one| (cost_of(terms, &[one]), one)).collect();
    ranked.sort_by_key(|&(cost, one)| (12 * cost).div_ceil(one.vacated().count().max(1) as u32));
    let free = ranked.iter().take_while(|(cost, _)| *cost == 0).count();
    let mut pool: Vec<_> = ranked.into_iter().map(|(_, one)| one).collect();
    loop {
        let slots = if pool.is_empty() { before } else { slots_after(&pool) };
        let mut chosen = pool.clone();
        if slots >= before {
            chosen.truncate(free);
        }
        let allowance = budget.per_slot.saturating_mul(before.saturating_sub(slots));
        let takes_all = budget.has_later_stage && cost_of(terms, &chosen) <= allowance;
        for dearest in (free..chosen.len()).rev().filter(|_| !takes_all) {
            let without = chosen.remove(dearest);
            if slots_after(&chosen) > slots {
                chosen.insert(dearest, without);
            }
        }
        let cost = cost_of(terms, &chosen);
        if cost <= allowance {
            // What the chosen moves compute in any case makes some others free.
            for one in moves.iter().filter(|_| cost > 0) {
                let is_new = chosen.iter().all(|&other| !std::ptr::eq(one, other));
                if is_new && cost_of(terms, &[&chosen[..], &[one]].concat()) == cost {
                    chosen.push(one);
                }
            }
            return Choice { moves: chosen.into_iter().cloned().collect(), slots, cost };
        }
        pool.truncate(pool.len() - 1 - (pool.len() - free) / 8);
    }
}
