//! search-core against oracles, on many random problems and on large ones.

mod deepening;
mod floats;
mod frontier;
mod growth;
mod improving;
mod k_paths;
mod masks;
mod maximize;
mod memory;
mod nearest;
mod one_path;
mod reach;
mod reopening;
mod replanner;
mod reuse;
mod running;
mod scan;
mod symmetry;
mod whole_space;
