//! The store's work on several [`threads`], with exactly the result of one.

mod chunk;
mod layers;
mod pipeline;
mod threads;

pub(crate) use layers::LayerThreads;
pub(crate) use threads::{Fork, SyncProblem, Threads};
