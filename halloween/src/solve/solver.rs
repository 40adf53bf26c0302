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
use crate::floor::objective::Objective;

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
    /// No plan has a smaller sum of costs than this.
    pub sum_of_costs_bound: u64,
    /// The sum of costs of the best legal plan so far.
    pub sum_of_costs: Option<u64>,
}

impl Progress {
    /// The lower bound on `objective`, and its value for the best plan so far.
    pub(crate) fn range_of(&self, objective: Objective) -> (u64, Option<u64>) {
        match objective {
            Objective::Makespan => (self.lower_bound as u64, self.upper_bound.map(|it| it as u64)),
            Objective::SumOfCosts => (self.sum_of_costs_bound, self.sum_of_costs),
        }
    }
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
    objective: Objective,
    seed: u64,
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
            objective: Objective::Makespan,
            seed: 0,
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

    /// Minimises `objective`. The default is the makespan.
    ///
    /// The least sum of costs is proved for a few ghosts, but seldom for a crowd. There the plan is
    /// improved until the time limit, or without one until more work brings no gain. The status is
    /// then a stop for [`GoodEnough`](search_core::StopReason::GoodEnough), unless a [`gap`](Self::gap)
    /// was asked for and missed.
    ///
    /// ```
    /// use halloween::{Objective, Solver, Status};
    ///
    /// let floor = "5 2 2\nBa.bA\n##.##".parse()?;
    /// let solution = Solver::new().objective(Objective::SumOfCosts).solve(&floor);
    /// assert_eq!(solution.status(), Status::Optimal);
    /// assert_eq!(solution.plan().unwrap().sum_of_costs(), 9);
    /// # Ok::<(), halloween::ReadError>(())
    /// ```
    pub fn objective(mut self, objective: Objective) -> Self {
        self.objective = objective;
        self
    }

    /// Seeds the random tie-breaks of the methods for crowds. Another seed may give another plan, and take
    /// another time. The default is 0.
    pub fn seed(mut self, seed: u64) -> Self {
        self.seed = seed;
        self
    }

    /// Whether to end at the first legal plan. Unless that is proved optimal, the status is a stop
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

    /// Ends once a plan's objective is at most `percent` percent above its proved lower bound, with the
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

    /// Finds an optimal plan for `floor`, proves that there is none, or stops at a limit.
    pub fn solve(&self, floor: &Floor) -> Solution {
        let gap = if self.takes_first { f64::INFINITY } else { self.gap };
        self.run(floor, (self.objective, gap), None, Duration::ZERO)
    }

    /// Finds the fewest steps, unless a plan of at most `enough` steps turns up first. `spent` counts
    /// against the time limit.
    pub(crate) fn settle(&self, floor: &Floor, enough: Option<usize>, spent: Duration) -> Solution {
        self.run(floor, (Objective::Makespan, 0.0), enough.map(|steps| steps as u32), spent)
    }

    /// Minimises `objective` with no gap, but is cancelled soon after `is_enough` holds. It does the same
    /// work as [`solve`](Self::solve) until then, and so reaches any bound as quickly.
    pub(crate) fn solve_until(
        &self,
        floor: &Floor,
        objective: Objective,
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
        watched.on_progress(WATCH_INTERVAL, watch).run(
            floor,
            (objective, 0.0),
            None,
            Duration::ZERO,
        )
    }

    /// Runs `work` under the limits, of which the time `spent` is gone.
    pub(crate) fn with_budget<T>(&self, spent: Duration, work: impl FnOnce(&Budget<'_>) -> T) -> T {
        work(&self.budget(&Bounds::default(), spent))
    }

    fn run(
        &self,
        floor: &Floor,
        (objective, gap): (Objective, f64),
        enough: Option<u32>,
        spent: Duration,
    ) -> Solution {
        let bounds = &Bounds::default();
        bounds.method.set("set-up");
        let budget = &self.budget(bounds, spent);
        let job = Job {
            budget,
            bounds,
            room: self.memory_limit,
            objective,
            seed: self.seed,
            gap,
            enough,
            has_time_limit: self.time_limit.is_some(),
            has_only_a_share: self.memory_share.is_some(),
        };
        let (status, plan) = method::solve(job, floor, self.algorithm)
            .unwrap_or_else(|reason| (Status::Stopped(reason), None));
        Solution {
            status,
            plan,
            objective,
            lower_bound: bounds.lower_bound() as usize,
            sum_of_costs_bound: bounds.sum_bound(),
            method: bounds.method.get(),
            stats: budget.stats(),
        }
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
                let mut callback = callback.lock().unwrap_or_else(PoisonError::into_inner);
                callback(&Progress {
                    stats,
                    lower_bound: bounds.lower_bound() as usize,
                    upper_bound: bounds.upper_bound().map(|steps| steps as usize),
                    sum_of_costs_bound: bounds.sum_bound(),
                    sum_of_costs: bounds.sum_of_costs(),
                });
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
            .field("objective", &self.objective)
            .field("seed", &self.seed)
            .field("first", &self.takes_first)
            .field("gap", &self.gap)
            .field("time_limit", &self.time_limit)
            .field("memory_limit", &self.memory_limit)
            .field("memory_share", &self.memory_share)
            .finish_non_exhaustive()
    }
}
