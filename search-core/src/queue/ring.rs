//! A ring of numbered buckets, for a queue whose priorities lie just above its current one.

use std::mem;

use crate::limits::Charge;
use crate::report::Result;
use crate::tables::grow_vec;

const SLOTS: usize = 1024;

/// Items, and what they have in common.
pub(super) struct Bucket<T, L> {
    pub label: L,
    pub items: Vec<T>,
}

pub(super) struct Ring<T, L> {
    /// The bucket that is being emptied, and its number. The others have higher ones.
    pub current: Bucket<T, L>,
    pub base: usize,
    slots: Vec<Bucket<T, L>>,
    occupied: [u64; SLOTS / 64],
    in_use: usize,
    /// Emptied buffers. Passing them round the ring keeps them few and in the cache.
    spare: Vec<Vec<T>>,
}

impl<T, L> Bucket<T, L> {
    #[inline(always)]
    pub fn push(&mut self, item: T, charge: &mut Charge) -> Result<()> {
        while self.items.len() == self.items.capacity() {
            grow_vec(&mut self.items, charge)?;
        }
        self.items.push(item);
        Ok(())
    }
}

impl<T, L: Copy> Ring<T, L> {
    pub const REACH: usize = SLOTS;

    /// It must be [set up](Self::set_up) before a push.
    #[inline]
    pub fn new(label: L) -> Self {
        let (current, occupied) = (Bucket { label, items: Vec::new() }, [0; SLOTS / 64]);
        Self { current, base: 0, slots: Vec::new(), occupied, in_use: 0, spare: Vec::new() }
    }

    #[cold]
    pub fn set_up(&mut self, charge: &mut Charge) -> Result<()> {
        if self.slots.is_empty() {
            charge.add(SLOTS * size_of::<Bucket<T, L>>())?;
            let label = self.current.label;
            self.slots = (0..SLOTS).map(|_| Bucket { label, items: Vec::new() }).collect();
        }
        Ok(())
    }

    /// Empties every bucket into `take`.
    pub fn drain(&mut self, mut take: impl FnMut(&mut Vec<T>)) {
        take(&mut self.current.items);
        while let Some((slot, _)) = self.next() {
            self.advance(slot);
            take(&mut self.current.items);
        }
        self.base = 0;
    }

    /// Whether bucket `number` is among those after the current one.
    #[inline(always)]
    pub fn reaches(&self, number: usize) -> bool {
        number > self.base && number - self.base < SLOTS
    }

    #[inline(always)]
    pub fn push(
        &mut self,
        (number, label): (usize, L),
        item: T,
        charge: &mut Charge,
    ) -> Result<()> {
        let slot = number % SLOTS;
        if self.slots[slot].items.is_empty() {
            self.open(slot, label, charge)?;
        }
        self.slots[slot].push(item, charge)
    }

    /// The slot of the next bucket that has items, and that bucket.
    #[inline]
    pub fn next(&self) -> Option<(usize, &Bucket<T, L>)> {
        if self.in_use == 0 {
            return None;
        }
        let mut slot = (self.base % SLOTS + 1) % SLOTS;
        while self.occupied[slot / 64] >> (slot % 64) == 0 {
            slot = (slot / 64 + 1) * 64 % SLOTS;
        }
        slot += (self.occupied[slot / 64] >> (slot % 64)).trailing_zeros() as usize;
        Some((slot, &self.slots[slot]))
    }

    /// Whether the current bucket is empty, and another is not.
    #[inline(always)]
    pub fn must_advance(&self) -> bool {
        self.current.items.is_empty() && self.in_use > 0
    }

    /// Makes the [next](Self::next) bucket the current one.
    pub fn advance(&mut self, slot: usize) {
        let Bucket { label, items } = &mut self.slots[slot];
        debug_assert!(self.current.items.is_empty() && !items.is_empty());
        self.current.label = *label;
        self.spare.push(mem::replace(&mut self.current.items, mem::take(items)));
        self.occupied[slot / 64] &= !(1 << (slot % 64));
        self.in_use -= 1;
        self.base += slot.wrapping_sub(self.base) % SLOTS;
    }

    /// Frees the buffer that was last emptied, if it has room for more than `items`. Otherwise every
    /// buffer could in time grow as large as the largest bucket.
    #[inline]
    pub fn shed(&mut self, items: usize, charge: &mut Charge) {
        if let Some(large) = self.spare.pop_if(|it| it.capacity() > items) {
            charge.refund(large.capacity() * size_of::<T>());
        }
    }

    /// Follows an item that came from elsewhere. The current bucket must be empty, and the next
    /// must be above `number`.
    #[inline]
    pub fn follow(&mut self, number: usize) {
        if self.in_use == 0 || number > self.base {
            self.base = number;
        }
    }

    /// Leaves room for one item, so that no bucket in use is ever empty.
    fn open(&mut self, slot: usize, label: L, charge: &mut Charge) -> Result<()> {
        let mut items = self.spare.pop().unwrap_or_default();
        if items.capacity() == 0 {
            grow_vec(&mut items, charge)?;
        }
        self.slots[slot] = Bucket { label, items };
        self.occupied[slot / 64] |= 1 << (slot % 64);
        self.in_use += 1;
        Ok(())
    }
}
