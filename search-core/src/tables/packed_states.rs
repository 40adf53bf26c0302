//! The registry of `.packed()`: states as bytes in one arena, after Burns et al. (2012).

use std::borrow::Cow;
use std::hash::Hash;

use super::arena::Arena;
use super::hash::hash_of;
use super::id_table::IdTable;
use super::packing::Packing;
use super::records::{Record, copy_of, have_same_top};
use super::slots::Vacancy;
use crate::limits::Meter;
use crate::prelude::*;

pub(crate) struct PackedStates<S> {
    pub table: IdTable,
    pub records: Arena,
    pub packing: Packing<S>,
    /// The state that was last unpacked, and its id. The next one reuses its memory.
    unpacked: Option<(usize, S)>,
}

impl<S: Clone + Eq + Hash> PackedStates<S> {
    /// It must be [reset](Self::reset) before use.
    pub fn new(packing: Packing<S>, meter: &Meter) -> Self {
        Self { table: IdTable::default(), records: Arena::new(meter), packing, unpacked: None }
    }

    pub fn reset(&mut self) -> Result<()> {
        self.records.clear();
        self.unpacked = None;
        self.table.reset(self.records.meter())
    }

    #[inline(never)]
    pub fn find(&self, hash: u64, state: &S) -> Result<u32, Vacancy> {
        self.table.find(
            hash,
            #[inline(always)]
            |id| {
                let known = self.records.record(id);
                have_same_top(known.hash, hash)
                    && (self.is_surely(id, known, state) || self.unpacks_to(id, state))
            },
        )
    }

    /// A quick test that is true only for state `id`. It takes a state and its hash.
    #[inline(always)]
    pub fn test_for(&self, id: usize) -> impl Fn(&S, u64) -> bool + Copy {
        let known = self.records.record(id);
        move |state, hash| have_same_top(known.hash, hash) && self.is_surely(id, known, state)
    }

    /// Whether `state` packs to the bytes of state `id`, which has this `record`.
    #[inline(always)]
    fn is_surely(&self, id: usize, record: Record<'_>, state: &S) -> bool {
        (self.packing.matches)(state, &self.records.bytes(id, record))
    }

    /// Equal states may pack differently, as sets do whose items are in another order.
    #[cold]
    fn unpacks_to(&self, id: usize, state: &S) -> bool {
        let (_, bytes) = self.records.get(id);
        (self.packing.unpack)(&bytes).is_some_and(|other| other == *state)
    }

    /// Packs a state that a look-up has just missed, and makes room for it.
    #[inline(never)]
    pub fn reserve(&mut self, vacancy: Vacancy, hash: u64, state: &S) -> Result<Vacancy> {
        self.records.draft(hash, |room| (self.packing.pack)(state, room))?;
        self.make_room(vacancy, hash)
    }

    fn make_room(&mut self, vacancy: Vacancy, hash: u64) -> Result<Vacancy> {
        if self.records.len() < self.table.capacity {
            return Ok(vacancy);
        }
        self.table.grow(self.records.len(), &|id| self.records.record(id).hash, hash)
    }

    /// Adds the state for which room was just [reserved](Self::reserve).
    pub fn insert(&mut self, vacancy: Vacancy, hash: u64) {
        self.table.insert(vacancy, hash, self.records.len());
        self.records.keep_draft();
    }

    /// Adds a state that is packed already, unless it is known. Returns whether it was new.
    #[inline(always)]
    pub fn add(&mut self, new: Record<'_>) -> Result<bool> {
        let found = self.table.find(
            new.hash,
            #[inline(always)]
            |id| {
                let (known, unpack) = (self.records.record(id), self.packing.unpack);
                known.hash == new.hash
                    && (*self.records.bytes(id, known) == *new.bytes
                        || unpack(new.bytes).is_some_and(|it| self.unpacks_to(id, &it)))
            },
        );
        let Err(vacancy) = found else { return Ok(false) };
        self.records.draft(new.hash, copy_of(new.bytes))?;
        let vacancy = self.make_room(vacancy, new.hash)?;
        self.insert(vacancy, new.hash);
        Ok(true)
    }

    #[inline(never)]
    pub fn state(&self, id: usize) -> Result<Cow<'_, S>> {
        if let Some((_, state)) = self.unpacked.as_ref().filter(|unpacked| unpacked.0 == id) {
            return Ok(Cow::Borrowed(state));
        }
        let (hash, bytes) = self.records.get(id);
        let state = (self.packing.unpack)(&bytes).filter(|it| have_same_top(hash, hash_of(it)));
        state.map(Cow::Owned).ok_or(StopReason::PackingFailed)
    }

    /// Unpacks state `id` into the memory of the last one.
    #[inline(never)]
    pub fn load(&mut self, id: usize) -> Result<&S> {
        match &mut self.unpacked {
            Some((last, _)) if *last == id => {}
            Some((last, state)) => {
                *last = id;
                let (hash, bytes) = self.records.get(id);
                if !((self.packing.unpack_into)(&bytes, state)
                    && have_same_top(hash, hash_of(state)))
                {
                    self.unpacked = None;
                }
            }
            None => self.unpacked = Some((id, self.state(id)?.into_owned())),
        }
        self.unpacked.as_ref().map(|(_, state)| state).ok_or(StopReason::PackingFailed)
    }
}
