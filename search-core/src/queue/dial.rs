//! Dial's bucket queue (1969) for a search whose keys never fall. It holds the items themselves, and not ids.

use super::Entry;
use super::key_queue::KeyQueue;
use super::ring::Ring;
use crate::limits::{Charge, Meter};
use crate::prelude::*;
use crate::tables::{Buffer, grow_vec, move_to_front};

pub(super) struct Dial<T> {
    ring: Ring<T>,
    charge: Charge,
    /// About how many items the emptied buffers that are passed round the ring may have room for.
    spare_room: usize,
    /// The items whose keys were beyond the ring, as places in `far_items`.
    far: KeyQueue,
    far_items: Buffer<Option<T>>,
    /// The places that are free again. It has room for them all.
    free: Buffer<u32>,
}

impl<T> Dial<T> {
    pub fn new(spare_room: usize, meter: &Meter) -> Result<Self> {
        let (mut ring, mut charge) = (Ring::new(), Charge::new(meter));
        ring.set_up(&mut charge)?;
        // The current bucket always has room for one far item.
        grow_vec(&mut ring.current, &mut charge)?;
        let (far_items, free) = (Buffer::new(meter), Buffer::new(meter));
        Ok(Self { ring, charge, spare_room, far: KeyQueue::new(meter, false), far_items, free })
    }

    /// The `key` must be no less than the one that was last popped. An item that was made beforehand would be
    /// written to memory in parts and read back whole, which stalls the processor.
    #[inline(always)]
    pub fn push(&mut self, key: u64, item: impl FnOnce() -> T) -> Result<()> {
        if self.ring.reaches(key) {
            return self.ring.push(key, item(), &mut self.charge);
        }
        self.push_elsewhere(key, item())
    }

    #[inline(never)]
    fn push_elsewhere(&mut self, key: u64, item: T) -> Result<()> {
        if key == self.ring.base {
            return self.ring.push_current(item, &mut self.charge);
        } else if self.free.is_empty() {
            let id = u32::try_from(self.far_items.len()).or(Err(StopReason::OutOfResources))?;
            self.free.reserve(self.far_items.len() + 1)?;
            self.far_items.push(None)?;
            self.free.push_reserved(id);
        }
        let id = self.free[self.free.len() - 1];
        self.far.push(Entry { priority: key, tie: 0, id })?;
        self.far_items[id as usize] = Some(item);
        self.free.pop();
        Ok(())
    }

    /// The item with the least key among those that pass `is_live`, and that key. The others are dropped.
    #[inline(always)]
    pub fn pop(&mut self, is_live: impl Fn(&T) -> bool) -> Option<(u64, T)> {
        while !self.ring.current.last().is_some_and(&is_live) {
            if self.ring.current.pop().is_none() {
                self.refill(&is_live)?;
            }
        }
        self.ring.current.pop().map(|item| (self.ring.base, item))
    }

    /// Moves on to the next key. `None` if there is none.
    #[inline(never)]
    fn refill(&mut self, is_live: impl Fn(&T) -> bool) -> Option<()> {
        if let Some((key, _)) = self.ring.next()
            && self.far.least().is_none_or(|far| key <= far.priority)
        {
            self.ring.advance(key);
            self.ring.free_if_larger(
                self.spare_room / (self.ring.buckets_in_use() + 1),
                &mut self.charge,
            );
            // One pass over them all has fewer waits and mispredictions than a test at each pop.
            let live = move_to_front(&mut self.ring.current, is_live);
            self.ring.current.truncate(live);
        } else {
            let Entry { priority: key, id, .. } = self.far.pop()?;
            self.ring.follow(key);
            self.free.push_reserved(id);
            self.ring.current.extend(self.far_items[id as usize].take());
        }
        Some(())
    }
}
