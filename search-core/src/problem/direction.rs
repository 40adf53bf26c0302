//! Lists a problem's moves, forwards or backwards, without those of infinite cost.

use super::cost::is_infinite;
use super::traits::{Reversible, SearchProblem};

/// Lets the same code search forward from the starts or backward from the goals.
pub(crate) trait Direction<P: SearchProblem> {
    type Action;
    const IS_FORWARD: bool;

    fn moves(problem: &P, state: &P::State, emit: impl FnMut(Self::Action, P::State, P::Cost));
}

pub(crate) struct Forward;
pub(crate) struct Backward;

impl<P: SearchProblem> Direction<P> for Forward {
    type Action = P::Action;
    const IS_FORWARD: bool = true;

    #[inline(always)]
    fn moves(problem: &P, state: &P::State, mut emit: impl FnMut(P::Action, P::State, P::Cost)) {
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
}

impl<P: Reversible> Direction<P> for Backward {
    type Action = ();
    const IS_FORWARD: bool = false;

    #[inline(always)]
    fn moves(problem: &P, state: &P::State, mut emit: impl FnMut((), P::State, P::Cost)) {
        problem.predecessors(
            state,
            #[inline(always)]
            |previous, cost| {
                if !is_infinite(cost) {
                    emit((), previous, cost);
                }
            },
        );
    }
}
