//! What a best-first search queues, and its order in a heap.

use std::cmp::Ordering;

use crate::problem::Cost;

#[derive(Clone, Copy)]
pub(crate) struct Entry<C> {
    pub priority: C,
    pub tie: u32,
    pub id: u32,
}

/// An entry, ready for comparing: the least priority first, then the least tie key, then the newest.
#[derive(Clone, Copy)]
pub(crate) struct HeapEntry<C> {
    pub priority: C,
    order: u64,
}

impl<C> From<Entry<C>> for HeapEntry<C> {
    #[inline]
    fn from(Entry { priority, tie, id }: Entry<C>) -> Self {
        Self { priority, order: u64::from(!tie) << 32 | u64::from(id) }
    }
}

impl<C> HeapEntry<C> {
    #[inline]
    pub fn entry(self) -> Entry<C> {
        Entry { priority: self.priority, tie: !(self.order >> 32) as u32, id: self.order as u32 }
    }
}

/// The greater entry is popped first.
impl<C: Cost> Ord for HeapEntry<C> {
    fn cmp(&self, other: &Self) -> Ordering {
        other.le(self).cmp(&self.le(other))
    }
}

impl<C: Cost> PartialOrd for HeapEntry<C> {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }

    /// What the heap calls. Without branches, since a heap's comparisons cannot be predicted.
    #[inline]
    fn le(&self, other: &Self) -> bool {
        let is_tied = self.priority == other.priority;
        (self.priority > other.priority) | (is_tied & (self.order <= other.order))
    }

    /// What sorting calls.
    #[inline]
    fn lt(&self, other: &Self) -> bool {
        !other.le(self)
    }
}

impl<C: Cost> PartialEq for HeapEntry<C> {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl<C: Cost> Eq for HeapEntry<C> {}
