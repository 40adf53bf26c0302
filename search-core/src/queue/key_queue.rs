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
    pub len: usize,
    may_use_buckets: bool,
    pushes: usize,
}

impl KeyQueue {
    pub fn new(meter: &Meter, may_use_buckets: bool) -> Self {
        Self {
            ring: Ring::new(),
            calendar: Calendar::new(meter),
            len: 0,
            may_use_buckets,
            pushes: 0,
        }
    }

    pub fn clear(&mut self) {
        self.ring.drain(Vec::clear);
        self.calendar.clear();
        (self.len, self.pushes) = (0, 0);
    }

    pub fn push(&mut self, entry: Entry<u64>) -> Result<()> {
        let (ring, charge) = (&mut self.ring, &mut self.calendar.charge);
        let (key, item) = (entry.priority, Item { tie: entry.tie, id: entry.id });
        if self.pushes < EARLY_PUSHES {
            if self.pushes + 1 == EARLY_PUSHES {
                ring.set_up(charge)?;
            }
            self.calendar.push(entry.into())?;
            self.pushes += usize::from(self.may_use_buckets);
        } else if ring.reaches(key) {
            ring.push(key, item, charge)?;
        } else if key == ring.base && ring.current.last().is_none_or(|top| item.tie <= top.tie) {
            ring.push_current(item, charge)?;
        } else {
            self.calendar.push(entry.into())?;
        }
        self.len += 1;
        Ok(())
    }

    pub fn pop(&mut self) -> Option<Entry<u64>> {
        self.len = self.len.checked_sub(1)?;
        if self.ring.must_advance() {
            self.advance();
        }
        let Some(&Item { tie, id }) = self.ring.current.last() else {
            let entry: Entry<u64> = self.calendar.pop()?.into();
            self.ring.follow(entry.priority);
            return Some(entry);
        };
        let entry = Entry { priority: self.ring.base, tie, id };
        if self.calendar.peek().is_some_and(|top| Event::from(entry) < top) {
            return self.calendar.pop().map(Into::into);
        }
        self.ring.current.pop().map(|_| entry)
    }

    /// An entry with the least key.
    pub fn least(&mut self) -> Option<Entry<u64>> {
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
        let item = self.ring.current.pop_if(|item| is_level && item.tie == tie)?;
        self.len -= 1;
        Some(item.id)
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
