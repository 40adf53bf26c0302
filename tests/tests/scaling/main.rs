//! Searches on several threads and on several processes.

mod cluster;
mod cluster_faults;
mod cluster_security;
mod cluster_states;
mod loopback;
mod processes;
mod published;
mod threads;
