//! Estimates the heap memory that a state owns, from what its `Hash` writes.
//!
//! A slice of integers or a string is written in one piece, so its block can be counted exactly. All
//! else comes one number at a time, with no word of how it is laid out. Each number is then counted at
//! about the most that it takes in a standard collection, since a low count would break a memory limit.

use std::hash::{Hash, Hasher};
use std::mem::needs_drop;
use std::ops::Range;

/// What a `Vec` or a `String` takes in its owner.
const HANDLE_BYTES: usize = size_of::<Vec<u8>>();
/// Allocators round a block up to a multiple of this, after adding a word of their own.
const BLOCK_STEP: usize = 16;
const SMALLEST_BLOCK: usize = 32;
/// An enum's tag usually takes less, but it is written as an `isize`, and may stand for an empty field.
const TAG_BYTES: usize = 12;

#[inline]
pub(super) fn estimate_heap_bytes<S: Hash>(state: &S) -> usize {
    if !needs_drop::<S>() {
        return 0;
    }
    let start = std::ptr::from_ref(state).addr();
    let inline = start..start + size_of::<S>();
    let mut counter = Counter { inline, ..Counter::default() };
    state.hash(&mut counter);
    counter.count_word(0);
    counter.bytes + counter.tags * if counter.has_wide_tags { HANDLE_BYTES } else { TAG_BYTES }
}

#[derive(Default)]
struct Counter {
    /// The addresses of the state itself.
    inline: Range<usize>,
    bytes: usize,
    /// A `usize` that is not yet counted. What follows it tells whether it is a collection's length.
    last_word: Option<usize>,
    /// The address at which the last slice ended, and whether a `usize` came just before it.
    last_end: usize,
    had_word: bool,
    /// How many `isize`s came, and whether the last number was one.
    tags: usize,
    is_after_tag: bool,
    /// Whether a slice has followed one, as in `Some(text)`. A `None` then takes as much as a handle.
    has_wide_tags: bool,
}

impl Counter {
    /// Counts the last `usize`, and `more` bytes if there is one. Zero may be an empty collection.
    #[inline]
    fn count_word(&mut self, more: usize) {
        if let Some(word) = self.last_word.take() {
            self.bytes += more + if word == 0 { HANDLE_BYTES } else { 2 * size_of::<usize>() };
        }
    }

    /// A `usize` before a number may be the length of a collection, which has a block of its own.
    #[inline]
    fn count_number(&mut self, bytes: usize) {
        self.count_word(SMALLEST_BLOCK);
        self.bytes += bytes;
        self.is_after_tag = false;
    }
}

/// A number may be padded to twice its size, or lie in a half-empty node of a B-tree.
macro_rules! count_numbers {
    ($($write:ident: $number:ty),*) => {$(
        #[inline]
        fn $write(&mut self, _: $number) {
            self.count_number(2 * size_of::<$number>() + 4);
        }
    )*};
}

impl Hasher for Counter {
    // The signed integers are passed on to these.
    count_numbers!(write_u16: u16, write_u32: u32, write_u64: u64, write_u128: u128);

    #[inline]
    fn write_u8(&mut self, byte: u8) {
        // A string ends with 0xff and has no length in front, so a `usize` there was its collection's.
        match byte {
            0xff if self.last_end != 0 => {
                self.bytes += usize::from(self.had_word) * HANDLE_BYTES * 2
            }
            _ => self.count_number(2 + 4),
        }
        self.last_end = 0;
    }

    #[inline]
    fn write_isize(&mut self, _: isize) {
        self.count_number(0);
        (self.tags, self.is_after_tag) = (self.tags + 1, true);
    }

    #[inline]
    fn write_usize(&mut self, word: usize) {
        self.count_word(0);
        self.last_word = Some(word);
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
        self.has_wide_tags |= self.is_after_tag;
        (self.had_word, self.last_end) = (self.last_word.take().is_some(), start + len);
    }

    fn finish(&self) -> u64 {
        self.bytes as u64
    }
}
