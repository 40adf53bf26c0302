//! The packed states of a search, with COLLAPSE compression (Holzmann, 1997) where that pays.
//!
//! In most large spaces the first halves of the states' bytes repeat, and so do the second halves. So once a search
//! with long states has grown, each distinct half is kept once, and a state is the numbers of its two. If that saves
//! too little, later states are kept whole again.

use std::borrow::Cow;

use super::hash::hash_of;
use super::id_table::IdTable;
use super::packing::PackError;
use super::records::{Record, Records};
use crate::limits::Meter;
use crate::prelude::*;

/// So many states are always kept whole.
const FIRST_SPLIT: usize = 1 << 14;
/// Shorter records, with their hashes, could gain too little.
const LEAST_BYTES: usize = 24;
/// After each so many split states, the saving is reviewed.
const TRIAL: usize = 1 << 16;
const NUMBER_BYTES: usize = 3;
/// One more trial must not run out of numbers.
const MOST_HALVES: usize = (1 << (8 * NUMBER_BYTES)) - 2 * TRIAL;

pub(crate) struct Arena {
    whole: Records,
    split: Option<Box<Split>>,
}

/// The states whose ids follow `FIRST_SPLIT`.
struct Split {
    /// For each, its hash and the numbers of its halves.
    pairs: Records,
    halves: Records,
    index: IdTable,
    /// The length of a first half. If it followed that of the state, far fewer halves would repeat.
    cut: usize,
    /// Whether new states are still split.
    is_open: bool,
}

impl Arena {
    pub fn new(meter: &Meter) -> Self {
        Self { whole: Records::new(meter), split: None }
    }

    pub fn meter(&self) -> &Meter {
        self.whole.meter()
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.whole.len() + self.split.as_ref().map_or(0, |split| split.pairs.len())
    }

    pub fn clear(&mut self) {
        self.whole.clear();
        self.split = None;
    }

    /// The record of state `id`. If the state is split, its bytes are the numbers of its halves.
    #[inline(always)]
    pub fn record(&self, id: usize) -> Record<'_> {
        let (records, at) = self.locate(id);
        records.get(at)
    }

    /// The packed bytes of state `id`, which has this `record`.
    #[inline(always)]
    pub fn bytes<'a>(&'a self, id: usize, record: Record<'a>) -> Cow<'a, [u8]> {
        match &self.split {
            Some(split) if split.has(id) => Cow::Owned(split.join(record.bytes)),
            _ => Cow::Borrowed(record.bytes),
        }
    }

    /// The top bytes of the hash of state `id`, and its packed bytes.
    #[inline(always)]
    pub fn get(&self, id: usize) -> (u64, Cow<'_, [u8]>) {
        let record = self.record(id);
        (record.hash, self.bytes(id, record))
    }

    #[inline]
    pub fn prefetch(&self, id: usize) {
        let (records, at) = self.locate(id);
        records.prefetch(at);
    }

    /// The list that has state `id`, and its place there.
    #[inline(always)]
    fn locate(&self, id: usize) -> (&Records, usize) {
        match &self.split {
            None => (&self.whole, id),
            Some(split) => split.locate(&self.whole, id),
        }
    }

    /// As [`Records::draft`].
    #[inline(always)]
    pub fn draft(
        &mut self,
        hash: u64,
        pack: impl Fn(&mut [u8]) -> Result<usize, PackError>,
    ) -> Result<()> {
        self.whole.draft(hash, pack)?;
        if self.whole.len() == FIRST_SPLIT { self.split_draft(hash) } else { Ok(()) }
    }

    #[inline(always)]
    pub fn keep_draft(&mut self) {
        match &mut self.split {
            Some(split) if split.is_open => split.pairs.keep_draft(),
            _ => self.whole.keep_draft(),
        }
    }

    #[cold]
    #[inline(never)]
    fn split_draft(&mut self, hash: u64) -> Result<()> {
        let whole_bytes = self.whole.bytes() / FIRST_SPLIT;
        if self.split.is_none() && whole_bytes >= LEAST_BYTES {
            let (meter, mut index) = (self.meter(), IdTable::default());
            index.reset(meter)?;
            let (pairs, halves) = (Records::new(meter), Records::new(meter));
            self.split = Some(Box::new(Split {
                pairs,
                halves,
                index,
                cut: self.whole.packed_bytes() / FIRST_SPLIT / 2,
                is_open: true,
            }));
        }
        let Some(split) = &mut self.split else { return Ok(()) };
        if let count @ 1.. = split.pairs.len()
            && count.is_multiple_of(TRIAL)
        {
            let bytes = split.pairs.bytes() + split.halves.bytes() + split.index.bytes();
            split.is_open &=
                bytes / count < whole_bytes * 3 / 4 && split.halves.len() < MOST_HALVES;
        }
        if !split.is_open {
            return Ok(());
        }
        let bytes = self.whole.drafted();
        let (first, second) = bytes.split_at(split.cut.min(bytes.len()));
        let numbers = split.intern(first)? | split.intern(second)? << (8 * NUMBER_BYTES);
        split.pairs.draft_copy(hash, &numbers.to_le_bytes()[..2 * NUMBER_BYTES])
    }
}

impl Split {
    #[inline(always)]
    fn has(&self, id: usize) -> bool {
        id.wrapping_sub(FIRST_SPLIT) < self.pairs.len()
    }

    #[cold]
    #[inline(never)]
    fn locate<'a>(&'a self, whole: &'a Records, id: usize) -> (&'a Records, usize) {
        match id.checked_sub(FIRST_SPLIT) {
            None => (whole, id),
            Some(at) if self.has(id) => (&self.pairs, at),
            Some(_) => (whole, id - self.pairs.len()),
        }
    }

    #[cold]
    #[inline(never)]
    fn join(&self, pair: &[u8]) -> Vec<u8> {
        let number = |bytes: &[u8]| {
            bytes.iter().rev().fold(0, |number, &byte| number << 8 | usize::from(byte))
        };
        let (first, second) = pair.split_at(NUMBER_BYTES);
        [first, second].map(|bytes| self.halves.get(number(bytes)).bytes).concat()
    }

    /// The number of `half`, which is added if it is new.
    fn intern(&mut self, half: &[u8]) -> Result<u64> {
        let (Self { halves, index, .. }, hash) = (self, hash_of(half));
        if let Ok(number) = index.find(hash, |number| halves.get(number).bytes == half) {
            return Ok(number.into());
        }
        halves.draft_copy(hash, half)?;
        index.append(hash, halves.len(), &|number| halves.get(number).hash)?;
        halves.keep_draft();
        Ok(halves.len() as u64 - 1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tables::records::{copy_of, have_same_top};

    /// Stores `count` states, asking again for more memory at each refusal. Returns the bytes that each takes.
    fn bytes_a_state(count: usize, state: impl Fn(usize) -> Vec<u8>) -> usize {
        let (meter, mut limit) = (Meter::new(0), 0);
        let mut arena = Arena::new(&meter);
        for id in 0..count {
            while arena.draft(hash_of(&id), copy_of(&state(id))).is_err() {
                limit += 100 + limit / 200;
                meter.begin(limit, None).unwrap();
            }
            arena.keep_draft();
        }
        assert_eq!(arena.len(), count);
        for id in 0..count {
            let (hash, bytes) = arena.get(id);
            assert!(have_same_top(hash, hash_of(&id)) && *bytes == state(id), "{id}");
        }
        meter.peak() / count
    }

    #[test]
    fn states_whose_halves_repeat_take_less_than_their_bytes() {
        let state = |id: usize| {
            let [first, second] = [id % 500, id / 500].map(|it| (it as u128).to_le_bytes());
            let len = if id.is_multiple_of(999) { id % 20 } else { 30 + id % 3 };
            [first, second].as_flattened()[..len].to_vec()
        };
        assert!(bytes_a_state(300_000, state) < 16);
    }

    #[test]
    fn other_states_are_soon_kept_whole_again() {
        let state = |id: usize| {
            (id as u128)
                .to_le_bytes()
                .iter()
                .chain(&(!id).to_le_bytes())
                .cycle()
                .take(40)
                .copied()
                .collect()
        };
        assert!(bytes_a_state(600_000, state) < 54);
    }
}
