//! The [`priority_queue`] behind every open list, and its parts.

mod calendar;
mod entry;
mod priority_queue;
mod ring;

pub(crate) use entry::Entry;
pub(crate) use priority_queue::PriorityQueue;
