//! Expands the chunks of one batch side by side, and commits them in order.
//!
//! Only the thread that holds the [`Writer`] adds states, and it takes the chunks in their order, so
//! every state gets the id and the parent that one thread would have given it. A thread that cannot
//! write its chunk yet leaves it in a reorder buffer and expands another: none waits for its turn.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::chunk::{AHEAD, Chunk};
use super::threads::Fork;
use crate::prelude::*;
use crate::store::Radius;
use crate::tables::{Buffer, ParentLinks, Shared, Successor};

/// The parts of the tree that one thread at a time may change.
pub(super) struct Writer<'a, P: SearchProblem> {
    pub added: &'a mut Buffer<P::State>,
    pub parents: Option<&'a mut ParentLinks>,
    pub radius: &'a mut Radius<P::Cost>,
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
        // A state must not be marked and then fail to be stored, so all room is made first.
        if let Some((parents, last)) = self.parents.as_mut().zip(chunk.successors.last()) {
            parents.reserve(last.edge, chunk.successors.len()).or(Err(first))?;
        }
        chunk.successors.drain_with(|mut successors| {
            while let Some(Successor { state, key, edge: parent }) = successors.next() {
                if let Some(later) = successors.as_slice().get(..AHEAD) {
                    registry.prefetch(later[AHEAD - 1].key);
                    registry.prefetch_match(
                        later[AHEAD / 3].key,
                        self.added,
                        registry.states.len(),
                    );
                }
                if registry.claim(problem, key, state, self.added).or(Err(parent))? {
                    self.parents.iter_mut().for_each(|parents| parents.push(parent));
                }
            }
            Ok(())
        })
    }
}

/// Where a batch stands.
pub(super) struct Schedule<'a, P: SearchProblem> {
    /// The states that no thread has taken yet.
    untaken: Range<usize>,
    /// The first state of the chunk that is to be written next.
    pub turn: usize,
    /// The expansions and the moves of the chunks written.
    pub written: (u64, u64),
    /// The reorder buffer: expanded chunks, by their first state.
    pub waiting: BTreeMap<usize, Chunk<P>>,
    /// `None` while a thread writes.
    writer: Option<Writer<'a, P>>,
    spare_buffers: &'a mut Vec<Buffer<Successor<P::State, usize>>>,
    /// Whether a chunk could not be expanded or written. The turn never passes that one.
    pub has_failed: bool,
}

impl<'a, P: SearchProblem> Schedule<'a, P> {
    pub fn new(
        states: Range<usize>,
        writer: Writer<'a, P>,
        spare_buffers: &'a mut Vec<Buffer<Successor<P::State, usize>>>,
    ) -> Self {
        Self {
            turn: states.start,
            untaken: states,
            written: (0, 0),
            waiting: BTreeMap::new(),
            writer: Some(writer),
            spare_buffers,
            has_failed: false,
        }
    }

    fn fail(&mut self) {
        (self.untaken, self.has_failed) = (0..0, true);
    }
}

pub(super) struct Pipeline<'a, P: SearchProblem> {
    fork: Fork<'a, P>,
    registry: &'a Shared<'a, P::State>,
    chunk_size: usize,
    schedule: Mutex<Schedule<'a, P>>,
}

impl<'a, P: SearchProblem> Pipeline<'a, P> {
    pub fn new(
        fork: Fork<'a, P>,
        registry: &'a Shared<'a, P::State>,
        chunk_size: usize,
        schedule: Schedule<'a, P>,
    ) -> Self {
        Self { fork, registry, chunk_size, schedule: Mutex::new(schedule) }
    }

    /// One thread's part. It ends when the batch does, or when the registry has no more room.
    pub fn work(&self, parent_of: impl Fn(usize) -> usize) {
        let mut schedule = self.lock();
        while !schedule.untaken.is_empty() {
            let first = schedule.untaken.start;
            let end = schedule.untaken.end.min(first + self.chunk_size);
            schedule.untaken.start = end;
            let spare = schedule.spare_buffers.pop();
            drop(schedule);
            let buffer = spare.unwrap_or_else(|| Buffer::new(self.fork.meter));
            let chunk =
                Chunk::expand(self.fork.context(), self.registry, first..end, &parent_of, buffer);
            schedule = self.lock();
            let Ok(chunk) = chunk else { return schedule.fail() };
            schedule.waiting.insert(first, chunk);
            schedule = self.write_in_turn(schedule);
        }
    }

    pub fn finish(self) -> Schedule<'a, P> {
        self.schedule.into_inner().unwrap_or_else(PoisonError::into_inner)
    }

    fn write_in_turn<'guard>(
        &'guard self,
        mut schedule: MutexGuard<'guard, Schedule<'a, P>>,
    ) -> MutexGuard<'guard, Schedule<'a, P>> {
        loop {
            let Schedule { untaken, turn, waiting, writer, .. } = &mut *schedule;
            let Some(next) = waiting.first_entry().filter(|next| next.key() == turn) else {
                return schedule;
            };
            let Some(mut held) = writer.take() else { return schedule };
            if held.added.len() + next.get().successors.len() > self.registry.room {
                (*untaken, *writer) = (0..0, Some(held));
                return schedule;
            }
            let (first, mut chunk) = next.remove_entry();
            drop(schedule);
            let written = held.write(self.fork.problem, self.registry, first, &mut chunk);
            schedule = self.lock();
            schedule.writer = Some(held);
            schedule.spare_buffers.push(chunk.successors);
            if let Err(unfinished) = written {
                schedule.turn = unfinished;
                schedule.fail();
            } else {
                schedule.turn += chunk.work.expanded as usize;
                schedule.written.0 += chunk.work.expanded;
                schedule.written.1 += chunk.work.generated;
            }
        }
    }

    fn lock(&self) -> MutexGuard<'_, Schedule<'a, P>> {
        self.schedule.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
