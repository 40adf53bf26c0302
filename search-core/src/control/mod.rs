//! Limits and progress: what may end a search early, and what it tells while it runs.

pub(crate) mod budget;
pub(crate) mod limits;
pub(crate) mod monitor;
