//! The states that one process owns.

use std::ops::Range;

use super::prelude::*;
use crate::tables::{Bitmap, Buffer, Registry, Successor, hash_of};

/// Where a state is kept.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Address {
    pub process: usize,
    pub id: usize,
}

pub(super) struct Shard<'a, P: SearchProblem> {
    problem: &'a P,
    processes: u64,
    is_dense: bool,
    pub registry: Registry<P::State, Bitmap>,
    /// The states of the current layer that are yet to be expanded.
    pub unexpanded: Range<usize>,
    /// `None` when no path will be asked for.
    parents: Option<Parents>,
    /// The states that are waiting to be looked up, each with its parent's id.
    queued: Buffer<Successor<P::State, u32>>,
}

struct Parents {
    /// The id of each state's parent, in the process that owns the parent.
    ids: Buffer<u32>,
    /// The process that owns each state's parent, run-length encoded as (first id of the run, process).
    /// The process is `None` for the starts.
    senders: Buffer<(usize, Option<usize>)>,
}

impl<'a, P: SearchProblem> Shard<'a, P> {
    /// Large enough for the first state's prefetch to finish by the time the last state is queued.
    const BATCH: usize = 256;

    pub fn new(context: &Context<'a, P>, processes: usize, keeps_paths: bool) -> Result<Self> {
        let Context { problem, settings, meter, .. } = *context;
        let ranks = settings.rank_count().map(|ranks| ranks.div_ceil(processes));
        let mut registry = Registry::new(meter);
        registry.reset(ranks, settings.packing)?;
        let parents =
            keeps_paths.then(|| Parents { ids: context.buffer(), senders: context.buffer() });
        let (processes, is_dense, queued) = (processes as u64, ranks.is_some(), context.buffer());
        Ok(Self { problem, processes, is_dense, registry, unexpanded: 0..0, parents, queued })
    }

    /// The process that owns the state with this [key](Context::key), and the state's key in that shard.
    pub fn place(&self, key: u64) -> (usize, u64) {
        // Hashing again keeps the owner independent of the bits that choose a slot in its table.
        let pick = |value: u64| ((hash_of(&value) >> 32) * self.processes) >> 32;
        if !self.is_dense {
            return (pick(key) as usize, key);
        }
        // Each process gets one rank from every run of `processes` ranks, so it needs only its share of
        // the bitmap. A hash rotates each run, so that a problem with strided ranks stays balanced.
        let run = key / self.processes;
        let owner = key % self.processes + pick(run);
        (owner.checked_sub(self.processes).unwrap_or(owner) as usize, run)
    }

    pub fn queue(&mut self, successor: Successor<P::State, u32>) -> Result<()> {
        self.registry.prefetch(successor.key);
        self.queued.push_state(self.problem, successor)
    }

    pub fn has_a_batch(&self) -> bool {
        self.queued.len() >= Self::BATCH
    }

    /// Stores the new ones among the queued states, which came from `sender`. Returns their ids.
    pub fn admit(&mut self, sender: Option<usize>) -> Result<Range<usize>> {
        let first = self.registry.len();
        self.queued.drain_with(|queued| {
            for Successor { state, key, edge: parent } in queued {
                if self.registry.add(self.problem, key, state)?
                    && let Some(parents) = &mut self.parents
                {
                    parents.ids.push(parent)?;
                }
            }
            Ok(())
        })?;
        let added = first..self.registry.len();
        if let Some(Parents { senders, .. }) = &mut self.parents {
            u32::try_from(added.end).map_err(|_| StopReason::OutOfResources)?;
            if !added.is_empty() && senders.last().is_none_or(|&(_, last)| last != sender) {
                senders.push((first, sender))?;
            }
        }
        Ok(added)
    }

    pub fn next_layer(&mut self) {
        let mut finished = self.unexpanded.end;
        // With dense storage the bitmap detects duplicates, so finished states are needed only for paths.
        if self.is_dense && self.parents.is_none() {
            self.registry.forget(self.problem, finished);
            finished = 0;
        }
        self.unexpanded = finished..self.registry.len();
    }

    /// `None` for a start.
    pub fn parent(&self, id: usize) -> Option<Address> {
        let Parents { ids, senders } = self.parents.as_ref()?;
        let run = senders.partition_point(|&(first, _)| first <= id) - 1;
        Some(Address { process: senders[run].1?, id: ids[id] as usize })
    }
}
