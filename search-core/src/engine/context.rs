//! An algorithm's view of the problem. Every expansion goes through here.

use std::borrow::Cow;
use std::iter;
use std::ops::AddAssign;

use crate::problem::cost::{Cost, is_valid, larger};
use crate::problem::direction::Direction;
use crate::problem::sum::Sum;
use crate::problem::traits::SearchProblem;
use crate::report::stop_reason::StopReason;
use crate::store::buffer::grow_vec;
use crate::store::domain::Domain;
use crate::store::meter::{Charge, Meter};
use crate::store::registry::Stored;

/// A path this small is not counted, so that a search that has filled its memory can still give one.
const FREE_PATH_BYTES: usize = 1 << 20;

/// The error by which a step hands control to the driver. That polls, and stops only at a limit.
pub(crate) const POLL: StopReason = StopReason::ExpansionLimit;

#[derive(Clone, Copy, Default)]
pub(crate) struct Work {
    pub expanded: u64,
    pub generated: u64,
}

impl AddAssign for Work {
    #[inline]
    fn add_assign(&mut self, more: Self) {
        self.expanded += more.expanded;
        self.generated += more.generated;
    }
}

pub(crate) struct Context<'a, P: SearchProblem> {
    pub domain: Domain<'a, P>,
    pub meter: &'a Meter,
    pub max_cost: Option<P::Cost>,
    /// [`copy_path`](Self::copy_path) refuses a path with more states than this.
    pub max_path_len: u64,
    /// For progress reports: the cost of the best path so far.
    pub best_cost: Option<P::Cost>,
    /// Given by the caller, in place of the problem's own.
    pub(super) starts: Option<&'a [P::State]>,
    pub(super) lower_bound: P::Cost,
    pub(super) work: Work,
    /// The count of expansions at which the driver wants control back.
    pub(super) quota: u64,
    /// The count of expansions at which the call ends.
    pub(super) limit: u64,
}

impl<'a, P: SearchProblem> Context<'a, P> {
    pub fn new(
        domain: Domain<'a, P>,
        meter: &'a Meter,
        starts: Option<&'a [P::State]>,
        max_cost: Option<P::Cost>,
    ) -> Self {
        Self {
            domain,
            meter,
            max_cost,
            max_path_len: u64::MAX,
            best_cost: None,
            starts,
            lower_bound: P::Cost::zero(),
            work: Work::default(),
            quota: u64::MAX,
            limit: u64::MAX,
        }
    }

    pub fn starts(&self) -> impl Iterator<Item = P::State> + use<'a, P> {
        let own = self.starts.is_none().then(|| self.domain.problem.start());
        self.starts.unwrap_or_default().iter().cloned().chain(own)
    }

    #[inline]
    pub fn is_goal(&self, state: &P::State) -> bool {
        self.domain.problem.is_goal(state)
    }

    /// Passes the action, the end and the cost of each move from `state` to `accept`.
    ///
    /// Fails if the driver allows no more expansions, if the problem fails or gives an invalid
    /// cost, or if `accept` fails. After a failure `accept` gets no more moves, so that none
    /// overtakes one that was refused.
    #[inline(always)]
    pub fn expand<D: Direction<P>>(
        &mut self,
        state: &P::State,
        accept: impl FnMut(D::Action, P::State, P::Cost) -> Result<(), StopReason>,
    ) -> Result<(), StopReason> {
        self.call_problem::<D, true>(state, accept)
    }

    /// [`expand`](Self::expand) for a caller that discards all of a failed expansion. It saves a test
    /// for each move, since `accept` may get more of them after a failure.
    #[inline(always)]
    pub fn expand_or_discard<D: Direction<P>>(
        &mut self,
        state: &P::State,
        accept: impl FnMut(D::Action, P::State, P::Cost) -> Result<(), StopReason>,
    ) -> Result<(), StopReason> {
        self.call_problem::<D, false>(state, accept)
    }

    #[inline(always)]
    fn call_problem<D: Direction<P>, const ENDS_AT_FAULT: bool>(
        &mut self,
        state: &P::State,
        mut accept: impl FnMut(D::Action, P::State, P::Cost) -> Result<(), StopReason>,
    ) -> Result<(), StopReason> {
        self.batch_size(1)?;
        let problem = self.domain.problem;
        let (mut generated, mut fault) = (0, None);
        D::moves(
            problem,
            state,
            #[inline(always)]
            |action, next, cost| {
                generated += 1;
                if !is_valid(cost) {
                    fault = Some(StopReason::InvalidCost);
                } else if !(ENDS_AT_FAULT && fault.is_some())
                    && let Err(reason) = accept(action, next, cost)
                {
                    fault = Some(reason);
                }
            },
        );
        self.add_work(Work { expanded: 1, generated });
        if problem.has_failed() {
            return Err(StopReason::ProblemFailed);
        }
        fault.map_or(Ok(()), Err)
    }

    /// How many of the `wanted` expansions will be allowed. If none, it fails with [`POLL`].
    #[inline]
    pub fn batch_size(&self, wanted: usize) -> Result<usize, StopReason> {
        if self.work.expanded >= self.quota {
            return Err(POLL);
        }
        Ok((self.quota - self.work.expanded).min(wanted as u64) as usize)
    }

    /// Whether the call has made its last expansion.
    #[inline]
    pub fn is_spent(&self) -> bool {
        self.work.expanded >= self.limit
    }

    #[inline]
    pub fn work(&self) -> Work {
        self.work
    }

    /// Counts expansions that were made elsewhere: in a [fork](Self::fork), or by another process.
    #[inline]
    pub fn add_work(&mut self, work: Work) {
        self.work += work;
    }

    /// A context with no work done, which allows up to `count` of this one's expansions.
    #[inline]
    pub fn slice(&self, count: usize) -> Self {
        let quota = self.batch_size(count).unwrap_or(0) as u64;
        Self { quota, ..Self::new(self.domain, self.meter, self.starts, self.max_cost) }
    }

    /// A context for another thread, with no work done and no quota.
    #[cfg(feature = "parallel")]
    pub fn fork(&self) -> Self {
        Self::new(self.domain, self.meter, self.starts, self.max_cost)
    }

    pub fn lower_bound(&self) -> P::Cost {
        self.lower_bound
    }

    /// Records that no path to a goal costs less than `lower_bound`.
    #[inline]
    pub fn prove(&mut self, lower_bound: P::Cost) {
        self.lower_bound = larger(self.lower_bound, lower_bound);
    }

    /// Records a lower bound, and stops the search if that passes the cost limit.
    pub fn prove_within_limit(&mut self, lower_bound: Sum<P::Cost>) -> Result<(), StopReason> {
        self.prove(lower_bound.value);
        if self.exceeds_max_cost(lower_bound) { Err(StopReason::CostLimit) } else { Ok(()) }
    }

    #[inline]
    pub fn exceeds_max_cost(&self, cost: Sum<P::Cost>) -> bool {
        self.max_cost.is_some_and(|max| cost.exceeds(max))
    }

    /// [`copy_path`](Self::copy_path) for a path that is kept in one piece.
    pub fn copy_states(&self, path: &[P::State]) -> Result<Vec<P::State>, StopReason> {
        self.copy_path(iter::empty(), path.iter().map(Cow::Borrowed).map(Ok))
    }

    /// Copies a path out of a search's tables. `back` lists its states from one of them back to the
    /// first, and `onward` lists the rest.
    pub fn copy_path<'s>(
        &self,
        mut back: impl Iterator<Item = Stored<'s, P::State>>,
        mut onward: impl Iterator<Item = Stored<'s, P::State>>,
    ) -> Result<Vec<P::State>, StopReason>
    where
        P::State: 's,
    {
        let (mut path, mut bytes, mut charge) = (Vec::with_capacity(16), 0, None);
        let mut push = |path: &mut Vec<P::State>, state: Cow<'_, P::State>| {
            if path.len() as u64 >= self.max_path_len {
                return Err(StopReason::MemoryLimit);
            }
            let besides = size_of::<P::Action>() + self.domain.problem.heap_bytes(&state);
            bytes += size_of::<P::State>() + besides;
            if bytes > FREE_PATH_BYTES {
                let charge = charge.get_or_insert_with(|| Charge::new(self.meter));
                charge.add(besides)?;
                if path.len() == path.capacity() {
                    grow_vec(path, charge)?;
                }
            }
            path.push(state.into_owned());
            Ok(())
        };
        back.try_for_each(|state| push(&mut path, state?))?;
        path.reverse();
        onward.try_for_each(|state| push(&mut path, state?))?;
        Ok(path)
    }
}
