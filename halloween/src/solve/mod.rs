//! From a floor to a plan.
//!
//! The [`solver`] sets up a [`job`], and [`method`] picks one of three ways to do it: [`few`] for up
//! to three ghosts on a small floor, [`crowd`] for any floor, or a generic search of the [`joint`]
//! space.

mod bounds;
mod crowd;
mod few;
mod heuristic;
mod infeasibility;
mod job;
mod joint;
pub(crate) mod method;
mod operator_decomposition;
pub(crate) mod solution;
pub(crate) mod solver;
