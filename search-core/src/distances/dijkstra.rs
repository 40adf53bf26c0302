//! Dijkstra's algorithm (1959), run backwards from the goals, with no parents kept.

use std::convert::Infallible;
use std::hash::Hash;
use std::ops::Range;

use super::entries::{Entries, Predecessors};
use super::expander::{Expander, Layer};
use super::queue::{Bucket, Queue};
use super::scan::{Frontier, Scanning};
use crate::engine::context::Context;
use crate::engine::driver::Driver;
use crate::engine::{Engine, Step};
use crate::problem::cost::Cost;
use crate::problem::sum::Sum;
use crate::problem::traits::{Reversible, SearchProblem};
use crate::report::stop_reason::StopReason;
use crate::store::buffer::Buffer;
use crate::store::domain::RANKS_A_LISTED_STATE;
use crate::store::successor::Successor;

/// Looking back from a state takes about this much less time than listing its predecessors.
const LOOK_BACK_GAIN: usize = 3;
/// A scan stops at so many states, to expand them.
const SCANNED_STATES: usize = 1024;

struct Dijkstra<S, C> {
    entries: Entries<S, C>,
    queue: Queue<S, C>,
    /// States at the current distance, and how many of them have been expanded.
    layer: Buffer<S>,
    expanded: usize,
    distance: Sum<C>,
    code: u32,
    /// The ranks that are yet to be scanned for that distance, and whether by looking back.
    unscanned: Range<usize>,
    looks_back: bool,
    /// How many states have left the queue.
    settled: usize,
    predecessors: Predecessors<S, C>,
    /// Whether some state's distance was ever improved, which leaves it in two buckets.
    may_be_stale: bool,
    /// Predecessors whose distance overflowed or passed the cost limit.
    dropped: Predecessors<S, C>,
    /// The distance to which each of their moves leads.
    dropped_at: Buffer<Sum<C>>,
}

pub(crate) fn build<P: Reversible>(
    driver: &mut Driver<'_, '_, P>,
    expander: impl Expander<P>,
    scanning: Option<&Scanning<P>>,
) -> Result<Entries<P::State, P::Cost>, StopReason> {
    let Context { domain, meter, .. } = driver.context;
    let most_listed = scanning.and(domain.rank_count()).map(|it| it / RANKS_A_LISTED_STATE);
    let mut search = Dijkstra {
        entries: Entries::new(domain, meter)?,
        queue: Queue::new(most_listed.unwrap_or(usize::MAX), meter),
        layer: Buffer::new(meter),
        expanded: 0,
        distance: Sum::zero(),
        code: 0,
        unscanned: 0..0,
        looks_back: false,
        settled: 0,
        predecessors: Buffer::new(meter),
        may_be_stale: false,
        dropped: Buffer::new(meter),
        dropped_at: Buffer::new(meter),
    };
    for state in domain.problem.goals() {
        let goal = Successor { key: domain.key(&state)?, state, edge: P::Cost::zero() };
        search.relax(&driver.context, goal)?;
    }
    driver.run(&mut search, &mut (expander, scanning))?;
    // A missing entry means "cannot reach a goal", so a table with holes would lie.
    let mut dropped = search.dropped.iter().zip(&*search.dropped_at);
    match dropped.find(|&(it, &distance)| search.entries.is_improved_by(it, distance)) {
        Some((it, distance)) if distance.plus(it.edge).is_some() => Err(StopReason::CostLimit),
        Some(_) => Err(StopReason::CostOverflow),
        None => Ok(search.entries),
    }
}

impl<P: Reversible, X: Expander<P>> Engine<P, (X, Option<&Scanning<P>>)>
    for Dijkstra<P::State, P::Cost>
{
    type Goal = Infallible;

    #[inline]
    fn step(
        &mut self,
        context: &mut Context<'_, P>,
        &mut (ref mut expander, scanning): &mut (X, Option<&Scanning<P>>),
    ) -> Result<Step<Infallible>, StopReason> {
        if self.expanded < self.layer.len() {
            let rest = &self.layer[self.expanded..];
            let states = &rest[..context.batch_size(rest.len().min(X::BATCH))?];
            let Self { distance, may_be_stale, .. } = *self;
            let layer = Layer { entries: &self.entries, distance, may_be_stale };
            expander.list(context, &layer, states, &mut self.predecessors)?;
            self.expanded += states.len();
        } else if let Some(scanning) = scanning.filter(|_| !self.unscanned.is_empty()) {
            self.scan(context, scanning, expander)?;
        } else {
            let Some((code, Bucket { len, states })) = self.queue.pop()? else {
                return Ok(Step::Exhausted);
            };
            let ranks = context.domain.rank_count().filter(|_| states.is_empty()).unwrap_or(0);
            let distance = self.entries.distances[code as usize - 1];
            self.settled += len;
            // Where distances have been improved, the counts include states that have moved on.
            self.looks_back =
                !self.may_be_stale && ranks.saturating_sub(self.settled) / LOOK_BACK_GAIN < len;
            (self.distance, self.code, self.unscanned) = (distance, code, 0..ranks);
            (self.layer, self.expanded) = (states, 0);
            context.prove(distance.value);
        }
        let mut predecessors = self.predecessors.take();
        let mut rest = predecessors.drain(..);
        while let Some(predecessor) = rest.next() {
            // After a short batch the entries are still in the cache.
            if let Some(later) = rest.as_slice().get(16).filter(|_| X::BATCH > SCANNED_STATES) {
                self.entries.prefetch(later.key);
            }
            self.relax(context, predecessor)?;
        }
        drop(rest);
        self.predecessors.give_back(predecessors);
        Ok(Step::Continue)
    }

    fn stored(&self) -> usize {
        self.entries.len
    }
}

impl<S: Clone + Eq + Hash, C: Cost> Dijkstra<S, C> {
    /// Goes through the next ranks, for more states of the layer or else for its predecessors.
    fn scan<P: SearchProblem<State = S, Cost = C>, X: Expander<P>>(
        &mut self,
        context: &mut Context<'_, P>,
        scanning: &Scanning<P>,
        expander: &mut X,
    ) -> Result<(), StopReason> {
        let (problem, Range { start, end }) = (context.domain.problem, self.unscanned.clone());
        let batch = X::BATCH.max(SCANNED_STATES);
        if let Some(look_back) = scanning.look_back.filter(|_| self.looks_back) {
            let Some(frontier) = Frontier::of::<P>(&self.entries, self.code) else {
                // The codes are no longer bytes, so the whole layer is expanded the other way.
                (self.looks_back, self.unscanned.start) = (false, 0);
                return Ok(());
            };
            let Some(first) = frontier.first_beyond(start..end) else {
                self.unscanned.start = end;
                return Ok(());
            };
            let ranks = first..first + context.batch_size((end - first).min(4 * batch))?;
            self.unscanned.start = ranks.end;
            return expander.look_back(
                context,
                (look_back, &frontier),
                ranks,
                &mut self.predecessors,
            );
        }
        let (layer, mut pushed) = (&mut self.layer, Ok(()));
        layer.clear();
        self.expanded = 0;
        self.unscanned.start = self.entries.codes.find(self.code, start..end, |rank| {
            layer.len() < batch && {
                pushed = layer.push_state(problem, (scanning.unrank)(problem, rank));
                pushed.is_ok()
            }
        });
        pushed
    }

    #[inline(always)]
    fn relax<P: SearchProblem<State = S, Cost = C>>(
        &mut self,
        context: &Context<'_, P>,
        predecessor: Successor<S, C>,
    ) -> Result<(), StopReason> {
        if !self.entries.is_improved_by(&predecessor, self.distance) {
            return Ok(());
        }
        let (problem, distance) = (context.domain.problem, self.distance.plus(predecessor.edge));
        let Some(distance) = distance.filter(|&it| !context.exceeds_max_cost(it)) else {
            self.dropped_at.push(self.distance)?;
            return self.dropped.push_state(problem, predecessor);
        };
        let Successor { key, state, .. } = predecessor;
        self.may_be_stale |=
            self.queue.push(context.domain, &mut self.entries, (key, state), distance)?;
        Ok(())
    }
}
