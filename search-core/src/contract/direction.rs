//! Lists a problem's moves, forwards or backwards, without those of infinite cost.

use super::cost::is_infinite;
use super::problem::{Reversible, SearchProblem};

/// The moves from `state`, with their actions.
#[inline(always)]
pub(crate) fn moves_from<P: SearchProblem>(
    problem: &P,
    state: &P::State,
    mut emit: impl FnMut(P::Action, P::State, P::Cost),
) {
    problem.successors(
        state,
        #[inline(always)]
        |action, next, cost| {
            if !is_infinite(cost) {
                emit(action, next, cost);
            }
        },
    );
}

/// Lets one loop follow moves either way.
pub(crate) trait Direction<P: SearchProblem> {
    fn moves(problem: &P, state: &P::State, emit: impl FnMut(P::State, P::Cost));
}

pub(crate) struct Forward;
pub(crate) struct Backward;

impl<P: SearchProblem> Direction<P> for Forward {
    #[inline(always)]
    fn moves(problem: &P, state: &P::State, mut emit: impl FnMut(P::State, P::Cost)) {
        moves_from(
            problem,
            state,
            #[inline(always)]
            |_, next, cost| emit(next, cost),
        );
    }
}

impl<P: Reversible> Direction<P> for Backward {
    #[inline(always)]
    fn moves(problem: &P, state: &P::State, mut emit: impl FnMut(P::State, P::Cost)) {
        problem.predecessors(
            state,
            #[inline(always)]
            |previous, cost| {
                if !is_infinite(cost) {
                    emit(previous, cost);
                }
            },
        );
    }
}
