//! A problem together with the way its states are stored and the memory they may take.

use super::bits::Bits;
use super::hash::hash_of;
use crate::contract::problem::{Ranked, SearchProblem};
use crate::contract::stop_reason::StopReason;
use crate::control::budget::Budget;

/// A path this small is not counted, so that a search that has filled its memory can still give one.
const FREE_PATH_BYTES: usize = 1 << 19;

/// [`Ranked`] as a value, which is how `.dense()` can return the builder's own type.
pub(crate) struct Ranking<P: SearchProblem> {
    pub count: usize,
    pub rank: fn(&P, &P::State) -> usize,
    /// Marks the states that are new and moves them to the front, in order. Returns how many, and
    /// whether it met no rank out of range. One call through a pointer serves many states.
    pub sift: Sift<P>,
}

type Sift<P> = fn(&P, &mut [<P as SearchProblem>::State], &mut Bits, usize) -> (usize, bool);

fn sift<P: Ranked>(
    problem: &P,
    states: &mut [P::State],
    marks: &mut Bits,
    count: usize,
) -> (usize, bool) {
    let mut new = 0;
    for index in 0..states.len() {
        let rank = problem.rank(&states[index]);
        if rank >= count {
            return (new, false);
        } else if !marks.contains(rank as u64) {
            marks.insert(rank as u64);
            states.swap(new, index);
            new += 1;
        }
    }
    (new, true)
}

impl<P: Ranked> Ranking<P> {
    pub fn of(problem: &P) -> Self {
        Self { count: problem.rank_count(), rank: P::rank, sift }
    }
}

pub(crate) struct Space<'a, P: SearchProblem> {
    pub problem: &'a P,
    pub ranking: Option<Ranking<P>>,
    pub budget: &'a Budget,
}

impl<P: SearchProblem> Space<'_, P> {
    /// What a state is looked up by: its rank if storage is dense, else its hash.
    #[inline(always)]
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

    /// Counts what `state` owns on the heap, until it is [let go](Self::let_go).
    #[inline(always)]
    pub fn hold(&self, state: &P::State) -> Result<(), StopReason> {
        self.budget.charge(self.problem.heap_bytes(state))
    }

    #[inline(always)]
    pub fn let_go(&self, state: &P::State) {
        self.budget.release(self.problem.heap_bytes(state));
    }

    /// Holds the state of `item` and appends that, unless it is not wanted. For plain states this
    /// takes no branch, since none could predict which are wanted.
    #[inline(always)]
    pub fn keep_if<T>(
        &self,
        is_wanted: bool,
        items: &mut Vec<T>,
        item: T,
        state_of: impl Fn(&T) -> &P::State,
    ) -> Result<(), StopReason> {
        if is_wanted {
            self.hold(state_of(&item))?;
        } else if std::mem::needs_drop::<T>() {
            return Ok(());
        }
        let len = items.len() + usize::from(is_wanted);
        self.budget.push(items, item)?;
        items.truncate(len);
        Ok(())
    }

    /// Copies the states of a path. `back` lists them from one of them back to the first, and
    /// `onward` lists the rest.
    pub fn path<'s>(
        &self,
        mut back: impl Iterator<Item = &'s P::State>,
        mut onward: impl Iterator<Item = &'s P::State>,
    ) -> Result<Vec<P::State>, StopReason>
    where
        P::State: 's,
    {
        let (mut path, mut bytes) = (Vec::with_capacity(16), 0);
        let mut push = |path: &mut Vec<P::State>, state: &P::State| {
            let besides = size_of::<P::Action>() + self.problem.heap_bytes(state);
            bytes += size_of::<P::State>() + besides;
            if bytes <= FREE_PATH_BYTES {
                path.push(state.clone());
                return Ok(());
            }
            self.budget.charge(besides)?;
            self.budget.push(path, state.clone())
        };
        back.try_for_each(|state| push(&mut path, state))?;
        path.reverse();
        onward.try_for_each(|state| push(&mut path, state))?;
        Ok(path)
    }

    /// How an expansion ended, given the first fault that its `emit` noted.
    #[inline(always)]
    pub fn after_expansion(&self, fault: Option<StopReason>) -> Result<(), StopReason> {
        if self.problem.has_failed() {
            return Err(StopReason::ProblemFailed);
        }
        fault.map_or(Ok(()), Err)
    }
}

// Deriving would ask for `P: Copy`.
impl<P: SearchProblem> Copy for Ranking<P> {}
impl<P: SearchProblem> Clone for Ranking<P> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<P: SearchProblem> Copy for Space<'_, P> {}
impl<P: SearchProblem> Clone for Space<'_, P> {
    fn clone(&self) -> Self {
        *self
    }
}
