//! The states that one process owns.

use std::hash::Hash;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::contract::problem::SearchProblem;
use crate::contract::stop_reason::StopReason;
use crate::storage::hash::hash_of;
use crate::storage::space::Space;
use crate::storage::visited::Visited;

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
    /// The owner of the state with this [key](Space::key), and its key there.
    #[inline(always)]
    pub fn place(self, key: u64) -> (usize, u64) {
        // Hashing again keeps the owner independent of the bits that choose a slot in its table.
        let pick = |value: u64| ((hash_of(&value) >> 32) * self.processes) >> 32;
        if !self.is_dense {
            return (pick(key) as usize, key);
        }
        // A run of ranks goes one to each process, so each needs only its part of the bitmap. The
        // hash turns the run, lest a problem that uses every other rank leave processes idle.
        let run = key / self.processes;
        let owner = key % self.processes + pick(run);
        (owner.checked_sub(self.processes).unwrap_or(owner) as usize, run)
    }
}

/// A held state on its way into its owner's share.
pub(super) struct Arrival<S> {
    pub state: S,
    pub key: u64,
    pub parent: u32,
}

pub(super) struct Share<S> {
    pub visited: Visited<S>,
    /// The states of the current layer that are yet to be expanded.
    pub unexpanded: Range<usize>,
    /// `None` when no path will be asked for.
    lineage: Option<Lineage>,
    arrivals: Vec<Arrival<S>>,
}

#[derive(Default)]
struct Lineage {
    /// The id of each state's parent, in the process that has the parent.
    parents: Vec<u32>,
    /// States come in long runs from one process: the first id of each run, and the process.
    /// The starts have none.
    senders: Vec<(usize, Option<usize>)>,
}

impl<S: Clone + Eq + Hash> Share<S> {
    /// Enough that the first one's slot has reached the cache when the last is queued.
    const BATCH: usize = 256;

    pub fn new<P: SearchProblem>(
        space: Space<'_, P>,
        processes: usize,
        keeps_paths: bool,
    ) -> Result<Self, StopReason> {
        let mut visited = Visited::default();
        visited.prepare(space.rank_count().map(|ranks| ranks.div_ceil(processes)), space.budget)?;
        let lineage = keeps_paths.then(Lineage::default);
        Ok(Self { visited, unexpanded: 0..0, lineage, arrivals: Vec::new() })
    }

    #[inline(always)]
    pub fn queue<P: SearchProblem>(
        &mut self,
        space: Space<'_, P>,
        arrival: Arrival<S>,
    ) -> Result<(), StopReason> {
        self.visited.prefetch(arrival.key);
        space.budget.push(&mut self.arrivals, arrival)
    }

    pub fn has_a_batch(&self) -> bool {
        self.arrivals.len() >= Self::BATCH
    }

    /// Stores the new ones among the queued states, which came from `sender`. Returns their ids.
    pub fn admit<P: SearchProblem<State = S>>(
        &mut self,
        space: Space<'_, P>,
        sender: Option<usize>,
    ) -> Result<Range<usize>, StopReason> {
        let first = self.visited.states.len();
        for Arrival { state, key, parent } in self.arrivals.drain(..) {
            if self.visited.insert(space, key, state)?
                && let Some(lineage) = &mut self.lineage
            {
                space.budget.push(&mut lineage.parents, parent)?;
            }
        }
        let added = first..self.visited.states.len();
        if let Some(Lineage { senders, .. }) = &mut self.lineage {
            u32::try_from(added.end).map_err(|_| StopReason::OutOfResources)?;
            if !added.is_empty() && senders.last().is_none_or(|&(_, last)| last != sender) {
                space.budget.push(senders, (first, sender))?;
            }
        }
        Ok(added)
    }

    pub fn next_layer<P: SearchProblem<State = S>>(&mut self, space: Space<'_, P>) {
        let mut finished = self.unexpanded.end;
        // A bitmap remembers the finished states, so only paths would need them.
        if space.ranking.is_some() && self.lineage.is_none() {
            self.visited.states.drain(..finished).for_each(|state| space.let_go(&state));
            finished = 0;
        }
        self.unexpanded = finished..self.visited.states.len();
    }

    /// `None` for a start.
    pub fn parent(&self, id: usize) -> Option<Address> {
        let Lineage { parents, senders } = self.lineage.as_ref()?;
        let run = senders.partition_point(|&(first, _)| first <= id) - 1;
        Some(Address { process: senders[run].1?, id: parents[id] as usize })
    }
}
