//! Plugins and an algorithm for search-core, shared by the examples, the benchmarks and the tests.

pub mod cube;
pub mod fringe;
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
