//! Permutations of up to 16 items, packed four bits an item with the first item lowest.

pub const MAX_ITEMS: usize = 16;
const IN_ORDER: u64 = 0xfedc_ba98_7654_3210;

/// 0, 1, 2 and so on, for `len` from 1 to 16.
pub fn identity(len: usize) -> u64 {
    IN_ORDER & (u64::MAX >> (64 - 4 * len))
}

#[inline]
pub fn item(packed: u64, index: usize) -> usize {
    (packed >> (4 * index)) as usize & 15
}

/// `len` factorial.
pub fn count(len: usize) -> usize {
    (1..=len).fold(1, usize::saturating_mul)
}

/// The place of a permutation in lexicographic order.
#[inline]
pub fn rank(mut packed: u64, len: usize) -> usize {
    // Item n of `unused_below` is how many values below n are yet to come.
    let mut unused_below = IN_ORDER;
    let mut rank = 0;
    for left in (2..len + 1).rev() {
        let value = item(packed, 0);
        rank = rank * left + item(unused_below, value);
        unused_below = unused_below.wrapping_sub(0x1111_1111_1111_1110 << (4 * value));
        packed >>= 4;
    }
    rank
}
