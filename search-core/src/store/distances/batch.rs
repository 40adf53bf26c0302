//! Lists the predecessors of some states at one distance. Several threads may do so at once.

use std::ops::Range;

use super::entries::{Entries, PredecessorsOf};
use crate::context::Context;
use crate::prelude::*;
use crate::tables::{Ceilings, Successor, hash_of, ones};

/// So many states' predecessors are listed before their entries are read.
pub(crate) const STATES_AT_ONCE: usize = 32;

pub(crate) struct DistanceBatch<'a, S, C> {
    pub(super) entries: &'a Entries<S, C>,
    pub(super) ceilings: &'a Ceilings,
    pub(super) distance: Sum<C>,
    /// The number of that distance.
    pub(super) number: u32,
    pub(super) source: Source<'a, S>,
}

pub(super) enum Source<'a, S> {
    /// States of the layer, and whether some may have got a lower distance since they were queued.
    Layer { states: &'a [S], may_be_stale: bool },
    /// Ranks to look back from, for a move into the layer.
    Ranks { ranks: Range<usize>, is_beyond: &'a [bool; 256] },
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
            Source::Ranks { ref ranks, is_beyond } => {
                let (array, first) = (self.entries.numbers.rank_array(), ranks.start);
                let unrank = context.settings.scanning().1.unrank;
                for rank in beyond(array.bytes, is_beyond, first + part.start..first + part.end) {
                    let state = unrank(problem, rank);
                    if let Some(edge) = context.look_back(&state, array, self.number as u8)? {
                        found.push_state(problem, Successor { state, key: rank as u64, edge })?;
                    }
                }
                Ok(())
            }
        }
    }

    #[inline(never)]
    fn list_predecessors<P: Reversible<State = S, Cost = C>>(
        &self,
        context: &mut Context<P>,
        states: &[S],
        may_be_stale: bool,
        found: &mut PredecessorsOf<P>,
    ) -> Result<()> {
        let (problem, settings, entries, first) =
            (context.problem, context.settings, self.entries, found.len());
        let current = match &settings.ranking {
            _ if !may_be_stale => (1 << states.len()) - 1,
            Some(ranking) => (ranking.have_number)(problem, states, &entries.numbers, self.number),
            None => states.iter().rev().fold(0, |mask, state| {
                mask << 1 | u64::from(entries.get(hash_of(state), state) == Some(self.distance))
            }),
        };
        context.list_allowed::<Backward>(
            ones(current).map(|place| &states[place]),
            #[inline(always)]
            |state, edge| found.push_state(problem, Successor { state, key: 0, edge }),
        )?;
        let listed = &mut found[first..];
        settings.make_canonical(problem, listed);
        if let Some(ranking) = &settings.ranking {
            let kept = (ranking.sift_predecessors)(
                problem,
                listed,
                &entries.numbers,
                self.ceilings,
                self.distance.value,
            )?;
            found.truncate_states(problem, first + kept);
        } else {
            for predecessor in listed {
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
