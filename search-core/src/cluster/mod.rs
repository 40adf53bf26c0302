//! Breadth-first search over several processes, each of which holds a shard of the states.
//!
//! From the bottom up: [`rendezvous`] opens a [`link`] to each peer, [`exchange`] runs a timely
//! dataflow over the links, [`bfs`] grows this process's [`shard`] in rounds of that exchange,
//! and [`session`] sees that every ending, good or bad, reaches the peers.

mod agreement;
mod bfs;
mod codec;
pub(crate) mod description;
pub(crate) mod error;
mod exchange;
mod link;
mod outbox;
mod rendezvous;
pub(crate) mod session;
mod shard;
mod trace;
