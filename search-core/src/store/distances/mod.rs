//! The store of a search for distances: a table of [`entries`] and a [`queue`], with no parents.
//!
//! With `.scan()` the table is its own queue: the states at a crowded distance are found by scanning for
//! its number. Once they outnumber the states that are left, it is cheaper to *look back*: to ask each
//! of those for a move into the layer (Beamer, Asanović and Patterson, 2012).

mod batch;
mod entries;
mod queue;

pub(crate) use batch::{DistanceBatch, STATES_AT_ONCE};
pub(crate) use entries::{Entries, EntriesOf, PredecessorsOf};

use std::mem::needs_drop;
use std::ops::Range;

use self::batch::{Source, beyond};
use self::entries::improves;
use self::queue::{Bucket, Queue};
use crate::context::Context;
use crate::prelude::*;
use crate::tables::{Buffer, RANKS_A_LISTED_STATE, Successor};

/// Looking back from a state takes about this much less time than listing its predecessors.
const LOOK_BACK_GAIN: usize = 3;
/// A scan stops at so many states, to expand them.
const SCANNED_STATES: usize = 1024;

/// A *layer* is the states at one distance.
pub(crate) struct DistanceLayers<P: SearchProblem> {
    entries: EntriesOf<P>,
    queue: Queue<P::State, P::Cost>,
    /// The current distance, and its number in the table.
    distance: Sum<P::Cost>,
    number: u32,
    /// States at that distance, and how many of them have been expanded.
    states: Buffer<P::State>,
    expanded: usize,
    /// The ranks that are yet to be scanned for that distance, and whether by looking back.
    unscanned: Range<usize>,
    looks_back: bool,
    /// How many states have left the queue.
    settled: usize,
    found: PredecessorsOf<P>,
    /// Predecessors whose distance overflowed or passed the cost limit, and where each one's move leads.
    dropped: PredecessorsOf<P>,
    dropped_at: Buffer<Sum<P::Cost>>,
}

impl<P: Reversible> DistanceLayers<P> {
    /// The first layer will be the goals.
    pub fn new(context: &mut Context<P>) -> Result<Self> {
        let scanned =
            context.settings.rank_count().filter(|_| context.settings.unranking.is_some());
        let most_listed = scanned.map_or(usize::MAX, |it| it / RANKS_A_LISTED_STATE);
        let mut layers = Self {
            entries: Entries::new(context)?,
            queue: Queue::new(most_listed, context.meter)?,
            distance: Sum::zero(),
            number: 0,
            states: context.buffer(),
            expanded: 0,
            unscanned: 0..0,
            looks_back: false,
            settled: 0,
            found: context.buffer(),
            dropped: context.buffer(),
            dropped_at: context.buffer(),
        };
        for state in context.goals() {
            let goal = Successor { key: context.key(&state)?, state, edge: P::Cost::zero() };
            layers.relax(context, goal)?;
        }
        *context.stored() = layers.entries.len as u64;
        Ok(layers)
    }

    pub fn is_layer_finished(&self) -> bool {
        self.expanded == self.states.len() && self.unscanned.is_empty()
    }

    /// Moves on to the least distance in the queue, and returns it. `None` if the queue is empty.
    pub fn next_layer(&mut self, context: &Context<P>) -> Result<Option<P::Cost>> {
        let Some((number, Bucket { len, states })) = self.queue.pop()? else { return Ok(None) };
        let ranks = context.settings.rank_count().filter(|_| states.is_empty()).unwrap_or(0);
        self.settled += len;
        // Where distances have been improved, the counts include states that have moved on.
        self.looks_back = context.settings.uses_every_rank()
            && !self.may_be_stale()
            && ranks.saturating_sub(self.settled) / LOOK_BACK_GAIN < len;
        (self.distance, self.number) = (self.entries.distances[number as usize - 1], number);
        (self.states, self.expanded, self.unscanned) = (states, 0, 0..ranks);
        Ok(Some(self.distance.value))
    }

    /// Lets `list` find the predecessors of about `most` states of the layer, on this thread or on
    /// several, and queues those that get a better distance. If it fails, it can be called again.
    pub fn expand(
        &mut self,
        context: &mut Context<P>,
        most: usize,
        list: impl FnOnce(
            &mut Context<P>,
            &DistanceBatch<'_, P::State, P::Cost>,
            &mut PredecessorsOf<P>,
        ) -> Result<()>,
    ) -> Result<()> {
        let (mut expanded, mut unscanned) = (self.expanded, self.unscanned.clone());
        let (entries, distance, is_beyond) = (&self.entries, self.distance, &mut None);
        let source = if let rest @ [_, ..] = &self.states[expanded..] {
            let states = &rest[..context.monitor.allow(rest.len().min(most))?];
            expanded += states.len();
            Source::Layer { states, may_be_stale: self.may_be_stale() }
        } else if let Some(numbers) = entries.numbers.bytes().filter(|_| self.looks_back) {
            let is_beyond = &*is_beyond.insert(std::array::from_fn(|number| {
                entries.distance(number as u32).is_none_or(|it| it > distance)
            }));
            let Some(first) = beyond(numbers, is_beyond, unscanned.clone()).next() else {
                self.unscanned = 0..0;
                return Ok(());
            };
            let wanted = (unscanned.end - first).min(4 * most.max(SCANNED_STATES));
            unscanned.start = first + context.monitor.allow(wanted)?;
            Source::Ranks { ranks: first..unscanned.start, is_beyond }
        } else {
            return self.scan(context, most.max(SCANNED_STATES));
        };
        self.found.clear();
        let (ceilings, number) = (&self.queue.ceilings, self.number);
        list(
            context,
            &DistanceBatch { entries, ceilings, distance, number, source },
            &mut self.found,
        )?;
        if const { is_integer::<P::Cost>() && !needs_drop::<P::State>() }
            && most <= STATES_AT_ONCE
            && context.settings.ranking.is_some()
            && context.settings.max_cost.is_none()
        {
            let done = self.queue.push_usual(&mut self.entries, &self.found, distance.value);
            self.found.remove_states(context.problem, 0..done);
        }
        let relaxed = Buffer::drain_within(
            self,
            |layers| &mut layers.found,
            #[inline(always)]
            |layers, predecessor, rest| {
                // After a short batch, the entries are still in the cache.
                if let Some(later) = rest.get(16).filter(|_| most > STATES_AT_ONCE) {
                    layers.entries.prefetch(later.key);
                }
                layers.relax(context, predecessor)
            },
        );
        *context.stored() = self.entries.len as u64;
        relaxed.map(|()| (self.expanded, self.unscanned) = (expanded, unscanned))
    }

    /// Fails if a state was dropped and found no other way. A missing entry means "cannot reach a
    /// goal", so a table with holes would lie.
    pub fn check_complete(&self) -> Result<()> {
        let mut dropped = self.dropped.iter().zip(&*self.dropped_at);
        match dropped.find(|&(it, &distance)| self.entries.is_improved_by(it, distance)) {
            Some((it, distance)) if distance.plus(it.edge).is_some() => Err(StopReason::CostLimit),
            Some(_) => Err(StopReason::CostOverflow),
            None => Ok(()),
        }
    }

    /// Hands over the table, and leaves an empty one.
    pub fn take_entries(&mut self, context: &Context<P>) -> Result<EntriesOf<P>> {
        Ok(std::mem::replace(&mut self.entries, Entries::dense(0, context.meter)?))
    }

    /// Whether some state's distance was ever improved, which leaves it in two buckets.
    fn may_be_stale(&self) -> bool {
        self.queue.pushes > self.entries.len as u64
    }

    /// Goes through the next ranks for up to `most` more states of the layer.
    fn scan(&mut self, context: &Context<P>, most: usize) -> Result<()> {
        if std::mem::take(&mut self.looks_back) {
            // The entries have outgrown a byte, so the whole layer is expanded the usual way.
            self.unscanned.start = 0;
        }
        let (problem, unrank) = (context.problem, context.settings.scanning().1.unrank);
        let (states, mut pushed) = (&mut self.states, Ok(()));
        states.clear();
        self.expanded = 0;
        self.unscanned.start =
            self.entries.numbers.find(self.number, self.unscanned.clone(), |rank| {
                states.len() < most && {
                    pushed = states.push_state(problem, unrank(problem, rank));
                    pushed.is_ok()
                }
            });
        pushed
    }

    #[inline(always)]
    fn relax(
        &mut self,
        context: &Context<P>,
        predecessor: Successor<P::State, P::Cost>,
    ) -> Result<()> {
        let known = self.entries.get(predecessor.key, &predecessor.state);
        if !improves(known, self.distance, predecessor.edge) {
            return Ok(());
        }
        let distance = self.distance.plus(predecessor.edge);
        let Some(distance) = distance.filter(|&it| !context.evaluator.exceeds_max_cost(it)) else {
            self.dropped_at.reserve(1)?;
            self.dropped.push_state(context.problem, predecessor)?;
            return self.dropped_at.push(self.distance);
        };
        let Successor { key, state, .. } = predecessor;
        self.queue.push(context.problem, &mut self.entries, (key, state), distance)?;
        self.entries.len += usize::from(known.is_none());
        Ok(())
    }
}
