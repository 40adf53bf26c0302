//! Expands a breadth-first tree on several threads, with exactly the result of one.
//!
//! A batch of states is cut into [`chunk`]s, which go through a [`pipeline`].

mod chunk;
mod pipeline;
mod scan;

use self::chunk::Chunk;
use self::pipeline::{Pipeline, Schedule, Writer};
use super::batch::OneThread;
use super::tree::{Expander, TreeOf};
use crate::engine::context::{Context, Work};
use crate::engine::threads::{BATCH_STATES, Threads};
use crate::problem::direction::Forward;
use crate::problem::traits::SearchProblem;
use crate::report::stop_reason::StopReason;
use crate::store::buffer::Buffer;
use crate::store::meter::Meter;
use crate::store::pool::{CHUNKS_PER_THREAD, Pool};
use crate::store::successor::Successor;

/// Few enough that what a chunk looked up is still in its core's cache when it is written.
const CHUNK_SUCCESSORS: u64 = 2048;
/// This bounds the chunks that can pile up behind a stalled thread.
const BATCH_CHUNKS: usize = 1024;
/// A batch's successors wait unpacked, so there should be few.
const PACKED_BATCH: usize = 4096;

pub(crate) struct ManyThreads<S> {
    threads: Threads,
    scratch: Option<Scratch<S>>,
}

/// Buffers kept from one batch for the next.
struct Scratch<S> {
    added: Buffer<S>,
    successors: Vec<Buffer<Successor<S, usize>>>,
    /// For each state of the batch, the id of its parent. Empty if paths are not kept.
    came_from: Buffer<usize>,
}

impl<S> ManyThreads<S> {
    pub fn new(threads: Threads) -> Self {
        Self { threads, scratch: None }
    }
}

impl<P> Expander<P> for ManyThreads<P::State>
where
    P: SearchProblem<State: Send + Sync, Cost: Send + Sync> + Sync,
{
    fn expand_batch(
        &mut self,
        tree: &mut TreeOf<P>,
        context: &mut Context<'_, P>,
    ) -> Result<(), StopReason> {
        let Some(pool) = self.threads.pool_for(tree.unexpanded.len(), context.meter)? else {
            return OneThread(Forward).expand_batch(tree, context);
        };
        let Work { expanded, generated } = context.work();
        let branching = generated.div_ceil(expanded.max(1)).max(1);
        let largest_chunk = CHUNK_SUCCESSORS.div_ceil(branching) as usize;
        // Threads fall asleep between batches, so long ones pay. But with hashing only the writer
        // can tell a batch's own states, so there it pays to keep them few.
        let most = if context.domain.ranking.is_some() { 8 * BATCH_STATES } else { BATCH_STATES };
        let wanted = tree.unexpanded.len().min(most).min(largest_chunk * BATCH_CHUNKS);
        let count = context.batch_size(wanted)?;
        let chunk_size = count.div_ceil(self.threads.count * CHUNKS_PER_THREAD).min(largest_chunk);
        let scratch = self.scratch.get_or_insert_with(|| Scratch::new(context.meter));
        let is_whole = match context.domain.packing {
            Some(_) => expand_packed(pool, tree, context, count.min(PACKED_BATCH)),
            None => scratch.expand(pool, tree, context, [count, chunk_size]),
        };
        match is_whole {
            Ok(true) => {}
            // One thread goes on from the last good chunk, so that a memory limit stops the search
            // only if it would stop one thread.
            Ok(false) | Err(StopReason::MemoryLimit) => {
                (self.threads.count, self.scratch) = (1, None);
            }
            // A refusal by the system may not leave the tables whole.
            Err(reason) => return Err(reason),
        }
        Ok(())
    }
}

impl<S: Clone + Eq + std::hash::Hash + Send + Sync> Scratch<S> {
    fn new(meter: &Meter) -> Self {
        Self { added: Buffer::new(meter), successors: Vec::new(), came_from: Buffer::new(meter) }
    }

    /// Expands `count` states, or the first of them. False if the threads could not finish.
    fn expand<P: SearchProblem<State = S, Cost: Send + Sync> + Sync>(
        &mut self,
        pool: &Pool,
        tree: &mut TreeOf<P>,
        context: &mut Context<'_, P>,
        [count, chunk_size]: [usize; 2],
    ) -> Result<bool, StopReason> {
        let first = tree.unexpanded.start;
        self.came_from.clear();
        if tree.parents.is_some() {
            (first..first + count).try_for_each(|id| self.came_from.push(tree.came_from(id)))?;
        }
        tree.registry.grow_table(0, pool)?;
        let Some(registry) = tree.registry.share() else { return Ok(false) };
        let writer = Writer {
            added: &mut self.added,
            parents: tree.parents.as_mut(),
            cheapest_move: &mut tree.cheapest_move,
        };
        let schedule = Schedule::new(first..first + count, writer, &mut self.successors);
        let pipeline = Pipeline::new(context, &registry, chunk_size, schedule);
        let came_from = |id: usize| self.came_from.get(id - first).copied().unwrap_or(id);
        pool.scope(|scope| {
            (1..pool.size()).for_each(|_| scope.spawn(|_| pipeline.work(came_from)));
            pipeline.work(came_from);
        })?;
        let Schedule { turn, written, waiting, has_failed, .. } = pipeline.finish();
        tree.registry.append_claimed(&mut self.added);
        tree.unexpanded.start = turn;
        context.add_work(written);
        // These chunks found the registry full, or come after a fault.
        for (first, chunk) in waiting {
            if first == tree.unexpanded.start {
                tree.registry.grow_table(chunk.successors.len(), pool)?;
                chunk.add_to(tree, context)?;
            }
        }
        Ok(!has_failed)
    }
}

/// [`Scratch::expand`] for packed states. The threads list successors, and then the caller packs them.
fn expand_packed<P: SearchProblem<State: Send + Sync, Cost: Send + Sync> + Sync>(
    pool: &Pool,
    tree: &mut TreeOf<P>,
    context: &mut Context<'_, P>,
    count: usize,
) -> Result<bool, StopReason> {
    let first = tree.unexpanded.start;
    let expand = |parents| Chunk::expand_packed(context.fork(), &tree.registry, parents);
    for chunk in pool.in_chunks(first..first + count, expand)? {
        let Ok(chunk) = chunk else { return Ok(false) };
        chunk.add_to(tree, context)?;
    }
    Ok(true)
}
