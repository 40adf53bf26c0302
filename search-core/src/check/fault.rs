//! The ways in which a plugin can break its contract.

use std::error::Error;
use std::fmt;

/// A counterexample found by a [`Checker`](crate::Checker), over states `S` and costs `C`.
///
/// Where a move is at fault, it leads `from` one state `to` another, and has a `cost`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each variant's text explains its fields")]
pub enum Fault<S, C> {
    /// Asked twice, `successors` gave different moves for `state`, or gave them in another order.
    #[non_exhaustive]
    NotDeterministic { state: S },
    /// `first` and `second` are equal, but hash differently.
    #[non_exhaustive]
    HashDisagrees { first: S, second: S },
    /// A move's cost is negative or NaN.
    #[non_exhaustive]
    InvalidCost { from: S, to: S, cost: C },
    /// `successors` lists a move at this cost, and `predecessors` does not.
    #[non_exhaustive]
    MissingPredecessor { from: S, to: S, cost: C },
    /// `predecessors` lists a move at this cost, and `successors` does not.
    #[non_exhaustive]
    MissingSuccessor { from: S, to: S, cost: C },
    /// `is_goal` accepts `state`, and `goals` does not list it.
    #[non_exhaustive]
    UnlistedGoal { state: S },
    /// `goals` lists `state`, and `is_goal` rejects it.
    #[non_exhaustive]
    FalseGoal { state: S },
    /// The `rank` of `state` is not below `rank_count`.
    #[non_exhaustive]
    RankOutOfRange { state: S, rank: usize },
    /// `first` and `second` differ, but share `rank`.
    #[non_exhaustive]
    RankCollision { first: S, second: S, rank: usize },
    /// `state` reaches a goal for `cost`, which is below its `estimate`. That is `None` for a dead end.
    #[non_exhaustive]
    Overestimate { state: S, estimate: Option<C>, cost: C },
    /// On a move, the estimate falls by more than the move costs.
    #[non_exhaustive]
    Inconsistent { from: S, to: S, cost: C },
    /// The estimate for `state` is NaN.
    #[non_exhaustive]
    InvalidEstimate { state: S },
    /// The problem [reported a failure](crate::SearchProblem::has_failed) when expanding `state`.
    #[non_exhaustive]
    ProblemFailed { state: S },
    /// `first` is said to [dominate](crate::Dominance) `second`, and is reached at no more cost. But a
    /// path through `second` is cheaper than any through `first`, or as cheap with fewer moves left.
    #[non_exhaustive]
    FalseDominance { first: S, second: S },
    /// `state` is a [canonical form](crate::Symmetric), and yet has another.
    #[non_exhaustive]
    NotCanonical { state: S },
    /// `state` and its `canonical` form are not alike. Only one is a goal, or one has a move that the other cannot
    /// copy: at the same cost, and with the same canonical form at its other end.
    #[non_exhaustive]
    FalseSymmetry { state: S, canonical: S },
    /// `rank` and [`unrank`](crate::Unranked::unrank) disagree on whether `state` has `rank`.
    #[non_exhaustive]
    WrongUnrank { state: S, rank: usize },
    /// The problem is said to be [undirected](crate::Unranked::is_undirected), but no move undoes this one.
    #[non_exhaustive]
    OneWayMove { from: S, to: S },
    /// The [masks](crate::Masked) of `state` do not stand for its moves in their order, or one of those costs more
    /// or less than other moves.
    #[non_exhaustive]
    WrongMasks { state: S },
    /// serde fails on `state`, or does not give it back unchanged.
    #[non_exhaustive]
    NotPackable { state: S },
    /// A check tested nothing, because its `states` were none, or had no path to a goal. Check a smaller
    /// instance, or raise [`max_states`](crate::Checker::max_states). For a heuristic, it also helps to
    /// add [`reversible`](crate::Checker::reversible), which samples the states near the goals.
    #[non_exhaustive]
    Untested { states: usize },
}

impl<S: fmt::Debug, C: fmt::Debug> fmt::Display for Fault<S, C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        use Fault::*;
        match self {
            NotDeterministic { state } => {
                write!(f, "the successors of {state:?} change from call to call")
            }
            HashDisagrees { first, second } => {
                write!(f, "{first:?} equals {second:?} but hashes differently")
            }
            InvalidCost { from, to, cost } => {
                write!(f, "the move {from:?} -> {to:?} costs {cost:?}")
            }
            MissingPredecessor { from, to, cost } => {
                write!(f, "predecessors lacks the move {from:?} -> {to:?} of cost {cost:?}")
            }
            MissingSuccessor { from, to, cost } => {
                write!(f, "successors lacks the move {from:?} -> {to:?} of cost {cost:?}")
            }
            UnlistedGoal { state } => write!(f, "is_goal accepts {state:?} but goals lacks it"),
            FalseGoal { state } => write!(f, "goals lists {state:?} but is_goal rejects it"),
            RankOutOfRange { state, rank } => {
                write!(f, "the rank of {state:?}, {rank}, is out of range")
            }
            RankCollision { first, second, rank } => {
                write!(f, "{first:?} and {second:?} share rank {rank}")
            }
            Overestimate { state, estimate: Some(estimate), cost } => {
                write!(f, "{state:?} is estimated at {estimate:?} but reaches a goal for {cost:?}")
            }
            Overestimate { state, estimate: None, cost } => {
                write!(f, "{state:?} is called a dead end but reaches a goal for {cost:?}")
            }
            Inconsistent { from, to, cost } => {
                write!(f, "the estimate falls by more than {cost:?} on the move {from:?} -> {to:?}")
            }
            InvalidEstimate { state } => write!(f, "the estimate for {state:?} is not a number"),
            ProblemFailed { state } => {
                write!(f, "the problem failed to list the moves of {state:?}")
            }
            NotCanonical { state } => {
                write!(f, "the canonical form {state:?} has another canonical form")
            }
            FalseSymmetry { state, canonical } => write!(
                f,
                "{state:?} and its canonical form {canonical:?} differ in their moves, or in being a goal"
            ),
            WrongUnrank { state, rank } => {
                write!(f, "rank and unrank disagree on whether {state:?} has rank {rank}")
            }
            OneWayMove { from, to } => write!(f, "no move undoes {from:?} -> {to:?}"),
            WrongMasks { state } => {
                write!(f, "the masks of {state:?} differ from its moves, or those differ in cost")
            }
            NotPackable { state } => {
                write!(f, "{state:?} does not come back unchanged from being packed")
            }
            Untested { states } => write!(
                f,
                "nothing was tested, since {states} states hold no way to a goal: \
                 check a smaller instance, or raise max_states"
            ),
            FalseDominance { first, second } => write!(
                f,
                "{first:?} is said to dominate {second:?}, which has a better way to a goal"
            ),
        }
    }
}

impl<S: fmt::Debug, C: fmt::Debug> Error for Fault<S, C> {}
