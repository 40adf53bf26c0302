//! Gives each distinct state a 32-bit id, counting from 0.

use std::hash::Hash;

use prefetch_index::prefetch_index;

use super::id_table::{IdTable, MAX_STATES, Vacancy};
use crate::contract::stop_reason::StopReason;
use crate::control::budget::{Budget, bytes_of};

pub(crate) struct Interner<S> {
    states: Vec<S>,
    index: Index,
}

enum Index {
    Hashed(IdTable),
    /// A rank's entry is `first + id`. Smaller entries are left from earlier searches, so raising
    /// `first` empties the table without touching it.
    Dense {
        entries: Vec<u32>,
        first: u32,
    },
}

/// The index, for a loop that would rather not ask its kind each time round.
pub(crate) enum View<'a, F> {
    Hashed(&'a IdTable),
    /// The id at a rank: one that is out of range if there is none.
    Dense(F),
}

impl<S> Default for Interner<S> {
    fn default() -> Self {
        Self { states: Vec::new(), index: Index::Hashed(IdTable::default()) }
    }
}

impl<S: Eq + Hash> Interner<S> {
    pub fn new(ranks: Option<usize>, budget: &Budget) -> Result<Self, StopReason> {
        let mut interner = Self::default();
        interner.prepare(ranks, budget)?;
        Ok(interner)
    }

    /// Readies an interner that is new or [cleared](Self::clear).
    pub fn prepare(&mut self, ranks: Option<usize>, budget: &Budget) -> Result<(), StopReason> {
        match (&mut self.index, ranks) {
            (Index::Hashed(table), None) => table.reset(budget),
            (Index::Dense { entries, .. }, Some(ranks)) if entries.len() == ranks => Ok(()),
            (_, ranks) => {
                budget.release(self.index_bytes());
                self.index = Index::Hashed(IdTable::default());
                if let Some(ranks) = ranks {
                    self.index = Index::Dense { entries: budget.zeroed(ranks)?, first: 1 };
                }
                self.prepare(ranks, budget)
            }
        }
    }

    pub fn clear(&mut self) {
        if let Index::Dense { entries, first } = &mut self.index {
            *first += self.states.len() as u32;
            if *first as usize > MAX_STATES {
                entries.fill(0);
                *first = 1;
            }
        }
        self.states.clear();
    }

    pub fn bytes(&self) -> usize {
        bytes_of(&self.states) + self.index_bytes()
    }

    fn index_bytes(&self) -> usize {
        match &self.index {
            Index::Hashed(table) => table.bytes(),
            Index::Dense { entries, .. } => bytes_of(entries),
        }
    }

    #[inline(always)]
    pub fn states(&self) -> &[S] {
        &self.states
    }

    #[inline(always)]
    pub fn prefetch(&self, key: u64) {
        match &self.index {
            Index::Hashed(table) => table.prefetch(key),
            Index::Dense { entries, .. } => prefetch_index(entries, key as usize),
        }
    }

    #[inline(always)]
    pub fn find(&self, key: u64, state: &S) -> Result<u32, Vacancy> {
        match &self.index {
            Index::Hashed(table) => table.find(key, state, &self.states),
            Index::Dense { entries, first } => {
                entries[key as usize].checked_sub(*first).ok_or(Vacancy(key as usize))
            }
        }
    }

    #[inline(always)]
    pub fn view(&self) -> View<'_, impl Fn(u64) -> usize> {
        match &self.index {
            Index::Hashed(table) => View::Hashed(table),
            Index::Dense { entries, first } => {
                let (entries, first) = (&entries[..], *first);
                View::Dense(move |key| entries[key as usize].wrapping_sub(first) as usize)
            }
        }
    }

    /// Adds a state that [`find`](Self::find) has just missed.
    #[inline(always)]
    pub fn add(
        &mut self,
        vacancy: Vacancy,
        key: u64,
        state: S,
        budget: &Budget,
    ) -> Result<u32, StopReason> {
        let id = self.states.len();
        budget.push(&mut self.states, state)?;
        match &mut self.index {
            Index::Hashed(table) => table.add_last(vacancy, key, &self.states, budget)?,
            Index::Dense { .. } if id >= MAX_STATES => return Err(StopReason::OutOfResources),
            Index::Dense { entries, first } => entries[vacancy.0] = *first + id as u32,
        }
        Ok(id as u32)
    }
}
