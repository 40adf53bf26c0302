//! Delayed duplicate detection: successors are listed as they come, and made unique by sorting.

use search_core::StopReason;
use search_core::engine::{Buffer, Context};

use super::meta_agent::{Configuration, MetaAgent};

/// The most slots for recent successors. More would not stay in the cache.
const MOST_RECENT: usize = 1 << 16;
/// 2^64 divided by the golden ratio, for Fibonacci hashing.
const MULTIPLIER: u64 = 0x9e37_79b9_7f4a_7c15;

pub(super) struct NextLayer<'l> {
    /// The sorted layers that the new one may repeat.
    older: &'l [Vec<Configuration>],
    listed: Buffer<Configuration>,
    /// The length at which duplicates are next removed, so that they cannot fill the memory.
    sort_at: usize,
    /// The last successor with each hash. Neighbours in a sorted layer share many successors, so this
    /// keeps most duplicates out of the sort.
    recent: Buffer<Configuration>,
}

impl<'l> NextLayer<'l> {
    /// The last of the `older` layers is the one being expanded, and is not empty.
    pub fn new(
        context: &Context<MetaAgent<'_>>,
        older: &'l [Vec<Configuration>],
    ) -> Result<Self, StopReason> {
        let (newest, mut recent) = (&older[older.len() - 1], context.buffer());
        let slots = (8 * newest.len().min(MOST_RECENT / 8)).next_power_of_two();
        (0..slots).try_for_each(|_| recent.push(newest[0]))?;
        Ok(Self { older, listed: context.buffer(), sort_at: 4 * newest.len() + slots, recent })
    }

    #[inline]
    pub fn add(&mut self, successor: Configuration) -> Result<(), StopReason> {
        let high = ((successor >> 64) as u64).wrapping_mul(MULTIPLIER);
        let hash = (high ^ successor as u64).wrapping_mul(MULTIPLIER);
        let slot = (hash >> (u64::BITS - self.recent.len().ilog2())) as usize;
        if std::mem::replace(&mut self.recent[slot], successor) == successor {
            return Ok(());
        }
        if self.listed.len() == self.sort_at {
            self.remove_duplicates();
            self.sort_at = self.sort_at.max(2 * self.listed.len());
        }
        self.listed.push(successor)
    }

    /// The sorted layer. Its memory is no longer counted.
    pub fn finish(mut self) -> Vec<Configuration> {
        self.remove_duplicates();
        let mut layer = self.listed.into_vec();
        layer.shrink_to_fit();
        layer
    }

    fn remove_duplicates(&mut self) {
        self.listed.sort_unstable();
        let mut last = None;
        self.listed.retain(|&new| last.replace(new) != Some(new));
        for layer in self.older {
            let mut layer = layer.iter().peekable();
            self.listed.retain(|new| {
                while layer.next_if(|&old| old < new).is_some() {}
                layer.peek() != Some(&new)
            });
        }
    }
}
