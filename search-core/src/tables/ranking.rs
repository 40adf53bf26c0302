//! The traits [`Ranked`] and [`Unranked`] as function pointers.
//!
//! So `.dense()` and `.scan()` can return the builder's own type, and only their callers compile
//! this code. Most of the functions take many states, to spread the cost of the indirect call.

use super::bitmap::Bitmap;
use super::buffer::Buffer;
use super::node_table::NodeTableOf;
use super::rank_table::{DenseIndex, RankArray};
use super::registry::{Index, Registry};
use super::successor::{Edge, Successor};
use crate::prelude::*;

/// A scan reads every rank, so it pays only for a layer that has at least one state in this many
/// ranks. The states of a thinner layer are kept in a list.
pub(crate) const RANKS_A_LISTED_STATE: usize = 2048;

pub(crate) struct Ranking<P: SearchProblem> {
    pub count: usize,
    rank_count: fn(&P) -> usize,
    pub rank: fn(&P, &P::State) -> usize,
    mark_new: MarkNew<P>,
    pub drop_needless: fn(&mut NodeTableOf<P>, &P),
    pub rank_successors: GiveRanks<P, Edge<P::Cost>>,
    pub rank_predecessors: GiveRanks<P, P::Cost>,
}

pub(crate) struct Unranking<P: SearchProblem> {
    pub unrank: fn(&P, usize) -> P::State,
    pub rank_successors: GiveRanks<P, ()>,
    pub look_back: LookBack<P>,
    pub uses_every_rank: bool,
    /// It is asked only when needed, since the answer may take a pass over the whole problem.
    pub is_undirected: fn(&P) -> bool,
}

type State<P> = <P as SearchProblem>::State;
type MarkNew<P> = fn(&P, &mut [State<P>], &mut Bitmap, usize) -> (usize, bool);
type GiveRanks<P, E> = fn(&P, &mut [Successor<State<P>, E>], usize, RankArray<'_>) -> Result<()>;
type LookBack<P> =
    fn(&P, &State<P>, RankArray<'_>, u8, &mut u64) -> Result<Option<<P as SearchProblem>::Cost>>;

impl<P: Ranked> Ranking<P> {
    pub fn of(problem: &P) -> Self {
        Self {
            count: problem.rank_count(),
            rank_count: P::rank_count,
            rank: P::rank,
            mark_new,
            drop_needless: |nodes, problem| nodes.drop_needless(problem),
            rank_successors: give_ranks,
            rank_predecessors: give_ranks,
        }
    }
}

impl<P: SearchProblem> Ranking<P> {
    /// For a problem that has changed. Returns whether it has another number of ranks.
    pub fn recount(&mut self, problem: &P) -> bool {
        std::mem::replace(&mut self.count, (self.rank_count)(problem)) != self.count
    }

    /// Lets `append` add states to a dense `registry` unchecked, then keeps those that are new.
    pub fn append_new(
        &self,
        problem: &P,
        Registry { states, index, .. }: &mut Registry<P::State, Bitmap>,
        append: impl FnOnce(&mut Buffer<P::State>) -> Result<()>,
    ) -> Result<()> {
        let Index::Dense(bitmap) = index else { unreachable!("the storage is dense") };
        let (first, mut new) = (states.len(), 0);
        let result = append(states).and_then(|()| {
            let is_in_range;
            (new, is_in_range) = (self.mark_new)(problem, &mut states[first..], bitmap, self.count);
            is_in_range.then_some(()).ok_or(StopReason::RankOutOfRange)
        });
        states.truncate_states(problem, first + new);
        result
    }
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

/// Marks the states that are new and moves them to the front, in order. Returns how many there
/// were, and whether every rank was below `count`.
fn mark_new<P: Ranked>(
    problem: &P,
    states: &mut [P::State],
    marks: &mut Bitmap,
    count: usize,
) -> (usize, bool) {
    let mut new = 0;
    for index in 0..states.len() {
        let rank = problem.rank(&states[index]);
        if rank >= count {
            return (new, false);
        } else if !marks.contains(rank as u64) {
            marks.insert(rank as u64, 0);
            states.swap(new, index);
            new += 1;
        }
    }
    (new, true)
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
