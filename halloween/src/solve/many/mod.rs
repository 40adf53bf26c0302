//! Any number of ghosts on any floor: multi-agent path finding, for the least makespan.
//!
//! The [`schedule`] shares the work among these methods, until the best plan meets the lower bound.
//!
//! | Job | Method |
//! |---|---|
//! | a first plan | [`lacam`] |
//! | shorter plans | [`repair`], which plans one ghost at a time by [`sipp`]; and [`negotiation`], for dense crowds |
//! | a higher bound | [`bottleneck`] and the [`prover`] |
//! | earlier arrivals, at the end | [`sum_of_costs`] |
//!
//! Each counts its work in moves, not in time, so the result is the same on every machine,
//! unless memory runs out.

mod bottleneck;
mod halt;
mod instance;
mod lacam;
mod negotiation;
mod prover;
mod repair;
mod schedule;
mod sipp;
mod sum_of_costs;

pub(super) use schedule::solve;

#[cfg(test)]
mod tests;
