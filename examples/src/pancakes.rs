//! Sorting a stack of pancakes by flipping its top.

use anyhow::{Result, ensure};
use search_core::{Ranked, Reversible, SearchProblem, Unranked};

use crate::permutation::{self, MAX_ITEMS};

/// The pancakes' sizes from 0, four bits each, with the top one lowest.
pub type Stack = u64;

/// A stack to be sorted. An action is how many pancakes to flip.
#[derive(Clone, Debug, Hash)]
pub struct Pancakes {
    count: usize,
    start: Stack,
}

impl Pancakes {
    /// A sorted stack of `count` pancakes.
    ///
    /// # Errors
    ///
    /// If `count` is not from 1 to 16.
    pub fn new(count: usize) -> Result<Self> {
        ensure!((1..=MAX_ITEMS).contains(&count), "a stack has 1 to 16 pancakes, not {count}");
        Ok(Self { count, start: permutation::identity(count) })
    }

    /// The same problem from another stack.
    #[must_use]
    pub fn starting_at(self, start: Stack) -> Self {
        Self { start, ..self }
    }
}

impl SearchProblem for Pancakes {
    type State = Stack;
    type Action = u8;
    type Cost = u32;

    fn start(&self) -> Stack {
        self.start
    }

    #[inline]
    fn is_goal(&self, &stack: &Stack) -> bool {
        stack == permutation::identity(self.count)
    }

    #[inline]
    fn successors(&self, &stack: &Stack, mut emit: impl FnMut(u8, Stack, u32)) {
        let mut flipped = stack & 15;
        for last in 1..self.count {
            flipped = flipped << 4 | permutation::item(stack, last) as u64;
            emit(last as u8 + 1, stack & (!15 << (4 * last)) | flipped, 1);
        }
    }
}

impl Reversible for Pancakes {
    fn goals(&self) -> impl IntoIterator<Item = Stack> {
        [permutation::identity(self.count)]
    }

    #[inline]
    fn predecessors(&self, stack: &Stack, mut emit: impl FnMut(Stack, u32)) {
        // A flip undoes itself.
        self.successors(stack, |_, before, cost| emit(before, cost));
    }
}

impl Ranked for Pancakes {
    fn rank_count(&self) -> usize {
        permutation::count(self.count)
    }

    /// From the bottom up, so that a short flip changes the rank little and stays in the cache.
    #[inline(always)]
    fn rank(&self, &stack: &Stack) -> usize {
        permutation::rank(permutation::reversed(stack, self.count), self.count)
    }
}

impl Unranked for Pancakes {
    #[inline]
    fn unrank(&self, rank: usize) -> Stack {
        permutation::reversed(permutation::unrank(rank, self.count), self.count)
    }

    fn uses_every_rank(&self) -> bool {
        true
    }

    fn is_undirected(&self) -> bool {
        true
    }
}
