//! What makes one plan better than another.

use serde::Serialize;

use super::plan::Plan;

/// What a [`Solver`](crate::Solver) minimises.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Objective {
    /// The [steps](Plan::steps) until the last ghost is home, as in the puzzle.
    #[default]
    Makespan,
    /// The [sum of costs](Plan::sum_of_costs), however many steps that takes.
    SumOfCosts,
}

impl Objective {
    /// The steps of `plan`, or its sum of costs.
    #[must_use]
    pub fn cost_of(self, plan: &Plan) -> u64 {
        match self {
            Self::Makespan => plan.steps() as u64,
            Self::SumOfCosts => plan.sum_of_costs(),
        }
    }
}
