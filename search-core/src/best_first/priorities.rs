//! Priorities other than f: those of weighted A*, of greedy search, and of the caller.

use crate::engine::evaluator::Evaluation;
use crate::problem::cost::{Cost, ScalableCost, larger};
use crate::problem::sum::Sum;

/// A priority, and what a search by it promises of its path.
pub(crate) trait Priority<S, C> {
    /// Whether the promise holds with no reopening, if the heuristic is consistent.
    const CHECKS_EDGES: bool = false;

    /// The priority and the tie key of a path, or `None` to drop it.
    fn of(&mut self, state: &S, evaluation: Evaluation<C>) -> Option<(C, u32)>;

    /// Whether a known node goes into the open list again at once when it gets a cheaper path.
    fn requeues(&self, is_closed: bool) -> bool;

    /// Whether a path of `cost` keeps the promise, if the cheapest costs `least`.
    fn is_good_enough(&self, _cost: C, _least: C) -> bool {
        true
    }

    /// Whether the priority of this path is what the proof of the promise takes it for.
    fn is_exact(&self, _: Evaluation<C>) -> bool {
        true
    }

    /// The lower bound that the promise gives for a path of `cost`.
    fn bound_from(&self, _cost: C) -> Option<C> {
        None
    }
}

/// Greedy best-first search (Doran and Michie, 1966): the least h first.
pub(crate) struct Greedy;

impl<S, C> Priority<S, C> for Greedy {
    #[inline]
    fn of(&mut self, _: &S, it: Evaluation<C>) -> Option<(C, u32)> {
        Some((it.h, it.tie))
    }

    fn requeues(&self, _is_closed: bool) -> bool {
        false
    }
}

/// The caller's function of a state and its evaluation.
pub(crate) struct Custom<F>(pub F);

impl<S, C, F: FnMut(&S, Evaluation<C>) -> Option<(C, u32)>> Priority<S, C> for Custom<F> {
    #[inline]
    fn of(&mut self, state: &S, evaluation: Evaluation<C>) -> Option<(C, u32)> {
        (self.0)(state, evaluation)
    }

    fn requeues(&self, _is_closed: bool) -> bool {
        true
    }
}

/// Weighted A* (Pohl, 1970): the least g + weight × h first.
///
/// Under a consistent heuristic it keeps its bound with no reopening (Likhachev, Gordon and Thrun,
/// 2003), but only if that order is exact. So a weight has few binary places, and the fraction that a
/// whole-number priority loses goes into the top bits of the tie key.
#[derive(Clone, Copy)]
pub(crate) struct Weighted {
    pub weight: f64,
    /// Whether the search must go on until its path is within the weight of the least cost.
    is_promised: bool,
}

const WEIGHT_PLACES: u32 = 10;
const UNIT: f64 = (1 << WEIGHT_PLACES) as f64;
/// An infinite weight times a zero estimate would be NaN.
const LARGEST_WEIGHT: f64 = (1_u64 << 40) as f64;

impl Weighted {
    /// `None` if `weight` rounds down to 1 or less, and for NaN.
    pub fn above_one(weight: f64) -> Option<Self> {
        let weighted = Self { is_promised: true, ..Self::for_round(weight) };
        (weighted.weight > 1.0).then_some(weighted)
    }

    /// For a round of anytime A*, which leaves any reopening to the next.
    pub fn for_round(weight: f64) -> Self {
        let weight = (weight.clamp(1.0, LARGEST_WEIGHT) * UNIT).floor() / UNIT;
        Self { weight, is_promised: false }
    }

    /// The weight times `h` exactly, with [`WEIGHT_PLACES`] binary places, if `h` is a whole number.
    #[inline]
    fn product<C: Cost>(&self, h: C) -> Option<u128> {
        Some(h.bucket()? as u128 * u128::from((self.weight * UNIT) as u64))
    }
}

impl<S, C: ScalableCost> Priority<S, C> for Weighted {
    const CHECKS_EDGES: bool = true;

    #[inline]
    fn of(&mut self, _: &S, it: Evaluation<C>) -> Option<(C, u32)> {
        // Any priority from f up to the weighted sum keeps the guarantee, so f stands in on overflow.
        let priority = it.g.plus(it.h.scaled(self.weight)).unwrap_or(it.f);
        let tie = match self.product(it.h).filter(|_| self.weight.fract() > 0.0) {
            Some(product) => {
                (product as u32) << (32 - WEIGHT_PLACES) | it.tie.min(u32::MAX >> WEIGHT_PLACES)
            }
            None => it.tie,
        };
        Some((larger(priority.value, it.f.value), tie))
    }

    fn requeues(&self, is_closed: bool) -> bool {
        !is_closed
    }

    fn is_good_enough(&self, cost: C, least: C) -> bool {
        !self.is_promised || cost <= least.scaled(self.weight)
    }

    #[inline]
    fn is_exact(&self, it: Evaluation<C>) -> bool {
        let weighted = it.h.scaled(self.weight);
        let has_lost_nothing = match self.product(it.h) {
            Some(product) => {
                weighted.bucket().map(|it| it as u128) == Some(product >> WEIGHT_PLACES)
            }
            None => weighted.scaled(UNIT) == it.h.scaled(self.weight * UNIT),
        };
        has_lost_nothing && it.g.plus(weighted).is_some()
    }

    fn bound_from(&self, cost: C) -> Option<C> {
        cost.unscaled(self.weight)
    }
}

/// Whether the estimate falls by no more than `cost` on an edge, but for rounding.
#[inline]
pub(super) fn is_consistent<C: Cost>(before: C, cost: C, after: C) -> bool {
    let through = Sum::zero().plus(cost).and_then(|sum| sum.plus(after));
    through.zip(Sum::zero().plus(before)).is_none_or(|(through, before)| {
        let error_bound = through.rounding.error_bound + before.rounding.error_bound;
        before.gap_to(through).map_or(through >= before, |gap| gap <= error_bound)
    })
}
