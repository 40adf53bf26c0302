//! Lets one loop follow moves forwards or backwards.

use super::problem::{Reversible, SearchProblem};

pub(crate) trait Direction<P: SearchProblem> {
    fn moves(problem: &P, state: &P::State, emit: impl FnMut(P::State, P::Cost));
}

pub(crate) struct Forward;
pub(crate) struct Backward;

impl<P: SearchProblem> Direction<P> for Forward {
    #[inline(always)]
    fn moves(problem: &P, state: &P::State, mut emit: impl FnMut(P::State, P::Cost)) {
        problem.successors(
            state,
            #[inline(always)]
            |_, next, cost| emit(next, cost),
        );
    }
}

impl<P: Reversible> Direction<P> for Backward {
    #[inline(always)]
    fn moves(problem: &P, state: &P::State, emit: impl FnMut(P::State, P::Cost)) {
        problem.predecessors(state, emit);
    }
}
