//! Large searches on several threads and on several processes.

mod processes;
mod threads;
