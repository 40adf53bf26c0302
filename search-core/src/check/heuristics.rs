//! Checks of a heuristic.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::fault::Fault;
use super::graph::{SampleGraph, cheapest_ways};
use super::sample::{FaultOf, Sample, successors};
use crate::prelude::*;

/// A heuristic whose type is erased.
pub(super) type AnyHeuristic<'a, P> =
    dyn FnMut(&<P as SearchProblem>::State) -> Estimate<<P as SearchProblem>::Cost> + 'a;

fn estimate<P: SearchProblem>(
    heuristic: &mut AnyHeuristic<'_, P>,
    state: &P::State,
) -> Result<Option<P::Cost>, FaultOf<P>> {
    match heuristic(state).remaining {
        Some(cost) if is_nan(cost) => Err(Fault::InvalidEstimate { state: state.clone() }),
        remaining => Ok(remaining.map(|cost| larger(cost, P::Cost::zero()))),
    }
}

/// If `sample` holds no way to a goal, the heuristic itself is asked to find one.
pub(super) fn admissibility<P: SearchProblem>(
    problem: &P,
    sample: &Sample<P>,
    heuristic: &mut AnyHeuristic<'_, P>,
) -> Result<(), FaultOf<P>> {
    match admissibility_in(problem, sample, heuristic) {
        Err(Fault::Untested { states }) => {
            admissibility_in(problem, &greedy_sample(problem, states, heuristic)?, heuristic)
        }
        result => result,
    }
}

/// Any path to a goal within the sample is a real one, so a larger estimate is a true fault.
fn admissibility_in<P: SearchProblem>(
    problem: &P,
    sample: &Sample<P>,
    heuristic: &mut AnyHeuristic<'_, P>,
) -> Result<(), FaultOf<P>> {
    for state in &sample.states {
        estimate::<P>(heuristic, state)?;
    }
    let graph = SampleGraph::of(problem, sample)?;
    let mut has_tested = false;
    for (id, way) in cheapest_ways(&graph.inward, graph.goals) {
        has_tested |= way.moves > 0;
        let (state, cost) = (&sample.states[id], way.cost.value);
        let estimate = estimate::<P>(heuristic, state)?;
        if estimate.is_none_or(|estimate| cost.is_clearly_below(estimate)) {
            return Err(Fault::Overestimate { state: state.clone(), estimate, cost });
        }
    }
    sample.require(has_tested)
}

/// The first `count` states that a greedy search by `heuristic` sees.
fn greedy_sample<P: SearchProblem>(
    problem: &P,
    count: usize,
    heuristic: &mut AnyHeuristic<'_, P>,
) -> Result<Sample<P>, FaultOf<P>> {
    let (mut sample, mut open) = (Sample::<P>::new(), BinaryHeap::new());
    let mut new = vec![problem.start()];
    while sample.is_complete {
        for state in new {
            let id = sample.states.len();
            sample.add(state, count);
            if let Some(state) = sample.states.get(id) {
                // Dead ends go last, since calling a state one may be the fault.
                let left = estimate::<P>(heuristic, state)?.map(Ordered);
                open.push((left.map(Reverse), id));
            }
        }
        let Some((_, id)) = open.pop() else { break };
        new = successors(problem, &sample.states[id])?.into_iter().map(|(next, _)| next).collect();
    }
    Ok(sample)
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
