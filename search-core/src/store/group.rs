//! One cache line of a hash table, probed with one vector comparison as in Abseil's Swiss tables.

#[cfg(feature = "parallel")]
pub(super) mod shared;

use super::tags::{add_where, equal_mask};

const SLOTS: usize = 12;
const COUNT_ONE: [u8; 16] = (1_u128 << 120).to_le_bytes();
/// For each slot, a mask of its tag.
static ONLY: [[u8; 16]; SLOTS] = {
    let (mut masks, mut slot) = ([[0; 16]; SLOTS], 0);
    while slot < SLOTS {
        masks[slot][slot] = u8::MAX;
        slot += 1;
    }
    masks
};

/// A byte of hash and an id for each of twelve states. One vector comparison finds the candidates,
/// where a probing loop would mispredict. All zeros is empty.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(crate) struct Group {
    /// The last byte counts the slots in use.
    tags: [u8; 16],
    ids: [[u8; 4]; SLOTS],
}

impl Group {
    #[inline]
    pub fn is_full(&self) -> bool {
        usize::from(self.tags[15]) >= SLOTS
    }

    /// The ids of the states that may have this hash.
    #[inline]
    pub fn candidates(&self, hash: u64) -> impl Iterator<Item = u32> {
        let mut alike = self.alike(hash);
        std::iter::from_fn(move || {
            let id = self.ids.get(alike.trailing_zeros() as usize)?;
            alike &= alike - 1;
            Some(u32::from_ne_bytes(*id))
        })
    }

    /// The first candidate, or else 0. It takes no branch.
    #[inline]
    pub fn guess(&self, hash: u64) -> u32 {
        let alike = self.alike(hash);
        let id = self.ids[(alike.trailing_zeros() as usize).min(SLOTS - 1)];
        std::hint::select_unpredictable(alike == 0, 0, u32::from_ne_bytes(id))
    }

    /// The group must not be full.
    #[inline]
    pub fn append(&mut self, hash: u64, id: usize) {
        debug_assert!(!self.is_full());
        let slot = usize::from(self.tags[15]);
        self.ids[slot] = (id as u32).to_ne_bytes();
        // Written whole: reading them soon after writing single bytes would stall.
        self.tags = add_where(self.tags, ONLY[slot], tag(hash), COUNT_ONE);
    }

    #[inline]
    fn alike(&self, hash: u64) -> u32 {
        equal_mask(self.tags, tag(hash)) % (1 << SLOTS)
    }
}

/// Never 0, which marks an empty slot.
#[inline]
fn tag(hash: u64) -> u8 {
    ((hash >> 24) as u8).max(1)
}
