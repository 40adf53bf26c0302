//! Anytime repairing A* (ARA*; Likhachev, Gordon and Thrun, 2003).
//!
//! It is weighted A* in rounds, each with a smaller weight and the nodes of the last. A round ends at a
//! goal, or when no open node's priority is below the best cost. The last round is A* itself.

use super::priorities::Weighted;
use super::rounds::Rounds;
use crate::engine::*;
use crate::prelude::*;

/// Each round halves the weight's excess over 1. These two keep the rounds to at most nine.
const LARGEST_LATER_WEIGHT: f64 = 3.0;
const SMALLEST_WEIGHT: f64 = 1.03;

algorithm! {
    struct AnytimeAstar<H> for anytime_astar;
    fn new<S, E>(weight: f64, heuristic: H) where H: FnMut(&S) -> E
}

pub struct Anytime<P: SearchProblem> {
    rounds: Rounds<P>,
    priority: Weighted,
    /// A copy of the best path, since the tree that it came from keeps changing, and its cost.
    best: Buffer<P::State>,
    best_cost: Option<Sum<P::Cost>>,
    /// The closest node that has been tested for being a goal.
    tested: Option<NodeId>,
}

impl<P: SearchProblem<Cost: ScalableCost>, H: Heuristic<P>> Algorithm<P> for AnytimeAstar<H> {
    type Tables = Anytime<P>;
    type Output = ReportOf<P>;
    const CAN_RETRY_STEP: bool = true;

    fn supports(_: Setting) -> bool {
        true
    }

    fn start(&mut self, context: &mut Context<P>) -> Result<Self::Tables> {
        let mut priority = Weighted::new(self.weight);
        let rounds = Rounds::new(context, &mut self.heuristic, &mut priority)?;
        Ok(Anytime { rounds, priority, best: context.buffer(), best_cost: None, tested: None })
    }

    #[inline(always)]
    fn step(&mut self, search: &mut Self::Tables, context: &mut Context<P>) -> Result<Step<P>> {
        let heuristic = &mut self.heuristic;
        search.rounds.requeue(context, search.best_cost, heuristic, &mut search.priority)?;
        // A stop shows the path to the closest node. If that is a goal it counts as found, so that a
        // later stop never shows a worse path.
        if search.best_cost.is_none()
            && !search.rounds.open.has_peeked()
            && let Some(closest) = search.rounds.nodes.closest()
            && search.tested != Some(closest)
        {
            if search.rounds.nodes.is_goal(context, closest)? {
                search.keep_if_best(context, closest)?;
            }
            search.tested = Some(closest);
        }
        let next = search.rounds.peek(context);
        match (next, search.best_cost) {
            (_, Some(best)) if next.is_none_or(|(_, least)| best.meets(least)) => {
                search.end_round(context, best)
            }
            (None, _) => Ok(search.rounds.run_out(context)),
            (Some((node, _)), _) if search.rounds.nodes.is_goal(context, node)? => {
                let best = search.keep_if_best(context, node)?;
                search.end_round(context, best)
            }
            (Some((node, _)), _) => {
                search.rounds.expand(context, node, heuristic, &mut search.priority)
            }
        }
    }

    fn output(&mut self, mut ending: Ending<P, Self::Tables>) -> Self::Output {
        if let Some(search) = &mut ending.tables {
            search.rounds.prove_at_end(ending.context, ending.paused_after.is_some());
        }
        ending.report_closest(&mut self.heuristic, |search, context| match search.best_cost {
            Some(_) => context.copy_states(&search.best).ok(),
            None => search.rounds.nodes.closest_path(context),
        })
    }

    fn recycle(search: Self::Tables, context: &mut Context<P>) {
        search.rounds.recycle(context);
    }
}

impl<P: SearchProblem<Cost: ScalableCost>> Anytime<P> {
    /// Returns the best cost.
    #[cold]
    fn keep_if_best(&mut self, context: &mut Context<P>, goal: NodeId) -> Result<Sum<P::Cost>> {
        // The goal's g is out of date if a node on its way has got a cheaper path since.
        let path = self.rounds.nodes.path_to(context, goal)?;
        let (_, cost) = context.retrace(path.clone())?;
        if let Some(best) = self.best_cost.filter(|&best| best <= cost) {
            return Ok(best);
        }
        let mut states = context.buffer();
        for state in path {
            states.push_state(context.problem(), state)?;
        }
        (self.best, self.best_cost) = (states, Some(cost));
        context.monitor.progress.best_cost = Some(cost.value);
        Ok(cost)
    }

    #[cold]
    fn end_round(&mut self, context: &mut Context<P>, best: Sum<P::Cost>) -> Result<Step<P>> {
        if !self.rounds.is_astar {
            self.rounds.prove_least_f(context);
            self.rounds.prove_promise(context, best.value, &self.priority);
        }
        if self.rounds.is_astar || best.meets(context.lower_bound()) {
            context.prove(best.value);
            return context.copy_states(&self.best).map(Step::Found);
        }
        let weight = (0.5 + self.priority.weight / 2.0).min(LARGEST_LATER_WEIGHT);
        self.priority = Weighted::new(weight);
        self.rounds.begin_round(weight < SMALLEST_WEIGHT);
        Ok(Step::Continue)
    }
}
