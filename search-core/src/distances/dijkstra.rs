//! Dijkstra's algorithm (1959), run backwards from the goals, with no parents kept.

use std::convert::Infallible;
use std::hash::Hash;

use super::queue::Queue;
use super::table::Entries;
use crate::engine::context::Context;
use crate::engine::driver::Driver;
use crate::engine::{Engine, Step};
use crate::problem::cost::Cost;
use crate::problem::direction::Backward;
use crate::problem::sum::Sum;
use crate::problem::traits::{Reversible, SearchProblem};
use crate::report::stop_reason::StopReason;
use crate::store::buffer::Buffer;
use crate::store::successor::Successor;

/// Each with the cost of its move.
pub(crate) type Predecessors<S, C> = Buffer<Successor<S, C>>;

struct Dijkstra<S, C> {
    entries: Entries<S, C>,
    queue: Queue<S, C>,
    /// The states at the current distance, and how many of them have been expanded.
    layer: Buffer<S>,
    expanded: usize,
    distance: Sum<C>,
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
    mut expander: impl Expander<P>,
) -> Result<Entries<P::State, P::Cost>, StopReason> {
    let Context { domain, meter, .. } = driver.context;
    let mut search = Dijkstra {
        entries: Entries::new(domain, meter)?,
        queue: Queue::new(meter),
        layer: Buffer::new(meter),
        expanded: 0,
        distance: Sum::zero(),
        predecessors: Buffer::new(meter),
        may_be_stale: false,
        dropped: Buffer::new(meter),
        dropped_at: Buffer::new(meter),
    };
    for state in domain.problem.goals() {
        let goal = Successor { key: domain.key(&state)?, state, edge: P::Cost::zero() };
        search.relax(&driver.context, goal)?;
    }
    driver.run(&mut search, &mut expander)?;
    // A missing entry means "cannot reach a goal", so a table with holes would lie.
    let mut dropped = search.dropped.iter().zip(&*search.dropped_at);
    match dropped.find(|&(it, &distance)| search.entries.is_improved_by(it, distance)) {
        Some((it, distance)) if distance.plus(it.edge).is_some() => Err(StopReason::CostLimit),
        Some(_) => Err(StopReason::CostOverflow),
        None => Ok(search.entries),
    }
}

impl<P: Reversible, X: Expander<P>> Engine<P, X> for Dijkstra<P::State, P::Cost> {
    type Goal = Infallible;

    #[inline]
    fn step(
        &mut self,
        context: &mut Context<'_, P>,
        expander: &mut X,
    ) -> Result<Step<Infallible>, StopReason> {
        if self.expanded == self.layer.len() {
            let Some(next) = self.queue.pop()? else { return Ok(Step::Exhausted) };
            ((self.distance, self.layer), self.expanded) = (next, 0);
            context.prove(self.distance.value);
        }
        let rest = &self.layer[self.expanded..];
        let states = &rest[..context.batch_size(rest.len().min(X::BATCH))?];
        let Self { distance, may_be_stale, .. } = *self;
        let layer = Layer { entries: &self.entries, distance, may_be_stale };
        expander.list(context, &layer, states, &mut self.predecessors)?;
        self.expanded += states.len();

        let mut predecessors = self.predecessors.take();
        let mut rest = predecessors.drain(..);
        while let Some(predecessor) = rest.next() {
            if let Some(later) = rest.as_slice().get(16) {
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

/// What listing the predecessors of the states at one distance needs to read.
pub(crate) struct Layer<'a, S, C> {
    pub entries: &'a Entries<S, C>,
    pub distance: Sum<C>,
    may_be_stale: bool,
}

/// Lists predecessors: on this thread, or on several.
pub(crate) trait Expander<P: SearchProblem> {
    /// How many states to pass at once.
    const BATCH: usize;

    /// Appends the predecessors of `states`, in order. It may leave out those that improve nothing.
    fn list(
        &mut self,
        context: &mut Context<'_, P>,
        layer: &Layer<'_, P::State, P::Cost>,
        states: &[P::State],
        predecessors: &mut Predecessors<P::State, P::Cost>,
    ) -> Result<(), StopReason>;
}

pub(crate) struct OneThread;

impl<P: Reversible> Expander<P> for OneThread {
    const BATCH: usize = 32;

    fn list(
        &mut self,
        context: &mut Context<'_, P>,
        layer: &Layer<'_, P::State, P::Cost>,
        states: &[P::State],
        predecessors: &mut Predecessors<P::State, P::Cost>,
    ) -> Result<(), StopReason> {
        let (domain, entries) = (context.domain, layer.entries);
        for state in states {
            if layer.may_be_stale && entries.get(domain.key(state)?, state) != Some(layer.distance)
            {
                continue;
            }
            context.expand_or_discard::<Backward>(
                state,
                #[inline(always)]
                |(), state, cost| {
                    let key = domain.key(&state)?;
                    entries.prefetch(key);
                    predecessors.push_state(domain.problem, Successor { state, key, edge: cost })
                },
            )?;
        }
        Ok(())
    }
}
