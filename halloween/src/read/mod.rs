//! Readers of floor files, Moving AI files and answers.

pub(crate) mod claims;
pub(crate) mod error;
pub(crate) mod floors;
mod header;
mod lines;
pub(crate) mod moving_ai;
mod rows;
