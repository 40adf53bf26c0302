//! The check of a symmetry.

use super::fault::Fault;
use super::sample::{Checked, Moves, Sample, ensure};
use crate::prelude::*;

/// Checks that having the same canonical form is a bisimulation: each state and its canonical form can copy
/// each other's moves.
pub(super) fn claims<P: Symmetric>(sample: &Sample<P>) -> Checked<P> {
    let problem = sample.problem;
    for state in &sample.states {
        let canonical = problem.canonical(state);
        let is_settled = problem.canonical(&canonical) == canonical;
        ensure(is_settled, || Fault::NotCanonical { state: canonical.clone() })?;
        let pair = [state, &canonical];
        let mut is_alike = problem.is_goal(state) == problem.is_goal(&canonical)
            && are_alike(problem, [sample.successors(pair[0])?, sample.successors(pair[1])?]);
        if let Some(into) = sample.predecessors {
            is_alike &= are_alike(problem, [into(sample, pair[0])?, into(sample, pair[1])?]);
        }
        ensure(is_alike, || Fault::FalseSymmetry { state: state.clone(), canonical })?;
    }
    Ok(())
}

/// Whether each move in either list has one in the other, with the same cost and a symmetric end.
fn are_alike<P: Symmetric>(problem: &P, mut lists: [Moves<P>; 2]) -> bool {
    lists.iter_mut().flatten().for_each(|(end, _)| *end = problem.canonical(end));
    let covers = |some: &Moves<P>, others: &Moves<P>| {
        others.iter().all(|(end, cost)| some.iter().any(|it| it.0 == *end && is_close(it.1, *cost)))
    };
    covers(&lists[0], &lists[1]) && covers(&lists[1], &lists[0])
}
