//! What all the searches of one floor share.

use std::time::Duration;

use search_core::{Budget, Outcome, Report, Search, SearchProblem, StopReason};

use super::bounds::{Bounds, Routes};
use crate::floor::objective::Objective;

/// The best routes, `None` for a proof that there are none, or why neither.
pub(super) type Answer = Result<Option<Routes>, StopReason>;

#[derive(Clone, Copy)]
pub(super) struct Job<'j> {
    pub budget: &'j Budget<'j>,
    pub bounds: &'j Bounds,
    /// The memory to choose methods by: the limit less the graph. Neither a share of the limit nor
    /// the size of any buffer changes it, so neither can change the plan.
    pub room: usize,
    pub objective: Objective,
    /// For all random tie-breaks.
    pub seed: u64,
    /// By how many percent the objective may pass its lower bound. Infinite if any plan will do.
    pub gap: f64,
    /// A plan of at most this many steps will do, whatever the bound.
    pub enough: Option<u32>,
    pub has_time_limit: bool,
    /// Under a share, running out of memory ends the job, so that the caller can retry with all of it.
    pub has_only_a_share: bool,
}

impl<'j> Job<'j> {
    /// The most steps that a plan may have and be good enough, by the bound so far.
    pub fn target(&self) -> u32 {
        let bound = self.bounds.lower_bound();
        bound
            .saturating_add((f64::from(bound) * self.gap / 100.0) as u32)
            .max(self.enough.unwrap_or(0))
    }

    /// The same for the sum of costs.
    pub fn target_sum(&self) -> u64 {
        let bound = self.bounds.sum_bound();
        bound.saturating_add((bound as f64 * self.gap / 100.0) as u64)
    }

    pub fn takes_any_plan(&self) -> bool {
        self.gap == f64::INFINITY
    }

    /// Whether the plan is wanted for itself, and not only as the first or as a witness.
    pub fn wants_early_arrivals(&self) -> bool {
        !self.takes_any_plan() && self.enough.is_none()
    }

    /// Whether the best plan so far is good enough.
    pub fn is_done(&self) -> bool {
        match self.objective {
            Objective::Makespan => self.bounds.upper_bound().is_some_and(|it| it <= self.target()),
            Objective::SumOfCosts => {
                self.bounds.sum_of_costs().is_some_and(|it| it <= self.target_sum())
            }
        }
    }

    /// Whether there is a plan, and it is the answer however the work ends. The sum of costs is seldom
    /// proved least, so that holds for it unless there is a gap to meet.
    pub fn takes_best_so_far(&self) -> bool {
        self.objective == Objective::SumOfCosts
            && self.gap == 0.0
            && self.bounds.upper_bound().is_some()
    }

    /// Whether the best plan so far meets the lower bound.
    pub fn is_optimal(&self) -> bool {
        Self { gap: 0.0, enough: None, ..*self }.is_done()
    }

    /// Whether other methods may go on after one has stopped for `reason`.
    pub fn can_do_without(&self, reason: StopReason) -> bool {
        matches!(reason, StopReason::MemoryLimit | StopReason::OutOfResources)
            && !self.has_only_a_share
    }

    /// Runs a search whose cost is the makespan, and records its lower bounds.
    pub fn search<P: SearchProblem<State: 'static, Cost = u32>>(
        &self,
        problem: P,
        algorithm: impl FnOnce(Search<'j, P>) -> Report<P::State, P::Action, u32>,
        routes: impl FnOnce(&[P::State]) -> Routes,
    ) -> Answer {
        let (bounds, search) = (self.bounds, Search::new(problem).within(self.budget));
        let report =
            algorithm(search.on_progress(Duration::ZERO, |it| bounds.prove(it.lower_bound)));
        bounds.prove(report.lower_bound);
        match report.outcome {
            Outcome::Solved(path) => Ok(Some(routes(path.states()))),
            Outcome::Unsolvable => Ok(None),
            Outcome::Stopped(stop) => Err(stop.reason()),
        }
    }

    #[cfg(test)]
    pub fn unlimited(budget: &'j Budget<'j>, bounds: &'j Bounds) -> Self {
        Self {
            budget,
            bounds,
            room: usize::MAX,
            objective: Objective::Makespan,
            seed: 0,
            gap: 0.0,
            enough: None,
            has_time_limit: false,
            has_only_a_share: false,
        }
    }
}
