//! A ring of numbered buckets, for a queue whose priorities lie just above its current one.

use std::mem;

use crate::limits::Charge;
use crate::prelude::*;
use crate::tables::grow_vec;

pub(super) const SLOTS: usize = 1024;

pub(super) struct Ring<T> {
    /// The bucket that is being emptied, and its number. The others have higher ones.
    pub current: Vec<T>,
    pub base: u64,
    slots: Vec<Vec<T>>,
    /// A bit for each slot.
    occupied: Vec<u64>,
    in_use: usize,
    /// Emptied buffers. Passing them round the ring keeps them few and in the cache.
    spare: Vec<Vec<T>>,
}

impl<T> Ring<T> {
    /// It must be [set up](Self::set_up) before a push.
    pub fn new() -> Self {
        let (current, occupied) = (Vec::new(), Vec::new());
        Self { current, base: 0, slots: Vec::new(), occupied, in_use: 0, spare: Vec::new() }
    }

    #[cold]
    pub fn set_up(&mut self, charge: &mut Charge) -> Result<()> {
        charge.add((SLOTS - self.slots.len()) * size_of::<Vec<T>>())?;
        self.slots.resize_with(SLOTS, Vec::new);
        self.occupied.resize(SLOTS / 64, 0);
        Ok(())
    }

    pub fn len(&self) -> usize {
        self.current.len() + self.slots.iter().map(Vec::len).sum::<usize>()
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.current.is_empty() && self.in_use == 0
    }

    pub fn buckets_in_use(&self) -> usize {
        self.in_use
    }

    /// Empties every bucket into `take`.
    pub fn drain(&mut self, mut take: impl FnMut(&mut Vec<T>)) {
        take(&mut self.current);
        while let Some((number, _)) = self.next() {
            self.advance(number);
            take(&mut self.current);
        }
        self.base = 0;
    }

    /// Whether bucket `number` is among those after the current one.
    #[inline(always)]
    pub fn reaches(&self, number: u64) -> bool {
        number > self.base && number - self.base < SLOTS as u64
    }

    /// A bucket that it [reaches](Self::reaches). One that is in use must not be left empty.
    #[inline(always)]
    pub fn bucket(&mut self, number: u64) -> &mut Vec<T> {
        &mut self.slots[number as usize % SLOTS]
    }

    /// Gives `item` back if its bucket has no room. One that is not in use has none.
    #[inline(always)]
    pub fn try_push(&mut self, number: u64, item: T) -> Result<(), T> {
        let items = self.bucket(number);
        if items.len() == items.capacity() {
            return Err(item);
        }
        items.push(item);
        Ok(())
    }

    #[inline(always)]
    pub fn push(&mut self, number: u64, mut item: T, charge: &mut Charge) -> Result<()> {
        while let Err(refused) = self.try_push(number, item) {
            self.make_room(number as usize % SLOTS, charge)?;
            item = refused;
        }
        Ok(())
    }

    #[inline(always)]
    pub fn push_current(&mut self, item: T, charge: &mut Charge) -> Result<()> {
        while self.current.len() == self.current.capacity() {
            grow_vec(&mut self.current, charge)?;
        }
        self.current.push(item);
        Ok(())
    }

    /// The number and the items of the next bucket that has any.
    pub fn next(&self) -> Option<(u64, &[T])> {
        if self.in_use == 0 {
            return None;
        }
        let mut slot = (self.base as usize % SLOTS + 1) % SLOTS;
        while self.occupied[slot / 64] >> (slot % 64) == 0 {
            slot = (slot / 64 + 1) * 64 % SLOTS;
        }
        slot += (self.occupied[slot / 64] >> (slot % 64)).trailing_zeros() as usize;
        let ahead = slot.wrapping_sub(self.base as usize) % SLOTS;
        Some((self.base + ahead as u64, &self.slots[slot]))
    }

    /// Whether the current bucket is empty, and another is not.
    #[inline(always)]
    pub fn must_advance(&self) -> bool {
        self.current.is_empty() && self.in_use > 0
    }

    /// Makes the [next](Self::next) bucket, which has `number`, the current one.
    pub fn advance(&mut self, number: u64) {
        let slot = number as usize % SLOTS;
        debug_assert!(self.current.is_empty() && !self.slots[slot].is_empty());
        self.spare.push(mem::replace(&mut self.current, mem::take(&mut self.slots[slot])));
        self.occupied[slot / 64] &= !(1 << (slot % 64));
        (self.in_use, self.base) = (self.in_use - 1, number);
    }

    /// Frees the buffer that was last emptied, if it has room for more than `items`. Otherwise every
    /// buffer could in time grow as large as the largest bucket.
    pub fn free_if_larger(&mut self, items: usize, charge: &mut Charge) {
        if let Some(large) = self.spare.pop_if(|it| it.capacity() > items) {
            charge.refund(large.capacity() * size_of::<T>());
        }
    }

    /// Moves on to `number`, that of an item which was popped from elsewhere. The current bucket must be
    /// empty, and the next must be above `number`.
    pub fn follow(&mut self, number: u64) {
        if self.in_use == 0 || number > self.base {
            self.base = number;
        }
    }

    /// The room must be used at once, so that no bucket in use is ever empty.
    #[inline(never)]
    fn make_room(&mut self, slot: usize, charge: &mut Charge) -> Result<()> {
        if !self.slots[slot].is_empty() {
            return grow_vec(&mut self.slots[slot], charge);
        }
        let mut items = self.spare.pop().unwrap_or_default();
        if items.capacity() == 0 {
            grow_vec(&mut items, charge)?;
        }
        self.slots[slot] = items;
        self.occupied[slot / 64] |= 1 << (slot % 64);
        self.in_use += 1;
        Ok(())
    }
}
