//! Plugins and an algorithm for search-core, shared by the examples, the benchmarks and the tests.

pub mod cube;
pub mod fringe;
pub mod pancakes;
mod permutation;
pub mod shell;
pub mod text;
pub mod two_phase_commit;
pub mod words;

// The parts of a large example lie in its folder, beside its `main.rs`.
#[path = "../grid/jump_points.rs"]
pub mod jump_points;
#[path = "../grid/octile.rs"]
pub mod octile;

#[path = "../planner/planning/mod.rs"]
pub mod planning;

#[path = "../tiles/pattern.rs"]
mod pattern;
#[path = "../tiles/patterns.rs"]
pub mod patterns;
#[path = "../tiles/puzzle.rs"]
pub mod tiles;
