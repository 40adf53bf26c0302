//! A bucket queue (Dial, 1969) for keys that are close together, and a [calendar](super::calendar) for
//! the rest.

use std::cmp::Reverse;

use super::Entry;
use super::calendar::{Calendar, Event};
use super::ring::Ring;
use crate::limits::Meter;
use crate::prelude::*;

/// Tiny searches end before buckets would pay for their set-up.
const EARLY_PUSHES: usize = 512;
const LARGE_BUCKET: usize = 1 << 17;

#[derive(Clone, Copy)]
struct Item {
    tie: u32,
    id: u32,
}

/// The keys just above the current one have a bucket each, whose items need not hold them. All else
/// (floats, huge steps, keys that fall) goes to the calendar.
pub(super) struct KeyQueue {
    /// The current bucket has the least tie key last.
    ring: Ring<Item>,
    pub calendar: Calendar,
    may_use_buckets: bool,
    pushes: usize,
}

impl KeyQueue {
    pub fn new(meter: &Meter, may_use_buckets: bool) -> Self {
        Self { ring: Ring::new(), calendar: Calendar::new(meter), may_use_buckets, pushes: 0 }
    }

    pub fn clear(&mut self) {
        self.ring.drain(Vec::clear);
        self.calendar.clear();
        self.pushes = 0;
    }

    /// Only the commonest case is compiled into each search.
    #[inline(always)]
    pub fn push(&mut self, entry: Entry<u64>) -> Result<()> {
        if self.pushes == EARLY_PUSHES && self.ring.reaches(entry.priority) {
            let item = Item { tie: entry.tie, id: entry.id };
            return self.ring.push(entry.priority, item, &mut self.calendar.charge);
        }
        self.push_elsewhere(entry.into())
    }

    fn push_elsewhere(&mut self, event: Event) -> Result<()> {
        let heap = &mut self.calendar.heap;
        // Tiny searches spend much of their time here, so this case makes no further call.
        if self.pushes + 1 < EARLY_PUSHES && heap.len() != heap.capacity() {
            heap.push(event);
            self.pushes += 1;
            return Ok(());
        }
        self.push_late(event)
    }

    #[inline(never)]
    fn push_late(&mut self, event: Event) -> Result<()> {
        let (ring, Entry { priority, tie, id }) = (&mut self.ring, event.into());
        if self.pushes + 1 == EARLY_PUSHES && self.may_use_buckets {
            ring.set_up(&mut self.calendar.charge)?;
            self.pushes += 1;
        } else if self.pushes == EARLY_PUSHES
            && priority == ring.base
            && ring.current.last().is_none_or(|top| tie <= top.tie)
        {
            return ring.push_current(Item { tie, id }, &mut self.calendar.charge);
        }
        self.calendar.push(event)
    }

    pub fn pop(&mut self) -> Option<Entry<u64>> {
        if self.pushes < EARLY_PUSHES {
            return self.calendar.pop().map(Into::into);
        } else if self.ring.must_advance() {
            self.advance();
        }
        if let Some(&Item { tie, id }) = self.ring.current.last() {
            let entry = Entry { priority: self.ring.base, tie, id };
            if self.calendar.peek().is_none_or(|top| top <= entry.into()) {
                return self.ring.current.pop().map(|_| entry);
            }
        }
        let event = self.calendar.pop()?;
        if self.ring.current.is_empty() {
            self.ring.follow(event.key());
        }
        Some(event.into())
    }

    /// It takes time for each bucket.
    pub fn len(&self) -> usize {
        self.ring.len() + self.calendar.len()
    }

    /// An entry with the least key.
    pub fn least(&mut self) -> Option<Entry<u64>> {
        if self.ring.is_empty() {
            return self.calendar.peek().map(Into::into);
        }
        let current = self.ring.current.last().map(|item| (self.ring.base, item));
        let in_ring = current.or_else(|| self.ring.next().map(|(key, items)| (key, &items[0])));
        let in_ring =
            in_ring.map(|(priority, &Item { tie, id })| Entry { priority, tie, id }.into());
        in_ring.max(self.calendar.peek()).map(Into::into)
    }

    /// Pops an id with this `key` and `tie` key, if one is next in the current bucket.
    #[inline]
    pub fn pop_equal(&mut self, key: u64, tie: u32) -> Option<u32> {
        let is_level = self.ring.base == key;
        Some(self.ring.current.pop_if(|item| is_level && item.tie == tie)?.id)
    }

    #[inline]
    pub fn upcoming(&self) -> Option<u32> {
        let in_bucket = self.ring.current.iter().nth_back(4).map(|item| item.id);
        in_bucket.or_else(|| Some(Entry::from(self.calendar.upcoming()?).id))
    }

    /// Makes the next bucket current, unless the calendar has something to pop before it.
    #[inline(never)]
    fn advance(&mut self) {
        let Some((key, _)) = self.ring.next() else { return };
        if self.calendar.peek().is_some_and(|top| top.key() < key) {
            return;
        }
        self.ring.advance(key);
        let items = &mut self.ring.current;
        // A stable sort takes scratch space, which a large bucket must not add to the memory.
        match items.len() {
            ..=LARGE_BUCKET => items.sort_by_key(|item| Reverse(item.tie)),
            _ => items.sort_unstable_by_key(|item| (Reverse(item.tie), item.id)),
        }
    }
}
