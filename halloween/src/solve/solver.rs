//! The way in: settings, and the one call that solves a floor.

use std::fmt;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use search_core::{Budget, Stats};

use super::bounds::Bounds;
use super::job::Job;
use super::method::{self, Algorithm};
use super::solution::{Solution, Status};
use crate::floor::Floor;

const DEFAULT_MEMORY_BYTES: usize = 2 << 30;
/// How often [`Solver::solve_until`] looks at the bounds.
const WATCH_INTERVAL: Duration = Duration::from_millis(1);

/// What a [progress callback](Solver::on_progress) is told.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// The work on this floor so far.
    pub stats: Stats,
    /// No plan has fewer steps than this.
    pub lower_bound: usize,
    /// The steps of the best legal plan so far.
    pub upper_bound: Option<usize>,
}

/// Solves `floor` with the default [`Solver`].
///
/// ```
/// let floor = "5 2 2\nBa.bA\n##.##".parse()?;
/// assert_eq!(halloween::solve(&floor).steps(), Some(5));
/// # Ok::<(), halloween::ReadError>(())
/// ```
pub fn solve(floor: &Floor) -> Solution {
    Solver::new().solve(floor)
}

/// Solves floors under limits, which apply to each floor afresh.
///
/// Unless a time limit or cancelling stops it, the same floor and settings give the same plan.
/// Threads may share one solver.
///
/// ```
/// use halloween::{Algorithm, Solver, Status};
/// use std::time::Duration;
///
/// let solver = Solver::new().algorithm(Algorithm::Bfs).time_limit(Duration::from_secs(60));
/// assert_eq!(solver.solve(&"4 1 2\nBabA".parse()?).status(), Status::Unsolvable);
/// # Ok::<(), halloween::ReadError>(())
/// ```
#[must_use]
pub struct Solver<'a> {
    algorithm: Algorithm,
    takes_first: bool,
    gap: f64,
    time_limit: Option<Duration>,
    memory_limit: usize,
    memory_share: Option<usize>,
    cancel: Option<&'a AtomicBool>,
    observer: Option<(Duration, Mutex<Callback<'a>>)>,
}

type Callback<'a> = Box<dyn FnMut(&Progress) + Send + 'a>;

impl<'a> Solver<'a> {
    /// [`Algorithm::Auto`], with no time limit and 2 GiB of memory.
    pub fn new() -> Self {
        Self {
            algorithm: Algorithm::Auto,
            takes_first: false,
            gap: 0.0,
            time_limit: None,
            memory_limit: DEFAULT_MEMORY_BYTES,
            memory_share: None,
            cancel: None,
            observer: None,
        }
    }

    /// Searches with `algorithm`.
    pub fn algorithm(mut self, algorithm: Algorithm) -> Self {
        self.algorithm = algorithm;
        self
    }

    /// Whether to end at the first legal plan. Unless that is proved shortest, the status is a stop
    /// for [`GoodEnough`](search_core::StopReason::GoodEnough).
    ///
    /// ```
    /// let floor = "20 2 8\nabcdefgh....HGFEDCBA\n#########.##########".parse()?;
    /// let solution = halloween::Solver::new().first(true).solve(&floor);
    /// assert!(Some(solution.plan().unwrap().steps()) > solution.lower_bound());
    /// # Ok::<(), halloween::ReadError>(())
    /// ```
    pub fn first(mut self, takes_first: bool) -> Self {
        self.takes_first = takes_first;
        self
    }

    /// Ends once a plan's steps are at most `percent` percent above the proved lower bound, with the
    /// same status as [`first`](Self::first). A negative number or NaN counts as 0, the default.
    pub fn gap(mut self, percent: f64) -> Self {
        self.gap = percent.max(0.0);
        self
    }

    /// Stops once `limit` has passed, set-up included.
    pub fn time_limit(mut self, limit: Duration) -> Self {
        self.time_limit = Some(limit);
        self
    }

    /// Stops rather than hold more than `bytes` in the cell graph, the tables and the searches.
    /// The limit also decides which methods are tried, and so which of the shortest plans is found.
    pub fn memory_limit(mut self, bytes: usize) -> Self {
        self.memory_limit = bytes;
        self
    }

    /// Works exactly as under the whole [memory limit](Self::memory_limit), but stops at the first
    /// need for more than `bytes`.
    ///
    /// This is for floors that are solved side by side. Give each a share, and solve again alone
    /// any that stops for memory: the plans are then the same however many ran at once.
    pub fn memory_share(mut self, bytes: usize) -> Self {
        self.memory_share = Some(bytes);
        self
    }

    /// Stops soon after `flag` is set.
    pub fn cancel_on(mut self, flag: &'a AtomicBool) -> Self {
        self.cancel = Some(flag);
        self
    }

    /// Calls `callback` about once every `interval` while a floor is being solved.
    pub fn on_progress(
        mut self,
        interval: Duration,
        callback: impl FnMut(&Progress) + Send + 'a,
    ) -> Self {
        self.observer = Some((interval, Mutex::new(Box::new(callback))));
        self
    }

    /// Finds a shortest plan for `floor`, proves that there is none, or stops at a limit.
    pub fn solve(&self, floor: &Floor) -> Solution {
        let gap = if self.takes_first { f64::INFINITY } else { self.gap };
        self.run(floor, gap, None, Duration::ZERO)
    }

    /// Solves `floor` exactly, unless a plan of at most `enough` steps turns up first. `spent` counts
    /// against the time limit.
    pub(crate) fn settle(&self, floor: &Floor, enough: Option<usize>, spent: Duration) -> Solution {
        self.run(floor, 0.0, enough.map(|steps| steps as u32), spent)
    }

    /// Solves `floor` exactly, but is cancelled soon after `is_enough` holds. It does the same work
    /// as [`solve`](Self::solve) until then, and so reaches any bound as quickly.
    pub(crate) fn solve_until(
        &self,
        floor: &Floor,
        is_enough: impl Fn(&Progress) -> bool + Sync,
    ) -> Solution {
        let (cancel, mut last_told) = (AtomicBool::new(false), Duration::ZERO);
        let watch = |now: &Progress| {
            if is_enough(now) || self.cancel.is_some_and(|flag| flag.load(Relaxed)) {
                cancel.store(true, Relaxed);
            }
            if let Some((interval, callback)) = &self.observer
                && now.stats.elapsed.saturating_sub(last_told) >= *interval
            {
                last_told = now.stats.elapsed;
                callback.lock().unwrap_or_else(PoisonError::into_inner)(now);
            }
        };
        let watched = Solver { cancel: Some(&cancel), observer: None, ..*self };
        watched.on_progress(WATCH_INTERVAL, watch).settle(floor, None, Duration::ZERO)
    }

    /// Runs `work` under the limits, of which the time `spent` is gone.
    pub(crate) fn with_budget<T>(&self, spent: Duration, work: impl FnOnce(&Budget<'_>) -> T) -> T {
        work(&self.budget(&Bounds::default(), spent))
    }

    fn run(&self, floor: &Floor, gap: f64, enough: Option<u32>, spent: Duration) -> Solution {
        let bounds = &Bounds::default();
        bounds.method.set("set-up");
        let budget = &self.budget(bounds, spent);
        let job = Job {
            budget,
            bounds,
            room: self.memory_limit,
            gap,
            enough,
            has_time_limit: self.time_limit.is_some(),
            has_only_a_share: self.memory_share.is_some(),
        };
        let (status, plan) = method::solve(job, floor, self.algorithm)
            .unwrap_or_else(|reason| (Status::Stopped(reason), None));
        let (lower_bound, method) = (bounds.lower_bound() as usize, bounds.method.get());
        Solution { status, plan, lower_bound, method, stats: budget.stats() }
    }

    fn budget<'b>(&'b self, bounds: &'b Bounds, spent: Duration) -> Budget<'b> {
        let memory = self.memory_limit.min(self.memory_share.unwrap_or(usize::MAX));
        let mut budget = Budget::new().memory_limit(memory);
        if let Some(limit) = self.time_limit {
            budget = budget.time_limit(limit.saturating_sub(spent));
        }
        if let Some(flag) = self.cancel {
            budget = budget.cancel_on(flag);
        }
        if let Some((interval, callback)) = &self.observer {
            budget = budget.on_progress(*interval, |&stats| {
                let lower_bound = bounds.lower_bound() as usize;
                let upper_bound = bounds.upper_bound().map(|steps| steps as usize);
                let mut callback = callback.lock().unwrap_or_else(PoisonError::into_inner);
                callback(&Progress { stats, lower_bound, upper_bound });
            });
        }
        budget
    }
}

impl Default for Solver<'_> {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Solver<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Solver")
            .field("algorithm", &self.algorithm)
            .field("first", &self.takes_first)
            .field("gap", &self.gap)
            .field("time_limit", &self.time_limit)
            .field("memory_limit", &self.memory_limit)
            .field("memory_share", &self.memory_share)
            .finish_non_exhaustive()
    }
}
