//! Counts a search's work, reports its progress, and stops it at its limits.
//!
//! Reading the clock at every expansion would be slow. So the monitor grants a quota of expansions,
//! and looks at the clock and the cancel flag only when that is spent.

use std::time::Duration;

use super::budget::Budget;
use super::clock::Clock;
use super::deadline::Deadline;
use super::meter::Meter;
use crate::prelude::*;

/// The limits that a caller sets.
#[derive(Clone, Copy)]
pub(crate) struct Limits<'a> {
    pub deadline: Deadline<'a>,
    pub memory: usize,
    pub expansions: u64,
}

impl Limits<'_> {
    pub const NONE: Self = Self {
        deadline: Deadline { time: None, cancel: None },
        memory: usize::MAX,
        expansions: u64::MAX,
    };
}

/// How often to poll: about once an `interval`, and at least once in `largest_quota` expansions.
#[derive(Clone, Copy)]
pub(crate) struct Pace {
    pub interval: Duration,
    pub largest_quota: u64,
}

pub(crate) type Observer<'a, C> = dyn FnMut(&Progress<C>) + 'a;

/// It lasts for one call: a whole search, or one slice of it.
pub(crate) struct Monitor<'a, C> {
    /// Includes the earlier slices. Its time and its peak of memory are those at this call's start.
    pub progress: Progress<C>,
    pub limits: Limits<'a>,
    /// The elapsed time at which this slice ends.
    pub slice_end: Option<Duration>,
    pub observer: Option<&'a mut Observer<'a, C>>,
    pub budget: Option<&'a Budget<'a>>,
    pub pace: Pace,
    meter: &'a Meter,
    clock: Clock,
    /// The work of the earlier slices, which the budget has counted already.
    earlier: Stats,
    /// The count of expansions at which the quota is spent.
    quota_end: u64,
    quota: u64,
    last_poll: Option<Duration>,
}

impl<'a, C: Cost> Monitor<'a, C> {
    pub fn new(progress: Progress<C>, limits: Limits<'a>, meter: &'a Meter, clock: Clock) -> Self {
        Self {
            progress,
            limits,
            slice_end: None,
            observer: None,
            budget: None,
            pace: Pace { interval: Duration::from_micros(200), largest_quota: 1024 },
            meter,
            clock,
            earlier: progress.stats,
            quota_end: 0,
            quota: 1,
            last_poll: None,
        }
    }

    /// Whether the next expansion must wait for a look at the limits.
    #[inline(always)]
    pub fn is_quota_spent(&self) -> bool {
        self.progress.stats.expanded >= self.quota_end
    }

    /// How many of the `wanted` expansions are sure to be allowed. Fails if none is.
    #[inline(always)]
    pub fn allow(&mut self, wanted: usize) -> Result<usize> {
        if self.is_quota_spent() {
            self.renew_quota()?;
        }
        Ok((self.quota_end - self.progress.stats.expanded).min(wanted as u64) as usize)
    }

    /// How many more expansions the limit on their number allows.
    pub fn expansions_left(&self) -> u64 {
        self.limits.expansions.saturating_sub(self.progress.stats.expanded)
    }

    #[inline(always)]
    pub fn count(&mut self, expanded: u64, generated: u64) {
        self.progress.stats.expanded += expanded;
        self.progress.stats.generated += generated;
    }

    /// Learns again how long an expansion takes, for when the next ones may be far slower.
    pub fn restart_pace(&mut self) {
        (self.quota, self.quota_end) = (1, 0);
    }

    #[cold]
    #[inline(never)]
    fn renew_quota(&mut self) -> Result<()> {
        if self.expansions_left() == 0 {
            return Err(StopReason::ExpansionLimit);
        }
        let before = self.last_poll;
        self.poll()?;
        // An expansion takes nanoseconds in one problem and milliseconds in another.
        let intervals = |(before, now): (Duration, Duration)| {
            (now - before).div_duration_f32(self.pace.interval) as u64
        };
        self.quota = match before.zip(self.last_poll).map(intervals) {
            _ if self.last_poll.is_none() => u64::MAX,
            None => 1,
            Some(0) => (self.quota * 2).min(self.pace.largest_quota),
            Some(intervals) => (self.quota / intervals).max(1),
        };
        self.quota_end = self.progress.stats.expanded + self.quota.min(self.expansions_left());
        Ok(())
    }

    /// Reports progress if it is due. Fails if the time is up or the cancel flag is set.
    #[inline(never)]
    pub fn poll(&mut self) -> Result<()> {
        let is_watched = self.limits.deadline.is_set()
            || self.slice_end.is_some()
            || self.observer.is_some()
            || self.budget.is_some_and(Budget::needs_checking);
        if !is_watched {
            return Ok(());
        }
        let (now, stats) = (self.elapsed(), self.stats());
        if let Some(observer) = &mut self.observer {
            observer(&Progress { stats, ..self.progress });
        }
        self.limits.deadline.check(now)?;
        if let Some(budget) = self.budget {
            budget.check_during(self.work_of_this_call())?;
        }
        // The first poll never ends a slice, so that even the shortest makes some progress.
        match self.last_poll.replace(stats.elapsed) {
            Some(_) => Deadline { time: self.slice_end, cancel: None }.check(now),
            None => Ok(()),
        }
    }

    pub fn has_time_limit(&self) -> bool {
        self.limits.deadline.time.is_some() || self.budget.is_some_and(Budget::has_time_limit)
    }

    /// Whether the search's own time limit and that of its budget allow more work.
    pub fn has_time_left(&self) -> bool {
        self.limits.deadline.check(self.elapsed()).is_ok()
            && self.budget.is_none_or(|it| it.check().is_ok())
    }

    /// Puts the meter under the memory limits. Fails if it holds too much already.
    pub fn apply_memory_limit(&self) -> Result<()> {
        self.meter.begin(self.limits.memory, self.budget.map(|budget| &budget.meter))
    }

    /// The time spent in this call and the earlier ones. `None` where there is no clock.
    pub fn elapsed(&self) -> Option<Duration> {
        Some(self.earlier.elapsed + self.clock.elapsed()?)
    }

    pub fn stats(&self) -> Stats {
        let peak_bytes = self.meter.peak().max(self.earlier.peak_bytes);
        Stats { peak_bytes, elapsed: self.elapsed().unwrap_or_default(), ..self.progress.stats }
    }

    /// Adds this call's work to the budget, if there is one.
    pub fn settle_with_budget(&self) {
        if let Some(budget) = self.budget {
            budget.count(self.work_of_this_call());
            self.meter.end();
        }
    }

    fn work_of_this_call(&self) -> Stats {
        let (all, earlier) = (self.progress.stats, self.earlier);
        Stats {
            expanded: all.expanded - earlier.expanded,
            generated: all.generated - earlier.generated,
            stored: all.stored.saturating_sub(earlier.stored),
            ..all
        }
    }
}
