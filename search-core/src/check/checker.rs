//! The builder that runs the checks.

use std::fmt;

use super::fault::Fault;
use super::sample::{Checked, Neighbours, Sample};
use super::{dominance, states, symmetry};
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

type Spread<P> = fn(&mut Sample<P>, usize) -> Checked<P>;
type Check<'a, P> = Box<dyn FnMut(&Sample<P>) -> Checked<P> + 'a>;

/// How much of the state space was examined by a check that found no fault.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Coverage {
    /// How many states were checked.
    pub states: usize,
    /// Whether those were all the reachable states.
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
        self.spread_from_goals = Some(|sample, budget| {
            let predecessors: Neighbours<P> =
                |it, state| Ok(states::predecessors(it.problem, state));
            sample.predecessors = Some(predecessors);
            sample.spread(sample.problem.goals(), budget, predecessors)
        });
        self.with(states::reversal)
    }

    /// Also checks that ranks are in range and distinct.
    pub fn ranked(self) -> Self
    where
        P: Ranked,
    {
        self.with(states::ranks)
    }

    /// Also checks that each state comes back unchanged from [packing](crate::Search::packed). Needs
    /// the feature `serde`.
    #[cfg(feature = "serde")]
    pub fn packed(self) -> Self
    where
        P::State: serde::Serialize + serde::de::DeserializeOwned,
    {
        self.with(|sample| {
            let packing = crate::tables::Packing::postcard();
            let lost = sample.states.iter().find(|&it| packing.round_trip(it).as_ref() != Some(it));
            lost.map_or(Ok(()), |state| Err(Fault::NotPackable { state: state.clone() }))
        })
    }

    /// Also checks that ranks are in range and distinct, that `unrank` undoes `rank`, and that
    /// [`uses_every_rank`](Unranked::uses_every_rank) and
    /// [`is_undirected`](Unranked::is_undirected) are right.
    pub fn unranked(self) -> Self
    where
        P: Unranked,
    {
        self.ranked().with(states::unranking)
    }

    /// Also checks what [`unranked`](Self::unranked) does, that the [masks](Masked) of each state stand for its moves,
    /// and that all moves cost the same.
    pub fn masked(self) -> Self
    where
        P: Masked,
    {
        self.unranked().with(states::masks)
    }

    /// Also checks that no state dominates one that has a better path to a goal.
    ///
    /// Use a small instance: to find a fault, the check must see that path and rule out an equally good
    /// one for the other state. If it sees only part of the space, and no path from the start to a goal in
    /// that part, the fault is [`Untested`](Fault::Untested).
    ///
    /// [`prune_dominated`](crate::Search::prune_dominated) has an example.
    pub fn dominance(self) -> Self
    where
        P: Dominance,
    {
        self.with(dominance::claims)
    }

    /// Also checks that each state agrees with its [canonical form](Symmetric) on being a goal and on where
    /// its moves lead. With [`reversible`](Self::reversible) it checks the moves into them too.
    ///
    /// [`symmetric`](crate::Search::symmetric) has an example.
    pub fn symmetric(self) -> Self
    where
        P: Symmetric,
    {
        self.with(symmetry::claims)
    }

    /// Also checks that `heuristic` never overestimates, on states from which the check sees a path
    /// to a goal. If there are none near the start, it follows the heuristic to take a second sample
    /// of the same size. If it still finds none, and has not seen the whole space, the fault is
    /// [`Untested`](Fault::Untested).
    pub fn admissible<E: IntoEstimate<P::Cost>>(
        self,
        mut heuristic: impl FnMut(&P::State) -> E + 'a,
    ) -> Self {
        self.with(move |sample| sample.check_admissible(&mut heuristic))
    }

    /// Also checks that `heuristic` never falls by more than a move costs, and that it is
    /// [admissible](Self::admissible).
    pub fn consistent<E: IntoEstimate<P::Cost>>(
        self,
        mut heuristic: impl FnMut(&P::State) -> E + 'a,
    ) -> Self {
        self.with(move |sample| sample.check_consistent(&mut heuristic))
    }

    /// Runs the checks.
    ///
    /// # Errors
    ///
    /// The first counterexample found, or [`Fault::Untested`] if a check had nothing to test.
    pub fn run(self) -> Result<Coverage, Fault<P::State, P::Cost>> {
        let mut sample = Sample::new(&self.problem);
        sample.spread([self.problem.start()], self.max_states, |it, state| it.successors(state))?;
        if let Some(spread) = self.spread_from_goals {
            spread(&mut sample, self.max_states)?;
        }
        if sample.states.is_empty() {
            return Err(Fault::Untested { states: 0 });
        }
        states::hashing(&sample)?;
        states::determinism(&sample)?;
        self.checks.into_iter().try_for_each(|mut check| check(&sample))?;
        Ok(Coverage { states: sample.states.len(), is_complete: sample.is_complete })
    }

    fn with(mut self, check: impl FnMut(&Sample<P>) -> Checked<P> + 'a) -> Self {
        self.checks.push(Box::new(check));
        self
    }
}

impl<P: SearchProblem> fmt::Debug for Checker<'_, P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Checker").field("max_states", &self.max_states).finish_non_exhaustive()
    }
}
