//! Two-bit breadth-first search (Korf, 2008): explores a space with no queue.
//!
//! The states of a layer are found by scanning the marks of all ranks. A thin layer would not pay
//! for that, so its ranks are also kept in a list. Once a layer outnumbers the unseen states, it may be
//! cheaper to ask each of those for a move into the layer (Beamer, Asanović and Patterson, 2012).

pub(crate) mod scanner;

use std::convert::Infallible;

use self::scanner::{Batch, Found, Scanner, Unranking};
use crate::engine::context::Context;
use crate::engine::driver::Driver;
use crate::engine::{Engine, Step};
use crate::problem::cost::Cost;
use crate::problem::sum::Sum;
use crate::problem::traits::SearchProblem;
use crate::report::stop_reason::StopReason;
use crate::store::buffer::Buffer;
use crate::store::domain::RANKS_A_LISTED_STATE;
use crate::store::marks::{Marks, UNSEEN, WAITING};
use crate::store::successor::Successor;

/// Looking back from a state takes about this much less time than expanding it.
const LOOK_BACK_GAIN: usize = 2;

struct Scan<'a, P: SearchProblem> {
    unranking: &'a Unranking<P>,
    marks: Marks,
    /// The sizes of the complete layers.
    layers: &'a mut Buffer<u64>,
    current: Layer,
    next: Layer,
    /// Whether `current` counts the unseen states in place of the layer's.
    looks_back: bool,
    /// Where the scan goes on.
    cursor: usize,
    batch: Buffer<usize>,
    found: Found<P>,
    /// The sum of each finished layer's cheapest move.
    radius: Sum<P::Cost>,
    stored: usize,
}

/// The states of one depth that wait to be expanded.
struct Layer {
    len: usize,
    /// Empty if they are too many.
    ranks: Buffer<usize>,
}

/// Returns the sizes of the complete layers, and why it stopped before the last.
pub(crate) fn explore<P: SearchProblem>(
    driver: &mut Driver<'_, '_, P>,
    unranking: &Unranking<P>,
    scanner: impl Scanner<P>,
    mut visit: impl FnMut(&P::State, usize),
) -> (Vec<u64>, Option<StopReason>) {
    let Context { domain, meter, .. } = driver.context;
    let mut layers = Buffer::new(meter);
    let ended = Marks::new(unranking.count, meter).and_then(|marks| {
        let [current, next] = [(); 2].map(|()| Layer { len: 0, ranks: Buffer::new(meter) });
        let mut scan = Scan {
            unranking,
            marks,
            layers: &mut layers,
            current,
            next,
            looks_back: false,
            cursor: 0,
            batch: Buffer::new(meter),
            found: Found { successors: Buffer::new(meter), cheapest_move: None },
            radius: Sum::zero(),
            stored: 0,
        };
        for state in driver.context.starts() {
            let start = Successor { key: domain.key(&state)?, state, edge: () };
            scan.found.successors.push_state(domain.problem, start)?;
        }
        scan.mark_found(&mut visit)?;
        driver.run(&mut scan, &mut (scanner, visit))
    });
    (layers.into_vec(), ended.err())
}

impl<P: SearchProblem, X: Scanner<P>, V: FnMut(&P::State, usize)> Engine<P, (X, V)>
    for Scan<'_, P>
{
    type Goal = Infallible;

    fn step(
        &mut self,
        context: &mut Context<'_, P>,
        (scanner, visit): &mut (X, V),
    ) -> Result<Step<Infallible>, StopReason> {
        if self.current.len == 0 {
            if self.next.len == 0 {
                return Ok(Step::Exhausted);
            }
            self.next_layer(context)?;
            return Ok(Step::Continue);
        }
        self.take_batch(context.batch_size(self.current.len.min(X::BATCH))?)?;
        let Self { unranking, looks_back, ref marks, ref batch, .. } = *self;
        let batch =
            Batch { ranks: batch, looks_back, unranking, marks, layer_mark: self.layer_mark() };
        scanner.find(context, batch, &mut self.found)?;
        self.mark_found(visit)?;
        Ok(Step::Continue)
    }

    fn stored(&self) -> usize {
        self.stored
    }
}

impl<P: SearchProblem> Scan<'_, P> {
    /// The mark of the layer that is being expanded.
    fn layer_mark(&self) -> u8 {
        WAITING[(self.layers.len() + 1) % 2]
    }

    fn next_layer(&mut self, context: &mut Context<'_, P>) -> Result<(), StopReason> {
        if self.looks_back {
            self.marks.set_all_done(self.layer_mark());
        }
        self.layers.push(self.next.len as u64)?;
        std::mem::swap(&mut self.current, &mut self.next);
        let unseen = self.unranking.count - self.stored;
        // A cost limit needs the cheapest move out of each layer.
        let may_look_back = self.unranking.look_back.is_some() && context.max_cost.is_none();
        self.looks_back = may_look_back
            && self.current.ranks.is_empty()
            && unseen / LOOK_BACK_GAIN < self.current.len;
        if self.looks_back {
            self.current.len = unseen;
        }
        self.cursor = 0;
        // An overflowed sum leaves the old radius, which is still a lower bound.
        let step = self.found.cheapest_move.take().unwrap_or_else(P::Cost::zero);
        self.radius = self.radius.plus(step).unwrap_or(self.radius);
        context.prove_within_limit(self.radius)
    }

    /// Moves the next `count` states to the batch.
    fn take_batch(&mut self, count: usize) -> Result<(), StopReason> {
        let mark = if self.looks_back { UNSEEN } else { self.layer_mark() };
        let Self { marks, current, batch, .. } = self;
        batch.clear();
        batch.reserve(count)?;
        if current.ranks.is_empty() {
            marks
                .ranks_with(mark, self.cursor)
                .take(count)
                .for_each(|rank| batch.push_reserved(rank));
            self.cursor = batch.last().map_or(0, |last| last + 1);
        } else {
            (0..count)
                .filter_map(|_| current.ranks.pop())
                .for_each(|rank| batch.push_reserved(rank));
        }
        debug_assert_eq!(batch.len(), count);
        if !self.looks_back {
            batch.iter().for_each(|&rank| marks.set_done(rank));
        }
        current.len -= count;
        Ok(())
    }

    /// Visits the states that were found, and puts them in the next layer.
    fn mark_found(&mut self, visit: &mut impl FnMut(&P::State, usize)) -> Result<(), StopReason> {
        let (depth, most_listed) = (self.layers.len(), self.unranking.count / RANKS_A_LISTED_STATE);
        for Successor { state, key, .. } in &*self.found.successors {
            let rank = *key as usize;
            if self.marks.get(rank) == UNSEEN {
                self.marks.set(rank, WAITING[depth % 2]);
                visit(state, depth);
                (self.next.len, self.stored) = (self.next.len + 1, self.stored + 1);
                if self.next.len <= most_listed {
                    self.next.ranks.push(rank)?;
                }
            }
        }
        if self.next.len > most_listed {
            self.next.ranks.clear();
        }
        self.found.successors.clear();
        Ok(())
    }
}
