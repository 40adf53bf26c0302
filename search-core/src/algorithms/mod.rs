//! One file for each algorithm, and the parts that several share: [`tree`] under the
//! breadth-first ones, [`frontier`] and [`judge`] under those that follow costs.

pub(crate) mod all_paths;
pub(crate) mod arrivals;
pub(crate) mod beam;
pub(crate) mod best_first;
pub(crate) mod bfs;
pub(crate) mod bidirectional_astar;
pub(crate) mod bidirectional_bfs;
pub(crate) mod distances;
pub(crate) mod explore;
pub(crate) mod frontier;
pub(crate) mod ida_star;
pub(crate) mod judge;
pub(crate) mod one_thread;
#[cfg(feature = "parallel")]
pub(crate) mod parallel;
pub(crate) mod run;
#[cfg(feature = "petgraph")]
pub(crate) mod state_graph;
pub(crate) mod suboptimal;
pub(crate) mod tree;
