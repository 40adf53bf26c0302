//! Anytime repairing A* (ARA*; Likhachev, Gordon and Thrun, 2003).
//!
//! It is weighted A* in rounds, each with a smaller weight and the nodes of the last. A round expands
//! a node at most once, and ends at a goal, or when no open node's priority is below the best cost. The
//! last round is A* itself.

use std::hash::Hash;

use super::priorities::Weighted;
use super::suboptimal::Suboptimal;
use crate::engine::context::{Context, POLL};
use crate::engine::evaluator::{Heuristic, NegativeEstimates};
use crate::engine::{Engine, PathSearch, Step};
use crate::problem::cost::ScalableCost;
use crate::problem::sum::Sum;
use crate::problem::traits::SearchProblem;
use crate::report::path::retrace;
use crate::report::stop_reason::StopReason;
use crate::store::buffer::Buffer;
use crate::store::meter::Meter;

/// Each round halves the weight's excess over 1. These two keep the rounds to at most nine.
const LARGEST_LATER_WEIGHT: f64 = 3.0;
const SMALLEST_WEIGHT: f64 = 1.03;
/// So many nodes are queued again between two looks at the limits.
const REQUEUE_STRIDE: u32 = 1024;

pub(crate) struct Anytime<S, C> {
    search: Suboptimal<S, C>,
    weighted: Weighted,
    /// A copy of the best path, since the tree that it came from keeps changing, and its cost.
    best: Option<(Buffer<S>, Sum<C>)>,
    /// The closest node that has been tested for being a goal.
    tested: Option<u32>,
    /// Between two rounds, how many nodes have been through the change of weight.
    requeued: Option<u32>,
}

impl<P, H> Engine<P, (H, Weighted)> for Anytime<P::State, P::Cost>
where
    P: SearchProblem<Cost: ScalableCost>,
    H: Heuristic<P::State, P::Cost>,
{
    /// The path is the best one.
    type Goal = ();

    #[inline(always)]
    fn step(
        &mut self,
        context: &mut Context<'_, P>,
        (heuristic, _): &mut (H, Weighted),
    ) -> Result<Step<()>, StopReason> {
        // A stop shows the path to the closest node. If that is a goal it counts as found, so that a
        // later stop never shows a worse path.
        if self.best.is_none()
            && let Some(closest) = self.search.search.closest_between_batches()
            && self.tested != Some(closest)
        {
            if context.is_goal(&*self.search.search.nodes.state(closest)?) {
                self.keep_if_best(context, closest)?;
            }
            self.tested = Some(closest);
        }
        if let Some((_, cost)) = self.best {
            if let Some(first) = self.requeued {
                return self.requeue(first, cost, heuristic);
            }
            let Some(least) = self.search.least_priority().filter(|&it| !cost.meets(it)) else {
                return Ok(self.end_round(context, cost));
            };
            if self.search.is_astar() {
                context.prove(least);
            }
        }
        match self.search.step(context, &mut (heuristic, self.weighted))? {
            Step::Continue => Ok(Step::Continue),
            Step::Exhausted => Ok(Step::Exhausted),
            Step::Goal(goal) => {
                let cost = self.keep_if_best(context, goal)?;
                Ok(self.end_round(context, cost))
            }
        }
    }

    fn stored(&self) -> usize {
        self.search.search.nodes.registry.len()
    }
}

impl<S: Clone + Eq + Hash, C: ScalableCost> Anytime<S, C> {
    /// Returns the best cost.
    #[cold]
    fn keep_if_best<P: SearchProblem<State = S, Cost = C>>(
        &mut self,
        context: &mut Context<'_, P>,
        goal: u32,
    ) -> Result<Sum<C>, StopReason> {
        let problem = context.domain.problem;
        // The goal's g is out of date if a node on its way has got a cheaper path since.
        let (path, cost) = retrace(problem, self.search.search.path_to(context, goal)?)?;
        if let Some((_, best)) = self.best.as_ref().filter(|(_, best)| *best <= cost) {
            return Ok(*best);
        }
        let mut states = Buffer::new(context.meter);
        path.into_parts().0.into_iter().try_for_each(|state| states.push_state(problem, state))?;
        (self.best, context.best_cost) = (Some((states, cost)), Some(cost.value));
        Ok(cost)
    }

    #[cold]
    fn end_round<P: SearchProblem<Cost = C>>(
        &mut self,
        context: &mut Context<'_, P>,
        cost: Sum<C>,
    ) -> Step<()> {
        if !self.search.is_astar() {
            self.search.prove_least_f(context);
            self.search.prove_promise(context, cost.value, &self.weighted);
        }
        if self.search.is_astar() || cost.meets(context.lower_bound()) {
            context.prove(cost.value);
            return Step::Goal(());
        }
        let weight = (0.5 + self.weighted.weight / 2.0).min(LARGEST_LATER_WEIGHT);
        self.weighted = Weighted::for_round(weight);
        self.search.begin_round(weight < SMALLEST_WEIGHT);
        self.requeued = Some(0);
        Step::Continue
    }

    /// Queues some nodes under the new weight. That expands nothing, so it asks for a poll.
    #[cold]
    fn requeue(
        &mut self,
        first: u32,
        best: Sum<C>,
        heuristic: &mut impl Heuristic<S, C>,
    ) -> Result<Step<()>, StopReason> {
        let len = self.search.search.nodes.len();
        for id in (first..len).take(REQUEUE_STRIDE as usize) {
            self.requeued = Some(id);
            self.search.requeue_if_below(id, best, heuristic, &mut self.weighted)?;
        }
        self.requeued = Some(first + REQUEUE_STRIDE).filter(|&next| next < len);
        Err(POLL)
    }
}

impl<P, H> PathSearch<P, (H, Weighted)> for Anytime<P::State, P::Cost>
where
    P: SearchProblem<Cost: ScalableCost>,
    H: Heuristic<P::State, P::Cost>,
{
    fn new(meter: &Meter) -> Self {
        Self {
            search: Suboptimal::empty(meter),
            weighted: Weighted::for_round(1.0),
            best: None,
            tested: None,
            requeued: None,
        }
    }

    fn start(
        &mut self,
        context: &mut Context<'_, P>,
        (heuristic, first): &mut (H, Weighted),
    ) -> Result<(), StopReason> {
        self.weighted = Weighted::for_round(first.weight);
        (self.best, self.tested, self.requeued) = (None, None, None);
        self.search.start(context, &mut (heuristic, self.weighted))
    }

    fn path(&self, context: &Context<'_, P>, (): ()) -> Result<Vec<P::State>, StopReason> {
        context.copy_states(self.best.as_ref().map_or(&[], |(states, _)| states))
    }

    fn negative_estimates<'g>(
        &self,
        (heuristic, _): &'g mut (H, Weighted),
    ) -> Option<NegativeEstimates<'g, P::State, P::Cost>> {
        self.search.search.evaluator.negative_estimates(heuristic)
    }

    fn closest(&self, context: &Context<'_, P>) -> Option<Vec<P::State>> {
        match &self.best {
            Some((states, _)) => context.copy_states(states).ok(),
            None => self.search.search.closest_path(context),
        }
    }

    fn prove_bound(&mut self, context: &mut Context<'_, P>, is_paused: bool) {
        self.search.update_bound(context, is_paused);
    }
}
