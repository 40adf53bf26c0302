//! A calendar queue (Brown, 1988): an exact priority queue for floats and large integers.
//!
//! Each bucket, or day, is a range of priorities, and is sorted when its turn comes. A heap takes
//! whatever has no day. When that happens too often, the queue measures its entries and picks a new
//! length of day. So it is never much slower than the heap, and no problem needs configuring.

use std::collections::BinaryHeap;
use std::mem;

use super::entry::HeapEntry;
use super::ring::Ring;
use crate::limits::{Charge, Meter};
use crate::problem::{Cost, magnitude};
use crate::report::Result;
use crate::tables::{grow, grow_vec};

/// A search with fewer pushes ends before days would pay for their set-up.
const FEWEST_MISSES: usize = 1024;
const ENTRIES_A_DAY: usize = 20;
/// The length of a day is chosen from so many entries.
const SAMPLES: usize = 128;
/// How far below the top of the current day an entry may be put in.
const DEEPEST_INSERT: usize = 48;

pub(super) struct Calendar<C> {
    heap: BinaryHeap<HeapEntry<C>>,
    /// `None` while the heap has everything.
    days: Option<Box<Days<C>>>,
    /// How many entries went into the heap or a crowded day since the days were last resized.
    misses: usize,
    /// How many misses make resizing worth its time, if the queue has not grown.
    allowed_misses: usize,
    pub charge: Charge,
}

struct Days<C> {
    /// The current day is sorted, with the best entry last.
    ring: Ring<HeapEntry<C>, ()>,
    len: usize,
    /// Where day 0 begins, and how many days a unit of cost has.
    origin: f64,
    scale: f64,
    /// A day with more entries than this is crowded.
    crowded_above: usize,
}

impl<C: Cost> Calendar<C> {
    #[inline]
    pub fn new(meter: &Meter) -> Self {
        let (heap, charge) = (BinaryHeap::new(), Charge::new(meter));
        Self { heap, days: None, misses: 0, allowed_misses: FEWEST_MISSES, charge }
    }

    /// The length of day is kept, since the next search is likely to be like the last.
    pub fn clear(&mut self) {
        self.heap.clear();
        if let Some(days) = &mut self.days {
            days.ring.drain(Vec::clear);
            days.len = 0;
        }
        (self.misses, self.allowed_misses) = (0, FEWEST_MISSES);
    }

    #[inline(always)]
    pub fn push(&mut self, entry: HeapEntry<C>) -> Result<()> {
        if let Some(days) = &mut self.days
            && days.push(entry, &mut self.charge)?
        {
            return Ok(());
        }
        self.push_to_heap(entry)
    }

    #[inline]
    pub fn push_to_heap(&mut self, entry: HeapEntry<C>) -> Result<()> {
        self.reserve(1)?;
        self.heap.push(entry);
        self.misses += 1;
        if self.misses > self.allowed_misses {
            self.resize_days();
        }
        Ok(())
    }

    #[inline(always)]
    pub fn peek(&mut self) -> Option<HeapEntry<C>> {
        if self.days.is_none() {
            return self.heap.peek().copied();
        }
        self.best_of_day().or_else(|| self.heap.peek().copied())
    }

    #[inline(always)]
    pub fn pop(&mut self) -> Option<HeapEntry<C>> {
        let best = self.best_of_day();
        if let (Some(days), Some(_)) = (&mut self.days, best) {
            days.len -= 1;
            return days.ring.current.items.pop();
        }
        let entry = self.heap.pop()?;
        if let Some(days) = self.days.as_mut().filter(|it| it.ring.current.items.is_empty())
            && let Some(day) = days.day_of(entry)
        {
            days.ring.follow(day);
        }
        Some(entry)
    }

    /// An entry that will probably be popped soon.
    #[inline]
    pub fn upcoming(&self, ahead: usize) -> Option<HeapEntry<C>> {
        self.days.as_ref()?.ring.current.items.iter().nth_back(ahead).copied()
    }

    /// The best entry, unless the heap has it.
    #[inline(always)]
    fn best_of_day(&mut self) -> Option<HeapEntry<C>> {
        if self.days.as_ref()?.ring.must_advance() {
            self.advance();
        }
        let best = *self.days.as_ref()?.ring.current.items.last()?;
        self.heap.peek().is_none_or(|top| *top <= best).then_some(best)
    }

    /// Makes the next day current, unless the heap has an entry of an earlier one.
    #[inline(never)]
    fn advance(&mut self) {
        if self.misses > self.allowed_misses {
            self.resize_days();
        }
        let Some(days) = self.days.as_mut().filter(|it| it.ring.must_advance()) else { return };
        let Some((slot, next)) = days.ring.next() else { return };
        let day_of_top = self.heap.peek().and_then(|&top| days.day_of(top));
        if day_of_top.is_some_and(|day| Some(day) < days.day_of(next.items[0])) {
            return;
        }
        days.ring.advance(slot);
        days.ring.shed(days.crowded_above, &mut self.charge);
        let items = &mut days.ring.current.items;
        sort(items);
        self.misses += if items.len() > days.crowded_above { items.len() } else { 0 };
    }

    #[inline]
    fn reserve(&mut self, more: usize) -> Result<()> {
        let Self { heap, charge, .. } = self;
        while heap.capacity() - heap.len() < more {
            let spare = heap.capacity() - heap.len();
            grow(charge, heap.capacity(), size_of::<HeapEntry<C>>(), &mut |more| {
                heap.try_reserve_exact(spare + more)
            })?;
        }
        Ok(())
    }

    /// Deals all entries into days of a length that suits them. If memory is refused, they stay in
    /// the heap. It takes time linear in their number, so it waits for as many misses.
    #[cold]
    #[inline(never)]
    fn resize_days(&mut self) {
        let in_days = self.days.as_ref().map_or(0, |days| days.len);
        let len = self.heap.len() + in_days;
        if self.misses < len / 2 {
            self.allowed_misses = len;
            return;
        }
        (self.misses, self.allowed_misses) = (0, FEWEST_MISSES + 2 * len);
        let Some(top) = self.heap.peek().or(self.days.as_ref().and_then(|it| it.any())) else {
            return;
        };
        if magnitude(top.priority).is_none() || self.reserve(in_days).is_err() {
            return;
        }
        let mut entries = mem::take(&mut self.heap).into_vec();
        let empty =
            || Days { ring: Ring::new(()), len: 0, origin: 0.0, scale: 0.0, crowded_above: 0 };
        let days = self.days.get_or_insert_with(|| Box::new(empty()));
        days.ring.drain(|items| entries.append(items));
        days.len = 0;
        if days.ring.set_up(&mut self.charge).is_ok() {
            days.fit_to(&entries);
            entries.retain(|&entry| days.push_later(entry, &mut self.charge) != Ok(true));
        } else {
            self.days = None;
        }
        self.heap = entries.into();
    }
}

impl<C: Cost> Days<C> {
    /// It never falls as the priority rises.
    #[inline(always)]
    fn day_of(&self, entry: HeapEntry<C>) -> Option<usize> {
        Some(((magnitude(entry.priority)? - self.origin) * self.scale) as u32 as usize)
    }

    fn any(&self) -> Option<&HeapEntry<C>> {
        self.ring.next()?.1.items.first()
    }

    /// False if the entry has no day.
    #[inline(always)]
    fn push(&mut self, entry: HeapEntry<C>, charge: &mut Charge) -> Result<bool> {
        if self.day_of(entry).is_none_or(|day| day > self.ring.base) {
            return self.push_later(entry, charge);
        }
        let items = &mut self.ring.current.items;
        if items.iter().nth_back(DEEPEST_INSERT).is_some_and(|deep| entry < *deep) {
            return Ok(false);
        }
        while items.len() == items.capacity() {
            grow_vec(items, charge)?;
        }
        items.push(entry);
        insert_last(items);
        self.len += 1;
        Ok(true)
    }

    /// [`push`](Self::push), but not into the current day.
    #[inline(always)]
    fn push_later(&mut self, entry: HeapEntry<C>, charge: &mut Charge) -> Result<bool> {
        let Some(day) = self.day_of(entry).filter(|&day| self.ring.reaches(day)) else {
            return Ok(false);
        };
        self.ring.push((day, ()), entry, charge)?;
        self.len += 1;
        Ok(true)
    }

    /// Fits most of `entries` into half of the ring or less, from day 1 on.
    fn fit_to(&mut self, entries: &[HeapEntry<C>]) {
        let (len, size) = (entries.len(), |it: &HeapEntry<C>| magnitude(it.priority));
        let first = entries.iter().filter_map(size).fold(f64::INFINITY, f64::min);
        let late = near_top(std::array::from_fn(|at| {
            size(&entries[(len as u64 * at as u64 / SAMPLES as u64) as usize]).unwrap_or(f64::NAN)
        }));
        let count = (len / ENTRIES_A_DAY).clamp(1, Ring::<C, ()>::REACH / 2);
        let scale = count as f64 / (late - first);
        if scale.is_normal() && (first - 1.5 / scale).is_finite() {
            (self.origin, self.scale) = (first - 1.5 / scale, scale);
        }
        self.crowded_above = 8 * (len / count + ENTRIES_A_DAY);
    }
}

/// The number that a sixteenth of the `sample` is above, so that a few outliers do not count.
#[inline(never)]
fn near_top(mut sample: [f64; SAMPLES]) -> f64 {
    *sample.select_nth_unstable_by(SAMPLES - SAMPLES / 16, f64::total_cmp).1
}

/// Puts the best entry last. The standard sort would add a third to the build time of every search.
fn sort<C: Cost>(entries: &mut Vec<HeapEntry<C>>) {
    if entries.len() > DEEPEST_INSERT {
        *entries = BinaryHeap::from(mem::take(entries)).into_sorted_vec();
    } else {
        (1..entries.len()).for_each(|last| insert_last(&mut entries[..=last]));
    }
}

/// Moves the last entry to its place among the others, which are sorted.
#[inline(always)]
fn insert_last<C: Cost>(entries: &mut [HeapEntry<C>]) {
    let mut place = entries.len() - 1;
    let entry = entries[place];
    while place > 0 && entry < entries[place - 1] {
        (entries[place], place) = (entries[place - 1], place - 1);
    }
    entries[place] = entry;
}
