//! Lists the predecessors of some states at one distance. Several threads may do so at once.

use std::ops::Range;

use super::entries::{Entries, PredecessorsOf};
use crate::context::Context;
use crate::prelude::*;
use crate::tables::{Successor, hash_of, ones};

/// So many states' predecessors are listed before their entries are read.
pub(crate) const STATES_AT_ONCE: usize = 32;

pub(crate) struct DistanceBatch<'a, S, C> {
    pub(super) entries: &'a Entries<S, C>,
    pub(super) distance: Sum<C>,
    pub(super) source: Source<'a, S>,
}

pub(super) enum Source<'a, S> {
    /// States of the layer, and whether some may have got a lower distance since they were queued.
    Layer { states: &'a [S], may_be_stale: bool },
    /// Ranks to look back from, for a move to a state whose distance has this `number`.
    Ranks { ranks: Range<usize>, number: u8, is_beyond: &'a [bool; 256] },
}

impl<S: Clone + Eq + std::hash::Hash, C: Cost> DistanceBatch<'_, S, C> {
    pub fn len(&self) -> usize {
        match &self.source {
            Source::Layer { states, .. } => states.len(),
            Source::Ranks { ranks, .. } => ranks.len(),
        }
    }

    /// Appends the predecessors for a `part` of the batch, in order. It may leave out those that improve
    /// nothing.
    pub fn list<P: Reversible<State = S, Cost = C>>(
        &self,
        context: &mut Context<P>,
        part: Range<usize>,
        found: &mut PredecessorsOf<P>,
    ) -> Result<()> {
        let problem = context.problem;
        match self.source {
            Source::Layer { states, may_be_stale } => {
                states[part].chunks(STATES_AT_ONCE).try_for_each(|some| {
                    let first = found.len();
                    self.list_predecessors(context, some, may_be_stale, found)?;
                    // In a long batch, this leaves less for the one thread that writes the entries.
                    if states.len() > STATES_AT_ONCE {
                        found.retain_states(problem, first, |it| {
                            self.entries.is_improved_by(it, self.distance)
                        });
                    }
                    Ok(())
                })
            }
            Source::Ranks { ref ranks, number, is_beyond } => {
                let (array, first) = (self.entries.numbers.rank_array(), ranks.start);
                let unrank = context.settings.scanning().1.unrank;
                for rank in beyond(array.bytes, is_beyond, first + part.start..first + part.end) {
                    let state = unrank(problem, rank);
                    if let Some(edge) = context.look_back(&state, array, number)? {
                        found.push_state(problem, Successor { state, key: rank as u64, edge })?;
                    }
                }
                Ok(())
            }
        }
    }

    fn list_predecessors<P: Reversible<State = S, Cost = C>>(
        &self,
        context: &mut Context<P>,
        states: &[S],
        may_be_stale: bool,
        found: &mut PredecessorsOf<P>,
    ) -> Result<()> {
        let (problem, entries, first) = (context.problem, self.entries, found.len());
        for state in states {
            if !may_be_stale || entries.get(context.key(state)?, state) == Some(self.distance) {
                context.list::<Backward>(
                    state,
                    #[inline(always)]
                    |_, (), state, edge| {
                        found.push_state(problem, Successor { state, key: 0, edge })
                    },
                )?;
            }
        }
        if let Some(ranking) = &context.settings.ranking {
            let array = entries.numbers.rank_array();
            (ranking.rank_predecessors)(problem, &mut found[first..], ranking.count, array)?;
            entries.prefilter(problem, (found, first), self.distance.value);
        } else {
            for predecessor in &mut found[first..] {
                predecessor.key = hash_of(&predecessor.state);
                entries.prefetch(predecessor.key);
            }
        }
        Ok(())
    }
}

/// The `ranks` whose entries in `numbers` pass `is_beyond`. A mask for 64 at a time spares a branch for
/// each, which the processor could not predict.
#[inline]
pub(super) fn beyond(
    numbers: &[u8],
    is_beyond: &[bool; 256],
    ranks: Range<usize>,
) -> impl Iterator<Item = usize> {
    let blocks = ranks.clone().step_by(64).zip(numbers[ranks].chunks(64));
    blocks.flat_map(|(first, numbers)| {
        let bits = numbers.iter().rev().map(|&number| u64::from(is_beyond[usize::from(number)]));
        ones(bits.fold(0, |mask, bit| mask << 1 | bit)).map(move |place| first + place)
    })
}
