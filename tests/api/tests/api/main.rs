//! search-core's public API, on many types of problem. Each search here is small.

mod adapters;
mod budget;
mod checker;
mod closest;
mod costs;
mod graphs;
mod limits;
mod outside;
mod owned_memory;
mod promises;
mod settings;
