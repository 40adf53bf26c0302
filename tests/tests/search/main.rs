//! search-core, through its public API.

mod adapters;
mod algorithm;
mod checker;
mod edge_cases;
mod floats;
mod graphs;
mod limits;
mod one_path;
mod promises;
mod reopening;
mod reuse;
mod whole_space;
