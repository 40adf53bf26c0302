//! search-core's public API, on many types of problem. Each search here is small.

mod adapters;
mod budget;
mod checker;
mod closest;
mod closures;
mod cluster;
mod cluster_faults;
mod cluster_security;
mod cluster_states;
mod costs;
mod dominance;
mod edge_cases;
mod graphs;
mod limits;
mod loopback;
mod outside;
mod owned_memory;
mod packed;
mod promises;
mod rewards;
mod saved_tables;
mod settings;
mod symmetry;
mod thread_faults;
