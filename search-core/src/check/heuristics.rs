//! Checks of a heuristic.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::fault::Fault;
use super::graph::{SampleGraph, cheapest_ways};
use super::sample::{Checked, Sample, ensure};
use crate::prelude::*;

impl<P: SearchProblem> Sample<'_, P> {
    /// If the sample has no path to a goal, takes a second sample by following the heuristic.
    pub fn check_admissible(&self, heuristic: &mut impl Heuristic<P>) -> Checked<P> {
        match self.check_estimates(heuristic) {
            Err(Fault::Untested { .. }) => self.greedy(heuristic)?.check_estimates(heuristic),
            result => result,
        }
    }

    pub fn check_consistent(&self, heuristic: &mut impl Heuristic<P>) -> Checked<P> {
        let admissible = self.check_admissible(heuristic);
        // Go on after `Untested`, since a counterexample to consistency is the more useful report.
        if !matches!(admissible, Ok(()) | Err(Fault::Untested { .. })) {
            return admissible;
        }
        for from in &self.states {
            let before = Self::estimate(heuristic, from)?;
            for (to, cost) in self.successors(from)? {
                let after = Self::estimate(heuristic, &to)?;
                let Some(through) = after.and_then(|it| it.checked_add(cost)) else { continue };
                let is_consistent = before.is_some_and(|before| !through.is_clearly_below(before));
                ensure(is_consistent, || Fault::Inconsistent { from: from.clone(), to, cost })?;
            }
        }
        admissible
    }

    /// Compares each estimate with the cheapest path to a goal within the sample. That is a real path,
    /// so a larger estimate is certainly a fault.
    fn check_estimates(&self, heuristic: &mut impl Heuristic<P>) -> Checked<P> {
        self.states.iter().try_for_each(|state| Self::estimate(heuristic, state).map(drop))?;
        let graph = SampleGraph::of(self)?;
        let mut has_tested = false;
        for (id, way) in cheapest_ways(&graph.inward, graph.goals) {
            has_tested |= way.moves > 0;
            let (state, cost) = (&self.states[id], way.cost.value);
            let estimate = Self::estimate(heuristic, state)?;
            let is_admissible = estimate.is_some_and(|estimate| !cost.is_clearly_below(estimate));
            ensure(is_admissible, || Fault::Overestimate { state: state.clone(), estimate, cost })?;
        }
        self.require(has_tested)
    }

    /// Another sample of the same size, made of the first states that a greedy best-first search sees.
    fn greedy(&self, heuristic: &mut impl Heuristic<P>) -> Checked<P, Self> {
        let (mut sample, mut open) = (Self::new(self.problem), BinaryHeap::new());
        let mut new = vec![self.problem.start()];
        while sample.is_complete {
            for state in new {
                let id = sample.states.len();
                sample.add(state, self.states.len());
                if let Some(state) = sample.states.get(id) {
                    // Dead ends are expanded last rather than dropped, since the heuristic may be wrong.
                    let left = Self::estimate(heuristic, state)?.map(Ordered);
                    open.push((left.map(Reverse), id));
                }
            }
            let Some((_, id)) = open.pop() else { break };
            new = self.successors(&sample.states[id])?.into_iter().map(|(next, _)| next).collect();
        }
        Ok(sample)
    }

    /// The estimate as a search would use it: never negative, and `None` for a dead end.
    fn estimate(h: &mut impl Heuristic<P>, state: &P::State) -> Checked<P, Option<P::Cost>> {
        match h.estimate(state).remaining {
            Some(cost) if is_nan(cost) => Err(Fault::InvalidEstimate { state: state.clone() }),
            remaining => Ok(remaining.map(|cost| larger(cost, P::Cost::zero()))),
        }
    }
}
