//! A hash table from states to their 32-bit ids. The states themselves live in an arena.
//!
//! It is written here rather than taken from `hashbrown` because searches want a look-up to touch
//! one cache line, and to prefetch that line from the hash. It reads only a hash's top five bytes.

use prefetch_index::prefetch_index;

use super::group::{Group, add_to_group, candidates, first_candidate, is_full};
use super::pages::Pages;
use crate::limits::{Charge, Meter};
use crate::prelude::*;

/// Ids stay below this, which leaves a bit for a flag and a value for "none".
pub(crate) const MAX_STATES: usize = (1 << 31) - 2;
/// Up to this many states the table is a plain one, with linear probing. In the cache and nearly
/// empty, that answers sooner than a vector comparison.
const FEW_STATES: usize = 128;
const PLAIN_SLOTS: usize = 512;
/// Below this size the table is cheap, so it grows faster and stays emptier.
const SMALL_GROUPS: usize = 1 << 13;

/// A state is in the first group, from its home onwards, that had room. While there are no groups,
/// each two bytes are a slot: a byte of hash, and 0 or the id plus 1.
#[derive(Default)]
pub(crate) struct IdTable {
    pages: Pages,
    /// How many groups are in use. An earlier search may have left more.
    len: usize,
    pub capacity: usize,
    /// `None` until the first reset.
    charge: Option<Charge>,
}

/// Where a missing state belongs.
#[derive(Clone, Copy)]
pub(crate) struct Vacancy(pub usize);

impl IdTable {
    /// Empties the table in constant time, keeping its memory.
    pub fn reset(&mut self, meter: &Meter) -> Result<()> {
        self.charge.get_or_insert_with(|| Charge::new(meter));
        self.zero(2 * PLAIN_SLOTS)?;
        (self.len, self.capacity) = (0, FEW_STATES);
        Ok(())
    }

    /// The bytes of the groups that this search uses.
    pub fn live_bytes(&self) -> usize {
        self.len * size_of::<Group>()
    }

    #[inline]
    pub fn prefetch(&self, hash: u64) {
        prefetch_index(self.groups(), self.home(hash));
    }

    /// The likely id of a state with this hash, or else 0: what to prefetch once its group is in.
    #[inline]
    pub fn guess(&self, hash: u64) -> usize {
        if self.len == 0 {
            0
        } else {
            first_candidate(&self.groups()[self.home(hash)], hash) as usize
        }
    }

    #[inline(always)]
    pub fn find_in<S: Eq>(&self, arena: &[S], hash: u64, state: &S) -> Result<u32, Vacancy> {
        self.find(
            hash,
            #[inline(always)]
            |id| arena[id] == *state,
        )
    }

    /// The id of the state with this hash that `is_match` accepts, or where that belongs.
    #[inline(always)]
    pub fn find(&self, hash: u64, is_match: impl Fn(usize) -> bool) -> Result<u32, Vacancy> {
        if self.len == 0 {
            return self.find_among_few(hash, is_match);
        }
        let mut index = self.home(hash);
        loop {
            let group = &self.groups()[index];
            for id in candidates(group, hash) {
                if is_match(id as usize) {
                    return Ok(id);
                }
            }
            if !is_full(group) {
                return Err(Vacancy(index));
            }
            index = self.after(index);
        }
    }

    #[inline(always)]
    fn find_among_few(&self, hash: u64, is_match: impl Fn(usize) -> bool) -> Result<u32, Vacancy> {
        let mut index = (hash >> (u64::BITS - PLAIN_SLOTS.ilog2())) as usize;
        // If the system refused to grow the table it has no slots, yet may be asked once more.
        while let Some(&[tag, number @ 1..=u8::MAX]) = self.pages.as_chunks().0.get(index) {
            if tag == (hash >> 24) as u8 && is_match(usize::from(number) - 1) {
                return Ok(u32::from(number) - 1);
            }
            index = (index + 1) % PLAIN_SLOTS;
        }
        Err(Vacancy(index))
    }

    /// Records a state that [`find`](Self::find) has just missed. There must be room.
    #[inline(always)]
    pub fn insert(&mut self, vacancy: Vacancy, hash: u64, id: usize) {
        debug_assert!(id < self.capacity);
        if self.len == 0 {
            self.pages.as_chunks_mut().0[vacancy.0] = [(hash >> 24) as u8, id as u8 + 1];
        } else {
            add_to_group(&mut self.groups_mut()[vacancy.0], hash, id);
        }
    }

    #[inline]
    fn groups(&self) -> &[Group] {
        self.pages.as_chunks::<16>().0.as_chunks().0
    }

    #[inline]
    fn groups_mut(&mut self) -> &mut [Group] {
        self.pages.as_chunks_mut::<16>().0.as_chunks_mut().0
    }

    #[inline]
    fn home(&self, hash: u64) -> usize {
        home(hash, self.len)
    }

    #[inline]
    fn after(&self, index: usize) -> usize {
        if index + 1 == self.len { 0 } else { index + 1 }
    }

    /// The first group with room, from the home of `hash` onwards.
    #[inline]
    fn vacancy(&self, hash: u64) -> Vacancy {
        let mut index = self.home(hash);
        while is_full(&self.groups()[index]) {
            index = self.after(index);
        }
        Vacancy(index)
    }

    /// Grows the table, and returns where a new state with `new_hash` then belongs. It rebuilds
    /// from the hashes of the `len` states, so the old table can be freed before the new one is made.
    #[cold]
    #[inline(never)]
    pub fn grow(
        &mut self,
        len: usize,
        hash_at: impl Fn(usize) -> u64,
        new_hash: u64,
    ) -> Result<Vacancy> {
        self.enlarge(len + 1)?;
        self.fill(len, hash_at);
        Ok(self.vacancy(new_hash))
    }

    /// Records that the next of `len` states has `hash`. It must not be in the table.
    pub fn append(&mut self, hash: u64, len: usize, hash_at: impl Fn(usize) -> u64) -> Result<()> {
        let vacancy = match self.find(hash, |_| false) {
            Err(vacancy) if len < self.capacity => vacancy,
            _ => self.grow(len, hash_at, hash)?,
        };
        self.insert(vacancy, hash, len);
        Ok(())
    }

    /// Makes it a table of `len` states, with little room for more.
    pub fn rebuild(&mut self, len: usize, hash_at: impl Fn(usize) -> u64) -> Result<()> {
        self.zero((len / 8 + 1) * size_of::<Group>())?;
        (self.len, self.capacity) = (len / 8 + 1, len / 8 * 10 + 10);
        self.fill(len, hash_at);
        Ok(())
    }

    fn fill(&mut self, len: usize, hash_at: impl Fn(usize) -> u64) {
        const AHEAD: usize = 16;
        let mut hashes = [0; AHEAD];
        for next in 0..len + AHEAD {
            let hash = hashes[next % AHEAD];
            if next < len {
                hashes[next % AHEAD] = hash_at(next);
                self.prefetch(hashes[next % AHEAD]);
            }
            if let Some(id) = next.checked_sub(AHEAD) {
                let Vacancy(index) = self.vacancy(hash);
                add_to_group(&mut self.groups_mut()[index], hash, id);
            }
        }
    }

    /// Empties the table, and gives it room for `states` and about as many again.
    fn enlarge(&mut self, states: usize) -> Result<()> {
        if states > MAX_STATES {
            return Err(StopReason::OutOfResources);
        }
        let states_a_group = if self.len < SMALL_GROUPS { 2 } else { 5 };
        let len = states / states_a_group;
        self.zero(len.saturating_mul(size_of::<Group>()))?;
        self.len = len;
        self.capacity = (len * if len < SMALL_GROUPS { 8 } else { 10 }).min(MAX_STATES);
        Ok(())
    }

    fn zero(&mut self, bytes: usize) -> Result<()> {
        if let Some(live) = self.pages.get_mut(..bytes) {
            live.fill(0);
        } else if let Some(charge) = &mut self.charge {
            // The meter is asked first, so that its refusal leaves the old table whole.
            self.pages = charge.allocate(bytes - charge.bytes().min(bytes), || {
                (self.pages, self.len, self.capacity) = (Pages::default(), 0, 0);
                Pages::zeroed(bytes)
            })?;
        }
        Ok(())
    }
}

/// The first of `groups` groups in which to look for a state.
#[inline]
pub(super) fn home(hash: u64, groups: usize) -> usize {
    (((hash >> 32) * groups as u64) >> 32) as usize
}
