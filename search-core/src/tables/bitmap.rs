//! One bit for each rank: the dense index of a search that never asks for a known state's id.

use prefetch_index::prefetch_index;

use super::buffer::Buffer;
use super::rank_table::DenseIndex;
use crate::limits::Meter;
use crate::prelude::*;

pub(crate) struct Bitmap {
    pub(super) words: Buffer<u64>,
}

impl Bitmap {
    /// Returns whether the bit was set.
    #[inline]
    pub fn remove(&mut self, rank: u64) -> bool {
        let was_set = self.contains(rank);
        self.words[(rank / 64) as usize] &= !(1 << (rank % 64));
        was_set
    }
}

impl DenseIndex for Bitmap {
    const MAX_STATES: usize = usize::MAX;

    fn new(ranks: usize, meter: &Meter) -> Result<Self> {
        Ok(Self { words: Buffer::zeroed(ranks.div_ceil(64), meter)? })
    }

    fn fits(&self, ranks: usize) -> bool {
        self.words.len() == ranks.div_ceil(64)
    }

    fn clear(&mut self, states: usize) {
        if states > 0 {
            // Skipping zeros leaves untouched pages untouched.
            self.words.iter_mut().filter(|word| **word != 0).for_each(|word| *word = 0);
        }
    }

    #[inline]
    fn prefetch(&self, rank: u64) {
        prefetch_index(&self.words[..], (rank / 64) as usize);
    }

    #[inline]
    fn contains(&self, rank: u64) -> bool {
        self.words[(rank / 64) as usize] >> (rank % 64) & 1 != 0
    }

    #[inline]
    fn insert(&mut self, rank: u64, _id: usize) {
        self.words[(rank / 64) as usize] |= 1 << (rank % 64);
    }
}
