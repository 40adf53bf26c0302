//! IDA* on several threads, with the path that one would find.
//!
//! The branches that wait are tasks, in the order of the search. In each round the threads take the
//! first ones, and at its end put back what is left on their stacks, each in its place. So all work
//! stays near the front. A goal counts only once every task before it is finished.

use std::borrow::Borrow;
use std::iter;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError};

use super::iteration::{Iteration, Pause};
use super::{Deepening, EXPANSIONS_A_STEP, IdaStar};
use crate::engine::*;
use crate::parallel::{Fork, Pool, SyncProblem, Threads};
use crate::prelude::*;
use crate::store::{Branch, Stack};

/// A round is a share of the work so far, so that little is done past the goal, and within these
/// bounds for each thread.
const ROUND_SHARE: u64 = 16;
const SHORTEST_ROUND: usize = 2 * EXPANSIONS_A_STEP;
const LONGEST_ROUND: usize = 1 << 18;

algorithm! {
    struct ParallelIdaStar<H> for parallel_ida_star;
    fn new<S, E>(threads: usize, heuristic: H) where H: Fn(&S) -> E
}

pub struct Team<P: SearchProblem> {
    threads: Threads,
    /// The iterations of all threads but the caller's.
    helpers: Vec<Iteration<P>>,
    /// The last is next. They belong to this `pass` from the starts.
    tasks: Tasks<P>,
    pass: u64,
    /// The path of the task that the caller's thread last took alone.
    loaded: Option<Arc<Buffer<P::State>>>,
}

struct Task<S, C> {
    branch: Branch<S, C>,
    /// The path to the branch is the first states of this one.
    path: Arc<Buffer<S>>,
}

impl<S, C> Borrow<S> for Task<S, C> {
    fn borrow(&self) -> &S {
        &self.branch.state
    }
}

type Tasks<P> = Buffer<Task<<P as SearchProblem>::State, <P as SearchProblem>::Cost>>;

struct Round<'a, P: SearchProblem> {
    tasks: Mutex<&'a mut Tasks<P>>,
    /// How many states each thread may expand.
    quota: usize,
    is_over: AtomicBool,
    /// The tasks below this place come after a goal.
    horizon: AtomicUsize,
}

impl<P, H, E: IntoEstimate<P::Cost>> Algorithm<P> for ParallelIdaStar<H>
where
    P: SearchProblem<State: Send + Sync, Cost: Send + Sync> + Sync,
    H: Fn(&P::State) -> E + Sync,
{
    type Tables = (Deepening<P>, Team<P>);
    type Output = ReportOf<P>;
    const CAN_RETRY_STEP: bool = true;

    fn supports(setting: Setting) -> bool {
        setting != Setting::PruneDominated
    }

    fn start(&mut self, context: &mut Context<P>) -> Result<Self::Tables> {
        let threads = Threads::new(self.threads);
        let helpers = (1..threads.count).map(|_| Iteration::new(context, threads.count)).collect();
        let search = Deepening::new(context, threads.count);
        Ok((search, Team { threads, helpers, tasks: context.buffer(), pass: 0, loaded: None }))
    }

    fn step(&mut self, tables: &mut Self::Tables, context: &mut Context<P>) -> Result<Step<P>> {
        let (search, team) = tables;
        search.step(context, &mut &self.heuristic, |own, context, heuristic, count| {
            team.advance(own, context, *heuristic, count)
        })
    }

    fn output(&mut self, ending: Ending<P, Self::Tables>) -> Self::Output {
        IdaStar::new(&self.heuristic).output(ending.map(|(search, _)| search))
    }
}

impl<P: SearchProblem<State: Send + Sync, Cost: Send + Sync> + Sync> Team<P> {
    /// The caller's thread begins the first task alone. So it meets goals in their order, and wakes
    /// nobody for a small task.
    fn advance(
        &mut self,
        own: &mut Iteration<P>,
        context: &mut Context<P>,
        mut heuristic: impl Heuristic<P> + Copy + Sync,
        count: usize,
    ) -> Result<Pause> {
        let problem = context.problem();
        if std::mem::replace(&mut self.pass, own.stack.pass) != own.stack.pass {
            self.tasks.clear();
            self.loaded = None;
        }
        if own.stack.waiting.len() == 0 {
            let Some(task) = self.tasks.pop_state(problem) else { return Ok(Pause::Finished) };
            load(problem, &mut own.stack, task, &mut self.loaded)?;
        }
        // Sharing out a deep path takes time, which this much work pays for.
        match own.advance(context, &mut heuristic, count + own.stack.path.len())? {
            Pause::AtGoal => return Ok(Pause::AtGoal),
            Pause::Finished => return Ok(Pause::Unfinished),
            Pause::Unfinished => {}
        }
        let wanted =
            (context.expanded() / ROUND_SHARE).min((self.threads.count * LONGEST_ROUND) as u64);
        let quota = context.monitor.allow(wanted as usize)? / self.threads.count;
        let shared = if quota < SHORTEST_ROUND { 0 } else { quota };
        if let Some(pool) = self.threads.pool_for(context, shared)? {
            unload(context, &mut own.stack, &mut self.tasks)?;
            self.loaded = None;
            let tasks = Mutex::new(&mut self.tasks);
            let round = Round { tasks, quota, is_over: false.into(), horizon: 0.into() };
            round.run(pool, (own, &mut self.helpers), context, heuristic)?;
        }
        Ok(Pause::Unfinished)
    }
}

impl<P: SyncProblem> Round<'_, P> {
    fn run(
        self,
        pool: &Pool,
        (own, helpers): (&mut Iteration<P>, &mut [Iteration<P>]),
        context: &mut Context<P>,
        heuristic: impl Heuristic<P> + Copy + Sync,
    ) -> Result<()> {
        for helper in &mut *helpers {
            helper.stack.begin_pass(own.stack.pass);
            (helper.threshold, helper.least_beyond, helper.stack.best) =
                (own.threshold, None, own.stack.best);
        }
        let (fork, mut ends) = (Fork::of(context), vec![None; 1 + helpers.len()]);
        let work = |iteration: &mut Iteration<P>, end: &mut Option<_>| {
            let mut context = fork.context();
            let place = self.work(iteration, &mut context, heuristic);
            *end = Some((place, context.monitor.progress.stats, context.evaluator));
            self.is_over.store(true, Relaxed);
        };
        pool.scope(|scope| {
            let (own_end, other_ends) = ends.split_at_mut(1);
            iter::zip(&mut *helpers, other_ends)
                .for_each(|(it, end)| scope.spawn(|_| work(it, end)));
            work(own, &mut own_end[0]);
        })?;
        for (_, work, evaluator) in ends.iter().flatten() {
            context.monitor.count(work.expanded, work.generated);
            context.evaluator.merge(evaluator);
        }
        for helper in &mut *helpers {
            helper.least_beyond.inspect(|&f| lower(&mut own.least_beyond, f));
            own.stack.closest.take_if_closer(&mut helper.stack.closest);
            own.stack.most_stored = own.stack.most_stored.max(helper.stack.most_stored);
        }
        let all = iter::zip(ends.into_iter().flatten(), iter::once(own).chain(helpers));
        let mut all = all.map(|((place, ..), it)| Ok((place?, it))).collect::<Result<Vec<_>>>()?;
        all.sort_by_key(|&(place, _)| place);
        let tasks = self.tasks.into_inner().unwrap_or_else(PoisonError::into_inner);
        all.into_iter().try_for_each(|(_, it)| unload(context, &mut it.stack, tasks))
    }

    /// One thread's part. Returns the place of the task that is left on its stack.
    fn work(
        &self,
        iteration: &mut Iteration<P>,
        context: &mut Context<P>,
        mut heuristic: impl Heuristic<P>,
    ) -> Result<usize> {
        let (problem, mut place, mut loaded) = (context.problem(), 0, None);
        while let left @ 1.. = self.quota - context.expanded() as usize {
            if iteration.stack.waiting.len() == 0 {
                let mut tasks = self.tasks.lock().unwrap_or_else(PoisonError::into_inner);
                let is_due = tasks.len() > self.horizon.load(Relaxed);
                let Some(task) = is_due.then(|| tasks.pop_state(problem)).flatten() else { break };
                place = tasks.len();
                drop(tasks);
                load(problem, &mut iteration.stack, task, &mut loaded)?;
            }
            let count = left.min(EXPANSIONS_A_STEP);
            if let Pause::AtGoal = iteration.advance(context, &mut heuristic, count)? {
                self.horizon.fetch_max(place, Relaxed);
                break;
            } else if self.is_over.load(Relaxed) {
                break;
            }
        }
        Ok(place)
    }
}

/// Puts a task on an empty stack. `loaded` is the path of the last task, which came before it.
fn load<P: SearchProblem>(
    problem: &P,
    stack: &mut Stack<P>,
    Task { branch, path }: Task<P::State, P::Cost>,
    loaded: &mut Option<Arc<Buffer<P::State>>>,
) -> Result<()> {
    // Of two tasks on one path, the later is no deeper.
    if !loaded.as_ref().is_some_and(|loaded| Arc::ptr_eq(loaded, &path)) {
        for (depth, state) in path[..branch.depth].iter().enumerate() {
            stack.step_onto(problem, state.clone(), depth)?;
        }
    }
    *loaded = Some(path);
    stack.waiting.push(problem, branch)
}

/// Makes tasks of all the branches on a stack.
fn unload<P: SearchProblem>(
    context: &Context<P>,
    stack: &mut Stack<P>,
    tasks: &mut Tasks<P>,
) -> Result<()> {
    let (problem, mut path, first) = (context.problem(), context.buffer(), tasks.len());
    stack.path.states_from(0).try_for_each(|it| path.push_state(problem, it.clone()))?;
    let path = Arc::new(path);
    while let Some(branch) = stack.waiting.pop(problem) {
        tasks.push_state(problem, Task { branch, path: Arc::clone(&path) })?;
    }
    tasks[first..].reverse();
    Ok(())
}
