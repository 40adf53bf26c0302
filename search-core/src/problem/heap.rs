//! Estimates the heap memory that a state owns, from what its `Hash` writes.
//!
//! A string or a slice of integers is hashed in one call, so its allocation can be counted exactly.
//! Everything else arrives one number at a time, with no information about its layout. Each such number
//! is counted at about the most that it takes in a standard collection, since an underestimate would let
//! a search exceed its memory limit.

use std::hash::{Hash, Hasher};
use std::mem::{needs_drop, take};
use std::ops::Range;

/// The inline size of a `Vec` or a `String`: its pointer, length and capacity.
const HANDLE_BYTES: usize = size_of::<Vec<u8>>();
/// Allocators round a block up to a multiple of this, after adding a word of their own.
const BLOCK_STEP: usize = 16;
const SMALLEST_BLOCK: usize = 32;
/// Any `usize` may be the length of a collection of collections, so it is counted as one allocation.
const WORD_BYTES: usize = SMALLEST_BLOCK;
/// A `usize` followed by a number or an enum tag may be the length of a nested collection, so it is
/// counted as an allocation and a handle.
const LENGTH_BYTES: usize = 2 * SMALLEST_BLOCK;

pub(super) fn estimate_heap_bytes<S: Hash>(state: &S) -> usize {
    if !needs_drop::<S>() {
        return 0;
    }
    let start = std::ptr::from_ref(state).addr();
    let mut counter = Counter { inline: start..start + size_of::<S>(), ..Counter::default() };
    state.hash(&mut counter);
    counter.count_word(WORD_BYTES);
    // Every value of an enum is as large as its widest variant, plus a tag.
    counter.bytes + counter.tags * (counter.widest_variant + 8).clamp(12, 128)
}

#[derive(Default)]
struct Counter {
    /// The addresses of the state itself.
    inline: Range<usize>,
    bytes: usize,
    /// Whether a `usize` is yet to be counted. What follows it tells whether it is a collection's length.
    has_word: bool,
    /// The address at which the last slice ended, and whether a `usize` came just before it.
    last_end: usize,
    had_word: bool,
    /// The number of enum tags so far, the size of the fields since the last tag, and the largest such size.
    tags: usize,
    variant: usize,
    widest_variant: usize,
}

impl Counter {
    /// Counts the last `usize`, if there is one, as `bytes`.
    #[inline]
    fn count_word(&mut self, bytes: usize) {
        self.bytes += if take(&mut self.has_word) { bytes } else { 0 };
    }

    /// A number may be padded to twice its size, or lie in a half-empty node of a B-tree.
    #[inline]
    fn count_number(&mut self, size: usize) {
        self.variant += size + if self.has_word { HANDLE_BYTES } else { 0 };
        self.count_word(LENGTH_BYTES);
        self.bytes += 2 * size + 4;
    }
}

macro_rules! count_numbers {
    ($($write:ident: $number:ty),*) => {$(
        #[inline]
        fn $write(&mut self, _: $number) {
            self.count_number(size_of::<$number>());
        }
    )*};
}

impl Hasher for Counter {
    // The signed integers are passed on to these.
    count_numbers!(write_u16: u16, write_u32: u32, write_u64: u64, write_u128: u128);

    #[inline]
    fn write_u8(&mut self, byte: u8) {
        let ends_string = byte == 0xff && self.last_end != 0;
        if !ends_string {
            self.count_number(1);
        } else if self.had_word {
            // Strings are hashed without a length, so that `usize` was the length of a collection of them.
            self.bytes += 2 * HANDLE_BYTES;
        }
        self.last_end = 0;
    }

    /// This is how an enum's tag is written.
    #[inline]
    fn write_isize(&mut self, _: isize) {
        self.count_word(LENGTH_BYTES);
        if self.tags > 0 {
            self.widest_variant = self.widest_variant.max(self.variant);
        }
        (self.tags, self.variant) = (self.tags + 1, 0);
    }

    #[inline]
    fn write_usize(&mut self, _: usize) {
        self.count_word(WORD_BYTES);
        self.has_word = true;
    }

    #[inline]
    fn write(&mut self, slice: &[u8]) {
        let (start, len) = (slice.as_ptr().addr(), slice.len());
        // A slice that starts where the last one ended is taken to be in the same allocation. Separate
        // allocations can also be adjacent, but only if their size is a multiple of `BLOCK_STEP`.
        let is_next_array = start == self.last_end && !len.is_multiple_of(BLOCK_STEP);
        // The first handle is a part of the state itself.
        let handle = if self.bytes == 0 { 0 } else { HANDLE_BYTES };
        self.bytes += match len {
            _ if self.inline.contains(&start) => 0,
            _ if is_next_array => len,
            0 => handle,
            _ => handle + (len + 8).next_multiple_of(BLOCK_STEP).max(SMALLEST_BLOCK),
        };
        self.variant += HANDLE_BYTES;
        (self.had_word, self.last_end) = (take(&mut self.has_word), start + len);
    }

    fn finish(&self) -> u64 {
        self.bytes as u64
    }
}
