//! The sweep: bidirectional breadth-first search for two or three ghosts, on vector registers.
//!
//! For each pair of cells of ghosts a and b, one board holds all the cells of ghost c, so a single
//! shift-and-OR moves c from every one of them.

mod board;
mod layer;
mod layout;
mod meet;
mod roles;
mod step;
mod table;
mod waves;

pub(super) use meet::Sweep;
