//! How an [`IdTable`] gets its memory, and grows: in one go, or in small steps.

use std::mem::replace;
use std::ops::Range;

use super::{IdTable, MAX_STATES};
use crate::limits::{Charge, Meter, Timing};
use crate::prelude::*;
use crate::tables::group::Group;
use crate::tables::pages::Pages;
use crate::tables::slots::{SLOTS_A_STATE, Vacancy};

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
/// So much of the old table is given back at each step afterwards.
const RELEASED_BYTES: usize = 1 << 18;

/// Gives the hash of each id. With a `dyn`, the code that grows a table is compiled only once.
type HashAt<'a> = &'a dyn Fn(usize) -> u64;

/// The table that will take over, while it is being filled.
pub(super) struct Next {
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
    /// Empties the table in constant time, keeping its memory.
    pub fn reset(&mut self, meter: &Meter) -> Result<()> {
        self.charge.get_or_insert_with(|| Charge::new(meter));
        (self.next, self.retired) = (None, None);
        self.make_slots(FIRST_SLOTS)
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
            Some(next) => next.table.fill(ids.clone(), hash_at),
            None => self.fill(ids.clone(), hash_at),
        }
        if let Some(next) = self.next.take_if(|_| ids.end == len) {
            self.retired = Some((Box::new(replace(self, next.table)), 0));
            self.capacity = MAX_STATES.min(len + STEP);
        }
        Ok(self.vacancy(new_hash))
    }

    /// Makes a larger table if it is time to. Returns the ids that are to be filled in now.
    fn plan_growth(&mut self, len: usize) -> Result<Range<usize>> {
        let most = self.most_states();
        if let Some((old, released)) = &mut self.retired {
            let end = old.bytes().min(*released + RELEASED_BYTES);
            old.pages.release(replace(released, end)..end);
            let is_left = end < old.bytes();
            self.capacity = most.min(if is_left { len + STEP } else { self.len * EARLY_LOAD });
            self.retired.take_if(|_| !is_left);
            return if len < most { Ok(0..0) } else { Err(StopReason::OutOfResources) };
        } else if self.next.is_none() && len < most {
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
        if meter.room() <= meter.peak() + groups * size_of::<Group>() {
            return None;
        }
        let mut table = Self { charge: Some(Charge::new(meter)), ..Self::default() };
        table.make_groups(groups).ok()?;
        Some(Next { table, touched: 0, filled: 0 })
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
        (self.next, self.retired) = (None, None);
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

    fn make_slots(&mut self, count: usize) -> Result<()> {
        self.zero(count * size_of::<u16>())?;
        (self.len, self.capacity) = (0, count / SLOTS_A_STATE);
        Ok(())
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
            let may_be_huge = charge.meter().timing() != Timing::Sliced;
            // The meter is asked first, so that its refusal leaves the old table whole.
            self.pages = charge.allocate(bytes - charge.bytes().min(bytes), || {
                (self.pages, self.len, self.capacity) = (Pages::default(), 0, 0);
                Pages::zeroed(bytes, may_be_huge)
            })?;
        }
        Ok(())
    }
}
