//! search-core against oracles, on many random problems and on large ones.

mod deepening;
mod floats;
mod improving;
mod k_paths;
mod memory;
mod one_path;
mod reach;
mod reopening;
mod reuse;
mod running;
mod scan;
mod whole_space;
