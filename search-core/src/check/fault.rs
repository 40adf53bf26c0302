//! The ways in which a plugin can break its contract.

use std::error::Error;
use std::fmt;

/// A counterexample found by a [`Checker`](crate::Checker), over states `S` and costs `C`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Fault<S, C> {
    /// Asked twice, `successors` gave different moves for `state`, or gave them in another order.
    #[non_exhaustive]
    NotDeterministic {
        /// The state at fault.
        state: S,
    },
    /// `first` and `second` are equal, but hash differently.
    #[non_exhaustive]
    HashDisagrees {
        /// The state seen first.
        first: S,
        /// The state seen later.
        second: S,
    },
    /// A move's cost is negative or NaN.
    #[non_exhaustive]
    InvalidCost {
        /// Where the move starts.
        from: S,
        /// Where the move ends.
        to: S,
        /// What the move costs.
        cost: C,
    },
    /// `successors` lists a move at this cost, and `predecessors` does not.
    #[non_exhaustive]
    MissingPredecessor {
        /// Where the move starts.
        from: S,
        /// Where the move ends.
        to: S,
        /// What the move costs.
        cost: C,
    },
    /// `predecessors` lists a move at this cost, and `successors` does not.
    #[non_exhaustive]
    MissingSuccessor {
        /// Where the move starts.
        from: S,
        /// Where the move ends.
        to: S,
        /// What the move costs.
        cost: C,
    },
    /// `is_goal` accepts `state`, and `goals` does not list it.
    #[non_exhaustive]
    UnlistedGoal {
        /// The state at fault.
        state: S,
    },
    /// `goals` lists `state`, and `is_goal` rejects it.
    #[non_exhaustive]
    FalseGoal {
        /// The state at fault.
        state: S,
    },
    /// The `rank` of `state` is not below `rank_count`.
    #[non_exhaustive]
    RankOutOfRange {
        /// The state at fault.
        state: S,
        /// The rank given.
        rank: usize,
    },
    /// `first` and `second` differ, but share `rank`.
    #[non_exhaustive]
    RankCollision {
        /// The state seen first.
        first: S,
        /// The state seen later.
        second: S,
        /// The rank given.
        rank: usize,
    },
    /// `state` reaches a goal for `cost`, which is below its `estimate`.
    #[non_exhaustive]
    Overestimate {
        /// The state at fault.
        state: S,
        /// The estimate given; `None` for a dead end.
        estimate: Option<C>,
        /// The cost of a path from the state to a goal.
        cost: C,
    },
    /// On a move, the estimate falls by more than the move costs.
    #[non_exhaustive]
    Inconsistent {
        /// Where the move starts.
        from: S,
        /// Where the move ends.
        to: S,
        /// What the move costs.
        cost: C,
    },
    /// The estimate for `state` is NaN.
    #[non_exhaustive]
    InvalidEstimate {
        /// The state at fault.
        state: S,
    },
    /// The problem [reported a failure](crate::SearchProblem::has_failed) when expanding `state`.
    #[non_exhaustive]
    ProblemFailed {
        /// The state at fault.
        state: S,
    },
    /// `first` is said to [dominate](crate::Dominance) `second`, and is reached at no more cost. But a
    /// path through `second` is cheaper than any through `first`, or as cheap with fewer moves left.
    #[non_exhaustive]
    FalseDominance {
        /// The state that is said to dominate.
        first: S,
        /// The state that would be dropped.
        second: S,
    },
    /// `rank` and [`unrank`](crate::Unranked::unrank) disagree on whether `state` has `rank`.
    #[non_exhaustive]
    WrongUnrank {
        /// The state at fault.
        state: S,
        /// The rank given.
        rank: usize,
    },
    /// The problem is said to be [undirected](crate::Unranked::is_undirected), but no move undoes this one.
    #[non_exhaustive]
    OneWayMove {
        /// Where the move starts.
        from: S,
        /// Where the move ends.
        to: S,
    },
    /// serde fails on `state`, or does not give it back unchanged.
    #[non_exhaustive]
    NotPackable {
        /// The state at fault.
        state: S,
    },
    /// A check tested nothing, because it saw no state, or no path to a goal. Check a smaller instance, or
    /// raise [`max_states`](crate::Checker::max_states). For a heuristic, it also helps to add
    /// [`reversible`](crate::Checker::reversible), which samples the states near the goals.
    #[non_exhaustive]
    Untested {
        /// How many states were looked at.
        states: usize,
    },
}

impl<S: fmt::Debug, C: fmt::Debug> fmt::Display for Fault<S, C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NotDeterministic { state } => {
                write!(f, "the successors of {state:?} change from call to call")
            }
            Self::HashDisagrees { first, second } => {
                write!(f, "{first:?} equals {second:?} but hashes differently")
            }
            Self::InvalidCost { from, to, cost } => {
                write!(f, "the move {from:?} -> {to:?} costs {cost:?}")
            }
            Self::MissingPredecessor { from, to, cost } => {
                write!(f, "predecessors lacks the move {from:?} -> {to:?} of cost {cost:?}")
            }
            Self::MissingSuccessor { from, to, cost } => {
                write!(f, "successors lacks the move {from:?} -> {to:?} of cost {cost:?}")
            }
            Self::UnlistedGoal { state } => {
                write!(f, "is_goal accepts {state:?} but goals lacks it")
            }
            Self::FalseGoal { state } => {
                write!(f, "goals lists {state:?} but is_goal rejects it")
            }
            Self::RankOutOfRange { state, rank } => {
                write!(f, "the rank of {state:?}, {rank}, is out of range")
            }
            Self::RankCollision { first, second, rank } => {
                write!(f, "{first:?} and {second:?} share rank {rank}")
            }
            Self::Overestimate { state, estimate: Some(estimate), cost } => {
                write!(f, "{state:?} is estimated at {estimate:?} but reaches a goal for {cost:?}")
            }
            Self::Overestimate { state, estimate: None, cost } => {
                write!(f, "{state:?} is called a dead end but reaches a goal for {cost:?}")
            }
            Self::Inconsistent { from, to, cost } => {
                write!(f, "the estimate falls by more than {cost:?} on the move {from:?} -> {to:?}")
            }
            Self::InvalidEstimate { state } => {
                write!(f, "the estimate for {state:?} is not a number")
            }
            Self::ProblemFailed { state } => {
                write!(f, "the problem failed to list the moves of {state:?}")
            }
            Self::WrongUnrank { state, rank } => {
                write!(f, "rank and unrank disagree on whether {state:?} has rank {rank}")
            }
            Self::OneWayMove { from, to } => write!(f, "no move undoes {from:?} -> {to:?}"),
            Self::NotPackable { state } => {
                write!(f, "{state:?} does not come back unchanged from being packed")
            }
            Self::Untested { states } => write!(
                f,
                "nothing was tested, since {states} states hold no way to a goal: \
                 check a smaller instance, or raise max_states"
            ),
            Self::FalseDominance { first, second } => write!(
                f,
                "{first:?} is said to dominate {second:?}, which has a better way to a goal"
            ),
        }
    }
}

impl<S: fmt::Debug, C: fmt::Debug> Error for Fault<S, C> {}
