//! Weighted A* (Pohl, 1970) and greedy best-first search.
//!
//! Both often reach a state the dear way first, so reopening at once would repeat much of the
//! search. As in ARA* (Likhachev, Gordon and Thrun, 2003), a cheaper way to an expanded state is
//! recorded and its state deferred. It is reopened only if the result turns out to depend on it.

use super::best_first::{self, ByTotal};
use super::frontier::{FrontierOf, Order};
use super::judge::{Assessment, Judge};
use super::run::{Finding, Run};
use crate::contract::cost::{Primitive, ScalableCost, larger};
use crate::contract::estimate::Estimate;
use crate::contract::problem::SearchProblem;
use crate::contract::stop_reason::StopReason;
use crate::contract::sum::Sum;

/// An order that defers, and what it promises of its path.
pub(crate) trait Deferring<S, C>: Order<S, C> + Copy {
    /// Whether a path of `cost` keeps the promise, if the cheapest costs `least`.
    fn is_good_enough(&self, cost: C, least: C) -> bool;

    /// A lower bound that holds whatever is deferred, once a goal of `cost` leaves the queue of a
    /// search that has dropped nothing.
    fn bound_without_reopening(&self, _cost: C) -> Option<C> {
        None
    }
}

/// The least h first.
#[derive(Clone, Copy)]
pub(crate) struct Greedy;

impl<S, C> Order<S, C> for Greedy {
    const KEEPS_ESTIMATES: bool = true;

    #[inline(always)]
    fn place(&mut self, _: &S, it: Assessment<C>) -> Option<(C, u32)> {
        Some((it.remaining, it.tie))
    }

    fn requeues(&self, _is_closed: bool) -> bool {
        false
    }
}

impl<S, C> Deferring<S, C> for Greedy {
    fn is_good_enough(&self, _: C, _: C) -> bool {
        true
    }
}

/// The least g + weight × h first.
#[derive(Clone, Copy)]
pub(crate) struct Weighted {
    weight: f64,
    /// Whether every move seen is as the proof of the bound without reopening needs it.
    is_consistent: bool,
}

impl Weighted {
    /// `weight` must be finite, and at least 1.
    pub fn new(weight: f64) -> Self {
        Self { weight, is_consistent: true }
    }
}

impl<S, C: ScalableCost> Order<S, C> for Weighted {
    const KEEPS_ESTIMATES: bool = true;
    const SEES_MOVES: bool = true;

    #[inline(always)]
    fn place(&mut self, _: &S, it: Assessment<C>) -> Option<(C, u32)> {
        let priority = it.cost.plus(it.remaining.scaled(self.weight));
        self.is_consistent &= priority.is_some();
        // Any priority from f up to the weighted sum keeps the guarantee, so f stands in on overflow.
        Some((larger(priority.unwrap_or(it.total).value, it.total.value), it.tie))
    }

    fn requeues(&self, is_closed: bool) -> bool {
        !is_closed
    }

    /// Along a move f must not fall, and the priority must rise by at most the weight times f's
    /// rise. The second follows from the first, but for the rounding down of weighted integers.
    #[inline(always)]
    fn saw_move(&mut self, before: C, step: C, after: C) {
        let Some(Primitive { to_f64, precision, .. }) = C::PRIMITIVE else { return };
        let rise = |before, after| to_f64(step) + to_f64(after) - to_f64(before);
        let priority_rise = rise(before.scaled(self.weight), after.scaled(self.weight));
        let through = Sum::zero().plus(step).and_then(|sum| sum.plus(after));
        let falls = through.zip(Sum::zero().plus(before)).is_some_and(|(through, before)| {
            let doubt = through.rounding.doubt + before.rounding.doubt;
            before.gap_to(through).map_or(through < before, |gap| gap > doubt)
        });
        self.is_consistent &=
            !falls && (precision.is_some() || priority_rise <= self.weight * rise(before, after));
    }
}

impl<S, C: ScalableCost> Deferring<S, C> for Weighted {
    fn is_good_enough(&self, cost: C, least: C) -> bool {
        cost <= least.scaled(self.weight)
    }

    /// `cost` divided by the weight, rounded up.
    fn bound_without_reopening(&self, cost: C) -> Option<C> {
        let Primitive { to_f64, from_f64, precision } = C::PRIMITIVE?;
        let cost = to_f64(cost);
        let share = to_f64(from_f64(cost / self.weight));
        let next = precision.map_or(share + 1.0, |it| share * (1.0 + it.epsilon));
        let is_held_exactly = precision.is_some() || cost < 1.0 / f64::EPSILON;
        (self.is_consistent && is_held_exactly)
            .then(|| from_f64(if share * self.weight < cost { next } else { share }))
    }
}

pub(crate) fn search<P: SearchProblem>(
    run: &mut Run<'_, P>,
    frontier: &mut FrontierOf<P>,
    heuristic: impl FnMut(&P::State) -> Estimate<P::Cost>,
    mut order: impl Deferring<P::State, P::Cost>,
) -> Finding<P::State> {
    let mut judge = Judge::new(heuristic, &run.monitor);
    let starts = run.take_starts();
    frontier.plant(run, starts, &mut judge, &mut order)?;
    let mut goal = find_good_enough(run, frontier, &mut judge, &mut order);
    best_first::prove_least_open(run, frontier, &judge);
    // The queue ran out after drops. From a cheaper way, what was dropped may be within the limit,
    // and A*'s order settles that with the fewest repeats.
    if matches!(goal, Err(StopReason::CostLimit | StopReason::CostOverflow)) {
        goal = frontier
            .reopen_deferred(run, |_| true, &mut judge, &mut ByTotal)
            .and_then(|_| best_first::finish_astar(run, frontier, &mut judge));
    }
    best_first::trace(run, frontier, goal)
}

fn find_good_enough<P: SearchProblem, O: Deferring<P::State, P::Cost>>(
    run: &mut Run<'_, P>,
    frontier: &mut FrontierOf<P>,
    judge: &mut Judge<impl FnMut(&P::State) -> Estimate<P::Cost>, P::Cost>,
    order: &mut O,
) -> Result<Option<u32>, StopReason> {
    while let Some(goal) = best_first::expand::<P, false>(run, frontier, judge, order)? {
        let cost = frontier.nodes.cost(goal);
        if let Some(bound) = order.bound_without_reopening(cost).filter(|_| judge.has_kept_all()) {
            run.monitor.prove(bound);
            return Ok(Some(goal));
        }
        let promise = *order;
        let is_due = |total| !promise.is_good_enough(cost, total);
        if !frontier.reopen_deferred(run, is_due, judge, order)? {
            return Ok(Some(goal));
        }
        frontier.reopen(run, goal, judge, order)?;
    }
    Ok(None)
}
