//! Priorities other than f: those of weighted A*, of greedy search, and of the caller.

use crate::engine::evaluator::Evaluation;
use crate::problem::cost::{Primitive, ScalableCost, larger};
use crate::problem::sum::Sum;

/// A priority, and what a search by it promises of its path.
pub(crate) trait Priority<S, C> {
    /// Whether the promise rests on [`is_consistent`](Self::is_consistent) edges.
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

    /// The same for an edge, given h before it, its cost, and h after it.
    fn is_consistent(&self, _before: C, _cost: C, _after: C) -> bool {
        true
    }

    /// A lower bound that holds without any reopening, once a goal of `cost` leaves the open list of
    /// a search that has dropped nothing and has seen only consistent edges.
    fn bound_without_reopening(&self, _cost: C) -> Option<C> {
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

/// Weighted A* (Pohl, 1970): the least g + weight × h first. The weight is finite, and at least 1.
pub(crate) struct Weighted(pub f64);

impl Weighted {
    /// `None` for a weight of 1 or less, and for NaN.
    pub fn above_one(weight: f64) -> Option<Self> {
        // An infinite weight times a zero estimate would be NaN.
        (weight > 1.0).then_some(Self(weight.min(f64::MAX)))
    }
}

impl<S, C: ScalableCost> Priority<S, C> for Weighted {
    const CHECKS_EDGES: bool = true;

    #[inline]
    fn of(&mut self, _: &S, it: Evaluation<C>) -> Option<(C, u32)> {
        // Any priority from f up to the weighted sum keeps the guarantee, so f stands in on overflow.
        let priority = it.g.plus(it.h.scaled(self.0)).unwrap_or(it.f);
        Some((larger(priority.value, it.f.value), it.tie))
    }

    fn requeues(&self, is_closed: bool) -> bool {
        !is_closed
    }

    fn is_good_enough(&self, cost: C, least: C) -> bool {
        cost <= least.scaled(self.0)
    }

    #[inline]
    fn is_exact(&self, it: Evaluation<C>) -> bool {
        it.g.plus(it.h.scaled(self.0)).is_some()
    }

    /// Along an edge f must not fall, and the priority must rise by at most the weight times f's
    /// rise. The second follows from the first, but for the rounding down of weighted integers.
    #[inline]
    fn is_consistent(&self, before: C, cost: C, after: C) -> bool {
        let Some(Primitive { to_f64, precision, .. }) = C::PRIMITIVE else { return false };
        let rise = |before, after| to_f64(cost) + to_f64(after) - to_f64(before);
        let priority_rise = rise(before.scaled(self.0), after.scaled(self.0));
        let through = Sum::zero().plus(cost).and_then(|sum| sum.plus(after));
        let falls = through.zip(Sum::zero().plus(before)).is_some_and(|(through, before)| {
            let error_bound = through.rounding.error_bound + before.rounding.error_bound;
            before.gap_to(through).map_or(through < before, |gap| gap > error_bound)
        });
        !falls && (precision.is_some() || priority_rise <= self.0 * rise(before, after))
    }

    /// `cost` divided by the weight, rounded up.
    fn bound_without_reopening(&self, cost: C) -> Option<C> {
        let Primitive { to_f64, from_f64, precision, .. } = C::PRIMITIVE?;
        let cost = to_f64(cost);
        let share = to_f64(from_f64(cost / self.0));
        let next = precision.map_or(share + 1.0, |it| share * (1.0 + it.epsilon));
        let is_held_exactly = precision.is_some() || cost < 1.0 / f64::EPSILON;
        is_held_exactly.then(|| from_f64(if share * self.0 < cost { next } else { share }))
    }
}
