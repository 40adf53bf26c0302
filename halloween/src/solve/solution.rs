//! What solving a floor gives back.

use std::fmt;

use search_core::{Stats, StopReason};

use crate::floor::objective::Objective;
use crate::floor::plan::Plan;

/// How solving a floor ended. There will never be a fourth way.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Status {
    /// There is a plan, and it is proved that none is better by the [objective](Solution::objective).
    Optimal,
    /// It is proved that there is no plan.
    Unsolvable,
    /// A limit came first, or a plan was [good enough](crate::Solver::gap). There may be a legal
    /// plan, not known to be the best.
    Stopped(StopReason),
}

/// The answer for one floor, or as much of it as the limits allowed.
///
/// It displays as a sentence for a person, whose wording may change.
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub struct Solution {
    pub(super) status: Status,
    pub(super) plan: Option<Plan>,
    pub(super) objective: Objective,
    pub(super) lower_bound: usize,
    pub(super) sum_of_costs_bound: u64,
    pub(super) method: &'static str,
    pub(super) stats: Stats,
}

impl Solution {
    /// What was proved.
    #[must_use]
    pub fn status(&self) -> Status {
        self.status
    }

    /// The reason, if the status is [`Status::Stopped`].
    #[must_use]
    pub fn stop_reason(&self) -> Option<StopReason> {
        match self.status {
            Status::Stopped(reason) => Some(reason),
            Status::Optimal | Status::Unsolvable => None,
        }
    }

    /// What was minimised, and so what the status speaks of.
    #[must_use]
    pub fn objective(&self) -> Objective {
        self.objective
    }

    /// The steps of the plan, if the status is [`Status::Optimal`]. Under the default objective, they
    /// are the fewest.
    #[must_use]
    pub fn steps(&self) -> Option<usize> {
        self.plan().filter(|_| self.status == Status::Optimal).map(Plan::steps)
    }

    /// An optimal plan, or after a stop the best legal one that was found.
    #[must_use]
    pub fn plan(&self) -> Option<&Plan> {
        self.plan.as_ref()
    }

    /// No plan has fewer steps than this. `None` if there is no plan at all.
    #[must_use]
    pub fn lower_bound(&self) -> Option<usize> {
        (self.status != Status::Unsolvable).then_some(self.lower_bound)
    }

    /// No plan has a smaller sum of costs than this. `None` if there is no plan at all.
    #[must_use]
    pub fn sum_of_costs_bound(&self) -> Option<u64> {
        (self.status != Status::Unsolvable).then_some(self.sum_of_costs_bound)
    }

    /// The method that ran last, for a person to read. The wording may change.
    #[must_use]
    pub fn method(&self) -> &str {
        self.method
    }

    /// The work of all the methods that ran, set-up included.
    #[must_use]
    pub fn stats(&self) -> Stats {
        self.stats
    }

    /// The lower bound on the objective.
    pub(crate) fn bound(&self) -> u64 {
        match self.objective {
            Objective::Makespan => self.lower_bound as u64,
            Objective::SumOfCosts => self.sum_of_costs_bound,
        }
    }

    /// Takes in a lower bound that was proved elsewhere.
    pub(crate) fn at_least(self, steps: usize) -> Self {
        Self { lower_bound: self.lower_bound.max(steps), ..self }
    }
}

impl fmt::Display for Solution {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (bound, in_all) =
            (self.bound(), if self.objective == Objective::Makespan { "" } else { " in all" });
        let steps =
            |count: u64| format!("{count} step{}{in_all}", if count == 1 { "" } else { "s" });
        match (self.status, self.plan().map(|plan| self.objective.cost_of(plan))) {
            (Status::Optimal, _) => out.write_str(&steps(bound)),
            (Status::Unsolvable, _) => out.write_str("no solution"),
            (Status::Stopped(StopReason::GoodEnough), Some(cost)) => {
                write!(
                    out,
                    "{}, not proved to be the fewest; it takes at least {bound}",
                    steps(cost)
                )
            }
            (Status::Stopped(StopReason::ExpansionLimit), Some(cost)) => {
                write!(out, "the gap is missed, and more work brought no gain; ")?;
                write!(out, "it takes at least {} and at most {cost}", steps(bound))
            }
            (Status::Stopped(reason), cost) => {
                write!(out, "{reason}; it takes at least {}", steps(bound))?;
                cost.iter().try_for_each(|cost| write!(out, " and at most {cost}"))
            }
        }
    }
}
