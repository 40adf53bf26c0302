//! Random floors that are solvable by construction.
//!
//! A seed must give the same floor in every release. So nothing here may ask the solver, whose
//! limits change, or change which numbers it draws.

mod detour;
mod dice;
pub(crate) mod generator;
mod maze;
mod scatter;
