//! One bit for each rank.

use prefetch_index::prefetch_index;

use crate::contract::stop_reason::StopReason;
use crate::control::budget::{Budget, bytes_of};

pub(crate) struct Bits {
    pub(super) words: Vec<u64>,
}

impl Bits {
    pub fn new(len: usize, budget: &Budget) -> Result<Self, StopReason> {
        Ok(Self { words: budget.zeroed(len.div_ceil(64))? })
    }

    pub fn fits(&self, len: usize) -> bool {
        self.words.len() == len.div_ceil(64)
    }

    pub fn bytes(&self) -> usize {
        bytes_of(&self.words)
    }

    #[inline(always)]
    pub fn prefetch(&self, bit: u64) {
        prefetch_index(&self.words, (bit / 64) as usize);
    }

    #[inline(always)]
    pub fn contains(&self, bit: u64) -> bool {
        self.words[(bit / 64) as usize] >> (bit % 64) & 1 != 0
    }

    #[inline(always)]
    pub fn insert(&mut self, bit: u64) {
        self.words[(bit / 64) as usize] |= 1 << (bit % 64);
    }

    pub fn remove(&mut self, bit: u64) {
        self.words[(bit / 64) as usize] &= !(1 << (bit % 64));
    }
}
