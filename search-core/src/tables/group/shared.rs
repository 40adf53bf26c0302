//! A [`Group`] that other threads may be reading or writing.
//!
//! A reader may see a new tag before its id. At worst that offers a wrong id, which the comparison
//! of states rejects; the slots that were filled earlier read the same either way.

use std::hint::select_unpredictable;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::{Group, SLOTS, alike, tag};

/// Two words of tags, then two ids to a word.
pub(crate) type GroupWords = [AtomicU64; 8];
const _: () = assert!(size_of::<GroupWords>() == size_of::<Group>());

/// Works on the words in place: copying a whole group out doubles the time of a look-up.
pub(crate) struct SharedGroup<'a> {
    words: &'a GroupWords,
    tags: [u64; 2],
}

impl<'a> SharedGroup<'a> {
    #[inline]
    pub fn read(words: &'a GroupWords) -> Self {
        Self { words, tags: [words[0].load(Relaxed), words[1].load(Relaxed)] }
    }

    #[inline]
    pub fn is_full(&self) -> bool {
        self.len() >= SLOTS
    }

    /// Whether `is_match` accepts the id of a state that may have this hash.
    pub fn has(&self, hash: u64, is_match: impl Fn(usize) -> bool) -> bool {
        let mut alike = self.alike(hash);
        while alike != 0 {
            if is_match(self.id(alike.trailing_zeros() as usize)) {
                return true;
            }
            alike &= alike - 1;
        }
        false
    }

    /// The id of the first state that may have this hash, or else 0.
    #[inline]
    pub fn guess(&self, hash: u64) -> usize {
        let alike = self.alike(hash);
        let id = self.id((alike.trailing_zeros() as usize).min(SLOTS - 1));
        select_unpredictable(alike == 0, 0, id)
    }

    /// The group must not be full, and nobody else may write.
    #[inline]
    pub fn append(&self, hash: u64, id: usize) {
        // Unused slots are zero, so adding to a field sets it.
        let add = |byte: usize, value: u64| {
            let word = &self.words[byte / 8];
            let sum = u64::from_le(word.load(Relaxed)) + (value << (byte % 8 * 8));
            word.store(sum.to_le(), Relaxed);
        };
        let slot = self.len();
        add(16 + 4 * slot, (id as u32).to_le().into());
        add(slot, tag(hash).into());
        add(15, 1);
    }

    #[inline]
    fn len(&self) -> usize {
        (u64::from_le(self.tags[1]) >> 56) as usize
    }

    #[inline]
    fn id(&self, slot: usize) -> usize {
        let pair = u64::from_le(self.words[2 + slot / 2].load(Relaxed));
        u32::from_le((pair >> (slot % 2 * 32)) as u32) as usize
    }

    #[inline]
    fn alike(&self, hash: u64) -> u32 {
        alike(bytemuck::cast(self.tags), hash)
    }
}
