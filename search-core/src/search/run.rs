//! Turns the builder's settings into a driver, and what an engine finds into a report.

use super::builder::Search;
use super::workspace::{Algorithm, Pause, Query, Slot, Workspace, WorkspaceOf};
use crate::best_first::rewards;
use crate::engine::context::Context;
use crate::engine::driver::{Bounds, Driver};
use crate::engine::{Finding, PathSearch};
use crate::problem::traits::SearchProblem;
use crate::report::outcome::{Outcome, Report, ReportOf, Stop};
use crate::report::path::retrace;
use crate::report::stats::Stats;
use crate::report::stop_reason::StopReason;
use crate::store::domain::Domain;
use crate::store::meter::Meter;

/// What becomes of an engine after a call.
#[derive(Clone, Copy, PartialEq)]
enum Keep {
    Nothing,
    Tables,
    /// If a limit stops it, all of it.
    Search,
}

/// How a call begins.
#[derive(Clone, Copy)]
enum Begin<C> {
    Afresh,
    /// From a pause. `fits` is whether the paused tables are within this call's memory limit.
    Resumed {
        bounds: Bounds<C>,
        fits: bool,
    },
}

/// Retracing a long path after each short slice would take quadratic time. So after a pause, the
/// closest path is given only if it has at most this many states, or one for each expansion made.
/// A best path to a goal is always given.
const CLOSEST_AFTER_PAUSE: u64 = 4096;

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
        self.find_path(&mut E::new(&meter), &meter, guide, Begin::Afresh, Keep::Nothing).0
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
        let begin = match pause {
            Some(Pause { bounds, .. }) => Begin::Resumed { bounds, fits },
            None => Begin::Afresh,
        };
        let keep = if self.resumes { Keep::Search } else { Keep::Tables };
        let (report, paused_at) = self.find_path(engine, meter, guide, begin, keep);
        workspace.pause = query.zip(paused_at).map(|(query, bounds)| Pause { query, bounds });
        report
    }

    /// If the search is paused, it also returns how far it has got.
    #[inline(never)]
    fn find_path<E: PathSearch<P, G>, G>(
        &mut self,
        engine: &mut E,
        meter: &Meter,
        mut guide: G,
        begin: Begin<P::Cost>,
        keep: Keep,
    ) -> (ReportOf<P>, Option<Bounds<P::Cost>>) {
        let mut driver = self.driver(meter);
        let ready = match begin {
            Begin::Resumed { bounds, fits } => {
                driver.resume(bounds, engine.stored());
                fits.then_some(()).ok_or(StopReason::MemoryLimit)
            }
            Begin::Afresh => match engine.start(&mut driver.context, &mut guide) {
                Ok(()) => Ok(()),
                Err(reason) => {
                    let report = conclude(&driver.context, Err(reason), None);
                    return (Report { stats: driver.finish(), ..report }, None);
                }
            },
        };
        let goal = ready.and_then(|()| driver.run(engine, &mut guide));
        let context = &mut driver.context;
        let mut finding = goal.and_then(|it| it.map(|goal| engine.path(context, goal)).transpose());
        // The goals of a bidirectional search may be those of another problem.
        if let (Begin::Resumed { .. }, Ok(Some(states))) = (begin, &finding)
            && !states.last().is_some_and(|last| context.is_goal(last))
        {
            finding = Err(StopReason::MissingMove);
        }
        let is_paused = keep == Keep::Search && finding.as_ref().is_err_and(|it| it.is_pause());
        engine.prove_bound(context, is_paused);
        if is_paused && context.best_cost.is_none() {
            context.max_path_len = CLOSEST_AFTER_PAUSE.max(context.work().expanded);
        }
        let closest = finding.is_err().then(|| engine.closest(context)).flatten();
        if keep != Keep::Nothing && !is_paused {
            engine.clear_marks(context);
        }
        let bounds = Bounds { lower: context.lower_bound(), best_cost: context.best_cost };
        let mut report = conclude(context, finding, closest);
        rewards::correct(&mut driver, engine.negative_estimates(&mut guide), &mut report);
        (Report { stats: driver.finish(), ..report }, is_paused.then_some(bounds))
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
        let domain = Domain {
            problem: &self.problem,
            ranking: self.ranking,
            packing: self.packing.as_ref(),
        };
        let context = Context::new(domain, meter, self.starts.as_deref(), self.max_cost);
        Driver::new(context, &mut self.limits)
    }

    fn query(&self, algorithm: Algorithm) -> Query<P::State, P::Cost> {
        let starts = self.starts.clone().unwrap_or_else(|| vec![self.problem.start()]);
        let ranks = self.ranking.map(|ranking| ranking.count);
        Query {
            algorithm,
            storage: (ranks, self.packing.is_some()),
            starts,
            max_cost: self.max_cost,
        }
    }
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
