//! What a user gets: outcomes, paths and statistics.

mod all_paths;
mod outcome;
mod path;
#[cfg(feature = "petgraph")]
mod state_graph;
mod stats;
mod stop_reason;

pub(crate) use all_paths::{COUNTING_BYTES, PathNode, count_paths};
pub(crate) use outcome::ReportOf;
pub(crate) use path::{ParallelMove, PathOf, retrace};
#[cfg(feature = "petgraph")]
pub use state_graph::{MoveEdge, StateGraph, StateNode, to_dot};
pub(crate) use stop_reason::Result;

pub use all_paths::{AllPaths, PathCount};
pub use outcome::{Exploration, Outcome, Report, Stop};
pub use path::Path;
pub use stats::{Progress, Stats};
pub use stop_reason::{Setting, StopReason};
