//! Breadth-first search over several processes, each of which holds a shard of the states.
//!
//! From the bottom up: [`rendezvous`] makes a [`handshake`] with each peer and opens a [`link`] to
//! it, [`exchange`] runs a timely dataflow over the links, [`bfs`] grows this process's [`shard`] in
//! rounds of that exchange, and [`session`] sees that every ending, good or bad, reaches the peers.

mod agreement;
mod bfs;
mod cipher;
mod codec;
pub(crate) mod description;
pub(crate) mod error;
mod exchange;
mod frame;
mod handshake;
mod link;
mod outbox;
mod rendezvous;
pub(crate) mod session;
mod shard;
mod trace;
