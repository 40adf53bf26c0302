//! Problems from closures.

use std::cell::RefCell;
use std::fmt;
use std::hash::Hash;
use std::sync::OnceLock;

use crate::prelude::*;

/// A problem from a start, a closure that lists `(next state, cost)` pairs, and a goal test.
///
/// The list may not borrow the state. If the compiler says that a lifetime may not live long enough, end the list
/// with `.collect::<Vec<_>>()`, or use [`from_emit`](crate::from_emit).
/// That also labels the moves, whose actions here are `()`.
/// To unlock more searches, add [`ranked`](FromFn::ranked) or [`undirected`](FromFn::undirected).
///
/// ```
/// use search_core::{Search, from_fn};
///
/// let report = Search::new(from_fn(1, |&n| [(n * 2, 1), (n + 1, 1)], |&n| n == 100)).bfs();
/// assert_eq!(report.path().unwrap().states(), [1, 2, 3, 6, 12, 24, 25, 50, 100]);
/// ```
pub fn from_fn<S, C, I, F, G>(start: S, successors: F, is_goal: G) -> FromFn<S, F, G>
where
    F: Fn(&S) -> I,
    I: IntoIterator<Item: Move<S, C>>,
    G: Fn(&S) -> bool,
{
    FromFn { start, successors, is_goal }
}

/// A `(next state, cost)` pair. It is a trait only so that anything else gets a clear error.
#[diagnostic::on_unimplemented(
    message = "a move must be a `(next state, cost)` pair: if all moves cost the same, list `(next, 1)`",
    label = "this lists `{Self}`, and the state is `{S}`"
)]
pub trait Move<S, C> {}

#[diagnostic::do_not_recommend]
impl<S, C> Move<S, C> for (S, C) {}

/// Like [`from_fn`], for closures that keep a cache or a counter.
///
/// They must still give the same answer whenever they are asked about a state, and the states of the
/// path found are expanded a second time. The problem is not `Sync`, so it is searched on one thread.
///
/// ```
/// use search_core::{Search, from_fn_mut};
///
/// let mut asked = Vec::new();
/// let next = |&n: &u32| {
///     asked.push(n);
///     [(n * 2, 1)]
/// };
/// assert!(Search::new(from_fn_mut(1, next, |&n| n == 8)).dijkstra().path().is_some());
/// assert_eq!(asked[..3], [1, 2, 4]);
/// ```
pub fn from_fn_mut<S, C, I, F, G>(
    start: S,
    successors: F,
    is_goal: G,
) -> FromFn<S, impl Fn(&S) -> I, impl Fn(&S) -> bool>
where
    F: FnMut(&S) -> I,
    I: IntoIterator<Item: Move<S, C>>,
    G: FnMut(&S) -> bool,
{
    // Each borrow ends before the moves are emitted, so a heuristic may use the problem too.
    let (successors, is_goal) = (RefCell::new(successors), RefCell::new(is_goal));
    let successors = move |state: &S| successors.borrow_mut()(state);
    from_fn(start, successors, move |state| is_goal.borrow_mut()(state))
}

/// The problem that [`from_fn`] and [`from_fn_mut`] make.
#[derive(Clone)]
#[must_use]
pub struct FromFn<S, F, G> {
    start: S,
    successors: F,
    is_goal: G,
}

impl<S, C, I, F, G> SearchProblem for FromFn<S, F, G>
where
    S: Clone + Eq + Hash,
    C: Cost,
    F: Fn(&S) -> I,
    I: IntoIterator<Item = (S, C)>,
    G: Fn(&S) -> bool,
{
    type State = S;
    type Action = ();
    type Cost = C;

    fn start(&self) -> S {
        self.start.clone()
    }

    fn is_goal(&self, state: &S) -> bool {
        (self.is_goal)(state)
    }

    fn successors(&self, state: &S, mut emit: impl FnMut((), S, C)) {
        (self.successors)(state).into_iter().for_each(|(next, cost)| emit((), next, cost));
    }
}

impl<S: fmt::Debug, F, G> fmt::Debug for FromFn<S, F, G> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("FromFn").field("start", &self.start).finish_non_exhaustive()
    }
}

/// Like [`from_fn`], for a closure that can fail. Its first error ends the search with
/// [`ProblemFailed`](crate::StopReason::ProblemFailed), and is kept for you to take.
///
/// ```
/// use search_core::{Search, StopReason, try_from_fn};
///
/// let next = |&n: &u8| n.checked_mul(3).map(|n| [(n, 1)]).ok_or("too large");
/// let mut problem = try_from_fn(1, next, |&n| n == 100);
/// assert_eq!(Search::new(&problem).bfs().stop_reason(), Some(StopReason::ProblemFailed));
/// assert_eq!(problem.take_error(), Some("too large"));
/// ```
pub fn try_from_fn<S, C, I, E, F, G>(start: S, successors: F, is_goal: G) -> TryFromFn<S, F, G, E>
where
    F: Fn(&S) -> Result<I, E>,
    I: IntoIterator<Item: Move<S, C>>,
    G: Fn(&S) -> bool,
{
    TryFromFn { closures: FromFn { start, successors, is_goal }, error: OnceLock::new() }
}

/// The problem that [`try_from_fn`] makes.
#[derive(Clone)]
#[must_use]
pub struct TryFromFn<S, F, G, E> {
    closures: FromFn<S, F, G>,
    error: OnceLock<E>,
}

impl<S, F, G, E> TryFromFn<S, F, G, E> {
    /// Takes the error that ended a search, if one did. Until then, every search stops at once.
    pub fn take_error(&mut self) -> Option<E> {
        self.error.take()
    }
}

impl<S, C, I, E, F, G> SearchProblem for TryFromFn<S, F, G, E>
where
    S: Clone + Eq + Hash,
    C: Cost,
    F: Fn(&S) -> Result<I, E>,
    I: IntoIterator<Item = (S, C)>,
    G: Fn(&S) -> bool,
{
    type State = S;
    type Action = ();
    type Cost = C;

    fn start(&self) -> S {
        self.closures.start.clone()
    }

    fn is_goal(&self, state: &S) -> bool {
        (self.closures.is_goal)(state)
    }

    fn successors(&self, state: &S, mut emit: impl FnMut((), S, C)) {
        match (self.closures.successors)(state) {
            Ok(moves) => moves.into_iter().for_each(|(next, cost)| emit((), next, cost)),
            Err(error) => _ = self.error.get_or_init(|| error),
        }
    }

    fn has_failed(&self) -> bool {
        self.error.get().is_some()
    }
}

impl<S: fmt::Debug, F, G, E: fmt::Debug> fmt::Debug for TryFromFn<S, F, G, E> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = formatter.debug_struct("TryFromFn");
        fields.field("start", &self.closures.start).field("error", &self.error.get());
        fields.finish_non_exhaustive()
    }
}
