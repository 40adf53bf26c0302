//! Random choices that are the same on every machine.

use chacha20::ChaCha8Rng;
use chacha20::rand_core::{Rng, SeedableRng};

/// ChaCha8's output is fixed by its standard. Ranges and shuffles are done here, since those of
/// `rand` may change between its versions.
#[derive(Debug)]
pub(super) struct Dice(ChaCha8Rng);

impl Clone for Dice {
    fn clone(&self) -> Self {
        Self(ChaCha8Rng::deserialize_state(&self.0.serialize_state()))
    }
}

impl Dice {
    pub fn new(seed: u64) -> Self {
        let mut key = [0; 32];
        key[..8].copy_from_slice(&seed.to_le_bytes());
        Self(ChaCha8Rng::from_seed(key))
    }

    pub fn below(&mut self, end: usize) -> usize {
        (self.0.next_u64() % end as u64) as usize
    }

    /// Moves `count` random items to the front in random order, and returns them.
    pub fn draw<'a, T>(&mut self, items: &'a mut [T], count: usize) -> &'a mut [T] {
        for index in 0..count {
            items.swap(index, index + self.below(items.len() - index));
        }
        &mut items[..count]
    }
}
