//! The priority queue behind every open list.
//!
//! Most costs can be turned into 64-bit keys that have the same order. Those go into a [`key_queue`], which
//! is fast, and is compiled only once. Any other cost goes into a binary heap.

mod calendar;
mod dial;
mod key_queue;
mod labelled;
mod ring;
mod runs;
mod short;

pub(crate) use labelled::{
    LabelledQueue, MOST_LABELS, Open, PushSuccessors, is_beyond_buckets, push_successors,
};

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use self::key_queue::KeyQueue;
use crate::limits::Meter;
use crate::prelude::*;
use crate::tables::{Buffer, reserve_in_heap};

#[derive(Clone, Copy)]
pub(crate) struct Entry<C> {
    pub priority: C,
    pub tie: u32,
    pub id: u32,
}

/// Pops the least priority, and among those the least tie key.
pub(crate) struct PriorityQueue<C> {
    keys: KeyQueue,
    /// A cost's [bucket](Cost::bucket) is a key too, but cannot be turned back. So this has the latest
    /// priority of each id.
    latest: Buffer<C>,
    /// Once a priority has no key, or that of an id rises, this takes all the entries until it is empty.
    heap: BinaryHeap<HeapEntry<C>>,
}

/// The priority and the tie key, and then the id, so that the newest of equals goes first.
type HeapEntry<C> = (Reverse<(Ordered<C>, u32)>, u32);

impl<C: Cost> PriorityQueue<C> {
    #[inline]
    pub fn new(meter: &Meter) -> Self {
        Self {
            keys: KeyQueue::new(meter, !is_float::<C>()),
            latest: Buffer::new(meter),
            heap: BinaryHeap::new(),
        }
    }

    pub fn clear(&mut self) {
        self.keys.clear();
        self.latest.clear();
        self.heap.clear();
    }

    #[inline(always)]
    pub fn push(&mut self, Entry { priority, tie, id }: Entry<C>) -> Result<()> {
        if const { C::KEYS.is_some() } {
            return self.keys.push(Entry { priority: self.key(priority), tie, id });
        } else if self.heap.is_empty()
            && priority.bucket().is_some()
            && self.latest.get(id as usize).is_none_or(|&latest| priority <= latest)
        {
            (self.latest.len()..=id as usize).try_for_each(|_| self.latest.push(priority))?;
            self.keys.push(Entry { priority: self.key(priority), tie, id })?;
            self.latest[id as usize] = priority;
            return Ok(());
        }
        let waiting = if self.heap.is_empty() { self.keys.len() } else { 0 };
        reserve_in_heap(&mut self.heap, waiting + 1, &mut self.keys.calendar.charge)?;
        while let Some(Entry { tie, id, .. }) = self.keys.pop() {
            self.heap.push((Reverse((Ordered(self.latest[id as usize]), tie)), id));
        }
        self.heap.push((Reverse((Ordered(priority), tie)), id));
        Ok(())
    }

    #[inline(always)]
    pub fn pop(&mut self) -> Option<Entry<C>> {
        if const { C::KEYS.is_none() }
            && let Some((Reverse((priority, tie)), id)) = self.heap.pop()
        {
            return Some(Entry { priority: priority.0, tie, id });
        }
        let entry = self.keys.pop()?;
        Some(Entry { priority: self.priority(entry), tie: entry.tie, id: entry.id })
    }

    /// The priority of the entry that is next to be popped.
    pub fn least(&mut self) -> Option<C> {
        match self.heap.peek() {
            Some(&(Reverse((priority, _)), _)) => Some(priority.0),
            None => self.keys.least().map(|entry| self.priority(entry)),
        }
    }

    /// Pops an entry that ties with `last`, the one just popped, if that is quick to find.
    pub fn pop_equal(&mut self, last: Entry<C>) -> Option<u32> {
        self.keys.pop_equal(self.key(last.priority), last.tie)
    }

    /// An id that will probably be popped soon, for prefetching.
    pub fn upcoming(&self) -> Option<u32> {
        self.keys.upcoming()
    }

    #[inline(always)]
    fn key(&self, priority: C) -> u64 {
        C::KEYS.map_or_else(|| priority.bucket().unwrap_or(0) as u64, |it| (it.to_key)(priority))
    }

    #[inline(always)]
    fn priority(&self, entry: Entry<u64>) -> C {
        C::KEYS.map_or_else(
            || self.latest[entry.id as usize],
            |Keys { from_key, .. }| from_key(entry.priority),
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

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
        // The first of these never have a bucket, and the second have one only for a while.
        pops_in_the_order_of_a_plain_heap(|number| u128::from(number) + (1 << 70));
        pops_in_the_order_of_a_plain_heap(|number| u128::from(number) << 30);
        pops_in_the_order_of_a_plain_heap(|number| number as i64 - 100_000);
        pops_in_the_order_of_a_plain_heap(std::time::Duration::from_micros);
    }

    #[test]
    fn huge_buckets_come_in_order() {
        for (limit, ties) in
            [(usize::MAX, 1), (usize::MAX, 40), (usize::MAX, u32::MAX), (300_000, 40)]
        {
            let (meter, mut rng) = (Meter::new(limit), fastrand::Rng::with_seed(ties.into()));
            let (mut open, mut plain, mut level) =
                (PriorityQueue::<u32>::new(&meter), BinaryHeap::new(), 9);
            for id in 0..400_000 {
                // The queue fills, nearly empties, and then fills and empties again.
                if rng.u8(..) < [240, 20, 200, 0][id as usize / 100_000] {
                    let rise = if rng.u16(..) < 20 { rng.u32(..2) } else { rng.u32(2..5) };
                    let (priority, tie) = (level + rise - 1, rng.u32(..ties));
                    if open.push(Entry { priority, tie, id }).is_ok() {
                        plain.push(Reverse((priority, tie)));
                    }
                    continue;
                }
                assert_eq!(open.least(), plain.peek().map(|it| it.0.0));
                let Some(entry) = open.pop() else { continue };
                assert_eq!(plain.pop(), Some(Reverse((entry.priority, entry.tie))));
                if open.pop_equal(entry).is_some() {
                    assert_eq!(plain.pop(), Some(Reverse((entry.priority, entry.tie))));
                }
                level = entry.priority.max(1);
            }
            assert!(plain.is_empty() && open.pop().is_none());
        }
    }

    #[test]
    fn short_searches_come_in_order() {
        let mut open = PriorityQueue::<u32>::new(&Meter::new(usize::MAX));
        for seed in 0..3000 {
            let (mut rng, mut plain, mut level) =
                (fastrand::Rng::with_seed(seed), BinaryHeap::new(), 1000);
            let (rise, fall, ties) =
                (rng.u32(1..80), rng.u32(..40).saturating_sub(25), rng.u32(1..30));
            for id in 0..rng.u32(..200) {
                if rng.u8(..) < 160 {
                    let (priority, tie) =
                        ((level + rng.u32(..rise)).saturating_sub(fall), rng.u32(..ties));
                    open.push(Entry { priority, tie, id }).unwrap();
                    plain.push((Reverse((priority, tie)), id));
                } else {
                    let popped = open.pop().map(|it| (Reverse((it.priority, it.tie)), it.id));
                    assert_eq!(popped, plain.pop(), "seed {seed}");
                    level = popped.map_or(level, |it| it.0.0.0);
                }
            }
            open.clear();
        }
    }

    #[test]
    fn a_refused_first_push_leaves_it_whole() {
        for limit in 0..100 {
            let meter = Meter::new(limit);
            let mut open = PriorityQueue::<u32>::new(&meter);
            let first = open.push(Entry { priority: 5, tie: 0, id: 0 }).ok().map(|()| 0);
            meter.begin(usize::MAX, None).unwrap();
            (1..3).for_each(|id| open.push(Entry { priority: 5, tie: id, id }).unwrap());
            let popped = Vec::from_iter(std::iter::from_fn(|| Some(open.pop()?.id)));
            assert_eq!(popped, Vec::from_iter(first.into_iter().chain(1..3)), "limit {limit}");
        }
    }

    #[test]
    fn floats_and_pairs_come_in_order() {
        pops_in_the_order_of_a_plain_heap(|number| number as f64 * 0.1);
        pops_in_the_order_of_a_plain_heap(|number| number as f64 * 1e-320);
        pops_in_the_order_of_a_plain_heap(|number| number as f32 * 1e25 - 1e30);
        pops_in_the_order_of_a_plain_heap(|number| (number / 7, number % 7));
    }
}
