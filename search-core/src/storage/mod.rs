//! Visited sets and queues.

pub(crate) mod bits;
pub(crate) mod codes;
pub(crate) mod group;
pub(crate) mod hash;
pub(crate) mod id_table;
pub(crate) mod interner;
pub(crate) mod nodes;
pub(crate) mod open_list;
pub(crate) mod pages;
pub(crate) mod parent_links;
pub(crate) mod queue_entry;
#[cfg(feature = "parallel")]
pub(crate) mod shared;
pub(crate) mod space;
pub(crate) mod trail;
pub(crate) mod visited;
