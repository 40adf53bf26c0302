//! Breadth-first search over several processes, each of which holds a share of the states.
//!
//! From the bottom up: [`rendezvous`] opens a [`link`] to each peer, [`exchange`] runs a timely
//! dataflow over the links, [`sweep`] grows this process's [`share`] in rounds of that exchange,
//! and [`session`] sees that every ending, good or bad, reaches the peers.

mod agreement;
mod codec;
pub(crate) mod description;
pub(crate) mod error;
mod exchange;
mod link;
mod outbox;
mod rendezvous;
pub(crate) mod session;
mod share;
mod sweep;
mod trace;
