//! A priority queue: a bucket queue (Dial, 1969) for small integer priorities, and a
//! [calendar](super::calendar) for the rest.

use std::cmp::Reverse;

use super::calendar::Calendar;
use super::entry::{Entry, HeapEntry};
use super::ring::Ring;
use crate::limits::Meter;
use crate::problem::{Cost, lower, rounds};
use crate::report::Result;

/// Tiny searches end before buckets would pay for their set-up.
const EARLY_PUSHES: usize = 512;
const LARGE_BUCKET: usize = 1 << 17;

#[derive(Clone, Copy)]
struct Item {
    tie: u32,
    id: u32,
}

/// Pops the least priority, and among those the least tie key.
///
/// Whole priorities just above the current one have a bucket each, whose items need not hold them.
/// All else (floats, huge steps, priorities that fall) goes to the calendar.
pub(crate) struct PriorityQueue<C> {
    /// The current bucket has the least tie key last.
    ring: Ring<Item, C>,
    calendar: Calendar<C>,
    early_pushes: usize,
}

impl<C: Cost> PriorityQueue<C> {
    #[inline]
    pub fn new(meter: &Meter) -> Self {
        Self { ring: Ring::new(C::zero()), calendar: Calendar::new(meter), early_pushes: 0 }
    }

    pub fn clear(&mut self) {
        self.ring.drain(Vec::clear);
        self.calendar.clear();
        self.early_pushes = 0;
    }

    #[inline(always)]
    pub fn push(&mut self, entry: Entry<C>) -> Result<()> {
        let Entry { priority, tie, id } = entry;
        let (ring, charge) = (&mut self.ring, &mut self.calendar.charge);
        if let Some(number) = priority.bucket() {
            if self.early_pushes < EARLY_PUSHES {
                if self.early_pushes + 1 == EARLY_PUSHES {
                    ring.set_up(charge)?;
                }
            } else if ring.reaches(number) {
                return ring.push((number, priority), Item { tie, id }, charge);
            } else if number == ring.base
                && ring.current.items.last().is_none_or(|top| tie <= top.tie)
            {
                ring.current.label = priority;
                return ring.current.push(Item { tie, id }, charge);
            }
        }
        self.calendar.push(entry.into())?;
        self.early_pushes = EARLY_PUSHES.min(self.early_pushes + 1);
        Ok(())
    }

    /// [`push`](Self::push) in less code, for a rare entry.
    pub fn push_to_calendar(&mut self, entry: Entry<C>) -> Result<()> {
        self.calendar.push_to_heap(entry.into())
    }

    #[inline(always)]
    pub fn pop(&mut self) -> Option<Entry<C>> {
        if rounds::<C>() {
            return self.calendar.pop().map(HeapEntry::entry);
        }
        if self.ring.must_advance() {
            self.advance();
        }
        let Some(&Item { tie, id }) = self.ring.current.items.last() else {
            let entry = self.calendar.pop()?.entry();
            entry.priority.bucket().into_iter().for_each(|number| self.ring.follow(number));
            return Some(entry);
        };
        let entry = Entry { priority: self.ring.current.label, tie, id };
        if self.calendar.peek().is_some_and(|top| HeapEntry::from(entry) < top) {
            return self.calendar.pop().map(HeapEntry::entry);
        }
        self.ring.current.items.pop();
        Some(entry)
    }

    /// The priority of the entry that is next to be popped.
    #[inline]
    pub fn least(&mut self) -> Option<C> {
        let mut least = self.calendar.peek().map(|top| top.priority);
        if !self.ring.current.items.is_empty() {
            lower(&mut least, self.ring.current.label);
        } else if let Some((_, next)) = self.ring.next() {
            lower(&mut least, next.label);
        }
        least
    }

    /// Pops an entry that ties with `last`, the one just popped, if the current bucket has one.
    #[inline]
    pub fn pop_equal(&mut self, last: Entry<C>) -> Option<u32> {
        let is_level = self.ring.current.label == last.priority;
        self.ring.current.items.pop_if(|item| is_level && item.tie == last.tie).map(|item| item.id)
    }

    /// An id that will probably be popped soon, for prefetching.
    #[inline]
    pub fn upcoming(&self, ahead: usize) -> Option<u32> {
        let in_bucket = self.ring.current.items.iter().nth_back(ahead).map(|item| item.id);
        in_bucket.or_else(|| Some(self.calendar.upcoming(ahead / 4)?.entry().id))
    }

    /// Makes the next bucket current, unless the calendar has something to pop before it.
    fn advance(&mut self) {
        let Some((slot, next)) = self.ring.next() else { return };
        if self.calendar.peek().is_some_and(|top| top.priority < next.label) {
            return;
        }
        self.ring.advance(slot);
        sort_by_tie(&mut self.ring.current.items);
    }
}

/// Puts the least tie key last. It is not generic, so that the sorts are compiled once.
#[inline(never)]
fn sort_by_tie(items: &mut [Item]) {
    // A stable sort takes scratch space, which a large bucket must not add to the memory.
    match items.len() {
        ..=LARGE_BUCKET => items.sort_by_key(|item| Reverse(item.tie)),
        _ => items.sort_unstable_by_key(|item| (Reverse(item.tie), item.id)),
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BinaryHeap;

    use super::*;
    use crate::problem::Ordered;

    /// The size of the steps changes as it goes, and so does whether the list grows.
    fn pops_in_the_order_of_a_plain_heap<C: Cost>(cost_of: impl Fn(u64) -> C) {
        for (limit, seeds) in [(usize::MAX, 0..40), (60_000, 40..60)] {
            let mut open = PriorityQueue::<C>::new(&Meter::new(limit));
            for seed in seeds {
                let mut rng = fastrand::Rng::with_seed(seed);
                let (mut plain, mut level) = (BinaryHeap::new(), 0_u64);
                let (mut rise, mut fall, mut pushes) = (0, 0, 0);
                for id in 0..20_000 {
                    if id % 5000 == 0 {
                        rise = [3, 900, 5000, 1 << 30, 1 << 45][rng.usize(..5)];
                        (fall, pushes) = ([0, 0, 2, rise / 2][rng.usize(..4)], rng.u8(120..170));
                    }
                    if rng.u8(..) < pushes {
                        let step =
                            rng.u64(..rise) >> if rng.u8(..) < 30 { rng.u8(..45) } else { 0 };
                        let (number, tie) = ((level + step).saturating_sub(fall), rng.u32(..4));
                        if open.push(Entry { priority: cost_of(number), tie, id }).is_ok() {
                            plain.push(Reverse((Ordered(cost_of(number)), tie, number)));
                        }
                    } else {
                        assert_eq!(open.least(), plain.peek().map(|entry| entry.0.0.0));
                        let (found, expected) = (open.pop(), plain.pop().map(|entry| entry.0));
                        let found = found.map(|entry| (Ordered(entry.priority), entry.tie));
                        assert_eq!(found, expected.map(|it| (it.0, it.1)), "seed {seed}");
                        level = expected.map_or(level, |it| it.2);
                    }
                }
                open.clear();
            }
        }
    }

    #[test]
    fn whole_numbers_come_in_order() {
        pops_in_the_order_of_a_plain_heap(|number| number);
        // Neighbours among these are one `f64`.
        pops_in_the_order_of_a_plain_heap(|number| u128::from(number) + (1 << 70));
        pops_in_the_order_of_a_plain_heap(|number| number as i64 - 100_000);
        pops_in_the_order_of_a_plain_heap(std::time::Duration::from_micros);
    }

    #[test]
    fn floats_and_pairs_come_in_order() {
        pops_in_the_order_of_a_plain_heap(|number| number as f64 * 0.1);
        pops_in_the_order_of_a_plain_heap(|number| number as f64 * 1e-320);
        pops_in_the_order_of_a_plain_heap(|number| number as f32 * 1e25 - 1e30);
        pops_in_the_order_of_a_plain_heap(|number| (number / 7, number % 7));
    }
}
