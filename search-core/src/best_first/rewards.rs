//! Looks for the moves of negative cost that a negative estimate may foresee.
//!
//! Someone who writes rewards as negative costs gives negative estimates too. A search may then meet
//! a goal before any such move, and would call its path the cheapest. But a cheaper path has an f below
//! that cost at each of its states, so following all such states, past goals too, finds its negative move.

use std::convert::Infallible;

use super::astar::BestFirst;
use super::order::Order;
use crate::engine::context::Context;
use crate::engine::driver::Driver;
use crate::engine::evaluator::{Evaluation, Evaluator, NegativeEstimates, blind, unclamped_f};
use crate::engine::{Engine, Step};
use crate::problem::cost::{Cost, may_be_negative};
use crate::problem::direction::Forward;
use crate::problem::traits::SearchProblem;
use crate::report::outcome::{Outcome, ReportOf, Stop};
use crate::report::stop_reason::StopReason;

/// Estimates may fall without end in an infinite space. So the look ends after this many states and
/// expansions, and eight more for each state of the search itself.
const MOST_WORK: u64 = 1 << 21;

type EstimatesOf<'h, P> =
    NegativeEstimates<'h, <P as SearchProblem>::State, <P as SearchProblem>::Cost>;

/// What a search says of the paths to a goal: that none is `below` one cost, nor `within` another.
#[derive(Clone, Copy)]
pub(super) struct Claim<C> {
    pub below: C,
    pub within: Option<C>,
}

impl<C: Cost> Claim<C> {
    /// That no path is within the cost limit.
    pub fn past(max_cost: Option<C>) -> Self {
        Self { below: C::zero(), within: max_cost }
    }

    fn is_broken_by(self, f: C) -> bool {
        f.is_clearly_below(self.below) || self.within.is_some_and(|max| f <= max)
    }
}

/// Makes `report` an `InvalidCost` if a negative move breaks its claim. Unless that is ruled out, its
/// bound falls to one that holds with such moves too.
#[inline]
pub(crate) fn correct<P: SearchProblem>(
    driver: &mut Driver<'_, '_, P>,
    estimates: Option<EstimatesOf<'_, P>>,
    report: &mut ReportOf<P>,
) {
    let Some(least_f) = estimates.as_ref().map(|it| it.least_f) else { return };
    let claim = Claim { below: report.lower_bound, within: None };
    let confirmed = match &report.outcome {
        Outcome::Unsolvable => Ok(()),
        Outcome::Solved(_) => confirm(driver, estimates, claim),
        Outcome::Stopped(Stop { reason: StopReason::CostLimit, .. }) => {
            confirm(driver, estimates, Claim { within: driver.context.max_cost, ..claim })
        }
        Outcome::Stopped(stop) => Err(stop.reason),
    };
    let Err(reason) = confirmed else { return };
    let lower_bound = if claim.is_broken_by(least_f) { least_f } else { report.lower_bound };
    report.lower_bound = lower_bound;
    if let StopReason::InvalidCost | StopReason::ProblemFailed = reason {
        report.outcome = Outcome::Stopped(Stop { reason, lower_bound, closest: None });
    } else if let Outcome::Stopped(stop) = &mut report.outcome {
        stop.lower_bound = lower_bound;
    }
}

/// Shows that no negative move breaks `claim`. It fails with `InvalidCost` at the first such move.
pub(super) fn confirm<P: SearchProblem>(
    driver: &mut Driver<'_, '_, P>,
    estimates: Option<EstimatesOf<'_, P>>,
    claim: Claim<P::Cost>,
) -> Result<(), StopReason> {
    // With unsigned costs, the search below is not even compiled.
    if const { may_be_negative::<P::Cost>() } {
        let Some(estimates) = estimates.filter(|it| claim.is_broken_by(it.least_f)) else {
            return Ok(());
        };
        let (context, mut order) = (&driver.context, Below { estimates, claim });
        let mut search = BestFirst::empty(context.meter);
        search.start_from(context, context.starts(), &mut blind, &mut order)?;
        // A path may pass the cost limit before its reward.
        search.evaluator = Evaluator::new(None);
        driver.run(&mut Look { search, expanded: 0, stored_before: driver.stored }, &mut order)?;
    }
    Ok(())
}

struct Look<S, C> {
    search: BestFirst<S, C>,
    expanded: u64,
    stored_before: u64,
}

/// The least f first, with estimates as they are, and only the states where that breaks the claim.
struct Below<'h, S, C> {
    estimates: NegativeEstimates<'h, S, C>,
    claim: Claim<C>,
}

impl<S, C: Cost> Order<S, C> for Below<'_, S, C> {
    fn priority(
        &mut self,
        _: u32,
        state: &S,
        it: Evaluation<C>,
    ) -> Result<Option<(C, u32)>, StopReason> {
        let f = (self.estimates.heuristic)(state).remaining.map(|h| unclamped_f(it.g, h));
        Ok(f.filter(|&f| self.claim.is_broken_by(f)).map(|f| (f, 0)))
    }
}

impl<'h, P: SearchProblem> Engine<P, Below<'h, P::State, P::Cost>> for Look<P::State, P::Cost> {
    type Goal = Infallible;

    fn step(
        &mut self,
        context: &mut Context<'_, P>,
        order: &mut Below<'h, P::State, P::Cost>,
    ) -> Result<Step<Infallible>, StopReason> {
        if self.search.best_open::<Below<_, _>>().is_none() {
            return Ok(Step::Exhausted);
        }
        if self.expanded + u64::from(self.search.nodes.len()) > MOST_WORK + 8 * self.stored_before {
            return Err(StopReason::OutOfResources);
        }
        self.search.expand_batch::<P, Forward, _>(context, &mut blind, order)?;
        self.expanded += 1;
        Ok(Step::Continue)
    }

    /// The statistics keep the count of the search itself.
    fn stored(&self) -> usize {
        self.stored_before as usize
    }
}
