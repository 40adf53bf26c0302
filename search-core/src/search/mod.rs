//! The builder: the one way in to every algorithm.

pub(crate) mod builder;
#[cfg(feature = "cluster")]
mod on_cluster;
#[cfg(feature = "parallel")]
mod on_threads;
mod one_path;
mod pruning;
mod run;
mod storage;
mod tables;
mod whole_space;
pub(crate) mod workspace;
