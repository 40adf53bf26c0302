//! Estimates the heap memory that a state owns, from what its `Hash` writes.
//!
//! A slice of integers or a string is written in one piece, so its block can be counted exactly. All
//! else comes one number at a time, with no word of how it is laid out. Each number is then counted at
//! about the most that it takes in a standard collection, since a low count would break a memory limit.

use std::hash::{Hash, Hasher};
use std::mem::{needs_drop, take};
use std::ops::Range;

/// What a `Vec` or a `String` takes in its owner.
const HANDLE_BYTES: usize = size_of::<Vec<u8>>();
/// Allocators round a block up to a multiple of this, after adding a word of their own.
const BLOCK_STEP: usize = 16;
const SMALLEST_BLOCK: usize = 32;
/// Any `usize` may be the length of a collection of collections, which has a block.
const WORD_BYTES: usize = SMALLEST_BLOCK;
/// One before a number or a tag may be the length of a collection that has a handle too.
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
    /// How many enum tags there were, the size of the fields since the last, and the most between two.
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
            // A string has no length in front. So that `usize` was the length of a collection of strings.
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
        // Arrays in one block touch each other. Separate blocks can, but only at an allocator's step.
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
