//! Turns what an algorithm has found into a report.

use super::negative_estimates::{confirm_report, lower_bound_for_negative_estimates};
use crate::context::Context;
use crate::prelude::*;
use crate::store::Nodes;

/// The states from a start to a goal, `None` if the search ran out of states, or why it stopped.
pub(crate) type Finding<S> = Result<Option<Vec<S>>>;

/// Retracing a long path after each short slice would take quadratic time. So after a pause, the closest
/// path may have only this many states, or one for each expansion of the slice.
const CLOSEST_AFTER_PAUSE: u64 = 4096;

/// How a search has ended or paused, with its tables `T`. It is handed to
/// [`Algorithm::output`](crate::engine::Algorithm::output).
#[expect(missing_debug_implementations, reason = "the tables need not have one")]
pub struct Ending<'e, 'a, P: SearchProblem, T> {
    /// `None` if the search was stopped before it had any.
    pub tables: Option<&'e mut T>,
    /// It has the statistics and the lower bound.
    pub context: &'e mut Context<'a, P>,
    pub(crate) finding: Finding<P::State>,
    /// `None` unless the search may go on. Then it is how many expansions this slice made.
    pub(crate) paused_after: Option<u64>,
}

impl<'e, 'a, P: SearchProblem, T> Ending<'e, 'a, P, T> {
    /// Why the search stopped, unless it came to an end by its own steps. Running out of states after
    /// dropping some, as for the cost limit, is a stop.
    #[must_use]
    pub fn stopped(&self) -> Option<StopReason> {
        match &self.finding {
            Ok(found) => self.context.evaluator.dropped.filter(|_| found.is_none()),
            Err(reason) => Some(*reason),
        }
    }

    /// The report of a search for one path that has no heuristic.
    pub fn report(self) -> ReportOf<P> {
        let mut report = conclude(self.context, self.finding, &|_| None);
        lower_bound_for_negative_estimates(self.context, &mut report);
        report
    }

    /// The report of a search for one path with a `heuristic`, which it uses to look into any
    /// [negative estimate](crate::Estimate::new). The function `nodes` picks out of the tables the
    /// nodes that [`Stop::closest`] and [`Report::nearest`] are taken from.
    pub fn report_with(
        self,
        heuristic: &mut impl Heuristic<P>,
        nodes: impl Fn(&T) -> &Nodes<P>,
    ) -> ReportOf<P> {
        self.report_closest(heuristic, |tables, context| nodes(tables).closest_path(context))
    }

    /// [`report_with`](Self::report_with) for a search that keeps its `closest` path in its own way.
    pub fn report_closest(
        self,
        heuristic: &mut impl Heuristic<P>,
        closest: impl Fn(&T, &Context<P>) -> Option<Vec<P::State>>,
    ) -> ReportOf<P> {
        let Self { tables, context, finding, paused_after } = self;
        // A best path to a goal is given at any length.
        if let (Some(expanded), None) = (paused_after, context.monitor.progress.best_cost) {
            context.max_path_len = expanded.max(CLOSEST_AFTER_PAUSE);
        }
        let mut report =
            conclude(context, finding, &|context| closest(tables.as_deref()?, context));
        confirm_report(context, heuristic, &mut report);
        report
    }

    /// The output of a search that has put its whole result aside, for `take` to get once.
    pub(crate) fn hand_over<R>(self, take: impl FnOnce(&mut T) -> Option<R>) -> Result<R> {
        self.finding.and_then(|_| self.tables.and_then(take).ok_or(StopReason::Finished))
    }

    /// The same ending with a `part` of the tables.
    #[cfg(feature = "parallel")]
    pub(crate) fn map<U>(self, part: impl FnOnce(&mut T) -> &mut U) -> Ending<'e, 'a, P, U> {
        let Self { tables, context, finding, paused_after } = self;
        Ending { tables: tables.map(part), context, finding, paused_after }
    }
}

/// Tests what can be tested of an algorithm's claim: that it has `found` a solution, or that there is none.
fn check_claim<P: SearchProblem>(
    context: &Context<P>,
    found: Option<Vec<P::State>>,
) -> Finding<P::State> {
    let Context { problem, evaluator, .. } = context;
    let is_solution = |path: &Vec<_>| {
        path.last().is_some_and(|end| problem.is_goal(end))
            && context.starts().any(|it| it == path[0])
    };
    if problem.has_failed() {
        Err(StopReason::ProblemFailed)
    } else if context.settings.are_starts_unread() {
        Err(StopReason::Unsupported(Setting::Starts))
    } else if evaluator.interrupted.is_some() || !found.as_ref().is_none_or(is_solution) {
        Err(StopReason::FaultyAlgorithm)
    } else {
        evaluator.dropped.filter(|_| found.is_none()).map_or(Ok(found), Err)
    }
}

type Closest<'c, P> = &'c dyn Fn(&Context<P>) -> Option<Vec<<P as SearchProblem>::State>>;

/// Finds the actions along the path, or else along the `closest` one.
#[inline(never)]
fn conclude<P: SearchProblem>(
    context: &Context<P>,
    finding: Finding<P::State>,
    closest: Closest<P>,
) -> ReportOf<P> {
    // If the starts were not read, whatever the algorithm has proved was for another start.
    let is_proof = !context.settings.are_starts_unread();
    let mut lower_bound = if is_proof { context.lower_bound() } else { P::Cost::zero() };
    let closest = || {
        let states = closest(context).filter(|_| !context.problem.has_failed())?;
        context.retrace(states).ok()
    };
    let found = finding.and_then(|found| check_claim(context, found));
    let mut nearest = None;
    let outcome = match found.and_then(|found| found.map(|it| context.retrace(it)).transpose()) {
        Ok(Some(found)) if context.evaluator.exceeds_max_cost(found.1) => {
            stopped(context, Stop::new(StopReason::CostLimit, lower_bound), Some(found))
        }
        Ok(Some((path, cost))) => {
            lower_bound = if cost.meets(lower_bound) { path.cost() } else { lower_bound };
            Outcome::Solved(path)
        }
        Ok(None) => {
            nearest = closest().map(|(path, _)| Box::new(path));
            Outcome::Unsolvable
        }
        Err(reason @ StopReason::FaultyAlgorithm) => {
            lower_bound = P::Cost::zero();
            Outcome::Stopped(Stop::new(reason, lower_bound))
        }
        Err(reason) => stopped(context, Stop::new(reason, lower_bound), closest()),
    };
    Report { outcome, lower_bound, upper_bound: None, stats: context.stats(), nearest }
}

/// Gives `stop` its `closest` path, which comes with its exact cost.
fn stopped<P: SearchProblem>(
    context: &Context<P>,
    stop: Stop<P::State, P::Action, P::Cost>,
    closest: Option<(PathOf<P>, Sum<P::Cost>)>,
) -> Outcome<P::State, P::Action, P::Cost> {
    let is_solution = closest.as_ref().is_some_and(|(path, cost)| {
        path.states().last().is_some_and(|end| context.problem.is_goal(end))
            && !context.evaluator.exceeds_max_cost(*cost)
    });
    Outcome::Stopped(Stop { closest: closest.map(|(path, _)| path), is_solution, ..stop })
}
