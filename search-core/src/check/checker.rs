//! The builder that runs the checks.

use std::fmt;

use super::fault::Fault;
use super::heuristics::AnyHeuristic;
use super::sample::{FaultOf, Sample, successors};
use super::{dominance, heuristics, states};
use crate::prelude::*;

const DEFAULT_STATES: usize = 10_000;

/// Looks for a counterexample to the duties of the traits. Call it from a test of your plugin.
///
/// It always checks that `successors` is deterministic, that costs are valid, and that `Hash`
/// agrees with `Eq` (among the first 2,000 states). The settings add the rest.
///
/// ```
#[doc = include_str!("../search/line.md")]
/// use search_core::Checker;
///
/// let coverage = Checker::new(&Line).reversible().ranked().consistent(|&at| 9 - at).run();
/// assert!(coverage.unwrap().is_complete);
///
/// let fault = Checker::new(&Line).admissible(|&at| 2 * (9 - at)).run().unwrap_err();
/// assert_eq!(fault.to_string(), "8 is estimated at 2 but reaches a goal for 1");
/// ```
#[must_use = "a checker does nothing until it is run"]
pub struct Checker<'a, P: SearchProblem> {
    problem: P,
    max_states: usize,
    spread_from_goals: Option<Spread<P>>,
    checks: Vec<Check<'a, P>>,
}

type Spread<P> = fn(&P, &mut Sample<P>, usize) -> Result<(), FaultOf<P>>;
type Check<'a, P> = Box<dyn FnMut(&P, &Sample<P>) -> Result<(), FaultOf<P>> + 'a>;

/// How much a check that found no fault looked at.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Coverage {
    /// How many states were checked.
    pub states: usize,
    /// Whether those were all the states within reach.
    pub is_complete: bool,
}

impl<'a, P: SearchProblem + 'a> Checker<'a, P> {
    /// A checker of `problem`, which is usually a reference.
    pub fn new(problem: P) -> Self {
        Self { problem, max_states: DEFAULT_STATES, spread_from_goals: None, checks: Vec::new() }
    }

    /// Looks at the `count` states nearest the start, and with [`reversible`](Self::reversible) as
    /// many nearest the goals. The default is 10,000.
    pub fn max_states(mut self, count: usize) -> Self {
        self.max_states = count;
        self
    }

    /// Also checks that `predecessors` mirrors `successors`, and that `goals` agrees with `is_goal`.
    pub fn reversible(mut self) -> Self
    where
        P: Reversible,
    {
        self.spread_from_goals = Some(|problem, sample, budget| {
            sample.spread(problem.goals(), budget, |state| Ok(states::predecessors(problem, state)))
        });
        self.checks.push(Box::new(states::reversal));
        self
    }

    /// Also checks that ranks are in range and distinct.
    pub fn ranked(mut self) -> Self
    where
        P: Ranked,
    {
        self.checks.push(Box::new(states::ranks));
        self
    }

    /// Also checks that each state comes back unchanged from [packing](crate::Search::packed). Needs
    /// the feature `serde`.
    #[cfg(feature = "serde")]
    pub fn packed(mut self) -> Self
    where
        P::State: serde::Serialize + serde::de::DeserializeOwned,
    {
        self.checks.push(Box::new(|_, sample| states::packing(sample)));
        self
    }

    /// Also checks that ranks are in range and distinct, that `unrank` undoes `rank`, and what else [`Unranked`] is told.
    pub fn unranked(mut self) -> Self
    where
        P: Unranked,
    {
        self = self.ranked();
        self.checks.push(Box::new(states::unranking));
        self
    }

    /// Also checks that no state dominates one that has a better way to a goal. The check must see that
    /// way, and rule out as good a one for the other state, so give it a small instance. If it sees no way
    /// from the start to a goal in a part of the space, the fault is [`Untested`](Fault::Untested).
    ///
    /// [`prune_dominated`](crate::Search::prune_dominated) has an example.
    pub fn dominance(mut self) -> Self
    where
        P: Dominance,
    {
        self.checks.push(Box::new(dominance::claims));
        self
    }

    /// Also checks that `heuristic` never overestimates, on states from which the check sees a path
    /// to a goal. If there are none near the start, it follows the heuristic for as many states again.
    /// If it still has none, and has not seen the whole space, the fault is [`Untested`](Fault::Untested).
    pub fn admissible<E: Into<Estimate<P::Cost>>>(
        self,
        heuristic: impl FnMut(&P::State) -> E + 'a,
    ) -> Self {
        self.with_heuristic(heuristic, heuristics::admissibility)
    }

    /// Also checks that `heuristic` never falls by more than a move costs, and that it is
    /// [admissible](Self::admissible).
    pub fn consistent<E: Into<Estimate<P::Cost>>>(
        self,
        heuristic: impl FnMut(&P::State) -> E + 'a,
    ) -> Self {
        self.with_heuristic(heuristic, |problem, sample, heuristic| {
            let admissible = heuristics::admissibility(problem, sample, heuristic);
            // A counterexample says more than that none could be looked for.
            if let Ok(()) | Err(Fault::Untested { .. }) = admissible {
                heuristics::consistency(problem, sample, heuristic)?;
            }
            admissible
        })
    }

    /// Runs the checks.
    ///
    /// # Errors
    ///
    /// The first counterexample found, or that a check could test nothing.
    pub fn run(self) -> Result<Coverage, Fault<P::State, P::Cost>> {
        let problem = &self.problem;
        let mut sample = Sample::new();
        sample.spread([problem.start()], self.max_states, |state| successors(problem, state))?;
        if let Some(spread) = self.spread_from_goals {
            spread(problem, &mut sample, self.max_states)?;
        }
        if sample.states.is_empty() {
            return Err(Fault::Untested { states: 0 });
        }
        states::hashing(&sample)?;
        states::determinism(problem, &sample)?;
        self.checks.into_iter().try_for_each(|mut check| check(problem, &sample))?;
        Ok(Coverage { states: sample.states.len(), is_complete: sample.is_complete })
    }

    fn with_heuristic<E: Into<Estimate<P::Cost>>>(
        mut self,
        mut heuristic: impl FnMut(&P::State) -> E + 'a,
        check: impl Fn(&P, &Sample<P>, &mut AnyHeuristic<'_, P>) -> Result<(), FaultOf<P>> + 'a,
    ) -> Self {
        self.checks.push(Box::new(move |problem, sample| {
            check(problem, sample, &mut |state| heuristic(state).into())
        }));
        self
    }
}

impl<P: SearchProblem> fmt::Debug for Checker<'_, P> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Checker")
            .field("max_states", &self.max_states)
            .finish_non_exhaustive()
    }
}
