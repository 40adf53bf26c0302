//! IDA* on several threads, with the path that one would find.
//!
//! The nodes that wait are tasks, in the order of the search. In each round the threads take the
//! first ones, and at its end put back what is left on their stacks, each in its place. So all work
//! stays near the front. A goal counts only once every task before it is finished.

use std::borrow::Borrow;
use std::iter;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError};

use super::dive::{Dive, Node, Pause};
use super::{DiveOf, Diver, SLICE};
use crate::engine::context::{Context, Work};
use crate::engine::evaluator::{Evaluator, Heuristic};
use crate::engine::threads::Threads;
use crate::problem::cost::lower;
use crate::problem::estimate::Estimate;
use crate::problem::sum::Sum;
use crate::problem::traits::SearchProblem;
use crate::report::stop_reason::StopReason;
use crate::store::buffer::Buffer;
use crate::store::pool::Pool;

/// A round is a share of the work so far, so that little is done past the goal, and within these
/// bounds for each thread.
const ROUND_SHARE: u64 = 16;
const SHORTEST_ROUND: usize = 2 * SLICE;
const LONGEST_ROUND: usize = 1 << 18;

pub(crate) struct Team<P: SearchProblem, H> {
    heuristic: H,
    threads: Threads,
    /// The dives of all threads but the caller's.
    helpers: Vec<DiveOf<P>>,
    /// The last is next.
    tasks: Option<Tasks<P>>,
    /// The path of the task that the caller's thread last took alone.
    loaded: Option<Arc<Buffer<P::State>>>,
}

struct Task<S, C> {
    node: (Node<S, C>, Sum<C>),
    /// The path to the node is the first states of this one.
    path: Arc<Buffer<S>>,
}

impl<S, C> Borrow<S> for Task<S, C> {
    fn borrow(&self) -> &S {
        self.node.0.borrow()
    }
}

type Tasks<P> = Buffer<Task<<P as SearchProblem>::State, <P as SearchProblem>::Cost>>;

struct Round<'a, P: SearchProblem, H> {
    heuristic: &'a H,
    tasks: Mutex<&'a mut Tasks<P>>,
    /// How many nodes each thread may take.
    quota: usize,
    is_over: AtomicBool,
    /// The tasks below this place come after a goal.
    horizon: AtomicUsize,
}

impl<P: SearchProblem, H> Team<P, H> {
    pub fn new(threads: Threads, heuristic: H) -> Self {
        Self { heuristic, threads, helpers: Vec::new(), tasks: None, loaded: None }
    }
}

impl<P, H> Diver<P> for Team<P, H>
where
    P: SearchProblem<State: Send + Sync, Cost: Send + Sync> + Sync,
    H: Fn(&P::State) -> Estimate<P::Cost> + Sync,
{
    fn heuristic(&mut self) -> impl Heuristic<P::State, P::Cost> {
        &self.heuristic
    }

    /// The caller's thread begins the first task alone. So it meets goals in their order, and wakes
    /// nobody for a small task.
    fn advance(
        &mut self,
        dive: &mut DiveOf<P>,
        context: &mut Context<'_, P>,
        count: usize,
    ) -> Result<Pause, StopReason> {
        let (problem, meter) = (context.domain.problem, context.meter);
        let tasks = self.tasks.get_or_insert_with(|| Buffer::new(meter));
        if dive.stack.depth().is_none() {
            let Some(task) = tasks.pop_state(problem) else { return Ok(Pause::Finished) };
            load(problem, dive, task, &mut self.loaded)?;
        }
        // Sharing out a deep path takes time, which this much work pays for.
        match dive.run(context, &mut &self.heuristic, count + dive.trail.len())? {
            Pause::AtGoal => return Ok(Pause::AtGoal),
            Pause::Finished => return Ok(Pause::Unfinished),
            Pause::Unfinished => {}
        }
        let count = self.threads.count;
        let wanted = (context.work().expanded / ROUND_SHARE).min((count * LONGEST_ROUND) as u64);
        let quota = context.batch_size(wanted as usize).unwrap_or(0) / count;
        if quota >= SHORTEST_ROUND
            && let Some(pool) = self.threads.pool_for(quota, meter)?
        {
            unload(problem, dive, tasks)?;
            self.loaded = None;
            self.helpers.resize_with(count - 1, || helper_of(dive, context));
            let (is_over, horizon) = (false.into(), 0.into());
            let round = Round {
                heuristic: &self.heuristic,
                tasks: Mutex::new(tasks),
                quota,
                is_over,
                horizon,
            };
            round.run(pool, dive, &mut self.helpers, context)?;
        }
        Ok(Pause::Unfinished)
    }

    fn clear(&mut self) {
        self.tasks.iter_mut().for_each(Buffer::clear);
        self.loaded = None;
    }

    fn dives(&self) -> usize {
        self.threads.count
    }
}

impl<P, H> Round<'_, P, H>
where
    P: SearchProblem<State: Send + Sync, Cost: Send + Sync> + Sync,
    H: Fn(&P::State) -> Estimate<P::Cost> + Sync,
{
    fn run(
        self,
        pool: &Pool,
        own: &mut DiveOf<P>,
        helpers: &mut [DiveOf<P>],
        context: &mut Context<'_, P>,
    ) -> Result<(), StopReason> {
        for helper in &mut *helpers {
            helper.begin(own.stack.threshold, own.iteration);
            helper.best = own.best;
        }
        let mut ends = vec![(Ok(0), Work::default()); 1 + helpers.len()];
        let work = |dive: &mut DiveOf<P>, end: &mut _| {
            let mut fork = context.fork();
            *end = (self.work(dive, &mut fork), fork.work());
            self.is_over.store(true, Relaxed);
        };
        pool.scope(|scope| {
            let (own_end, other_ends) = ends.split_at_mut(1);
            iter::zip(&mut *helpers, other_ends)
                .for_each(|(dive, end)| scope.spawn(|_| work(dive, end)));
            work(own, &mut own_end[0]);
        })?;
        ends.iter().for_each(|&(_, work)| context.add_work(work));
        helpers.iter_mut().for_each(|helper| learn_from::<P>(own, helper));
        let dives = iter::zip(ends, iter::once(own).chain(helpers));
        let mut dives = dives
            .map(|((place, _), dive)| Ok((place?, dive)))
            .collect::<Result<Vec<_>, StopReason>>()?;
        dives.sort_by_key(|&(place, _)| place);
        let tasks = self.tasks.into_inner().unwrap_or_else(PoisonError::into_inner);
        dives.into_iter().try_for_each(|(_, dive)| unload(context.domain.problem, dive, tasks))
    }

    /// One thread's part. Returns the place of the task that is left on its stack.
    fn work(
        &self,
        dive: &mut DiveOf<P>,
        context: &mut Context<'_, P>,
    ) -> Result<usize, StopReason> {
        let (problem, mut place, mut loaded) = (context.domain.problem, 0, None);
        while let left @ 1.. = self.quota - context.work().expanded as usize {
            if dive.stack.depth().is_none() {
                let mut tasks = self.tasks.lock().unwrap_or_else(PoisonError::into_inner);
                let is_due = tasks.len() > self.horizon.load(Relaxed);
                let Some(task) = is_due.then(|| tasks.pop_state(problem)).flatten() else { break };
                place = tasks.len();
                drop(tasks);
                load(problem, dive, task, &mut loaded)?;
            }
            if let Pause::AtGoal = dive.run(context, &mut &*self.heuristic, left.min(SLICE))? {
                self.horizon.fetch_max(place, Relaxed);
                break;
            } else if self.is_over.load(Relaxed) {
                break;
            }
        }
        Ok(place)
    }
}

fn helper_of<P: SearchProblem>(own: &DiveOf<P>, context: &Context<'_, P>) -> DiveOf<P> {
    let mut helper = Dive::new(context.meter);
    (helper.stack.evaluator, helper.table) =
        (Evaluator::new(context.max_cost), own.table.another());
    helper
}

fn learn_from<P: SearchProblem>(own: &mut DiveOf<P>, helper: &mut DiveOf<P>) {
    helper.stack.least_beyond.into_iter().for_each(|f| lower(&mut own.stack.least_beyond, f));
    own.stack.evaluator.add_drops_of(&helper.stack.evaluator);
    own.closest.take_if_closer(&mut helper.closest);
    own.most_stored = own.most_stored.max(helper.most_stored);
}

/// Puts a task on an empty stack. `loaded` is the path of the last task, which came before it.
fn load<P: SearchProblem>(
    problem: &P,
    dive: &mut DiveOf<P>,
    Task { node, path }: Task<P::State, P::Cost>,
    loaded: &mut Option<Arc<Buffer<P::State>>>,
) -> Result<(), StopReason> {
    // Of two tasks on one path, the later is no deeper.
    if !loaded.as_ref().is_some_and(|loaded| Arc::ptr_eq(loaded, &path)) {
        for (depth, state) in path[..node.0.depth].iter().enumerate() {
            dive.step_onto(problem, state.clone(), depth)?;
        }
    }
    *loaded = Some(path);
    dive.stack.push(problem, node)
}

/// Makes tasks of all the nodes on a stack.
fn unload<P: SearchProblem>(
    problem: &P,
    dive: &mut DiveOf<P>,
    tasks: &mut Tasks<P>,
) -> Result<(), StopReason> {
    let (mut path, first) = (Buffer::new(tasks.meter()), tasks.len());
    let depth = dive.stack.depth().unwrap_or(0);
    dive.trail
        .states_from(0)
        .take(depth)
        .try_for_each(|it| path.push_state(problem, it.clone()))?;
    let path = Arc::new(path);
    while let Some(node) = dive.stack.pop(problem) {
        tasks.push_state(problem, Task { node, path: Arc::clone(&path) })?;
    }
    tasks[first..].reverse();
    Ok(())
}
