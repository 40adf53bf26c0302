//! Permutations of up to 16 items, packed four bits an item with the first item lowest.

use std::array::from_fn;
use std::ops::Range;
use std::sync::OnceLock;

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

/// The same `len` items, with the last first.
#[inline]
pub fn reversed(packed: u64, len: usize) -> u64 {
    const LOW: u64 = u64::MAX / 17;
    ((packed & LOW) << 4 | packed >> 4 & LOW).swap_bytes() >> (64 - 4 * len)
}

/// `len` factorial.
pub fn count(len: usize) -> usize {
    (1..=len).fold(1, usize::saturating_mul)
}

/// Calls `function` with a constant for each length whose permutations may fit in memory. Its loops are
/// then unrolled, and it divides by constants.
macro_rules! unrolled {
    ($function:ident($value:expr, $len:expr)) => {
        unrolled!($function($value, $len), 8 9 10 11 12 13)
    };
    ($function:ident($value:expr, $len:expr), $($constant:literal)*) => {
        match $len {
            $($constant => $function($value, $constant),)*
            len => $function($value, len),
        }
    };
}

/// The place of a permutation in lexicographic order.
#[inline(always)]
pub fn rank(packed: u64, len: usize) -> usize {
    unrolled!(encode(packed, len))
}

/// The place of `len` different values below 16, among all such lists.
#[inline]
pub fn rank_among_sixteen(packed: u64, len: usize) -> usize {
    add_digits(0, packed, IN_ORDER, MAX_ITEMS + 1 - len..MAX_ITEMS + 1)
}

/// The permutation of `len` items that has `rank`.
#[inline]
pub fn unrank(rank: usize, len: usize) -> u64 {
    unrolled!(decode(rank, len))
}

/// A rank's digits count the later items that are smaller (Lehmer's code). Tables give those of the first
/// four items and of the last four, which makes it twice as fast.
#[inline(always)]
fn encode(packed: u64, len: usize) -> usize {
    static TABLES: [OnceLock<Box<Tables>>; MAX_ITEMS + 1] = [const { OnceLock::new() }; _];
    if len < 8 {
        return add_digits(0, packed, IN_ORDER, 1..len + 1);
    }
    let Tables { head, tail, used } = &**TABLES[len].get_or_init(|| Tables::new(len));
    let [first, second, ..] = packed.to_le_bytes().map(usize::from);
    let unused_below = IN_ORDER.wrapping_sub(used[first]).wrapping_sub(used[second]);
    let rank =
        add_digits(head[packed as u16 as usize].into(), packed >> 16, unused_below, 5..len - 3);
    rank * 24 + usize::from(tail[(packed >> (4 * (len - 4))) as u16 as usize])
}

/// Goes on with `rank`, for the items that have so many `left`, themselves included. Item n of
/// `unused_below` is how many values below n are yet to come.
#[inline(always)]
fn add_digits(mut rank: usize, mut items: u64, mut unused_below: u64, left: Range<usize>) -> usize {
    for left in left.rev() {
        rank = rank * left + item(unused_below, item(items, 0));
        unused_below = unused_below.wrapping_sub(above(item(items, 0)));
        items >>= 4;
    }
    rank
}

/// A 1 in each item above `value`.
#[inline]
fn above(value: usize) -> u64 {
    0x1111_1111_1111_1110 << (4 * value)
}

struct Tables {
    /// The rank so far after any first four items, and the rank of any four among themselves.
    head: [u16; 1 << 16],
    tail: [u8; 1 << 16],
    /// What any two items take from `unused_below`.
    used: [u64; 256],
}

impl Tables {
    #[cold]
    fn new(len: usize) -> Box<Self> {
        let tail = |items: usize| {
            let value = |at| item(items as u64, at);
            let digit = |at| (at + 1..4).filter(|&later| value(later) < value(at)).count();
            (6 * digit(0) + 2 * digit(1) + digit(2)) as u8
        };
        Box::new(Self {
            head: from_fn(|items| add_digits(0, items as u64, IN_ORDER, len - 3..len + 1) as u16),
            tail: from_fn(tail),
            used: from_fn(|items| above(items % 16).wrapping_add(above(items / 16))),
        })
    }
}

/// Each digit picks one of the values that are still unused.
#[inline(always)]
fn decode(mut rank: usize, len: usize) -> u64 {
    let mut digits = 0;
    for left in 2..len + 1 {
        (digits, rank) = (digits << 4 | (rank % left) as u64, rank / left);
    }
    let (mut unused, mut packed) = (IN_ORDER, 0);
    for place in 0..len {
        let digit = item(digits, place);
        packed |= (item(unused, digit) as u64) << (4 * place);
        unused ^= (unused ^ unused >> 4) & u64::MAX << (4 * digit);
    }
    packed
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranks_are_places_in_lexicographic_order() {
        let mut rng = fastrand::Rng::with_seed(1);
        for len in (1..=MAX_ITEMS).cycle().take(3200) {
            let mut items: Vec<usize> = (0..len).collect();
            rng.shuffle(&mut items);
            let smaller = |at: usize| items[at..].iter().filter(|&&it| it < items[at]).count();
            let place: usize = (0..len).map(|at| smaller(at) * count(len - 1 - at)).sum();
            let packed = items.iter().rev().fold(0, |packed, &it| packed << 4 | it as u64);
            assert_eq!((rank(packed, len), unrank(place, len)), (place, packed));
        }
    }
}
