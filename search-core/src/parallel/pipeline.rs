//! Expands a batch of a layer on several threads, a chunk of states at a time.
//!
//! A thread lists a chunk's successors with no lock, and drops the known ones under a read lock. The
//! rest are added under the write lock, in the order of the chunks. So every state gets the same id and
//! parent as on one thread.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::{Mutex, MutexGuard, PoisonError, RwLock, RwLockReadGuard};
use std::thread;

use super::pool::Pool;
use super::threads::{Fork, SyncProblem};
use crate::context::Context;
use crate::prelude::*;
use crate::store::Layers;
use crate::tables::{Buffer, Successor};

/// Enough that locking takes little of the time, and few enough that the slots which a chunk looked up
/// are still in the cache when it is added.
const CHUNK_SUCCESSORS: u64 = 8192;
/// How many successors ahead of the current one to prefetch.
const AHEAD: usize = 24;
/// A write is usually over sooner than a thread could fall asleep and be woken.
const TRIES_BEFORE_SLEEP: usize = 200;

type Successors<P> = Buffer<Successor<<P as SearchProblem>::State, usize>>;

struct Chunk<P: SearchProblem> {
    new: Successors<P>,
    work: Stats,
    cheapest_move: Option<P::Cost>,
}

struct Pipeline<'a, P: SearchProblem> {
    layers: RwLock<&'a mut Layers<P>>,
    schedule: Mutex<Schedule<P>>,
    chunk_size: usize,
}

struct Schedule<P: SearchProblem> {
    /// The states that no thread has taken yet.
    untaken: Range<usize>,
    /// The chunks that wait to be added, by their first state.
    listed: BTreeMap<usize, Chunk<P>>,
    spare: Vec<Successors<P>>,
    /// The work that went into the chunks that have been added.
    work: Stats,
    failure: Option<StopReason>,
}

/// Expands the next batch of the layer. Returns false if it gave up part of the way.
pub(super) fn expand<P: SyncProblem>(
    pool: &Pool,
    layers: &mut Layers<P>,
    context: &mut Context<P>,
) -> Result<bool> {
    let Stats { expanded, generated, .. } = context.monitor.progress.stats;
    let branching = generated.div_ceil(expanded.max(1)).max(1);
    let most = pool.chunks() * CHUNK_SUCCESSORS.div_ceil(branching) as usize;
    let count = context.monitor.allow(layers.unexpanded().min(most))?;
    let (first, chunk_size) = (layers.unexpanded.start, count.div_ceil(pool.chunks()));
    let (listed, spare, work) = Default::default();
    let schedule = Schedule { untaken: first..first + count, listed, spare, work, failure: None };
    let pipeline = Pipeline { layers: layers.into(), schedule: schedule.into(), chunk_size };
    let fork = Fork::of(context);
    pool.on_every_thread(|| pipeline.run(&fork))?;
    pipeline.add_listed(context);
    let schedule = pipeline.schedule();
    context.monitor.count(schedule.work.expanded, schedule.work.generated);
    *context.stored() += schedule.work.stored;
    match schedule.failure {
        // If the system itself refused memory, the tables may be lost.
        Some(StopReason::OutOfResources) => Err(StopReason::OutOfResources),
        failure => Ok(failure.is_none()),
    }
}

impl<'a, P: SearchProblem> Pipeline<'a, P> {
    fn run(&self, fork: &Fork<P>) {
        loop {
            let (mut schedule, mut context) = (self.schedule(), fork.context());
            let Range { start, end } = schedule.untaken;
            if start == end || schedule.failure.is_some() {
                return;
            }
            schedule.untaken.start = end.min(start + self.chunk_size);
            let (parents, spare) = (start..schedule.untaken.start, schedule.spare.pop());
            drop(schedule);
            let buffer = spare.unwrap_or_else(|| context.buffer());
            match self.list(&mut context, parents, buffer) {
                Ok(chunk) => _ = self.schedule().listed.insert(start, chunk),
                Err(reason) => _ = self.schedule().failure.get_or_insert(reason),
            }
            self.add_listed(&context);
        }
    }

    fn list(
        &self,
        context: &mut Context<P>,
        parents: Range<usize>,
        mut new: Successors<P>,
    ) -> Result<Chunk<P>> {
        let (problem, mut states, mut cheapest_move) = (context.problem, context.buffer(), None);
        let layers = self.read();
        for parent in parents.clone() {
            states.push_state(problem, layers.table.registry.state(parent)?.into_owned())?;
        }
        drop(layers);
        for (parent, state) in parents.zip(&*states) {
            context.list_moves::<Forward, false>(
                state,
                #[inline(always)]
                |_, _, state, cost| {
                    lower(&mut cheapest_move, cost);
                    new.push_state(problem, Successor { state, key: 0, edge: parent })
                },
            )?;
        }
        context.settings.make_canonical(problem, &mut new);
        for successor in &mut *new {
            successor.key = context.key(&successor.state)?;
        }
        let layers = self.read();
        let (registry, mut kept) = (&layers.table.registry, 0);
        for next in 0..new.len() {
            if let Some(later) = new[next..].get(..AHEAD) {
                registry.prefetch(later[AHEAD - 1].key);
                registry.prefetch_match(later[AHEAD / 3].key);
            }
            let is_new = registry.vacancy(new[next].key, &new[next].state).is_some();
            // There is no branch, since the processor could not predict it.
            new.swap(kept, next);
            kept += usize::from(is_new);
        }
        new.truncate_states(problem, kept);
        Ok(Chunk { new, work: context.monitor.progress.stats, cheapest_move })
    }

    /// Adds the chunks whose turn has come. If the layers are in use, it leaves that to a later call.
    fn add_listed(&self, context: &Context<P>) {
        let Ok(mut layers) = self.layers.try_write() else { return };
        while let first = layers.unexpanded.start
            && let Some(chunk) = { self.schedule().listed.remove(&first) }
        {
            layers.radius.note_move(chunk.cheapest_move);
            layers.table.waiting = chunk.new;
            let before = layers.table.registry.len();
            let added = layers.add_waiting(context, first + chunk.work.expanded as usize);
            let mut schedule = self.schedule();
            schedule.spare.push(std::mem::replace(&mut layers.table.waiting, context.buffer()));
            schedule.work.stored += (layers.table.registry.len() - before) as u64;
            schedule.work.expanded += chunk.work.expanded;
            schedule.work.generated += chunk.work.generated;
            schedule.failure = added.err().or(schedule.failure);
        }
    }

    fn read(&self) -> RwLockReadGuard<'_, &'a mut Layers<P>> {
        let tried = (0..TRIES_BEFORE_SLEEP)
            .find_map(|_| self.layers.try_read().inspect_err(|_| thread::yield_now()).ok());
        tried.unwrap_or_else(|| self.layers.read().unwrap_or_else(PoisonError::into_inner))
    }

    fn schedule(&self) -> MutexGuard<'_, Schedule<P>> {
        self.schedule.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
