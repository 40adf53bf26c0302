//! Problems made from things that users already have.

pub(crate) mod closures;
pub(crate) mod emit;
#[cfg(feature = "petgraph")]
pub(crate) mod graph;
#[cfg(feature = "petgraph")]
mod graph_kinds;
pub(crate) mod unlocked;
