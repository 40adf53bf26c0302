//! One cache line of a hash table, probed with one vector comparison as in Abseil's Swiss tables.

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

/// A byte of hash for each of twelve states, then a count of them in byte 15, then their ids. One vector
/// comparison finds the candidates, where a probing loop would mispredict. All zeros is empty.
pub(crate) type Group = [[u8; 16]; 4];

#[inline]
pub(super) fn is_full(group: &Group) -> bool {
    usize::from(group[0][15]) >= SLOTS
}

/// The ids of the states that may have this hash.
#[inline]
pub(super) fn candidates(group: &Group, hash: u64) -> impl Iterator<Item = u32> {
    let mut alike = alike(group[0], hash);
    std::iter::from_fn(move || {
        let id = ids(group).get(alike.trailing_zeros() as usize)?;
        alike &= alike - 1;
        Some(u32::from_ne_bytes(*id))
    })
}

/// The first candidate, or else 0. It takes no branch.
#[inline]
pub(super) fn first_candidate(group: &Group, hash: u64) -> u32 {
    let alike = alike(group[0], hash);
    let id = ids(group)[(alike.trailing_zeros() as usize).min(SLOTS - 1)];
    std::hint::select_unpredictable(alike == 0, 0, u32::from_ne_bytes(id))
}

/// The group must not be full.
#[inline]
pub(super) fn add_to_group(group: &mut Group, hash: u64, id: usize) {
    debug_assert!(!is_full(group));
    let slot = usize::from(group[0][15]);
    group[1..].as_flattened_mut().as_chunks_mut().0[slot] = (id as u32).to_ne_bytes();
    // The tags are written whole, since reading them soon after writing single bytes would stall.
    group[0] = add_where(group[0], ONLY[slot], tag(hash), COUNT_ONE);
}

#[inline]
fn ids(group: &Group) -> &[[u8; 4]] {
    group[1..].as_flattened().as_chunks().0
}

/// A bit for each slot whose tag is that of `hash`.
#[inline]
fn alike(tags: [u8; 16], hash: u64) -> u32 {
    equal_mask(tags, tag(hash)) % (1 << SLOTS)
}

/// Never 0, which marks an empty slot.
#[inline]
fn tag(hash: u64) -> u8 {
    ((hash >> 24) as u8).max(1)
}
