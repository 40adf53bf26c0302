//! The parents of a breadth-first tree, at two bits a state.

use super::buffer::Buffer;
use crate::limits::Meter;
use crate::prelude::*;

/// Breadth-first order makes parents' ids rise with their children's, so `child + parent` rises
/// strictly. One bit is set there for each child; the n-th set bit, less n, is a parent's id.
pub(crate) struct ParentLinks {
    words: Buffer<u64>,
    children: usize,
    /// How many children [`parent_of`](Self::parent_of) has passed, and the bit after the last.
    cursor: (usize, usize),
}

impl ParentLinks {
    #[inline]
    pub fn new(meter: &Meter) -> Self {
        Self { words: Buffer::new(meter), children: 0, cursor: (0, 0) }
    }

    pub fn clear(&mut self) {
        self.words.clear();
        (self.children, self.cursor) = (0, (0, 0));
    }

    /// Makes room for so many `children` of `parent`.
    #[inline]
    pub fn reserve(&mut self, parent: usize, children: usize) -> Result<()> {
        while self.words.len() <= (self.children + parent + children) / 64 {
            self.words.push(0)?;
        }
        Ok(())
    }

    /// Records the parent of so many more `children`, for which there must be room.
    #[inline(always)]
    pub fn push(&mut self, parent: usize, children: usize) {
        let bit = self.children + parent;
        debug_assert!(self.words[bit / 64] >> (bit % 64) == 0, "parents must not fall");
        if bit % 64 + children <= 64 && children < 64 {
            self.words[bit / 64] |= ((1 << children) - 1) << (bit % 64);
        } else {
            (bit..bit + children).for_each(|bit| self.words[bit / 64] |= 1 << (bit % 64));
        }
        self.children += children;
    }

    /// The parent of the `child`-th state that has one. Children should be asked for in rising
    /// order: going back gives the id of some other state.
    #[inline]
    pub fn parent_of(&mut self, child: usize) -> usize {
        let (mut passed, mut bit) = self.cursor;
        while passed <= child {
            match self.words[bit / 64] >> (bit % 64) {
                0 => bit = (bit | 63) + 1,
                ahead => (passed, bit) = (passed + 1, bit + ahead.trailing_zeros() as usize + 1),
            }
        }
        self.cursor = (passed, bit);
        bit - 1 - child
    }

    /// The ids from `id` up to its root, where the first `roots` ids have no parent.
    /// One backward pass over the bits serves the whole path.
    pub fn ancestry(&self, id: usize, roots: usize) -> impl Iterator<Item = usize> {
        // The bits of the first `left` children are in the words before `word`, and in `bits`.
        let (mut word, mut bits, mut left) = (self.words.len(), 0_u64, self.children);
        std::iter::successors(Some(id), move |&id| {
            let child = id.checked_sub(roots)?;
            loop {
                while bits == 0 {
                    word -= 1;
                    match self.words[word].count_ones() as usize {
                        ones if left - ones > child => left -= ones,
                        _ => bits = self.words[word],
                    }
                }
                let place = bits.ilog2();
                (bits, left) = (bits ^ 1 << place, left - 1);
                if left == child {
                    return Some(word * 64 + place as usize - child);
                }
            }
        })
    }
}
