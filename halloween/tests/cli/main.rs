//! The `halloween` program, run as a user runs it.

mod commands;
mod promises;
mod run;
mod solve;
