//! An array from ranks to ids: what `.dense()` uses in place of a hash table.

use bytemuck::Pod;
use prefetch_index::prefetch_index;

use super::buffer::Buffer;
use super::id_table::MAX_STATES;
use crate::limits::Meter;
use crate::prelude::*;

/// The bytes of any array that is indexed by rank.
#[derive(Clone, Copy, Default)]
pub(crate) struct RankArray<'a> {
    pub bytes: &'a [u8],
    pub bits_a_rank: usize,
}

impl<'a> RankArray<'a> {
    pub fn of<T: Pod>(entries: &'a [T]) -> Self {
        Self { bytes: bytemuck::cast_slice(entries), bits_a_rank: 8 * size_of::<T>() }
    }

    /// The entry of `rank`, if that is in range. Entries must have so many `BITS`, and at most 8.
    #[inline]
    pub fn get<const BITS: usize>(self, rank: usize) -> Option<u8> {
        debug_assert_eq!(self.bits_a_rank, BITS);
        let (byte, place) = (self.bytes.get(rank / (8 / BITS))?, rank % (8 / BITS));
        Some(byte >> (place * BITS) & u8::MAX >> (8 - BITS))
    }

    #[inline]
    pub fn prefetch(self, rank: usize) {
        prefetch_index(self.bytes, rank.wrapping_mul(self.bits_a_rank) / 8);
    }
}

/// An array that tells which ranks are in a registry.
pub(crate) trait DenseIndex: Sized {
    const MAX_STATES: usize;

    fn new(ranks: usize, meter: &Meter) -> Result<Self>;
    fn fits(&self, ranks: usize) -> bool;
    /// Empties the index, which has `states` entries.
    fn clear(&mut self, states: usize);
    fn prefetch(&self, rank: u64);
    fn contains(&self, rank: u64) -> bool;
    fn insert(&mut self, rank: u64, id: usize);
}

/// A rank's entry is `first + id`. Smaller entries are left from earlier searches, so raising
/// `first` empties the table without touching it.
pub(crate) struct RankTable {
    pub(super) entries: Buffer<u32>,
    first: u32,
}

impl RankTable {
    #[inline]
    pub fn get(&self, rank: u64) -> Option<u32> {
        self.entries[rank as usize].checked_sub(self.first)
    }

    /// [`get`](Self::get) without a branch: a missing rank has an id that is out of range.
    #[inline]
    pub fn getter(&self) -> impl Fn(u64) -> usize {
        let (entries, first) = (&self.entries[..], self.first);
        move |rank| entries[rank as usize].wrapping_sub(first) as usize
    }
}

impl DenseIndex for RankTable {
    const MAX_STATES: usize = MAX_STATES;

    fn new(ranks: usize, meter: &Meter) -> Result<Self> {
        Ok(Self { entries: Buffer::zeroed(ranks, meter)?, first: 1 })
    }

    fn fits(&self, ranks: usize) -> bool {
        self.entries.len() == ranks
    }

    fn clear(&mut self, states: usize) {
        self.first += states as u32;
        if self.first as usize > MAX_STATES {
            self.entries.fill(0);
            self.first = 1;
        }
    }

    #[inline]
    fn prefetch(&self, rank: u64) {
        prefetch_index(&self.entries[..], rank as usize);
    }

    #[inline]
    fn contains(&self, rank: u64) -> bool {
        self.get(rank).is_some()
    }

    #[inline]
    fn insert(&mut self, rank: u64, id: usize) {
        self.entries[rank as usize] = self.first + id as u32;
    }
}
