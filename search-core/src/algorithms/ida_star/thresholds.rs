//! Chooses each iteration's threshold.
//!
//! It is the least f that the last iteration cut off, for as long as that makes the work grow quickly.
//! Where nearly every path has its own f, that would add one node at a time. So it then adds a step, which
//! doubles until the work does. As in IBEX (Helmert et al., 2019), such an iteration has a budget, and
//! gives way to a plain one if it overshoots. The search thus takes at most about nine times the
//! work of plain IDA*, and often its square root.

use crate::prelude::*;

/// Steps begin once all iterations together took this many times the last.
const MOST_OVERHEAD: u64 = 4;
/// An iteration with a step may take this many times the one before.
const MOST_GROWTH: u64 = 8;
/// Less work than this says nothing about growth.
const LITTLE_WORK: u64 = 256;

pub(super) struct Thresholds<C> {
    /// The least f that the last finished iteration cut off, and its expansions.
    bound: C,
    last_work: u64,
    current: C,
    step: f64,
    /// The counts of expansions at which this iteration began, and at which it is given up.
    began_at: u64,
    budget: u64,
}

impl<C: Cost> Thresholds<C> {
    pub fn new() -> Self {
        let [bound, current] = [C::zero(); 2];
        Self { bound, last_work: 0, current, step: 0.0, began_at: 0, budget: u64::MAX }
    }

    pub fn budget_left(&self, expanded: u64) -> u64 {
        self.budget.saturating_sub(expanded)
    }

    pub fn after_giving_up(&mut self, expanded: u64) -> C {
        self.step /= 8.0;
        self.begin(self.bound, expanded)
    }

    pub fn after_finishing(&mut self, expanded: u64, bound: C, max_cost: Option<C>) -> C {
        let (work, before) = (expanded - self.began_at, self.last_work);
        (self.bound, self.last_work) = (bound, work);
        let Some(Primitive { to_f64, from_f64, .. }) = C::PRIMITIVE else {
            return self.begin(bound, expanded);
        };
        let is_slow = match self.step > 0.0 {
            true => work < 2 * before,
            false => expanded > MOST_OVERHEAD * work + LITTLE_WORK,
        };
        if is_slow {
            self.step = (2.0 * self.step).max(to_f64(bound) - to_f64(self.current));
        } else if work > 4 * before {
            self.step /= 2.0;
        }
        let stepped = bound.checked_add(from_f64(self.step)).unwrap_or_else(|| {
            self.step /= 4.0;
            bound
        });
        self.begin(larger(bound, smaller(stepped, max_cost.unwrap_or(stepped))), expanded)
    }

    fn begin(&mut self, threshold: C, expanded: u64) -> C {
        let allowed = MOST_GROWTH * self.last_work + LITTLE_WORK;
        self.budget = if threshold > self.bound { expanded + allowed } else { u64::MAX };
        (self.current, self.began_at) = (threshold, expanded);
        threshold
    }
}
