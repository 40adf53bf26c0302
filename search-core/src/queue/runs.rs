//! The overflow of large buckets, as sorted runs that are merged as they are popped.
//!
//! Sorting a bucket of millions when its turn comes would hold up one slice of a search for many milliseconds.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::collections::binary_heap::PeekMut;

use super::Entry;
use super::calendar::Event;
use crate::limits::Charge;
use crate::prelude::*;
use crate::tables::reserve_in_heap;

/// A bucket that has this many items gives them up as a run.
pub(super) const RUN_LEN: usize = 1 << 13;
const FEW_TIES: usize = 64;

/// An entry whose key is that of its bucket or run.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Item {
    pub tie: u32,
    pub id: u32,
}

impl Item {
    #[inline(always)]
    pub fn at(self, priority: u64) -> Entry<u64> {
        Entry { priority, tie: self.tie, id: self.id }
    }
}

/// Puts the least tie key last, and among equal ones the newest.
pub(super) fn sort(items: &mut [Item]) {
    let ties = items.iter().map(|item| item.tie);
    let (least, most) =
        ties.fold((u32::MAX, 0), |(least, most), tie| (least.min(tie), most.max(tie)));
    if least >= most {
        return;
    } else if items.len() < 2 * FEW_TIES || (most - least) as usize >= FEW_TIES {
        return items.sort_by_key(|item| Reverse(item.tie));
    }
    // The usual tie key is an estimate, which has few values. A counting sort is then faster.
    let (mut places, mut total) = ([0; FEW_TIES], 0);
    items.iter().for_each(|item| places[(most - item.tie) as usize] += 1);
    for place in &mut places {
        total += std::mem::replace(place, total);
    }
    let unsorted = items.to_vec();
    for item in unsorted {
        let place = &mut places[(most - item.tie) as usize];
        items[*place] = item;
        *place += 1;
    }
}

/// Each is its best entry, and the rest.
#[derive(Default)]
pub(super) struct Runs(BinaryHeap<(Event, Vec<Item>)>);

impl Runs {
    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn len(&self) -> usize {
        self.0.iter().map(|(_, rest)| 1 + rest.len()).sum()
    }

    pub fn clear(&mut self, charge: &mut Charge) {
        self.0.drain().for_each(|(_, rest)| charge.refund(rest.capacity() * size_of::<Item>()));
    }

    /// Takes the items of a `bucket` that has this `key`, and leaves room for as many.
    pub fn take(&mut self, key: u64, bucket: &mut Vec<Item>, charge: &mut Charge) -> Result<()> {
        reserve_in_heap(&mut self.0, 1, charge)?;
        let mut items = Vec::new();
        charge.allocate(RUN_LEN * size_of::<Item>(), || items.try_reserve_exact(RUN_LEN).ok())?;
        std::mem::swap(&mut items, bucket);
        sort(&mut items);
        self.0.extend(items.pop().map(|best| (best.at(key).into(), items)));
        Ok(())
    }

    #[inline]
    pub fn peek(&self) -> Option<Event> {
        self.0.peek().map(|&(best, _)| best)
    }

    #[inline]
    pub fn pop(&mut self, charge: &mut Charge) -> Option<Event> {
        let mut run = self.0.peek_mut()?;
        let best = run.0;
        match run.1.pop() {
            Some(next) => run.0 = next.at(best.key()).into(),
            None => charge.refund(PeekMut::pop(run).1.capacity() * size_of::<Item>()),
        }
        Some(best)
    }

    /// An id that will probably be popped soon.
    #[inline]
    pub fn upcoming(&self) -> Option<u32> {
        Some(self.0.peek()?.1.iter().nth_back(3)?.id)
    }
}
