//! The form of an [`IdTable`](super::IdTable) while it is small: a plain table with linear probing.
//!
//! In the cache and at most a quarter full, that answers sooner than a vector comparison.

use std::ops::{Deref, DerefMut};

/// 0 if it is empty, or else an id plus 1.
pub(super) type Slot = [u8; 2];

pub(super) const SLOTS_A_STATE: usize = 4;

/// Where a missing state belongs.
#[derive(Clone, Copy)]
pub(crate) struct Vacancy(pub usize);

/// Their number is a power of two.
pub(super) struct Slots<T>(pub T);

impl<T: Deref<Target = [Slot]>> Slots<T> {
    #[inline(always)]
    pub fn capacity(&self) -> usize {
        self.0.len() / SLOTS_A_STATE
    }

    /// The id of the state with this hash that `is_match` accepts, or where that belongs.
    #[inline(always)]
    pub fn find(&self, hash: u64, is_match: impl Fn(usize) -> bool) -> Result<u32, Vacancy> {
        let mut index = (hash >> 48) as usize;
        // If the system refused to grow the table it has no slots, yet may be asked once more.
        while !self.0.is_empty() {
            index &= self.0.len() - 1;
            match usize::from(u16::from_ne_bytes(self.0[index])).checked_sub(1) {
                None => break,
                Some(id) if is_match(id) => return Ok(id as u32),
                Some(_) => index += 1,
            }
        }
        Err(Vacancy(index))
    }

    #[inline(always)]
    pub fn insert(&mut self, vacancy: Vacancy, id: usize)
    where
        T: DerefMut,
    {
        self.0[vacancy.0] = (id as u16 + 1).to_ne_bytes();
    }
}
