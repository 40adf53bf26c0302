//! What must be polled: the time limit, the cancel flag and the progress callback.

use std::cell::Cell;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use crate::report::stop_reason::StopReason;

/// A time limit and a cancel flag.
#[derive(Clone, Copy, Default)]
pub(crate) struct Deadline<'a> {
    pub time: Option<Duration>,
    pub cancel: Option<&'a AtomicBool>,
}

impl Deadline<'_> {
    pub fn is_set(&self) -> bool {
        self.time.is_some() || self.cancel.is_some()
    }

    /// `elapsed` is `None` where there is no clock.
    pub fn check(&self, elapsed: Option<Duration>) -> Result<(), StopReason> {
        if self.cancel.is_some_and(|flag| flag.load(Relaxed)) {
            return Err(StopReason::Cancelled);
        }
        match (self.time, elapsed) {
            (Some(_), None) => Err(StopReason::NoClock),
            (Some(limit), Some(elapsed)) if elapsed >= limit => Err(StopReason::TimeLimit),
            _ => Ok(()),
        }
    }
}

/// A progress callback, and when it is next due.
pub(crate) struct Observer<F: ?Sized> {
    interval: Duration,
    last_call: Cell<Duration>,
    pub callback: Box<F>,
}

impl<F: ?Sized> Observer<F> {
    pub fn new(interval: Duration, callback: Box<F>) -> Self {
        Self { interval, last_call: Cell::default(), callback }
    }

    /// True once in each interval.
    pub fn is_due(&self, elapsed: Duration) -> bool {
        let is_due = elapsed.saturating_sub(self.last_call.get()) >= self.interval;
        if is_due {
            self.last_call.set(elapsed);
        }
        is_due
    }
}
