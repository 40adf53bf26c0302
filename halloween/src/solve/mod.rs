//! From a floor to a plan.

mod auto;
mod crowd;
mod estimates;
mod few;
mod job;
mod obstacles;
mod plain;
pub(crate) mod solution;
pub(crate) mod solver;
mod sweep;
