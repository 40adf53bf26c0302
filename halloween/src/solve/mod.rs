//! From a floor to a plan.
//!
//! The [`solver`] sets up a [`job`], and [`method`] picks the first of these that applies:
//!
//! 1. the test of [`feasibility`], after which there is sure to be a plan;
//! 2. [`few`], for two or three ghosts on a small floor, or [`sum_of_costs`] under that objective;
//! 3. A* in the [`joint`] space, for one ghost;
//! 4. [`many`], for any floor.

mod bounds;
pub(crate) mod feasibility;
mod few;
mod heuristic;
mod job;
mod joint;
mod many;
pub(crate) mod method;
mod operator_decomposition;
pub(crate) mod solution;
pub(crate) mod solver;
mod sum_of_costs;
