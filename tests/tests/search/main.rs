//! search-core, through its public API.

mod adapters;
mod algorithm;
mod budget;
mod checker;
mod edge_cases;
mod floats;
mod graphs;
mod limits;
mod memory;
mod one_path;
mod promises;
mod reopening;
mod resume;
mod reuse;
mod whole_space;
