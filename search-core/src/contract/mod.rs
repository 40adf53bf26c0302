//! What a plugin provides and what a search gives back.

pub(crate) mod all_paths;
pub(crate) mod cost;
pub(crate) mod direction;
pub(crate) mod estimate;
pub(crate) mod path;
pub(crate) mod problem;
pub(crate) mod report;
pub(crate) mod stats;
pub(crate) mod stop_reason;
pub(crate) mod sum;
