//! The way in: settings, and the one call that solves a floor.

use std::fmt;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use search_core::{Stats, StopReason};

use super::auto;
use super::job::{Job, Limits, Observer, steps_of};
use super::plain::{self, Blind};
use super::solution::{Solution, Status};
use crate::model::floor::Floor;
use crate::model::plan::Plan;
use crate::space::cell_graph::CellGraph;

const DEFAULT_MEMORY_BYTES: usize = 2 << 30;

/// How to search. All four give the same number of steps.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Algorithm {
    /// The tuned path: picks its methods by the floor, and is by far the fastest.
    #[default]
    Auto,
    /// search-core's breadth-first search.
    Bfs,
    /// search-core's bidirectional breadth-first search.
    Bidirectional,
    /// search-core's A*, guided by the ghost that is furthest from its goal.
    AStar,
}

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
        let callback = &|stats, lower_bound, upper_bound| {
            if let Some((_, callback)) = &self.observer {
                let mut callback = callback.lock().unwrap_or_else(PoisonError::into_inner);
                callback(&Progress { stats, lower_bound, upper_bound });
            }
        };
        let observer = self.observer.as_ref().map(|&(interval, _)| Observer { interval, callback });
        let job = Job::new(Limits {
            time: self.time_limit,
            memory: self.memory_limit,
            share: self.memory_share,
            cancel: self.cancel,
            observer,
        });
        let (status, plan) =
            self.settle(&job, floor).unwrap_or_else(|reason| (Status::Stopped(reason), None));
        Solution {
            status,
            plan,
            lower_bound: job.lower_bound() as usize,
            method: job.method.get(),
            stats: job.stats(),
        }
    }

    fn settle(&self, job: &Job<'_>, floor: &Floor) -> Result<(Status, Option<Plan>), StopReason> {
        if floor.ghosts().iter().all(|ghost| ghost.start == ghost.goal) {
            return Ok((
                Status::Optimal,
                Some(Plan::new(
                    floor.ghosts().iter().map(|ghost| vec![ghost.goal.into()]).collect(),
                )),
            ));
        }
        let building = job.hold(CellGraph::bytes_to_build(floor))?;
        let graph = Arc::new(CellGraph::build(floor, || job.go_on())?);
        drop(building);
        let _graph = job.hold_graph(graph.bytes())?;
        let trips = graph.trips(floor);
        let answer = match self.algorithm {
            Algorithm::Auto => auto::solve(job, &graph, &trips),
            Algorithm::Bfs => plain::breadth_first(job, &graph, &trips, Blind::OneWay),
            Algorithm::Bidirectional => plain::breadth_first(job, &graph, &trips, Blind::BothWays),
            Algorithm::AStar => plain::astar(job, &graph, &trips),
        };
        let (status, routes) = match answer {
            Ok(Some(routes)) => {
                job.prove(steps_of(&routes));
                (Status::Optimal, Some(routes))
            }
            Ok(None) => (Status::Unsolvable, None),
            Err(_) if job.is_settled() => (Status::Optimal, job.fallback.take()),
            Err(reason) => (Status::Stopped(reason), job.fallback.take()),
        };
        let cells = |route: Vec<_>| route.into_iter().map(|node| graph.cell(node).into()).collect();
        Ok((status, routes.map(|routes| Plan::new(routes.into_iter().map(cells).collect()))))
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
            .field("time_limit", &self.time_limit)
            .field("memory_limit", &self.memory_limit)
            .field("memory_share", &self.memory_share)
            .finish_non_exhaustive()
    }
}
