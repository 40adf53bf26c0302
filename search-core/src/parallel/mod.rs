//! Multi-threaded versions of the stores' expansion loops. They give exactly the one-thread result.

mod chunk;
mod layers;
mod pipeline;
mod threads;

pub(crate) use layers::LayerThreads;
pub(crate) use threads::{Fork, SyncProblem, Threads};
