//! Looks for the moves of negative cost that a negative estimate may foresee.
//!
//! Someone who writes rewards as negative costs gives negative estimates too. A search may then meet
//! a goal before any such move, and would call its path the cheapest. But a cheaper path has an f below
//! that cost at each of its states, so following all such states, past goals too, finds its negative move.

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

/// Makes `report` an `InvalidCost` if a negative move leads below its bound. Unless that is ruled out,
/// the bound falls to one that holds with such moves too.
#[inline]
pub(crate) fn correct<P: SearchProblem>(
    driver: &mut Driver<'_, '_, P>,
    estimates: Option<EstimatesOf<'_, P>>,
    report: &mut ReportOf<P>,
) {
    let is_in_doubt = |it: &EstimatesOf<'_, P>| it.least_f.is_clearly_below(report.lower_bound);
    let Some(estimates) = estimates.filter(is_in_doubt) else { return };
    let lower_bound = estimates.least_f;
    match report.outcome {
        Outcome::Unsolvable => return,
        Outcome::Solved(_) | Outcome::Stopped(Stop { reason: StopReason::CostLimit, .. }) => {
            match rule_out(driver, estimates, report.lower_bound) {
                Ok(true) => return,
                Err(reason @ (StopReason::InvalidCost | StopReason::ProblemFailed)) => {
                    report.outcome = Outcome::Stopped(Stop { reason, lower_bound, closest: None });
                }
                Ok(false) | Err(_) => {}
            }
        }
        Outcome::Stopped(_) => {}
    }
    report.lower_bound = lower_bound;
    if let Outcome::Stopped(stop) = &mut report.outcome {
        stop.lower_bound = lower_bound;
    }
}

/// Whether it is sure that no negative move leads to a path below `bound`. It fails with `InvalidCost`
/// at the first such move.
pub(super) fn rule_out<P: SearchProblem>(
    driver: &mut Driver<'_, '_, P>,
    estimates: EstimatesOf<'_, P>,
    bound: P::Cost,
) -> Result<bool, StopReason> {
    // With unsigned costs, the search below is not even compiled.
    if const { may_be_negative::<P::Cost>() } {
        let (context, mut order) = (&driver.context, Below { estimates, bound });
        let mut search = BestFirst::empty(context.meter);
        search.start_from(context, context.starts(), &mut blind, &mut order)?;
        // A path may pass the cost limit before its reward.
        search.evaluator = Evaluator::new(None);
        let mut look = Look { search, expanded: 0, stored_before: driver.stored };
        return Ok(driver.run(&mut look, &mut order)?.is_none());
    }
    Ok(true)
}

struct Look<S, C> {
    search: BestFirst<S, C>,
    expanded: u64,
    stored_before: u64,
}

/// The least f first, with estimates as they are, and only the states where that is below `bound`.
struct Below<'h, S, C> {
    estimates: NegativeEstimates<'h, S, C>,
    bound: C,
}

impl<S, C: Cost> Order<S, C> for Below<'_, S, C> {
    fn priority(
        &mut self,
        _: u32,
        state: &S,
        it: Evaluation<C>,
    ) -> Result<Option<(C, u32)>, StopReason> {
        let f = (self.estimates.heuristic)(state).remaining.map(|h| unclamped_f(it.g, h));
        Ok(f.filter(|f| f.is_clearly_below(self.bound)).map(|f| (f, 0)))
    }
}

impl<'h, P: SearchProblem> Engine<P, Below<'h, P::State, P::Cost>> for Look<P::State, P::Cost> {
    /// It has given up.
    type Goal = ();

    fn step(
        &mut self,
        context: &mut Context<'_, P>,
        order: &mut Below<'h, P::State, P::Cost>,
    ) -> Result<Step<()>, StopReason> {
        if self.search.best_open::<Below<_, _>>().is_none() {
            return Ok(Step::Exhausted);
        }
        if self.expanded + u64::from(self.search.nodes.len()) > MOST_WORK + 8 * self.stored_before {
            return Ok(Step::Goal(()));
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
