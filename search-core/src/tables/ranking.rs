//! The traits [`Ranked`], [`Unranked`] and [`Masked`] as function pointers.
//!
//! So their settings can return the builder's own type, and only their callers compile
//! this code. Most of the functions take many states, to spread the cost of the indirect call.

use std::mem::needs_drop;

use super::bits::{move_to_front, ones};
use super::ceilings::Ceilings;
use super::hash::hash_of;
use super::node_table::NodeTableOf;
use super::rank_table::RankArray;
use super::sieve::{KeepUnseen, Sieve, keep_unseen, sift_masks, sift_successors};
use super::small_numbers::{SmallNumbers, at_any_width};
use super::successor::{Edge, Successor};
use crate::prelude::*;

/// A scan reads every rank, so it pays only for a layer that has at least one state in this many
/// ranks. The states of a thinner layer are kept in a list.
pub(crate) const RANKS_A_LISTED_STATE: usize = 2048;

/// A distance table of up to this size is likely to be in the cache.
const CACHED_BYTES: usize = 1 << 20;

pub(crate) struct Ranking<P: SearchProblem> {
    pub count: usize,
    rank_count: fn(&P) -> usize,
    pub rank: fn(&P, &P::State) -> usize,
    sift_successors: fn(&P, &mut Sieve<'_, P>),
    keep_unseen: KeepUnseen<P>,
    pub masking: Option<Masking<P>>,
    pub drop_needless: fn(&mut NodeTableOf<P>, &P),
    pub rank_successors: GiveRanks<P, Edge<P::Cost>>,
    pub sift_predecessors: SiftPredecessors<P, P::Cost>,
    pub have_number: fn(&P, &[P::State], &SmallNumbers, u32) -> u64,
}

pub(crate) struct Unranking<P: SearchProblem> {
    pub unrank: fn(&P, usize) -> P::State,
    pub rank_successors: GiveRanks<P, ()>,
    pub look_back: LookBack<P>,
    pub uses_every_rank: bool,
    /// It is asked only when needed, since the answer may take a pass over the whole problem.
    pub is_undirected: fn(&P) -> bool,
}

pub(crate) struct Masking<P: SearchProblem> {
    sift: fn(&P, &mut Sieve<'_, P>),
    is_undirected: bool,
    /// The sum of the hashes of the successors that the masks of a state stand for.
    pub checksum: fn(&P, &P::State) -> Option<u64>,
}

type State<P> = <P as SearchProblem>::State;
type GiveRanks<P, E> = fn(&P, &mut [Successor<State<P>, E>], usize, RankArray<'_>) -> Result<()>;
type SiftPredecessors<P, C> =
    fn(&P, &mut [Successor<State<P>, C>], &SmallNumbers, &Ceilings, C) -> Result<usize>;
type LookBack<P> =
    fn(&P, &State<P>, RankArray<'_>, u8, &mut u64) -> Result<Option<<P as SearchProblem>::Cost>>;

impl<P: Ranked> Ranking<P> {
    pub fn of(problem: &P) -> Self {
        Self {
            count: problem.rank_count(),
            rank_count: P::rank_count,
            rank: P::rank,
            sift_successors,
            keep_unseen,
            masking: None,
            drop_needless: |nodes, problem| nodes.drop_needless(problem),
            rank_successors: give_ranks,
            sift_predecessors,
            have_number,
        }
    }
}

impl<P: SearchProblem> Ranking<P> {
    /// For a problem that has changed. Returns whether it has another number of ranks.
    pub fn recount(&mut self, problem: &P) -> bool {
        std::mem::replace(&mut self.count, (self.rank_count)(problem)) != self.count
    }

    /// The masks, if they list the moves in direction `D`.
    pub fn masking_in<D: Direction<P>>(&self) -> Option<&Masking<P>> {
        self.masking.as_ref().filter(|it| D::IS_FORWARD || it.is_undirected)
    }

    /// Runs `sieve` in direction `D`, in the fastest way that the problem offers.
    pub fn sift<D: Direction<P>>(&self, problem: &P, sieve: &mut Sieve<'_, P>) {
        match self.masking_in::<D>() {
            Some(masking) => (masking.sift)(problem, sieve),
            None if const { D::IS_FORWARD } => (self.sift_successors)(problem, sieve),
            None => sieve.list_then_sift::<D>(problem, self.rank, self.keep_unseen),
        }
    }
}

impl<P: Masked> Masking<P> {
    pub fn of(problem: &P) -> Self {
        Self {
            sift: sift_masks,
            is_undirected: problem.is_undirected(),
            checksum: |problem, state| {
                let mut sum = Some(0_u64);
                for_each_masked(problem, state, |next| {
                    sum = sum.zip(next).map(|(sum, next)| sum.wrapping_add(hash_of(&next)));
                });
                sum
            },
        }
    }
}

/// Passes `visit` the successors that the masks of `state` stand for, with `None` for a rank that is out of range.
pub(crate) fn for_each_masked<P: Masked>(
    problem: &P,
    state: &P::State,
    mut visit: impl FnMut(Option<P::State>),
) {
    problem.successor_masks(state, |first, mask| {
        for rank in ones(mask.into()).map(|place| first.saturating_add(place)) {
            visit((rank < problem.rank_count()).then(|| problem.unrank(rank)));
        }
    });
}

impl<P: Unranked> Unranking<P> {
    pub fn of(problem: &P) -> Self {
        Self {
            unrank: P::unrank,
            rank_successors: give_ranks,
            // With the width of an entry known when it is compiled, the loop is much faster.
            look_back: |problem, state, array, entry, generated| match array.bits_a_rank {
                2 => look_back::<P, 2>(problem, state, array, entry, generated),
                _ => look_back::<P, 8>(problem, state, array, entry, generated),
            },
            uses_every_rank: problem.uses_every_rank(),
            is_undirected: P::is_undirected,
        }
    }
}

/// Sets the keys of `successors`, and starts to fetch their entries in `array`. Fails unless every
/// rank is below `count`.
fn give_ranks<P: Ranked, E>(
    problem: &P,
    successors: &mut [Successor<P::State, E>],
    count: usize,
    array: RankArray<'_>,
) -> Result<()> {
    for successor in successors {
        let rank = problem.rank(&successor.state);
        if rank >= count {
            return Err(StopReason::RankOutOfRange);
        }
        successor.key = rank as u64;
        array.prefetch(rank);
    }
    Ok(())
}

/// A bit for each of up to 64 `states` whose entry is `number`.
fn have_number<P: Ranked>(
    problem: &P,
    states: &[P::State],
    numbers: &SmallNumbers,
    number: u32,
) -> u64 {
    let has_number = |state| u64::from(numbers.get(problem.rank(state)) == number);
    states.iter().rev().fold(0, |mask, state| mask << 1 | has_number(state))
}

/// Ranks the `predecessors` of states at `distance`, and moves those whose entries they may improve to the front.
/// Returns how many those are.
fn sift_predecessors<P: Ranked>(
    problem: &P,
    predecessors: &mut [Successor<P::State, P::Cost>],
    numbers: &SmallNumbers,
    ceilings: &Ceilings,
    distance: P::Cost,
) -> Result<usize> {
    let ceilings = ceilings.view();
    let array = numbers.rank_array();
    if needs_drop::<P::State>() || array.bytes.len() > CACHED_BYTES {
        give_ranks(problem, predecessors, numbers.len(), array)?;
        return Ok(at_any_width!(numbers, numbers => move_to_front(predecessors, |it| {
            ceilings.may_improve(numbers[it.key as usize] as usize, distance, it.edge)
        })));
    }
    // With no entry to wait for, one pass is faster. It has no branch, which the processor could not predict.
    at_any_width!(numbers, numbers => {
        let (numbers, mut kept) = (&numbers[..], 0);
        for at in 0..predecessors.len() {
            let Successor { state, edge, .. } = predecessors[at].clone();
            let rank = problem.rank(&state);
            let number = *numbers.get(rank).ok_or(StopReason::RankOutOfRange)? as usize;
            predecessors[kept] = Successor { state, key: rank as u64, edge };
            kept += usize::from(ceilings.may_improve(number, distance, edge));
        }
        Ok(kept)
    })
}

/// The cost of the cheapest move from `state` to a state whose entry in `array` is `entry`. The
/// moves that it lists are added to `generated`.
fn look_back<P: Ranked, const BITS: usize>(
    problem: &P,
    state: &P::State,
    array: RankArray<'_>,
    entry: u8,
    generated: &mut u64,
) -> Result<Option<P::Cost>> {
    let (mut cheapest, mut count, mut are_valid) = (None, 0, true);
    Forward::moves(
        problem,
        state,
        #[inline(always)]
        |_, next, cost| {
            (count, are_valid) = (count + 1, are_valid && is_valid(cost));
            if cheapest.is_none_or(|least| cost < least)
                && array.get::<BITS>(problem.rank(&next)) == Some(entry)
            {
                cheapest = Some(cost);
            }
        },
    );
    *generated += count;
    if problem.has_failed() {
        return Err(StopReason::ProblemFailed);
    }
    are_valid.then_some(cheapest).ok_or(StopReason::InvalidCost)
}
