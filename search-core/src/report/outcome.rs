//! What a search for one path, or an exploration of a whole space, gives back.

use std::error::Error;
use std::fmt;

use super::path::Path;
use super::stats::Stats;
use super::stop_reason::StopReason;
use crate::problem::{Cost, SearchProblem};

/// The result of a search for one path, over states `S`, actions `A` and costs `C`.
///
/// There may be no path because none exists, or because the search was stopped. To keep the two apart, call
/// [`into_result`](Self::into_result) or match on the [`outcome`](Self::outcome).
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[must_use]
pub struct Report<S, A, C> {
    /// How the search ended.
    pub outcome: Outcome<S, A, C>,
    /// No path to a goal costs less than this, provided that the heuristic never overestimates.
    /// After `Unsolvable` or `InvalidCost` its value means nothing.
    pub lower_bound: C,
    /// After [`maximize`](crate::Search::maximize), no path to a goal gains more than this. It is `None` if no such
    /// bound is known, as after every other search.
    pub upper_bound: Option<C>,
    /// The work done.
    pub stats: Stats,
    /// What [`nearest`](Self::nearest) gives if the outcome is `Unsolvable`.
    pub(crate) nearest: Option<Box<Path<S, A, C>>>,
}

pub(crate) type ReportOf<P> =
    Report<<P as SearchProblem>::State, <P as SearchProblem>::Action, <P as SearchProblem>::Cost>;

impl<S, A, C: Cost> Report<S, A, C> {
    /// The path, or `None` if it is proved that there is none.
    ///
    /// # Errors
    ///
    /// The search was stopped before it knew. [`Stop`] is an error, so `?` passes it on.
    ///
    /// # Example
    ///
    /// ```
    /// use search_core::{Search, StopReason, from_fn};
    ///
    /// // Can a counter that goes up in twos ever show 7?
    /// let counter = from_fn(0_u8, |&n| [(n.wrapping_add(2), 1)], |&n| n == 7);
    /// assert!(Search::new(&counter).bfs().into_result()?.is_none());
    ///
    /// let stop = Search::new(&counter).max_expansions(10).bfs().into_result().unwrap_err();
    /// assert_eq!(stop.reason(), StopReason::ExpansionLimit);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[expect(clippy::type_complexity, reason = "an alias would hide it from the reader")]
    pub fn into_result(self) -> Result<Option<Path<S, A, C>>, Stop<S, A, C>> {
        match self.outcome {
            Outcome::Solved(path) => Ok(Some(path)),
            Outcome::Unsolvable => Ok(None),
            Outcome::Stopped(stop) => Err(stop),
        }
    }

    /// The path, if the outcome is [`Outcome::Solved`]. `None` is no proof that there is none.
    #[must_use]
    pub fn path(&self) -> Option<&Path<S, A, C>> {
        match &self.outcome {
            Outcome::Solved(path) => Some(path),
            Outcome::Unsolvable | Outcome::Stopped(_) => None,
        }
    }

    /// [`path`](Self::path), for a caller who wants to keep it.
    ///
    /// ```
    #[doc = include_str!("../search/line.md")]
    /// let (states, _actions) = Search::new(&Line).bfs().into_path().unwrap().into_parts();
    /// assert_eq!(states, [0, 3, 6, 9]);
    /// ```
    #[must_use]
    pub fn into_path(self) -> Option<Path<S, A, C>> {
        self.into_result().ok()?
    }

    /// The way to a goal, or else as near to one as the search came: the cheapest way to a state with the least
    /// estimate. Use it to walk up to a goal that is walled off.
    ///
    /// It needs a search with a heuristic, such as `astar`. After an inexact one, such as `greedy`, it is the cheapest
    /// way that was seen. After a stop it is [`Stop::closest`]. A state that is a dead end, or whose cost plus estimate
    /// passes `max_cost`, is never the nearest: for the best state within so many moves, use
    /// [`reach`](crate::Search::reach).
    ///
    /// Where there is no path, `dijkstra` gives the start. `bfs`, `dfs`, `maximize` and the replanner give `None`. So
    /// does `bidirectional_astar` if its backward side ran out first.
    ///
    /// ```
    /// use search_core::{Outcome, Search, from_fn};
    ///
    /// // The road ends at 6.
    /// let road = from_fn(0_u32, |&at| (at < 6).then_some((at + 1, 1)), |&at| at == 9);
    /// let report = Search::new(&road).astar(|&at| 9 - at);
    /// assert_eq!(report.outcome, Outcome::Unsolvable);
    /// assert_eq!(report.nearest().unwrap().states().last(), Some(&6));
    /// ```
    #[must_use]
    pub fn nearest(&self) -> Option<&Path<S, A, C>> {
        match &self.outcome {
            Outcome::Solved(path) => Some(path),
            Outcome::Unsolvable => self.nearest.as_deref(),
            Outcome::Stopped(stop) => stop.closest(),
        }
    }

    /// The reason, if the outcome is [`Outcome::Stopped`].
    #[must_use]
    pub fn stop_reason(&self) -> Option<StopReason> {
        match &self.outcome {
            Outcome::Stopped(stop) => Some(stop.reason),
            Outcome::Solved(_) | Outcome::Unsolvable => None,
        }
    }

    /// Whether there is a path and its cost meets the [lower bound](Self::lower_bound).
    ///
    /// This is usually false after a breadth-first search, which proves only that the path has the fewest
    /// moves. A path with more moves could still be cheaper.
    #[must_use]
    pub fn is_proved_cheapest(&self) -> bool {
        self.path().is_some_and(|path| self.lower_bound >= path.cost())
    }
}

/// The three ways in which a search for a path ends. There will never be a fourth.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[must_use]
pub enum Outcome<S, A, C> {
    /// A path from a start to a goal.
    Solved(Path<S, A, C>),
    /// It is proved that no goal can be reached. A search that dropped states for a limit, or to keep
    /// its beam narrow, ends in `Stopped` instead.
    Unsolvable,
    /// The search ended before it found a path or proved that there is none.
    Stopped(Stop<S, A, C>),
}

/// What is known when a search ends early.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Stop<S, A, C> {
    pub(crate) reason: StopReason,
    pub(crate) lower_bound: C,
    pub(crate) upper_bound: Option<C>,
    pub(crate) closest: Option<Path<S, A, C>>,
    /// Whether `closest` ends at a goal, within the cost limit.
    pub(crate) is_solution: bool,
}

impl<S, A, C: Cost> Stop<S, A, C> {
    /// A stop with no path.
    pub(crate) fn new(reason: StopReason, lower_bound: C) -> Self {
        Self { reason, lower_bound, upper_bound: None, closest: None, is_solution: false }
    }

    /// Why the search ended.
    #[must_use]
    pub fn reason(&self) -> StopReason {
        self.reason
    }

    /// The same as [`Report::lower_bound`].
    #[must_use]
    pub fn lower_bound(&self) -> C {
        self.lower_bound
    }

    /// The same as [`Report::upper_bound`].
    #[must_use]
    pub fn upper_bound(&self) -> Option<C> {
        self.upper_bound
    }

    /// The best whole path to a goal that the search has found, within any cost limit. It is never a piece of one.
    ///
    /// ```
    #[doc = include_str!("../search/line.md")]
    /// let best_after = |count| {
    ///     let report = Search::new(&Line).max_expansions(count).anytime_astar(5.0, |&at| 9 - at);
    ///     report.into_result().unwrap_err().best().map(|path| path.cost())
    /// };
    /// assert_eq!((best_after(2), best_after(3)), (None, Some(15)));
    /// ```
    #[must_use]
    pub fn best(&self) -> Option<&Path<S, A, C>> {
        self.closest().filter(|_| self.is_solution)
    }

    /// The [`best`](Self::best) path, or else one that may end anywhere: the cheapest that the search has seen to
    /// a state with the smallest estimate.
    ///
    /// Without a heuristic no state is closer than the start, and the breadth-first searches give
    /// `None`. It is also `None` if the path takes over 1 MiB and would exceed the memory limit.
    #[must_use]
    pub fn closest(&self) -> Option<&Path<S, A, C>> {
        self.closest.as_ref()
    }
}

impl<S, A, C> fmt::Display for Stop<S, A, C> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.reason.fmt(formatter)
    }
}

impl<S: fmt::Debug, A: fmt::Debug, C: fmt::Debug> Error for Stop<S, A, C> {}

/// What [`Search::explore`](crate::Search::explore) found.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[must_use]
pub struct Exploration {
    /// How many states lie at each depth, from depth 0. Only complete layers are listed.
    pub layers: Vec<u64>,
    /// Why the exploration ended early; `None` if it saw every reachable state.
    pub stopped: Option<StopReason>,
    /// The work done.
    pub stats: Stats,
}
