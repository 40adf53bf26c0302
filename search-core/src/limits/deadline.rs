//! What depends on the clock: the time limit, the cancel flag and when progress is due.

use std::cell::Cell;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use crate::prelude::*;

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
    pub fn check(&self, elapsed: Option<Duration>) -> Result<()> {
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

/// Makes a test of the time that has passed, which is true once in each `interval`.
pub(crate) fn once_every(interval: Duration) -> impl Fn(Duration) -> bool {
    let last = Cell::new(Duration::ZERO);
    move |elapsed| {
        let is_due = elapsed.saturating_sub(last.get()) >= interval;
        if is_due {
            last.set(elapsed);
        }
        is_due
    }
}
