//! Any number of ghosts on any floor.
//!
//! On a roomy floor the longest single way is nearly always the answer, and the job is to find a
//! plan that short: [`repair`] does that. On a tight floor a few ghosts cannot meet that bound, and
//! the [`prover`] raises it. They take turns, in rounds of doubling work. Work is counted in moves,
//! not in time, so the result is the same on every machine.

mod bounds;
mod errand;
mod guides;
mod labels;
mod prover;
mod repair;
mod rounds;
mod router;
mod squad;
mod timetable;

pub(super) use rounds::solve;
