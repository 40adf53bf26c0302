//! A bucket queue with a bucket for each distinct distance. Its entries are bare states.
//!
//! In a search that scans, a bucket that grows large only counts its states.

use std::collections::BTreeMap;
use std::hash::Hash;

use std::mem;

use super::entries::Entries;
use crate::limits::{Charge, Meter};
use crate::prelude::*;
use crate::tables::{Buffer, Ceilings, SmallNumbers, Successor, at_any_width};

/// A rough size of one entry in the map.
const MAP_ENTRY_BYTES: usize = 64;

const RECENT: usize = 32;
type Recent<C> = [Option<(Sum<C>, (u32, usize))>; RECENT];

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
    /// Entries of the map that were used lately, each in the place that [`recent_place`] gives.
    recent: Recent<C>,
    most_listed: usize,
    /// The number of the bucket that was last taken. A second scan for it would expand its states again.
    current: u32,
    pub pushes: u64,
    pub ceilings: Ceilings,
}

impl<S: Clone + Eq + Hash, C: Cost> Queue<S, C> {
    pub fn new(most_listed: usize, meter: &Meter) -> Result<Self> {
        Ok(Self {
            waiting: BTreeMap::new(),
            map_charge: Charge::new(meter),
            buckets: Buffer::new(meter),
            spare: Buffer::new(meter),
            recent: [None; RECENT],
            most_listed,
            current: 0,
            pushes: 0,
            ceilings: Ceilings::new(meter)?,
        })
    }

    /// Enters a state's distance in the table, and queues it.
    #[inline(always)]
    pub fn push(
        &mut self,
        problem: &impl SearchProblem<State = S>,
        entries: &mut Entries<S, C>,
        (key, state): (u64, S),
        distance: Sum<C>,
    ) -> Result<()> {
        let (number, place) = match recall(&self.recent, distance) {
            Some(found) => found,
            None => self.find_or_add(entries, distance)?,
        };
        let (index, bucket) = (entries.reserve(problem, key, &state)?, &mut self.buckets[place]);
        if bucket.len < self.most_listed || number == self.current {
            bucket.states.push_state(problem, bucket.states.shrunk(state))?;
        } else if !bucket.states.is_empty() {
            bucket.states = Buffer::new(self.map_charge.meter());
        }
        bucket.len += 1;
        self.pushes += 1;
        entries.numbers.set(index, number);
        Ok(())
    }

    /// The inner loop of a dense search with integer costs, whose states own no memory. It [pushes](Self::push) each of
    /// the `predecessors` of states at `distance` that gets a better distance. It stops at the first unusual case, and
    /// returns how many it has dealt with.
    #[inline(never)]
    pub fn push_usual(
        &mut self,
        entries: &mut Entries<S, C>,
        predecessors: &[Successor<S, C>],
        distance: C,
    ) -> usize {
        let mut rest = predecessors;
        while let Entries { numbers, len, .. } = entries
            && let Some(missing) =
                at_any_width!(numbers, it => self.push_run(it, len, &mut rest, distance))
            && self.find_or_add(entries, missing).is_ok()
        {}
        predecessors.len() - rest.len()
    }

    /// Takes predecessors off `rest` for as long as their distances are recent. Returns the first that is not.
    #[inline(always)]
    fn push_run<N: Copy + Into<u32> + TryFrom<u32>>(
        &mut self,
        numbers: &mut [N],
        len: &mut usize,
        rest: &mut &[Successor<S, C>],
        distance: C,
    ) -> Option<Sum<C>> {
        let (ceilings, buckets) = (self.ceilings.view(), &mut self.buckets[..]);
        while let [Successor { state, key, edge }, later @ ..] = rest {
            // The greatest cost is unusual, since the ceilings cannot judge it.
            let total =
                Sum::exact(distance.checked_add(*edge).filter(|&it| Some(it) != greatest())?);
            let entry = &mut numbers[*key as usize];
            if ceilings.may_improve((*entry).into() as usize, distance, *edge) {
                let Some((number, place)) = recall(&self.recent, total) else { return Some(total) };
                let (number, bucket) = (N::try_from(number).ok()?, &mut buckets[place]);
                if bucket.len >= self.most_listed || bucket.states.push(state.clone()).is_err() {
                    return None;
                }
                *len += usize::from(mem::replace(entry, number).into() == 0);
                (bucket.len, self.pushes) = (bucket.len + 1, self.pushes + 1);
            }
            *rest = later;
        }
        None
    }

    #[inline(never)]
    fn find_or_add(
        &mut self,
        entries: &mut Entries<S, C>,
        distance: Sum<C>,
    ) -> Result<(u32, usize)> {
        let known = self.waiting.get(&distance).copied();
        let found = known.map_or_else(|| self.add(entries, distance), Ok)?;
        self.recent[recent_place(distance)] = Some((distance, found));
        Ok(found)
    }

    fn add(&mut self, entries: &mut Entries<S, C>, distance: Sum<C>) -> Result<(u32, usize)> {
        self.buckets.reserve(1)?;
        self.ceilings.reserve()?;
        self.map_charge.add(MAP_ENTRY_BYTES)?;
        let number = entries
            .add_distance(distance)
            .inspect_err(|_| self.map_charge.refund(MAP_ENTRY_BYTES))?;
        self.ceilings.push_reserved(distance.value);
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
        while let Some((&distance, &(number, place))) = self.waiting.first_key_value() {
            if self.buckets[place].len > 0 {
                let empty = Bucket::empty(self.map_charge.meter());
                self.current = number;
                return Ok(Some((number, mem::replace(&mut self.buckets[place], empty))));
            }
            self.spare.push(place)?;
            self.waiting.pop_first();
            self.map_charge.refund(MAP_ENTRY_BYTES);
            self.recent[recent_place(distance)] = None;
        }
        Ok(None)
    }
}

#[inline(always)]
fn recall<C: Cost>(recent: &Recent<C>, distance: Sum<C>) -> Option<(u32, usize)> {
    Some(recent[recent_place(distance)].filter(|it| it.0 == distance)?.1)
}

/// Costs that are not whole numbers share one place. Even then, many states in a row have the same distance.
#[inline(always)]
fn recent_place<C: Cost>(distance: Sum<C>) -> usize {
    distance.value.bucket().unwrap_or(0) % RECENT
}
