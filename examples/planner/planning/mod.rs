//! Classical planning tasks in SAS+ (Bäckström and Nebel, 1995), as Fast Downward writes them.

mod axioms;
mod packing;
mod problem;
mod sas;
mod successor_generator;
mod task;

pub use packing::{Layout, Words};
pub use problem::Planning;
pub use sas::parse;
pub use task::{Effect, Fact, Operator, Task};
