//! Turns the builder's settings into a driver, and what an engine finds into a report.

use super::builder::Search;
use super::workspace::{Algorithm, Pause, Query, Slot, Workspace};
use crate::engine::context::Context;
use crate::engine::driver::Driver;
use crate::engine::{Finding, PathSearch};
use crate::problem::traits::SearchProblem;
use crate::report::outcome::{Outcome, Report, ReportOf, Stop};
use crate::report::path::retrace;
use crate::report::stats::Stats;
use crate::report::stop_reason::StopReason;
use crate::store::domain::Domain;
use crate::store::hash::hash_of;
use crate::store::meter::Meter;

pub(super) type WorkspaceOf<P> = Workspace<<P as SearchProblem>::State, <P as SearchProblem>::Cost>;

/// What becomes of an engine after a call.
#[derive(Clone, Copy, PartialEq)]
enum Keep {
    Nothing,
    Tables,
    /// If a limit stops it, all of it.
    Search,
}

impl<'l, P: SearchProblem> Search<'l, P> {
    /// Runs an algorithm that keeps nothing in a workspace.
    pub(super) fn run<T>(
        &mut self,
        algorithm: impl FnOnce(&mut Driver<'_, 'l, P>) -> T,
    ) -> (T, Stats) {
        self.workspace.take().into_iter().for_each(Workspace::clear);
        let meter = self.new_meter();
        let mut driver = self.driver(&meter);
        (algorithm(&mut driver), driver.finish())
    }

    /// Runs a search for one path that keeps nothing in a workspace.
    pub(super) fn solve<E: PathSearch<P, G>, G>(&mut self, guide: G) -> ReportOf<P> {
        self.workspace.take().into_iter().for_each(Workspace::clear);
        let meter = self.new_meter();
        self.find_path(&mut E::new(&meter), &meter, guide, None, Keep::Nothing).0
    }

    /// Runs a search for one path, in its `slot` of the workspace if there is one.
    pub(super) fn solve_in<E: PathSearch<P, G>, G>(
        mut self,
        algorithm: Algorithm,
        slot: fn(&mut WorkspaceOf<P>) -> &mut Slot<E>,
        guide: G,
    ) -> ReportOf<P> {
        let Some(workspace) = self.workspace.take() else { return self.solve::<E, G>(guide) };
        let query = self.resumes.then(|| self.query(algorithm));
        // The pause is taken out, so that a panic in the problem leaves none to go on with.
        let pause = workspace.pause.take().filter(|pause| Some(&pause.query) == query.as_ref());
        let kept = slot(workspace);
        let fits = kept.as_ref().is_some_and(|it| self.limits.apply_to(&it.1).is_ok());
        if !fits && pause.is_none() {
            *kept = None;
        }
        let (engine, meter) = &mut **kept.get_or_insert_with(|| {
            let meter = self.new_meter();
            Box::new((E::new(&meter), meter))
        });
        let resumed = pause.map(|pause| (pause.lower_bound, fits));
        let keep = if self.resumes { Keep::Search } else { Keep::Tables };
        let (report, is_paused) = self.find_path(engine, meter, guide, resumed, keep);
        let lower_bound = report.lower_bound;
        workspace.pause = query.filter(|_| is_paused).map(|query| Pause { query, lower_bound });
        report
    }

    /// Also returns whether the search is paused. `resumed` has the lower bound of the search to go
    /// on with, and whether its tables are within the memory limit.
    #[inline(never)]
    fn find_path<E: PathSearch<P, G>, G>(
        &mut self,
        engine: &mut E,
        meter: &Meter,
        mut guide: G,
        resumed: Option<(P::Cost, bool)>,
        keep: Keep,
    ) -> (ReportOf<P>, bool) {
        let mut driver = self.driver(meter);
        let ready = match resumed {
            Some((lower_bound, fits)) => {
                driver.resume(lower_bound, engine.stored());
                fits.then_some(()).ok_or(StopReason::MemoryLimit)
            }
            None => match engine.start(&mut driver.context, &mut guide) {
                Ok(()) => Ok(()),
                Err(reason) => return (report(driver, Err(reason), None), false),
            },
        };
        let goal = ready.and_then(|()| driver.run(engine, &mut guide));
        let context = &mut driver.context;
        let mut finding = goal.and_then(|it| it.map(|goal| engine.path(context, goal)).transpose());
        // The goals of a bidirectional search may be those of another problem.
        if let (Some(_), Ok(Some(states))) = (resumed, &finding)
            && !states.last().is_some_and(|last| context.is_goal(last))
        {
            finding = Err(StopReason::MissingMove);
        }
        let is_paused = keep == Keep::Search && finding.as_ref().is_err_and(|it| it.is_pause());
        engine.prove_bound(context, is_paused);
        let closest = finding.is_err().then(|| engine.closest(context)).flatten();
        if keep != Keep::Nothing && !is_paused {
            engine.retire(context);
        }
        (report(driver, finding, closest), is_paused)
    }

    fn new_meter(&self) -> Meter {
        let meter = Meter::new(self.limits.memory);
        if self.limits.budget.is_some() {
            // An empty meter is within any limit.
            _ = self.limits.apply_to(&meter);
        }
        meter
    }

    #[inline]
    fn driver<'a>(&'a mut self, meter: &'a Meter) -> Driver<'a, 'l, P> {
        let domain = Domain { problem: &self.problem, ranking: self.ranking };
        let context = Context::new(domain, meter, self.starts.as_deref(), self.max_cost);
        Driver::new(context, &mut self.limits)
    }

    fn query(&self, algorithm: Algorithm) -> Query<P::Cost> {
        let starts = match &self.starts {
            Some(starts) => starts.iter().map(hash_of).fold(0, u64::wrapping_add),
            None => hash_of(&self.problem.start()),
        };
        let ranks = self.ranking.map(|ranking| ranking.count);
        Query { algorithm, ranks, starts, max_cost: self.max_cost }
    }
}

fn report<P: SearchProblem>(
    driver: Driver<'_, '_, P>,
    finding: Finding<P::State>,
    closest: Option<Vec<P::State>>,
) -> ReportOf<P> {
    let report = conclude(&driver.context, finding, closest);
    Report { stats: driver.finish(), ..report }
}

/// Finds the actions along the path, or along the `closest` one. The statistics are left empty.
pub(super) fn conclude<P: SearchProblem>(
    context: &Context<'_, P>,
    finding: Finding<P::State>,
    closest: Option<Vec<P::State>>,
) -> ReportOf<P> {
    let (problem, mut lower_bound) = (context.domain.problem, context.lower_bound());
    let stopped = |reason, closest| Outcome::Stopped(Stop { reason, lower_bound, closest });
    let outcome = match finding.and_then(|it| it.map(|it| retrace(problem, it)).transpose()) {
        Ok(Some((path, cost))) if context.exceeds_max_cost(cost) => {
            stopped(StopReason::CostLimit, Some(path))
        }
        Ok(Some((path, cost))) => {
            if cost.meets(lower_bound) {
                lower_bound = path.cost();
            }
            Outcome::Solved(path)
        }
        Ok(None) => Outcome::Unsolvable,
        Err(reason) => {
            let states = closest.filter(|_| !problem.has_failed());
            stopped(reason, states.and_then(|it| retrace(problem, it).ok()).map(|(path, _)| path))
        }
    };
    Report { outcome, lower_bound, stats: Stats::default() }
}
