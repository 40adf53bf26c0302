//! Expands the layers of a breadth-first search on several threads.
//!
//! A batch of states is cut into [chunks](super::chunk), which go through a [pipeline](super::pipeline).

use super::chunk::Chunk;
use super::pipeline::{Pipeline, Schedule, Writer};
use super::threads::{BATCH_STATES, Fork, SyncProblem, Threads};
use crate::context::Context;
use crate::limits::Meter;
use crate::prelude::*;
use crate::store::{DistanceLayers, Layers, Radius, Sweep};
use crate::tables::{Buffer, CHUNKS_PER_THREAD, Pool, Successor, TreeTable};

/// Few enough that what a chunk looked up is still in its core's cache when it is written.
const CHUNK_SUCCESSORS: u64 = 2048;
/// This bounds the chunks that can pile up behind a stalled thread.
const BATCH_CHUNKS: usize = 1024;
/// A batch's successors wait unpacked, so there should be few.
const PACKED_BATCH: usize = 4096;
const SCANNED_BATCH: usize = 1 << 14;

pub(crate) struct LayerThreads<S> {
    threads: Threads,
    scratch: Scratch<S>,
}

/// Buffers kept from one batch for the next.
struct Scratch<S> {
    added: Buffer<S>,
    successors: Vec<Buffer<Successor<S, usize>>>,
    /// For each state of the batch, the id of its parent. Empty if paths are not kept.
    parents: Buffer<usize>,
}

impl<S: Clone + Eq + std::hash::Hash + Send + Sync> LayerThreads<S> {
    pub fn new(context: &Context<impl SearchProblem>, threads: usize) -> Self {
        Self { threads: Threads::new(threads), scratch: Scratch::new(context.meter) }
    }

    /// [`Sweep::expand`] on the threads.
    pub fn expand_sweep<P: SyncProblem<State = S>>(
        &mut self,
        sweep: &mut Sweep<P>,
        context: &mut Context<P>,
    ) -> Result<()> {
        match sweep {
            Sweep::Queued(layers) => self.expand(layers, context),
            Sweep::Scanned(scan) => scan.expand(context, SCANNED_BATCH, |context, batch, found| {
                let mut radius = Radius::new();
                let list = |fork: &mut Context<P>, part, own: &mut _| batch.list(fork, part, own);
                self.threads
                    .gather(context, (batch.len(), found), list, |it| radius.note_move(it))?;
                Ok(radius.cheapest_move)
            }),
        }
    }

    /// [`DistanceLayers::expand`] on the threads.
    pub fn expand_distances<P: Reversible + SyncProblem>(
        &self,
        layers: &mut DistanceLayers<P>,
        context: &mut Context<P>,
    ) -> Result<()> {
        layers.expand(context, BATCH_STATES, |context, batch, found| {
            let list = |fork: &mut Context<P>, part, own: &mut _| batch.list(fork, part, own);
            self.threads.gather(context, (batch.len(), found), list, drop)
        })
    }

    /// [`Layers::expand`] on the threads.
    pub fn expand<P: SyncProblem<State = S>>(
        &mut self,
        layers: &mut Layers<P>,
        context: &mut Context<P>,
    ) -> Result<()> {
        let Some(pool) = self.threads.pool_for(context, layers.unexpanded())? else {
            return layers.expand(context);
        };
        let Stats { expanded, generated, .. } = context.monitor.progress.stats;
        let branching = generated.div_ceil(expanded.max(1)).max(1);
        let largest_chunk = CHUNK_SUCCESSORS.div_ceil(branching) as usize;
        // Threads fall asleep between batches, so long ones pay. But with hashing only the writer
        // can tell a batch's own states, so there it pays to keep them few.
        let most = if context.settings.ranking.is_some() { 8 * BATCH_STATES } else { BATCH_STATES };
        let count = context
            .monitor
            .allow(layers.unexpanded().min(most).min(largest_chunk * BATCH_CHUNKS))?;
        let chunk_size = count.div_ceil(self.threads.count * CHUNKS_PER_THREAD).min(largest_chunk);
        let before = layers.table.registry.len();
        let is_whole = match layers.table.registry.packed() {
            Some(_) => expand_packed(pool, layers, context, count.min(PACKED_BATCH)),
            None => self.scratch.expand(pool, layers, context, [count, chunk_size]),
        };
        *context.stored() += (layers.table.registry.len() - before) as u64;
        // One thread goes on from the last good chunk, so that a memory limit stops the search only
        // if it would stop one thread. After a refusal by the system, the tables may not be whole.
        if let Ok(false) | Err(StopReason::MemoryLimit) = is_whole {
            (self.threads.count, self.scratch) = (1, Scratch::new(context.meter));
            layers.table.waiting = context.buffer();
            return Ok(());
        }
        is_whole.map(drop)
    }
}

impl<S: Clone + Eq + std::hash::Hash + Send + Sync> Scratch<S> {
    fn new(meter: &Meter) -> Self {
        Self { added: Buffer::new(meter), successors: Vec::new(), parents: Buffer::new(meter) }
    }

    /// Expands `count` states, or the first of them. False if the threads could not finish.
    fn expand<P: SyncProblem<State = S>>(
        &mut self,
        pool: &Pool,
        layers: &mut Layers<P>,
        context: &mut Context<P>,
        [count, chunk_size]: [usize; 2],
    ) -> Result<bool> {
        let first = layers.unexpanded.start;
        self.parents.clear();
        if layers.table.parents.is_some() {
            (first..first + count)
                .try_for_each(|id| self.parents.push(layers.parent_or_self(id)))?;
        }
        let TreeTable { registry, parents, .. } = &mut layers.table;
        registry.grow_table(0, pool)?;
        let Some(shared) = registry.share() else { return Ok(false) };
        let writer = Writer {
            added: &mut self.added,
            parents: parents.as_mut(),
            radius: &mut layers.radius,
        };
        let schedule = Schedule::new(first..first + count, writer, &mut self.successors);
        let pipeline = Pipeline::new(Fork::of(context), &shared, chunk_size, schedule);
        let parent_of = |id: usize| self.parents.get(id - first).copied().unwrap_or(id);
        pool.scope(|scope| {
            (1..pool.size()).for_each(|_| scope.spawn(|_| pipeline.work(parent_of)));
            pipeline.work(parent_of);
        })?;
        let Schedule { turn, written, waiting, has_failed, .. } = pipeline.finish();
        registry.append_claimed(&mut self.added);
        layers.unexpanded.start = turn;
        context.monitor.count(written.0, written.1);
        // These chunks found the registry full, or come after a fault.
        for (first, chunk) in waiting {
            if first == layers.unexpanded.start {
                layers.table.registry.grow_table(chunk.successors.len(), pool)?;
                chunk.add_to(layers, context)?;
            }
        }
        Ok(!has_failed)
    }
}

/// [`Scratch::expand`] for packed states. The threads list successors, and then the caller packs them.
fn expand_packed<P: SyncProblem>(
    pool: &Pool,
    layers: &mut Layers<P>,
    context: &mut Context<P>,
    count: usize,
) -> Result<bool> {
    let (first, fork, registry) =
        (layers.unexpanded.start, Fork::of(context), &layers.table.registry);
    let expand = |parents| Chunk::expand_packed(fork.context(), registry, parents);
    for chunk in pool.in_chunks(first..first + count, expand)? {
        let Ok(chunk) = chunk else { return Ok(false) };
        chunk.add_to(layers, context)?;
    }
    Ok(true)
}
