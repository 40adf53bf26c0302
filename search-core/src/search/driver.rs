//! Takes a search through its steps, to its end or for one slice.
//!
//! It sees the algorithm only as a [`Job`], so it is compiled once for all the searches of a problem.

use super::job::{Job, Slice};
use super::watchers::ThreadBound;
use crate::context::{Context, Evaluator, Settings, WorkspaceOf};
use crate::engine::Finding;
use crate::limits::{Clock, Limits, Meter, Monitor, Timing};
use crate::prelude::*;

/// All of a search but its problem and its algorithm.
pub(super) struct Driver<'a, P: SearchProblem> {
    pub settings: Settings<P>,
    pub limits: Limits<'a>,
    pub watchers: ThreadBound<'a, P::Cost>,
    pub workspace: Option<&'a mut WorkspaceOf<P>>,
    /// Whether the last call ended only because its slice did.
    pub is_paused: bool,
    /// How the search ended, if it cannot go on.
    pub end: Option<Finding<P::State>>,
    /// What the earlier slices have left. `None` before the first.
    earlier: Option<Earlier<P::Cost>>,
}

type Earlier<C> = (Meter, Progress<C>, Evaluator<C>);

impl<P: SearchProblem> Driver<'_, P> {
    pub fn new() -> Self {
        let (settings, limits, watchers) = (Settings::new(), Limits::NONE, ThreadBound::NONE);
        Self {
            settings,
            limits,
            watchers,
            workspace: None,
            is_paused: true,
            end: None,
            earlier: None,
        }
    }

    /// With no `slice`, this is the search's only call.
    #[inline(never)]
    pub fn drive(&mut self, problem: &P, job: &mut dyn Job<P>, slice: Option<Slice>) {
        let Self { settings, limits, workspace, .. } = self;
        let (meter, progress, evaluator) = self.earlier.get_or_insert_with(|| {
            let spare = workspace.as_mut().and_then(|it| it.meter.take());
            let meter = spare.unwrap_or_else(|| Meter::new(limits.memory));
            (meter, Progress::none(), Evaluator::new(settings.max_cost))
        });
        let (before, mut monitor) =
            (progress.stats, Monitor::new(*progress, *limits, meter, Clock::start()));
        let attached = self.watchers.attach(&mut monitor);
        meter.set_timing(match slice {
            Some(it) if it.time.is_some() || it.expansions < u64::MAX => Timing::Sliced,
            _ if monitor.has_time_limit() => Timing::Limited,
            _ => Timing::Free,
        });
        let slice_end = Slice {
            expansions: slice.map_or(u64::MAX, |it| it.expansions.saturating_add(before.expanded)),
            time: slice.and_then(|it| it.time?.checked_add(before.elapsed)),
        };
        let context = &mut Context {
            problem,
            settings,
            meter,
            monitor,
            evaluator: *evaluator,
            workspace: workspace.as_deref_mut(),
            max_path_len: u64::MAX,
        };
        let finding = match self.end.take() {
            // The output may need memory. If none is left, it says so itself.
            Some(end) => {
                _ = attached.and_then(|()| context.monitor.apply_memory_limit());
                end
            }
            None => attached
                .and_then(|()| prepare(job, context))
                .and_then(|()| job.take_steps(context, slice_end)),
        };
        // The check on negative estimates in the output cannot be paused, so the slice does not bind it.
        (context.monitor.limits, context.monitor.slice_end) = (*limits, None);
        let reason = finding.as_ref().err().copied().filter(|_| slice.is_some());
        let may_go_on = reason.is_some_and(|it| it.is_pause() || attached.is_err());
        self.is_paused = match reason {
            Some(StopReason::ExpansionLimit) => {
                (slice_end.expansions..limits.expansions).contains(&context.expanded())
            }
            Some(StopReason::TimeLimit) => {
                slice_end.time.is_some() && context.monitor.has_time_left()
            }
            _ => false,
        };
        self.end = (slice.is_some() && !may_go_on).then(|| finding.clone());
        let paused_after = may_go_on.then(|| context.expanded() - before.expanded);
        job.make_output(context, finding, paused_after);
        context.monitor.settle_with_budget();
        if slice.is_some() {
            *progress = Progress { stats: context.stats(), ..context.monitor.progress };
            *evaluator = context.evaluator;
        }
    }

    /// Lets a job that keeps its tables answer another query. The statistics begin again, and so do the limits
    /// on time and expansions.
    pub fn begin_query(&mut self) {
        self.end = None;
        self.earlier.iter_mut().for_each(|(_, progress, _)| *progress = Progress::none());
    }

    /// Gives the tables back to the workspace, if there is one.
    #[inline(never)]
    pub fn recycle(&mut self, problem: Option<&P>, job: &mut dyn Job<P>) {
        let Some((workspace, (meter, ..))) = self.workspace.take().zip(self.earlier.take()) else {
            return;
        };
        // After a panic the tables may be half changed. And a distance table has taken the problem.
        let Some(problem) = problem.filter(|_| !std::thread::panicking()) else {
            return (workspace.free)(workspace);
        };
        let mut context =
            Context { workspace: Some(workspace), ..Context::new(problem, &self.settings, &meter) };
        job.recycle(&mut context);
        if context.workspace.is_some() {
            workspace.meter = Some(meter);
        }
    }
}

/// Readies `job` for its next step, and starts it if need be.
fn prepare<P: SearchProblem>(job: &mut dyn Job<P>, context: &mut Context<P>) -> Result<()> {
    if let Some(setting) = context.settings.refusable().find(|&it| !job.supports(it)) {
        return Err(StopReason::Unsupported(setting));
    } else if context.problem.has_invalid_cost() {
        return Err(StopReason::InvalidCost);
    } else if job.can_go_on() {
        return context.monitor.apply_memory_limit();
    }
    loop {
        let stats = Stats { stored: 0, ..context.monitor.progress.stats };
        context.monitor.progress = Progress { stats, ..Progress::none() };
        context.evaluator = Evaluator::new(context.settings.max_cost);
        let had_spares = context.workspace.as_ref().is_some_and(|it| !it.is_empty());
        let started = context.monitor.apply_memory_limit().and_then(|()| job.start(context));
        // A workspace must not make a search fail its memory limit. So under a limit, the spare tables that
        // the search has not taken are freed. If it failed all the same, it starts again with none.
        if let Some(workspace) = context.workspace.as_mut().filter(|_| context.meter.has_limit()) {
            (workspace.free)(workspace);
        }
        if !had_spares || started != Err(StopReason::MemoryLimit) {
            return started;
        }
    }
}
