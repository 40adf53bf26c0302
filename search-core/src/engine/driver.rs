//! Steps an engine, and between steps applies the limits and reports progress.
//!
//! The driver gives the context a quota of expansions. When that is spent the context refuses the
//! next one, the driver polls the clock and the cancel flag, and grants a new quota or stops.
//! To an engine, a poll and a pause of any length are the same thing.

use std::time::Duration;

use super::clock::Clock;
use super::context::{Context, POLL, Work};
use super::limits::Limits;
use super::{Engine, PathSearch, Step};
use crate::problem::traits::SearchProblem;
use crate::report::stats::{Progress, Stats};
use crate::report::stop_reason::StopReason;
use crate::store::domain::Domain;

/// What a search has shown of the least cost.
#[derive(Clone, Copy)]
pub(crate) struct Bounds<C> {
    pub lower: C,
    pub best_cost: Option<C>,
}

pub(crate) struct Driver<'a, 'l, P: SearchProblem> {
    pub context: Context<'a, P>,
    pub limits: &'a mut Limits<'l, P::Cost>,
    /// The engine's latest `stored()`.
    pub stored: u64,
    /// How many of those were stored by earlier calls.
    stored_before: u64,
    pub sent_bytes: u64,
    clock: Clock,
    stride: u64,
    last_poll: Duration,
}

impl<'a, 'l, P: SearchProblem> Driver<'a, 'l, P> {
    #[inline]
    pub fn new(mut context: Context<'a, P>, limits: &'a mut Limits<'l, P::Cost>) -> Self {
        context.limit = limits.expansions;
        context.quota = if limits.need_polling() { 0 } else { limits.expansions };
        Self {
            context,
            limits,
            stored: 0,
            stored_before: 0,
            sent_bytes: 0,
            clock: Clock::start(),
            stride: 1,
            last_poll: Duration::ZERO,
        }
    }

    /// Takes over from an earlier call, which had got so far and stored so many states.
    pub fn resume(&mut self, bounds: Bounds<P::Cost>, stored: usize) {
        self.context.prove(bounds.lower);
        self.context.best_cost = bounds.best_cost;
        (self.stored, self.stored_before) = (stored as u64, stored as u64);
    }

    /// Steps `engine` to its next goal, or else to its end.
    pub fn run<G, E: Engine<P, G>>(
        &mut self,
        engine: &mut E,
        guide: &mut G,
    ) -> Result<Option<E::Goal>, StopReason> {
        if self.context.domain.problem.has_invalid_cost() {
            return Err(StopReason::InvalidCost);
        }
        loop {
            let result = step_on(engine, &mut self.context, guide);
            self.stored = engine.stored() as u64;
            match result {
                Err(POLL) => self.renew_quota()?,
                _ => return result,
            }
        }
    }

    /// Searches another `problem` from its start, as a part of this search: under the same limits,
    /// but for that on cost, and with its work counted.
    pub fn run_helper<Q: SearchProblem, G, E: PathSearch<Q, G>>(
        &mut self,
        problem: &Q,
        engine: &mut E,
        guide: &mut G,
    ) -> Result<Option<E::Goal>, StopReason> {
        let domain = Domain { problem, ranking: None, packing: None };
        let mut context = Context::new(domain, self.context.meter, None, None);
        engine.start(&mut context, guide)?;
        loop {
            (context.work, context.quota) = (self.context.work, self.context.quota);
            let result = step_on(engine, &mut context, guide);
            self.context.work = context.work;
            match result {
                Err(POLL) => self.renew_quota()?,
                _ => return result,
            }
        }
    }

    /// Learns afresh how long an expansion takes, since a helper's may be far quicker.
    pub fn restart_pace(&mut self) {
        (self.stride, self.context.quota) = (1, self.context.work.expanded);
    }

    /// For a cluster, whose rounds must end together and so cannot be cut short as steps are.
    #[cfg(feature = "cluster")]
    pub fn allow_expansion(&mut self) -> Result<(), StopReason> {
        self.context.batch_size(1).map(drop).or_else(|_| self.renew_quota())
    }

    /// Grants more expansions, unless a limit says to stop.
    #[cold]
    fn renew_quota(&mut self) -> Result<(), StopReason> {
        let (expanded, pace) = (self.context.work.expanded, self.limits.pace);
        if self.context.is_spent() {
            return Err(StopReason::ExpansionLimit);
        }
        let now = self.poll()?;
        // An expansion takes nanoseconds in one problem and milliseconds in another.
        let slices = (now - self.last_poll).as_nanos() / pace.slice.as_nanos();
        self.stride = match u64::try_from(slices).unwrap_or(u64::MAX) {
            0 if expanded >= self.context.quota.max(1) => {
                (self.stride * 2).min(pace.longest_stride)
            }
            slices => (self.stride / slices.max(1)).max(1),
        };
        self.last_poll = now;
        self.context.quota = (expanded + self.stride).min(self.limits.expansions);
        Ok(())
    }

    /// Reports progress if it is due, obeys the flag and the clock, and returns the time taken.
    pub fn poll(&mut self) -> Result<Duration, StopReason> {
        let now = self.clock.elapsed();
        let stats = self.stats_at(now);
        if let Some(observer) = self.limits.observer.as_mut().filter(|it| it.is_due(stats.elapsed))
        {
            let Context { lower_bound, best_cost, .. } = self.context;
            (observer.callback)(&Progress { stats, lower_bound, best_cost });
        }
        self.limits.deadline.check(now)?;
        if let Some(budget) = self.limits.budget {
            budget.check_during(self.of_this_call(stats))?;
        }
        Ok(stats.elapsed)
    }

    /// Settles with the budget, if there is one, and returns the work done.
    pub fn finish(self) -> Stats {
        let stats = self.stats_at(self.clock.elapsed());
        if let Some(budget) = self.limits.budget {
            budget.count(self.of_this_call(stats));
            self.context.meter.end();
        }
        stats
    }

    fn stats_at(&self, elapsed: Option<Duration>) -> Stats {
        let Work { expanded, generated } = self.context.work;
        Stats {
            expanded,
            generated,
            stored: self.stored,
            peak_bytes: self.context.meter.peak(),
            sent_bytes: self.sent_bytes,
            elapsed: elapsed.unwrap_or_default(),
        }
    }

    fn of_this_call(&self, stats: Stats) -> Stats {
        Stats { stored: stats.stored - self.stored_before, ..stats }
    }
}

/// The inner loop of every search. It is a function of its own to keep its variables in registers.
#[inline(never)]
fn step_on<P: SearchProblem, G, E: Engine<P, G>>(
    engine: &mut E,
    context: &mut Context<'_, P>,
    guide: &mut G,
) -> Result<Option<E::Goal>, StopReason> {
    loop {
        match engine.step(context, guide)? {
            Step::Continue => {}
            Step::Goal(goal) => return Ok(Some(goal)),
            Step::Exhausted => return Ok(None),
        }
    }
}
