//! The limits and the running totals of one floor, shared by all the searches that it takes.

use std::cell::{Cell, RefCell};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use search_core::{Outcome, Path, Report, Search, SearchProblem, Stats, StopReason};

use crate::space::cell_graph::Node;

/// Below this, asking the system whether it has the memory costs more than it is worth.
const PROBED_BYTES: usize = 16 << 20;

/// For each ghost, its node at each step. A ghost stays on its last node.
pub(super) type Routes = Vec<Vec<Node>>;

/// Shortest routes, `None` for a proof that there are none, or why neither.
pub(super) type Answer = Result<Option<Routes>, StopReason>;

#[derive(Clone, Copy)]
pub(super) struct Observer<'a> {
    pub interval: Duration,
    /// Takes the work so far, the lower bound and the upper bound.
    pub callback: &'a dyn Fn(Stats, usize, Option<usize>),
}

#[derive(Clone, Copy)]
pub(super) struct Limits<'a> {
    pub time: Option<Duration>,
    pub memory: usize,
    /// The part of `memory` that may really be held.
    pub share: Option<usize>,
    pub cancel: Option<&'a AtomicBool>,
    pub observer: Option<Observer<'a>>,
}

pub(super) struct Job<'j> {
    limits: Limits<'j>,
    started: Instant,
    last_report: Cell<Duration>,
    held: Cell<usize>,
    room: Cell<usize>,
    totals: Cell<Stats>,
    lower_bound: Cell<u32>,
    pub method: Cell<&'static str>,
    /// The shortest legal routes so far.
    pub fallback: RefCell<Option<Routes>>,
}

/// Memory that counts against a job's limit until this is dropped.
pub(super) struct Held<'j> {
    total: &'j Cell<usize>,
    bytes: usize,
}

impl Drop for Held<'_> {
    fn drop(&mut self) {
        self.total.set(self.total.get() - self.bytes);
    }
}

impl<'j> Job<'j> {
    pub fn new(limits: Limits<'j>) -> Self {
        Self {
            limits,
            started: Instant::now(),
            last_report: Cell::default(),
            held: Cell::default(),
            room: limits.memory.into(),
            totals: Cell::default(),
            lower_bound: Cell::default(),
            method: Cell::new("set-up"),
            fallback: RefCell::default(),
        }
    }

    #[cfg(test)]
    pub fn unlimited() -> Self {
        Self::new(Limits {
            time: None,
            memory: usize::MAX,
            share: None,
            cancel: None,
            observer: None,
        })
    }

    pub fn lower_bound(&self) -> u32 {
        self.lower_bound.get()
    }

    pub fn prove(&self, lower_bound: u32) {
        self.lower_bound.set(self.lower_bound().max(lower_bound));
    }

    pub fn has_time_limit(&self) -> bool {
        self.limits.time.is_some()
    }

    /// Keeps `routes` if they are the shortest so far.
    pub fn offer(&self, routes: Routes) {
        if self.upper_bound().is_none_or(|steps| steps_of(&routes) < steps) {
            self.fallback.replace(Some(routes));
        }
    }

    pub fn upper_bound(&self) -> Option<u32> {
        self.fallback.borrow().as_ref().map(steps_of)
    }

    /// Whether the best routes so far meet the lower bound, and so are shortest.
    pub fn is_settled(&self) -> bool {
        self.upper_bound() == Some(self.lower_bound())
    }

    /// Whether running out of memory must end the job, since with all of it that might not happen.
    pub fn has_only_a_share(&self) -> bool {
        self.limits.share.is_some()
    }

    /// The memory to choose methods by: the limit less the graph. A share does not change it, nor
    /// does the size of any buffer, so neither can change the plan.
    pub fn room(&self) -> usize {
        self.room.get()
    }

    pub fn free_bytes(&self) -> usize {
        self.limits.memory.min(self.limits.share.unwrap_or(usize::MAX)) - self.held.get()
    }

    pub fn hold_graph(&self, bytes: usize) -> Result<Held<'_>, StopReason> {
        self.room.set(self.limits.memory.saturating_sub(bytes));
        self.count_held(bytes)
    }

    /// Counts `bytes` that are about to be allocated, and checks that the system would give them.
    pub fn hold(&self, bytes: usize) -> Result<Held<'_>, StopReason> {
        if (PROBED_BYTES..=self.free_bytes()).contains(&bytes) {
            let mut probe = Vec::<u8>::new();
            probe.try_reserve_exact(bytes).map_err(|_| StopReason::OutOfResources)?;
            // An allocation that nothing uses may be optimised away, and then never fails.
            std::hint::black_box(&mut probe);
        }
        self.count_held(bytes)
    }

    /// Makes `held` count `bytes`. If they do not fit, it stays as it was.
    pub fn resize(&self, held: &mut Held<'_>, bytes: usize) -> Result<(), StopReason> {
        match bytes.checked_sub(held.bytes) {
            Some(more) => std::mem::forget(self.hold(more)?),
            None => self.held.set(self.held.get() - (held.bytes - bytes)),
        }
        held.bytes = bytes;
        Ok(())
    }

    /// Counts `bytes` that are allocated already.
    pub fn count_held(&self, bytes: usize) -> Result<Held<'_>, StopReason> {
        if bytes > self.free_bytes() {
            return Err(StopReason::MemoryLimit);
        }
        self.held.set(self.held.get() + bytes);
        self.count(Stats::default());
        Ok(Held { total: &self.held, bytes })
    }

    /// For loops outside search-core: reports progress, and says whether to stop.
    pub fn go_on(&self) -> Result<(), StopReason> {
        self.report(Stats::default(), 0);
        if self.limits.cancel.is_some_and(|flag| flag.load(Relaxed)) {
            return Err(StopReason::Cancelled);
        }
        match self.limits.time {
            Some(limit) if self.started.elapsed() >= limit => Err(StopReason::TimeLimit),
            _ => Ok(()),
        }
    }

    /// A search under what is left of the limits, whose lower bounds say nothing about the floor.
    pub fn search<P: SearchProblem>(&self, problem: P) -> Search<'_, P> {
        self.watched_search(problem, |_| 0)
    }

    /// The same for a search whose costs are steps that the floor needs.
    pub fn bounding_search<P: SearchProblem<Cost = u32>>(&self, problem: P) -> Search<'_, P> {
        self.watched_search(problem, |steps| steps)
    }

    fn watched_search<'s, P: SearchProblem>(
        &'s self,
        problem: P,
        steps: impl Fn(P::Cost) -> u32 + 's,
    ) -> Search<'s, P> {
        let mut search = Search::new(problem).memory_limit(self.free_bytes());
        if let Some(limit) = self.limits.time {
            search = search.time_limit(limit.saturating_sub(self.started.elapsed()));
        }
        if let Some(flag) = self.limits.cancel {
            search = search.cancel_on(flag);
        }
        if let Some(observer) = &self.limits.observer {
            let interval = observer.interval;
            search = search
                .on_progress(interval, move |now| self.report(now.stats, steps(now.lower_bound)));
        }
        search
    }

    /// Takes in the work and the lower bound of a [bounding search](Self::bounding_search).
    pub fn conclude<S, A>(
        &self,
        report: Report<S, A, u32>,
    ) -> Result<Option<Path<S, A, u32>>, StopReason> {
        self.count(report.stats);
        self.prove(report.lower_bound);
        match report.outcome {
            Outcome::Solved(path) => Ok(Some(path)),
            Outcome::Unsolvable => Ok(None),
            Outcome::Stopped(stop) => Err(stop.reason()),
        }
    }

    pub fn count(&self, search: Stats) {
        self.totals.set(self.totals_with(search));
    }

    pub fn stats(&self) -> Stats {
        let mut stats = self.totals.get();
        stats.elapsed = self.started.elapsed();
        stats
    }

    fn totals_with(&self, search: Stats) -> Stats {
        let mut totals = self.totals.get();
        totals.expanded += search.expanded;
        totals.generated += search.generated;
        totals.stored += search.stored;
        totals.peak_bytes = totals.peak_bytes.max(self.held.get() + search.peak_bytes);
        totals
    }

    fn report(&self, running: Stats, lower_bound: u32) {
        let Some(observer) = &self.limits.observer else { return };
        let mut stats = self.totals_with(running);
        stats.elapsed = self.started.elapsed();
        if stats.elapsed - self.last_report.get() >= observer.interval {
            self.last_report.set(stats.elapsed);
            let upper_bound = self.upper_bound().map(|steps| steps as usize);
            (observer.callback)(stats, self.lower_bound().max(lower_bound) as usize, upper_bound);
        }
    }
}

pub(super) fn bytes_of(routes: &Routes) -> usize {
    routes.iter().map(|route| size_of_val(&route[..])).sum()
}

pub(super) fn steps_of(routes: &Routes) -> u32 {
    routes.iter().map(|route| route.len() as u32 - 1).max().unwrap_or(0)
}
