//! The containers that searches are built from. Each charges its own memory to a [`meter`], and
//! is left as it was when that refuses.

pub(crate) mod bitmap;
pub(crate) mod bits;
pub(crate) mod buffer;
mod calendar;
pub(crate) mod codes;
pub(crate) mod domain;
pub(crate) mod fronts;
mod group;
pub(crate) mod hash;
pub(crate) mod id_table;
pub(crate) mod marks;
pub(crate) mod meter;
pub(crate) mod open_list;
pub(crate) mod packed_states;
pub(crate) mod packing;
mod pages;
pub(crate) mod parent_links;
#[cfg(feature = "parallel")]
pub(crate) mod pool;
pub(crate) mod queue_entry;
pub(crate) mod rank_table;
pub(crate) mod records;
pub(crate) mod registry;
mod ring;
pub(crate) mod roundings;
pub(crate) mod search_space;
#[cfg(feature = "parallel")]
pub(crate) mod shared;
pub(crate) mod successor;
mod tags;
pub(crate) mod trail;
pub(crate) mod transpositions;
