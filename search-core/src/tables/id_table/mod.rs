//! A hash table from states to their 32-bit ids. The states themselves live in an arena.
//!
//! It is written here rather than taken from `hashbrown` because searches want a look-up to touch
//! one cache line, and to prefetch that line from the hash. It reads only a hash's top five bytes.

mod growth;

use prefetch_index::prefetch_index;

use self::growth::Next;
use super::group::{Group, add_to_group, candidates, first_candidate, is_full};
use super::pages::Pages;
use super::slots::{SLOTS_A_STATE, Slot, Slots, Vacancy};
use crate::limits::Charge;

/// Ids stay below this, which leaves a bit for a flag and a value for "none".
pub(crate) const MAX_STATES: usize = (1 << 31) - 2;

/// A state is in the first group, from its home onwards, that had room. A small table has no groups, but
/// [slots](super::slots).
#[derive(Default)]
pub(crate) struct IdTable {
    pages: Pages,
    /// How many groups are in use. An earlier search may have left more.
    len: usize,
    /// At this many states, [`grow`](Self::grow) must be called before the next is inserted.
    pub capacity: usize,
    /// `None` until the first reset.
    charge: Option<Charge>,
    next: Option<Box<Next>>,
    /// The table from which this one has just taken over, and how many of its bytes have been given back.
    retired: Option<(Box<Self>, usize)>,
}

impl IdTable {
    pub fn bytes(&self) -> usize {
        self.pages.len()
    }

    /// Whether it has slots, and no groups.
    pub fn is_small(&self) -> bool {
        self.len == 0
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
            return self.slots().find(hash, is_match);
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

    /// `None` once the table has groups.
    #[inline(always)]
    pub(super) fn slots_mut(&mut self) -> Option<Slots<&mut [Slot]>> {
        let slots = &mut self.pages.as_chunks_mut().0[..];
        (self.len == 0).then(|| Slots(&mut slots[..self.capacity * SLOTS_A_STATE]))
    }

    #[inline(always)]
    fn slots(&self) -> Slots<&[Slot]> {
        Slots(&self.pages.as_chunks().0[..self.capacity * SLOTS_A_STATE])
    }

    /// Records a state that [`find`](Self::find) has just missed. There must be room.
    #[inline(always)]
    pub fn insert(&mut self, vacancy: Vacancy, hash: u64, id: usize) {
        debug_assert!(id < self.capacity);
        if self.len == 0 {
            Slots(self.pages.as_chunks_mut().0).insert(vacancy, id);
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

    /// The first place with room, from the home of `hash` onwards.
    #[inline]
    fn vacancy(&self, hash: u64) -> Vacancy {
        if self.len == 0 {
            return self.slots().find(hash, |_| false).expect_err("nothing matches");
        }
        let mut index = self.home(hash);
        while is_full(&self.groups()[index]) {
            index = self.after(index);
        }
        Vacancy(index)
    }
}

/// The first of `groups` groups in which to look for a state.
#[inline]
pub(super) fn home(hash: u64, groups: usize) -> usize {
    (((hash >> 32) * groups as u64) >> 32) as usize
}
