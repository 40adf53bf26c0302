//! A problem from a closure that emits its moves, as [`SearchProblem::successors`] does.

use std::fmt;
use std::hash::Hash;
use std::marker::PhantomData;

use crate::prelude::*;

/// A problem from a start, a closure that calls `emit(action, next state, cost)` for each move, and a goal test.
///
/// Unlike those of [`from_fn`](crate::from_fn), its moves have labels, and may be made in any loop that borrows the
/// state. To unlock more searches, add [`ranked`](FromEmit::ranked) or [`undirected`](FromEmit::undirected).
///
/// ```
/// use search_core::{Search, from_emit};
///
/// let pancakes = from_emit(
///     vec![2, 0, 1],
///     |stack, emit| {
///         for count in 2..=stack.len() {
///             let mut next = stack.clone();
///             next[..count].reverse();
///             emit(count, next, 1);
///         }
///     },
///     |stack| stack.is_sorted(),
/// );
/// assert_eq!(Search::new(&pancakes).bfs().path().unwrap().actions(), [3, 2]);
/// ```
pub fn from_emit<S, A, C, F, G>(start: S, successors: F, is_goal: G) -> FromEmit<S, A, C, F, G>
where
    F: Fn(&S, &mut dyn FnMut(A, S, C)),
    G: Fn(&S) -> bool,
{
    FromEmit { start, successors, is_goal, moves: PhantomData }
}

/// The problem that [`from_emit`] makes.
#[derive(Clone)]
#[must_use]
pub struct FromEmit<S, A, C, F, G> {
    start: S,
    successors: F,
    is_goal: G,
    moves: PhantomData<fn() -> (A, C)>,
}

impl<S, A, C, F, G> SearchProblem for FromEmit<S, A, C, F, G>
where
    S: Clone + Eq + Hash,
    C: Cost,
    F: Fn(&S, &mut dyn FnMut(A, S, C)),
    G: Fn(&S) -> bool,
{
    type State = S;
    type Action = A;
    type Cost = C;

    fn start(&self) -> S {
        self.start.clone()
    }

    fn is_goal(&self, state: &S) -> bool {
        (self.is_goal)(state)
    }

    #[inline(always)]
    fn successors(&self, state: &S, mut emit: impl FnMut(A, S, C)) {
        (self.successors)(state, &mut emit);
    }
}

impl<S: fmt::Debug, A, C, F, G> fmt::Debug for FromEmit<S, A, C, F, G> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("FromEmit").field("start", &self.start).finish_non_exhaustive()
    }
}
