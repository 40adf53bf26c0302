//! Best-first search by a [`Priority`] that is no lower bound: weighted A*, greedy, or the caller's.
//!
//! Such a search often reaches a state by a costly path first, so reopening at once would repeat much of
//! its work. As in ARA* (Likhachev, Gordon and Thrun, 2003), a closed node that gets a cheaper path
//! is only listed as inconsistent. If the result turns out to depend on such nodes, the search goes on
//! from them in A*'s order, as in optimistic search (Thayer and Ruml, 2008).

use std::hash::Hash;

use super::astar::BestFirst;
use super::order::Order;
use super::priorities::{Greedy, Priority, is_consistent};
use crate::engine::context::Context;
use crate::engine::evaluator::{Evaluation, Heuristic, NegativeEstimates};
use crate::engine::{Engine, PathSearch, Step};
use crate::problem::cost::{Cost, Ordered, is_nan};
use crate::problem::sum::Sum;
use crate::problem::traits::SearchProblem;
use crate::report::stop_reason::StopReason;
use crate::store::buffer::Buffer;
use crate::store::meter::Meter;
use crate::store::queue_entry::Entry;
use crate::store::search_space::SearchSpace;
use crate::store::successor::Edge;

pub(crate) struct Suboptimal<S, C> {
    pub(super) search: BestFirst<S, C>,
    records: Records<C>,
    /// A goal whose path is not yet known to keep the promise.
    incumbent: Option<u32>,
    /// How many nodes there were when the lower bound was last worked out.
    nodes_at_last_bound: u32,
}

struct Records<C> {
    /// Each node's h.
    estimates: Buffer<C>,
    /// Closed nodes that have got a cheaper path since. One may be listed several times.
    inconsistent: Buffer<u32>,
    /// For anytime A*: whether each node was closed in an earlier round, and so may be expanded again.
    was_closed: Buffer<bool>,
    /// Whether every priority so far was exact, and every edge consistent.
    is_provable: bool,
    /// Whether the search has gone over to A*'s order.
    is_astar: bool,
}

/// The order by a priority, which keeps the records as it goes.
struct PriorityOrder<'a, C, Y> {
    records: &'a mut Records<C>,
    priority: &'a mut Y,
}

impl<S, C: Cost, Y: Priority<S, C>> Order<S, C> for PriorityOrder<'_, C, Y> {
    const SEES_ALL_EDGES: bool = Y::CHECKS_EDGES;

    #[inline]
    fn priority(
        &mut self,
        id: u32,
        state: &S,
        it: Evaluation<C>,
    ) -> Result<Option<(C, u32)>, StopReason> {
        let (priority, tie) = match self.records.is_astar {
            true => (it.f.value, it.tie),
            false => match self.priority.of(state, it) {
                Some(placed) => placed,
                None => return Ok(None),
            },
        };
        // The open list cannot order NaN.
        if is_nan(priority) {
            return Err(StopReason::InvalidCost);
        }
        self.records.is_provable &= self.priority.is_exact(it);
        match self.records.estimates.get_mut(id as usize) {
            Some(estimate) => *estimate = it.h,
            None => self.records.estimates.push(it.h)?,
        }
        Ok(Some((priority, tie)))
    }

    #[inline]
    fn requeues(&mut self, id: u32, is_closed: bool) -> Result<bool, StopReason> {
        let requeues = self.priority.requeues(is_closed)
            || self.records.is_astar
            || self.records.was_closed.get(id as usize) == Some(&true);
        if is_closed && !requeues {
            self.records.inconsistent.push(id)?;
        }
        Ok(requeues)
    }

    #[inline]
    fn on_edge(&mut self, edge: Edge<C>, id: u32) {
        if let Some(parent) = edge.parent().filter(|_| Y::CHECKS_EDGES) {
            let [before, after] = [parent, id].map(|id| self.records.estimates[id as usize]);
            self.records.is_provable &= is_consistent(before, edge.cost, after);
        }
    }

    #[inline]
    fn on_record(&mut self, _: &mut SearchSpace<S, C>, id: u32, _: u64) -> Result<(), StopReason> {
        if let Some(was_closed) = self.records.was_closed.get_mut(id as usize) {
            *was_closed = false;
        }
        Ok(())
    }
}

impl<P, H, Y> Engine<P, (H, Y)> for Suboptimal<P::State, P::Cost>
where
    P: SearchProblem,
    H: Heuristic<P::State, P::Cost>,
    Y: Priority<P::State, P::Cost>,
{
    type Goal = u32;

    #[inline(always)]
    fn step(
        &mut self,
        context: &mut Context<'_, P>,
        (heuristic, priority): &mut (H, Y),
    ) -> Result<Step<u32>, StopReason> {
        // A*'s order begins with every inconsistent node open, and lists no more of them.
        if self.records.is_astar && !self.records.inconsistent.is_empty() {
            self.reopen_inconsistent(heuristic, priority)?;
        }
        if let Some(goal) = self.incumbent
            && let cost = self.search.nodes.g(goal).value
            && self.least_priority().is_none_or(|f| priority.is_good_enough(cost, f))
        {
            return Ok(Step::Goal(goal));
        }
        let order = &mut PriorityOrder { records: &mut self.records, priority };
        match self.search.advance(context, heuristic, order) {
            Ok(Step::Goal(goal)) => self.accept(context, goal, heuristic, priority),
            // The open list ran out after drops. By a cheaper path, what was dropped may be within
            // the limit, and A*'s order settles that with the fewest repeats.
            Err(StopReason::CostLimit | StopReason::CostOverflow)
                if !self.records.inconsistent.is_empty() && self.least_priority().is_none() =>
            {
                self.prove_least_f(context);
                self.records.is_astar = true;
                Ok(Step::Continue)
            }
            step => step,
        }
    }

    fn stored(&self) -> usize {
        self.search.nodes.registry.len()
    }
}

impl<S: Clone + Eq + Hash, C: Cost> Suboptimal<S, C> {
    pub(super) fn empty(meter: &Meter) -> Self {
        let records = Records {
            estimates: Buffer::new(meter),
            inconsistent: Buffer::new(meter),
            was_closed: Buffer::new(meter),
            is_provable: true,
            is_astar: false,
        };
        Self { search: BestFirst::empty(meter), records, incumbent: None, nodes_at_last_bound: 0 }
    }

    #[inline]
    pub(super) fn least_priority(&mut self) -> Option<C> {
        self.search.best_open::<PriorityOrder<'_, C, Greedy>>().map(|(_, priority)| priority)
    }

    #[inline]
    pub(super) fn is_astar(&self) -> bool {
        self.records.is_astar
    }

    /// Empties the open list for a new priority, and opens the inconsistent nodes. Each node must then
    /// be passed to [`requeue_if_below`](Self::requeue_if_below).
    pub(super) fn begin_round(&mut self, is_astar: bool) {
        self.search.open.clear();
        self.search.batch.clear();
        self.records.inconsistent.drain_with(|ids| ids.for_each(|id| self.search.nodes.reopen(id)));
        self.records.was_closed.clear();
        self.records.is_astar = is_astar;
    }

    /// Queues node `id` if it is open and may lead to a path below the `best` cost.
    pub(super) fn requeue_if_below(
        &mut self,
        id: u32,
        best: Sum<C>,
        heuristic: &mut impl Heuristic<S, C>,
        priority: &mut impl Priority<S, C>,
    ) -> Result<(), StopReason> {
        let is_closed = self.search.nodes.is_closed(id);
        self.records.was_closed.truncate(id as usize);
        self.records.was_closed.push(is_closed)?;
        if is_closed || self.f(id).is_none_or(|f| best.meets(f)) {
            return Ok(());
        }
        self.reopen(id, heuristic, priority)
    }

    /// Whether the priority's promise holds for a path of `cost`, with no reopening. No open node may
    /// have a priority below that cost.
    pub(super) fn prove_promise<P: SearchProblem<Cost = C>, Y: Priority<S, C>>(
        &self,
        context: &mut Context<'_, P>,
        cost: C,
        priority: &Y,
    ) -> bool {
        let holds = self.records.is_provable && self.search.evaluator.has_kept_all();
        if let Some(bound) = priority.bound_from(cost).filter(|_| holds) {
            context.prove(bound);
        }
        holds
    }

    /// Returns `goal` if its path keeps the promise, and else goes over to A*'s order.
    #[cold]
    fn accept<P: SearchProblem<Cost = C>, Y: Priority<S, C>>(
        &mut self,
        context: &mut Context<'_, P>,
        goal: u32,
        heuristic: &mut impl Heuristic<S, C>,
        priority: &mut Y,
    ) -> Result<Step<u32>, StopReason> {
        let cost = self.search.nodes.g(goal).value;
        let is_harmless = |&id: &u32| self.f(id).is_none_or(|f| priority.is_good_enough(cost, f));
        if self.prove_promise(context, cost, priority)
            || self.records.inconsistent.iter().all(is_harmless)
        {
            return Ok(Step::Goal(goal));
        }
        self.reopen(goal, heuristic, priority)?;
        self.search.put_back();
        (self.incumbent, self.records.is_astar) = (Some(goal), true);
        Ok(Step::Continue)
    }

    fn reopen_inconsistent(
        &mut self,
        heuristic: &mut impl Heuristic<S, C>,
        priority: &mut impl Priority<S, C>,
    ) -> Result<(), StopReason> {
        for index in 0..self.records.inconsistent.len() {
            let id = self.records.inconsistent[index];
            if self.search.nodes.is_closed(id) {
                self.reopen(id, heuristic, priority)?;
            }
        }
        self.records.inconsistent.clear();
        Ok(())
    }

    fn reopen(
        &mut self,
        id: u32,
        heuristic: &mut impl Heuristic<S, C>,
        priority: &mut impl Priority<S, C>,
    ) -> Result<(), StopReason> {
        let BestFirst { nodes, open, evaluator, .. } = &mut self.search;
        let mut order = PriorityOrder { records: &mut self.records, priority };
        let state = nodes.state(id)?;
        if let Some(evaluation) = evaluator.evaluate(nodes.g(id), heuristic(&state))?
            && let Some((priority, tie)) = order.priority(id, &state, evaluation)?
        {
            open.push(Entry { priority, tie, id })?;
        }
        nodes.reopen(id);
        Ok(())
    }

    fn f(&self, id: u32) -> Option<C> {
        self.search.nodes.g(id).plus(self.records.estimates[id as usize]).map(|f| f.value)
    }

    /// Some state of a cheapest path is open, inconsistent or dropped at its true cost.
    pub(super) fn prove_least_f<P: SearchProblem<Cost = C>>(
        &mut self,
        context: &mut Context<'_, P>,
    ) {
        let nodes = &self.search.nodes;
        let open = (0..nodes.len()).filter(|&id| !nodes.is_closed(id));
        let fs = open.chain(self.records.inconsistent.iter().copied()).filter_map(|id| self.f(id));
        if let Some(least) = fs.chain(self.search.evaluator.least_dropped()).map(Ordered).min() {
            context.prove(least.0);
        }
        self.nodes_at_last_bound = nodes.len();
    }

    pub(super) fn update_bound<P: SearchProblem<Cost = C>>(
        &mut self,
        context: &mut Context<'_, P>,
        is_paused: bool,
    ) {
        // A pass over all nodes at every pause would make many short slices take quadratic time.
        let (len, before) = (self.search.nodes.len(), self.nodes_at_last_bound);
        if !is_paused || len > before + before / 8 {
            self.prove_least_f(context);
        }
    }
}

impl<P, H, Y> PathSearch<P, (H, Y)> for Suboptimal<P::State, P::Cost>
where
    P: SearchProblem,
    H: Heuristic<P::State, P::Cost>,
    Y: Priority<P::State, P::Cost>,
{
    fn new(meter: &Meter) -> Self {
        Self::empty(meter)
    }

    fn start(
        &mut self,
        context: &mut Context<'_, P>,
        (heuristic, priority): &mut (H, Y),
    ) -> Result<(), StopReason> {
        let records = &mut self.records;
        records.estimates.clear();
        records.inconsistent.clear();
        records.was_closed.clear();
        (records.is_provable, records.is_astar) = (true, false);
        (self.incumbent, self.nodes_at_last_bound) = (None, 0);
        let order = &mut PriorityOrder { records, priority };
        self.search.start_from(context, context.starts(), heuristic, order)
    }

    fn path(&self, context: &Context<'_, P>, goal: u32) -> Result<Vec<P::State>, StopReason> {
        self.search.path_to(context, goal)
    }

    fn negative_estimates<'g>(
        &self,
        (heuristic, _): &'g mut (H, Y),
    ) -> Option<NegativeEstimates<'g, P::State, P::Cost>> {
        self.search.evaluator.negative_estimates(heuristic)
    }

    fn closest(&self, context: &Context<'_, P>) -> Option<Vec<P::State>> {
        match self.incumbent {
            Some(goal) => self.search.path_to(context, goal).ok(),
            None => self.search.closest_path(context),
        }
    }

    fn prove_bound(&mut self, context: &mut Context<'_, P>, is_paused: bool) {
        self.update_bound(context, is_paused);
    }
}
