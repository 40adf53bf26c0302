//! Checks of a heuristic.

use super::fault::Fault;
use super::graph::{SampleGraph, cheapest_ways};
use super::sample::{FaultOf, Sample, successors};
use crate::problem::cost::{Cost, is_nan, larger};
use crate::problem::estimate::AnyHeuristic;
use crate::problem::traits::SearchProblem;

fn estimate<P: SearchProblem>(
    heuristic: &mut AnyHeuristic<'_, P>,
    state: &P::State,
) -> Result<Option<P::Cost>, FaultOf<P>> {
    match heuristic(state).remaining {
        Some(cost) if is_nan(cost) => Err(Fault::InvalidEstimate { state: state.clone() }),
        remaining => Ok(remaining.map(|cost| larger(cost, P::Cost::zero()))),
    }
}

/// Any path to a goal within the sample is a real one, so a larger estimate is a true fault.
pub(super) fn admissibility<P: SearchProblem>(
    problem: &P,
    sample: &Sample<P>,
    heuristic: &mut AnyHeuristic<'_, P>,
) -> Result<(), FaultOf<P>> {
    for state in &sample.states {
        estimate::<P>(heuristic, state)?;
    }
    let graph = SampleGraph::of(problem, sample)?;
    for (id, way) in cheapest_ways(&graph.inward, graph.goals) {
        let (state, cost) = (&sample.states[id], way.cost.value);
        let estimate = estimate::<P>(heuristic, state)?;
        if estimate.is_none_or(|estimate| cost.is_clearly_below(estimate)) {
            return Err(Fault::Overestimate { state: state.clone(), estimate, cost });
        }
    }
    Ok(())
}

pub(super) fn consistency<P: SearchProblem>(
    problem: &P,
    sample: &Sample<P>,
    heuristic: &mut AnyHeuristic<'_, P>,
) -> Result<(), FaultOf<P>> {
    for from in &sample.states {
        let before = estimate::<P>(heuristic, from)?;
        for (to, cost) in successors(problem, from)? {
            let through = estimate::<P>(heuristic, &to)?.and_then(|after| after.checked_add(cost));
            if through
                .is_some_and(|through| before.is_none_or(|before| through.is_clearly_below(before)))
            {
                return Err(Fault::Inconsistent { from: from.clone(), to, cost });
            }
        }
    }
    Ok(())
}
