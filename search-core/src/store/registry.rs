//! The state registry: keeps each distinct state once, and gives it an id, counting from 0.

use std::hash::Hash;

use prefetch_index::prefetch_index;

use super::bitmap::Bitmap;
use super::buffer::Buffer;
use super::domain::Domain;
use super::id_table::{IdTable, Vacancy};
use super::meter::Meter;
use super::rank_table::{DenseIndex, RankTable};
use crate::problem::traits::SearchProblem;
use crate::report::stop_reason::StopReason;

const CACHED_TABLE_BYTES: usize = 16 << 10;
/// Larger than for a table, since nearby states tend to have nearby ranks.
const CACHED_BITMAP_BYTES: usize = 2 << 20;

/// Adding a state takes two calls, [`reserve`](Self::reserve) and [`insert`](Self::insert). Only
/// the first can fail, so a search can make room in all its tables before it changes any.
pub(crate) struct Registry<S, D = RankTable> {
    pub(super) states: Buffer<S>,
    pub(super) index: Index<D>,
}

pub(super) enum Index<D> {
    Hashed(IdTable),
    Dense(D),
}

impl<S, D> Registry<S, D> {
    /// It must be [reset](Self::reset) before use.
    #[inline]
    pub fn new(meter: &Meter) -> Self {
        Self { states: Buffer::new(meter), index: Index::Hashed(IdTable::default()) }
    }

    /// Every state, by its id.
    #[inline]
    pub fn states(&self) -> &[S] {
        &self.states
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.states.len()
    }
}

impl<S: Eq + Hash, D: DenseIndex> Registry<S, D> {
    /// Empties the registry and keeps its memory. It is dense if the number of `ranks` is given.
    pub fn reset(&mut self, ranks: Option<usize>) -> Result<(), StopReason> {
        let len = self.len();
        self.states.clear();
        match (&mut self.index, ranks) {
            (Index::Hashed(table), None) => table.reset(self.states.meter())?,
            (Index::Dense(index), Some(ranks)) if index.fits(ranks) => index.clear(len),
            _ => {
                // The old index is freed before the new one is charged.
                self.index = Index::Hashed(IdTable::default());
                match ranks {
                    Some(ranks) => self.index = Index::Dense(D::new(ranks, self.states.meter())?),
                    None => self.reset(None)?,
                }
            }
        }
        Ok(())
    }

    #[inline]
    pub fn prefetch(&self, key: u64) {
        match &self.index {
            Index::Hashed(table) => table.prefetch(key),
            Index::Dense(index) => index.prefetch(key),
        }
    }

    /// Fetches the state that a look-up will compare with. Best some time after a prefetch.
    #[inline]
    pub fn prefetch_match(&self, key: u64) {
        if let Index::Hashed(table) = &self.index {
            prefetch_index(self.states(), table.guess(key));
        }
    }

    /// Where `state` belongs, or `None` if it is known.
    #[inline(always)]
    pub fn vacancy(&self, key: u64, state: &S) -> Option<Vacancy> {
        match &self.index {
            Index::Hashed(table) => table.find(key, state, &self.states).err(),
            Index::Dense(index) => (!index.contains(key)).then_some(Vacancy(0)),
        }
    }

    /// Makes room for a state that a look-up has just missed. That may move its vacancy.
    #[inline(always)]
    pub fn reserve<P: SearchProblem<State = S>>(
        &mut self,
        problem: &P,
        mut vacancy: Vacancy,
        (key, state): (u64, &S),
    ) -> Result<Vacancy, StopReason> {
        match &mut self.index {
            Index::Hashed(table) if self.states.len() >= table.capacity => {
                vacancy = table.grow(&self.states, key)?;
            }
            Index::Dense(_) if self.states.len() >= D::MAX_STATES => {
                return Err(StopReason::OutOfResources);
            }
            _ => {}
        }
        self.states.reserve_state(problem, state)?;
        Ok(vacancy)
    }

    /// Repays what was [reserved](Self::reserve) for a state that will not be inserted.
    pub fn unreserve<P: SearchProblem<State = S>>(&mut self, problem: &P, state: &S) {
        self.states.refund_heap_bytes(problem.heap_bytes(state));
    }

    /// Adds `state` unless it is known, and returns whether it was new.
    #[inline]
    pub fn add<P: SearchProblem<State = S>>(
        &mut self,
        problem: &P,
        key: u64,
        state: S,
    ) -> Result<bool, StopReason> {
        let Some(vacancy) = self.vacancy(key, &state) else { return Ok(false) };
        let vacancy = self.reserve(problem, vacancy, (key, &state))?;
        self.insert(vacancy, key, state);
        Ok(true)
    }

    /// Adds the state for which room was just [reserved](Self::reserve).
    #[inline(always)]
    pub fn insert(&mut self, vacancy: Vacancy, key: u64, state: S) {
        let id = self.len();
        self.states.push_reserved(state);
        match &mut self.index {
            Index::Hashed(table) => table.insert(vacancy, key, id),
            Index::Dense(index) => index.insert(key, id),
        }
    }
}

impl<S: Eq + Hash> Registry<S, RankTable> {
    /// The id of `state`, or where it belongs.
    #[inline(always)]
    pub fn find(&self, key: u64, state: &S) -> Result<u32, Vacancy> {
        match &self.index {
            Index::Hashed(table) => table.find(key, state, &self.states),
            Index::Dense(table) => table.get(key).ok_or(Vacancy(0)),
        }
    }

    /// Makes every state's key its hash. No state may be added afterwards. If it fails, none is found.
    pub fn freeze_hashed(&mut self) -> Result<(), StopReason> {
        if let Index::Dense(_) = self.index {
            self.index = Index::Hashed(IdTable::default());
            self.index = Index::Hashed(IdTable::frozen(&self.states, self.states.meter())?);
        }
        Ok(())
    }

    /// The id of `state`, which is copied in if it is new.
    pub fn intern<P: SearchProblem<State = S>>(
        &mut self,
        problem: &P,
        (key, state): (u64, &S),
    ) -> Result<u32, StopReason>
    where
        S: Clone,
    {
        self.find(key, state).or_else(|vacancy| {
            let vacancy = self.reserve(problem, vacancy, (key, state))?;
            self.insert(vacancy, key, state.clone());
            Ok(self.len() as u32 - 1)
        })
    }
}

impl<S: Eq + Hash> Registry<S, Bitmap> {
    /// Whether a look-up is likely to hit the cache, where prefetching only costs time.
    #[inline]
    pub fn fits_in_cache(&self) -> bool {
        match &self.index {
            Index::Hashed(table) => table.live_bytes() <= CACHED_TABLE_BYTES,
            Index::Dense(bitmap) => size_of_val(&*bitmap.words) <= CACHED_BITMAP_BYTES,
        }
    }

    /// Lets `append` add states unchecked, then keeps those that are new. Only for dense storage.
    #[inline]
    pub fn append_new<P: SearchProblem<State = S>>(
        &mut self,
        domain: Domain<'_, P>,
        append: impl FnOnce(&mut Buffer<S>) -> Result<(), StopReason>,
    ) -> Result<(), StopReason> {
        let (Index::Dense(bitmap), Some(ranking)) = (&mut self.index, domain.ranking) else {
            unreachable!("the storage is dense");
        };
        let (first, mut new) = (self.states.len(), 0);
        let result = append(&mut self.states).and_then(|()| {
            let is_in_range;
            (new, is_in_range) = (ranking.mark_new)(
                domain.problem,
                &mut self.states[first..],
                bitmap,
                ranking.count,
            );
            is_in_range.then_some(()).ok_or(StopReason::RankOutOfRange)
        });
        self.states.truncate_states(domain.problem, first + new);
        result
    }

    /// Frees the first `count` states, which shifts the ids. A bitmap still knows them.
    pub fn forget<P: SearchProblem<State = S>>(&mut self, problem: &P, count: usize) {
        debug_assert!(matches!(self.index, Index::Dense(_)));
        self.states.remove_states(problem, 0..count);
    }

    /// Empties a bitmap state by state, which spares the next reset a pass over every rank.
    pub fn unmark<P: SearchProblem<State = S>>(&mut self, domain: Domain<'_, P>) {
        if let Index::Dense(bitmap) = &mut self.index
            // After a resume with another problem the ranks may differ. The reset then does it.
            && self.states.iter().all(|state| domain.key(state).is_ok_and(|key| bitmap.remove(key)))
        {
            self.states.clear();
        }
    }
}
