//! Looks for the moves of negative cost that a negative estimate may foresee.
//!
//! Someone who writes rewards as negative costs gives negative estimates too. A search takes those as
//! zero, so it may meet a goal before any negative move, and would call its path the cheapest. But a
//! cheaper path has an f below that cost at each of its states. So following all such states, past goals
//! too, finds its negative move.

use crate::context::{Context, Evaluator, signed_f};
use crate::prelude::*;
use crate::store::{Child, Nodes, OpenList};

/// Estimates may fall without end in an infinite space. So the look ends after this many states and
/// expansions, and eight more for each state of the search itself.
const MOST_WORK: u64 = 1 << 21;

/// What a search says of the paths to a goal: that none costs less than `below`, and none is `within`
/// the cost limit.
#[derive(Clone, Copy)]
pub(crate) struct Claim<C> {
    pub below: C,
    pub within: Option<C>,
}

impl<C: Cost> Claim<C> {
    fn is_broken_by(self, f: C) -> bool {
        f.is_clearly_below(self.below) || self.within.is_some_and(|max| f <= max)
    }
}

/// Makes `report` an `InvalidCost` if a negative move breaks its claim. Unless that is ruled out, its
/// bound falls to one that holds with such moves too.
pub(super) fn confirm_report<P: SearchProblem>(
    context: &mut Context<P>,
    heuristic: &mut dyn Heuristic<P>,
    report: &mut ReportOf<P>,
) {
    if context.evaluator.least_with_negative_h.is_none() {
        return;
    }
    let (below, within) = (report.lower_bound, context.settings.max_cost);
    let confirmed = match &report.outcome {
        Outcome::Unsolvable => Ok(()),
        Outcome::Solved(_) => confirm(context, heuristic, Claim { below, within: None }),
        Outcome::Stopped(Stop { reason: StopReason::CostLimit, .. }) => {
            confirm(context, heuristic, Claim { below, within })
        }
        Outcome::Stopped(stop) => Err(stop.reason),
    };
    report.stats = context.stats();
    if let Err(reason @ (StopReason::InvalidCost | StopReason::ProblemFailed)) = confirmed {
        report.outcome = Outcome::Stopped(Stop::new(reason, below));
    }
    if confirmed.is_err() {
        lower_bound_for_negative_estimates(context, report);
    }
}

/// Lowers the bound of `report` to one that holds even if there are moves of negative cost.
pub(super) fn lower_bound_for_negative_estimates<P: SearchProblem>(
    context: &Context<P>,
    report: &mut ReportOf<P>,
) {
    let least_f = context.evaluator.least_with_negative_h;
    if let Some(least_f) = least_f.filter(|f| f.is_clearly_below(report.lower_bound)) {
        report.lower_bound = least_f;
        if let Outcome::Stopped(stop) = &mut report.outcome {
            stop.lower_bound = least_f;
        }
    }
}

/// Shows that no negative move breaks `claim`. It fails with `InvalidCost` at the first such move.
pub(crate) fn confirm<P: SearchProblem>(
    context: &mut Context<P>,
    heuristic: &mut dyn Heuristic<P>,
    claim: Claim<P::Cost>,
) -> Result<()> {
    // With unsigned costs, the search below is not even compiled.
    if const { may_be_negative::<P::Cost>() } {
        if context.evaluator.least_with_negative_h.is_none_or(|f| !claim.is_broken_by(f)) {
            return Ok(());
        }
        // The statistics keep the search's own count of states. And a path may pass the cost limit
        // before it comes to its reward.
        let (stored, evaluator) = (*context.stored(), context.evaluator);
        context.evaluator = Evaluator::new(None);
        let looked = follow_breaking_paths(context, heuristic, claim, MOST_WORK + 8 * stored);
        (*context.stored(), context.evaluator) = (stored, evaluator);
        looked?;
    }
    Ok(())
}

/// A* with the estimates as they are, among the paths whose f breaks the claim. Listing a negative move
/// is what makes it fail.
#[cold]
fn follow_breaking_paths<P: SearchProblem>(
    context: &mut Context<P>,
    heuristic: &mut dyn Heuristic<P>,
    claim: Claim<P::Cost>,
    most_work: u64,
) -> Result<()> {
    let (mut nodes, mut open) = (Nodes::new(context)?, OpenList::new(context));
    // Dominance is not sound with negative moves.
    nodes.fronts = None;
    let mut push = |open: &mut OpenList<_>, child: &mut Child<P>| {
        let f = heuristic.estimate(child.state).remaining.map(|h| signed_f(child.costs.g, h));
        match f.filter(|&f| claim.is_broken_by(f)) {
            Some(f) => return open.push(child.id, f, 0),
            None => child.prune(),
        }
        Ok(())
    };
    open.add_roots(context, (&mut nodes, context.starts()), &mut blind, &mut push)?;
    let end = context.expanded() + most_work;
    while open.peek(&nodes).is_some() {
        if context.expanded() + u64::from(nodes.count()) > end {
            return Err(StopReason::OutOfResources);
        }
        open.expand_best(context, &mut nodes, &mut blind, &mut push)?;
    }
    Ok(())
}
