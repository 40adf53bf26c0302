//! The registry of `.packed()`: states as bytes in one arena, after Burns et al. (2012).

use std::borrow::Cow;
use std::hash::Hash;

use super::hash::hash_of;
use super::id_table::{IdTable, Vacancy};
use super::meter::Meter;
use super::packing::{PackError, Packing, Unpack};
use super::records::{Record, Records};
use crate::report::stop_reason::StopReason;

pub(crate) struct PackedStates<S> {
    pub(super) table: IdTable,
    pub(super) records: Records,
    unpack: Unpack<S>,
    /// The state that was last unpacked, and its id. The next reuses its memory.
    focused: Option<(usize, S)>,
}

impl<S: Clone + Eq + Hash> PackedStates<S> {
    /// It must be [reset](Self::reset) before use.
    pub fn new(packing: &Packing<S>, meter: &Meter) -> Self {
        let (table, records) = (IdTable::default(), Records::new(meter));
        Self { table, records, unpack: packing.unpack, focused: None }
    }

    pub fn reset(&mut self) -> Result<(), StopReason> {
        self.records.clear();
        self.focused = None;
        self.table.reset(self.records.meter())
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.records.len()
    }

    #[inline]
    pub fn record(&self, id: usize) -> Record<'_> {
        self.records.get(id)
    }

    /// Without `packing` it must unpack to compare, which is slower.
    #[inline(never)]
    pub fn find(&self, packing: Option<&Packing<S>>, hash: u64, state: &S) -> Result<u32, Vacancy> {
        self.table.find(
            hash,
            #[inline(always)]
            |id| {
                let known = self.records.get(id);
                known.has_hash(hash)
                    && (packing.is_some_and(|it| (it.matches)(state, known.bytes))
                        || self.unpacks_to(known, state))
            },
        )
    }

    /// Equal states may pack differently, as sets do whose items are in another order.
    #[cold]
    fn unpacks_to(&self, record: Record<'_>, state: &S) -> bool {
        (self.unpack)(record.bytes).is_some_and(|other| other == *state)
    }

    /// Packs a state that a look-up has just missed, and makes room for it.
    #[inline(never)]
    pub fn reserve(
        &mut self,
        packing: Option<&Packing<S>>,
        vacancy: Vacancy,
        (hash, state): (u64, &S),
    ) -> Result<Vacancy, StopReason> {
        let pack = packing.ok_or(StopReason::PackingFailed)?.pack;
        self.records.draft(hash, |room| pack(state, room))?;
        self.make_room(vacancy, hash)
    }

    #[inline]
    fn make_room(&mut self, vacancy: Vacancy, hash: u64) -> Result<Vacancy, StopReason> {
        if self.records.len() < self.table.capacity {
            return Ok(vacancy);
        }
        self.table.grow(self.records.len(), |id| self.records.get(id).hash, hash)
    }

    /// Adds the state for which room was just [reserved](Self::reserve).
    #[inline]
    pub fn insert(&mut self, vacancy: Vacancy, hash: u64) {
        self.table.insert(vacancy, hash, self.records.len());
        self.records.keep_draft();
    }

    /// Adds a state that is packed already, unless it is known. Returns whether it was new.
    #[inline(always)]
    pub fn add(&mut self, new: Record<'_>) -> Result<bool, StopReason> {
        let found = self.table.find(
            new.hash,
            #[inline(always)]
            |id| {
                let known = self.records.get(id);
                known.hash == new.hash
                    && (known.bytes == new.bytes
                        || (self.unpack)(new.bytes).is_some_and(|it| self.unpacks_to(known, &it)))
            },
        );
        let Err(vacancy) = found else { return Ok(false) };
        self.records.draft(new.hash, |room| {
            room.get_mut(..new.bytes.len()).ok_or(PackError::NoRoom)?.copy_from_slice(new.bytes);
            Ok(new.bytes.len())
        })?;
        let vacancy = self.make_room(vacancy, new.hash)?;
        self.insert(vacancy, new.hash);
        Ok(true)
    }

    #[inline(never)]
    pub fn state(&self, id: usize) -> Result<Cow<'_, S>, StopReason> {
        if let Some((_, state)) = self.focused.as_ref().filter(|focused| focused.0 == id) {
            return Ok(Cow::Borrowed(state));
        }
        let record = self.records.get(id);
        let state = (self.unpack)(record.bytes).filter(|state| record.has_hash(hash_of(state)));
        state.map(Cow::Owned).ok_or(StopReason::PackingFailed)
    }

    /// Unpacks state `id` into the memory of the last.
    #[inline(never)]
    pub fn focus(&mut self, packing: &Packing<S>, id: usize) -> Result<&S, StopReason> {
        let record = self.records.get(id);
        let is_whole = match &mut self.focused {
            Some((focused, _)) if *focused == id => true,
            Some((focused, state)) => {
                *focused = id;
                (packing.unpack_into)(record.bytes, state) && record.has_hash(hash_of(state))
            }
            None => {
                self.focused = Some((id, self.state(id)?.into_owned()));
                true
            }
        };
        if !is_whole {
            self.focused = None;
        }
        self.focused.as_ref().map(|(_, state)| state).ok_or(StopReason::PackingFailed)
    }

    /// Hands over state `id`, until it is [given back](Self::give_back).
    #[inline]
    pub fn lend(&mut self, packing: &Packing<S>, id: usize) -> Result<S, StopReason> {
        self.focus(packing, id)?;
        self.focused.take().map(|(_, state)| state).ok_or(StopReason::PackingFailed)
    }

    #[inline]
    pub fn give_back(&mut self, id: usize, state: S) {
        self.focused = Some((id, state));
    }

    #[inline]
    pub fn prefetch(&self, hash: u64) {
        self.table.prefetch(hash);
    }

    #[inline]
    pub fn prefetch_match(&self, hash: u64) {
        self.records.prefetch(self.table.guess(hash));
    }
}
