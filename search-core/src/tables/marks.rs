//! Two bits for each rank: all that a scanning breadth-first search keeps.

use super::bits::ones;
use super::pages::Pages;
use super::rank_table::RankArray;
use crate::limits::{Charge, Meter};
use crate::prelude::*;

pub(crate) const UNSEEN: u8 = 0;
/// The marks of the states that wait to be expanded, at even depths and at odd ones.
pub(crate) const WAITING: [u8; 2] = [1, 2];
const DONE: u8 = 3;

const RANKS_A_WORD: usize = 32;
const LOW_BITS: u64 = u64::MAX / 3;

pub(crate) struct Marks {
    bytes: Pages,
    _charge: Charge,
}

impl Marks {
    pub fn new(ranks: usize, meter: &Meter) -> Result<Self> {
        let (mut charge, len) =
            (Charge::new(meter), ranks.div_ceil(RANKS_A_WORD) * size_of::<u64>());
        Ok(Self { bytes: charge.allocate(len, || Pages::zeroed(len, true))?, _charge: charge })
    }

    #[inline]
    pub fn get(&self, rank: usize) -> u8 {
        self.bytes[rank / 4] >> (rank % 4 * 2) & 3
    }

    #[inline]
    pub fn rank_array(&self) -> RankArray<'_> {
        RankArray { bytes: &self.bytes, bits_a_rank: 2 }
    }

    /// Only for a rank that is unseen.
    #[inline]
    pub fn set(&mut self, rank: usize, mark: u8) {
        self.bytes[rank / 4] |= mark << (rank % 4 * 2);
    }

    #[inline]
    pub fn set_done(&mut self, rank: usize) {
        self.bytes[rank / 4] |= DONE << (rank % 4 * 2);
    }

    pub fn set_all_done(&mut self, mark: u8) {
        for word in self.bytes.as_chunks_mut().0 {
            let done = with_mark(*word, mark) * u64::from(DONE);
            *word = (u64::from_le_bytes(*word) | done).to_le_bytes();
        }
    }

    /// The ranks from `first` on that have `mark`.
    #[inline]
    pub fn ranks_with(&self, mark: u8, first: usize) -> impl Iterator<Item = usize> {
        let words = self.bytes.as_chunks().0.iter().enumerate().skip(first / RANKS_A_WORD);
        let ranks = words.flat_map(move |(index, &word)| {
            ones(with_mark(word, mark)).map(move |bit| index * RANKS_A_WORD + bit / 2)
        });
        ranks.filter(move |&rank| rank >= first)
    }
}

/// The low bit of each rank in `word` that has `mark`.
#[inline]
fn with_mark(word: [u8; 8], mark: u8) -> u64 {
    let unlike = u64::from_le_bytes(word) ^ (LOW_BITS * u64::from(mark));
    !(unlike | unlike >> 1) & LOW_BITS
}
