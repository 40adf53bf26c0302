//! Best-first search. Dijkstra, A*, weighted A* and greedy search differ only in their [`Order`].

use super::frontier::{FrontierOf, Order};
use super::judge::{Assessment, Judge, blind};
use super::run::{Finding, Run};
use crate::contract::cost::{Cost, Ordered};
use crate::contract::direction::Forward;
use crate::contract::estimate::Estimate;
use crate::contract::problem::SearchProblem;
use crate::contract::stop_reason::StopReason;

/// A* expands up to this many tied states together, so that their look-ups wait for memory at once.
const BATCH: usize = 32;
/// Searches with fewer expansions than this have their tables in the cache.
const BATCHES_START: u64 = 4096;
/// A batch widens a dive across a plateau of f, so batches end when the work at one f reaches this
/// multiple of all before it.
const BATCHES_GROWTH: u64 = 8;

/// A*'s order: least f first. Each priority popped is then a lower bound.
pub(crate) struct ByTotal;

impl<S, C> Order<S, C> for ByTotal {
    #[inline(always)]
    fn place(&mut self, _: &S, assessment: Assessment<C>) -> Option<(C, u32)> {
        Some((assessment.total.value, assessment.tie))
    }
}

/// The caller's own order.
struct ByPriority<F> {
    priority: F,
    /// A queue cannot order NaN.
    has_met_nan: bool,
}

impl<S, C: Cost, F> Order<S, C> for ByPriority<F>
where
    F: FnMut(&S, Assessment<C>) -> Option<(C, u32)>,
{
    const KEEPS_ESTIMATES: bool = true;

    #[inline(always)]
    fn place(&mut self, state: &S, assessment: Assessment<C>) -> Option<(C, u32)> {
        let (priority, tie) = (self.priority)(state, assessment)?;
        self.has_met_nan = priority.partial_cmp(&priority).is_none();
        Some((priority, tie))
    }

    #[inline(always)]
    fn recorded(&mut self, _: u32, _: &S, _: Assessment<C>) -> Result<(), StopReason> {
        if self.has_met_nan { Err(StopReason::InvalidCost) } else { Ok(()) }
    }
}

pub(crate) fn astar<P: SearchProblem>(
    run: &mut Run<'_, P>,
    frontier: &mut FrontierOf<P>,
    heuristic: impl FnMut(&P::State) -> Estimate<P::Cost>,
) -> Finding<P::State> {
    let mut judge = Judge::new(heuristic, &run.monitor);
    let starts = run.take_starts();
    frontier.plant(run, starts, &mut judge, &mut ByTotal)?;
    let goal = finish_astar(run, frontier, &mut judge);
    trace(run, frontier, goal)
}

/// Runs A* on from a queue that is in its order.
pub(super) fn finish_astar<P: SearchProblem>(
    run: &mut Run<'_, P>,
    frontier: &mut FrontierOf<P>,
    judge: &mut Judge<impl FnMut(&P::State) -> Estimate<P::Cost>, P::Cost>,
) -> Result<Option<u32>, StopReason> {
    let goal = expand::<P, true>(run, frontier, judge, &mut ByTotal);
    if let (Err(StopReason::CostLimit), Some(least)) = (&goal, judge.least_dropped()) {
        run.monitor.prove(least);
    }
    goal
}

pub(crate) fn by_priority<P: SearchProblem>(
    run: &mut Run<'_, P>,
    frontier: &mut FrontierOf<P>,
    priority: impl FnMut(&P::State, Assessment<P::Cost>) -> Option<(P::Cost, u32)>,
) -> Finding<P::State> {
    let mut judge = Judge::new(blind, &run.monitor);
    let mut order = ByPriority { priority, has_met_nan: false };
    let starts = run.take_starts();
    frontier.plant(run, starts, &mut judge, &mut order)?;
    let goal = expand::<P, false>(run, frontier, &mut judge, &mut order);
    prove_least_open(run, frontier, &judge);
    trace(run, frontier, goal)
}

/// A cheapest path leaves the expanded states at one that is open, or was dropped, at its true cost.
pub(super) fn prove_least_open<P: SearchProblem, H>(
    run: &mut Run<'_, P>,
    frontier: &FrontierOf<P>,
    judge: &Judge<H, P::Cost>,
) {
    let totals = frontier.open_totals().chain(judge.least_dropped());
    if let Some(Ordered(least)) = totals.map(Ordered).min() {
        run.monitor.prove(least);
    }
}

/// The states up to `goal`, or after a stop those up to the closest state.
pub(super) fn trace<P: SearchProblem>(
    run: &mut Run<'_, P>,
    frontier: &FrontierOf<P>,
    goal: Result<Option<u32>, StopReason>,
) -> Finding<P::State> {
    if goal.is_err() {
        run.closest = frontier.closest.id().and_then(|id| frontier.nodes.trail(run.space, id).ok());
    }
    goal?.map(|id| frontier.nodes.trail(run.space, id)).transpose()
}

/// Expands states until a goal leaves the queue, and returns its id.
pub(super) fn expand<P: SearchProblem, const PRIORITY_IS_BOUND: bool>(
    run: &mut Run<'_, P>,
    frontier: &mut FrontierOf<P>,
    judge: &mut Judge<impl FnMut(&P::State) -> Estimate<P::Cost>, P::Cost>,
    order: &mut impl Order<P::State, P::Cost>,
) -> Result<Option<u32>, StopReason> {
    match expand_while_few::<P, PRIORITY_IS_BOUND>(run, frontier, judge, order)? {
        None => expand_all::<P, PRIORITY_IS_BOUND>(run, frontier, judge, order),
        goal => Ok(goal),
    }
}

/// Returns the id of the first goal to leave the queue, if one does while the search is small.
#[inline(never)]
fn expand_while_few<P: SearchProblem, const PRIORITY_IS_BOUND: bool>(
    run: &mut Run<'_, P>,
    frontier: &mut FrontierOf<P>,
    judge: &mut Judge<impl FnMut(&P::State) -> Estimate<P::Cost>, P::Cost>,
    order: &mut impl Order<P::State, P::Cost>,
) -> Result<Option<u32>, StopReason> {
    while frontier.is_cached()
        && let Some(entry) = frontier.pop()
    {
        if PRIORITY_IS_BOUND {
            run.monitor.prove(entry.priority);
        }
        if run.space.problem.is_goal(frontier.nodes.state(entry.id)) {
            return Ok(Some(entry.id));
        }
        frontier.expand_directly(run, entry.id, judge, order)?;
    }
    Ok(None)
}

/// Returns the id of the first goal to leave the queue.
#[inline(never)]
fn expand_all<P: SearchProblem, const PRIORITY_IS_BOUND: bool>(
    run: &mut Run<'_, P>,
    frontier: &mut FrontierOf<P>,
    judge: &mut Judge<impl FnMut(&P::State) -> Estimate<P::Cost>, P::Cost>,
    order: &mut impl Order<P::State, P::Cost>,
) -> Result<Option<u32>, StopReason> {
    let mut batches_end = 0;
    while let Some(entry) = frontier.pop() {
        if PRIORITY_IS_BOUND && entry.priority > run.monitor.lower_bound() {
            run.monitor.prove(entry.priority);
            let expanded = run.monitor.expanded;
            batches_end = if expanded < BATCHES_START { 0 } else { expanded * BATCHES_GROWTH };
        }
        let mut room = if run.monitor.expanded < batches_end { BATCH } else { 1 };
        let mut next = Some(entry.id);
        while let Some(id) = next {
            if run.space.problem.is_goal(frontier.nodes.state(id)) {
                return Ok(Some(id));
            }
            frontier.close::<P, Forward, _, _>(run, id, judge, order)?;
            room -= 1;
            next = if room > 0 { frontier.pop_equal(entry) } else { None };
        }
        if let Err(reason) = frontier.settle(run, judge, order) {
            // A state whose expansion was cut short still counts in the lower bound.
            frontier.nodes.links[entry.id as usize].reopen();
            return Err(reason);
        }
    }
    judge.verdict().map(|()| None)
}
