//! Why a search ended without an answer.

use std::error::Error;
use std::fmt;

/// Why a search ended with neither a path nor a proof that there is none.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum StopReason {
    /// The [time limit](crate::Search::time_limit) passed.
    TimeLimit,
    /// Going on would pass the [memory limit](crate::Search::memory_limit).
    MemoryLimit,
    /// The [expansions allowed](crate::Search::max_expansions) are spent.
    ExpansionLimit,
    /// Paths were dropped for passing the [cost limit](crate::Search::max_cost).
    CostLimit,
    /// The [cancel flag](crate::Search::cancel_on) was set.
    Cancelled,
    /// The system refused memory or threads, or a search needed more than 2<sup>31</sup> − 2
    /// stored states.
    OutOfResources,
    /// A [beam search](crate::Search::beam) ran out of states after dropping some.
    BeamExhausted,
    /// A move's cost is negative or NaN, or an estimate or a priority was NaN.
    InvalidCost,
    /// The cost of a path did not fit the cost type.
    CostOverflow,
    /// A rank was not below [`rank_count`](crate::Ranked::rank_count).
    RankOutOfRange,
    /// A move on the path was gone when asked for again: `successors` is not deterministic,
    /// `predecessors` does not mirror it, two states share a rank, or a search was
    /// [resumed](crate::Search::resume) with another problem.
    MissingMove,
    /// The problem [reported a failure](crate::SearchProblem::has_failed) of its own.
    ProblemFailed,
    /// There is a time limit, but no clock: on `wasm32-unknown-unknown`, without the feature
    /// `web-time`.
    NoClock,
    /// The best path so far was all that was asked for, though it is not proved cheapest. This is
    /// for solvers that are built on this crate's searches.
    GoodEnough,
    /// Under `packed`, serde failed on a state, or did not give it back unchanged.
    PackingFailed,
}

impl StopReason {
    /// Whether the search could go on, given more time, memory or expansions.
    pub(crate) fn is_pause(self) -> bool {
        matches!(self, Self::TimeLimit | Self::MemoryLimit | Self::ExpansionLimit | Self::Cancelled)
    }
}

impl fmt::Display for StopReason {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::TimeLimit => "the time limit was reached",
            Self::MemoryLimit => "the memory limit was reached",
            Self::ExpansionLimit => "the limit on expansions was reached",
            Self::CostLimit => "the cost limit was reached",
            Self::Cancelled => "the search was cancelled",
            Self::OutOfResources => "the search is too large for this machine",
            Self::BeamExhausted => "the beam ran out after dropping states",
            Self::InvalidCost => "a cost was negative or not a number",
            Self::CostOverflow => "a path's cost overflowed its type",
            Self::RankOutOfRange => "a state's rank was out of range",
            Self::MissingMove => "a move on the path could not be made again",
            Self::ProblemFailed => "the problem failed to list its moves",
            Self::NoClock => "there is no clock to keep the time limit by",
            Self::GoodEnough => "the answer so far was good enough",
            Self::PackingFailed => "a state could not be packed into bytes and back",
        })
    }
}

impl Error for StopReason {}
