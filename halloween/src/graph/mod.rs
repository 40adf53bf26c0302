//! The corridors as a petgraph graph, the rules of a joint step on it, and tables of distances.

pub(crate) mod cell_graph;
pub(crate) mod distances;
pub(crate) mod flood;
pub(crate) mod gradient;
pub(crate) mod pattern_database;
pub(crate) mod placement;
pub(crate) mod rules;
pub(crate) mod run;
#[cfg(test)]
pub(crate) mod samples;
