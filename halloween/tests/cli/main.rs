//! The `halloween` program, run as a user runs it.

mod commands;
mod exchange;
mod files;
#[cfg(all(target_os = "linux", target_env = "gnu"))]
mod memory;
#[expect(dead_code, reason = "it is here only to be linted and formatted")]
mod planted;
mod promises;
mod run;
#[cfg(target_os = "linux")]
mod signals;
mod solve;
mod stress;
#[cfg(target_os = "linux")]
mod terminal;
