//! A hash table from states to their 32-bit ids. The states themselves live in an arena.
//!
//! It is written here rather than taken from `hashbrown` because searches want a look-up to touch
//! one cache line, and to prefetch that line from the hash. It reads only a hash's top five bytes.

use std::mem::replace;
use std::ops::Range;

use prefetch_index::prefetch_index;

use super::group::{Group, add_to_group, candidates, first_candidate, is_full};
use super::pages::Pages;
use super::slots::{SLOTS_A_STATE, Slot, Slots, Vacancy};
use crate::limits::{Charge, Meter, Timing};
use crate::prelude::*;

/// Ids stay below this, which leaves a bit for a flag and a value for "none".
pub(crate) const MAX_STATES: usize = (1 << 31) - 2;
const MOST_SLOTS: usize = 8192;
const FIRST_SLOTS: usize = 512;

/// Below this size the table is cheap, so it grows faster and stays emptier.
const SMALL_GROUPS: usize = 1 << 13;
/// States a group: the most in a small table, the most in a large one, and when that may begin to fill the next.
const ROOMY_LOAD: usize = 8;
const MOST_LOAD: usize = 10;
const EARLY_LOAD: usize = 7;

/// While the next table is being filled, work is done on it after so many new states.
const STEP: usize = 128;
/// Touching so many new bytes takes about as long as filling in one state.
const BYTES_A_FILL: usize = 16;
const PAGE_BYTES: usize = 4096;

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
}

/// Gives the hash of each id. With a `dyn`, the code that grows a table is compiled only once.
type HashAt<'a> = &'a dyn Fn(usize) -> u64;

/// The table that will take over, while it is being filled.
struct Next {
    table: IdTable,
    /// How many of its bytes have been touched, and how many states it has.
    touched: usize,
    filled: usize,
}

impl Next {
    /// Spreads the work that is left evenly over the steps from `len` states to `most`. Returns the ids to fill in.
    fn take_share(&mut self, len: usize, most: usize) -> Range<usize> {
        let untouched = &mut self.table.pages[self.touched..];
        let work = untouched.len().div_ceil(BYTES_A_FILL) + most - self.filled;
        let share = work.div_ceil((most - len).div_ceil(STEP) + 1);
        // Random writes would fault in all the pages within one step, so they are touched in order first.
        let bytes = untouched.len().min(share * BYTES_A_FILL);
        untouched[..bytes].iter_mut().step_by(PAGE_BYTES).for_each(|byte| *byte = 0);
        self.touched += bytes;
        let end = len.min(self.filled + share - bytes.div_ceil(BYTES_A_FILL));
        replace(&mut self.filled, end)..end
    }
}

impl IdTable {
    pub fn bytes(&self) -> usize {
        self.pages.len()
    }

    /// Empties the table in constant time, keeping its memory.
    pub fn reset(&mut self, meter: &Meter) -> Result<()> {
        self.charge.get_or_insert_with(|| Charge::new(meter));
        self.next = None;
        self.make_slots(FIRST_SLOTS)
    }

    fn make_slots(&mut self, count: usize) -> Result<()> {
        self.zero(count * size_of::<u16>())?;
        (self.len, self.capacity) = (0, count / SLOTS_A_STATE);
        Ok(())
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

    /// Makes room for more than its `len` states, and returns where a new one with `new_hash` then belongs.
    ///
    /// A larger table is filled from the states' hashes, so the old one can be freed before that is made. But a
    /// search that must keep time cannot wait so long. If it has the memory for both, it fills the larger table a
    /// little at each call, while the old one still serves.
    #[cold]
    #[inline(never)]
    pub fn grow(&mut self, len: usize, hash_at: HashAt, new_hash: u64) -> Result<Vacancy> {
        let ids = self.plan_growth(len)?;
        match &mut self.next {
            Some(next) => &mut next.table,
            None => &mut *self,
        }
        .fill(ids.clone(), hash_at);
        if let Some(next) = self.next.take_if(|_| ids.end == len) {
            replace(self, next.table).pages.free_in_background();
        }
        Ok(self.vacancy(new_hash))
    }

    /// Makes a larger table if it is time to. Returns the ids that are to be filled in now.
    fn plan_growth(&mut self, len: usize) -> Result<Range<usize>> {
        let most = self.most_states();
        if self.next.is_none() && len < most {
            self.capacity = match self.charge.as_ref().map(|charge| charge.meter().timing()) {
                Some(Timing::Sliced) => len,
                Some(Timing::Limited) => most - most / 16,
                _ => most,
            };
            if len < self.capacity {
                return Ok(0..0);
            }
            self.next = self.make_next().map(Box::new);
        }
        let Some(next) = &mut self.next else {
            self.capacity = most;
            return if len < most { Ok(0..0) } else { self.enlarge(len + 1).map(|()| 0..len) };
        };
        self.capacity = most.min(len + STEP);
        Ok(next.take_share(len, most))
    }

    /// `None` unless the search could still double its other tables afterwards.
    fn make_next(&self) -> Option<Next> {
        let (meter, groups) = (self.charge.as_ref()?.meter(), 2 * self.len);
        let charge = Some(Charge::new(meter));
        let mut table = Self { charge, ..Self::default() };
        let has_room = meter.room() > meter.peak() + groups * size_of::<Group>();
        (has_room && table.make_groups(groups).is_ok()).then_some(Next {
            table,
            touched: 0,
            filled: 0,
        })
    }

    /// At this many states it must have grown. Until then, `grow` may just move `capacity` on.
    fn most_states(&self) -> usize {
        if self.len < SMALL_GROUPS { self.capacity } else { (self.len * MOST_LOAD).min(MAX_STATES) }
    }

    /// Records that the next of `len` states has `hash`. It must not be in the table.
    #[inline]
    pub fn append(&mut self, hash: u64, len: usize, hash_at: HashAt) -> Result<()> {
        let vacancy = match self.find(hash, |_| false) {
            Err(vacancy) if len < self.capacity => vacancy,
            _ => self.grow(len, hash_at, hash)?,
        };
        self.insert(vacancy, hash, len);
        Ok(())
    }

    /// Makes it a table of `len` states, with little room for more.
    pub fn rebuild(&mut self, len: usize, hash_at: HashAt) -> Result<()> {
        self.next = None;
        self.make_groups(len / ROOMY_LOAD + 1)?;
        self.capacity = self.len * MOST_LOAD;
        self.fill(0..len, hash_at);
        Ok(())
    }

    fn fill(&mut self, ids: Range<usize>, hash_at: HashAt) {
        const AHEAD: usize = 16;
        let mut hashes = [0; AHEAD];
        for next in ids.start..ids.end + AHEAD {
            let hash = hashes[next % AHEAD];
            if next < ids.end {
                hashes[next % AHEAD] = hash_at(next);
                self.prefetch(hashes[next % AHEAD]);
            }
            if next >= ids.start + AHEAD {
                self.insert(self.vacancy(hash), hash, next - AHEAD);
            }
        }
    }

    /// Empties the table, and gives it room for `states` and more.
    fn enlarge(&mut self, states: usize) -> Result<()> {
        if states > MAX_STATES {
            return Err(StopReason::OutOfResources);
        } else if states <= MOST_SLOTS / SLOTS_A_STATE / 2 {
            return self
                .make_slots((2 * states * SLOTS_A_STATE).next_power_of_two().max(FIRST_SLOTS));
        }
        self.make_groups(if self.len < SMALL_GROUPS { states / 2 } else { 2 * self.len })
    }

    fn make_groups(&mut self, len: usize) -> Result<()> {
        self.zero(len.saturating_mul(size_of::<Group>()))?;
        self.len = len;
        self.capacity =
            (len * if len < SMALL_GROUPS { ROOMY_LOAD } else { EARLY_LOAD }).min(MAX_STATES);
        Ok(())
    }

    fn zero(&mut self, bytes: usize) -> Result<()> {
        if let Some(live) = self.pages.get_mut(..bytes) {
            live.fill(0);
        } else if let Some(charge) = &mut self.charge {
            // The meter is asked first, so that its refusal leaves the old table whole.
            let may_be_huge = charge.meter().timing() != Timing::Sliced;
            self.pages = charge.allocate(bytes - charge.bytes().min(bytes), || {
                (self.pages, self.len, self.capacity) = (Pages::default(), 0, 0);
                Pages::zeroed(bytes, may_be_huge)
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
