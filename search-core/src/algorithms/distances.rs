//! Distances from every state to the nearest goal: Dijkstra's algorithm, run backwards, with
//! no parents and no queue entry larger than a state.

use std::collections::BTreeMap;
use std::fmt;
use std::hash::Hash;
use std::mem;

use super::run::Run;
use crate::contract::cost::{Cost, is_valid};
use crate::contract::direction::{Backward, Direction};
use crate::contract::problem::{Reversible, SearchProblem};
use crate::contract::stats::Stats;
use crate::contract::stop_reason::StopReason;
use crate::contract::sum::Sum;
use crate::storage::codes::Codes;
use crate::storage::hash::hash_of;
use crate::storage::interner::Interner;
use crate::storage::space::{Ranking, Space};

/// A rough size of one entry in the map of waiting distances, besides the distance itself.
const WAITING_ENTRY_BYTES: usize = 64;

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
    ids: Option<Interner<S>>,
    codes: Codes,
    distances: Vec<Sum<C>>,
}

impl<S: Eq + Hash, C: Cost> Entries<S, C> {
    #[inline(always)]
    fn get(&self, key: u64, state: &S) -> Option<Sum<C>> {
        let index = match &self.ids {
            Some(ids) => ids.find(key, state).ok()? as usize,
            None => key as usize,
        };
        self.distances.get((self.codes.get(index) as usize).wrapping_sub(1)).copied()
    }

    #[inline(always)]
    fn prefetch(&self, key: u64) {
        match &self.ids {
            Some(ids) => ids.prefetch(key),
            None => self.codes.prefetch(key as usize),
        }
    }

    /// Whether an offer is the first for its state, or the best. Its move leads to `level`.
    #[inline(always)]
    pub fn would_take(&self, offer: &Offer<S, C>, level: Sum<C>) -> bool {
        let known = self.get(offer.key, &offer.state);
        known.is_none_or(|known| level.plus(offer.step).is_some_and(|new| new < known))
    }
}

/// A move from a state to one whose distance is known.
pub(crate) struct Offer<S, C> {
    pub state: S,
    key: u64,
    step: C,
}

/// The states at one distance, and what listing their predecessors needs to read.
pub(crate) struct Level<'a, P: SearchProblem> {
    pub space: Space<'a, P>,
    pub entries: &'a Entries<P::State, P::Cost>,
    pub distance: Sum<P::Cost>,
    /// Whether some state was ever offered a better distance, leaving it in two lists.
    may_be_stale: bool,
}

impl<P: Reversible> Level<'_, P> {
    /// Adds an offer, already held, for each move into `states`.
    pub fn gather(&self, states: &[P::State], offers: &mut Offers<P>) -> Result<(), StopReason> {
        let space = self.space;
        for state in states {
            if self.may_be_stale
                && self.entries.get(space.key(state)?, state) != Some(self.distance)
            {
                continue;
            }
            let mut fault = None;
            Backward::moves(
                space.problem,
                state,
                #[inline(always)]
                |state, step| {
                    let offered = match space.key(&state) {
                        Ok(key) if is_valid(step) => {
                            self.entries.prefetch(key);
                            let held = space.hold(&state);
                            space.budget.push(offers, Offer { state, key, step }).and(held)
                        }
                        Ok(_) => Err(StopReason::InvalidCost),
                        Err(reason) => Err(reason),
                    };
                    if let Err(reason) = offered {
                        fault = Some(reason);
                    }
                },
            );
            space.after_expansion(fault)?;
        }
        Ok(())
    }
}

pub(crate) type Offers<P> = Vec<Offer<<P as SearchProblem>::State, <P as SearchProblem>::Cost>>;

/// Lists predecessors: on this thread, or on several.
pub(crate) trait Gatherer<P: SearchProblem> {
    /// How many states to pass at once.
    const BATCH: usize;

    /// Fills `offers` in the order of `states`, and returns how many moves were listed.
    fn gather(
        &self,
        level: &Level<'_, P>,
        states: &[P::State],
        offers: &mut Offers<P>,
    ) -> Result<u64, StopReason>;
}

pub(crate) struct InTurn;

impl<P: Reversible> Gatherer<P> for InTurn {
    const BATCH: usize = 32;

    fn gather(
        &self,
        level: &Level<'_, P>,
        states: &[P::State],
        offers: &mut Offers<P>,
    ) -> Result<u64, StopReason> {
        level.gather(states, offers).map(|()| offers.len() as u64)
    }
}

struct Builder<P: SearchProblem> {
    entries: Entries<P::State, P::Cost>,
    /// The code of each distance that is not finished.
    waiting: BTreeMap<Sum<P::Cost>, u32>,
    /// The states to expand, for each code.
    lists: Vec<Vec<P::State>>,
    /// The code used last. Most offers in a row share a distance.
    last_code: u32,
    may_be_stale: bool,
    /// Offers that overflowed or passed the cost limit. Each needs a better one by the end.
    refused: Offers<P>,
    /// The distance to which each refused offer's move leads.
    refused_levels: Vec<Sum<P::Cost>>,
}

pub(crate) fn build<P: Reversible, G: Gatherer<P>>(
    run: &mut Run<'_, P>,
    gatherer: &G,
) -> Result<Entries<P::State, P::Cost>, StopReason> {
    let space = run.space;
    let ids = space.ranking.is_none().then(|| Interner::new(None, space.budget)).transpose()?;
    let codes = Codes::zeros(space.rank_count().unwrap_or(0), space.budget)?;
    let mut builder = Builder::<P> {
        entries: Entries { ids, codes, distances: Vec::new() },
        waiting: BTreeMap::new(),
        lists: Vec::new(),
        last_code: 0,
        may_be_stale: false,
        refused: Vec::new(),
        refused_levels: Vec::new(),
    };
    for state in space.problem.goals() {
        space.hold(&state)?;
        let offer = Offer { key: space.key(&state)?, state, step: P::Cost::zero() };
        builder.take(run, offer, Sum::zero())?;
    }
    let mut offers = Vec::new();
    while let Some((&distance, &code)) = builder.waiting.first_key_value() {
        run.monitor.prove(distance.value);
        // Zero-cost moves refill the list, so a distance is finished only when it stays empty.
        let states = mem::take(&mut builder.lists[code as usize - 1]);
        if states.is_empty() {
            builder.waiting.pop_first();
            space.budget.release(WAITING_ENTRY_BYTES);
        }
        let mut rest = &states[..];
        while !rest.is_empty() {
            let batch;
            (batch, rest) = rest.split_at(run.monitor.permit(rest.len().min(G::BATCH))?);
            let level = Level {
                space,
                entries: &builder.entries,
                distance,
                may_be_stale: builder.may_be_stale,
            };
            run.monitor.generated += gatherer.gather(&level, batch, &mut offers)?;
            run.monitor.expanded += batch.len() as u64;
            builder.take_all(run, &mut offers, distance)?;
        }
        states.iter().for_each(|state| space.let_go(state));
        space.budget.free(states);
    }
    // A missing entry means "cannot reach a goal", so a table with holes would lie.
    let mut refused = builder.refused.iter().zip(builder.refused_levels);
    match refused.find(|&(offer, level)| builder.entries.would_take(offer, level)) {
        Some((offer, level)) if level.plus(offer.step).is_some() => Err(StopReason::CostLimit),
        Some(_) => Err(StopReason::CostOverflow),
        None => Ok(builder.entries),
    }
}

impl<P: SearchProblem> Builder<P> {
    fn take_all(
        &mut self,
        run: &mut Run<'_, P>,
        offers: &mut Offers<P>,
        level: Sum<P::Cost>,
    ) -> Result<(), StopReason> {
        let mut offers = offers.drain(..);
        while let Some(offer) = offers.next() {
            if let Some(later) = offers.as_slice().get(16) {
                self.entries.prefetch(later.key);
            }
            self.take(run, offer, level)?;
        }
        Ok(())
    }

    #[inline(always)]
    fn take(
        &mut self,
        run: &mut Run<'_, P>,
        offer: Offer<P::State, P::Cost>,
        level: Sum<P::Cost>,
    ) -> Result<(), StopReason> {
        let space = run.space;
        if !self.entries.would_take(&offer, level) {
            space.let_go(&offer.state);
            return Ok(());
        }
        let Some(distance) = level.plus(offer.step).filter(|&new| !run.monitor.is_too_dear(new))
        else {
            space.budget.push(&mut self.refused_levels, level)?;
            return space.budget.push(&mut self.refused, offer);
        };
        let code = self.code_for(space, distance)?;
        let index = self.index_for(space, &offer)?;
        if self.entries.codes.get(index) == 0 {
            run.monitor.stored += 1;
        } else {
            self.may_be_stale = true;
        }
        self.entries.codes.set(index, code);
        space.budget.push(&mut self.lists[code as usize - 1], offer.state)
    }

    #[inline(always)]
    fn index_for(
        &mut self,
        space: Space<'_, P>,
        offer: &Offer<P::State, P::Cost>,
    ) -> Result<usize, StopReason> {
        let Some(ids) = &mut self.entries.ids else { return Ok(offer.key as usize) };
        let id = ids.find(offer.key, &offer.state).or_else(|vacancy| {
            let state = offer.state.clone();
            space.hold(&state)?;
            self.entries.codes.push_zero(space.budget)?;
            ids.add(vacancy, offer.key, state, space.budget)
        })?;
        Ok(id as usize)
    }

    #[inline(always)]
    fn code_for(&mut self, space: Space<'_, P>, distance: Sum<P::Cost>) -> Result<u32, StopReason> {
        if self.entries.distances.get((self.last_code as usize).wrapping_sub(1)) != Some(&distance)
        {
            self.last_code = match self.waiting.get(&distance) {
                Some(&code) => code,
                None => self.new_code(space, distance)?,
            };
        }
        Ok(self.last_code)
    }

    fn new_code(&mut self, space: Space<'_, P>, distance: Sum<P::Cost>) -> Result<u32, StopReason> {
        space.budget.charge(WAITING_ENTRY_BYTES)?;
        space.budget.push(&mut self.entries.distances, distance)?;
        space.budget.push(&mut self.lists, Vec::new())?;
        let code = u32::try_from(self.lists.len()).map_err(|_| StopReason::OutOfResources)?;
        self.entries.codes.allow(code, space.budget)?;
        self.waiting.insert(distance, code);
        Ok(code)
    }
}
