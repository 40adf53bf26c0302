//! A table of distances, at about a byte a state.

use std::fmt;
use std::hash::Hash;

use crate::problem::cost::Cost;
use crate::problem::sum::Sum;
use crate::problem::traits::SearchProblem;
use crate::report::stats::Stats;
use crate::report::stop_reason::StopReason;
use crate::store::buffer::Buffer;
use crate::store::codes::Codes;
use crate::store::domain::{Domain, Ranking};
use crate::store::hash::hash_of;
use crate::store::meter::Meter;
use crate::store::packing::Packing;
use crate::store::registry::Registry;
use crate::store::successor::Successor;

/// The least cost from each state to a goal. Made by [`Search::distances`](crate::Search::distances).
///
/// It owns the problem that the search was given, or borrows it if that was a reference.
pub struct DistanceTable<P: SearchProblem> {
    pub(crate) problem: P,
    pub(crate) ranking: Option<Ranking<P>>,
    pub(crate) entries: Entries<P::State, P::Cost>,
    pub(crate) stats: Stats,
}

impl<P: SearchProblem> DistanceTable<P> {
    /// The least cost from `state` to a goal, or `None` if it can reach none.
    #[inline]
    #[must_use]
    pub fn get(&self, state: &P::State) -> Option<P::Cost> {
        let key = match self.ranking {
            Some(ranking) => (ranking.rank)(&self.problem, state) as u64,
            None => hash_of(state),
        };
        self.entries.get(key, state).map(|distance| distance.value)
    }

    /// The work that building the table took. `stored` is how many states have a distance.
    #[must_use]
    pub fn stats(&self) -> Stats {
        self.stats
    }
}

impl<P: SearchProblem> fmt::Debug for DistanceTable<P> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("DistanceTable").field("stats", &self.stats).finish_non_exhaustive()
    }
}

/// A state's entry is not its distance but a code for it, counting from 1. Few distinct distances
/// occur, so a byte is usually enough, whatever the cost type.
pub(crate) struct Entries<S, C> {
    /// `None` when `codes` is indexed by rank.
    registry: Option<Registry<S>>,
    packing: Option<Packing<S>>,
    codes: Codes,
    distances: Buffer<Sum<C>>,
    /// How many states have a distance.
    pub(super) len: usize,
}

impl<S: Clone + Eq + Hash, C: Cost> Entries<S, C> {
    pub(super) fn new<P: SearchProblem<State = S>>(
        domain: Domain<'_, P>,
        meter: &Meter,
    ) -> Result<Self, StopReason> {
        let (ranks, packing) = (domain.rank_count(), domain.packing.copied());
        let mut registry = ranks.is_none().then(|| Registry::new(meter));
        registry.iter_mut().try_for_each(|registry| registry.reset(domain))?;
        let codes = Codes::zeros(ranks.unwrap_or(0), meter)?;
        Ok(Self { registry, packing, codes, distances: Buffer::new(meter), len: 0 })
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
    #[inline]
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
            None => self.codes.prefetch(key as usize),
        }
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
