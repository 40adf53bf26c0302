//! The `halloween` program, run as a user runs it.

mod commands;
#[cfg(all(target_os = "linux", target_env = "gnu"))]
mod memory;
mod promises;
mod run;
mod solve;
#[cfg(target_os = "linux")]
mod terminal;
