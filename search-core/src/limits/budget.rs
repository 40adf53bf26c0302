//! Limits that several searches share.

use std::cell::Cell;
use std::fmt;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use super::clock::Clock;
use super::deadline::{Deadline, once_every};
use super::meter::{Charge, Meter};
use crate::prelude::*;

/// Below this, asking the system whether it has the memory costs more than it is worth.
const PROBED_BYTES: usize = 16 << 20;

/// One time limit, memory limit and cancel flag for a job that takes several searches, and perhaps
/// loops and tables of your own. Its clock starts when it is made.
///
/// ```
#[doc = include_str!("../search/line.md")]
/// use search_core::Budget;
/// use std::time::Duration;
///
/// let budget = Budget::new().time_limit(Duration::from_secs(5)).memory_limit(1 << 20);
/// let table = Search::new(&Line).within(&budget).distances()?;
/// let report = Search::new(&Line).within(&budget).astar(|at| table.get(at));
/// assert_eq!(budget.stats().expanded, table.stats().expanded + report.stats.expanded);
///
/// // The table counts until it is dropped.
/// assert_eq!(budget.reserve(1 << 20).err(), Some(StopReason::MemoryLimit));
/// drop(table);
/// assert!(budget.reserve(1 << 20).is_ok());
/// # Ok::<(), StopReason>(())
/// ```
#[must_use]
pub struct Budget<'a> {
    clock: Clock,
    deadline: Deadline<'a>,
    observer: Option<Callback<'a>>,
    pub(crate) meter: Meter,
    /// The work that has finished.
    work: Cell<Stats>,
}

type Callback<'a> = Box<dyn Fn(&Stats) + 'a>;

impl<'a> Budget<'a> {
    /// A budget with no limits.
    pub fn new() -> Self {
        let meter = Meter::new(usize::MAX);
        // A table or a reservation may be dropped on any thread.
        meter.share();
        let (deadline, work) = (Deadline::default(), Cell::default());
        Self { clock: Clock::start(), deadline, observer: None, meter, work }
    }

    /// Ends all work once `limit` has passed since the budget was made.
    pub fn time_limit(mut self, limit: Duration) -> Self {
        self.deadline.time = Some(limit);
        self
    }

    /// Allows `bytes` in all: for running searches, the tables and workspaces that they leave, and
    /// [reservations](Self::reserve).
    pub fn memory_limit(self, bytes: usize) -> Self {
        // If more is held already, it is the next request that fails.
        _ = self.meter.begin(bytes, None);
        self
    }

    /// Ends all work soon after `flag` is set.
    pub fn cancel_on(mut self, flag: &'a AtomicBool) -> Self {
        self.deadline.cancel = Some(flag);
        self
    }

    /// Calls `callback` with the [totals](Self::stats) about once every `interval`.
    pub fn on_progress(mut self, interval: Duration, callback: impl Fn(&Stats) + 'a) -> Self {
        let is_due = once_every(interval);
        self.observer = Some(Box::new(move |stats| {
            if is_due(stats.elapsed) {
                callback(stats);
            }
        }));
        self
    }

    /// For a loop of your own to call now and then. It also reports progress.
    ///
    /// # Errors
    ///
    /// The time is up, or the flag is set.
    pub fn check(&self) -> Result<()> {
        self.check_during(Stats::default())
    }

    /// Counts `bytes` that you are about to allocate, until the result is dropped.
    ///
    /// # Errors
    ///
    /// They would pass the limit, or the system would not give them.
    pub fn reserve(&self, bytes: usize) -> Result<Reservation> {
        let mut reservation = Reservation(Charge::new(&self.meter));
        reservation.resize(bytes).map(|()| reservation)
    }

    /// Adds work of your own to the totals: `expanded`, `generated` and `stored`.
    pub fn count(&self, work: Stats) {
        self.work.set(self.work_with(work));
    }

    /// The work of all searches so far, the most memory held at once, and the time that has passed.
    #[must_use]
    pub fn stats(&self) -> Stats {
        let elapsed = self.clock.elapsed().unwrap_or_default();
        Stats { elapsed, ..self.work_with(Stats::default()) }
    }

    pub(super) fn has_time_limit(&self) -> bool {
        self.deadline.time.is_some()
    }

    pub(super) fn needs_checking(&self) -> bool {
        self.deadline.is_set() || self.observer.is_some()
    }

    /// [`check`](Self::check), while a search that has done so much `work` is running.
    pub(super) fn check_during(&self, work: Stats) -> Result<()> {
        if !self.needs_checking() {
            return Ok(());
        }
        let now = self.clock.elapsed();
        if let Some(observer) = &self.observer {
            observer(&Stats { elapsed: now.unwrap_or_default(), ..self.work_with(work) });
        }
        self.deadline.check(now)
    }

    fn work_with(&self, more: Stats) -> Stats {
        let done = self.work.get();
        Stats {
            expanded: done.expanded.saturating_add(more.expanded),
            generated: done.generated.saturating_add(more.generated),
            stored: done.stored.saturating_add(more.stored),
            peak_bytes: self.meter.peak(),
            ..done
        }
    }
}

impl Default for Budget<'_> {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Budget<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Budget").field("stats", &self.stats()).finish_non_exhaustive()
    }
}

/// Memory that counts against a limit until this is dropped. Made by [`Budget::reserve`], or in an
/// algorithm by [`Context::reservation`](crate::engine::Context::reservation).
#[must_use = "the memory counts only while this is kept"]
pub struct Reservation(pub(crate) Charge);

impl Reservation {
    /// Counts `bytes` more.
    ///
    /// # Errors
    ///
    /// They would pass the limit. The reservation then stays as it was.
    pub fn grow(&mut self, bytes: usize) -> Result<()> {
        self.0.add(bytes)
    }

    /// Counts `bytes` from now on.
    ///
    /// # Errors
    ///
    /// As for [`Budget::reserve`]. The reservation then stays as it was.
    pub fn resize(&mut self, bytes: usize) -> Result<()> {
        self.0.refund(self.0.bytes().saturating_sub(bytes));
        let more = bytes - self.0.bytes();
        self.0.allocate(more, || {
            let mut probe = Vec::<u8>::new();
            probe.try_reserve_exact(if more < PROBED_BYTES { 0 } else { more }).ok()?;
            // An allocation that nothing uses may be optimised away, and then never fails.
            std::hint::black_box(&mut probe);
            Some(())
        })
    }
}

impl fmt::Debug for Reservation {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_tuple("Reservation").field(&self.0.bytes()).finish()
    }
}
