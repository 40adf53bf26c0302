//! Grows a breadth-first tree on several threads, a batch at a time.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::hash::Hash;
use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use super::relay::{Desk, Pen, Relay};
use super::threads::{BATCH_STATES, CHUNKS_PER_THREAD, Threads};
use crate::algorithms::one_thread::OneThread;
use crate::algorithms::run::Run;
use crate::algorithms::tree::{Candidate, Grower, Tally, TreeOf};
use crate::contract::direction::Forward;
use crate::contract::problem::SearchProblem;
use crate::contract::stop_reason::StopReason;
use crate::control::budget::Budget;

/// Few enough that what a chunk looked up is still in its core's cache when it is written.
const CHUNK_CHILDREN: u64 = 2048;
/// This bounds the chunks that can pile up behind a stalled thread.
const BATCH_CHUNKS: usize = 1024;

pub(crate) struct ManyThreads<S> {
    threads: Threads,
    /// `None` after a fault or a lack of memory. One thread then goes on from the last good chunk,
    /// so that the search meets a fault only if a search on one thread would.
    scratch: RefCell<Option<Scratch<S>>>,
}

/// Buffers kept from one batch for the next.
struct Scratch<S> {
    added: Vec<S>,
    children: Vec<Vec<Candidate<S>>>,
    /// For each parent of the batch, the id of its own parent; empty if paths are not kept.
    came_from: Vec<usize>,
}

impl<S> ManyThreads<S> {
    pub fn new(threads: Threads) -> Self {
        let scratch = Scratch { added: Vec::new(), children: Vec::new(), came_from: Vec::new() };
        Self { threads, scratch: RefCell::new(Some(scratch)) }
    }
}

impl<S> Scratch<S> {
    fn free(self, budget: &Budget) {
        budget.free(self.added);
        budget.free(self.came_from);
        self.children.into_iter().for_each(|buffer| budget.free(buffer));
    }
}

impl<P> Grower<P> for ManyThreads<P::State>
where
    P: SearchProblem<State: Send + Sync, Cost: Send + Sync> + Sync,
{
    fn grow(&self, tree: &mut TreeOf<P>, run: &mut Run<'_, P>) -> Result<(), StopReason> {
        let mut kept = self.scratch.borrow_mut();
        let is_trifle = self.threads.is_trifle(tree.unexpanded.len());
        let Some(scratch) = kept.as_mut().filter(|_| !is_trifle) else {
            return OneThread(Forward).grow(tree, run);
        };
        let branching = run.monitor.generated.div_ceil(run.monitor.expanded.max(1)).max(1);
        let largest_chunk = CHUNK_CHILDREN.div_ceil(branching) as usize;
        // Threads fall asleep between batches, so long ones pay. But with hashing only the writer
        // can tell a batch's own states, so there it pays to keep them few.
        let most = if run.space.ranking.is_some() { 8 * BATCH_STATES } else { BATCH_STATES };
        let wanted = tree.unexpanded.len().min(most).min(largest_chunk * BATCH_CHUNKS);
        let count = run.monitor.permit(wanted)?;
        let chunk = count.div_ceil(self.threads.count() * CHUNKS_PER_THREAD).min(largest_chunk);
        let parents = tree.unexpanded.start..tree.unexpanded.start + count;
        if !scratch.grow(&self.threads, tree, run, parents, chunk)? {
            kept.take().into_iter().for_each(|scratch| scratch.free(run.space.budget));
        }
        Ok(())
    }
}

impl<S: Clone + Eq + Hash + Send + Sync> Scratch<S> {
    /// Expands `parents`, or the first of them. Returns whether threads may be used again.
    fn grow<P: SearchProblem<State = S, Cost: Send + Sync> + Sync>(
        &mut self,
        threads: &Threads,
        tree: &mut TreeOf<P>,
        run: &mut Run<'_, P>,
        parents: Range<usize>,
        chunk_parents: usize,
    ) -> Result<bool, StopReason> {
        let (space, first) = (run.space, parents.start);
        self.came_from.clear();
        if let Some(links) = &mut tree.parents {
            if space.budget.reserve(&mut self.came_from, parents.len()).is_err() {
                return Ok(false);
            }
            let parent_of =
                |id: usize| id.checked_sub(tree.roots).map_or(id, |n| links.parent_of(n));
            self.came_from.extend(parents.clone().map(parent_of));
        }
        tree.visited.grow_table(0, space.budget, &threads.pool)?;
        let Some(visited) = tree.visited.share() else { return Ok(false) };
        let pen =
            Pen { added: &mut self.added, parents: tree.parents.as_mut(), tally: Tally::new() };
        let desk = Mutex::new(Desk {
            untaken: parents,
            turn: first,
            waiting: BTreeMap::new(),
            pen: Some(pen),
            spare_buffers: &mut self.children,
            has_met_fault: false,
            failure: None,
        });
        let relay = Relay { space, visited: &visited, chunk_parents, desk };
        let came_from = &self.came_from;
        threads.on_each(|| relay.work(|id| came_from.get(id - first).copied().unwrap_or(id)));
        let Desk { waiting, pen, has_met_fault, failure, .. } =
            relay.desk.into_inner().unwrap_or_else(PoisonError::into_inner);
        let tally = pen.map_or_else(Tally::new, |pen| pen.tally);
        tree.visited.states.append(&mut self.added);
        tree.record(run, &tally);
        failure.map_or(Ok(()), Err)?;
        // These chunks found no room, or come after a fault.
        for (first, mut chunk) in waiting {
            if first == tree.unexpanded.start {
                tree.visited.grow_table(chunk.children.len(), space.budget, &threads.pool)?;
                tree.adopt_all(space, &mut chunk.children)?;
                tree.record(run, &chunk.tally);
            }
            space.budget.free(chunk.clear(space));
        }
        Ok(!has_met_fault)
    }
}
