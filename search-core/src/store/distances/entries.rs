//! The distances of states, at about a byte each.

use std::hash::Hash;

use crate::context::Context;
use crate::limits::Meter;
use crate::prelude::*;
use crate::tables::{Buffer, Registry, SmallNumbers, Successor};

/// Each with the cost of its move.
pub(crate) type Predecessors<S, C> = Buffer<Successor<S, C>>;
pub(crate) type PredecessorsOf<P> =
    Predecessors<<P as SearchProblem>::State, <P as SearchProblem>::Cost>;

pub(crate) type EntriesOf<P> = Entries<<P as SearchProblem>::State, <P as SearchProblem>::Cost>;

/// A state's entry is not its distance, but the number of that distance in a list, counting from 1.
/// Few distinct distances occur, so a byte is usually enough, whatever the cost type.
pub(crate) struct Entries<S, C> {
    /// `None` when `numbers` is indexed by rank.
    registry: Option<Registry<S>>,
    pub numbers: SmallNumbers,
    pub distances: Buffer<Sum<C>>,
    /// How many states have a distance.
    pub len: usize,
}

impl<S: Clone + Eq + Hash, C: Cost> Entries<S, C> {
    pub(super) fn new(context: &Context<impl SearchProblem<State = S>>) -> Result<Self> {
        let ranks = context.settings.rank_count();
        let mut entries = Self::dense(ranks.unwrap_or(0), context.meter)?;
        if ranks.is_none() {
            let registry = entries.registry.insert(Registry::new(context.meter));
            registry.reset(None, context.settings.packing)?;
        }
        Ok(entries)
    }

    pub fn dense(ranks: usize, meter: &Meter) -> Result<Self> {
        let numbers = SmallNumbers::zeros_up_to(0, ranks, meter)?;
        Ok(Self { registry: None, numbers, distances: Buffer::new(meter), len: 0 })
    }

    #[inline(always)]
    pub fn get(&self, key: u64, state: &S) -> Option<Sum<C>> {
        self.distance_at(self.index(key, state)?)
    }

    /// Where the entry of `state` is. `None` if a hashed table has none.
    #[inline(always)]
    pub fn index(&self, key: u64, state: &S) -> Option<usize> {
        match &self.registry {
            Some(registry) => registry.find(key, state).ok().map(|id| id as usize),
            None => Some(key as usize),
        }
    }

    #[inline(always)]
    pub fn distance_at(&self, index: usize) -> Option<Sum<C>> {
        self.distance(self.numbers.get(index))
    }

    /// Makes room for the entry of a state, and returns its index.
    #[inline(always)]
    pub(super) fn reserve(
        &mut self,
        problem: &impl SearchProblem<State = S>,
        key: u64,
        state: &S,
    ) -> Result<usize> {
        let Some(registry) = &mut self.registry else { return Ok(key as usize) };
        let index = registry.intern(problem, key, state)? as usize;
        self.numbers.extend_to(index + 1).map(|()| index)
    }

    pub fn distance(&self, number: u32) -> Option<Sum<C>> {
        self.distances.get((number as usize).wrapping_sub(1)).copied()
    }

    /// Adds a distance to the list, and returns its number.
    pub(super) fn add_distance(&mut self, distance: Sum<C>) -> Result<u32> {
        let number = u32::try_from(self.distances.len() + 1).or(Err(StopReason::OutOfResources))?;
        self.distances.reserve(1)?;
        self.numbers.allow(number)?;
        self.distances.push_reserved(distance);
        Ok(number)
    }

    pub(super) fn prefetch(&self, key: u64) {
        match &self.registry {
            Some(registry) => registry.prefetch(key),
            None => self.numbers.rank_array().prefetch(key as usize),
        }
    }

    /// Whether a move to a state at `distance` is the first one out of `predecessor`, or the best.
    #[inline(always)]
    pub(super) fn is_improved_by(&self, predecessor: &Successor<S, C>, distance: Sum<C>) -> bool {
        improves(self.get(predecessor.key, &predecessor.state), distance, predecessor.edge)
    }
}

/// Whether a move of cost `edge` to a state at `distance` is better than the `known` way.
#[inline(always)]
pub(super) fn improves<C: Cost>(known: Option<Sum<C>>, distance: Sum<C>, edge: C) -> bool {
    known.is_none_or(|known| distance.plus(edge).map_or(!C::OVERFLOW_IS_DEAREST, |new| new < known))
}
