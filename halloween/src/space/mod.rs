//! A floor as a state space: the cell graph, the rules, and the trait impls.

pub(crate) mod cell_graph;
pub(crate) mod distances;
pub(crate) mod group_table;
pub(crate) mod puzzle;
pub(crate) mod rules;
#[cfg(test)]
pub(crate) mod samples;
pub(crate) mod turns;
