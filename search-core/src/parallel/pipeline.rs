//! Expands the chunks of one batch in parallel, and commits them in order.
//!
//! Only the thread that holds the [`Writer`] adds states. It takes the chunks in order, so every state
//! gets the same id and parent as on one thread. A thread whose chunk is not next leaves it in a reorder
//! buffer and expands another, so no thread waits for its turn.

use std::collections::BTreeMap;
use std::hash::Hash;
use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use super::chunk::{AHEAD, Chunk};
use super::threads::{Fork, SyncProblem};
use crate::context::Context;
use crate::prelude::*;
use crate::store::{Layers, Radius};
use crate::tables::{Buffer, ParentLinks, Pool, Shared, Successor, TreeTable};

/// The pipeline's buffers, which are reused from one batch to the next.
pub(super) struct Scratch<S> {
    added: Buffer<S>,
    successors: Vec<Buffer<Successor<S, usize>>>,
    /// For each state of the batch, the id of its parent. Empty if paths are not kept.
    parents: Buffer<usize>,
}

impl<S: Clone + Eq + Hash + Send + Sync> Scratch<S> {
    pub fn new(context: &Context<impl SearchProblem>) -> Self {
        Self { added: context.buffer(), successors: Vec::new(), parents: context.buffer() }
    }

    /// Expands up to `count` states. Returns false if a chunk could not be expanded or written.
    pub fn expand<P: SyncProblem<State = S>>(
        &mut self,
        pool: &Pool,
        layers: &mut Layers<P>,
        context: &mut Context<P>,
        count: usize,
        chunk_size: usize,
    ) -> Result<bool> {
        let first = layers.unexpanded.start;
        let batch = first..first + count;
        self.parents.clear();
        if layers.table.parents.is_some() {
            batch.clone().try_for_each(|id| self.parents.push(layers.parent_or_self(id)))?;
        }
        let (TreeTable { registry, parents, .. }, radius) =
            (&mut *layers.table, &mut layers.radius);
        registry.grow_table(0, pool)?;
        let Some(shared) = registry.share() else { return Ok(false) };
        let schedule = Mutex::new(Schedule {
            untaken: batch,
            turn: first,
            written: Stats::default(),
            waiting: BTreeMap::new(),
            writer: Some(Writer { added: &mut self.added, parents: parents.as_mut(), radius }),
            spare_buffers: &mut self.successors,
            has_failed: false,
        });
        let fork = Fork::of(context);
        let parent_of = |id: usize| self.parents.get(id - first).copied().unwrap_or(id);
        let work = || run_thread(&schedule, &fork, &shared, chunk_size, parent_of);
        pool.scope(|scope| {
            (1..pool.size()).for_each(|_| scope.spawn(|_| work()));
            work();
        })?;
        let Schedule { turn, written, waiting, has_failed, .. } =
            schedule.into_inner().unwrap_or_else(PoisonError::into_inner);
        registry.append_claimed(&mut self.added);
        layers.unexpanded.start = turn;
        context.monitor.count(written.expanded, written.generated);
        // Chunks are left over if the registry filled up, or if an earlier chunk failed.
        for (first, chunk) in waiting {
            if first == layers.unexpanded.start {
                layers.table.registry.grow_table(chunk.successors.len(), pool)?;
                chunk.add_to(layers, context)?;
            }
        }
        Ok(!has_failed)
    }
}

/// One thread's loop. It ends when the batch is used up, the registry is full, or a chunk fails.
fn run_thread<P: SearchProblem>(
    schedule: &Mutex<Schedule<P>>,
    fork: &Fork<P>,
    registry: &Shared<P::State>,
    chunk_size: usize,
    parent_of: impl Fn(usize) -> usize,
) {
    let lock = || schedule.lock().unwrap_or_else(PoisonError::into_inner);
    let mut schedule = lock();
    while !schedule.untaken.is_empty() {
        let first = schedule.untaken.start;
        let end = schedule.untaken.end.min(first + chunk_size);
        schedule.untaken.start = end;
        let spare = schedule.spare_buffers.pop();
        drop(schedule);
        let buffer = spare.unwrap_or_else(|| Buffer::new(fork.meter));
        let chunk = Chunk::expand(&mut fork.context(), registry, first..end, &parent_of, buffer);
        schedule = lock();
        let Ok(chunk) = chunk else { return schedule.fail() };
        schedule.waiting.insert(first, chunk);
        while let Some((mut writer, first, mut chunk)) = schedule.begin_write(registry.room) {
            drop(schedule);
            let result = writer.write(fork.problem, registry, first, &mut chunk);
            schedule = lock();
            schedule.end_write(writer, chunk, result);
        }
    }
}

/// The parts of the tree that one thread at a time may change.
struct Writer<'a, P: SearchProblem> {
    added: &'a mut Buffer<P::State>,
    parents: Option<&'a mut ParentLinks>,
    radius: &'a mut Radius<P::Cost>,
}

impl<P: SearchProblem> Writer<'_, P> {
    /// If memory is refused, returns the first parent that has not had all its successors added.
    #[inline(never)]
    fn write(
        &mut self,
        problem: &P,
        registry: &Shared<'_, P::State>,
        first: usize,
        chunk: &mut Chunk<P>,
    ) -> Result<(), usize> {
        self.radius.note_move(chunk.cheapest_move);
        // Reserve the parent links first: once a state is marked as seen, storing it must not fail.
        if let Some((parents, last)) = self.parents.as_mut().zip(chunk.successors.last()) {
            parents.reserve(last.edge, chunk.successors.len()).or(Err(first))?;
        }
        chunk.successors.drain_with(|mut successors| {
            while let Some(Successor { state, key, edge: parent }) = successors.next() {
                if let Some(later) = successors.as_slice().get(..AHEAD) {
                    registry.prefetch(later[AHEAD - 1].key);
                    let key = later[AHEAD / 3].key;
                    registry.prefetch_match(key, self.added, registry.states.len());
                }
                if registry.claim(problem, key, state, self.added).or(Err(parent))? {
                    self.parents.iter_mut().for_each(|parents| parents.push(parent));
                }
            }
            Ok(())
        })
    }
}

/// The progress of a batch, which the threads share under a lock.
struct Schedule<'a, P: SearchProblem> {
    /// The states that no thread has taken yet.
    untaken: Range<usize>,
    /// The first state of the chunk that is to be written next.
    turn: usize,
    /// The work that went into the chunks written so far.
    written: Stats,
    /// The reorder buffer: expanded chunks, by their first state.
    waiting: BTreeMap<usize, Chunk<P>>,
    /// `None` while a thread writes.
    writer: Option<Writer<'a, P>>,
    spare_buffers: &'a mut Vec<Buffer<Successor<P::State, usize>>>,
    /// Whether a chunk could not be expanded or written. No later chunk is written after that.
    has_failed: bool,
}

impl<'a, P: SearchProblem> Schedule<'a, P> {
    /// Takes the writer and the next chunk, if both are available, and gives the chunk's first state too.
    /// If the chunk might not fit in the registry's `room`, ends the batch instead.
    fn begin_write(&mut self, room: usize) -> Option<(Writer<'a, P>, usize, Chunk<P>)> {
        let next = self.waiting.first_entry().filter(|next| *next.key() == self.turn)?;
        if self.writer.as_ref()?.added.len() + next.get().successors.len() > room {
            self.untaken = 0..0;
            return None;
        }
        Some((self.writer.take()?, self.turn, next.remove()))
    }

    fn end_write(&mut self, writer: Writer<'a, P>, chunk: Chunk<P>, result: Result<(), usize>) {
        self.writer = Some(writer);
        self.spare_buffers.push(chunk.successors);
        if let Err(unfinished) = result {
            self.turn = unfinished;
            return self.fail();
        }
        self.turn += chunk.work.expanded as usize;
        self.written.expanded += chunk.work.expanded;
        self.written.generated += chunk.work.generated;
    }

    fn fail(&mut self) {
        (self.untaken, self.has_failed) = (0..0, true);
    }
}
