//! Shares out one batch, and puts its results back in order.
//!
//! Threads expand chunks side by side. Only the holder of the [`Pen`] adds states, and it takes
//! the chunks in their order, so every state gets the id and the parent that one thread would have
//! given it. A thread that finds the pen busy, or its turn not yet come, leaves its chunk for the
//! holder and expands another: none ever waits for a turn.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::chunk::{AHEAD, Chunk};
use crate::algorithms::tree::{Candidate, Tally};
use crate::contract::cost::lower;
use crate::contract::problem::SearchProblem;
use crate::contract::stop_reason::StopReason;
use crate::storage::parent_links::ParentLinks;
use crate::storage::shared::Shared;
use crate::storage::space::Space;

/// The right to add states.
pub(super) struct Pen<'a, P: SearchProblem> {
    pub added: &'a mut Vec<P::State>,
    pub parents: Option<&'a mut ParentLinks>,
    /// The work of the chunks written.
    pub tally: Tally<P::Cost>,
}

impl<P: SearchProblem> Pen<'_, P> {
    #[inline(never)]
    fn write(
        &mut self,
        space: Space<'_, P>,
        visited: &Shared<'_, P::State>,
        chunk: &mut Chunk<P>,
    ) -> Result<(), StopReason> {
        // A state must not be marked and then fail to be stored.
        if self.added.capacity() - self.added.len() < chunk.children.len() {
            let len = self.added.len();
            space.budget.reserve(self.added, (2 * len).max(len + chunk.children.len()))?;
        }
        let mut children = chunk.children.drain(..);
        while let Some(Candidate { state, key, parent }) = children.next() {
            if let Some(later) = children.as_slice().get(..AHEAD) {
                visited.prefetch(later[AHEAD - 1].key);
                visited.prefetch_twin(later[AHEAD / 3].key, self.added, visited.states.len());
            }
            if !visited.claim(key, &state, self.added) {
                space.let_go(&state);
                continue;
            }
            self.added.push(state);
            if let Some(parents) = &mut self.parents {
                parents.push(parent, space.budget)?;
            }
        }
        self.tally.expanded += chunk.tally.expanded;
        self.tally.generated += chunk.tally.generated;
        if let Some(cost) = chunk.tally.cheapest_move {
            lower(&mut self.tally.cheapest_move, cost);
        }
        Ok(())
    }
}

/// Where a batch stands.
pub(super) struct Desk<'a, P: SearchProblem> {
    /// The parents that no thread has taken yet.
    pub untaken: Range<usize>,
    /// The first parent of the chunk whose turn it is.
    pub turn: usize,
    /// Expanded chunks by their first parent. One whose expansion failed never comes.
    pub waiting: BTreeMap<usize, Chunk<P>>,
    /// `None` while a thread writes.
    pub pen: Option<Pen<'a, P>>,
    pub spare_buffers: &'a mut Vec<Vec<Candidate<P::State>>>,
    pub has_met_fault: bool,
    /// Why writing failed, which leaves the tree unfit to go on.
    pub failure: Option<StopReason>,
}

pub(super) struct Relay<'a, P: SearchProblem> {
    pub space: Space<'a, P>,
    pub visited: &'a Shared<'a, P::State>,
    pub chunk_parents: usize,
    pub desk: Mutex<Desk<'a, P>>,
}

impl<'a, P: SearchProblem> Relay<'a, P> {
    /// One thread's part. It ends when the batch does, or when the visited set has no more room.
    pub fn work(&self, came_from: impl Fn(usize) -> usize) {
        let mut desk = self.desk();
        while !desk.untaken.is_empty() {
            let first = desk.untaken.start;
            let end = desk.untaken.end.min(first + self.chunk_parents);
            desk.untaken.start = end;
            let children = desk.spare_buffers.pop().unwrap_or_default();
            drop(desk);
            let mut chunk = Chunk { children, tally: Tally::new() };
            if chunk.expand(self.space, self.visited, first..end, &came_from).is_err() {
                self.space.budget.free(chunk.clear(self.space));
                desk = self.desk();
                (desk.untaken, desk.has_met_fault) = (0..0, true);
                return;
            }
            desk = self.desk();
            desk.waiting.insert(first, chunk);
            desk = self.write_in_turn(desk);
        }
    }

    fn write_in_turn<'guard>(
        &'guard self,
        mut desk: MutexGuard<'guard, Desk<'a, P>>,
    ) -> MutexGuard<'guard, Desk<'a, P>> {
        loop {
            let Desk { untaken, turn, waiting, pen, failure: None, .. } = &mut *desk else {
                return desk;
            };
            let Some(next) = waiting.first_entry().filter(|next| next.key() == turn) else {
                return desk;
            };
            let Some(mut held) = pen.take() else { return desk };
            if held.added.len() + next.get().children.len() > self.visited.room {
                (*untaken, *pen) = (0..0, Some(held));
                return desk;
            }
            let mut chunk = next.remove();
            drop(desk);
            let written = held.write(self.space, self.visited, &mut chunk);
            desk = self.desk();
            desk.turn += chunk.tally.expanded;
            desk.pen = Some(held);
            desk.spare_buffers.push(chunk.children);
            if let Err(reason) = written {
                (desk.untaken, desk.failure) = (0..0, Some(reason));
            }
        }
    }

    fn desk(&self) -> MutexGuard<'_, Desk<'a, P>> {
        self.desk.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
