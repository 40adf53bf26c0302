//! search-core against oracles, on many random problems and on large ones.

mod deepening;
mod dominance;
mod edge_cases;
mod floats;
mod improving;
mod k_paths;
mod memory;
mod one_path;
mod packed;
mod reach;
mod reopening;
mod reuse;
mod running;
mod scan;
mod whole_space;
