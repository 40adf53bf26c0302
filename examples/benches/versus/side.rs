//! Who runs a race, and their answers as numbers.

use search_core::Report;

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
    /// Dense, in a workspace that is kept.
    Reused,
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
