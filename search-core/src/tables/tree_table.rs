//! The states that a breadth-first search has reached, each with its parent.

use std::hash::Hash;

use super::bitmap::Bitmap;
use super::buffer::Buffer;
use super::packing::Packing;
use super::parent_links::ParentLinks;
use super::records::Records;
use super::registry::Registry;
use super::successor::Successor;
use crate::limits::Meter;
use crate::prelude::*;

/// How many look-ups are in flight.
const AHEAD: usize = 40;

/// Ids count states in the order of discovery, so the registry is also the search's queue.
pub(crate) struct TreeTable<S> {
    pub registry: Registry<S, Bitmap>,
    /// `None` when no path will be asked for.
    pub parents: Option<ParentLinks>,
    /// Successors that have been listed and wait to be looked up, each with the id of its parent.
    pub waiting: Buffer<Successor<S, usize>>,
    /// The same for packed states: their bytes, and the hash and the parent of each.
    pub packed_waiting: Option<Box<PackedSuccessors>>,
    /// How many slots a [sieve](super::sieve) keeps for the successors of one state.
    pub(super) least_slots: usize,
}

type PackedSuccessors = (Records, Buffer<(u64, usize)>);

impl<S: Clone + Eq + Hash> TreeTable<S> {
    /// It must be [reset](Self::reset) before use.
    #[inline]
    pub fn new(meter: &Meter) -> Self {
        let (registry, waiting) = (Registry::new(meter), Buffer::new(meter));
        Self { registry, parents: None, waiting, packed_waiting: None, least_slots: 0 }
    }

    /// Empties it and keeps its memory, as [`Registry::reset`] does.
    #[inline]
    pub fn reset(&mut self, ranks: Option<usize>, packing: Option<Packing<S>>) -> Result<()> {
        self.parents.get_or_insert_with(|| ParentLinks::new(self.waiting.meter())).clear();
        self.waiting.clear();
        self.least_slots = 8;
        self.registry.reset(ranks, packing)
    }

    /// Adds a successor, unless its state is known. Parents must come in rising order.
    #[inline(always)]
    pub fn add(
        &mut self,
        problem: &impl SearchProblem<State = S>,
        new: Successor<S, usize>,
    ) -> Result<()> {
        add_if_new(problem, &mut self.registry, &mut self.parents, new)
    }

    /// Adds all the waiting successors. If memory is refused, it also returns the first parent that has
    /// not had all its successors added.
    pub fn add_waiting(
        &mut self,
        problem: &impl SearchProblem<State = S>,
    ) -> Result<(), (usize, StopReason)> {
        let Self { registry, parents, waiting, .. } = self;
        // Processors drop prefetches that come in a burst, so most are spread over the loop.
        waiting.iter().take(AHEAD).for_each(|first| registry.prefetch(first.key));
        waiting.drain_with(|mut waiting| {
            while let Some(successor) = waiting.next() {
                if let Some(later) = waiting.as_slice().get(..AHEAD) {
                    registry.prefetch(later[AHEAD - 1].key);
                    registry.prefetch_match(later[AHEAD / 4].key);
                }
                let parent = successor.edge;
                add_if_new(problem, registry, parents, successor).map_err(|why| (parent, why))?;
            }
            Ok(())
        })
    }
}

#[inline(always)]
fn add_if_new<P: SearchProblem>(
    problem: &P,
    registry: &mut Registry<P::State, Bitmap>,
    parents: &mut Option<ParentLinks>,
    Successor { state, key, edge: parent }: Successor<P::State, usize>,
) -> Result<()> {
    if let Some(vacancy) = registry.vacancy(key, &state) {
        let state = registry.shrunk(state);
        let vacancy = registry.reserve(problem, vacancy, (key, &state))?;
        if let Some(parents) = parents {
            parents.reserve(parent, 1).inspect_err(|_| registry.unreserve(problem, &state))?;
            parents.push(parent, 1);
        }
        registry.insert(vacancy, key, state);
    }
    Ok(())
}
