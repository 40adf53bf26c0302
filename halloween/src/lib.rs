//! An exact solver for "The Morning after Halloween" (UVa 1601), which is also makespan-optimal
//! multi-agent path finding on a grid.
//!
//! In one step every ghost stays or moves to a side-adjacent corridor cell, all at once. No two may
//! end on one cell, and no two may swap. The answer is the fewest steps after which every ghost
//! stands on its goal. In the field's words, a ghost is an agent and the answer is the makespan.
//!
//! [`Puzzle`] is the floor as a [`SearchProblem`](search_core::SearchProblem). To read the source,
//! start there, in `problem.rs`.
//!
//! ```
//! let floor: halloween::Floor = "
//!     7 4 2
//!     ########
//!     ##Ba bA#
//!     #### ###
//!     ########
//! "
//! .parse()?;
//!
//! let solution = halloween::solve(&floor);
//! assert_eq!(solution.steps(), Some(5));
//! for cell in solution.plan().unwrap().path(0) {
//!     println!("ghost a is on {cell}");
//! }
//! # Ok::<(), halloween::ReadError>(())
//! ```
//!
//! | To | Use |
//! |---|---|
//! | read floors | [`FloorReader`], `parse`, or [`read_map`] with [`read_scenario`] or [`ScenarioReader`] |
//! | solve one | [`solve`], or a [`Solver`] for limits, progress and another [`Objective`] |
//! | print or draw the answer | [`write_solution`], [`write_svg`], [`write_html`] |
//! | say why that is the answer | [`explain`] |
//! | test or draw another program's answers | [`ClaimReader`], [`verify`], [`Replay`], [`write_replay_svg`] |
//! | hand a floor to another solver | [`write_map`], [`write_scenario`] |
//! | make floors, or check them against the contest's guarantees | [`Generator`], [`write_floor`], [`check`] |
//! | run a search of your own | [`Puzzle`], with [`search_core`] |
//!
//! The library neither prints nor exits. The default feature `cli` builds the `halloween` program;
//! turn it off to leave out that program's dependencies.

// The `SearchProblem` impl. It stands on `floor` and `graph`.
mod problem;
// An optional impl that makes its breadth-first searches faster.
mod masks;

mod floor;
mod graph;

mod explain;
mod generate;
mod read;
mod review;
mod solve;
mod write;

pub use explain::{Explanation, explain};
pub use floor::cell::{Cell, Move};
pub use floor::claim::Claim;
pub use floor::objective::Objective;
pub use floor::plan::Plan;
pub use floor::{Floor, FloorError, Ghost};
pub use generate::generator::{GenerateError, Generator};
pub use graph::placement::Placement;
pub use problem::{JointMove, Puzzle};
pub use read::claims::ClaimReader;
pub use read::error::{Note, ReadError};
pub use read::floors::FloorReader;
pub use read::map::{Terrain, read_map, read_terrain};
pub use read::scenario::{ScenarioReader, read_scenario};
pub use review::guarantees::{Breach, check};
pub use review::replay::{BrokenRule, Replay};
pub use review::verdict::{Verdict, verify};
pub use search_core;
pub use solve::method::Algorithm;
pub use solve::solution::{Solution, Status};
pub use solve::solver::{Progress, Solver, solve};
pub use write::floor::write_floor;
pub use write::html::write_html;
pub use write::moving_ai::{write_map, write_scenario};
pub use write::solution::{Format, write_solution};
pub use write::svg::{write_replay_svg, write_svg};
