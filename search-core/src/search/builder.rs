//! The builder's settings, and how they become a run.

use std::fmt;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use super::workspace::Workspace;
use crate::algorithms::run::{Finding, Run};
use crate::contract::problem::{Ranked, SearchProblem};
use crate::contract::report::ReportOf;
use crate::contract::stats::Progress;
use crate::control::budget::Budget;
use crate::control::limits::{Limits, Observer};
use crate::control::monitor::Monitor;
use crate::storage::space::{Ranking, Space};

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
///     Outcome::Unsolvable => unreachable!("there is a way"),
///     Outcome::Stopped(stop) => println!("{}: at least {}", stop.reason(), stop.lower_bound()),
/// }
/// ```
#[must_use = "a search does nothing until an algorithm is named"]
pub struct Search<'a, P: SearchProblem> {
    problem: P,
    ranking: Option<Ranking<P>>,
    limits: Limits<'a, P::Cost>,
    starts: Option<Vec<P::State>>,
    workspace: Option<&'a mut WorkspaceOf<P>>,
}

type WorkspaceOf<P> = Workspace<<P as SearchProblem>::State, <P as SearchProblem>::Cost>;

/// # Settings
impl<'a, P: SearchProblem> Search<'a, P> {
    /// A search of `problem`, which is usually a reference.
    pub fn new(problem: P) -> Self {
        Self { problem, ranking: None, limits: Limits::default(), starts: None, workspace: None }
    }

    /// Looks states up by [rank](Ranked) in arrays, in place of hashing them.
    ///
    /// The arrays take, for each rank, one bit in the breadth-first searches, one byte in a
    /// distance table, and four bytes in the others. Bidirectional searches have two, and IDA* none.
    /// An array too large for the limit or the machine stops the search.
    ///
    /// ```
    #[doc = include_str!("line.md")]
    /// assert_eq!(Search::new(&Line).dense().bfs().path().unwrap().states(), [0, 3, 6, 9]);
    /// ```
    pub fn dense(mut self) -> Self
    where
        P: Ranked,
    {
        self.ranking = Some(Ranking::of(&self.problem));
        self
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

    /// Works in `workspace`, and leaves its tables there for the next search.
    ///
    /// A query then allocates only its path, and takes time for the states it visits, however
    /// large earlier ones were. The problem may differ from one query to the next. It serves the
    /// searches for one path, except beam search, IDA* and those on a cluster.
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
        self.workspace = Some(workspace);
        self
    }

    /// Stops once `limit` of wall-clock time has passed.
    ///
    /// The clock is read between expansions, a few thousand times a second. One expansion, the
    /// listing of starts or goals, and the growing of a hash table are not interrupted.
    ///
    /// ```
    #[doc = include_str!("line.md")]
    /// let report = Search::new(&Line).time_limit(std::time::Duration::ZERO).bfs();
    /// assert_eq!(report.stop_reason(), Some(StopReason::TimeLimit));
    /// ```
    pub fn time_limit(mut self, limit: Duration) -> Self {
        self.limits.time = Some(limit);
        self
    }

    /// Stops rather than hold more than `bytes`.
    ///
    /// This counts the capacity of the search's arenas, tables and queues, and what
    /// [`SearchProblem::heap_bytes`] reports for the states in them. It does not count the problem,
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
        self.limits.cost = Some(cost);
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
        self.limits.cancel = Some(flag);
        self
    }

    /// Calls `callback` about once every `interval`, on the caller's thread.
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
        self.limits.observer = Some(Observer { interval, callback: Box::new(callback) });
        self
    }

    /// Runs `algorithm`, and gives the problem back with its result.
    pub(super) fn run<T>(
        self,
        algorithm: impl FnOnce(&mut Run<'_, P>, &mut WorkspaceOf<P>) -> T,
    ) -> (T, P, Option<Ranking<P>>) {
        let Self { problem, ranking, limits, starts, workspace } = self;
        let budget = Budget::new(limits.memory);
        let space = Space { problem: &problem, ranking, budget: &budget };
        let mut run = Run { space, monitor: Monitor::new(limits, &budget), starts, closest: None };
        let is_kept = workspace.is_some();
        let mut own = Workspace::new();
        let workspace = workspace.unwrap_or(&mut own);
        workspace.drop_uncleared();
        let result = algorithm(&mut run, workspace);
        if is_kept {
            // Clearing a bitmap takes this problem's ranks, so it cannot wait for the next search.
            workspace.trees.iter_mut().flatten().for_each(|tree| tree.visited.clear(space));
        }
        drop(run);
        (result, problem, ranking)
    }

    pub(super) fn solve(
        self,
        algorithm: impl FnOnce(&mut Run<'_, P>, &mut WorkspaceOf<P>) -> Finding<P::State>,
    ) -> ReportOf<P> {
        let solve = |run: &mut Run<'_, P>, workspace: &mut WorkspaceOf<P>| {
            let finding = algorithm(run, workspace);
            run.report(finding)
        };
        self.run(solve).0
    }
}

impl<P: SearchProblem> fmt::Debug for Search<'_, P> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Search")
            .field("dense", &self.ranking.is_some())
            .field("time_limit", &self.limits.time)
            .field("memory_limit", &self.limits.memory)
            .field("max_expansions", &self.limits.expansions)
            .field("max_cost", &self.limits.cost)
            .finish_non_exhaustive()
    }
}
