//! The state registry: keeps each distinct state once, and gives it an id, counting from 0.

use std::borrow::Cow;
use std::hash::Hash;
use std::mem::needs_drop;

use prefetch_index::prefetch_index;

use super::bitmap::Bitmap;
use super::buffer::Buffer;
use super::hash::hash_of;
use super::id_table::IdTable;
use super::packed_states::PackedStates;
use super::packing::{Packing, may_pack};
use super::rank_table::{DenseIndex, RankArray, RankTable};
use super::slots::Vacancy;
use crate::limits::Meter;
use crate::prelude::*;

/// Larger than a small hash table, since nearby states tend to have nearby ranks.
const CACHED_BITMAP_BYTES: usize = 2 << 20;

/// Adding a state takes two calls, [`reserve`](Self::reserve) and [`insert`](Self::insert). Only
/// the first can fail, so a search can make room in all its tables before it changes any.
pub(crate) struct Registry<S, D = RankTable> {
    /// These two are empty if the states are packed.
    pub(super) states: Buffer<S>,
    pub(super) index: Index<D>,
    packed: Option<Box<PackedStates<S>>>,
}

pub(super) enum Index<D> {
    Hashed(IdTable),
    Dense(D),
}

/// A stored state: a reference to it, or else one that was unpacked.
pub(crate) type Stored<'a, S> = Result<Cow<'a, S>>;

impl<S, D> Registry<S, D> {
    /// It must be [reset](Self::reset) before use.
    #[inline]
    pub fn new(meter: &Meter) -> Self {
        Self { states: Buffer::new(meter), index: Index::Hashed(IdTable::default()), packed: None }
    }

    /// Every state, by its id. Only for a registry that is not packed.
    pub fn states(&self) -> &[S] {
        debug_assert!(self.packed.is_none());
        &self.states
    }

    #[inline(always)]
    pub fn packed(&self) -> Option<&PackedStates<S>> {
        self.packed.as_deref().filter(|_| may_pack::<S>())
    }

    #[inline(always)]
    pub fn packed_mut(&mut self) -> Option<&mut PackedStates<S>> {
        self.packed.as_deref_mut().filter(|_| may_pack::<S>())
    }

    /// State `id`, unless it is packed or owns memory. Comparing every successor with such a state would
    /// cost more than one look-up saves.
    #[inline(always)]
    pub fn plain_state(&self, id: usize) -> Option<&S> {
        (!needs_drop::<S>() && self.packed().is_none()).then(|| &self.states[id])
    }

    pub fn len(&self) -> usize {
        self.packed().map_or(self.states.len(), |packed| packed.records.len())
    }
}

impl<S: Clone + Eq + Hash, D: DenseIndex> Registry<S, D> {
    /// Empties the registry and keeps its memory. It is dense if the number of `ranks` is given.
    pub fn reset(&mut self, ranks: Option<usize>, packing: Option<Packing<S>>) -> Result<()> {
        let len = self.states.len();
        self.states.clear();
        if const { may_pack::<S>() }
            && let Some(packing) = packing
        {
            let (meter, old) = (self.states.meter().clone(), self.packed.take());
            *self = Self::new(&meter);
            let packed = old.unwrap_or_else(|| Box::new(PackedStates::new(packing, &meter)));
            return self.packed.insert(packed).reset();
        }
        self.packed = None;
        match (&mut self.index, ranks) {
            (Index::Hashed(table), None) => return table.reset(self.states.meter()),
            (Index::Dense(index), Some(ranks)) if index.fits(ranks) => index.clear(len),
            _ => {
                // The old index is freed before the new one is charged.
                self.index = Index::Hashed(IdTable::default());
                let Some(ranks) = ranks else { return self.reset(None, None) };
                self.index = Index::Dense(D::new(ranks, self.states.meter())?);
            }
        }
        Ok(())
    }

    #[inline(always)]
    pub fn state(&self, id: usize) -> Stored<'_, S> {
        match self.packed() {
            Some(packed) if const { may_pack::<S>() } => packed.state(id),
            _ => Ok(Cow::Borrowed(&self.states[id])),
        }
    }

    /// [`state`](Self::state) for an inner loop. It unpacks without allocating, and keeps the result,
    /// so that asking for the same state again is free.
    #[inline(always)]
    pub fn load(&mut self, id: usize) -> Result<&S> {
        match &mut self.packed {
            Some(packed) if const { may_pack::<S>() } => packed.load(id),
            _ => Ok(&self.states[id]),
        }
    }

    pub fn prefetch(&self, key: u64) {
        match (self.packed(), &self.index) {
            (Some(packed), _) => packed.table.prefetch(key),
            (None, Index::Hashed(table)) => table.prefetch(key),
            (None, Index::Dense(index)) => index.prefetch(key),
        }
    }

    pub fn prefetch_state(&self, id: usize) {
        match self.packed() {
            Some(packed) => packed.records.prefetch(id),
            None => prefetch_index(self.states(), id),
        }
    }

    /// Fetches the state that a look-up will compare with. Call it some time after `prefetch`.
    pub fn prefetch_match(&self, key: u64) {
        if let Some(table) = self.table() {
            self.prefetch_state(table.guess(key));
        }
    }

    /// `None` if the storage is dense.
    #[inline(always)]
    pub(super) fn table(&self) -> Option<&IdTable> {
        match (self.packed(), &self.index) {
            (Some(packed), _) => Some(&packed.table),
            (None, Index::Hashed(table)) => Some(table),
            (None, Index::Dense(_)) => None,
        }
    }

    /// Where `state` belongs, or `None` if it is known.
    #[inline(always)]
    pub fn vacancy(&self, key: u64, state: &S) -> Option<Vacancy> {
        if const { may_pack::<S>() }
            && let Some(packed) = self.packed()
        {
            return packed.find(key, state).err();
        }
        match &self.index {
            Index::Hashed(table) => table.find_in(&self.states, key, state).err(),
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
    ) -> Result<Vacancy> {
        if const { may_pack::<S>() }
            && let Some(packed) = self.packed_mut()
        {
            return packed.reserve(vacancy, key, state);
        }
        match &mut self.index {
            Index::Hashed(table) if self.states.len() >= table.capacity => {
                let states = &self.states[..];
                vacancy = table.grow(states.len(), &|id| hash_of(&states[id]), key)?;
            }
            Index::Dense(_) if self.states.len() >= D::MAX_STATES => {
                return Err(StopReason::OutOfResources);
            }
            _ => {}
        }
        self.states.reserve_state(problem, state)?;
        Ok(vacancy)
    }

    /// As [`Buffer::shrunk`].
    #[inline(always)]
    pub fn shrunk(&self, state: S) -> S {
        if self.packed().is_some() { state } else { self.states.shrunk(state) }
    }

    /// Repays what was [reserved](Self::reserve) for a state that will not be inserted.
    pub fn unreserve<P: SearchProblem<State = S>>(&mut self, problem: &P, state: &S) {
        self.states.refund_heap_bytes(problem.heap_bytes(state));
    }

    /// Adds `state` unless it is known, and returns whether it was new.
    pub fn add(
        &mut self,
        problem: &impl SearchProblem<State = S>,
        key: u64,
        state: S,
    ) -> Result<bool> {
        let Some(vacancy) = self.vacancy(key, &state) else { return Ok(false) };
        let state = self.shrunk(state);
        let vacancy = self.reserve(problem, vacancy, (key, &state))?;
        self.insert(vacancy, key, state);
        Ok(true)
    }

    /// Adds the state for which room was just [reserved](Self::reserve).
    #[inline(always)]
    pub fn insert(&mut self, vacancy: Vacancy, key: u64, state: S) {
        if const { may_pack::<S>() }
            && let Some(packed) = self.packed_mut()
        {
            return packed.insert(vacancy, key);
        }
        let id = self.states.len();
        self.states.push_reserved(state);
        match &mut self.index {
            Index::Hashed(table) => table.insert(vacancy, key, id),
            Index::Dense(index) => index.insert(key, id),
        }
    }
}

impl<S: Clone + Eq + Hash> Registry<S, RankTable> {
    /// The id of `state`, or where it belongs.
    #[inline(always)]
    pub fn find(&self, key: u64, state: &S) -> Result<u32, Vacancy> {
        if const { may_pack::<S>() }
            && let Some(packed) = self.packed()
        {
            return packed.find(key, state);
        }
        match &self.index {
            Index::Hashed(table) => table.find_in(&self.states, key, state),
            Index::Dense(table) => table.get(key).ok_or(Vacancy(0)),
        }
    }

    pub fn rank_array(&self) -> RankArray<'_> {
        match &self.index {
            Index::Dense(table) => RankArray::of(&table.entries),
            _ => RankArray::default(),
        }
    }

    /// Frees the array of ranks, if there is one. Nothing can be looked up afterwards.
    pub fn free_ranks(&mut self) {
        if let Index::Dense(_) = self.index {
            self.index = Index::Hashed(IdTable::default());
        }
    }

    /// The id of `state`, which is copied in if it is new.
    pub fn intern(
        &mut self,
        problem: &impl SearchProblem<State = S>,
        key: u64,
        state: &S,
    ) -> Result<u32> {
        self.find(key, state).or_else(|vacancy| {
            let vacancy = self.reserve(problem, vacancy, (key, state))?;
            self.insert(vacancy, key, state.clone());
            Ok(self.len() as u32 - 1)
        })
    }
}

impl<S: Clone + Eq + Hash> Registry<S, Bitmap> {
    /// Whether a look-up is likely to hit the cache, where prefetching only costs time.
    pub fn fits_in_cache(&self) -> bool {
        match &self.index {
            Index::Hashed(table) => table.is_small(),
            Index::Dense(bitmap) => bitmap.bytes() <= CACHED_BITMAP_BYTES,
        }
    }

    /// Frees the first `count` states, which shifts the ids. A bitmap still knows them.
    pub fn forget<P: SearchProblem<State = S>>(&mut self, problem: &P, count: usize) {
        debug_assert!(matches!(self.index, Index::Dense(_)));
        self.states.remove_states(problem, 0..count);
    }

    /// Empties a bitmap state by state, which spares the next reset a pass over every rank.
    pub fn unmark(&mut self, rank: impl Fn(&S) -> Result<u64>) {
        if let Index::Dense(bitmap) = &mut self.index
            && self
                .states
                .iter()
                .all(|state| rank(state).is_ok_and(|rank| bitmap.bits().remove(rank as usize)))
        {
            self.states.clear();
        }
    }
}
