//! Expands the layers of a breadth-first search on several threads.
//!
//! A batch of states is cut into [chunks](super::chunk), which go through a [pipeline](super::pipeline).

use super::chunk::Chunk;
use super::pipeline::Scratch;
use super::threads::{BATCH_STATES, Fork, SyncProblem, Threads};
use crate::context::Context;
use crate::prelude::*;
use crate::store::{DistanceLayers, Layers, Radius, Sweep};
use crate::tables::{CHUNKS_PER_THREAD, Pool};

/// Small enough that the slots which a chunk looked up are still in the core's cache when it is written.
const CHUNK_SUCCESSORS: u64 = 2048;
/// This bounds the chunks that can pile up behind a stalled thread.
const BATCH_CHUNKS: usize = 1024;
/// Small, because a batch's successors take their full, unpacked size until they are added.
const PACKED_BATCH: usize = 4096;
const SCANNED_BATCH: usize = 1 << 14;

pub(crate) struct LayerThreads<S> {
    threads: Threads,
    scratch: Scratch<S>,
}

impl<S: Clone + Eq + std::hash::Hash + Send + Sync> LayerThreads<S> {
    pub fn new(context: &Context<impl SearchProblem>, threads: usize) -> Self {
        Self { threads: Threads::new(threads), scratch: Scratch::new(context) }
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
        // Long batches amortise the cost of waking the threads. But with hashing, duplicates within a
        // batch are found only by the one writer, so there batches are kept shorter.
        let most = if context.settings.ranking.is_some() { 8 * BATCH_STATES } else { BATCH_STATES };
        let wanted = layers.unexpanded().min(most).min(largest_chunk * BATCH_CHUNKS);
        let count = context.monitor.allow(wanted)?;
        let chunk_size = count.div_ceil(self.threads.count * CHUNKS_PER_THREAD).min(largest_chunk);
        let before = layers.table.registry.len();
        let is_whole = match layers.table.registry.packed() {
            Some(_) => expand_packed(pool, layers, context, count.min(PACKED_BATCH)),
            None => self.scratch.expand(pool, layers, context, count, chunk_size),
        };
        *context.stored() += (layers.table.registry.len() - before) as u64;
        // Fall back to one thread from the last good chunk, so that the memory limit stops the search only
        // if it would stop a one-thread search. If the system itself refused memory, the tables may be
        // inconsistent, so that error is passed on.
        if let Ok(false) | Err(StopReason::MemoryLimit) = is_whole {
            (self.threads.count, self.scratch) = (1, Scratch::new(context));
            layers.table.waiting = context.buffer();
            return Ok(());
        }
        is_whole.map(drop)
    }
}

/// [`Scratch::expand`] for packed states. The threads list successors, and then the caller packs them.
fn expand_packed<P: SyncProblem>(
    pool: &Pool,
    layers: &mut Layers<P>,
    context: &mut Context<P>,
    count: usize,
) -> Result<bool> {
    let (first, fork) = (layers.unexpanded.start, Fork::of(context));
    let expand = |parents| Chunk::expand_packed(fork.context(), &layers.table.registry, parents);
    for chunk in pool.in_chunks(first..first + count, expand)? {
        let Ok(chunk) = chunk else { return Ok(false) };
        chunk.add_to(layers, context)?;
    }
    Ok(true)
}
