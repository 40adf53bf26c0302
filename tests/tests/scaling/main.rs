//! Searches on several threads and on several processes.

mod cluster;
mod cluster_faults;
mod loopback;
mod processes;
mod published;
mod threads;
