//! Best-first search. Dijkstra, A*, weighted A* and greedy search differ only in their [`Order`].

use super::frontier::{FrontierOf, Order};
use super::judge::{Assessment, Judge};
use super::run::{Finding, Run};
use crate::contract::cost::{Cost, larger, lower};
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
        Some((assessment.total, assessment.tie))
    }
}

/// Any other order.
struct ByPriority<F> {
    priority: F,
    requeues: bool,
    /// A queue cannot order NaN.
    has_met_nan: bool,
}

impl<S, C: Cost, F> Order<S, C> for ByPriority<F>
where
    F: FnMut(&S, Assessment<C>) -> Option<(C, u32)>,
{
    const KEEPS_TOTALS: bool = true;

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

    fn requeues(&self) -> bool {
        self.requeues
    }
}

pub(crate) fn astar<P: SearchProblem>(
    run: &mut Run<'_, P>,
    frontier: &mut FrontierOf<P>,
    heuristic: impl FnMut(&P::State) -> Estimate<P::Cost>,
) -> Finding<P::State> {
    let mut judge = Judge::new(heuristic, &run.monitor);
    let finding = search::<P, true>(run, frontier, &mut judge, &mut ByTotal);
    if let (Err(StopReason::CostLimit), Some(least)) = (&finding, judge.least_dropped()) {
        run.monitor.prove(least);
    }
    finding
}

pub(crate) fn by_priority<P: SearchProblem>(
    run: &mut Run<'_, P>,
    frontier: &mut FrontierOf<P>,
    heuristic: impl FnMut(&P::State) -> Estimate<P::Cost>,
    priority: impl FnMut(&P::State, Assessment<P::Cost>) -> Option<(P::Cost, u32)>,
    requeues: bool,
) -> Finding<P::State> {
    let mut judge = Judge::new(heuristic, &run.monitor);
    // Under a cost limit, a cheaper way to a state may bring its dropped successors back.
    let requeues = requeues || run.monitor.max_cost().is_some();
    let mut order = ByPriority { priority, requeues, has_met_nan: false };
    let finding = search::<P, false>(run, frontier, &mut judge, &mut order);
    // A cheapest path leaves the expanded states at one that is open, or was dropped, at its true
    // cost. Before the first expansion, some starts may be neither.
    let mut least = judge.least_dropped();
    let totals = frontier.nodes.links.iter().zip(&frontier.totals);
    totals.filter(|(link, _)| !link.is_closed()).for_each(|(_, &total)| lower(&mut least, total));
    if let Some(least) = least.filter(|_| run.monitor.expanded > 0 || finding.is_ok()) {
        run.monitor.prove(least);
    }
    finding
}

/// g + weight × h, given the weighted h.
pub(crate) fn weighted_priority<C: Cost>(assessment: Assessment<C>, weighted: C) -> C {
    // Any priority from f up to the weighted sum keeps the guarantee, so f stands in on overflow.
    let priority = assessment.cost.checked_add(weighted);
    priority.map_or(assessment.total, |priority| larger(priority, assessment.total))
}

fn search<P: SearchProblem, const PRIORITY_IS_BOUND: bool>(
    run: &mut Run<'_, P>,
    frontier: &mut FrontierOf<P>,
    judge: &mut Judge<impl FnMut(&P::State) -> Estimate<P::Cost>, P::Cost>,
    order: &mut impl Order<P::State, P::Cost>,
) -> Finding<P::State> {
    let starts = run.take_starts();
    frontier.plant(run, starts, judge, order)?;
    let mut finding = expand_while_few::<P, PRIORITY_IS_BOUND>(run, frontier, judge, order);
    // Not `==`, which a nightly of Rust 1.97 was seen to compile wrongly for such a `Result`.
    if let Ok(None) = finding {
        finding = expand_all::<P, PRIORITY_IS_BOUND>(run, frontier, judge, order);
    }
    if finding.is_err() {
        run.closest = frontier.closest.id().map(|id| frontier.nodes.trail(id));
    }
    finding.map(|goal| goal.map(|id| frontier.nodes.trail(id)))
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
            frontier.close::<P, Forward, _>(run, id, judge)?;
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
