//! A bucket queue (Dial, 1969) for keys that are close together, and a [calendar](super::calendar) for
//! the rest. A search begins with a [short](super::short) one.

use super::Entry;
use super::calendar::{Calendar, Event};
use super::ring::Ring;
use super::runs::{self, Item, RUN_LEN, Runs};
use super::short::ShortQueue;
use crate::limits::Meter;
use crate::prelude::*;
use crate::tables::reserve_in_heap;

/// Tiny searches end before the ring would pay for its set-up.
const EARLY_PUSHES: usize = 512;

/// Where new entries go. A search passes through these in order, but one with float costs stays in the second.
#[derive(Clone, Copy, PartialEq)]
enum Stage {
    /// The short queue has them all.
    Short,
    /// The calendar has them all, and the ring is set up after so many more pushes.
    Calendar(usize),
    /// The keys just above the current one have a bucket each. The rest go to the calendar.
    Ring,
}

pub(super) struct KeyQueue {
    stage: Stage,
    first_stage: Stage,
    short: ShortQueue,
    /// The current bucket has the least tie key last.
    ring: Ring<Item>,
    runs: Runs,
    pub calendar: Calendar,
}

impl KeyQueue {
    pub fn new(meter: &Meter, may_use_buckets: bool) -> Self {
        let stage = if may_use_buckets { Stage::Short } else { Stage::Calendar(usize::MAX) };
        let (short, ring, calendar) = (ShortQueue::new(), Ring::new(), Calendar::new(meter));
        Self { stage, first_stage: stage, short, ring, runs: Runs::default(), calendar }
    }

    pub fn clear(&mut self) {
        self.short.clear();
        self.ring.drain(Vec::clear);
        self.runs.clear(&mut self.calendar.charge);
        self.calendar.clear();
        self.stage = self.first_stage;
    }

    /// Only the commonest case is compiled into each search.
    #[inline(always)]
    pub fn push(&mut self, Entry { priority, tie, id }: Entry<u64>) -> Result<()> {
        if self.stage == Stage::Ring
            && self.ring.reaches(priority)
            && self.ring.try_push(priority, Item { tie, id }).is_ok()
        {
            return Ok(());
        }
        self.push_elsewhere(priority, tie, id)
    }

    /// Tiny searches spend much of their time here, so their case makes no further call.
    fn push_elsewhere(&mut self, priority: u64, tie: u32, id: u32) -> Result<()> {
        match self.stage {
            Stage::Short if self.short.has_room_for(priority) => {
                self.short.push(Entry { priority, tie, id })
            }
            Stage::Short => self.push_without_room(priority, tie, id)?,
            Stage::Ring if self.ring.reaches(priority) => {
                self.push_to_full_bucket(priority, Item { tie, id })?
            }
            _ => return self.push_late(priority, tie, id),
        }
        Ok(())
    }

    /// Makes room in the short queue, or else moves its entries to the calendar.
    #[inline(never)]
    fn push_without_room(&mut self, priority: u64, tie: u32, id: u32) -> Result<()> {
        let Self { stage, short, calendar, .. } = self;
        if short.pushes() < EARLY_PUSHES {
            short.make_room_for(priority, &mut calendar.charge)?;
            if short.has_room_for(priority) {
                short.push(Entry { priority, tie, id });
                return Ok(());
            }
        }
        reserve_in_heap(&mut calendar.heap, short.len(), &mut calendar.charge)?;
        while !short.is_empty() {
            calendar.heap.push(short.pop().into());
        }
        *stage = Stage::Calendar(EARLY_PUSHES.saturating_sub(short.pushes()));
        self.push_late(priority, tie, id)
    }

    #[inline(never)]
    fn push_to_full_bucket(&mut self, key: u64, item: Item) -> Result<()> {
        let (ring, charge) = (&mut self.ring, &mut self.calendar.charge);
        if ring.bucket(key).len() >= RUN_LEN {
            self.runs.take(key, ring.bucket(key), charge)?;
        }
        ring.push(key, item, charge)
    }

    #[inline(never)]
    fn push_late(&mut self, priority: u64, tie: u32, id: u32) -> Result<()> {
        let Self { stage, ring, calendar, .. } = self;
        match stage {
            Stage::Calendar(0) => {
                ring.set_up(&mut calendar.charge)?;
                *stage = Stage::Ring;
            }
            Stage::Calendar(left) => *left -= 1,
            _ if priority == ring.base && ring.current.last().is_none_or(|top| tie <= top.tie) => {
                return ring.push_current(Item { tie, id }, &mut calendar.charge);
            }
            _ => {}
        }
        calendar.push(Entry { priority, tie, id }.into())
    }

    pub fn pop(&mut self) -> Option<Entry<u64>> {
        if !self.short.is_empty() {
            return Some(self.short.pop());
        } else if self.calendar.is_unused()
            && self.runs.is_empty()
            && let Some(item) = self.ring.current.pop()
        {
            return Some(item.at(self.ring.base));
        }
        self.pop_slowly()
    }

    #[inline(never)]
    fn pop_slowly(&mut self) -> Option<Entry<u64>> {
        if self.has_only_calendar() {
            return self.calendar.pop().inspect(|it| self.ring.follow(it.key())).map(Into::into);
        }
        let outside = self.best_outside_ring();
        if self.ring.must_advance() {
            self.advance(outside);
        }
        let base = self.ring.base;
        if let Some(item) = self.ring.current.pop_if(|item| outside <= Some(item.at(base).into())) {
            return Some(item.at(base));
        }
        let event = match outside == self.runs.peek() {
            true => self.runs.pop(&mut self.calendar.charge)?,
            false => self.calendar.pop()?,
        };
        if self.ring.current.is_empty() {
            self.ring.follow(event.key());
        }
        Some(event.into())
    }

    #[inline(always)]
    fn has_only_calendar(&self) -> bool {
        self.ring.is_empty() && self.runs.is_empty()
    }

    #[inline(always)]
    fn best_outside_ring(&mut self) -> Option<Event> {
        self.calendar.peek().max(self.runs.peek())
    }

    /// It takes time for each bucket.
    pub fn len(&self) -> usize {
        self.short.len() + self.ring.len() + self.runs.len() + self.calendar.len()
    }

    /// An entry with the least key.
    pub fn least(&mut self) -> Option<Entry<u64>> {
        if !self.short.is_empty() {
            return Some(self.short.peek());
        } else if self.has_only_calendar() {
            return self.calendar.peek().map(Into::into);
        }
        let current = self.ring.current.last().map(|item| item.at(self.ring.base));
        let in_ring = current.or_else(|| self.ring.next().map(|(key, items)| items[0].at(key)));
        in_ring.map(Event::from).max(self.best_outside_ring()).map(Into::into)
    }

    /// Pops an id with this `key` and `tie` key, if one is next in the current bucket or in the runs.
    pub fn pop_equal(&mut self, key: u64, tie: u32) -> Option<u32> {
        let is_level = self.ring.base == key;
        if let Some(item) = self.ring.current.pop_if(|item| is_level && item.tie == tie) {
            return Some(item.id);
        }
        let best =
            self.runs.peek().map(Entry::from).filter(|it| (it.priority, it.tie) == (key, tie))?;
        self.runs.pop(&mut self.calendar.charge).map(|_| best.id)
    }

    #[inline]
    pub fn upcoming(&self) -> Option<u32> {
        let is_run_due = self.runs.peek().is_some_and(|it| it.key() == self.ring.base);
        let in_bucket = || self.ring.current.iter().nth_back(4).map(|item| item.id);
        let in_ring = if is_run_due { self.runs.upcoming() } else { in_bucket() };
        in_ring.or_else(|| Some(Entry::from(self.calendar.upcoming()?).id))
    }

    /// Makes the next bucket current, unless what is `outside` the ring has a lower key.
    #[inline(never)]
    fn advance(&mut self, outside: Option<Event>) {
        if let Some((key, _)) = self.ring.next()
            && outside.is_none_or(|it| key <= it.key())
        {
            self.ring.advance(key);
            runs::sort(&mut self.ring.current);
        }
    }
}
