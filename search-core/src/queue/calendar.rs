//! A calendar queue (Brown, 1988): an exact priority queue for keys that are far apart.
//!
//! Each bucket, or day, is a range of keys, and is sorted when its turn comes. A heap takes whatever has
//! no day. When that happens too often, the queue measures its events and picks a new length of day. So it
//! is never much slower than the heap, and no problem needs configuring.

use std::collections::BinaryHeap;
use std::mem;

use super::Entry;
use super::ring::{Ring, SLOTS};
use crate::limits::{Charge, Meter};
use crate::prelude::*;
use crate::tables::reserve_in_heap;

/// A search with fewer pushes ends before days would pay for their set-up.
const FEWEST_MISSES: usize = 1024;
const EVENTS_A_DAY: usize = 14;
/// How far below the top of the current day an event may be put in.
const DEEPEST_INSERT: usize = 48;

/// An entry as one number. The greatest goes first: the least key, then the least tie key, then the newest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Event(u128);

impl Event {
    #[inline]
    pub fn key(self) -> u64 {
        !(self.0 >> 64) as u64
    }
}

impl From<Entry<u64>> for Event {
    #[inline]
    fn from(Entry { priority, tie, id }: Entry<u64>) -> Self {
        Self(u128::from(!priority) << 64 | u128::from(!tie) << 32 | u128::from(id))
    }
}

impl From<Event> for Entry<u64> {
    #[inline]
    fn from(event: Event) -> Self {
        Self { priority: event.key(), tie: !(event.0 >> 32) as u32, id: event.0 as u32 }
    }
}

pub(super) struct Calendar {
    pub heap: BinaryHeap<Event>,
    /// `None` while the heap has everything.
    days: Option<Box<Days>>,
    /// How many events went into the heap or a crowded day since the days were last resized.
    misses: usize,
    /// How many misses make resizing worth its time, if the queue has not grown.
    allowed_misses: usize,
    pub charge: Charge,
}

struct Days {
    /// The current day is sorted, with the best event last.
    ring: Ring<Event>,
    /// The day of a key is the key without this many of its low bits.
    shift: u32,
    crowded_above: usize,
}

impl Calendar {
    pub fn new(meter: &Meter) -> Self {
        let (heap, charge) = (BinaryHeap::new(), Charge::new(meter));
        Self { heap, days: None, misses: 0, allowed_misses: FEWEST_MISSES, charge }
    }

    /// The length of day is kept, since the next search is likely to be like the last.
    pub fn clear(&mut self) {
        self.heap.clear();
        if let Some(days) = &mut self.days {
            days.ring.drain(Vec::clear);
        }
        (self.misses, self.allowed_misses) = (0, FEWEST_MISSES);
    }

    #[inline(always)]
    pub fn push(&mut self, event: Event) -> Result<()> {
        if let Some(days) = &mut self.days
            && days.push(event, &mut self.charge)?
        {
            return Ok(());
        }
        reserve_in_heap(&mut self.heap, 1, &mut self.charge)?;
        self.heap.push(event);
        self.misses += 1;
        if self.misses > self.allowed_misses {
            self.resize_days();
        }
        Ok(())
    }

    /// Whether it is sure to be empty.
    #[inline(always)]
    pub fn is_unused(&self) -> bool {
        self.heap.is_empty() && self.days.is_none()
    }

    pub fn len(&self) -> usize {
        self.heap.len() + self.days.as_ref().map_or(0, |days| days.ring.len())
    }

    #[inline(always)]
    pub fn peek(&mut self) -> Option<Event> {
        self.best_of_day().or_else(|| self.heap.peek().copied())
    }

    #[inline(always)]
    pub fn pop(&mut self) -> Option<Event> {
        if let (Some(_), Some(days)) = (self.best_of_day(), &mut self.days) {
            return days.ring.current.pop();
        }
        let event = self.heap.pop()?;
        if let Some(days) = self.days.as_mut().filter(|it| it.ring.current.is_empty()) {
            days.ring.follow(event.key() >> days.shift);
        }
        Some(event)
    }

    /// An event that will probably be popped soon.
    #[inline]
    pub fn upcoming(&self) -> Option<Event> {
        self.days.as_ref()?.ring.current.iter().nth_back(1).copied()
    }

    /// The best event, unless the heap has it.
    #[inline(always)]
    fn best_of_day(&mut self) -> Option<Event> {
        if self.days.as_ref()?.ring.must_advance() {
            self.advance();
        }
        let best = *self.days.as_ref()?.ring.current.last()?;
        self.heap.peek().is_none_or(|top| *top <= best).then_some(best)
    }

    /// Makes the next day current, unless the heap has an event of an earlier one.
    #[inline(never)]
    fn advance(&mut self) {
        if self.misses > self.allowed_misses {
            self.resize_days();
        }
        if let Some(days) = self.days.as_mut().filter(|it| it.ring.must_advance())
            && let Some((day, _)) = days.ring.next()
            && self.heap.peek().is_none_or(|top| top.key() >> days.shift >= day)
        {
            days.ring.advance(day);
            days.ring.free_if_larger(days.crowded_above, &mut self.charge);
            let events = &mut days.ring.current;
            events.sort_unstable();
            self.misses += if events.len() > days.crowded_above { events.len() } else { 0 };
        }
    }

    /// Deals all events into days of a length that suits them. If memory is refused, they stay in the
    /// heap. It takes time linear in their number, so it waits for as many misses.
    #[cold]
    #[inline(never)]
    fn resize_days(&mut self) {
        let (len, in_heap) = (self.len(), self.heap.len());
        if self.misses < len / 2 {
            self.allowed_misses = len;
            return;
        }
        (self.misses, self.allowed_misses) = (0, FEWEST_MISSES + 2 * len);
        if len == 0 || reserve_in_heap(&mut self.heap, len - in_heap, &mut self.charge).is_err() {
            return;
        }
        let mut events = mem::take(&mut self.heap).into_vec();
        let empty = || Days { ring: Ring::new(), shift: 0, crowded_above: 0 };
        let days = self.days.get_or_insert_with(|| Box::new(empty()));
        days.ring.drain(|day| events.append(day));
        if days.ring.set_up(&mut self.charge).is_ok() {
            days.fit_to(&mut events);
            events.retain(|&event| days.push_later(event, &mut self.charge) != Ok(true));
        } else {
            self.days = None;
        }
        self.heap = events.into();
    }
}

impl Days {
    /// False if the event has no day.
    #[inline(always)]
    fn push(&mut self, event: Event, charge: &mut Charge) -> Result<bool> {
        if event.key() >> self.shift > self.ring.base {
            return self.push_later(event, charge);
        }
        let deep = self.ring.current.iter().nth_back(DEEPEST_INSERT);
        if deep.is_some_and(|deep| event < *deep) {
            return Ok(false);
        }
        self.ring.push_current(event, charge)?;
        let (mut place, events) = (self.ring.current.len() - 1, &mut self.ring.current);
        while place > 0 && event < events[place - 1] {
            (events[place], place) = (events[place - 1], place - 1);
        }
        events[place] = event;
        Ok(true)
    }

    /// [`push`](Self::push), but not into the current day.
    #[inline(always)]
    fn push_later(&mut self, event: Event, charge: &mut Charge) -> Result<bool> {
        let day = event.key() >> self.shift;
        if !self.ring.reaches(day) {
            return Ok(false);
        }
        self.ring.push(day, event, charge)?;
        Ok(true)
    }

    /// Fits all but the last sixteenth of `events` into half of the ring or less, from tomorrow on.
    fn fit_to(&mut self, events: &mut [Event]) {
        let len = events.len();
        let (_, &mut late, better) = events.select_nth_unstable(len / 16);
        let first = better.iter().max().unwrap_or(&late).key();
        let count = (len / EVENTS_A_DAY).clamp(2, SLOTS / 2);
        self.shift = u64::BITS - ((late.key() - first) / count as u64).leading_zeros();
        self.ring.follow((first >> self.shift).saturating_sub(1));
        self.crowded_above = 12 * (len / count + EVENTS_A_DAY);
    }
}
