//! Searches that follow costs. Read [`astar`] first: the others change its [`order`], run it from
//! both ends, or run it past the first goal.

pub(crate) mod all_paths;
pub(crate) mod anytime;
pub(crate) mod astar;
mod batch;
mod batching;
pub(crate) mod beam;
pub(crate) mod bidirectional_astar;
pub(crate) mod dominance;
pub(crate) mod k_paths;
mod order;
pub(crate) mod priorities;
pub(crate) mod reach;
pub(crate) mod rewards;
pub(crate) mod suboptimal;
mod successors;
