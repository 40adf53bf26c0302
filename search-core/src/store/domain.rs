//! A problem, together with the way in which its states are looked up.

use super::bitmap::Bitmap;
use super::hash::hash_of;
use super::packing::Packing;
use super::rank_table::{DenseIndex, RankArray};
use super::successor::{Edge, Successor};
use crate::problem::traits::{Ranked, SearchProblem};
use crate::report::stop_reason::StopReason;

pub(crate) struct Domain<'a, P: SearchProblem> {
    pub problem: &'a P,
    /// `None` if states are hashed.
    pub ranking: Option<Ranking<P>>,
    /// `None` if states are stored as they are.
    pub packing: Option<&'a Packing<P::State>>,
}

impl<P: SearchProblem> Domain<'_, P> {
    /// What a state is looked up by: its rank if storage is dense, else its hash.
    #[inline]
    pub fn key(&self, state: &P::State) -> Result<u64, StopReason> {
        let Some(ranking) = self.ranking else {
            return Ok(hash_of(state));
        };
        let rank = (ranking.rank)(self.problem, state);
        if rank < ranking.count { Ok(rank as u64) } else { Err(StopReason::RankOutOfRange) }
    }

    pub fn rank_count(&self) -> Option<usize> {
        self.ranking.map(|ranking| ranking.count)
    }
}

/// [`Ranked`] as a value, which is how `.dense()` can return the builder's own type.
pub(crate) struct Ranking<P: SearchProblem> {
    pub count: usize,
    pub rank: fn(&P, &P::State) -> usize,
    /// [`mark_new`] for this problem. One call through the pointer serves many states.
    pub mark_new: MarkNew<P>,
    /// The same for [`give_ranks`], for successors and for predecessors.
    pub rank_successors: GiveRanks<P, Edge<P::Cost>>,
    pub rank_predecessors: GiveRanks<P, P::Cost>,
}

/// A scan reads every rank, so it pays only for a layer with a state for so many of them. The states
/// of a thinner one are listed.
pub(crate) const RANKS_A_LISTED_STATE: usize = 2048;

pub(crate) type GiveRanks<P, E> = fn(
    &P,
    &mut [Successor<<P as SearchProblem>::State, E>],
    usize,
    RankArray<'_>,
) -> Result<(), StopReason>;
type MarkNew<P> = fn(&P, &mut [<P as SearchProblem>::State], &mut Bitmap, usize) -> (usize, bool);

impl<P: Ranked> Ranking<P> {
    pub fn of(problem: &P) -> Self {
        Self {
            count: problem.rank_count(),
            rank: P::rank,
            mark_new,
            rank_successors: give_ranks,
            rank_predecessors: give_ranks,
        }
    }
}

/// Sets the keys of `successors`, and starts to fetch their entries in `array`. Fails unless all are below `count`.
pub(crate) fn give_ranks<P: Ranked, E>(
    problem: &P,
    successors: &mut [Successor<P::State, E>],
    count: usize,
    array: RankArray<'_>,
) -> Result<(), StopReason> {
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

// Deriving would ask for `P: Copy`.
impl<P: SearchProblem> Copy for Ranking<P> {}
impl<P: SearchProblem> Clone for Ranking<P> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<P: SearchProblem> Copy for Domain<'_, P> {}
impl<P: SearchProblem> Clone for Domain<'_, P> {
    fn clone(&self) -> Self {
        *self
    }
}
