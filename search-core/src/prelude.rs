//! The names that nearly every file needs: what a user implements, and what a user gets.

pub(crate) use crate::problem::*;
pub(crate) use crate::report::*;
