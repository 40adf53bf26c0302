//! Tests a plugin against the duties of the traits.

pub(crate) mod checker;
mod dominance;
pub(crate) mod fault;
mod graph;
mod heuristics;
mod sample;
mod states;
mod symmetry;
