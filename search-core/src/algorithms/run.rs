//! What every algorithm works with, and how its findings become a report.

use crate::contract::path::retrace;
use crate::contract::problem::SearchProblem;
use crate::contract::report::{Outcome, Report, ReportOf, Stop};
use crate::contract::stop_reason::StopReason;
use crate::control::monitor::Monitor;
use crate::storage::space::Space;

/// The states from a start to a goal, `None` for a proof that there are none, or why neither.
pub(crate) type Finding<S> = Result<Option<Vec<S>>, StopReason>;

pub(crate) struct Run<'a, P: SearchProblem> {
    pub space: Space<'a, P>,
    pub monitor: Monitor<'a, P::Cost>,
    /// Given by the caller, in place of the problem's own.
    pub starts: Option<Vec<P::State>>,
    /// The states of [`Stop::closest`].
    pub closest: Option<Vec<P::State>>,
}

impl<P: SearchProblem> Run<'_, P> {
    pub fn take_starts(&mut self) -> impl Iterator<Item = P::State> + use<P> {
        let own = self.starts.is_none().then(|| self.space.problem.start());
        self.starts.take().into_iter().flatten().chain(own)
    }

    pub fn report(&mut self, finding: Finding<P::State>) -> ReportOf<P> {
        let problem = self.space.problem;
        let mut lower_bound = self.monitor.lower_bound();
        let stopped = |reason, closest| Outcome::Stopped(Stop { reason, lower_bound, closest });
        let outcome = match finding.and_then(|found| found.map(|s| retrace(problem, s)).transpose())
        {
            Ok(Some((path, total))) if self.monitor.is_too_dear(total) => {
                stopped(StopReason::CostLimit, Some(path))
            }
            Ok(Some((path, total))) => {
                if total.meets(lower_bound) {
                    lower_bound = path.cost();
                }
                Outcome::Solved(path)
            }
            Ok(None) => Outcome::Unsolvable,
            Err(reason) => {
                let states = self.closest.take().filter(|_| !problem.has_failed());
                let closest = states.and_then(|states| retrace(problem, states).ok());
                stopped(reason, closest.map(|(path, _)| path))
            }
        };
        Report { outcome, lower_bound, stats: self.monitor.stats() }
    }
}
