//! Best-first search by one of the [`priorities`] that are no lower bound: weighted A*, greedy search, or
//! the caller's own. [`anytime`] A* is built from the same [`rounds`].
//!
//! The first round usually settles it. If its path may break the priority's promise, a second goes on in
//! A*'s order until that is ruled out, as in optimistic search (Thayer and Ruml, 2008).

mod anytime;
mod priorities;
mod rounds;

use self::priorities::{Custom, LeastH, Priority, Weighted};
use self::rounds::Rounds;
use crate::engine::*;
use crate::prelude::*;

pub use anytime::AnytimeAstar;

/// [`Search::weighted_astar`](crate::Search::weighted_astar) as a value.
pub type WeightedAstar<H> = Suboptimal<H, Weighted>;
/// [`Search::greedy`](crate::Search::greedy) as a value.
pub type Greedy<H> = Suboptimal<H, LeastH>;
/// [`Search::best_first`](crate::Search::best_first) as a value.
pub type BestFirst<F> = Suboptimal<NoEstimate, Custom<F>>;

/// A heuristic, and a priority that is made from its estimates.
#[derive(Clone, Copy, Debug)]
#[must_use = "an algorithm does nothing until a search runs it"]
pub struct Suboptimal<H, Y> {
    heuristic: H,
    priority: Y,
}

impl<H> WeightedAstar<H> {
    /// It takes that method's arguments.
    pub fn new<S, E>(weight: f64, heuristic: H) -> Self
    where
        H: FnMut(&S) -> E,
    {
        Self { heuristic, priority: Weighted::new(weight) }
    }
}

impl<H> Greedy<H> {
    /// It takes that method's arguments.
    pub fn new<S, E>(heuristic: H) -> Self
    where
        H: FnMut(&S) -> E,
    {
        Self { heuristic, priority: LeastH }
    }
}

impl<F> BestFirst<F> {
    /// It takes that method's arguments.
    pub fn new<S, C, E>(priority: F) -> Self
    where
        F: FnMut(&S, C) -> E,
    {
        Self { heuristic: NoEstimate, priority: Custom(priority) }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct NoEstimate;

impl<P: SearchProblem> Heuristic<P> for NoEstimate {
    fn estimate(&mut self, state: &P::State) -> Estimate<P::Cost> {
        blind(state)
    }
}

pub struct Optimistic<P: SearchProblem> {
    rounds: Rounds<P>,
    /// A goal whose path is not yet known to keep the promise.
    incumbent: Option<NodeId>,
}

impl<P: SearchProblem, H: Heuristic<P>, Y: Priority<P>> Algorithm<P> for Suboptimal<H, Y> {
    type Tables = Optimistic<P>;
    type Output = ReportOf<P>;
    const CAN_RETRY_STEP: bool = true;

    fn supports(_: Setting) -> bool {
        true
    }

    fn start(&mut self, context: &mut Context<P>) -> Result<Self::Tables> {
        let rounds = Rounds::new(context, &mut self.heuristic, &mut self.priority)?;
        Ok(Optimistic { rounds, incumbent: None })
    }

    #[inline(always)]
    fn step(&mut self, search: &mut Self::Tables, context: &mut Context<P>) -> Result<Step<P>> {
        let (Self { heuristic, priority }, Optimistic { rounds, incumbent }) = (self, search);
        rounds.requeue(context, None, heuristic, priority)?;
        let next = rounds.peek(context);
        if let Some(goal) = *incumbent
            && next.is_none_or(|(_, f)| priority.is_good_enough(rounds.nodes.g(goal).value, f))
        {
            return rounds.nodes.path_to(context, goal).map(Step::Found);
        }
        let Some((node, _)) = next else { return Ok(rounds.run_out(context)) };
        if !rounds.nodes.is_goal(context, node)? {
            return rounds.expand(context, node, heuristic, priority);
        }
        let cost = rounds.nodes.g(node).value;
        if !Y::NEEDS_CONSISTENCY
            || rounds.prove_promise(context, cost, priority)
            || rounds.least_inconsistent_f().is_none_or(|f| priority.is_good_enough(cost, f))
        {
            return rounds.nodes.path_to(context, node).map(Step::Found);
        }
        *incumbent = Some(node);
        rounds.begin_round(true);
        Ok(Step::Continue)
    }

    fn output(&mut self, mut ending: Ending<P, Self::Tables>) -> Self::Output {
        if let Some(search) = &mut ending.tables {
            search.rounds.prove_at_end(ending.context, ending.paused_after.is_some());
        }
        ending.report_closest(&mut self.heuristic, |Optimistic { rounds, incumbent }, context| {
            rounds.nodes.path_to(context, incumbent.or(rounds.nodes.closest())?).ok()
        })
    }

    fn recycle(search: Self::Tables, context: &mut Context<P>) {
        search.rounds.recycle(context);
    }
}
