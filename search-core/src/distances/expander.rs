//! Lists the predecessors of the states at one distance.

use std::ops::Range;

use super::entries::{Entries, PredecessorsOf};
use super::scan::{Frontier, LookBack};
use crate::engine::context::Context;
use crate::problem::direction::Backward;
use crate::problem::sum::Sum;
use crate::problem::traits::{Reversible, SearchProblem};
use crate::report::stop_reason::StopReason;
use crate::store::hash::hash_of;
use crate::store::successor::Successor;

/// What listing needs to read.
pub(crate) struct Layer<'a, S, C> {
    pub entries: &'a Entries<S, C>,
    pub distance: Sum<C>,
    /// Whether some of the states may have got a lower distance since they were queued.
    pub may_be_stale: bool,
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
        predecessors: &mut PredecessorsOf<P>,
    ) -> Result<(), StopReason>;

    /// Appends the predecessors that are among `ranks`, in order.
    fn look_back(
        &mut self,
        context: &mut Context<'_, P>,
        (look_back, frontier): (LookBack<P>, &Frontier<'_>),
        ranks: Range<usize>,
        predecessors: &mut PredecessorsOf<P>,
    ) -> Result<(), StopReason> {
        look_back(context, frontier, ranks, predecessors)
    }
}

pub(crate) struct OneThread;

impl<P: Reversible> Expander<P> for OneThread {
    const BATCH: usize = 32;

    fn list(
        &mut self,
        context: &mut Context<'_, P>,
        layer: &Layer<'_, P::State, P::Cost>,
        states: &[P::State],
        predecessors: &mut PredecessorsOf<P>,
    ) -> Result<(), StopReason> {
        let (domain, entries, first) = (context.domain, layer.entries, predecessors.len());
        for state in states {
            if layer.may_be_stale && entries.get(domain.key(state)?, state) != Some(layer.distance)
            {
                continue;
            }
            context.expand_or_discard::<Backward>(
                state,
                #[inline(always)]
                |(), state, edge| {
                    predecessors.push_state(domain.problem, Successor { state, key: 0, edge })
                },
            )?;
        }
        let Some(ranking) = domain.ranking else {
            for predecessor in &mut predecessors[first..] {
                predecessor.key = hash_of(&predecessor.state);
                entries.prefetch(predecessor.key);
            }
            return Ok(());
        };
        (ranking.rank_predecessors)(
            domain.problem,
            &mut predecessors[first..],
            ranking.count,
            entries.codes.rank_array(),
        )?;
        entries.prefilter(domain.problem, (predecessors, first), layer.distance.value);
        Ok(())
    }
}
