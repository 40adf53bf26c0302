//! Breadth-first search over several processes, each of which holds a shard of the states.
//!
//! The layers, from the bottom up:
//!
//! - [`rendezvous`] connects to each peer, runs the [`handshake`] and opens a [`link`].
//! - [`exchange`] runs a timely dataflow over the links.
//! - [`bfs`] grows this process's [`shard`], one round of that exchange at a time.
//! - [`session`] makes sure that the peers are told how this process ended, even after a failure.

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

/// The names that most files of this folder need, besides those of the crate's prelude.
mod prelude {
    pub(super) use serde::{Deserialize, Serialize, de::DeserializeOwned};

    pub(super) use super::error::{ClusterError, ClusterErrorKind, Failure, Halt};
    pub(super) use crate::{context::Context, prelude::*};
}
