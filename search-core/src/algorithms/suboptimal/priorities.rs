//! Priorities other than f: those of weighted A*, of greedy search, and of the caller.

use crate::engine::*;
use crate::prelude::*;

/// A priority, and what a search by it promises of its path.
pub trait Priority<P: SearchProblem> {
    /// Whether an expanded node that gets a cheaper path is queued again at once.
    const REOPENS: bool = false;
    /// Whether the promise holds with no reopening, if the heuristic is consistent.
    const NEEDS_CONSISTENCY: bool = false;

    /// The priority and the tie key of a path, or `None` to drop it.
    fn of(&mut self, state: &P::State, costs: Evaluation<P::Cost>) -> Option<(P::Cost, u32)>;

    /// Whether the priority is f itself.
    fn is_f(&self) -> bool {
        false
    }

    /// Whether a path of `cost` keeps the promise, if the cheapest costs `least`.
    fn is_good_enough(&self, _cost: P::Cost, _least: P::Cost) -> bool {
        true
    }

    /// Whether the priority of this path was worked out with no rounding, as the promise assumes.
    fn is_exact(&self, _: Evaluation<P::Cost>) -> bool {
        true
    }

    /// The lower bound that the promise gives for a path of `cost`.
    fn bound_from(&self, _cost: P::Cost) -> Option<P::Cost> {
        None
    }
}

/// Greedy best-first search (Doran and Michie, 1966): the least h first.
#[derive(Clone, Copy, Debug)]
pub struct LeastH;

impl<P: SearchProblem> Priority<P> for LeastH {
    fn of(&mut self, _: &P::State, costs: Evaluation<P::Cost>) -> Option<(P::Cost, u32)> {
        Some((costs.h, costs.tie))
    }
}

/// The caller's function of a state and the cost so far.
#[derive(Clone, Copy, Debug)]
pub struct Custom<F>(pub F);

impl<P: SearchProblem, E: IntoEstimate<P::Cost>, F: FnMut(&P::State, P::Cost) -> E> Priority<P>
    for Custom<F>
{
    const REOPENS: bool = true;

    fn of(&mut self, state: &P::State, costs: Evaluation<P::Cost>) -> Option<(P::Cost, u32)> {
        let Estimate { remaining, tie } = (self.0)(state, costs.g.value).into();
        Some((remaining?, tie.unwrap_or(costs.tie)))
    }
}

/// Weighted A* (Pohl, 1970): the least g + weight × h first.
///
/// Under a consistent heuristic it keeps its bound with no reopening (Likhachev, Gordon and Thrun,
/// 2003), but only if that order is exact. So a weight has few binary places, and the fraction that a
/// whole-number priority loses goes into the top bits of the tie key.
#[derive(Clone, Copy, Debug)]
pub struct Weighted {
    pub weight: f64,
}

const WEIGHT_PLACES: u32 = 10;
const UNIT: f64 = (1 << WEIGHT_PLACES) as f64;
/// An infinite weight times a zero estimate would be NaN.
const LARGEST_WEIGHT: f64 = (1_u64 << 40) as f64;

impl Weighted {
    /// A weight below 1, or NaN, counts as 1.
    pub fn new(weight: f64) -> Self {
        Self { weight: ((weight.clamp(1.0, LARGEST_WEIGHT) * UNIT).floor() / UNIT).max(1.0) }
    }

    /// The weight times `h` exactly, with [`WEIGHT_PLACES`] binary places, if `h` is a whole number.
    fn product(&self, h: impl Cost) -> Option<u128> {
        Some(h.bucket()? as u128 * u128::from((self.weight * UNIT) as u64))
    }
}

impl<P: SearchProblem<Cost: ScalableCost>> Priority<P> for Weighted {
    const NEEDS_CONSISTENCY: bool = true;

    fn of(&mut self, _: &P::State, it: Evaluation<P::Cost>) -> Option<(P::Cost, u32)> {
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

    fn is_f(&self) -> bool {
        self.weight == 1.0
    }

    fn is_good_enough(&self, cost: P::Cost, least: P::Cost) -> bool {
        cost <= least.scaled(self.weight)
    }

    fn is_exact(&self, it: Evaluation<P::Cost>) -> bool {
        let weighted = it.h.scaled(self.weight);
        let has_lost_nothing = match self.product(it.h) {
            Some(product) => {
                weighted.bucket().map(|it| it as u128) == Some(product >> WEIGHT_PLACES)
            }
            None => weighted.scaled(UNIT) == it.h.scaled(self.weight * UNIT),
        };
        has_lost_nothing && it.g.plus(weighted).is_some()
    }

    fn bound_from(&self, cost: P::Cost) -> Option<P::Cost> {
        cost.unscaled(self.weight)
    }
}
