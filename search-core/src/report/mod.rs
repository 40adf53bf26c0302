//! What a user gets: outcomes, paths and statistics.

pub(crate) mod all_paths;
pub(crate) mod exploration;
pub(crate) mod outcome;
pub(crate) mod path;
pub(crate) mod stats;
pub(crate) mod stop_reason;
