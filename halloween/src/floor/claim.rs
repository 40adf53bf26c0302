//! What some program says about a floor.

use super::Ghost;
use super::cell::Cell;
use super::objective::Objective;
use super::paths::{Paths, ends_of, point_at};

/// An answer for one floor that is yet to be [verified](crate::verify).
///
/// Get one from a [`ClaimReader`](crate::ClaimReader), or from paths of your own.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Claim {
    pub(crate) floor: Option<usize>,
    pub(crate) assertion: Assertion,
    pub(crate) figures: Figures,
    pub(crate) paths: Option<Paths>,
    pub(crate) scenario: Option<String>,
    /// The number of the first ghost, if the file has lines such as `Agent 0: (row,column)->`.
    pub(crate) first_agent: Option<usize>,
}

/// The numbers that a claim states.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Figures {
    pub agents: Option<usize>,
    /// One less than the number of cells in each path.
    pub steps: Option<usize>,
    /// The same, but it may leave out steps at the end in which no ghost moves.
    pub makespan: Option<usize>,
    pub lower_bound: Option<usize>,
    pub sum_of_costs: Option<usize>,
    pub sum_of_costs_bound: Option<usize>,
    /// The best such bound on record, which the MAPF tracker gives beside any solver's plan.
    pub recorded_bound: Option<usize>,
    /// What the status speaks of.
    pub objective: Objective,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Assertion {
    /// A number of steps alone, as a judge takes it.
    FewestSteps,
    /// By the [`Figures::objective`].
    OptimalPlan,
    /// Paths from a format that has no status. They may differ in length.
    LegalPlan,
    Unsolvable,
    /// A stopped search: its plan, if it has one, is legal.
    Unproved,
}

impl Claim {
    /// The claim that `paths` are a shortest plan: for each ghost, its cell before the first step
    /// and after every step.
    pub fn from_paths(paths: impl IntoIterator<Item: IntoIterator<Item = Cell>>) -> Self {
        let paths = paths.into_iter().map(|path| path.into_iter().map(point_at).collect());
        Self { paths: Some(Paths::Cells(paths.collect())), ..Self::bare(Assertion::OptimalPlan) }
    }

    /// The floor that the claim says it is for, from 1.
    #[must_use]
    pub fn floor_number(&self) -> Option<usize> {
        self.floor
    }

    /// How many agents the claim says it is for, as PlanViz and the MAPF tracker do. They are the
    /// first rows of a scenario.
    #[must_use]
    pub fn agent_count(&self) -> Option<usize> {
        self.figures.agents
    }

    /// The benchmark scenario that the claim says it is for, such as `den312d-even-1`, as the MAPF
    /// tracker does. This is the file's own text.
    #[must_use]
    pub fn scenario_name(&self) -> Option<&str> {
        self.scenario.as_deref()
    }

    /// Whether it is just a plan, from a format that can call none shortest and no floor unsolvable.
    #[must_use]
    pub fn is_plan_only(&self) -> bool {
        self.assertion == Assertion::LegalPlan
    }

    /// Where each of its paths begins and ends. `None` if it has no plan, if the plan has moves in
    /// place of cells, or if no floor could have those cells.
    #[must_use]
    pub fn ghosts(&self) -> Option<Vec<Ghost>> {
        match self.paths.as_ref()? {
            Paths::Cells(paths) => ends_of(paths),
            Paths::Moves(_) => None,
        }
    }

    pub(crate) fn legal_plan(paths: Paths) -> Self {
        Self { paths: Some(paths), ..Self::bare(Assertion::LegalPlan) }
    }

    pub(crate) fn bare(assertion: Assertion) -> Self {
        let figures = Figures::default();
        Self { floor: None, assertion, figures, paths: None, scenario: None, first_agent: None }
    }
}
