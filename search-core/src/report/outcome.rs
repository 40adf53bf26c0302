//! What a search for one path, or an exploration of a whole space, gives back.

use super::path::Path;
use super::stats::Stats;
use super::stop_reason::StopReason;
use crate::problem::{Cost, SearchProblem};

/// The result of a search for one path, over states `S`, actions `A` and costs `C`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[must_use]
pub struct Report<S, A, C> {
    /// How the search ended.
    pub outcome: Outcome<S, A, C>,
    /// No path to a goal costs less than this, provided that the heuristic never overestimates.
    /// After `Unsolvable` or `InvalidCost` its value means nothing.
    pub lower_bound: C,
    /// The work done.
    pub stats: Stats,
}

pub(crate) type ReportOf<P> =
    Report<<P as SearchProblem>::State, <P as SearchProblem>::Action, <P as SearchProblem>::Cost>;

impl<S, A, C: Cost> Report<S, A, C> {
    /// The path, if the outcome is [`Outcome::Solved`].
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
        match self.outcome {
            Outcome::Solved(path) => Some(path),
            Outcome::Unsolvable | Outcome::Stopped(_) => None,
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
    pub(crate) closest: Option<Path<S, A, C>>,
}

impl<S, A, C: Cost> Stop<S, A, C> {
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

    /// The best path to a goal, if the search has found one but not accepted it. Otherwise a path to a
    /// state with the smallest estimate: the cheapest such path that the search has seen.
    ///
    /// Without a heuristic no state is closer than the start, and the breadth-first searches give
    /// `None`. It is also `None` if the path takes over 1 MiB and would exceed the memory limit.
    #[must_use]
    pub fn closest(&self) -> Option<&Path<S, A, C>> {
        self.closest.as_ref()
    }
}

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
