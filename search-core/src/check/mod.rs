//! Tests a plugin against the duties of the traits.

pub(crate) mod checker;
pub(crate) mod fault;
mod heuristics;
mod sample;
mod states;
