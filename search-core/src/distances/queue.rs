//! A bucket queue with a bucket for each distinct distance. Its entries are bare states.

use std::collections::BTreeMap;
use std::hash::Hash;
use std::mem;

use super::table::Entries;
use crate::problem::cost::Cost;
use crate::problem::sum::Sum;
use crate::problem::traits::SearchProblem;
use crate::report::stop_reason::StopReason;
use crate::store::buffer::Buffer;
use crate::store::domain::Domain;
use crate::store::meter::{Charge, Meter};

/// A rough size of one entry in the map.
const MAP_ENTRY_BYTES: usize = 64;

/// A distance, and the states at it.
type Bucket<S, C> = (Sum<C>, Buffer<S>);

pub(super) struct Queue<S, C> {
    /// The code of each distance that is not finished, and the place of its bucket.
    waiting: BTreeMap<Sum<C>, (u32, usize)>,
    map_charge: Charge,
    buckets: Buffer<Buffer<S>>,
    /// The places of finished buckets, to be used again.
    spare: Buffer<usize>,
    /// The value of the map that was used last. Most states in a row share a distance.
    last: (u32, usize),
}

impl<S: Clone + Eq + Hash, C: Cost> Queue<S, C> {
    pub fn new(meter: &Meter) -> Self {
        Self {
            waiting: BTreeMap::new(),
            map_charge: Charge::new(meter),
            buckets: Buffer::new(meter),
            spare: Buffer::new(meter),
            last: (0, 0),
        }
    }

    /// Enters a state's distance in the table, and queues it. Returns whether it had another.
    #[inline(always)]
    pub fn push<P: SearchProblem<State = S>>(
        &mut self,
        domain: Domain<'_, P>,
        entries: &mut Entries<S, C>,
        (key, state): (u64, S),
        distance: Sum<C>,
    ) -> Result<bool, StopReason> {
        if entries.distance(self.last.0) != Some(distance) {
            self.last = self.find_or_add(entries, distance)?;
        }
        let had_one = entries.set(domain, (key, &state), self.last.0)?;
        self.buckets[self.last.1].push_state(domain.problem, state)?;
        Ok(had_one)
    }

    fn find_or_add(
        &mut self,
        entries: &mut Entries<S, C>,
        distance: Sum<C>,
    ) -> Result<(u32, usize), StopReason> {
        if let Some(&found) = self.waiting.get(&distance) {
            return Ok(found);
        }
        self.map_charge.add(MAP_ENTRY_BYTES)?;
        let place = self.spare.pop().unwrap_or(self.buckets.len());
        if place == self.buckets.len() {
            self.buckets.push(Buffer::new(self.map_charge.meter()))?;
        }
        let added = (entries.new_code(distance)?, place);
        self.waiting.insert(distance, added);
        Ok(added)
    }

    /// Takes all the states at the least distance.
    pub fn pop(&mut self) -> Result<Option<Bucket<S, C>>, StopReason> {
        // Free moves refill a bucket, so a distance is finished only when its bucket stays empty.
        while let Some((&distance, &(_, place))) = self.waiting.first_key_value() {
            if !self.buckets[place].is_empty() {
                let empty = Buffer::new(self.map_charge.meter());
                return Ok(Some((distance, mem::replace(&mut self.buckets[place], empty))));
            }
            self.spare.push(place)?;
            self.waiting.pop_first();
            self.map_charge.refund(MAP_ENTRY_BYTES);
            self.last = (0, 0);
        }
        Ok(None)
    }
}
