//! A bucket queue with a bucket for each distinct distance. Its entries are bare states.
//!
//! In a search that scans, a bucket that grows large only counts its states.

use std::collections::BTreeMap;
use std::hash::Hash;
use std::mem;

use super::entries::Entries;
use crate::limits::{Charge, Meter};
use crate::prelude::*;
use crate::tables::Buffer;

/// A rough size of one entry in the map.
const MAP_ENTRY_BYTES: usize = 64;

/// The states at one distance.
pub(super) struct Bucket<S> {
    pub len: usize,
    /// Empty if they are too many, and must be found in the table.
    pub states: Buffer<S>,
}

impl<S> Bucket<S> {
    pub fn empty(meter: &Meter) -> Self {
        Self { len: 0, states: Buffer::new(meter) }
    }
}

pub(super) struct Queue<S, C> {
    /// The number of each distance that is not finished, and the place of its bucket.
    waiting: BTreeMap<Sum<C>, (u32, usize)>,
    map_charge: Charge,
    buckets: Buffer<Bucket<S>>,
    /// The places of finished buckets, to be used again.
    spare: Buffer<usize>,
    /// The value of the map that was used last. Most states in a row share a distance.
    last: (u32, usize),
    most_listed: usize,
    /// The number of the bucket that was last taken. A second scan for it would expand its states again.
    current: u32,
}

impl<S: Clone + Eq + Hash, C: Cost> Queue<S, C> {
    pub fn new(most_listed: usize, meter: &Meter) -> Self {
        Self {
            waiting: BTreeMap::new(),
            map_charge: Charge::new(meter),
            buckets: Buffer::new(meter),
            spare: Buffer::new(meter),
            last: (0, 0),
            most_listed,
            current: 0,
        }
    }

    /// Enters a state's distance in the table, and queues it. Returns whether it had another.
    #[inline(always)]
    pub fn push(
        &mut self,
        problem: &impl SearchProblem<State = S>,
        entries: &mut Entries<S, C>,
        (key, state): (u64, S),
        distance: Sum<C>,
    ) -> Result<bool> {
        if entries.distance(self.last.0) != Some(distance) {
            self.last = self.find_or_add(entries, distance)?;
        }
        let (index, bucket) =
            (entries.reserve(problem, key, &state)?, &mut self.buckets[self.last.1]);
        if bucket.len < self.most_listed || self.last.0 == self.current {
            bucket.states.push_state(problem, bucket.states.shrunk(state))?;
        } else if !bucket.states.is_empty() {
            bucket.states = Buffer::new(self.map_charge.meter());
        }
        bucket.len += 1;
        Ok(entries.set(index, self.last.0))
    }

    fn find_or_add(
        &mut self,
        entries: &mut Entries<S, C>,
        distance: Sum<C>,
    ) -> Result<(u32, usize)> {
        if let Some(&found) = self.waiting.get(&distance) {
            return Ok(found);
        }
        self.buckets.reserve(1)?;
        self.map_charge.add(MAP_ENTRY_BYTES)?;
        let number = entries
            .add_distance(distance)
            .inspect_err(|_| self.map_charge.refund(MAP_ENTRY_BYTES))?;
        let place = self.spare.pop().unwrap_or(self.buckets.len());
        if place == self.buckets.len() {
            self.buckets.push_reserved(Bucket::empty(self.map_charge.meter()));
        }
        self.waiting.insert(distance, (number, place));
        Ok((number, place))
    }

    /// Takes all the states at the least distance, with its number.
    pub fn pop(&mut self) -> Result<Option<(u32, Bucket<S>)>> {
        // Free moves refill a bucket, so a distance is finished only when its bucket stays empty.
        while let Some((_, &(number, place))) = self.waiting.first_key_value() {
            if self.buckets[place].len > 0 {
                let empty = Bucket::empty(self.map_charge.meter());
                self.current = number;
                return Ok(Some((number, mem::replace(&mut self.buckets[place], empty))));
            }
            self.spare.push(place)?;
            self.waiting.pop_first();
            self.map_charge.refund(MAP_ENTRY_BYTES);
            self.last = (0, 0);
        }
        Ok(None)
    }
}
