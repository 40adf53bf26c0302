//! Takes an algorithm through its steps, for a whole search or for one slice of it.

use std::time::Duration;

use super::builder::Search;
use super::watchers::ThreadBound;
use crate::context::{Context, Evaluator, Settings, WorkspaceOf};
use crate::engine::{Algorithm, Ending, Finding, Step};
use crate::limits::{Deadline, Limits, Meter, Monitor};
use crate::prelude::*;

/// Steps that expand nothing would never look at the clock, so the driver does after so many.
const STEPS_A_POLL: u32 = 4096;

/// How much a call may do, within the search's own limits.
#[derive(Clone, Copy)]
pub(super) struct Slice {
    pub expansions: u64,
    pub time: Option<Duration>,
}

/// All of a search but its problem.
pub(super) struct Driver<'a, P: SearchProblem, A: Algorithm<P>> {
    algorithm: A,
    tables: Option<A::Tables>,
    /// Whether a step has failed that the algorithm cannot retry. The tables then serve only for a report.
    must_restart: bool,
    /// How the search ended, if it cannot go on.
    end: Option<Finding<P::State>>,
    /// Whether the last call ended only because its slice did.
    pub is_paused: bool,
    pub limits: Limits<'a>,
    settings: Settings<P>,
    watchers: ThreadBound<'a, P::Cost>,
    workspace: Option<&'a mut WorkspaceOf<P>>,
    meter: Meter,
    progress: Progress<P::Cost>,
    evaluator: Evaluator<P::Cost>,
}

impl<'a, P: SearchProblem, A: Algorithm<P>> Driver<'a, P, A> {
    pub fn new(search: Search<'a, P>, algorithm: A) -> (P, Self) {
        let Search { problem, settings, limits, watchers, mut workspace } = search;
        let new_meter = || Meter::new(limits.memory);
        let meter = workspace
            .as_mut()
            .map_or_else(new_meter, |it| it.meter.get_or_insert_with(new_meter).clone());
        let driver = Self {
            algorithm,
            tables: None,
            must_restart: false,
            end: None,
            is_paused: true,
            limits,
            evaluator: Evaluator::new(settings.max_cost),
            settings,
            watchers: ThreadBound::new(watchers),
            workspace,
            meter,
            progress: Progress::none(),
        };
        (problem, driver)
    }

    /// With no `slice`, this is the search's only call.
    #[inline(never)]
    pub fn drive(&mut self, problem: &P, slice: Option<Slice>) -> A::Output {
        let Self { algorithm, tables, must_restart, settings, meter, .. } = self;
        let (before, mut monitor) =
            (self.progress.stats, Monitor::new(self.progress, self.limits, meter));
        let attached = self.watchers.attach(&mut monitor);
        let slice_end = Slice {
            expansions: slice.map_or(u64::MAX, |it| it.expansions.saturating_add(before.expanded)),
            time: slice.and_then(|it| it.time?.checked_add(before.elapsed)),
        };
        if A::CAN_RETRY_STEP {
            monitor.limits.expansions = self.limits.expansions.min(slice_end.expansions);
            monitor.slice_end = slice_end.time;
        }
        let (evaluator, workspace) = (self.evaluator, self.workspace.as_deref_mut());
        let context = &mut Context {
            problem,
            settings,
            meter,
            monitor,
            evaluator,
            workspace,
            max_path_len: u64::MAX,
        };

        let finding = self.end.take().unwrap_or_else(|| {
            attached?;
            if let Some(setting) = settings.refusable().find(|&it| !A::supports(it)) {
                return Err(StopReason::Unsupported(setting));
            } else if problem.has_invalid_cost() {
                return Err(StopReason::InvalidCost);
            }
            tables.take_if(|_| std::mem::take(must_restart));
            let tables = match tables {
                Some(tables) => context.monitor.apply_memory_limit().map(|()| tables)?,
                None => tables.insert(start(algorithm, context)?),
            };
            take_steps(algorithm, tables, context, slice_end, must_restart)
        });

        let reason = finding.as_ref().err().copied().filter(|_| slice.is_some());
        let may_go_on = reason.is_some_and(|it| it.is_pause() || attached.is_err());
        self.is_paused = match reason {
            Some(StopReason::ExpansionLimit) => context.expanded() < self.limits.expansions,
            Some(StopReason::TimeLimit) => {
                slice_end.time.is_some() && context.monitor.has_time_left()
            }
            _ => false,
        };
        self.end = (slice.is_some() && !may_go_on).then(|| finding.clone());
        let paused_after = may_go_on.then(|| context.expanded() - before.expanded);
        let output =
            algorithm.output(Ending { tables: tables.as_mut(), context, finding, paused_after });
        (self.progress, self.evaluator) = (context.monitor.finish(), context.evaluator);
        output
    }

    /// Gives the tables back to the workspace, if there is one.
    pub fn recycle(&mut self, problem: Option<&P>) {
        let Some(workspace) = self.workspace.take() else { return };
        // After a panic the tables may be half changed. And a distance table has taken the problem.
        match (self.tables.take(), problem.filter(|_| !std::thread::panicking())) {
            (Some(tables), Some(problem)) => {
                let context = Context::new(problem, &self.settings, &self.meter);
                A::recycle(tables, &mut Context { workspace: Some(workspace), ..context });
            }
            _ => workspace.start_afresh(),
        }
    }
}

fn start<P: SearchProblem, A: Algorithm<P>>(
    algorithm: &mut A,
    context: &mut Context<P>,
) -> Result<A::Tables> {
    loop {
        (*context.stored(), context.evaluator) = (0, Evaluator::new(context.settings.max_cost));
        let had_spares = context.workspace.as_ref().is_some_and(|it| !it.is_empty());
        let started = context.monitor.apply_memory_limit().and_then(|()| algorithm.start(context));
        // What a workspace holds must not fail a limit. So spare tables that this search has not taken are
        // freed, and if those that it took were too large, it starts again without them.
        if context.meter.has_limit() {
            context.workspace.iter_mut().for_each(|workspace| (workspace.free)(workspace));
        }
        if !(had_spares && matches!(started, Err(StopReason::MemoryLimit))) {
            return started;
        }
    }
}

/// The inner loop of every search. It is a function of its own to keep its variables in registers.
#[inline(never)]
fn take_steps<P: SearchProblem, A: Algorithm<P>>(
    algorithm: &mut A,
    tables: &mut A::Tables,
    context: &mut Context<P>,
    slice_end: Slice,
    must_restart: &mut bool,
) -> Finding<P::State> {
    loop {
        for _ in 0..STEPS_A_POLL {
            // An algorithm that cannot retry a step is paused between two.
            if !A::CAN_RETRY_STEP && context.expanded() >= slice_end.expansions {
                return Err(StopReason::ExpansionLimit);
            }
            match algorithm
                .step(tables, context)
                .inspect_err(|_| *must_restart = !A::CAN_RETRY_STEP)?
            {
                Step::Continue if A::CAN_RETRY_STEP || slice_end.time.is_none() => {}
                Step::Continue => Deadline { time: slice_end.time, cancel: None }
                    .check(context.monitor.elapsed())?,
                Step::Found(path) => return Ok(Some(path)),
                Step::Exhausted => return Ok(None),
            }
        }
        context.poll()?;
    }
}

/// Work that cannot be paused, as an algorithm. All of it is done in making the output.
pub(super) struct InOneGo<F>(pub Option<F>);

impl<P: SearchProblem, T, F: FnOnce(Ending<P, ()>) -> T> Algorithm<P> for InOneGo<F> {
    type Tables = ();
    type Output = T;

    fn start(&mut self, _: &mut Context<P>) -> Result<()> {
        Ok(())
    }

    fn step(&mut self, (): &mut (), _: &mut Context<P>) -> Result<Step<P>> {
        Ok(Step::Exhausted)
    }

    fn output(&mut self, ending: Ending<P, ()>) -> T {
        self.0.take().expect("it is run once")(ending)
    }
}
