//! Plugins for search-core, shared by the examples and the benchmarks.

pub mod cube;
pub mod jump_points;
pub mod octile;
pub mod pancakes;
mod pattern;
pub mod patterns;
mod permutation;
pub mod planning;
pub mod shell;
pub mod text;
pub mod tiles;
pub mod words;
