//! Readers of floor files, Moving AI files and answers.

pub(crate) mod claims;
pub(crate) mod error;
mod fields;
pub(crate) mod floors;
mod header;
mod lines;
pub(crate) mod map;
mod rows;
pub(crate) mod scenario;
mod skipped;
