//! The limits that a caller sets.

use std::time::Duration;

use super::budget::Budget;
use super::deadline::{Deadline, Observer};
use crate::report::stats::Progress;
use crate::report::stop_reason::StopReason;
use crate::store::meter::Meter;

/// The settings of one call that only the driver reads.
pub(crate) struct Limits<'a, C> {
    pub deadline: Deadline<'a>,
    pub memory: usize,
    pub expansions: u64,
    pub observer: Option<Observer<Callback<'a, C>>>,
    pub budget: Option<&'a Budget<'a>>,
    pub pace: Pace,
}

type Callback<'a, C> = dyn FnMut(&Progress<C>) + 'a;

/// How often to poll: about once a `slice`, and at least once in `longest_stride` expansions.
#[derive(Clone, Copy)]
pub(crate) struct Pace {
    pub slice: Duration,
    pub longest_stride: u64,
}

impl<C> Default for Limits<'_, C> {
    fn default() -> Self {
        Self {
            deadline: Deadline::default(),
            memory: usize::MAX,
            expansions: u64::MAX,
            observer: None,
            budget: None,
            pace: Pace { slice: Duration::from_micros(200), longest_stride: 1024 },
        }
    }
}

impl<C> Limits<'_, C> {
    /// Puts `meter` under the memory limits. Fails if it holds too much already.
    pub fn apply_to(&self, meter: &Meter) -> Result<(), StopReason> {
        meter.begin(self.memory, self.budget.map(|budget| &budget.meter))
    }

    pub(super) fn need_polling(&self) -> bool {
        self.deadline.is_set()
            || self.observer.is_some()
            || self.budget.is_some_and(Budget::needs_checking)
    }
}
