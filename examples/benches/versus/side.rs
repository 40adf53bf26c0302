//! Who runs a race, in which storage, and their answers as numbers.

use search_core::{Ranked, Report, Search, SearchProblem};
use serde::Serialize;
use serde::de::DeserializeOwned;

#[derive(Clone, Copy, PartialEq, strum::Display, strum::EnumString)]
#[strum(serialize_all = "lowercase")]
pub enum Side {
    Pathfinding,
    Stateright,
    #[strum(serialize = "by hand")]
    ByHand,
    /// Our own A*, from scratch for each path but in a workspace that is kept.
    #[strum(serialize = "hashed A*")]
    HashedAstar,
    #[strum(serialize = "dense A*")]
    DenseAstar,
    Hashed,
    Packed,
    Dense,
    Masked,
    /// Dense, in a workspace that is kept.
    Reused,
}

pub fn hashed_or_dense<'a, P: Ranked>(problem: P, side: Side) -> Search<'a, P> {
    let is_hashed = matches!(side, Side::Hashed | Side::HashedAstar);
    if is_hashed { Search::new(problem) } else { Search::new(problem).dense() }
}

pub fn hashed_or_packed<'a, P>(problem: P, side: Side) -> Search<'a, P>
where
    P: SearchProblem<State: Serialize + DeserializeOwned>,
{
    if side == Side::Packed { Search::new(problem).packed() } else { Search::new(problem) }
}

// An answer is a path's cost, or this.
pub const NO_PATH: u64 = u64::MAX;

pub fn ours<S, A>(report: &Report<S, A, u32>) -> u64 {
    report.path().map_or(NO_PATH, |path| path.cost().into())
}

pub fn theirs<S>(found: Option<(Vec<S>, u32)>) -> u64 {
    found.map_or(NO_PATH, |(_, cost)| cost.into())
}

pub fn their_moves<S>(found: Option<Vec<S>>) -> u64 {
    found.map_or(NO_PATH, |path| path.len() as u64 - 1)
}
