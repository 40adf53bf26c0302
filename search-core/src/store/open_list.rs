//! The open list: a bucket queue (Dial, 1969) for small integer priorities, and a heap for the rest.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::mem;

use super::buffer::{grow, grow_vec};
use super::meter::{Charge, Meter};
use super::queue_entry::{Entry, HeapEntry};
use crate::problem::cost::Cost;
use crate::report::stop_reason::StopReason;

/// How far above the current priority an entry may be and still get a bucket.
const RING: usize = 1024;
/// Tiny searches end before buckets would pay for their set-up.
const HEAP_ONLY_PUSHES: usize = 512;
const LARGE_BUCKET: usize = 1 << 17;

#[derive(Clone, Copy)]
struct Item {
    tie: u32,
    id: u32,
}

struct Bucket<C> {
    priority: C,
    items: Vec<Item>,
}

/// Pops the least priority, and among those the least tie key.
///
/// Whole priorities just above the current one go to a ring of buckets, in constant time. All else
/// (floats, huge steps, priorities that fall) goes to a heap, so no problem needs configuring.
pub(crate) struct OpenList<C> {
    heap: BinaryHeap<HeapEntry<C>>,
    /// The bucket of priority `base`, with the least tie key last.
    current: Bucket<C>,
    base: usize,
    ring: Vec<Bucket<C>>,
    occupied: [u64; RING / 64],
    buckets_in_use: usize,
    /// Emptied buffers. Passing them round the ring keeps them few and in the cache.
    spare: Vec<Vec<Item>>,
    early_pushes: usize,
    charge: Charge,
}

impl<C: Cost> Bucket<C> {
    fn empty() -> Self {
        Self { priority: C::zero(), items: Vec::new() }
    }

    #[inline(always)]
    fn push(&mut self, item: Item, charge: &mut Charge) -> Result<(), StopReason> {
        while self.items.len() == self.items.capacity() {
            grow_vec(&mut self.items, charge)?;
        }
        self.items.push(item);
        Ok(())
    }
}

impl<C: Cost> OpenList<C> {
    #[inline]
    pub fn new(meter: &Meter) -> Self {
        Self {
            heap: BinaryHeap::new(),
            current: Bucket::empty(),
            base: 0,
            ring: Vec::new(),
            occupied: [0; RING / 64],
            buckets_in_use: 0,
            spare: Vec::new(),
            early_pushes: 0,
            charge: Charge::new(meter),
        }
    }

    pub fn clear(&mut self) {
        self.heap.clear();
        while self.buckets_in_use > 0 {
            self.current.items.clear();
            self.take_bucket(self.next_bucket());
        }
        self.current.items.clear();
        self.base = 0;
        self.early_pushes = 0;
    }

    #[inline(always)]
    pub fn push(&mut self, entry: Entry<C>) -> Result<(), StopReason> {
        let Entry { priority, tie, id } = entry;
        if let Some(number) = priority.bucket() {
            if self.early_pushes < HEAP_ONLY_PUSHES {
                self.reserve_in_heap()?;
                if self.early_pushes + 1 == HEAP_ONLY_PUSHES {
                    self.make_ring()?;
                }
                self.early_pushes += 1;
            } else if number > self.base && number - self.base < RING {
                let slot = number % RING;
                if self.ring[slot].items.is_empty() {
                    self.open_bucket(slot, priority)?;
                }
                return self.ring[slot].push(Item { tie, id }, &mut self.charge);
            } else if number == self.base
                && self.current.items.last().is_none_or(|top| tie <= top.tie)
            {
                self.current.priority = priority;
                return self.current.push(Item { tie, id }, &mut self.charge);
            }
        }
        self.reserve_in_heap()?;
        self.heap.push(entry.into());
        Ok(())
    }

    #[inline(always)]
    pub fn pop(&mut self) -> Option<Entry<C>> {
        if self.current.items.is_empty() && self.buckets_in_use > 0 {
            self.advance();
        }
        let Some(&Item { tie, id }) = self.current.items.last() else {
            let entry = self.heap.pop()?.entry();
            if let Some(number) = entry.priority.bucket()
                && (self.buckets_in_use == 0 || number > self.base)
            {
                self.base = number;
            }
            return Some(entry);
        };
        let entry = Entry { priority: self.current.priority, tie, id };
        if self.heap.peek().is_some_and(|top| !top.le(&entry.into())) {
            return self.heap.pop().map(HeapEntry::entry);
        }
        self.current.items.pop();
        Some(entry)
    }

    /// Pops an entry that ties with `last`, the one just popped, if the current bucket has one.
    #[inline]
    pub fn pop_equal(&mut self, last: Entry<C>) -> Option<u32> {
        let is_level = self.current.priority == last.priority;
        self.current.items.pop_if(|item| is_level && item.tie == last.tie).map(|item| item.id)
    }

    /// An id that will probably be popped soon, for prefetching.
    #[inline]
    pub fn upcoming(&self, ahead: usize) -> Option<u32> {
        self.current.items.iter().nth_back(ahead).map(|item| item.id)
    }

    #[inline]
    fn reserve_in_heap(&mut self) -> Result<(), StopReason> {
        let Self { heap, charge, .. } = self;
        if heap.len() < heap.capacity() {
            return Ok(());
        }
        grow(charge, heap.len(), size_of::<HeapEntry<C>>(), &mut |more| {
            heap.try_reserve_exact(more)
        })
    }

    #[cold]
    fn make_ring(&mut self) -> Result<(), StopReason> {
        if self.ring.is_empty() {
            self.charge.add(RING * size_of::<Bucket<C>>())?;
            self.ring = (0..RING).map(|_| Bucket::empty()).collect();
        }
        Ok(())
    }

    /// Leaves room for one item, so that no bucket in use is ever empty.
    fn open_bucket(&mut self, slot: usize, priority: C) -> Result<(), StopReason> {
        let mut items = self.spare.pop().unwrap_or_default();
        if items.capacity() == 0 {
            grow_vec(&mut items, &mut self.charge)?;
        }
        self.ring[slot] = Bucket { priority, items };
        self.occupied[slot / 64] |= 1 << (slot % 64);
        self.buckets_in_use += 1;
        Ok(())
    }

    /// Makes the next bucket current, unless the heap has something to pop before it.
    fn advance(&mut self) {
        let slot = self.next_bucket();
        if self.heap.peek().is_some_and(|top| top.priority < self.ring[slot].priority) {
            return;
        }
        self.take_bucket(slot);
        // A stable sort takes scratch space, which a large bucket must not add to the memory.
        match self.current.items.len() {
            ..=LARGE_BUCKET => self.current.items.sort_by_key(|item| Reverse(item.tie)),
            _ => self.current.items.sort_unstable_by_key(|item| (Reverse(item.tie), item.id)),
        }
    }

    fn next_bucket(&self) -> usize {
        let mut slot = (self.base % RING + 1) % RING;
        loop {
            let ahead = self.occupied[slot / 64] >> (slot % 64);
            if ahead != 0 {
                return slot + ahead.trailing_zeros() as usize;
            }
            slot = (slot / 64 + 1) * 64 % RING;
        }
    }

    fn take_bucket(&mut self, slot: usize) {
        let bucket = mem::replace(&mut self.ring[slot], Bucket::empty());
        debug_assert!(self.current.items.is_empty() && !bucket.items.is_empty());
        self.spare.push(mem::replace(&mut self.current, bucket).items);
        self.occupied[slot / 64] &= !(1 << (slot % 64));
        self.buckets_in_use -= 1;
        self.base += slot.wrapping_sub(self.base) % RING;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pops_in_the_order_of_a_plain_heap() {
        let mut open = OpenList::<u64>::new(&Meter::new(usize::MAX));
        for seed in 0..60 {
            let mut rng = fastrand::Rng::with_seed(seed);
            let (rise, fall) = ([3, 900, 5000][seed as usize % 3], [0, 2][seed as usize % 2]);
            let mut plain = BinaryHeap::new();
            let mut level: u64 = 0;
            for id in 0..4000 {
                if rng.u8(..) < 150 {
                    let (priority, tie) =
                        ((level + rng.u64(..rise)).saturating_sub(fall), rng.u32(..4));
                    open.push(Entry { priority, tie, id }).unwrap();
                    plain.push(Reverse((priority, tie)));
                } else {
                    let popped = open.pop().map(|entry| (entry.priority, entry.tie));
                    assert_eq!(popped, plain.pop().map(|entry| entry.0), "seed {seed}");
                    level = popped.map_or(level, |(priority, _)| priority);
                }
            }
            open.clear();
        }
    }
}
