//! Bit-parallel bidirectional BFS (Pohl, 1971) for two or three ghosts, on vector registers.
//!
//! For each pair of cells of ghosts a and b, one bitboard holds all the cells of ghost c, so a single
//! shift-and-OR moves c from every one of them.

mod board;
mod frontiers;
mod layer;
mod layout;
mod roles;
mod search;
mod step;
mod table;

pub(in crate::solve) use search::BitParallelBfs;
