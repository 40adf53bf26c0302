//! What a visit to a whole space gives back.

use super::stats::Stats;
use super::stop_reason::StopReason;

/// What [`Search::explore`](crate::Search::explore) found.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[must_use]
pub struct Exploration {
    /// How many states lie at each depth, from depth 0. Only complete layers are listed.
    pub layers: Vec<u64>,
    /// Why the exploration ended early; `None` if it saw every reachable state.
    pub stopped: Option<StopReason>,
    /// The work done.
    pub stats: Stats,
}
