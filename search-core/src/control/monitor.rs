//! Counts a search's work, and looks at the clock and the cancel flag now and then.

use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use super::budget::Budget;
use super::limits::Limits;
use crate::contract::cost::{Cost, larger};
use crate::contract::stats::{Progress, Stats};
use crate::contract::stop_reason::StopReason;
use crate::contract::sum::Sum;

/// How often to look: about once a `slice`, and at least once in `longest_stride` expansions.
#[derive(Clone, Copy)]
pub(crate) struct Pace {
    pub slice: Duration,
    pub longest_stride: u64,
}

pub(crate) struct Monitor<'a, C> {
    pub expanded: u64,
    pub generated: u64,
    pub stored: u64,
    pub sent_bytes: u64,
    pub pace: Pace,
    lower_bound: C,
    limits: Limits<'a, C>,
    budget: &'a Budget,
    started: Instant,
    next_look: u64,
    stride: u64,
    last_look: Duration,
    last_report: Duration,
}

impl<'a, C: Cost> Monitor<'a, C> {
    pub fn new(limits: Limits<'a, C>, budget: &'a Budget) -> Self {
        Self {
            expanded: 0,
            generated: 0,
            stored: 0,
            sent_bytes: 0,
            pace: Pace { slice: Duration::from_micros(200), longest_stride: 1024 },
            lower_bound: C::zero(),
            limits,
            budget,
            started: Instant::now(),
            next_look: 0,
            stride: 1,
            last_look: Duration::ZERO,
            last_report: Duration::ZERO,
        }
    }

    /// How many of the `wanted` expansions may be done before asking again: at least one.
    #[inline]
    pub fn permit(&mut self, wanted: usize) -> Result<usize, StopReason> {
        if self.expanded >= self.next_look {
            self.look()?;
        }
        Ok((self.next_look - self.expanded).min(wanted as u64) as usize)
    }

    #[cfg(feature = "cluster")]
    pub fn max_expansions(&self) -> u64 {
        self.limits.expansions
    }

    pub fn max_cost(&self) -> Option<C> {
        self.limits.cost
    }

    pub fn is_too_dear(&self, cost: Sum<C>) -> bool {
        self.limits.cost.is_some_and(|max| cost.exceeds(max))
    }

    pub fn lower_bound(&self) -> C {
        self.lower_bound
    }

    #[inline]
    pub fn prove(&mut self, lower_bound: C) {
        self.lower_bound = larger(self.lower_bound, lower_bound);
    }

    pub fn stats(&self) -> Stats {
        Stats {
            expanded: self.expanded,
            generated: self.generated,
            stored: self.stored,
            peak_bytes: self.budget.peak(),
            sent_bytes: self.sent_bytes,
            elapsed: self.started.elapsed(),
        }
    }

    /// Reports progress if it is due, obeys the flag and the clock, and returns the time taken.
    pub fn check_in(&mut self) -> Result<Duration, StopReason> {
        let progress = Progress { stats: self.stats(), lower_bound: self.lower_bound };
        let now = progress.stats.elapsed;
        if let Some(observer) = &mut self.limits.observer
            && now - self.last_report >= observer.interval
        {
            self.last_report = now;
            (observer.callback)(&progress);
        }
        if self.limits.cancel.is_some_and(|flag| flag.load(Relaxed)) {
            return Err(StopReason::Cancelled);
        }
        if self.limits.time.is_some_and(|limit| now >= limit) {
            return Err(StopReason::TimeLimit);
        }
        Ok(now)
    }

    #[cold]
    fn look(&mut self) -> Result<(), StopReason> {
        let limits = &self.limits;
        if self.expanded >= limits.expansions {
            return Err(StopReason::ExpansionLimit);
        }
        if limits.time.is_none() && limits.cancel.is_none() && limits.observer.is_none() {
            self.next_look = limits.expansions;
            return Ok(());
        }
        let now = self.check_in()?;
        // An expansion takes nanoseconds in one problem and milliseconds in another.
        let slices = (now - self.last_look).as_nanos() / self.pace.slice.as_nanos();
        self.stride = match u64::try_from(slices).unwrap_or(u64::MAX) {
            0 if self.expanded > 0 => (self.stride * 2).min(self.pace.longest_stride),
            slices => (self.stride / slices.max(1)).max(1),
        };
        self.last_look = now;
        self.next_look = (self.expanded + self.stride).min(self.limits.expansions);
        Ok(())
    }
}
