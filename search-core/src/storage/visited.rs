//! The states that a breadth-first search has seen, in the order it saw them.

use std::hash::Hash;

use prefetch_index::prefetch_index;

use super::bits::Bits;
use super::id_table::IdTable;
use super::space::Space;
use crate::contract::problem::SearchProblem;
use crate::contract::stop_reason::StopReason;
use crate::control::budget::{Budget, bytes_of};

const CACHED_TABLE_BYTES: usize = 16 << 10;
/// Larger than for a table, since nearby states tend to have nearby ranks.
const CACHED_BITMAP_BYTES: usize = 2 << 20;

pub(crate) struct Visited<S> {
    pub states: Vec<S>,
    pub(super) marks: Marks,
}

/// A breadth-first search never asks for a known state's id, so a bit for each rank is enough.
pub(super) enum Marks {
    Hashed(IdTable),
    Dense(Bits),
}

impl<S> Default for Visited<S> {
    fn default() -> Self {
        Self { states: Vec::new(), marks: Marks::Hashed(IdTable::default()) }
    }
}

impl<S: Clone + Eq + Hash> Visited<S> {
    /// Readies a set that is new or [cleared](Self::clear).
    pub fn prepare(&mut self, ranks: Option<usize>, budget: &Budget) -> Result<(), StopReason> {
        match (&mut self.marks, ranks) {
            (Marks::Hashed(table), None) => table.reset(budget),
            (Marks::Dense(bits), Some(ranks)) if bits.fits(ranks) => Ok(()),
            (_, ranks) => {
                budget.release(self.mark_bytes());
                self.marks = Marks::Hashed(IdTable::default());
                if let Some(ranks) = ranks {
                    self.marks = Marks::Dense(Bits::new(ranks, budget)?);
                }
                self.prepare(ranks, budget)
            }
        }
    }

    /// Takes time in proportion to the states held, not to the size of the table.
    pub fn clear<P: SearchProblem<State = S>>(&mut self, space: Space<'_, P>) {
        if let Marks::Dense(bits) = &mut self.marks {
            self.states.iter().flat_map(|state| space.key(state)).for_each(|key| bits.remove(key));
        }
        self.states.clear();
    }

    pub fn bytes(&self) -> usize {
        bytes_of(&self.states) + self.mark_bytes()
    }

    fn mark_bytes(&self) -> usize {
        match &self.marks {
            Marks::Hashed(table) => table.bytes(),
            Marks::Dense(bits) => bits.bytes(),
        }
    }

    /// Whether a look-up is likely to hit the cache, where it beats queueing a prefetch.
    pub fn is_cached(&self) -> bool {
        match &self.marks {
            Marks::Hashed(table) => table.live_bytes() <= CACHED_TABLE_BYTES,
            Marks::Dense(bits) => bits.bytes() <= CACHED_BITMAP_BYTES,
        }
    }

    #[inline(always)]
    pub fn prefetch(&self, key: u64) {
        match &self.marks {
            Marks::Hashed(table) => table.prefetch(key),
            Marks::Dense(bits) => bits.prefetch(key),
        }
    }

    /// Fetches the state that a look-up will compare with. Best some time after a prefetch.
    #[inline(always)]
    pub fn prefetch_twin(&self, key: u64) {
        if let Marks::Hashed(table) = &self.marks {
            prefetch_index(&self.states, table.guess(key));
        }
    }

    #[inline(always)]
    pub fn contains(&self, key: u64, state: &S) -> bool {
        match &self.marks {
            Marks::Hashed(table) => table.find(key, state, &self.states).is_ok(),
            Marks::Dense(bits) => bits.contains(key),
        }
    }

    /// Of the states from `first` on, which were appended unchecked, keeps those that are new.
    /// Only for dense storage.
    #[inline(always)]
    pub fn sift<P: SearchProblem<State = S>>(
        &mut self,
        space: Space<'_, P>,
        first: usize,
    ) -> Result<(), StopReason> {
        let (Marks::Dense(bits), Some(ranking)) = (&mut self.marks, space.ranking) else {
            unreachable!("the storage is dense");
        };
        let (new, is_in_range) =
            (ranking.sift)(space.problem, &mut self.states[first..], bits, ranking.count);
        self.states.truncate(first + new);
        is_in_range.then_some(()).ok_or(StopReason::RankOutOfRange)
    }

    /// Appends `state`, which the caller [holds](Space::hold), and returns whether it was new.
    #[inline(always)]
    pub fn insert<P: SearchProblem<State = S>>(
        &mut self,
        space: Space<'_, P>,
        key: u64,
        state: S,
    ) -> Result<bool, StopReason> {
        match &mut self.marks {
            Marks::Hashed(table) => {
                if let Err(vacancy) = table.find(key, &state, &self.states) {
                    space.budget.push(&mut self.states, state)?;
                    table.add_last(vacancy, key, &self.states, space.budget)?;
                    return Ok(true);
                }
            }
            Marks::Dense(bits) => {
                if !bits.contains(key) {
                    space.budget.push(&mut self.states, state)?;
                    bits.insert(key);
                    return Ok(true);
                }
            }
        }
        space.let_go(&state);
        Ok(false)
    }
}
