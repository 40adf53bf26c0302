//! The states that one process owns.

use std::hash::Hash;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::context::Context;
use crate::prelude::*;
use crate::tables::{Bitmap, Buffer, Registry, Successor, hash_of};

/// Where a state is kept.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Address {
    pub process: usize,
    pub id: usize,
}

/// Deals states out to processes.
#[derive(Clone, Copy)]
pub(super) struct Partition {
    pub processes: u64,
    pub is_dense: bool,
}

impl Partition {
    /// The owner of the state with this [key](Context::key), and its key there.
    #[inline]
    pub fn place(self, key: u64) -> (usize, u64) {
        // Hashing again keeps the owner independent of the bits that choose a slot in its table.
        let pick = |value: u64| ((hash_of(&value) >> 32) * self.processes) >> 32;
        if !self.is_dense {
            return (pick(key) as usize, key);
        }
        // Each run of ranks is dealt one to a process, so each needs only its part of the bitmap.
        // A hash rotates the run, so that a problem with strided ranks stays balanced.
        let run = key / self.processes;
        let owner = key % self.processes + pick(run);
        (owner.checked_sub(self.processes).unwrap_or(owner) as usize, run)
    }
}

pub(super) struct Shard<S> {
    pub registry: Registry<S, Bitmap>,
    /// The states of the current layer that are yet to be expanded.
    pub unexpanded: Range<usize>,
    /// `None` when no path will be asked for.
    parents: Option<Parents>,
    /// Each with its parent's id.
    queued: Buffer<Successor<S, u32>>,
}

struct Parents {
    /// The id of each state's parent, in the process that has the parent.
    ids: Buffer<u32>,
    /// States come in long runs from one process: the first id of each run, and the process.
    /// The starts have none.
    senders: Buffer<(usize, Option<usize>)>,
}

impl<S: Clone + Eq + Hash> Shard<S> {
    /// Enough that the first one's slot has reached the cache when the last is queued.
    const BATCH: usize = 256;

    pub fn new<P: SearchProblem<State = S>>(
        &Context { settings, meter, .. }: &Context<P>,
        processes: usize,
        keeps_paths: bool,
    ) -> Result<Self, StopReason> {
        let mut registry = Registry::new(meter);
        registry.reset(
            settings.rank_count().map(|ranks| ranks.div_ceil(processes)),
            settings.packing,
        )?;
        let parents =
            keeps_paths.then(|| Parents { ids: Buffer::new(meter), senders: Buffer::new(meter) });
        Ok(Self { registry, unexpanded: 0..0, parents, queued: Buffer::new(meter) })
    }

    pub fn queue<P: SearchProblem<State = S>>(
        &mut self,
        problem: &P,
        successor: Successor<S, u32>,
    ) -> Result<(), StopReason> {
        self.registry.prefetch(successor.key);
        self.queued.push_state(problem, successor)
    }

    pub fn has_a_batch(&self) -> bool {
        self.queued.len() >= Self::BATCH
    }

    /// Stores the new ones among the queued states, which came from `sender`. Returns their ids.
    pub fn admit<P: SearchProblem<State = S>>(
        &mut self,
        problem: &P,
        sender: Option<usize>,
    ) -> Result<Range<usize>, StopReason> {
        let first = self.registry.len();
        self.queued.drain_with(|queued| {
            for Successor { state, key, edge: parent } in queued {
                if self.registry.add(problem, key, state)?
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

    pub fn next_layer<P: SearchProblem<State = S>>(&mut self, context: &Context<P>) {
        let mut finished = self.unexpanded.end;
        // A bitmap remembers the finished states, so only paths would need them.
        if context.settings.ranking.is_some() && self.parents.is_none() {
            self.registry.forget(context.problem, finished);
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
