//! Searches that go layer by layer. They share a [`tree`], which grows a [`batch`] at a time.

pub(crate) mod batch;
pub(crate) mod bfs;
pub(crate) mod bidirectional_bfs;
pub(crate) mod explore;
mod packed;
#[cfg(feature = "parallel")]
pub(crate) mod parallel;
pub(crate) mod scan;
#[cfg(feature = "petgraph")]
pub(crate) mod state_graph;
pub(crate) mod tree;
