//! The builder's settings.

use std::fmt;
use std::hash::Hash;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use super::workspace::{Algorithm, Workspace, WorkspaceOf};
use crate::breadth_first::scan::scanner::Unranking;
use crate::distances::scan::Scanning;
use crate::engine::budget::Budget;
use crate::engine::deadline::Observer;
use crate::engine::limits::Limits;
use crate::problem::estimate::AnyHeuristic;
use crate::problem::identity::Identity;
use crate::problem::traits::SearchProblem;
use crate::report::outcome::ReportOf;
use crate::report::stats::Progress;
use crate::store::domain::Ranking;
use crate::store::packing::Packing;

/// Sets up one search. Give it a problem, then any settings, then name an algorithm.
///
/// Every algorithm obeys every limit. By default there are none, and states are hashed.
///
/// A `Search` is not `Send`, so that its callback need not be. Build it on the thread that runs
/// it; problems, workspaces and results cross threads when their parts do.
///
/// ```
#[doc = include_str!("line.md")]
/// use std::time::Duration;
///
/// let report = Search::new(&Line)
///     .time_limit(Duration::from_secs(5))
///     .memory_limit(1 << 30)
///     .astar(|&at| 9 - at);
///
/// match report.outcome {
///     Outcome::Solved(path) => assert_eq!(path.cost(), 9),
///     Outcome::Unsolvable => unreachable!("there is a path"),
///     Outcome::Stopped(stop) => println!("{}: at least {}", stop.reason(), stop.lower_bound()),
/// }
/// ```
#[must_use = "a search does nothing until an algorithm is named"]
pub struct Search<'a, P: SearchProblem> {
    pub(super) problem: P,
    pub(super) identity: Option<Identity>,
    pub(super) ranking: Option<Ranking<P>>,
    pub(super) packing: Option<Packing<P::State>>,
    /// Set by [`scan`](Self::scan), for `explore` and for `distances`.
    pub(super) scanning: Option<(Unranking<P>, Scanning<P>)>,
    /// Set by [`prune_dominated`](Self::prune_dominated).
    pub(super) pruned: Option<PrunedSearch<P>>,
    /// The bytes for IDA*'s transposition table.
    pub(super) transpositions: usize,
    pub(super) starts: Option<Vec<P::State>>,
    pub(super) max_cost: Option<P::Cost>,
    pub(super) limits: Limits<'a, P::Cost>,
    pub(super) workspace: Option<&'a mut WorkspaceOf<P>>,
    pub(super) resumes: bool,
}

/// A* with dominance pruning, as a value. So `astar` needs no `Dominance` bound, and only those who
/// prune compile that search.
pub(super) type PrunedSearch<P> =
    fn(Search<'_, P>, Algorithm, &mut AnyHeuristic<'_, P>) -> ReportOf<P>;

/// # Settings
impl<'a, P: SearchProblem> Search<'a, P> {
    /// A search of `problem`, which is usually a reference.
    pub fn new(problem: P) -> Self {
        Self {
            problem,
            identity: None,
            ranking: None,
            packing: None,
            scanning: None,
            pruned: None,
            transpositions: 0,
            starts: None,
            max_cost: None,
            limits: Limits::default(),
            workspace: None,
            resumes: false,
        }
    }

    /// Searches from all of `starts` at once, in place of the problem's own start.
    ///
    /// ```
    #[doc = include_str!("line.md")]
    /// let report = Search::new(&Line).starts([2, 7]).dijkstra();
    /// assert_eq!(report.path().unwrap().states(), [7, 8, 9]);
    /// ```
    pub fn starts(mut self, starts: impl IntoIterator<Item = P::State>) -> Self {
        self.starts = Some(starts.into_iter().collect());
        self
    }

    /// Says what defines the problem, so that a [saved table](crate::DistanceTable::save) can be
    /// [loaded](Self::load_distances) without being worked out again.
    ///
    /// The key must change whenever a move, a cost, a goal or a rank does. The problem itself is the
    /// safest key, if it derives `Hash`. Add a version number for the rules that are in your code.
    ///
    /// ```
    #[doc = include_str!("line.md")]
    /// let search = || Search::new(&Line).identified_by(("line", 9));
    /// let mut file = Vec::new();
    /// search().dense().distances()?.save(&mut file)?;
    ///
    /// let table = search().load_distances(&file[..])?;
    /// assert_eq!((table.get(&4), table.stats().expanded), (Some(5), 0));
    /// # Ok::<(), search_core::TableError>(())
    /// ```
    pub fn identified_by(mut self, key: impl Hash) -> Self {
        self.identity = Some(Identity::of(key));
        self
    }

    /// Lets [`ida_star`](Self::ida_star) remember states in up to `bytes`, and skip the other paths to
    /// them. Other searches ignore it.
    ///
    /// Use it where many paths lead to one state, as on a grid. The path stays cheapest at any size: a
    /// full table forgets its deepest states, and the search only takes longer. The table grows as it is
    /// needed, to at most three quarters of the [memory limit](Self::memory_limit). Its states are hashed
    /// and kept as they are, whatever the storage.
    ///
    /// ```
    /// use search_core::{Search, from_fn};
    ///
    /// // A wall stands between the start and the goal.
    /// let is_open = |&(x, y): &(i32, i32)| x != 5 || y.abs() > 20;
    /// let steps = |&(x, y): &(i32, i32)| [(x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)];
    /// let field = from_fn((0, 0), |at| steps(at).into_iter().filter(is_open).map(|to| (to, 1)), |&at| at == (10, 0));
    /// let report = Search::new(field).transpositions(1 << 20).ida_star(|&(x, y)| (x - 10).abs() + y.abs());
    /// assert_eq!(report.path().unwrap().cost(), 52);
    /// ```
    pub fn transpositions(mut self, bytes: usize) -> Self {
        self.transpositions = bytes;
        self
    }

    /// Works in `workspace`, and leaves its tables there for the next search.
    ///
    /// A query then allocates only its path, and takes time for the states it visits, however
    /// large earlier ones were. The problem may differ from one query to the next. It serves the
    /// searches for one path, except beam search, IDA* and those on a cluster. A search that was
    /// paused in the workspace is forgotten. Each kind of search keeps tables of its own, and
    /// [`memory_limit`](Self::memory_limit) counts those of the one that runs.
    ///
    /// ```
    #[doc = include_str!("line.md")]
    /// let mut workspace = search_core::Workspace::new();
    /// for start in 0..9 {
    ///     let report = Search::new(&Line).dense().reuse(&mut workspace).starts([start]).dijkstra();
    ///     assert_eq!(report.path().unwrap().cost(), 9 - start);
    /// }
    /// ```
    pub fn reuse(mut self, workspace: &'a mut Workspace<P::State, P::Cost>) -> Self {
        (self.workspace, self.resumes) = (Some(workspace), false);
        self
    }

    /// As [`reuse`](Self::reuse), but a search that a limit or the cancel flag stopped goes on where
    /// it was. However it is sliced, it ends with the answer of one run. (If the problem fails
    /// just past the goal, slices may find the path where one run reports the failure.)
    ///
    /// - Limits on time and expansions count for each call, and so do `expanded`, `generated` and
    ///   `elapsed` in the statistics.
    /// - After a stop for memory it goes on under a larger limit. Only then is any work repeated:
    ///   the last few expansions, whose successors found no room.
    /// - After a pause, [`Stop::closest`](crate::Stop::closest) is `None` if it would have more than
    ///   4,096 states and more than the call made expansions. A slice thus takes bounded time. But
    ///   anytime A* and branch and bound give their best path to a goal at any length.
    /// - It starts afresh after any other ending, after [`Workspace::clear`], or if the algorithm,
    ///   its weight, the storage, the pruning, the starts or the cost limit differ.
    /// - The searches that `reuse` does not serve start afresh every time.
    ///
    /// A search cannot tell that the problem or the heuristic has changed, so **clear the workspace
    /// when either does**. Otherwise it goes on from the states that it has, and passes them to the
    /// new problem. A path that it returns is then a real path to a goal of the new problem, or else
    /// it stops with [`MissingMove`](crate::StopReason::MissingMove). But the path may not be the
    /// best, and neither `Unsolvable` nor the lower bound is a proof.
    ///
    /// ```
    #[doc = include_str!("line.md")]
    /// let mut workspace = search_core::Workspace::new();
    /// let mut frame = || Search::new(&Line).resume(&mut workspace).max_expansions(4).dijkstra();
    /// assert_eq!(frame().stop_reason(), Some(StopReason::ExpansionLimit));
    /// assert_eq!(frame().lower_bound, 8);
    /// assert_eq!(frame().path().unwrap().cost(), 9);
    /// ```
    pub fn resume(mut self, workspace: &'a mut Workspace<P::State, P::Cost>) -> Self {
        (self.workspace, self.resumes) = (Some(workspace), true);
        self
    }

    /// Also obeys `budget`, which other searches may share, and adds to its totals.
    ///
    /// The memory of a distance table, a [`Reach`](crate::Reach) or a workspace counts against the
    /// budget for as long as it is kept. See [`Budget`] for an example.
    pub fn within(mut self, budget: &'a Budget<'a>) -> Self {
        self.limits.budget = Some(budget);
        self
    }

    /// Stops once `limit` of wall-clock time has passed.
    ///
    /// The clock is read between expansions, a few thousand times a second. One expansion, the
    /// listing of starts or goals, and the growing of a hash table are not interrupted.
    ///
    /// On `wasm32-unknown-unknown` this needs the feature `web-time`. Without it the search stops
    /// with [`NoClock`](crate::StopReason::NoClock).
    ///
    /// ```
    #[doc = include_str!("line.md")]
    /// let report = Search::new(&Line).time_limit(std::time::Duration::ZERO).bfs();
    /// assert_eq!(report.stop_reason(), Some(StopReason::TimeLimit));
    /// ```
    pub fn time_limit(mut self, limit: Duration) -> Self {
        self.limits.deadline.time = Some(limit);
        self
    }

    /// Stops rather than hold more than `bytes`.
    ///
    /// This counts the capacity of the search's arenas, tables and queues, and the
    /// [heap memory](SearchProblem::heap_bytes) of the states in them. It does not count the problem,
    /// the heuristic, or the first MiB of the path returned.
    ///
    /// ```
    #[doc = include_str!("line.md")]
    /// let report = Search::new(&Line).memory_limit(16).dijkstra();
    /// assert_eq!(report.stop_reason(), Some(StopReason::MemoryLimit));
    /// ```
    pub fn memory_limit(mut self, bytes: usize) -> Self {
        self.limits.memory = bytes;
        self
    }

    /// Stops rather than expand more than `count` states: a limit that is the same on every machine.
    ///
    /// ```
    #[doc = include_str!("line.md")]
    /// let report = Search::new(&Line).max_expansions(4).dijkstra();
    /// assert_eq!(report.stop_reason(), Some(StopReason::ExpansionLimit));
    /// assert_eq!(report.lower_bound, 4);
    /// ```
    pub fn max_expansions(mut self, count: u64) -> Self {
        self.limits.expansions = count;
        self
    }

    /// Accepts no path that costs more than `cost`, and drops states that could only lead to one.
    ///
    /// The breadth-first searches still look for the fewest moves. They stop if that path costs too
    /// much, or once every path must.
    ///
    /// ```
    #[doc = include_str!("line.md")]
    /// let report = Search::new(&Line).max_cost(8).dijkstra();
    /// assert_eq!((report.stop_reason(), report.lower_bound), (Some(StopReason::CostLimit), 9));
    /// ```
    pub fn max_cost(mut self, cost: P::Cost) -> Self {
        self.max_cost = Some(cost);
        self
    }

    /// Stops soon after `flag` is set: by another thread, a signal handler or a callback.
    ///
    /// ```
    /// use search_core::{Search, StopReason, from_fn};
    /// use std::sync::atomic::{AtomicBool, Ordering};
    ///
    /// let endless = from_fn(0_u64, |&n| [(n + 1, 1_u64)], |_| false);
    /// let cancel = AtomicBool::new(false);
    /// let report = std::thread::scope(|scope| {
    ///     scope.spawn(|| cancel.store(true, Ordering::Relaxed));
    ///     Search::new(&endless).cancel_on(&cancel).bfs()
    /// });
    /// assert_eq!(report.stop_reason(), Some(StopReason::Cancelled));
    /// ```
    pub fn cancel_on(mut self, flag: &'a AtomicBool) -> Self {
        self.limits.deadline.cancel = Some(flag);
        self
    }

    /// Calls `callback` about once every `interval`, on the caller's thread. Where there is
    /// [no clock](crate::StopReason::NoClock), only an interval of zero ever passes.
    ///
    /// ```
    #[doc = include_str!("line.md")]
    /// let report = Search::new(&Line)
    ///     .on_progress(std::time::Duration::from_secs(1), |progress| {
    ///         eprintln!("{} states, cost at least {}", progress.stats.stored, progress.lower_bound);
    ///     })
    ///     .dijkstra();
    /// assert!(report.is_proved_cheapest());
    /// ```
    pub fn on_progress(
        mut self,
        interval: Duration,
        callback: impl FnMut(&Progress<P::Cost>) + 'a,
    ) -> Self {
        self.limits.observer = Some(Observer::new(interval, Box::new(callback)));
        self
    }
}

impl<P: SearchProblem> fmt::Debug for Search<'_, P> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Search")
            .field("dense", &self.ranking.is_some())
            .field("packed", &self.packing.is_some())
            .field("scan", &self.scanning.is_some())
            .field("time_limit", &self.limits.deadline.time)
            .field("memory_limit", &self.limits.memory)
            .field("max_expansions", &self.limits.expansions)
            .field("max_cost", &self.max_cost)
            .finish_non_exhaustive()
    }
}
