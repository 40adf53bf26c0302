//! Multi-threaded versions of the stores' expansion loops. They give exactly the one-thread result.

mod layers;
mod pipeline;
mod pool;
mod threads;

pub(crate) use pool::Pool;
pub(crate) use threads::{Fork, SyncProblem, Threads};
