//! One bit for each rank: the dense index of a search that never asks for a known state's id.

use std::mem::replace;

use prefetch_index::prefetch_index;

use super::buffer::Buffer;
use super::rank_table::DenseIndex;
use crate::limits::Meter;
use crate::prelude::*;

/// Little-endian, so that bits can also be read from any byte on.
type Word = [u8; 8];

pub(crate) struct Bitmap {
    /// It ends with a spare word, for [`run_from`](Bits::run_from).
    words: Buffer<Word>,
    ranks: usize,
}

/// A bitmap as an inner loop reads it, with its place and its length in registers.
pub(crate) struct Bits<'a> {
    words: &'a mut [Word],
    ranks: usize,
}

impl Bits<'_> {
    /// `None` if `rank` is far out of range.
    #[inline(always)]
    pub fn get(&self, rank: usize) -> Option<bool> {
        Some(has_bit(*self.words.get(rank / 64)?, rank))
    }

    /// The bits of 32 ranks. `None` if the `first` is far out of range.
    #[inline(always)]
    pub fn run_from(&self, first: usize) -> Option<u32> {
        let bytes = self.words.as_flattened().get(first / 8..first / 8 + 8)?;
        Some((u64::from_le_bytes(bytes.try_into().ok()?) >> (first % 8)) as u32)
    }

    /// Sets the bit of `rank`, and returns whether it was clear.
    #[inline(always)]
    pub fn add(&mut self, rank: usize) -> bool {
        let word = &mut self.words[rank / 64];
        !has_bit(replace(word, (u64::from_le_bytes(*word) | 1 << (rank % 64)).to_le_bytes()), rank)
    }

    /// Clears it, and returns whether it was set.
    #[inline]
    pub fn remove(&mut self, rank: usize) -> bool {
        let word = &mut self.words[rank / 64];
        has_bit(
            replace(word, (u64::from_le_bytes(*word) & !(1 << (rank % 64))).to_le_bytes()),
            rank,
        )
    }

    #[inline(always)]
    pub fn ranks(&self) -> usize {
        self.ranks
    }
}

#[inline(always)]
fn has_bit(word: Word, rank: usize) -> bool {
    u64::from_le_bytes(word) & 1 << (rank % 64) != 0
}

impl Bitmap {
    #[inline(always)]
    pub fn bits(&mut self) -> Bits<'_> {
        Bits { words: &mut self.words, ranks: self.ranks }
    }

    pub fn bytes(&self) -> usize {
        self.ranks / 8
    }
}

impl DenseIndex for Bitmap {
    const MAX_STATES: usize = usize::MAX;

    fn new(ranks: usize, meter: &Meter) -> Result<Self> {
        Ok(Self { words: Buffer::zeroed(ranks.div_ceil(64) + 1, meter)?, ranks })
    }

    fn fits(&self, ranks: usize) -> bool {
        self.ranks == ranks
    }

    fn clear(&mut self, states: usize) {
        if states > 0 {
            // Skipping zeros leaves untouched pages untouched.
            self.words.iter_mut().filter(|word| **word != [0; 8]).for_each(|word| *word = [0; 8]);
        }
    }

    #[inline]
    fn prefetch(&self, rank: u64) {
        prefetch_index(&self.words[..], (rank / 64) as usize);
    }

    #[inline]
    fn contains(&self, rank: u64) -> bool {
        has_bit(self.words[rank as usize / 64], rank as usize)
    }

    #[inline]
    fn insert(&mut self, rank: u64, _id: usize) {
        self.bits().add(rank as usize);
    }
}
