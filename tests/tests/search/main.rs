//! search-core, through its public API.

mod adapters;
mod algorithm;
mod budget;
mod checker;
mod costs;
mod dominance;
mod edge_cases;
mod floats;
mod graphs;
mod improving;
mod k_paths;
mod limits;
mod memory;
mod one_path;
mod promises;
mod reach;
mod reopening;
mod resume;
mod reuse;
mod whole_space;
