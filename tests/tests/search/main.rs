//! search-core, through its public API.

mod adapters;
mod algorithm;
mod budget;
mod checker;
mod costs;
mod deepening;
mod dominance;
mod edge_cases;
mod floats;
mod graphs;
mod improving;
mod k_paths;
mod limits;
mod memory;
mod one_path;
mod packed;
mod promises;
mod reach;
mod reopening;
mod resume;
mod reuse;
mod saved_tables;
mod scan;
mod whole_space;
