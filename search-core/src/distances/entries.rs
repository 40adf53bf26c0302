//! The distances of states, at about a byte each.

use std::hash::Hash;

use crate::problem::cost::Cost;
use crate::problem::sum::{Sum, may_be_below};
use crate::problem::traits::SearchProblem;
use crate::report::stop_reason::StopReason;
use crate::store::buffer::Buffer;
use crate::store::codes::Codes;
use crate::store::domain::Domain;
use crate::store::meter::Meter;
use crate::store::packing::Packing;
use crate::store::registry::Registry;
use crate::store::successor::Successor;

/// Each with the cost of its move.
pub(crate) type Predecessors<S, C> = Buffer<Successor<S, C>>;
pub(crate) type PredecessorsOf<P> =
    Predecessors<<P as SearchProblem>::State, <P as SearchProblem>::Cost>;

pub(crate) type EntriesOf<P> = Entries<<P as SearchProblem>::State, <P as SearchProblem>::Cost>;

/// A state's entry is not its distance but a code for it, counting from 1. Few distinct distances
/// occur, so a byte is usually enough, whatever the cost type.
pub(crate) struct Entries<S, C> {
    /// `None` when `codes` is indexed by rank.
    registry: Option<Registry<S>>,
    packing: Option<Packing<S>>,
    pub(super) codes: Codes,
    pub(super) distances: Buffer<Sum<C>>,
    /// How many states have a distance.
    pub len: usize,
}

impl<S: Clone + Eq + Hash, C: Cost> Entries<S, C> {
    pub(super) fn new<P: SearchProblem<State = S>>(
        domain: Domain<'_, P>,
        meter: &Meter,
    ) -> Result<Self, StopReason> {
        let mut entries = Self::dense(domain.rank_count().unwrap_or(0), meter)?;
        if domain.ranking.is_none() {
            entries.registry.insert(Registry::new(meter)).reset(domain)?;
            entries.packing = domain.packing.copied();
        }
        Ok(entries)
    }

    pub(super) fn dense(ranks: usize, meter: &Meter) -> Result<Self, StopReason> {
        let (codes, distances) = (Codes::zeros_up_to(0, ranks, meter)?, Buffer::new(meter));
        Ok(Self { registry: None, packing: None, codes, distances, len: 0 })
    }

    #[inline(always)]
    pub(super) fn get(&self, key: u64, state: &S) -> Option<Sum<C>> {
        let index = match &self.registry {
            Some(registry) => registry.find(self.packing.as_ref(), key, state).ok()? as usize,
            None => key as usize,
        };
        self.distance(self.codes.get(index))
    }

    /// Gives a state the distance that has `code`. Returns whether it had another.
    #[inline(always)]
    pub(super) fn set<P: SearchProblem<State = S>>(
        &mut self,
        domain: Domain<'_, P>,
        (key, state): (u64, &S),
        code: u32,
    ) -> Result<bool, StopReason> {
        let mut index = key as usize;
        if let Some(registry) = &mut self.registry {
            index = registry.intern(domain, (key, state))? as usize;
            self.codes.cover(index)?;
        }
        let had_one = self.codes.get(index) != 0;
        self.len += usize::from(!had_one);
        self.codes.set(index, code);
        Ok(had_one)
    }

    #[inline]
    pub(super) fn distance(&self, code: u32) -> Option<Sum<C>> {
        self.distances.get((code as usize).wrapping_sub(1)).copied()
    }

    /// The code for a distance that has none.
    pub(super) fn new_code(&mut self, distance: Sum<C>) -> Result<u32, StopReason> {
        self.distances.push(distance)?;
        let code = u32::try_from(self.distances.len()).or(Err(StopReason::OutOfResources))?;
        self.codes.allow(code).map(|()| code)
    }

    #[inline]
    pub(super) fn prefetch(&self, key: u64) {
        match &self.registry {
            Some(registry) => registry.prefetch(key),
            None => self.codes.rank_array().prefetch(key as usize),
        }
    }

    /// Drops most of the predecessors from `first` on that improve nothing. Only for a dense table.
    #[inline]
    pub(super) fn prefilter<P: SearchProblem<State = S>>(
        &self,
        problem: &P,
        (predecessors, first): (&mut Predecessors<S, C>, usize),
        distance: C,
    ) {
        let (Some(codes), Some(last)) = (self.codes.bytes(), self.distances.len().checked_sub(1))
        else {
            return;
        };
        let distances = &self.distances[..];
        predecessors.retain_states(problem, first, |it| {
            let index = usize::from(codes[it.key as usize]).wrapping_sub(1);
            let known = distances[index.min(last)].value;
            (index > last) | distance.checked_add(it.edge).is_none_or(|it| may_be_below(it, known))
        });
    }

    /// Whether a move to a state at `distance` is the first one out of `predecessor`, or the best.
    #[inline(always)]
    pub(super) fn is_improved_by(&self, predecessor: &Successor<S, C>, distance: Sum<C>) -> bool {
        let known = self.get(predecessor.key, &predecessor.state);
        let may_be_below = |known| {
            distance.plus(predecessor.edge).map_or(!C::OVERFLOW_IS_DEAREST, |new| new < known)
        };
        known.is_none_or(may_be_below)
    }
}
